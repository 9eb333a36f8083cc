//! Receiving problems from Competitive Companion.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::{Background, Signal, Workspace, skips, wine_lacks};

struct Listening {
    workspace: Workspace,
    harness: Background,
    port: u16,
}

impl Listening {
    fn start() -> Self {
        let workspace = Workspace::new();
        let mut harness = workspace.start("listen --port 0");
        let port = harness
            .wait_for("listening on port")
            .split([' ', ';'])
            .nth(3)
            .unwrap()
            .parse()
            .unwrap();
        Self { workspace, harness, port }
    }

    /// Returns the reply's status.
    fn request(&self, address: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect((address, self.port)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    }

    fn post(&self, changes: Value) {
        let mut task = json!({"name": "A. Sum", "group": "Codeforces - Round 1", "url": "https://codeforces.com/contest/2044/problem/A",
            "timeLimit": 1999, "memoryLimit": 512, "tests": [{"input": "  2 3\r\n", "output": "5\n"}]});
        task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_eq!(
            self.request(
                "127.0.0.1",
                "Host: localhost\r\nOrigin: moz-extension://1",
                &task.to_string()
            ),
            "200"
        );
    }

    /// Returns the line that the harness prints about it.
    fn send(&mut self, changes: Value) -> String {
        self.post(changes);
        self.harness.wait_for(": ")
    }
}

#[test]
fn one_click_makes_the_solution_the_settings_and_the_samples() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let mut listening = Listening::start();
    let line = listening.send(json!({"input": {"type": "file", "fileName": "in.txt"}}));
    assert_eq!(line, "codeforces/2044a: 1 sample, solutions/codeforces/2044a.rs\n");
    let settings = "name = \"A. Sum\"\nurl = \"https://codeforces.com/contest/2044/problem/A\"\ntime_limit = 2.0\nmemory_limit = 512\ncompare = \"tokens\"\ninput_file = \"in.txt\"\n";
    assert_eq!(listening.workspace.read("problems/codeforces/2044a/problem.toml"), settings);
    assert_eq!(listening.workspace.read("problems/codeforces/2044a/sample-1.in"), "  2 3\r\n");
    assert!(
        listening
            .send(json!({"url": "https://open.kattis.com/problems/hello"}))
            .starts_with("kattis/hello")
    );
    assert!(
        listening
            .workspace
            .read("problems/kattis/hello/problem.toml")
            .contains("ignore_case = true")
    );
    listening.harness.signal(Signal::Interrupt).exits(130);
}

#[test]
fn a_problem_sent_again_keeps_every_edit() {
    let mut listening = Listening::start();
    listening.send(json!({}));
    let edited = [
        "solutions/codeforces/2044a.rs",
        "problems/codeforces/2044a/problem.toml",
        "problems/codeforces/2044a/sample-1.in",
    ];
    edited.iter().for_each(|file| _ = listening.workspace.write(file, "# edited"));
    listening.workspace.remove("problems/codeforces/2044a/sample-1.out");
    let before = listening.workspace.files("problems");
    assert!(
        listening
            .send(json!({"url": "https://codeforces.com/problemset/problem/2044/A?locale=ru"}))
            .contains("already here")
    );
    assert_eq!(listening.workspace.files("problems"), before);
    assert!(edited.iter().all(|file| listening.workspace.read(file) == "# edited"));
}

#[test]
fn titles_give_safe_and_unique_ids() {
    let mut listening = Listening::start();
    let awkward = "A/B: \"树\"?\n[languages.x]";
    for (changes, id) in [
        (json!({"url": "https://one.example/first.html"}), "a-sum"),
        (json!({"url": "https://one.example/second.html"}), "a-sum-2"),
        (json!({"url": "https://one.example/second.html"}), "a-sum-2"),
        (json!({"url": "", "name": awkward}), "a-b-树-languages-x"),
        (json!({"url": "", "name": "../.."}), "problem"),
        (json!({"url": "", "name": "Лес"}), "лес"),
        (json!({"url": "", "name": "Лес", "tests": []}), "лес-2"),
        (json!({"url": "", "name": "B: Boats", "group": "DOMjudge"}), "b-boats"),
    ] {
        assert!(listening.send(changes).starts_with(&format!("{id}: ")), "{id}");
    }
    let settings: toml::Table =
        listening.workspace.read("problems/a-b-树-languages-x/problem.toml").parse().unwrap();
    assert_eq!(settings["name"].as_str(), Some(awkward));
    assert!(
        listening
            .workspace
            .read("problems/b-boats/problem.toml")
            .ends_with("submit.problem = \"B\"\n")
    );
    listening.workspace.judge("list").exits(0);
}

#[test]
fn odd_problems_get_defaults_and_a_note() {
    let mut listening = Listening::start();
    for (name, changes, note) in [
        ("null", json!({"timeLimit": null, "memoryLimit": 2}), "no usable memory limit"),
        ("part", json!({"timeLimit": 1234.5, "memoryLimit": 62.5, "tests": []}), "no samples"),
        ("talk", json!({"interactive": true}), "transcripts"),
    ] {
        let mut changes = changes;
        changes["url"] = format!("https://dmoj.ca/problem/{name}").into();
        listening.send(changes);
        listening.harness.wait_for_error(note);
    }
    listening
        .workspace
        .judge("list")
        .exits(0)
        .says("1 case     2 s  256 MiB")
        .says("0 cases  1.24 s   63 MiB")
        .says("talk  0 cases");
}

#[test]
fn what_should_not_get_in_is_refused_and_blocks_no_one() {
    let mut listening = Listening::start();
    let mut stalled = TcpStream::connect(("127.0.0.1", listening.port)).unwrap();
    stalled.write_all(b"POST / HTTP/1.1\r\nContent-Le").unwrap();
    for (headers, body, status) in [
        ("Origin: https://page.example", r#"{"name": "x"}"#, "403"),
        ("Origin: null", r#"{"name": "x"}"#, "403"),
        ("Host: page.example", r#"{"name": "x"}"#, "403"),
        ("Host: localhost", &" ".repeat(33 << 20), "413"),
        ("Host: localhost", "[]", "400"),
    ] {
        assert_eq!(listening.request("127.0.0.1", headers, body), status);
    }
    listening.post(json!({"output": {"type": "file", "fileName": "../../x"}}));
    listening.harness.wait_for_error("not a plain file name");
    assert!(listening.workspace.files("").is_empty());

    assert_eq!(listening.request("127.0.0.1", "Host: [::1]:1", r#"{"name": "x"}"#), "200");
    listening.harness.wait_for("x: 0 samples");
}

#[test]
fn a_problem_is_received_over_ipv6_too() {
    if TcpListener::bind("[::1]:0").is_err() {
        return skips("this machine has no IPv6 loopback address");
    }
    let mut listening = Listening::start();
    assert_eq!(listening.request("::1", "Host: [::1]:1", r#"{"name": "x"}"#), "200");
    listening.harness.wait_for("x: 0 samples");
}

#[test]
fn a_busy_port_is_explained() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    Workspace::new()
        .judge(&format!("listen --port {}", taken.local_addr().unwrap().port()))
        .exits(2)
        .says("is in use")
        .says("--port");
}

fn import(workspace: &Workspace, task: Value) -> String {
    workspace.write("task.prob", task.to_string()).judge("import task.prob").exits(0).stdout
}

#[test]
fn any_address_with_a_code_gives_the_id() {
    let workspace = Workspace::new();
    for (url, id) in [
        ("usaco.org/index.php?page=viewproblem2&cpid=1044", "usaco/1044"),
        ("www.codechef.com/START1B/problems/FERRY", "codechef/ferry"),
        ("www.spoj.com/problems/FERRY/", "spoj/ferry"),
        ("acm.timus.ru/problem.aspx?space=1&num=1009", "timus/1009"),
        ("acm.timus.ru/problem.aspx?space=340&num=2", "timus/340-2"),
        ("cses.fi/241/task/A", "cses/241-a"),
        ("vjudge.net/contest/480#problem/B", "vjudge/480-b"),
        ("oj.example.edu.cn/statements/ferry.html", "ferry"),
    ] {
        let task = json!({"name": "Ferry", "url": format!("https://{url}")});
        assert!(import(&workspace, task.clone()).starts_with(&format!("{id}: 0 samples")), "{url}");
        assert!(import(&workspace, task).starts_with(&format!("{id}: already here")));
    }
}

#[test]
fn a_problem_that_was_received_under_its_title_keeps_that_id() {
    let workspace = Workspace::new();
    workspace
        .write("problems/a-twin/.origin", "0123456789abcdef\n")
        .settings("a-twin", "name = 'Ferry'\nurl = 'https://www.spoj.com/problems/FERRY'");
    workspace.write("problems/ferry/.origin", "8026609f971e7a67\n").settings("ferry", "");
    assert!(
        import(&workspace, json!({"name": "Ferry", "url": "https://www.spoj.com/problems/FERRY/"}))
            .starts_with("ferry: already here")
    );
}

#[test]
fn hacker_cup_takes_the_streams_and_submit_makes_the_file_to_upload() {
    let workspace = Workspace::new();
    let url = "https://www.facebook.com/codingcompetitions/hacker-cup/2026/round-1/problems/A";
    let streams = (
        json!({"type": "regex", "pattern": "ferry_.*input[.]txt"}),
        json!({"type": "file", "fileName": "ferry_output.txt"}),
    );
    import(
        &workspace,
        json!({"name": "A: Ferry", "url": url, "input": streams.0, "output": streams.1, "tests": [{"input": "2 3\n", "output": "5\n"}]}),
    );
    workspace
        .write("solutions/hacker-cup/2026-round-1-a.rs", crate::support::programs::sum())
        .test("")
        .gives("AC");
    workspace.judge("submit").exits(2).says("there is no ferry_*input.txt");
    workspace
        .write("../home/Downloads/ferry_validation_input.txt", "4 4\r\n")
        .write("../home/Downloads/other_input.txt", "");
    workspace.judge("submit").exits(0).says("upload the output");
    assert_eq!(workspace.read("../home/Downloads/ferry_validation_output.txt"), "8\n");
}

#[test]
fn a_problem_from_the_complete_problemset_is_the_one_from_its_own_page() {
    let mut listening = Listening::start();
    for (name, contest, id, page) in [
        ("A. Sum", "contest/2044", "2044a", "contest/2044/problem/A"),
        ("F2. Mr. Sum", "gym/104000", "104000f2", "gym/104000/problem/F2"),
        ("B. Sum", "group/xY/contest/7", "7b", "group/xY/contest/7/problem/B"),
    ] {
        let url = format!("https://codeforces.com/{contest}/problems?locale=en");
        let line = listening.send(json!({"name": name, "url": url}));
        assert!(line.starts_with(&format!("codeforces/{id}: 1 sample")), "{line}");
        let settings = listening.workspace.read(&format!("problems/codeforces/{id}/problem.toml"));
        assert!(
            settings.contains(&format!("url = \"https://codeforces.com/{page}\"")),
            "{settings}"
        );
    }
    assert!(listening.send(json!({})).starts_with("codeforces/2044a: already here"));
}
