//! `judge verify` accounts for every submission, and says only what it has seen.

use super::kattis;
use crate::packages::polygon;
use crate::support::Workspace;

#[test]
fn every_submission_is_run_or_is_listed_and_the_last_line_counts_both() {
    let workspace = kattis("");
    for (name, content) in [
        ("accepted/a.dash", "cat"),
        ("accepted/b.sh", "cat"),
        ("stray.dash", "cat"),
        ("other/c.dash", "# @EXPECTED_RESULTS@: MAYBE"),
        ("wrong_answer/d.dash", "cat"),
        ("run_time_error/e.dash", "echo 2"),
        ("submissions.yaml", "accepted/gone.dash: {required: [AC]}"),
    ] {
        workspace.write(format!("problems/p/submissions/{name}"), content);
    }
    let output = workspace
        .judge("verify p -j 1")
        .exits(1)
        .says("b.sh: its language is not supported")
        .says("stray.dash: it is in no folder")
        .says("`MAYBE` is not known")
        .says("`accepted/gone.dash` matches no submission")
        .says("1 input: there is no validator")
        .says("expected WA, but got AC on secret/1")
        .says("expected RE, MLE or OLE, but got WA on secret/1");
    let last_line = "3 submissions run (1 as expected, 2 not), 3 skipped; 2 other checks skipped";
    assert_eq!(output.stdout.lines().last(), Some(last_line));
}

#[test]
fn an_expectation_that_applies_to_nothing_is_not_met() {
    for (entry, complaint) in [
        ("secret/large: {permitted: [AC]}", "there is no such case"),
        ("score: 5", "expected a score of 5, but"),
    ] {
        kattis("")
            .write("problems/p/submissions/accepted/a.dash", "cat")
            .write(
                "problems/p/submissions/submissions.yaml",
                format!("accepted/a.dash: {{{entry}}}"),
            )
            .judge("verify p")
            .exits(1)
            .says(complaint);
    }
}

#[test]
fn a_legacy_submission_is_held_to_its_first_failure() {
    let workspace = kattis("");
    workspace
        .case("p/data/secret/2", "2\n", "2\n")
        .write("problems/p/submissions/wrong_answer/w.dash", "read n; [ $n = 1 ]");
    workspace.judge("verify p").exits(1).says("expected only AC or WA, but got RE on secret/2");
    workspace.write("problems/p/problem.yaml", "").judge("verify p").exits(0);
}

#[test]
fn an_answer_that_is_shown_has_to_pass_the_packages_validator() {
    let workspace = kattis("");
    workspace
        .write("problems/p/output_validator/v.dash", "grep -qx 1 && exit 42; exit 43")
        .write("problems/p/data/sample/1.in", "1\n")
        .write("problems/p/data/sample/1.ans", "1\n");
    workspace.judge("verify p").exits(0).says("2 of 2 answers accepted");
    workspace.write("problems/p/data/secret/1.ans", "a note");
    workspace
        .judge("verify p")
        .exits(0)
        .says("1 of 1 answer accepted")
        .says("notes for the checker");
    workspace.write("problems/p/data/sample/1.ans", "5\n");
    workspace.judge("verify p").exits(1).says("sample/1.ans: rejected");
    workspace.write("problems/p/data/sample/1.out", "1\n");
    workspace.judge("verify p").exits(0).says("1 of 1 valid output accepted");
}

#[test]
fn a_polygon_solution_is_held_to_the_tag_of_each_group() {
    let tests = "<tests><test group='a'/><test group='b'/><test group='b'/></tests>";
    let verify = |extra_tag: &str| {
        let solutions = format!(
            "<solutions><solution tag='wrong-answer'><source path='s.dash'/>\
             <extra-tags><extra-tag {extra_tag}/></extra-tags></solution></solutions>"
        );
        polygon("", tests, &solutions).write("problems/p/s.dash", "echo 1").judge("verify p")
    };
    verify("group='a' tag='accepted'").exits(0);
    verify("group='b' tag='accepted'")
        .exits(1)
        .says("expected AC in group b, but got WA on tests/2");
}

#[test]
fn a_polygon_validator_is_run_on_its_own_tests() {
    let validator = "<validators><validator><source path='v.dash'/><testset>\
        <input-path-pattern>files/%d</input-path-pattern>\
        <tests><test verdict='valid'/><test verdict='invalid'/></tests></testset></validator></validators>";
    polygon("", "", validator)
        .write("problems/p/v.dash", "true")
        .write("problems/p/files/1", "1\n")
        .write("problems/p/files/2", "-1\n")
        .judge("verify p")
        .exits(1)
        .says("1 of 1 valid input accepted")
        .says("files/2: it is accepted");
}

#[test]
fn submissions_outside_a_package_are_listed_as_skipped() {
    Workspace::new()
        .case("p/1", "1\n", "1\n")
        .settings("p", "input = '1..=9'")
        .write("problems/p/submissions/wrong_answer/w.py", "print(1)")
        .judge("verify p")
        .says("w.py: there is no problem.yaml")
        .says("0 submissions run, 1 skipped");
}
