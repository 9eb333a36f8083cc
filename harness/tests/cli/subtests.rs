//! Naming the failing test inside an input.

use fastrand::Rng;

use crate::support::seeds::{pick, rng, rounds};
use crate::support::{Workspace, lacks, programs, wine_lacks};

/// A test is `n`, then `n` lines; its answer is their sum, then each negative one on a line.
fn solution(reads_all: bool, flaw: &str) -> String {
    let lines = if reads_all {
        "std::io::read_to_string(std::io::stdin()).unwrap().lines().map(String::from).collect::<Vec<_>>().into_iter()"
    } else {
        "std::io::stdin().lines().map(Result::unwrap)"
    };
    format!(
        r#"#![allow(unused)] fn main() {{
        let (mut lines, mut carried) = ({lines}, 0);
        let mut next = || lines.next().unwrap_or_default().trim().parse::<i64>().unwrap_or(0);
        for _ in 0..next() {{
            let v: Vec<_> = (0..next()).map(|_| next()).collect();
            let mut sum: i64 = v.iter().sum();
            {flaw}
            println!("{{sum}}");
            v.iter().filter(|&&x| x < 0).for_each(|x| println!("{{x}}"));
        }}
    }}"#
    )
}

fn with_tests(tests: &[Vec<i64>]) -> Workspace {
    let (mut input, mut answer) = (format!("{}\n", tests.len()), String::new());
    for test in tests {
        input += &format!("{}\n", test.len());
        input.extend(test.iter().map(|value| format!("{value}\n")));
        answer += &format!("{}\n", test.iter().sum::<i64>());
        answer.extend(test.iter().filter(|&&value| value < 0).map(|value| format!("{value}\n")));
    }
    let workspace = Workspace::new();
    workspace.case("p/1", input, answer);
    workspace
}

fn subtest(workspace: &Workspace) -> Option<u64> {
    workspace.test("--case 1").json()["results"][0]["subtest"].as_u64()
}

const WRONG: &str = "if v.contains(&77) { sum += 1 }";
const CRASH: &str = "assert!(!v.contains(&77));";

#[test]
fn the_failing_test_is_named_and_can_be_saved() {
    for (reads_all, flaw, verdict) in
        [(false, WRONG, "WA"), (true, WRONG, "WA"), (false, CRASH, "RE"), (true, CRASH, "RE")]
    {
        for position in 0..4 {
            let mut tests = vec![vec![1, -2, -3], vec![4], vec![-5, 6]];
            tests.insert(position, vec![77, -1]);
            let workspace = with_tests(&tests);
            workspace.write("solutions/p.rs", solution(reads_all, flaw));
            let report = workspace
                .judge("test --no-diagnose")
                .says(&format!("p / 1, test {} of 4", position + 1))
                .never_says("passes alone")
                .stdout;
            workspace
                .judge(report.split("save    judge ").nth(1).unwrap().lines().next().unwrap())
                .exits(0);
            assert_eq!(
                [workspace.read("problems/p/2.in"), workspace.read("problems/p/2.out")],
                ["1\n2\n77\n-1\n", "76\n-1\n"]
            );
            workspace.test("--case 2").gives(verdict);
        }
    }
}

#[test]
fn the_report_shows_just_that_test() {
    let workspace = with_tests(&[vec![1, -2], vec![4], vec![77, -1], vec![5]]);
    workspace
        .write("solutions/p.rs", solution(false, WRONG))
        .judge("test --no-diagnose")
        .snapshot("subtest");
}

#[test]
fn one_among_ten_thousand_is_found() {
    if wine_lacks("the speed for a search of 5 s") {
        return;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tests: Vec<Vec<_>> =
        (0..10_000).map(|_| (0..rng.u8(1..9)).map(|_| rng.i64(-9..9)).collect()).collect();
    tests[7776].push(77);
    let workspace = with_tests(&tests);
    for flaw in [WRONG, CRASH] {
        assert_eq!(subtest(workspace.write("solutions/p.rs", solution(false, flaw))), Some(7777));
    }
}

#[test]
fn a_test_that_passes_alone_shows_that_state_leaks() {
    let workspace = with_tests(&[vec![1], vec![77], vec![2, -3], vec![4]]);
    for flaw in [
        "sum += carried; carried = i64::from(v[0] == 77);",
        "assert!(carried != 77); carried = v[0];",
    ] {
        workspace
            .write("solutions/p.rs", solution(false, flaw))
            .judge("test --no-diagnose")
            .says("test 3 of 4")
            .says("passes alone");
    }
}

#[test]
fn tests_with_no_usual_layout_are_found_by_how_far_the_solution_reads() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let source = "#include <iostream>\nint main() { std::ios::sync_with_stdio(0); int t; std::cin >> t; while (t--) { int x, any = 0; while (std::cin >> x && x) any |= x == 7; std::cout << (any ? \"YES\\n\" : \"NO\\n\"); } }";
    workspace.write("solutions/p.cpp", source).case(
        "p/1",
        "3\n91\n92\n0\n93\n94\n95\n96\n0\n7\n0\n",
        "NO\nYES\nYES\n",
    );
    workspace
        .judge("test --no-diagnose")
        .says("test 2 of 3")
        .says("│ 93\n")
        .says("│ 96\n          │ 0\n  answer  │ YES");
}

#[test]
fn an_input_of_another_form_gets_no_claim() {
    for (body, input, answer) in [
        // One total.
        ("println!(\"{}\", v[1..=v[0] as usize].iter().sum::<i64>() + 1);", "3\n1\n2\n3\n", "6\n"),
        // Running totals, wrong from the third.
        (
            "let mut s = 0; for i in 1..=v[0] as usize { s += v[i] + i64::from(i == 3); println!(\"{s}\"); }",
            "4\n1\n2\n3\n4\n",
            "1\n3\n6\n10\n",
        ),
        // Queries, of which 0 asks for the greatest so far.
        (
            "let mut most = 0; for &x in &v[1..=v[0] as usize] { most = most.max(x); println!(\"{}\", if x < 0 { 0 } else { most }); }",
            "5\n3\n4\n0\n9\n-1\n",
            "3\n4\n4\n9\n9\n",
        ),
        // The number is ignored.
        ("for x in &v[1..] { println!(\"{}\", x % 3); }", "3\n1\n2\n3\n", "1\n2\n3\n"),
        // A crash that needs the whole input.
        (
            "assert!(v[0] < 3); println!(\"{}\", v[1..=v[0] as usize].iter().sum::<i64>());",
            "3\n1\n2\n3\n",
            "6\n",
        ),
    ] {
        let workspace = Workspace::new();
        workspace
            .write("solutions/p.rs", crate::support::programs::rust(body))
            .case("p/1", input, answer);
        assert_eq!(subtest(&workspace), None, "{body}");
    }
}

#[test]
fn a_test_that_prints_too_much_or_too_little_is_not_mistaken_for_the_next() {
    let each = |body: &str| {
        crate::support::programs::rust(&format!("for &x in &v[1..=v[0] as usize] {{ {body} }}"))
    };
    for (body, answer, blamed) in [
        (r#"if x != 2 { println!("{}", x != 3) }"#, "true\nfalse\nfalse\ntrue\n", Some(2)),
        (r#"if x == 2 { println!("0") } println!("{}", x % 2)"#, "1\n0\n1\n0\n", Some(2)),
        (
            r#"if x == 2 { println!("2") } else { println!("{x} 9") }"#,
            "1 9\n2 9\n3 9\n4 9\n",
            Some(2),
        ),
        (r#"println!("{x}"); if x != 3 { println!("9") }"#, "1\n9\n2\n9\n3\n9\n4\n9\n", None),
        (
            r#"if x == 3 { println!("no") } else { println!("yes\n{x}") }"#,
            "yes\n1\nyes\n2\nyes\n3\nyes\n4\n",
            Some(3),
        ),
    ] {
        let workspace = Workspace::new();
        workspace.settings("p", "compare = 'tokens'").write("solutions/p.rs", each(body)).case(
            "p/1",
            "4\n1\n2\n3\n4\n",
            answer,
        );
        assert_eq!(subtest(&workspace), blamed, "{body}");
    }
}

#[test]
fn numbered_output_is_saved_as_the_first_test() {
    let workspace = Workspace::new();
    let body = r#"for i in 1..=v[0] as usize { println!("Case #{i}: {}", v[i] % 11); }"#;
    let input: String =
        (1..=12).map(|number| format!("{}\n", if number == 12 { 1 } else { number })).collect();
    let answer: String = input
        .lines()
        .zip(1..)
        .map(|(value, number)| format!("Case #{number}: {value}\n"))
        .collect();
    workspace.write("solutions/p.rs", crate::support::programs::rust(body)).case(
        "p/1",
        format!("12\n{input}"),
        answer,
    );
    assert_eq!(subtest(&workspace), Some(11));
    workspace.judge("add --failing-test 1").exits(0);
    assert_eq!(workspace.read("problems/p/2.out"), "Case #1: 11\n");
}

#[test]
fn a_shape_says_where_the_crashing_test_ends() {
    let workspace = Workspace::new();
    let ends_at_zero = "for test in v[1..].split(|&x| x == 0).take(v[0] as usize) { \
        assert!(!test.contains(&77)); println!(\"{}\", test.len()) }";
    workspace.write("solutions/p.rs", programs::rust(ends_at_zero));
    workspace.case("p/1", "4\n50\n0\n60\n61\n62\n0\n77\n80\n0\n90\n0\n", "1\n3\n2\n1\n");
    workspace.judge("test --no-diagnose").exits(1).never_says("test 3 of 4");

    workspace.settings("p", "input = '''\nt: 1..=9\nrepeat t {\nrepeat 1..=9 { 1..=99 }\n0\n}'''");
    let report = workspace.judge("test --no-diagnose").says("test 3 of 4").stdout;
    workspace
        .judge(report.split("save    judge ").nth(1).unwrap().lines().next().unwrap())
        .exits(0);
    assert_eq!(workspace.read("problems/p/2.in"), "1\n77\n80\n0\n");
}

/// A test is one line, which the solution prints with `|` as a line's end, and without the final `$`.
const PRINTS_EACH_LINE: &str = "for line in text.lines().skip(1).take(v[0] as usize) { \
    print!(\"{}\", line.replace('|', \"\\n\").replace('$', \"\")) }";

/// The ways in which a problem lays out its answer: the most lines of a test, the most tokens on a
/// line, and what follows each line.
const LAYOUTS: &[(usize, usize, &str)] =
    &[(1, 1, "|"), (1, 4, "|"), (3, 1, "|"), (3, 3, "|"), (1, 1, " "), (1, 3, " ")];

type Share = Vec<Vec<u32>>;

/// Gives a test's output one of the usual flaws.
fn spoil(rng: &mut Rng, share: &mut Share, values: u32) {
    let line = rng.usize(..share.len());
    let token = rng.usize(..share[line].len());
    match rng.u8(..6) {
        0 => share.clear(),
        1 => _ = share.remove(line),
        2 => share.insert(line, vec![rng.u32(..values)]),
        3 => _ = share[line].remove(token),
        4 => share[line].push(rng.u32(..values)),
        _ => share[line][token] = (share[line][token] + 1) % values,
    }
}

fn written(share: &Share, line_end: &str) -> String {
    let line = |tokens: &Vec<u32>| tokens.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    share.iter().map(|tokens| line(tokens) + line_end).collect()
}

#[test]
fn a_test_that_is_right_is_never_blamed_and_a_lone_flaw_is_saved_with_its_answer() {
    if wine_lacks("the speed for a search of 5 s") {
        return;
    }
    let mut rng = rng();
    let workspace = Workspace::new();
    workspace.write("solutions/p.rs", programs::rust(PRINTS_EACH_LINE));
    let mut named = 0;
    for _ in 0..rounds(120) {
        let (most_lines, most_tokens, line_end) = pick(&mut rng, LAYOUTS);
        let values = pick(&mut rng, &[2, 10, 1000]);
        let mut shares = vec![Share::new(); rng.usize(2..8)];
        for share in &mut shares {
            for _ in 0..rng.usize(1..=most_lines) {
                share.push((0..rng.usize(1..=most_tokens)).map(|_| rng.u32(..values)).collect());
            }
        }
        let mut outputs = shares.clone();
        let flawed = [rng.usize(..shares.len()), rng.usize(..2 * shares.len())];
        for (index, output) in outputs.iter_mut().enumerate() {
            if flawed.contains(&index) {
                spoil(&mut rng, output, values);
            }
        }
        let tests: String =
            outputs.iter().map(|output| written(output, line_end) + "$\n").collect();
        let answer: String = shares.iter().map(|share| written(share, line_end)).collect();
        workspace.case("p/1", format!("{}\n{tests}", shares.len()), answer.replace('|', "\n"));

        let Some(number) = subtest(&workspace) else { continue };
        named += 1;
        let share = &shares[number as usize - 1];
        let context = format!("test {number} of\n{tests}against {answer}");
        assert_ne!(outputs[number as usize - 1].concat(), share.concat(), "{context}");

        // With two flaws, a neighbour's missing output cannot be told from this test's.
        if flawed[1] < shares.len() {
            continue;
        }
        workspace.judge("add p --failing-test 1");
        if let Ok(saved) = std::fs::read_to_string(workspace.path("problems/p/2.out")) {
            let saved: Vec<u32> = saved.split_whitespace().flat_map(str::parse).collect();
            assert_eq!(saved, share.concat(), "{context}");
            workspace.remove("problems/p/2.out");
        }
        _ = std::fs::remove_file(workspace.path("problems/p/2.in"));
    }
    assert!(named > rounds(120) / 2, "only {named} tests were named");
}
