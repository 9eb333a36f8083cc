//! Finding and selecting solutions, problems and cases.

use crate::support::{Sandbox, programs};

fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("problems/defaults.toml", programs::SHELL);
    for id in ["sum", "sum-2", "cf/10a", "cf/9a", "v1.2"] {
        sandbox.write(format!("solutions/{id}.dash"), "cat").case(&format!("{id}/1"), "1\n", "1\n");
    }
    sandbox.write("solutions/sum.fast.dash", "cat").settings("open", "");
    sandbox
}

fn selected(sandbox: &Sandbox, arguments: &str) -> String {
    let solutions =
        sandbox.test(arguments).exits(0).rows().into_iter().map(|row| row.solution.unwrap());
    solutions.collect::<Vec<_>>().join(" ").replace("solutions/", "").replace(".dash", "")
}

#[test]
fn a_filter_is_an_id_a_part_a_glob_or_a_path() {
    let sandbox = contest();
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
        assert_eq!(selected(&sandbox, filter), expected, "{filter}");
    }
}

#[test]
fn selecting_nothing_is_an_error() {
    let sandbox = contest();
    sandbox.judge("test sum sun-2").exits(2).says("did you mean `sum-2`?");
    sandbox.judge("test --case 7").exits(2).says("no case matches");
    sandbox.judge("test open").exits(2).says("unsolved");
    assert_eq!(sandbox.test("nowhere").exits(2).json()["results"], serde_json::json!([]));
    Sandbox::new().judge("test").exits(2).says("judge new");
    sandbox.judge("test -C ../home").exits(2).says("judge init");
}

#[test]
fn cases_come_in_natural_order_and_can_be_chosen() {
    let sandbox = contest();
    ["10", "2", "big/2", "big/x"]
        .iter()
        .for_each(|name| _ = sandbox.case(&format!("sum-2/{name}"), "", ""));
    let cases = |flags| {
        sandbox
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
    let sandbox = contest();
    sandbox.case("sum-2/2", "a", "b").case("sum-2/3", "a", "b");
    assert_eq!(sandbox.test("sum-2 -j 1 --fail-fast").exits(1).gives("AC WA").json()["not_run"], 1);
}

#[test]
fn shards_are_stable_disjoint_and_complete() {
    let sandbox = contest();
    let shards =
        || (1..=3).map(|k| selected(&sandbox, &format!("--shard {k}/3"))).collect::<Vec<_>>();
    let before = shards();
    let mut all: Vec<_> = before.iter().flat_map(|shard| shard.split_whitespace()).collect();
    all.sort_unstable();
    assert_eq!(all, ["cf/10a", "cf/9a", "sum", "sum-2", "sum.fast", "v1.2"]);
    sandbox.write("solutions/zz.dash", "cat").case("zz/1", "", "");
    assert_eq!(
        shards().iter().map(|shard| shard.replace("zz", "").trim().to_owned()).collect::<Vec<_>>(),
        before
    );
    sandbox.judge("test --shard 4/3").exits(2);
}

#[test]
fn a_problem_inside_another_keeps_its_cases() {
    let sandbox = contest();
    sandbox.write("solutions/sum-2/hard.dash", "echo 2").case("sum-2/hard/1", "", "2\n");
    sandbox.test("sum-2").gives("AC");
    sandbox.test("sum-2/hard").gives("AC");
}

#[test]
fn a_name_that_nearly_matches_is_pointed_out() {
    let sandbox = contest();
    sandbox.write("solutions/Two_Sum.dash", "cat").case("two-sum/1", "", "");
    sandbox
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
    let sandbox = contest();
    sandbox
        .write("solutions/sum.zig", "")
        .write("solutions/notes.md", "")
        .write("solutions/_lib/x.dash", "exit 1");
    sandbox
        .judge("test")
        .exits(0)
        .says("solutions/sum.zig: not judged")
        .never_says("notes")
        .never_says("_lib");
}

#[test]
fn the_list_shows_cases_limits_and_solutions() {
    let sandbox = contest();
    sandbox
        .settings("sum", "time_limit = '1500ms'\nmemory_limit = '1GiB'\ncompare = 'tokens'")
        .judge("list")
        .exits(0)
        .snapshot("list");
}
