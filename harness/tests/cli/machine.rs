//! What the machine gets wrong is never held against a solution.

use crate::support::{Workspace, eventually, find, lacks, programs};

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
        let soft_limit = format!("ulimit -S{flag}");
        let hard_limit = format!("ulimit -{flag}");
        let test_under = |limit: &str| {
            workspace.shell(&format!("{limit} {amount}; judge test --rerun --format json"))
        };
        test_under(&soft_limit).gives(&unlimited);
        test_under(&hard_limit).exits(2).gives("JE").says(&hard_limit);
    }
}

#[test]
fn hard_limits_that_cannot_be_the_cause_leave_a_failure_its_verdict() {
    let workspace = Workspace::new();
    workspace
        .write("solutions/p.rs", include_str!("../programs/misbehave.rs"))
        .settings("p", "time_limit = 1\nmemory_limit = 64");
    for (number, input) in (1..).zip(["panic", "abort", "compute 9000", "touch 100"]) {
        workspace.case(&format!("p/{number}"), input, "ok\n");
    }
    let limits = "ulimit -n 256; ulimit -l 64; ulimit -s 32768";
    workspace.shell(&format!("{limits}; judge test --format json")).exits(1).gives("RE RE TLE MLE");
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

#[test]
fn a_build_that_is_running_is_not_evicted() {
    let workspace = Workspace::new();
    let started = programs::literal(&workspace.path("started"));
    let go = programs::literal(&workspace.path("go"));
    workspace
        .write("problems/defaults.toml", format!("time_limit = 100\n{}", programs::UNIX_SHELL))
        .case("p/1", "", "")
        .case("p/2", "", "");
    workspace.write(
        "solutions/p.dash",
        format!("touch {started}; until [ -e {go} ]; do sleep 0.01; done"),
    );
    let first = workspace.start("test -j 1");
    eventually("the first case", || workspace.path("started").exists().then_some(()));
    for edit in 0..13 {
        workspace.write("solutions/p.dash", format!("# {edit}")).test("").gives("AC AC");
    }
    workspace.write("go", "");
    first.finish().exits(0);
    let cached_files = workspace.files(".judge");
    let builds = cached_files.iter().filter(|file| file.ends_with("main.dash"));
    assert_eq!(builds.count(), 10);
}

#[test]
fn clean_and_test_can_start_together() {
    let workspace = Workspace::new();
    workspace
        .write("problems/defaults.toml", programs::shell())
        .write("solutions/p.dash", "")
        .case("p/1", "", "");
    for _ in 0..30 {
        for number in 0..50 {
            workspace.write(format!(".judge/cache/old/{number}"), "");
        }
        let clean = workspace.start("clean");
        let test = workspace.start("test");
        test.finish().exits(0);
        clean.finish().never_says("cannot");
    }
}

#[test]
fn a_cache_that_is_deleted_in_mid_build_is_no_compile_error() {
    let workspace = Workspace::with_sum();
    let real = find("rustc").unwrap();
    workspace.tool(
        "rustc",
        &format!("[ \"$1\" = -vV ] || rm -r .judge; exec '{}' \"$@\"", real.display()),
    );
    workspace.test("").gives("JE").says("removed while it was in use");
}

#[test]
fn an_odd_character_in_a_path_changes_no_verdict() {
    if lacks(&["gcc", "python3", "javac"]) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.env = vec![("LC_ALL", "C".into())];
    let root = "a:b {memory} ü $$ #%\\";
    for (extension, source) in [
        ("rs", "fn main() {}"),
        ("c", "int main() {}"),
        ("py", ""),
        ("java", "class A { public static void main(String[] a) {} }"),
    ] {
        workspace.write(format!("{root}/solutions/e$$f #\\.{extension}"), source);
    }
    workspace
        .write(format!("{root}/problems/e$$f #\\/1.in"), "")
        .write(format!("{root}/problems/e$$f #\\/1.out"), "");
    workspace.test(&format!("-C '{root}'")).gives("AC AC AC AC");
}

#[test]
fn the_command_for_running_a_failure_again_works_for_any_name() {
    let workspace = Workspace::new();
    workspace
        .write("problems/defaults.toml", programs::shell())
        .write("solutions/-x.dash", "")
        .case("-x/-1", "", "1\n");
    let report = workspace.judge("test").stdout;
    let (_, after_label) = report.split_once("again   judge ").unwrap();
    let arguments = after_label.lines().next().unwrap();
    workspace.judge(arguments).exits(1).says("WA");
}
