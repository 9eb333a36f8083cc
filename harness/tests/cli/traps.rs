//! Common mistakes, each explained with the line that cures it.

use crate::support::{Workspace, lacks};

/// Adds the indented lines of the help to a settings file.
fn follow_help(workspace: &Workspace, file: &str) {
    let message = workspace.test("").exits(1).row("1").message;
    let lines: Vec<_> = message.lines().filter(|line| line.starts_with("    ")).collect();
    workspace.write(file, lines.join("\n")).test("").gives("AC");
}

#[test]
fn named_files_are_explained() {
    for source in [
        r#"fn main() { std::fs::copy("gift.in", "gift.out").unwrap(); }"#,
        r#"fn main() { std::fs::write("gift.out", std::fs::read("gift.in").unwrap_or_default()).unwrap(); }"#,
    ] {
        let workspace = Workspace::new();
        workspace.write("solutions/p.rs", source).case("p/1", "1\n", "1\n");
        follow_help(&workspace, "problems/p/problem.toml");
        workspace
            .write("solutions/p.rs", r#"fn main() { println!("1"); }"#)
            .test("")
            .gives("WA")
            .says("it printed to stdout");
    }
}

#[test]
fn freopen_under_online_judge_and_a_missing_testlib_are_explained() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let source = "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\nputs(\"1\"); }";
    let only_reads = source
        .replace("freopen(\"output.txt\", \"w\", stdout);", "")
        .replace("puts", "if (getchar() > 0) puts");
    workspace.write("solutions/p.cpp", only_reads).case("p/1", "1\n", "1\n");
    workspace.test("").gives("WA").says("it seems to read input.txt, as ONLINE_JUDGE");
    workspace.write("solutions/p.cpp", source);
    follow_help(&workspace, "problems/defaults.toml");
    workspace
        .write("problems/p/checker.cpp", "#include \"testlib.h\"")
        .test("")
        .gives("JE")
        .says("save it as problems/p/testlib.h");
}

#[test]
fn pythons_recursion_limit_and_a_forgotten_breakpoint_are_explained() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let test = |source: &str| workspace.write("solutions/p.py", source).test("");
    let deep = "def f(n):\n    return f(n - 1) if n else 1\n";
    workspace.case("p/1", "", "1\n");
    test(&format!("{deep}print(f(5000))")).gives("RE").says("sys.setrecursionlimit(10**6)");
    test(&format!("import threading\n{deep}threading.Thread(target=f, args=[5000]).start()"))
        .says("sys.setrecursionlimit(10**6)");
    test(&format!("import sys; sys.setrecursionlimit(2000)\n{deep}f(5000)")).says("larger number");
    test(&format!("import sys; sys.setrecursionlimit(10**6)\n{deep}print(f(5000))")).gives("AC");
    test(&format!("{deep}try: f(5000)\nexcept: 1 / 0")).gives("RE").never_says("recursionlimit");
    test("breakpoint()\nprint(1)").gives("RE").says("it stopped at a breakpoint");
}

#[test]
fn a_test_that_a_judges_page_has_cut_off_is_pointed_out() {
    let workspace = Workspace::with_sum();
    workspace.write("in", "1000\n1 2\n3 ...\n").write("out", "7\n");
    workspace.judge("add sum cut --input in --output out").exits(0).says("the input ends with");
    workspace.test("--case cut").gives("WA").says("seems to have cut off this test");

    workspace.write("in", "2 3\n#.#\n...\n");
    workspace.judge("add sum grid --input in --output out").exits(0).never_says("cut off");
    workspace.test("--case grid").gives("WA").never_says("cut off");
}
