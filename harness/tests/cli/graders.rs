//! Solutions that are built with a problem's own main file.

use crate::packages::package;
use crate::support::{Workspace, lacks};

fn graded(extension: &str, grader: &str, solution: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.settings("p", "grader = true\nurl = 'https://example.com/p'").case("p/1", "", "4\n");
    workspace
        .write(format!("problems/p/grader.{extension}"), grader)
        .write(format!("solutions/p.{extension}"), solution);
    workspace
}

/// The grader prints `twice(2)`.
fn check(workspace: &Workspace, extension: &str) {
    let grader = format!("problems/p/grader.{extension}");
    workspace.test("").gives("AC");
    assert_eq!(
        workspace.judge("bundle p").stdout,
        workspace.read(&format!("solutions/p.{extension}"))
    );
    workspace.judge("submit p --dry-run").exits(0).never_says("warning");
    workspace.write(&grader, workspace.read(&grader).replace("(2)", "(3)")).test("").gives("WA");
}

#[test]
fn a_rust_grader_has_the_solution_as_a_module() {
    let workspace = graded(
        "rs",
        "mod task;\nfn main() { println!(\"{}\", task::twice(2)); }",
        "pub fn twice(x: u8) -> u8 { 2 * x }",
    );
    check(&workspace, "rs");
    workspace.write("solutions/p.rs", "\noops").test("").gives("CE").says("solutions/p.rs:2");
    workspace
        .remove("problems/p/grader.rs")
        .test("")
        .exits(2)
        .says("save it as problems/p/grader.rs");
}

#[test]
fn a_cpp_grader_is_linked_and_its_headers_are_found() {
    if lacks(&["g++"]) {
        return;
    }
    let grader = "#include \"task.h\"\n#include <cstdio>\nint main() { printf(\"%d\", twice(2)); }";
    let workspace =
        graded("cpp", grader, "#include \"task.h\"\nint twice(int x) { return 2 * x; }");
    check(workspace.write("problems/p/task.h", "int twice(int);"), "cpp");
}

#[test]
fn python_and_java_graders_find_the_solution_under_the_name_that_they_expect() {
    if lacks(&["python3", "javac"]) {
        return;
    }
    check(
        &graded("py", "import sys, task\nprint(task.twice(2))", "def twice(x): return 2 * x"),
        "py",
    );
    let grader = "class grader { public static void main(String[] a) { System.out.println(new task().twice(2)); } }";
    check(
        &graded("java", grader, "public class task { int twice(int x) { return 2 * x; } }"),
        "java",
    );
}

#[test]
fn a_packages_included_files_are_built_with_every_submission() {
    let workspace = package(&[
        ("problem.yaml", "limits: {time_limit: 5}"),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "4"),
        (
            "include/rust/main.rs",
            "mod helper;\nmod task;\nfn main() { println!(\"{}\", task::twice(helper::TWO)); }",
        ),
        ("include/rust/helper.rs", "pub const TWO: u8 = 2;"),
        ("submissions/wrong_answer/w.rs", "pub fn twice(x: u8) -> u8 { x }"),
    ]);
    workspace
        .remove("solutions/p.dash")
        .write("solutions/p.rs", "pub fn twice(x: u8) -> u8 { 2 * x }")
        .test("")
        .gives("AC");
    workspace.judge("verify p").exits(0).says("(wrong_answer): WA");
}

#[test]
fn a_missing_grader_fails_only_the_solutions_in_its_language() {
    let grader = "mod task;\nfn main() { println!(\"{}\", task::twice(2)); }";
    let workspace = graded("rs", grader, "pub fn twice(x: u8) -> u8 { 2 * x }");
    workspace.write("solutions/p.slow.py", "def twice(x): return 2 * x");
    workspace.test("").exits(2).gives("AC JE").says("save it as problems/p/grader.py");
    workspace.settings("p", "grader = true\nurl = 'https://codeforces.com/contest/1/problem/A'");
    for command in ["run", "debug", "stress", "bundle", "submit --dry-run"] {
        let refusal = workspace.judge(&format!("{command} solutions/p.slow.py"));
        refusal.exits(2).says("save it as problems/p/grader.py");
    }
    workspace.judge("list").says("there is no grader for solutions/p.slow.py");
}
