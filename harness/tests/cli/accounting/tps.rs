//! Tasks of TPS, both as repositories and as exports for CMS.

use super::WRONG_ON_2;
use crate::packages::package;
use crate::support::{Workspace, lacks};

fn with_cases(files: &[(&str, &str)]) -> Workspace {
    let workspace = package(files);
    for (name, text) in [("1-01", "1\n"), ("2-01", "2\n")] {
        workspace.write(format!("problems/p/tests/{name}.in"), text);
        workspace.write(format!("problems/p/tests/{name}.out"), text);
    }
    workspace.write("solutions/p.dash", WRONG_ON_2);
    workspace
}

fn repository() -> Workspace {
    let problem =
        r#"{"type": "Batch", "time_limit": 3.0, "memory_limit": 512, "has_grader": false}"#;
    let subtasks = r#"{"subtask_sensitive_validators": ["v.dash {subtask}"], "subtasks":
        {"small": {"index": 0, "score": 40}, "full": {"index": 1, "score": 60}}}"#;
    with_cases(&[
        ("problem.json", problem),
        ("subtasks.json", subtasks),
        ("tests/mapping", "small 1-01\nfull 1-01\nfull 2-01\n"),
        ("gen/manual/m.in", "1\n"),
        ("validator/v.dash", "read n; [ $1 = full ] || [ $n = 1 ]"),
    ])
}

#[test]
fn a_repository_has_its_limits_and_subtasks() {
    let workspace = repository();
    workspace.judge("list").says("2 cases  3 s  512 MiB");
    workspace.test("").scores("40/100 40/40 0/60");
    workspace.remove("problems/p/tests").test("").gives("JE").says("`tps gen`");
    workspace
        .write("problems/p/problem.json", r#"{"type": "TwoSteps"}"#)
        .test("")
        .says("`TwoSteps`");
}

#[test]
fn solutions_are_held_to_their_verdicts_in_each_subtask() {
    let workspace = repository();
    let expect = |verdict: &str, exception: &str| {
        let entry = format!(r#"{{"verdict": "{verdict}", "except": {{{exception}}}}}"#);
        workspace.write("problems/p/solutions.json", format!(r#"{{"s.dash": {entry}}}"#));
        workspace.judge("verify p")
    };
    workspace
        .write("problems/p/solution/s.dash", WRONG_ON_2)
        .write("problems/p/solution/x.dash", "");
    expect("incorrect", r#""small": "correct""#)
        .exits(0)
        .says("2 of 2 inputs valid")
        .says("x.dash: solutions.json does not list it");
    expect("correct", r#""full": "time_limit""#)
        .exits(1)
        .says("expected TLE in full, but got WA on 2-01");
    workspace.write("problems/p/tests/mapping", "small 2-01\nfull 1-01");
    expect("failed", "").exits(1).says("1 of 2 inputs valid");
}

#[test]
fn an_export_has_its_grader_and_its_checker() {
    if lacks(&["gcc"]) {
        return;
    }
    let problem = r#"{"task_type": "Batch", "time_limit": 3, "memory_limit": 268435456,
        "task_type_params": "{\"task_type_parameters_Batch_compilation\": \"grader\"}"}"#;
    let grader = "#include <stdio.h>\n#include \"p.h\"\nint main() { printf(\"%d\\n\", one()); }";
    let workspace = with_cases(&[
        ("problem.json", problem),
        ("subtasks/00-small.json", r#"{"score": 40, "testcases": ["1-01"]}"#),
        ("subtasks/01-full.json", r#"{"score": 60, "testcases": ["1-01", "2-01"]}"#),
        ("graders/grader.c", grader),
        ("graders/p.h", "int one();"),
        ("checker/checker.dash", "cmp -s \"$2\" \"$3\" && echo 1 || echo 0.5"),
        ("solutions/partially_correct/s.c", "#include \"p.h\"\nint one() { return 1; }"),
    ]);
    workspace.judge("verify p").exits(0).says("(partially_correct): PC, 70/100");
    workspace.test("").gives("JE").says("has no grader for");
}

#[test]
#[cfg(unix)]
fn a_checker_may_follow_the_manager() {
    let problem = r#"{"type": "Communication", "has_grader": false, "has_checker": true}"#;
    repository()
        .write("problems/defaults.toml", crate::support::programs::UNIX_SHELL)
        .write("problems/p/problem.json", problem)
        .write("problems/p/grader/manager.dash", "cat >$2; cat <$1")
        .write("problems/p/checker/checker.dash", "cmp -s \"$2\" \"$3\" && echo 1 || echo 0")
        .test("")
        .scores("40/100 40/40 0/60");
}
