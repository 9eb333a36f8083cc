//! What a search tries beyond random inputs, and what it says of that.

use serde_json::Value;

use crate::events::Stream;
use crate::support::{Workspace, programs};

const ARRAY: &str = "n: 1..=2e5\n[1..=1e9; n]";
const TESTS: &str = "t: 1..=1e4\nrepeat t {\nn: 1..=2e5\n[1..=1e9; n]\n}\nsum n <= 2e5";
/// Rust that splits the numbers of an input with that shape into the arrays of its tests.
const SPLIT_TESTS: &str = "let mut tests = Vec::new();
    let mut rest = &v[1..];
    while let [n, after @ ..] = rest {
        let (test, later) = after.split_at(*n as usize);
        tests.push(test);
        rest = later;
    }";

/// The problem `p` with this shape, whose solution runs this Rust.
fn with_solution(shape: &str, body: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell());
    workspace.write("solutions/p.rs", programs::rust(body));
    workspace.settings("p", &format!("diagnose = false\ninput = '''\n{shape}\n'''"));
    workspace
}

/// Returns the input that a search saves.
#[track_caller]
fn failure(workspace: &Workspace, flags: &str) -> String {
    workspace.judge(&format!("stress p {flags}")).exits(1).says("saved as a case");
    let input = workspace.read("problems/p/stress-1.in");
    workspace.remove("problems/p/stress-1.in");
    input
}

fn coverage(workspace: &Workspace, flags: &str) -> Value {
    let output = workspace.judge(&format!("stress p {flags} --format jsonl")).exits(0);
    Stream::of(&output).only("search_finished")["coverage"].clone()
}

#[test]
fn the_sweep_puts_each_column_at_its_own_bound() {
    let shape = "n: 1..=1e5\nrepeat n { 1..=1e9, 1..=1e9, 1..=1e9 }";
    let body = "let top = 1_000_000_000;
        assert!(v[0] < 20 || v[1..].chunks(3).any(|row| row != [top, 1, top]));";
    let input = failure(&with_solution(shape, body), "--seed 1 --runs 700");
    assert_eq!(input, format!("20\n{}", "1000000000 1 1000000000\n".repeat(20)));
}

#[test]
fn large_inputs_reach_the_bound_on_a_length() {
    let workspace = with_solution("n: 1..=2000\nstring('ab'; n)", "assert!(v[0] < 2000);");
    assert!(failure(&workspace, "--seed 1 --runs 600").starts_with("2000\naaa"));
}

#[test]
fn a_constant_of_the_source_is_tried() {
    let workspace = with_solution(ARRAY, "assert!(v[1..].iter().all(|a| a % 998_244_353 != 0));");
    assert_eq!(failure(&workspace, "--seed 1 --runs 1000"), "1\n998244353\n");
}

#[test]
fn a_sample_is_mutated_and_the_failure_shrunk() {
    let body = r#"assert!(!text.contains("snuke") || text.contains("snukex"));"#;
    let workspace = with_solution("n: 1..=99\nstring('a-z'; n)", body);
    workspace.write("problems/p/1.in", "9\nabsnukexy\n");
    assert_eq!(failure(&workspace, "--seed 1 --runs 1000"), "5\nsnuke\n");
}

/// The answer is how much of a password the input starts with. Only inputs that are kept for their new
/// answers can lead on to all of it.
#[test]
fn an_input_with_a_new_kind_of_answer_is_built_upon_alike_at_any_number_of_jobs() {
    let progress = r#"let right = text.bytes().zip("dbcadbcb".bytes()).take_while(|(a, b)| a == b).count();
        println!("{}", ["A", "B", "C", "D", "E", "F", "G", "H", "I"][right]);"#;
    let workspace = with_solution(
        "string('a-d'; 8)",
        &format!("{progress} std::process::exit((right == 8).into());"),
    );
    workspace.write("problems/p/brute.rs", programs::rust(progress));
    let reports = [1, 5].map(|jobs| {
        workspace.judge(&format!("stress p --seed 1 --runs 6000 -j {jobs}")).exits(1).stdout
    });
    assert_eq!(reports[0], reports[1]);
    assert_eq!(workspace.read("problems/p/stress-1.in"), "dbcadbcb\n");
}

#[test]
fn an_input_is_filled_with_tests() {
    let workspace = with_solution(TESTS, "println!(\"{}\", v.len());");
    workspace.write("problems/p/brute.rs", workspace.read("solutions/p.rs"));
    let coverage = coverage(&workspace, "--seed 1 --runs 60");
    assert!(coverage["tests"].as_u64().unwrap() >= 500 * 60, "{coverage}");
}

#[test]
fn a_filled_input_shrinks_to_the_tests_that_fail_together() {
    let alone = format!("{SPLIT_TESTS} assert!(!tests.contains(&&[3, 1, 4, 1][..]));");
    assert_eq!(failure(&with_solution(TESTS, &alone), "--seed 1 --runs 300"), "1\n4\n3 1 4 1\n");
    let together = format!(
        "{SPLIT_TESTS} assert!(!tests.contains(&&[7, 5][..]) || !tests.contains(&&[9][..]));"
    );
    let input = failure(&with_solution(TESTS, &together), "--seed 1 --runs 300");
    assert!(["2\n2\n7 5\n1\n9\n", "2\n1\n9\n2\n7 5\n"].contains(&input.as_str()), "{input}");
}

#[test]
fn a_small_shape_is_tried_once_and_then_exhausted() {
    let workspace = with_solution("n: 1..=3\npermutation(n)", r#"println!("{}", v[0] == 3);"#);
    workspace.write("problems/p/brute.rs", workspace.read("solutions/p.rs"));
    let report = workspace.judge("stress p --seed 1 --time 600").exits(0).says("in 9 runs");
    let lines: Vec<_> = report.stdout.lines().skip(1).collect();
    assert_eq!(
        lines,
        [
            "  inputs  9 different, which exhausts the shape",
            "  values  1 <= n <= 3, 1 to 3 for `1..=n`",
            "  answers `true` in 6 runs, `false` in 3 runs",
        ]
    );
    assert_eq!(coverage(&workspace, "--runs 8")["exhaustive"], false);
}

#[test]
fn a_brute_force_that_cannot_bear_a_large_input_caps_the_size() {
    let workspace = with_solution(ARRAY, r#"println!("No");"#);
    let brute = r#"assert!(v[0] <= 60); println!("No");"#;
    workspace.write("problems/p/brute.rs", programs::rust(brute));
    let report = workspace.judge("stress p --seed 1 --runs 500").exits(0);
    report.says("failed on a large input").says("always `No`").says("untried lengths above");
    workspace.write("problems/p/brute.rs", programs::rust(&brute.replace("60", "6")));
    workspace.judge("stress p --seed 1 --runs 500").exits(2).says("the brute force failed");
}

#[test]
fn another_solution_gives_the_answers_at_the_full_size() {
    let shape = "n: 1..=3000\n[1..=1; n]";
    let workspace = with_solution(shape, r#"println!("{}", v[0] % 3000);"#);
    workspace.write("solutions/p.other.dash", "read n; echo $n");
    assert!(failure(&workspace, "--max --against other").starts_with("3000\n"));
    assert_eq!(workspace.read("problems/p/stress-1.out"), "3000\n");
    assert!(!workspace.path("problems/p/stress-1.timing").exists());

    workspace.remove("problems/p/stress-1.out");
    workspace.write("solutions/p.other.dash", "echo 0");
    workspace.judge("stress p --max --against other --runs 2").exits(0).says("2 answers compared");
    workspace.write("solutions/p.other.dash", "sleep 600");
    workspace.settings("p", &format!("helper_time_limit = 0.2\ninput = '''{shape}'''"));
    workspace.judge("stress p --max --against other --runs 1").exits(1).says("gave no answer");
}

#[test]
fn a_guess_is_widened_last_and_says_so_only_if_the_failure_needs_it() {
    let workspace = with_solution("", "assert!(v[1..].iter().all(|&a| a <= 70));");
    workspace.settings("p", "diagnose = false").write("problems/p/1.in", "4\n15 70 22 31\n");
    workspace.judge("stress p --seed 1 --runs 20").exits(1).never_says("saved");
    workspace.judge("stress p --seed 1 --runs 900").exits(1).says("going beyond the cases");
    workspace.remove("problems/p/stress-1.in");
    workspace.write("solutions/p.rs", programs::rust("assert!(v[1..].iter().all(|&a| a < 70));"));
    workspace.judge("stress p --seed 1 --runs 900").exits(1).never_says("going beyond");
}

#[test]
fn a_guessed_input_that_the_validator_rejects_is_skipped() {
    let workspace = with_solution("", "assert!(v[0] != 2); println!(\"1\");");
    workspace.settings("p", "").case("p/1", "1\n", "1\n").case("p/2", "3\n", "1\n");
    workspace.write("problems/p/validator.dash", "read n; [ $n != 2 ]");
    workspace.write("problems/p/brute.dash", "echo 1");
    workspace.judge("stress p --seed 1 --runs 50").exits(0).says("skipped 1 input as not valid");
}

#[test]
fn one_test_of_many_reaches_the_bound_on_its_length() {
    let shape = TESTS.replace("2e5", "600").replace("1e9", "1");
    let workspace = with_solution(&shape, "assert!(v[1] < 600);");
    assert!(failure(&workspace, "--seed 1 --runs 600").starts_with("1\n600\n"));
}

#[test]
fn a_brute_force_that_fails_a_sample_is_not_believed() {
    let workspace = with_solution("1..=9, 1..=9", r#"println!("{}", v[0] + v[1]);"#);
    workspace.case("p/1", "2 3\n", "5\n").write("problems/p/brute.dash", "echo 1");
    let error = workspace.judge("stress p --seed 1").exits(2);
    error.says("problems/p/brute.dash: it disagrees with the answer of case `1`");
    assert!(!workspace.path("problems/p/stress-1.in").exists());
}
