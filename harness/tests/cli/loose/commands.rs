//! The commands other than `test`, on loose files.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::Folder;
use crate::support::{Signal, Workspace, lacks, wine_lacks};

#[test]
fn add_writes_beside_the_source_and_says_so() {
    let folder = Folder::with("a.dash b.dash b/1.in b/1.out");
    let add = |source: &str| {
        let command = format!("-C '../my files' add {source} --from-solution");
        folder.workspace.judge_reading(&command, "7\n").exits(0)
    };
    add("a.dash").says("a.1.in");
    add("a.dash").says("a.2.in");
    add("b.dash").says("b/2.in");
    assert_eq!(folder.cases_of("a.dash"), "a.1 a.2");
    assert_eq!(folder.cases_of("b.dash"), "b/1 b/2");
}

#[test]
fn a_case_that_stress_saves_fails_under_test() {
    let folder = Folder::with("a.dash a.in a.out a.brute.dash b.dash");
    folder.write("a.dash", "echo 1").write("a.toml", "input = '1..=9'");
    folder.judge("stress a.dash --seed 1").exits(1).says("a.stress-1.in");
    folder.test("a.dash").exits(1).gives("AC WA");
    folder.judge("test b.dash").exits(1).says("no cases");

    folder.write("a.slow.dash", "echo 1");
    folder.judge("stress a.dash --against slow --runs 5").exits(0);
}

#[test]
fn run_bundle_and_submit_take_a_path() {
    if lacks(&["python3"]) {
        return;
    }
    let folder = Folder::with("a.in a.out");
    folder.write("a.py", "from mine import same\nprint(same(input()))\n");
    folder.write("mine.py", "def same(x):\n    return x\n");
    folder.write("a.toml", "url = 'https://codeforces.com/contest/77/problem/A'");
    let before = folder.files();
    // Python for Windows ends a line with CRLF, which `run` passes on.
    assert_eq!(folder.judge("run a.py --case a").exits(0).stdout.trim_end(), "1");
    folder.judge("bundle a.py").exits(0).says("def same(x)");
    folder.judge("submit a.py --dry-run").exits(0).says("source  a.py");
    assert_eq!(folder.files(), before);
}

#[test]
fn watch_sees_the_source_and_its_new_cases() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let folder = Folder::with("a.dash a.in a.out");
    let mut watch = folder.workspace.start("-C '../my files' watch a.dash");
    watch.wait_for("1 of 1 case");
    folder.write("a.2.out", "3\n").write("a.2.in", "2\n");
    watch.wait_for("1 of 2 cases");
    folder.write("a.dash", "echo 4");
    watch.wait_for("0 of 2 cases");
    watch.signal(Signal::Interrupt);
}

#[test]
fn new_takes_the_users_own_template() {
    let folder = Folder::new();
    folder.workspace.write("../home/.config/judge/template.dash", "cat");
    folder.judge("new a.dash").exits(0).says("created a.dash");
    assert_eq!(folder.read("a.dash"), "cat");
    folder.judge("new a").exits(2).says("judge init");
}

#[test]
fn listen_saves_problems_in_the_current_folder() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let folder = Folder::new();
    folder.write("template.dash", "cat").write("77c.dash", "echo begun");
    let mut listen = folder.workspace.start("-C '../my files' listen --port 0 --lang shell");
    let line = listen.wait_for("listening on port");
    let port: u16 = line.split([' ', ';']).nth(3).unwrap().parse().unwrap();
    for letter in ["A", "B", "A", "C"] {
        let task = serde_json::json!({
            "name": letter, "url": format!("https://codeforces.com/contest/77/problem/{letter}"),
            "timeLimit": 9000, "memoryLimit": 256, "tests": [{"input": letter, "output": letter}],
        })
        .to_string();
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let headers = "Host: localhost\r\nContent-Type: application/json";
        write!(
            stream,
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{task}",
            task.len()
        )
        .unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
        listen.wait_for(&format!("77{}", letter.to_lowercase()));
    }
    listen.wait_for_error("move your source to 77c-2.dash");
    listen.signal(Signal::Interrupt);
    folder.test(".").exits(0).gives("AC AC AC");
    assert_eq!(folder.cases_of("77b.dash"), "77b/sample-1");
}

#[test]
fn the_only_solution_in_a_folder_needs_no_name() {
    let folder = Folder::with("a.dash gen.dash a.in a.out");
    folder.write("a.toml", "url = 'https://judge.example/a'");
    let run = folder.judge("run --case a").exits(0).says("using a.dash, the only solution here");
    assert_eq!(run.stdout, "1\n");
    folder.judge("submit --dry-run").exits(0).says("source  a.dash");
    folder.write("b.dash", "cat").judge("run").exits(2).says("several solutions: a.dash, b.dash");
    Folder::new().judge("run").exits(2).says("judge init");
}

#[test]
fn a_name_means_the_source_and_not_its_folder_of_samples() {
    let folder = Folder::with("77a.dash 77a/1.in 77a/1.out 77b.dash 77b.in 77b.out other/x.dash");
    for name in ["77a", "77a/", "77b"] {
        folder.test(name).exits(0).gives("AC");
    }
    folder.judge_in("other", "test ../77a").exits(0).says("77a.dash");
    assert_eq!(folder.judge("run 77a --case 77a/1").exits(0).stdout, "1\n");
    folder.write("77a/own.dash", "echo 2").test("77a").gives("WA");
}

#[test]
fn a_java_variable_is_not_taken_for_the_solution_that_has_its_name() {
    if lacks(&["javac"]) {
        return;
    }
    let workspace = Workspace::new();
    let body = "int a = 1, B = 2, c = 2; System.out.println(Sum.of(a, B) + c);";
    workspace
        .write(
            "round/a.java",
            format!("class Main {{ public static void main(String[] x) {{ {body} }} }}"),
        )
        .write("round/B.java", "public class B { public static void main(String[] x) { unfinished")
        .write("round/c.java", "class Main { }")
        .write("round/Sum.java", "class Sum { static int of(int x, int y) { return x + y; } }")
        .write("round/a.1.in", "")
        .write("round/a.1.out", "5\n");
    workspace.judge("test round/a.java").exits(0);
}
