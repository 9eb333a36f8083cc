//! Finding and selecting solutions, problems and cases.

use crate::support::{Workspace, programs};

fn contest() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell());
    for id in ["sum", "sum-2", "cf/10a", "cf/9a", "v1.2"] {
        workspace.write(format!("solutions/{id}.dash"), "cat").case(
            &format!("{id}/1"),
            "1\n",
            "1\n",
        );
    }
    workspace.write("solutions/sum.fast.dash", "cat").settings("open", "");
    workspace
}

fn selected(workspace: &Workspace, arguments: &str) -> String {
    let solutions =
        workspace.test(arguments).exits(0).rows().into_iter().map(|row| row.solution.unwrap());
    solutions.collect::<Vec<_>>().join(" ").replace("solutions/", "").replace(".dash", "")
}

#[test]
fn a_filter_is_an_id_a_part_a_glob_or_a_path() {
    let workspace = contest();
    for (filter, expected) in [
        ("", "cf/9a cf/10a sum sum.fast sum-2 v1.2"),
        ("sum", "sum sum.fast"),
        ("SU", "sum sum.fast sum-2"),
        ("'cf/*' sum-2", "cf/9a cf/10a sum-2"),
        ("sum.fast", "sum.fast"),
        ("solutions/sum.dash", "sum"),
        ("problems/cf/", "cf/9a cf/10a"),
        ("problems/sum-2/1.in", "sum-2"),
        ("-C problems/cf/9a .", "cf/9a"),
        ("-C problems ../solutions/v1.2.dash", "v1.2"),
    ] {
        assert_eq!(selected(&workspace, filter), expected, "{filter}");
    }
}

#[test]
fn selecting_nothing_is_an_error() {
    let workspace = contest();
    workspace.judge("test sum sun-2").exits(2).says("did you mean `sum-2`?");
    workspace.judge("test --case 7").exits(2).says("no case matches");
    workspace.judge("test open").exits(2).says("unsolved");
    assert_eq!(workspace.test("nowhere").exits(2).json()["results"], serde_json::json!([]));
    Workspace::new().judge("test").exits(2).says("judge new");
    workspace.judge("test -C ../home").exits(2).says("judge init");
}

#[test]
fn cases_come_in_natural_order_and_can_be_chosen() {
    let workspace = contest();
    ["10", "2", "big/2", "big/x"]
        .iter()
        .for_each(|name| _ = workspace.case(&format!("sum-2/{name}"), "", ""));
    let cases = |flags| {
        workspace
            .test(&format!("sum-2 {flags}"))
            .rows()
            .into_iter()
            .map(|row| row.case.unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(cases(""), ["1", "2", "10", "big/2", "big/x"]);
    assert_eq!(cases("--case 2"), ["2"]);
    assert_eq!(cases("--case 'big/*'"), ["big/2", "big/x"]);
    assert_eq!(cases("--case x"), ["big/x"]);
}

#[test]
fn fail_fast_starts_nothing_after_a_failure() {
    let workspace = contest();
    workspace.case("sum-2/2", "a", "b").case("sum-2/3", "a", "b");
    assert_eq!(
        workspace.test("sum-2 -j 1 --fail-fast").exits(1).gives("AC WA").json()["not_run"],
        1
    );
}

#[test]
fn shards_are_stable_disjoint_and_complete() {
    let workspace = contest();
    let shards =
        || (1..=3).map(|k| selected(&workspace, &format!("--shard {k}/3"))).collect::<Vec<_>>();
    let before = shards();
    let mut all: Vec<_> = before.iter().flat_map(|shard| shard.split_whitespace()).collect();
    all.sort_unstable();
    assert_eq!(all, ["cf/10a", "cf/9a", "sum", "sum-2", "sum.fast", "v1.2"]);
    workspace.write("solutions/zz.dash", "cat").case("zz/1", "", "");
    assert_eq!(
        shards().iter().map(|shard| shard.replace("zz", "").trim().to_owned()).collect::<Vec<_>>(),
        before
    );
    workspace.judge("test --shard 4/3").exits(2);
}

#[test]
fn a_problem_inside_another_keeps_its_cases() {
    let workspace = contest();
    workspace.write("solutions/sum-2/hard.dash", "echo 2").case("sum-2/hard/1", "", "2\n");
    workspace.test("sum-2").gives("AC");
    workspace.test("sum-2/hard").gives("AC");
}

#[test]
fn a_name_that_nearly_matches_is_pointed_out() {
    let workspace = contest();
    workspace.write("solutions/Two_Sum.dash", "cat").case("two-sum/1", "", "");
    workspace
        .judge("test")
        .exits(1)
        .says("solutions/Two_Sum.dash nearly matches problems/two-sum")
        .says("problems/two-sum: holds cases");
}

#[test]
fn shared_code_among_the_solutions_is_told_where_to_go() {
    contest()
        .write("solutions/lib.dash", "")
        .judge("test")
        .exits(1)
        .says("start its name with `_`");
}

#[test]
fn a_solution_in_no_known_language_is_not_passed_over() {
    let workspace = contest();
    workspace
        .write("solutions/sum.zig", "")
        .write("solutions/notes.md", "")
        .write("solutions/_lib/x.dash", "exit 1");
    workspace
        .judge("test")
        .exits(0)
        .says("solutions/sum.zig: not judged")
        .never_says("notes")
        .never_says("_lib");
}

#[test]
fn the_list_shows_cases_limits_and_solutions() {
    let workspace = contest();
    workspace
        .settings("sum", "time_limit = '1500ms'\nmemory_limit = '1GiB'\ncompare = 'tokens'")
        .judge("list")
        .exits(0)
        .snapshot("list");
}
