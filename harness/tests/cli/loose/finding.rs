//! Which cases, settings and helpers a loose source gets.

use super::Folder;
use crate::support::seeds::{pick, rng, rounds};
use crate::support::{Workspace, lacks};

const URL: &str = "https://codeforces.com/contest/77/problem/A";

#[test]
fn each_tools_layout_is_read() {
    let layouts = [
        ("a.in a.out a.2.in a.2.out a-3.in a-3.ans", 3),
        ("a_input0.txt a_output0.txt", 1),
        ("a_1.in a_1.ans a_2.in a_2.ans", 2),
        ("a1.in a1.out", 1),
        ("a/1.in a/1.out", 1),
        ("tests/a/1.in tests/a/1.out", 1),
        ("tests/a.1.in tests/a.1.out", 1),
        ("A.in A.out", 1),
    ];
    for (files, count) in layouts {
        let folder = Folder::with(&format!("a.dash b.dash b.in b.out {files}"));
        let rows = folder.test("a.dash").exits(0).rows();
        assert_eq!(rows.len(), count, "{files}: {rows:#?}");
        assert_eq!(folder.cases_of("b.dash"), "b", "{files}");
    }
}

#[test]
fn a_folder_of_one_problem_gives_it_every_pair() {
    for cases in [
        "1.in 1.out",
        "in1.txt ans1.txt",
        "testI1.txt testO1.txt",
        "test/sample-1.in test/sample-1.out",
        "samples/1.in samples/1.ans",
        "tests/in/1.txt tests/out/1.txt",
    ] {
        let folder = Folder::with(&format!("main.dash slow.dash gen.dash template.dash {cases}"));
        folder.test("main.dash").exits(0).gives("AC");
        folder.test(".").exits(0).gives("AC AC");
    }
}

#[test]
fn attempts_at_one_problem_are_told_from_the_problems_of_a_contest() {
    let table = [
        ("ferry", "ferry ferry2 ferry_dp", true),
        ("ferryloading", "ferry ferry2 Main", true),
        ("A.Watermelon", "A Main", true),
        ("b", "main main_greedy", true),
        ("abc300", "abc300_a abc300_b", false),
        ("abc300", "a main", false),
        ("round", "main main_b", false),
        ("round", "ferry bridge", false),
        ("c", "c1 c2", false),
    ];
    for (name, sources, is_one_problem) in table {
        let folder = Folder::with(&format!("{name}/test/1.in {name}/test/1.out"));
        for source in sources.split(' ') {
            folder.write(&format!("{name}/{source}.dash"), "cat");
        }
        let judged = folder.test(".").rows().len();
        let expected = if is_one_problem { sources.split(' ').count() } else { 0 };
        assert_eq!(judged, expected, "{sources} in {name}/");
    }
}

#[test]
fn every_language_counts_in_an_archive_and_no_list_of_dependencies_does() {
    let folder = Folder::with("a.rb a.in a.out b.go b.in b.out B_Run.dash gen.dash task.in.d");
    folder.write("a.d", "a.o: a.cpp\n").cph("B_Run.dash", "1f", URL);
    let listed = folder.judge("list .").exits(0).never_says("no cases").stdout;
    let ids: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids.len(), 3, "{listed}");
    assert!(["a.rb", "b.go", "B_Run.dash"].iter().all(|id| ids.contains(id)), "{listed}");
}

#[test]
fn cases_that_could_be_anothers_are_named_and_not_run() {
    let folder = Folder::with("a.dash b.dash test/sample-1.in test/sample-1.out");
    folder.judge("test a.dash").exits(1).snapshot("loose_ambiguous");

    let folder = Folder::with("a.dash b.in b.out");
    folder.judge("test a.dash").exits(1).says("b.in would be another problem's");
    folder.write("a.in", "1\n").write("a.out", "1\n");
    folder.judge("test a.dash").exits(0).says("b.in: not run");
}

#[test]
fn with_no_cases_it_says_where_it_looked() {
    Folder::with("a.dash").judge("test a.dash").exits(1).snapshot("loose_no_cases");
    Folder::with("a.dash").judge("test .").exits(2).says("no source there has cases");
    Folder::with("a.dash").judge("test").exits(2).says("judge test .");
    Folder::with("a.dash").judge("test b.dash").exits(2).says("there is no file `b.dash`");
}

/// Problems with names that start alike get their cases in random layouts. Each case holds its
/// problem's name, and each source prints its own, so a case that went astray would fail.
#[test]
fn no_source_gets_another_problems_case() {
    let names = ["a", "a1", "a2", "a-2", "ab", "a_b", "b", "1", "10", "1a", "10a", "sum", "sum2"];
    let layouts = ["@.#", "@.1.#", "@.big.#", "@/1.#", "tests/@/1.#", "tests/@.1.#"];
    let mut rng = rng();
    for _ in 0..rounds(6) {
        let folder = Folder::new();
        let chosen = rng.choose_multiple(names, 6);
        for name in &chosen {
            folder.write(&format!("{name}.dash"), format!("echo {name}"));
            let layout = pick(&mut rng, &layouts).replace('@', name);
            folder.write(&layout.replace('#', "in"), "\n");
            folder.write(&layout.replace('#', "out"), format!("{name}\n"));
        }
        let output = folder.test(".");
        let verdicts: Vec<_> = output.rows().into_iter().map(|row| row.verdict).collect();
        assert_eq!(verdicts, ["AC"; 6], "{}\n{}", folder.files(), output.stdout);
    }
}

#[test]
fn a_whole_archive_is_judged_in_place() {
    let folder = Folder::with(
        "abc300/a/main.dash abc300/a/test/sample-1.in abc300/a/test/sample-1.out \
         cf/77a.dash cf/77a.in cf/77a.out cf/77b.dash cf/77c.dash lib/dsu.dash",
    );
    folder.write("cf/77a.out", "2\n");
    let before = folder.files();
    folder.judge("test .").exits(1).snapshot("loose_archive");
    assert_eq!(folder.files(), before);
}

#[test]
fn cphs_cases_and_limits_are_read_in_place() {
    let folder = Folder::with("A.dash B.dash");
    folder.cph("A.dash", "1f", URL);
    assert_eq!(folder.cases_of("A.dash"), "cph/1");
    folder.judge("list A.dash --cases").says("9 s").says("cph/1  .cph/.A.dash_1f.prob\n");
    folder.judge("test B.dash").exits(1).says("no cases");

    let edited = folder.read(".cph/.A.dash_1f.prob").replace(r#""output":"4"#, r#""output":"5"#);
    folder.write(".cph/.A.dash_1f.prob", edited).test("A.dash").gives("WA");
    folder.judge("test A.dash").says("in .cph/.A.dash_1f.prob");
    folder.cph("A.dash", "2e", "https://codeforces.com/contest/78/problem/A");
    folder.judge("test A.dash").exits(2).says("CPH has several problems for A.dash");
    folder.write(".cph/.B.dash_3d.prob", "{").judge("test B.dash").exits(2).says(".B.dash_3d.prob");
}

#[test]
fn a_problems_own_settings_and_helpers_go_before_the_folders() {
    let folder = Folder::with("a.dash a.in b.dash b.in");
    folder.write("a.out", "1.01\n").write("b.out", "1.0000001\n");
    folder.write("problem.toml", "tolerance = 0.1").write("b.toml", "");
    folder.test(".").gives("AC WA");
    folder.judge("test b.dash").says("would pass with the following in b.toml:");
    folder.write("checker.dash", "exit 1").write("b.checker.dash", "cmp -s $1 $2");
    folder.test(".").gives("WA AC");
}

#[test]
fn the_users_defaults_are_the_lowest_layer_everywhere() {
    let folder = Folder::with("a.dash a.in");
    let defaults = "../home/.config/judge/defaults.toml";
    let workspace = &folder.workspace;
    workspace.write(defaults, format!("tolerance = 0.1\n{}", workspace.read(defaults)));
    folder.write("a.out", "1.01\n").test("a.dash").gives("AC");

    workspace.write("solutions/p.dash", "cat").case("p/1", "1\n", "1.01\n").test("").gives("AC");
    workspace.write("problems/defaults.toml", "tolerance = 0.001").test("").gives("WA");
    workspace.write(defaults, "timelimit = 1").test("").exits(2).says("defaults.toml:1");
}

#[test]
fn a_source_is_found_from_anywhere() {
    let folder = Folder::with("cf/a.dash cf/a.in cf/a.out");
    folder.judge_in("cf", "test ../cf/./a.dash").exits(0).says("AC  a.dash");
    folder.workspace.test("'../my files/cf/a.dash'").exits(0).gives("AC");
    folder.workspace.write("solutions/p.dash", "cat").case("p/1", "1\n", "1\n");
    let solution = folder.workspace.path("solutions/p.dash");
    folder.judge(&format!("test '{}'", solution.display())).exits(0).says("AC  p");
}

#[test]
fn a_compilers_output_is_no_answer() {
    if lacks(&["g++"]) || !cfg!(target_os = "linux") {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("../x/a.cpp", "#include \"one.h\"\nint main() { puts(ONE); }");
    workspace.write("../x/one.h", "#include <cstdio>\n#define ONE \"1\"");
    workspace.write("../x/a.in", "").write("../x/a.ans", "1\n");
    workspace.shell("cd ../x && g++ a.cpp && judge test a.cpp").exits(0);
    workspace.write("../x/one.h", "#include <cstdio>\n#define ONE \"2\"");
    workspace.test("../x/a.cpp").gives("WA");
}

#[test]
fn sources_with_cases_of_their_own_are_separate_problems() {
    let folder = Folder::with("sol1.dash sol2.dash sol1.in sol1.out sol2_1.in sol2_1.ans");
    assert_eq!(folder.cases_of("sol1.dash"), "sol1");
    assert_eq!(folder.cases_of("sol2.dash"), "sol2_1");
}

#[test]
fn a_helper_that_could_be_anothers_is_named() {
    let folder = Folder::with("a.dash a.in a.out b.dash b.in b.out brute.dash");
    folder.judge("stress b.dash --runs 2").exits(0).says("such as b.brute.dash");
    folder.judge("test b.dash").never_says("named for no problem");
    folder.write("checker.dash", "cmp -s $2 $3");
    folder.judge("test b.dash").exits(0).says("checker.dash is named for no problem");
}

#[test]
fn a_grader_and_a_library_in_the_home_folder_are_found() {
    let folder = Folder::with("1.in 1.out");
    folder.write("sol.c", "#include \"one.h\"\nint solve(void) { return ONE; }\n");
    folder.write(
        "grader.c",
        "#include <stdio.h>\nint solve(void);\nint main() { printf(\"%d\\n\", solve()); }\n",
    );
    folder.workspace.write("../home/lib/one.h", "#define ONE 1\n");
    for flags in ["-I ~/lib", "-I$HOME/lib"] {
        let settings = format!("grader = true\nlanguages.c.extra_flags = '{flags}'");
        folder.write("problem.toml", settings).test("sol.c").gives("AC");
    }
}

#[test]
fn a_lone_source_leaves_the_cases_of_others_in_its_series() {
    let table = [
        ("2", "2 3", "2"),
        ("1", "12", ""),
        ("1", "1 1.2 tests/12", "1 1.2"),
        ("100", "100 99", "100"),
        ("1000", "999", ""),
        ("day1", "day2", ""),
        ("p10", "p10 p2", "p10"),
        ("task_a", "task_b", ""),
        ("4a", "4b", ""),
        ("2044a", "977b", ""),
        ("a", "1 2", "1 2"),
        ("main", "1 2", "1 2"),
        ("1068", "1 2", "1 2"),
        ("sol2", "1 2", "1 2"),
        ("7", "test/sample-1", "test/sample-1"),
    ];
    for (source, cases, taken) in table {
        let files: Vec<_> = cases.split(' ').map(|case| format!("{case}.in {case}.out")).collect();
        let folder = Folder::with(&format!("{source}.dash {}", files.join(" ")));
        assert_eq!(folder.cases_of(&format!("{source}.dash")), taken, "{source} with {cases}");
        if taken != cases {
            let last = cases.rsplit(' ').next().unwrap();
            let test = folder.judge(&format!("test {source}.dash"));
            test.says(&format!("{last}.in")).says(&format!("with `{source}.`"));
        }
    }
    let own_folder = Folder::with("7/7.dash 7/1.in 7/1.out 7/2.in 7/2.out");
    assert_eq!(own_folder.cases_of("7/7.dash"), "1 2");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the file system ignores letter case")]
fn names_that_differ_only_in_letter_case_are_apart() {
    let folder = Folder::with("A.dash a.dash a.in a.out");
    assert_eq!(folder.cases_of("a.dash"), "a");
    let doubt = "cannot tell which of A.dash, a.dash these cases are for: a.in";
    folder.judge("test A.dash").exits(1).says(doubt).says("with `A.`");

    folder.write("A.in", "2\n").write("A.out", "2.01\n").write("A.toml", "tolerance = 0.1");
    folder.write("a.toml", "").write("a.checker.dash", "false").write("A.slow.dash", "cat");
    assert_eq!(
        folder.test("A.dash A.slow.dash").gives("AC AC").rows()[1].case.as_deref(),
        Some("A")
    );
    assert_ne!(folder.test("a.dash").row("a").verdict, "AC");

    let lone = Folder::with("a.dash a.in a.out A.in A.out 1.in 1.out");
    assert_eq!(lone.cases_of("a.dash"), "1 a");
    lone.judge("test a.dash").says("A.in: not run");

    let in_two_languages = Folder::with("A.dash a.py a.in a.out");
    assert_eq!(in_two_languages.cases_of("A.dash"), "a");
}
