//! How a test gives up when this machine lacks something that it needs.
//!
//! Every test that returns early, or leaves out a check, must go through [`skips`]. That way a
//! developer is told what was not tested, and CI fails instead.

use std::io::Write;

use super::{Workspace, find, programs, system};

/// The environment variable that turns every skip into a failure. CI sets it.
const SKIP_NO_TEST: &str = "JUDGE_SKIP_NO_TEST";

/// Reports that the current test is skipped, or fails it if [`SKIP_NO_TEST`] is set.
#[track_caller]
pub fn skips(reason: &str) {
    let may_skip = std::env::var_os(SKIP_NO_TEST).is_none();
    assert!(may_skip, "{SKIP_NO_TEST} is set, but {reason}");

    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // The test runner would capture `eprintln!`, and hide it because the test passes.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {reason}");
}

/// Returns true, and [`skips`] the test, if one of these tools is not installed.
#[track_caller]
pub fn lacks(tools: &[&str]) -> bool {
    for tool in tools {
        if find(tool).is_none() {
            skips(&format!("{tool} is not installed"));
            return true;
        }
    }
    false
}

/// Returns true, and [`skips`] the test, if it is running under Wine. Real Windows runs the test.
#[track_caller]
pub fn wine_lacks(what: &str) -> bool {
    let is_under_wine = system::is_under_wine();
    if is_under_wine {
        skips(&format!("Wine lacks {what}"));
    }
    is_under_wine
}

/// Returns true, and [`skips`] the test, if the compiler that the harness takes has no sanitizers.
#[track_caller]
pub fn lacks_sanitizers() -> bool {
    let has_homebrew_gcc = || (11..=25).any(|version| find(&format!("g++-{version}")).is_some());
    let lacks_them = cfg!(windows) || (cfg!(target_os = "macos") && has_homebrew_gcc());
    if lacks_them {
        skips("this GCC has no sanitizers");
    }
    lacks_them
}

/// Returns true, and [`skips`] the test, if the harness refuses `--sandbox` on this system.
///
/// It returns false only after it has seen the sandbox keep a program from reading a file. So no test
/// that asks first can pass with a sandbox that confines nothing.
#[track_caller]
pub fn lacks_sandbox() -> bool {
    if !cfg!(target_os = "linux") {
        skips("only Linux has a sandbox");
        return true;
    }
    let workspace = Workspace::new();
    let secret = programs::literal(&workspace.path("../home/.secret"));
    workspace
        .write("../home/.secret", "reached\n")
        .write("problems/defaults.toml", programs::UNIX_SHELL)
        .write("solutions/p.dash", format!("cat {secret} || echo denied"));
    workspace.case("p/1", "", "reached\n").test("").gives("AC");

    let confined = workspace.case("p/1", "", "denied\n").test("--sandbox");
    if confined.stdout.contains("the sandbox needs Linux") {
        confined.exits(2).gives("JE");
        skips("this kernel has no sandbox");
        return true;
    }
    confined.gives("AC");
    false
}

#[test]
fn a_skip_is_reported_and_is_a_failure_in_ci() {
    let workspace = Workspace::new();
    // This runs a test that needs g++, with nothing on the path.
    let mut runner = workspace.command(std::env::current_exe().unwrap());
    runner.args(["--exact", "systems::cpp_gets_a_stack_as_large_as_the_memory_limit"]);
    runner.env("PATH", workspace.path("../bin"));

    let lenient = super::Output::from(runner.env_remove(SKIP_NO_TEST).output().unwrap());
    lenient.exits(0).says("skipped systems::").says("g++ is not installed");
    let strict = super::Output::from(runner.env(SKIP_NO_TEST, "1").output().unwrap());
    strict.exits(101).says("g++ is not installed");
}
