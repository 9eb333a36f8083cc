//! Programs that exit with 0 after one of their threads has died.

use crate::support::{Workspace, lacks, programs, wine_lacks};

const JAVA: &str = r#"public class Main {
    static int deeper(int n) { return deeper(n + 1) + 1; }
    public static void main(String[] arguments) {
        String task = new java.util.Scanner(System.in).next();
        new Thread(null, () -> {
            for (int i = 0; i < 2000; i++) System.err.println("a line for debugging");
            if (task.equals("late")) System.out.println(1);
            if (task.equals("memory")) System.out.println(new long[100_000_000].length);
            if (task.equals("deep")) deeper(0);
            if (!task.equals("wrong")) throw new IllegalStateException();
        }, "solve", 1 << 22).start();
    }
}"#;

const PYTHON: &str = r#"import threading
def deeper(n): return deeper(n + 1) + 1
def solve():
    task = input()
    if task == "late": print(1)
    if task == "memory": [0] * 10**15
    if task == "deep": deeper(0)
    if task != "wrong": raise ValueError
threading.stack_size(1 << 26)
threading.Thread(target=solve).start()
"#;

const RUBY: &str = r#"thread = Thread.new do
  task = gets.strip
  puts 1 if task == "late"
  "a" * 10**15 if task == "memory"
  raise SystemStackError, "stack level too deep" if task == "deep"
  raise "failed" if task != "wrong"
end
sleep 0.01 while thread.alive?
"#;

const RUST: &str = r#"fn deeper(n: u64) -> u64 {
    if n == u64::MAX { 0 } else { std::hint::black_box(deeper(n + 1)) + 1 }
}
fn main() {
    let _ = std::panic::catch_unwind(|| panic!("a panic that is caught"));
    let _ = std::thread::spawn(|| match std::io::read_to_string(std::io::stdin()).unwrap().trim() {
        "late" => { println!("1"); panic!() }
        "memory" => drop(std::hint::black_box(vec![1_u8; 1 << 55])),
        "deep" => drop(deeper(0)),
        "wrong" => {}
        _ => panic!("the thread gave up"),
    }).join();
}"#;

/// Checks the verdict for each way in which the solution's thread can end.
fn gives_each_verdict(file: &str, source: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write(format!("solutions/{file}"), source).settings("p", "time_limit = 20");
    for task in ["crash", "deep", "late", "memory", "wrong"] {
        workspace.case(&format!("p/{task}"), format!("{task}\n"), "1\n");
    }
    let output = workspace.test("").gives("RE RE AC MLE WA");
    assert!(output.row("crash").message.contains("crashed in a thread"));
    assert!(output.row("deep").message.contains("stack overflow"));
    workspace
}

#[test]
fn a_java_thread_fails_as_the_main_one_would() {
    if !lacks(&["javac"]) {
        gives_each_verdict("p.java", JAVA);
    }
}

#[test]
fn a_python_thread_fails_as_the_main_one_would() {
    if !lacks(&["python3"]) {
        gives_each_verdict("p.py", PYTHON).judge("test --case crash").says("p.py\", line 8");
    }
}

#[test]
fn a_pypy_thread_fails_as_the_main_one_would() {
    if !lacks(&["pypy3"]) {
        gives_each_verdict("p.pypy", PYTHON);
    }
}

#[test]
fn a_ruby_thread_fails_as_the_main_one_would() {
    if !lacks(&["ruby"]) {
        gives_each_verdict("p.rb", RUBY);
    }
}

#[test]
fn a_rust_thread_fails_as_the_main_one_would() {
    if wine_lacks("lines in backtraces") {
        return;
    }
    gives_each_verdict("p.rs", RUST).judge("test --case crash").says("solutions/p.rs:11");
}

/// A Python program whose thread runs one statement, and then dies.
fn dying_after(statement: &str) -> String {
    let body = format!("def run():\n    {statement}\n    raise ValueError\n");
    format!("import threading\n{body}threading.Thread(target=run).start()\n")
}

#[test]
fn a_helper_whose_thread_dies_has_failed() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let dying = dying_after("print(1)");
    workspace.write("solutions/p.py", "print(1)").case("p/1", "1\n", "1\n");

    workspace.write("problems/p/brute.py", &dying).write("input", "2\n");
    workspace.judge("add p 2 --input input --brute").exits(2).says("brute.py crashed in a thread");

    workspace.write("problems/p/brute.py", "print(1)").write("problems/p/generator.py", &dying);
    workspace.judge("stress p --runs 2").exits(2).says("generator.py crashed in a thread");

    workspace.write("problems/p/checker.py", &dying).settings("p", "protocol = 'testlib'");
    workspace.test("").gives("JE").says("checker.py crashed in a thread");
}

#[test]
fn a_thread_is_blamed_in_a_dialogue_unless_the_interactor_had_left() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = format!("time_limit = 20\nprotocol = 'kattis'\n{}", programs::shell());
    workspace.write("problems/defaults.toml", settings).write("problems/p/1.in", "");

    workspace.write("problems/p/interactor.py", "import sys\nsys.stdin.read()\nsys.exit(43)");
    workspace.write("solutions/p.py", dying_after("pass")).test("").gives("RE");

    workspace.remove("problems/p/interactor.py").write("problems/p/interactor.dash", "exit 43");
    workspace.write("solutions/p.py", dying_after("input()")).test("").gives("WA");
}
