//! `--format jsonl`: one event on each line, as things happen.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Output, Signal, Workspace, lacks, programs, repository, wine_lacks};

/// The events that a command printed, all of which have been checked against the manual.
pub struct Stream(Vec<Value>);

impl Stream {
    /// Also checks what holds for every stream: nothing else is printed, and `finished` comes once,
    /// last, and with the command's exit code.
    #[track_caller]
    pub fn of(output: &Output) -> Self {
        assert_eq!(output.stderr, "");
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{output:?}"));
        let stream = Self(output.stdout.lines().map(parse).collect());
        assert_eq!(stream.0.last(), Some(&json!({"event": "finished", "exit_code": output.code})));
        assert_eq!(stream.all("finished").len(), 1);
        stream.0.iter().for_each(assert_documented);
        stream
    }

    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["event"] == kind).collect()
    }

    #[track_caller]
    pub fn only(&self, kind: &str) -> &Value {
        let [event] = self.all(kind)[..] else { panic!("not one `{kind}` in {:#?}", self.0) };
        event
    }

    /// The file and the line of the one diagnostic of this kind.
    #[track_caller]
    fn place_of(&self, kind: &str) -> String {
        let found: Vec<_> = self.0.iter().filter(|event| event["kind"] == kind).collect();
        let [event] = found[..] else { panic!("not one `{kind}` in {:#?}", self.0) };
        format!("{}:{}", event["file"].as_str().unwrap(), event["line"])
    }

    fn kinds(&self) -> Vec<&str> {
        self.0.iter().map(|event| event["event"].as_str().unwrap()).collect()
    }
}

/// The rows of the manual's tables that are about this kind of event.
fn rows_about(kind: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/events.md")).unwrap();
    let start = format!("| `{kind}` |");
    page.lines().filter(|line| line.starts_with(&start)).collect()
}

#[track_caller]
fn assert_documented(event: &Value) {
    let kind = event["event"].as_str().unwrap();
    let mut rows = rows_about(kind);
    if kind == "run_failed" {
        rows += &rows_about("case_finished");
    }
    for field in event.as_object().unwrap().keys().filter(|field| *field != "event") {
        assert!(rows.contains(&format!("`{field}`")), "the manual lacks `{field}` of `{kind}`");
    }
}

fn with_shell() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell());
    workspace
}

fn stream(workspace: &Workspace, command: &str, exit_code: i32) -> Stream {
    Stream::of(&workspace.judge(&format!("{command} --format jsonl")).exits(exit_code))
}

#[test]
fn the_manual_lists_every_kind_of_event() {
    let code = fs::read_to_string(repository().join("harness/src/event/mod.rs")).unwrap();
    let variants = code.split("pub enum Event {").nth(1).unwrap().split("\n}").next().unwrap();
    let mut count = 0;
    for line in variants.lines().filter_map(|line| line.strip_prefix("    ")) {
        let mut kind = String::new();
        for letter in line.chars().take_while(char::is_ascii_alphabetic) {
            if letter.is_uppercase() && !kind.is_empty() {
                kind.push('_');
            }
            kind.push(letter.to_ascii_lowercase());
        }
        if !kind.is_empty() {
            assert!(!rows_about(&kind).is_empty(), "the manual lacks `{kind}`");
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn a_test_tells_each_step_in_order_and_cached_cases_too() {
    let workspace = with_shell();
    workspace.write("solutions/p.dash", "cat").case("p/1", "1\n", "1\n").case("p/2", "2\n", "3\n");
    let first = stream(&workspace, "test -j1", 1);
    let expected = "testing_started build_started build_finished cases_queued case_started \
        case_finished case_started case_finished solution_finished judging_finished \
        testing_finished finished";
    assert_eq!(first.kinds().join(" "), expected);
    assert_eq!(first.only("build_started")["solution"], "solutions/p.dash");
    assert_eq!(first.only("solution_finished")["verdict"], "WA");

    let second = stream(&workspace, "test", 1);
    assert_eq!(second.only("case_started")["case"], "2");
    let cached = second.all("case_finished")[0];
    assert_eq!((&cached["case"], &cached["cached"]), (&json!("1"), &json!(true)));
}

#[test]
fn finished_cases_are_the_results_of_the_json_report() {
    let workspace = with_shell();
    workspace
        .write("solutions/p.dash", "cat")
        .case("p/a1", "1\n", "1\n")
        .case("p/b1", "2\n", "3\n")
        .settings("p", "[subtasks]\na = { points = 30 }\nb = { points = 70 }")
        .write("solutions/broken.dash", "cat")
        .settings("broken", "timelimit = 1")
        .settings("unsolved", "");
    let without_figures = |result: &Value| {
        let mut fields = result.as_object().unwrap().clone();
        for name in ["event", "cpu_ms", "wall_ms", "memory_kib"] {
            fields.remove(name);
        }
        Value::from(fields)
    };
    let events = stream(&workspace, "test -j1 --rerun", 2);
    let report = workspace.test("--rerun").json();
    let streamed: Vec<_> = events.all("case_finished").into_iter().map(without_figures).collect();
    let reported: Vec<_> =
        report["results"].as_array().unwrap().iter().map(without_figures).collect();
    assert_eq!(streamed.len(), 3);
    assert_eq!(streamed, reported);
    assert_eq!(events.all("solution_finished")[1]["groups"], report["scores"][0]["groups"]);
    assert_eq!(events.only("problem_unsolved")["problem"], "unsolved");
}

#[test]
fn a_compile_error_and_a_likely_cause_name_the_users_own_line() {
    let workspace = Workspace::new();
    workspace
        .case("p/1", "1\n", "2\n")
        .settings("p", "url = 'https://codeforces.com/contest/1/problem/A'\ninput = 'n: 1..=2'")
        .write("solutions/p.rs", "fn main() {\n    let unused = 1;\n    let x: u8 = \"\";\n}\n");
    for command in ["test", "stress p", "submit p --dry-run"] {
        let events = stream(&workspace, command, 1);
        assert_eq!(events.place_of("compile_error"), "solutions/p.rs:3", "{command}");
        assert_eq!(events.only("solution_finished")["verdict"], "CE");
        assert_eq!(events.only("solution_finished")["solution"], "solutions/p.rs");
    }

    let library = "pub fn double(x: i64) -> i64 {\n    x + i64::MAX\n}\n";
    let solution = "#[path = \"_lib/m.rs\"]\nmod m;\nfn main() {\n    \
        println!(\"{}\", m::double(std::env::args().count() as i64));\n}\n";
    workspace.write("solutions/_lib/m.rs", library).write("solutions/p.rs", solution);
    assert_eq!(stream(&workspace, "test", 1).place_of("likely_cause"), "solutions/_lib/m.rs:2");

    // The bundle has the library's lines too, so its line numbers are not the user's.
    workspace.write("solutions/p.rs", solution.replace("as i64", "as u8"));
    let events = stream(&workspace, "submit p --dry-run", 1);
    assert_eq!(events.place_of("compile_error"), "solutions/p.rs:4");
}

#[test]
fn errors_in_copied_sources_and_in_headers_name_the_users_own_line() {
    if lacks(&["g++", "python3", "javac"]) {
        return;
    }
    for (file, source, expected) in [
        ("p.py", "x = 1\nprint(x\n", "solutions/p.py:2"),
        ("p.java", "public class Main {\n  int x = \"\";\n}\n", "solutions/p.java:2"),
        ("p.cpp", "#include \"_bad.h\"\nint main() {}\n", "solutions/_bad.h:3"),
        (
            "p.cpp",
            "#include <set>\nstruct P {};\nint main() {\n  std::set<P> s;\n  s.insert(P{});\n}\n",
            "solutions/p.cpp:5",
        ),
    ] {
        let workspace = Workspace::new();
        workspace
            .case("p/1", "", "")
            .write("solutions/_bad.h", "\n\nint x = nothing;\n")
            .write(format!("solutions/{file}"), source);
        assert_eq!(stream(&workspace, "test", 1).place_of("compile_error"), expected);
    }
}

#[test]
fn submit_never_blames_the_solution_for_an_error_in_a_header() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .case("p/1", "", "")
        .settings("p", "url = 'https://codeforces.com/contest/1/problem/A'")
        .write("solutions/_f.h", "inline int f() {\n  return z;\n}\n")
        .write(
            "solutions/p.cpp",
            "#include \"_f.h\"\nint main() {\n  int z = 0;\n  return z;\n}\n",
        );
    let events = stream(&workspace, "submit p --dry-run", 1);
    assert_eq!(events.place_of("compile_error"), "solutions/_f.h:2");
    assert!(!events.only("case_finished")["message"].as_str().unwrap().contains(".judge"));

    // Only the judge's build fails here, so the error is known only by its place in the bundle.
    let header = "inline int f() {\n#ifndef ONLINE_JUDGE\n  int z = 0;\n#endif\n  return z;\n}\n";
    workspace.write("solutions/_f.h", header);
    let events = stream(&workspace, "submit p --dry-run", 1);
    assert_eq!(events.place_of("compile_error"), "solutions/p.cpp:null");
}

#[test]
fn a_helper_that_does_not_compile_is_named_with_its_line() {
    let workspace = with_shell();
    workspace
        .write("solutions/p.dash", "cat")
        .settings("p", "input = 'n: 1..=2'")
        .write("problems/p/brute.rs", "fn main() {\n    nothing();\n}\n");
    assert_eq!(stream(&workspace, "stress p", 2).place_of("error"), "problems/p/brute.rs:2");

    workspace.case("p/1", "1\n", "1\n");
    workspace.write("problems/p/checker.rs", "fn main() {\n\n    nothing();\n}\n");
    assert_eq!(stream(&workspace, "test p", 2).place_of("error"), "problems/p/checker.rs:3");
}

#[test]
fn submit_warns_of_an_input_that_it_has_no_use_for() {
    let workspace = Workspace::new();
    workspace
        .case("p/1", "", "")
        .settings("p", "url = 'https://codeforces.com/contest/1/problem/A'")
        .write("solutions/p.rs", "fn main() {}\n");
    workspace.judge("submit p --dry-run --input big.txt").exits(0).says("--input is ignored");
}

#[test]
fn every_command_finishes_its_stream_after_an_error() {
    let workspace = with_shell();
    workspace.write("solutions/p.dash", "cat").settings("p", "\ntimelimit = 1");
    for command in ["test", "watch", "stress", "verify", "submit"] {
        for mistake in ["nothing-has-this-name", "-C nowhere", "--no-such-flag"] {
            let events = stream(&workspace, &format!("{command} {mistake}"), 2);
            assert_eq!(events.only("diagnostic")["kind"], "error", "{command} {mistake}");
        }
    }
    for command in ["test p", "verify p"] {
        let events = stream(&workspace, command, 2);
        assert_eq!(events.place_of("error"), "problems/p/problem.toml:2");
        assert_eq!(events.only("diagnostic")["help"], "did you mean `time_limit`?");
    }
}

#[test]
fn lines_come_as_things_happen_and_ctrl_c_finishes_the_stream() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let workspace = with_shell();
    workspace
        .write("solutions/a.dash", "cat")
        .case("a/1", "1\n", "1\n")
        .write("solutions/slow.dash", "sleep 500")
        .case("slow/1", "1\n", "1\n")
        .settings("slow", "time_limit = 90\ninput = 'n: 1..=2'\nurl = 'https://example.org/1'")
        .write("problems/slow/validator.dash", "sleep 500");
    for (command, awaited) in [
        // One solution's verdict does not wait for another's.
        ("test", "solution_finished"),
        ("watch", "solution_finished"),
        ("stress slow", "search_started"),
        ("verify slow", "verifying_started"),
        ("submit slow --dry-run", "case_started"),
    ] {
        let mut running = workspace.start(&format!("{command} --format jsonl"));
        running.wait_for(awaited);
        let events = Stream::of(&running.signal(Signal::Interrupt).exits(130));
        assert!(events.all("case_finished").iter().all(|result| result["problem"] == "a"));
        assert!(events.0.iter().all(|event| !event.to_string().contains("--force")));
    }
}

#[test]
fn watch_sends_a_round_for_each_save() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let workspace = with_shell();
    workspace.write("solutions/p.dash", "echo 2").case("p/1", "1\n", "1\n");
    let mut watch = workspace.start("watch --format jsonl");
    assert!(watch.wait_for("watching").contains(r#""verdict":"WA""#));
    workspace.write("solutions/p.dash", "cat");
    watch.wait_for(r#"{"event":"testing_finished","exit_code":0}"#);
    workspace.remove("solutions/p.dash");
    watch.wait_for("problems_gone");
    let events = Stream::of(&watch.signal(Signal::Interrupt).exits(130));
    assert_eq!(events.all("testing_started")[0]["problems"], json!(["p"]));
}

#[test]
fn stress_tells_of_the_case_that_it_saves() {
    let workspace = with_shell();
    workspace
        .write("solutions/p.dash", "echo 1")
        .write("problems/p/brute.dash", "cat")
        .settings("p", "input = 'n: 1..=9'");
    let events = stream(&workspace, "stress p --seed 1", 1);
    assert_eq!(events.only("search_started")["seed"], 1);
    assert_eq!(workspace.read(events.only("case_added")["input"].as_str().unwrap()), "2\n");
    assert_eq!(events.only("case_finished")["case"], "stress-1");
    assert_eq!(events.only("search_finished")["failure"]["case"], "stress-1");
    assert_eq!(events.only("solution_finished")["verdict"], "WA");

    workspace.write("solutions/p.dash", "cat");
    let events = stream(&workspace, "stress p --runs 5", 0);
    assert_eq!(events.only("search_finished")["checked"], 5);
    assert_eq!(events.only("solution_finished")["verdict"], "AC");
    let events = stream(&workspace, "stress p --max --runs 2", 0);
    assert!(events.only("growth_measured")["time"]["trend"].is_string());
}

#[test]
fn verify_tells_of_each_check() {
    let workspace = with_shell();
    workspace
        .write("solutions/p.dash", "cat")
        .settings("p", "input = 'n: 1..=9'")
        .case("p/1", "1\n", "1\n")
        .case("p/2", "10\n", "10\n");
    let events = stream(&workspace, "verify p -j1", 1);
    let check = events.only("check_finished");
    assert_eq!((&check["status"], &check["total"]), (&json!("failed"), &json!(2)));
    assert_eq!(check["wrong"][0]["file"], "problems/p/2.in");
}

#[test]
fn the_failing_test_within_a_case_has_an_event() {
    let workspace = Workspace::new();
    let body = "for x in &v[1..=v[0] as usize] { println!(\"{}\", x % 5); }";
    workspace.write("solutions/p.rs", programs::rust(body)).case(
        "p/1",
        "3\n1\n7\n2\n",
        "1\n7\n2\n",
    );
    let events = stream(&workspace, "test --no-diagnose", 1);
    let found = events.only("subtest_found");
    assert_eq!((&found["subtest"], &found["line"]), (&json!(2), &json!(3)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_watch_whose_report_cannot_be_written_ends_with_an_error() {
    let workspace = with_shell();
    workspace.write("solutions/p.dash", "cat").case("p/1", "1\n", "1\n");
    workspace
        .shell("judge watch --format jsonl > /dev/full")
        .exits(2)
        .says("cannot write to stdout");
}
