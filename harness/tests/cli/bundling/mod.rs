//! Making one file of a solution.

mod c;
mod c_graphs;
mod c_inlining;
mod c_witness;
mod java;
mod python;
mod rust;

use crate::support::{Output, Workspace};

const CODEFORCES: &str = "url = 'https://codeforces.com/contest/1/problem/A'\n";
const ATCODER: &str = "url = 'https://atcoder.jp/contests/a/tasks/a_a'\n";
/// As Codeforces, but it takes only 1 KiB.
const SMALL: &str =
    "url = 'https://codeforces.com/contest/1/problem/A'\njudges.codeforces.source_limit = '1KiB'\n";

/// Checks that the solution passes, and that its bundle does in a workspace with nothing else.
#[track_caller]
fn bundled(workspace: &Workspace, solution: &str) -> Output {
    workspace.test(solution).gives("AC");
    let bundle = workspace.judge(&format!("bundle {solution}")).exits(0);
    let alone = Workspace::new();
    alone.case("p/1", "", workspace.read("problems/p/1.out")).write(solution, &bundle.stdout);
    alone.test("").gives("AC");
    bundle
}

#[test]
fn a_standalone_solution_goes_byte_for_byte() {
    let workspace = Workspace::new();
    for (name, source) in [
        ("a.rs", "\u{feff}// mod x;\r\nfn  main( ) { let _ = \"include!(\\\"x\\\")\"; }  mod y {}"),
        ("b.cpp", "\u{feff}#pragma once\r\n#include \"bits/stdc++.h\"\r\nint main() {}"),
        ("c.py", "import os"),
        ("d.rs", "fn modulo( {"),
    ] {
        assert_eq!(
            workspace
                .write(format!("solutions/{name}"), source)
                .judge(&format!("bundle {name}"))
                .exits(0)
                .stdout,
            source
        );
    }
}

#[test]
fn a_missing_file_or_a_cycle_is_an_error_with_a_place() {
    let workspace = Workspace::new();
    workspace
        .write("solutions/p.rs", "\nmod gone;")
        .judge("bundle p")
        .exits(2)
        .says("solutions/p.rs:2: cannot read solutions/gone.rs");
    workspace
        .write("solutions/p.rs", "include!(\"p.rs\");")
        .judge("bundle p")
        .exits(2)
        .says("includes itself");
    workspace
        .write("solutions/p.rs", "mod m;\nfn (")
        .judge("bundle p")
        .exits(2)
        .says("solutions/p.rs:2");
    workspace
        .write("solutions/q.c", "#include \"q.c\"")
        .judge("bundle q")
        .exits(2)
        .says("includes itself");
}

/// A workspace with a solution to `p`, whose `problem.toml` holds `settings`.
fn with_settings(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", settings).write("solutions/p.py", "print(1)\n");
    workspace
}

#[test]
fn a_mistake_in_where_to_submit_is_an_error() {
    for (settings, error) in [
        ("[submit]\njudge = 'codefroces'\n", "unknown judge `codefroces`"),
        ("[submit]\ninstance = 'oj.example'\n", "`oj.example` is not a web address"),
        ("[submit]\njudge = 'kattis'\ncontest = 'a'\nassignment = 'b'\n", "has both"),
    ] {
        with_settings(settings).judge("bundle p").exits(2).says(error);
    }
}

#[test]
fn a_problem_that_states_no_judge_or_no_address_is_still_bundled() {
    for settings in [
        "",
        "url = ''\n",
        "[submit]\njudge = 'domjudge'\n",
        "[submit]\njudge = 'kattis'\n",
        "[submit]\ncontest = 'finals'\n",
    ] {
        let bundle = with_settings(settings).judge("bundle p").exits(0);
        assert_eq!(bundle.stdout, "print(1)\n", "{settings}");
    }
}

#[test]
fn a_url_that_is_no_web_address_gets_only_a_warning() {
    with_settings("url = 'file:///contest/a.html'\n")
        .judge("bundle p")
        .exits(0)
        .says("`file:///contest/a.html` is not a web address, so it is ignored");
}
