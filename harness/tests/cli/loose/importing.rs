//! Importing an archive of solutions into a workspace.

use super::Folder;

#[test]
fn each_problem_comes_with_its_solutions() {
    let folder = Folder::with(
        "foo/foo.dash foo/slow.dash foo/samples/1.in foo/samples/1.ans foo/ours/2.in foo/ours/2.out \
         r1/a.dash r1/a.in r1/a.out r1/a.brute.dash r1/b.dash r1/b.in r1/b.out r1/c.dash r1/d.in \
         bare/1.in bare/1.out",
    );
    folder.write("r1/b.toml", "time_limit = 7");
    let workspace = &folder.workspace;
    let imported = workspace.judge("import '../my files' --as old").exits(0);
    imported.says("left out 1 source with no cases").says("such as r1/d.in");
    assert_eq!(
        workspace.files("solutions").join(" "),
        "old/foo.dash old/foo.slow.dash old/r1/a.dash old/r1/b.dash"
    );
    assert!(workspace.path("problems/old/r1/a/brute.dash").exists());
    assert!(workspace.path("problems/old/bare/1.in").exists());
    assert_eq!(workspace.read("problems/old/r1/b/problem.toml"), "time_limit = 7");
    workspace.test("").exits(0).gives("AC AC AC AC AC AC");
}

#[test]
fn cphs_problems_get_the_ids_of_their_addresses() {
    let folder = Folder::with("A.dash B.dash mine.dash");
    folder.cph("A.dash", "1f", "https://codeforces.com/contest/77/problem/A");
    folder.cph("B.dash", "2e", "https://codeforces.com/contest/77/problem/B");
    folder.cph("mine.dash", "3d", "c:\\cp\\mine.dash");
    let workspace = &folder.workspace;
    for path in ["../my files", "../my files/.cph"] {
        workspace.judge(&format!("import '{path}'")).exits(0);
        assert_eq!(
            workspace.files("solutions").join(" "),
            "codeforces/77a.dash codeforces/77b.dash my-files/mine.dash"
        );
        workspace.test("").exits(0).gives("AC AC AC");
    }
}

#[test]
fn no_solution_is_replaced_and_no_tool_is_taken_for_one() {
    let folder = Folder::with("main.dash 1.in 1.out");
    let workspace = &folder.workspace;
    workspace.write("solutions/p.dash", "echo mine");
    workspace.judge("import '../my files' --as p --force").exits(0).says("kept your solutions/p");
    assert_eq!(workspace.read("solutions/p.dash"), "echo mine");

    let folder = Folder::with("testing_tool.dash 1.in 1.out");
    folder.workspace.judge("import '../my files' --as p").exits(0).says("judge new p");
}

#[test]
fn no_problem_gets_cases_that_are_named_for_another() {
    for (path, id) in [("", "old/edu"), ("/edu", "old")] {
        let folder = Folder::with(
            "r9/c.dash r9/c/1.in r9/c/1.out r9/d/1.in r9/d/1.out \
             edu/e.dash edu/tests/e/1.in edu/tests/e/1.out edu/tests/b/1.in edu/tests/b/1.out",
        );
        let workspace = &folder.workspace;
        let import = format!("import '../my files{path}' --as old");
        workspace.judge(&import).exits(0).says("of no known source");
        workspace.test(id).gives("AC");
    }
}

#[test]
fn solutions_beside_a_settings_file_come_too() {
    let folder = Folder::with(
        "ferry/sol.dash ferry/1.in ferry/1.out ferry/notes.md \
         r7/a.dash r7/a.in r7/a.out r7/check.dash r7/check.in r7/check.out",
    );
    folder.write("ferry/problem.toml", "").write("r7/problem.toml", "time_limit = 7");
    folder.write("r7/a.toml", "time_limit = 8");
    let workspace = &folder.workspace;
    workspace.judge("import '../my files' --as old").exits(0);
    workspace.judge("import '../my files/ferry' --as one").exits(0);
    assert_eq!(
        workspace.files("solutions").join(" "),
        "old/ferry.dash old/r7/a.dash old/r7/check.dash one.dash"
    );
    assert!(workspace.path("problems/old/ferry/notes.md").exists());
    assert_eq!(workspace.read("problems/old/r7/a/problem.toml"), "time_limit = 8");
    assert_eq!(workspace.read("problems/old/r7/check/problem.toml"), "time_limit = 7");
    workspace.test("").gives("AC AC AC AC");
}

#[test]
fn a_program_that_is_displaced_is_named() {
    let folder = Folder::with("1.in 1.out brute.dash checker.py");
    let workspace = &folder.workspace;
    workspace.write("problems/p/brute.dash", "echo mine").write("problems/p/checker.dash", "true");
    let import = "import '../my files' --as p --force";
    workspace
        .judge(import)
        .exits(0)
        .says("replaced problems/p/brute.dash")
        .says("added problems/p/checker.py beside problems/p/checker.dash");
    workspace.judge(import).exits(0).never_says("replaced");
}

#[test]
fn cphs_settings_are_named_if_the_users_own_stay() {
    let url = "https://codeforces.com/contest/77/problem/A";
    let folder = Folder::with("A.dash");
    folder.cph("A.dash", "1f", url).write("A.toml", "memory_limit = 256");
    let workspace = &folder.workspace;
    workspace.settings("p", "memory_limit = 256.0");
    for arguments in ["'../my files/.cph/.A.dash_1f.prob' --as p", "'../my files' --as q"] {
        let import = workspace.judge(&format!("import {arguments}")).exits(0);
        import.says("keeps your settings").says("`time_limit = 9.0`").never_says("memory_limit");
    }
}

#[test]
fn each_id_names_a_problem() {
    let folder = Folder::with(
        "round/b.dash round/b.in round/b.out ferry/main.dash ferry/main.in ferry/main.out \
         aoc/1.dash aoc/2.dash aoc/input.txt aoc/output.txt A.dash",
    );
    folder.cph("A.dash", "1f", "https://codeforces.com/contest/77/problem/0");
    let titled =
        folder.read(".cph/.A.dash_1f.prob").replace(r#""name":"A.dash""#, r#""name":"A. Sum""#);
    folder.write(".cph/.A.dash_1f.prob", titled);
    let workspace = &folder.workspace;
    workspace.judge("import '../my files'").exits(0).says("such as aoc/").never_says("judge new");
    assert_eq!(
        workspace.files("solutions").join(" "),
        "codeforces/77a.dash my-files/ferry.dash my-files/round/b.dash"
    );
}
