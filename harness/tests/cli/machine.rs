//! What the machine gets wrong is never held against a solution.

use crate::support::{Workspace, programs};

#[test]
fn a_hard_limit_below_the_problems_is_named_and_a_soft_one_is_lifted() {
    let workspace = Workspace::new();
    workspace
        .write("solutions/p.rs", include_str!("../programs/misbehave.rs"))
        .settings("p", "time_limit = 9\nmemory_limit = 1024\noutput_limit = 99");
    for (flag, amount, input) in [
        ("s", 65_536, "recurse 100"),
        ("t", 1, "compute 1300"),
        ("v", 900_000, "touch 900"),
        ("d", 900_000, "touch 900"),
        ("f", 20_000, "flood 0"),
    ] {
        workspace.case("p/1", input, "ok\n");
        let unlimited = workspace.test("").row("1").verdict;
        assert_eq!(unlimited, if flag == "f" { "OLE" } else { "AC" });
        let test = |kind| {
            workspace
                .shell(&format!("ulimit -{kind}{flag} {amount}; judge test --rerun --format json"))
        };
        test("S").gives(&unlimited);
        test("").exits(2).gives("JE").says(&format!("ulimit -{flag}"));
    }
}

#[test]
fn a_compiler_that_meets_a_hard_limit_is_no_compile_error() {
    let workspace = Workspace::with_sum();
    workspace
        .shell("ulimit -f 200; judge test --format json")
        .exits(2)
        .gives("JE")
        .says("ulimit -f");
    workspace.write("solutions/sum.rs", "oops");
    workspace.shell("ulimit -f 200; judge test --format json").gives("CE");
}

#[test]
fn a_launch_that_stalls_once_is_tried_again() {
    let workspace = Workspace::new();
    let warm = programs::literal(&workspace.path("warm"));
    workspace
        .write("problems/defaults.toml", format!("time_limit = 0.2\n{}", programs::shell()))
        .case("p/1", "", "");
    workspace
        .write("solutions/p.dash", format!("[ -e {warm} ] && exit; touch {warm}; sleep 600"))
        .test("")
        .gives("AC");
    workspace.case("p/2", "", "").write("solutions/p.dash", format!("echo >> {warm}; sleep 600"));
    workspace.test("-j 1").gives("TLE TLE");
    assert_eq!(
        workspace.read("warm").len(),
        3,
        "a program that always idles is tried again only once"
    );
}
