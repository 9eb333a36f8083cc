//! Interruptions, and trouble with the machine.

use rustix::process::Signal;

use crate::support::{Sandbox, eventually, is_alive, lacks, programs};

/// Case 1 passes; in case 2, the program and a child of it write their ids and wait.
fn stuck() -> Sandbox {
    let sandbox = Sandbox::new();
    let pids = sandbox.path("pids").display().to_string();
    let script = format!(
        "read n; [ $n = 1 ] && exit\nsleep 600 &\necho $$ $! > '{pids}.new'; mv '{pids}.new' '{pids}'; wait"
    );
    sandbox
        .write("problems/defaults.toml", format!("time_limit = 100\n{}", programs::SHELL))
        .write("solutions/p.dash", script);
    sandbox.case("p/1", "1\n", "").case("p/2", "2\n", "");
    sandbox
}

fn pids(sandbox: &Sandbox) -> String {
    eventually("the program to start", || std::fs::read_to_string(sandbox.path("pids")).ok())
}

#[test]
fn ctrl_c_ends_the_programs_and_sums_up() {
    let sandbox = stuck();
    let (harness, pids) = (sandbox.start("test -j 1"), pids(&sandbox));
    harness
        .signal(Signal::INT)
        .exits(130)
        .says("interrupted: 0 of 1 solution passed, 1 of 2 cases, 1 not run");
    assert!(!pids.split_whitespace().any(is_alive));
}

#[test]
fn a_killed_harness_leaves_nothing_running_and_a_usable_cache() {
    let sandbox = stuck();
    let (harness, pids) = (sandbox.start("test"), pids(&sandbox));
    harness.signal(Signal::KILL);
    eventually("the programs to end", || (!pids.split_whitespace().any(is_alive)).then_some(()));
    sandbox.test("--case 1").gives("AC");
    assert_eq!(std::fs::read_dir(sandbox.path(".judge/run")).unwrap().count(), 0);
}

#[test]
fn the_cache_is_not_cleaned_from_under_a_running_harness() {
    let sandbox = stuck();
    let (harness, _) = (sandbox.start("test"), pids(&sandbox));
    sandbox.judge("clean").exits(2).says("another `judge`");
    harness.signal(Signal::INT);
    sandbox.judge("clean").exits(0);
    assert!(!sandbox.path(".judge").exists());
}

#[test]
fn several_harnesses_can_share_a_workspace() {
    let sandbox = Sandbox::with_sum();
    (2..30).for_each(|n| _ = sandbox.case(&format!("sum/{n}"), format!("{n}\n"), format!("{n}\n")));
    for harness in [(); 3].map(|()| sandbox.start("test --rerun")) {
        harness.finish().exits(0).says("29 of 29 cases");
    }
}

#[test]
fn a_closed_stdout_keeps_the_true_exit_code_and_a_full_one_is_an_error() {
    let sandbox = Sandbox::with_sum();
    sandbox.case("sum/2", "1\n", "2\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = sandbox
        .command(crate::support::JUDGE)
        .args(["test", "--no-diagnose"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((closed.status.code(), &closed.stderr[..]), (Some(1), &b""[..]));
    sandbox.shell("judge test > /dev/full").exits(2).says("cannot write to stdout");
}

#[test]
fn a_full_disk_is_not_the_solutions_fault() {
    let sandbox = Sandbox::with_sum();
    let real = crate::support::find("rustc").unwrap();
    let failing = format!(
        "[ \"$1\" = -vV ] && exec '{}' -vV\necho 'error: No space left on device' >&2; exit 1",
        real.display()
    );
    sandbox.tool("rustc", &failing).test("").exits(2).gives("JE").says("the disk is full");
    sandbox.remove("../bin/rustc").test("").gives("AC");
    sandbox
        .remove(".judge")
        .write(".judge", "")
        .judge("test")
        .exits(2)
        .says("cannot write to .judge/");
}

#[test]
fn a_compiler_that_hangs_is_ended_and_stops_nothing_else() {
    let sandbox = Sandbox::with_sum();
    let slow = "[languages.slow]\nextensions = ['slow']\ncompile = 'sleep 600'\nrun = 'true'\ncompile_time_limit = 0.2";
    sandbox.write("problems/defaults.toml", slow).write("solutions/sum.slow", "");
    sandbox.test("").exits(2).gives("AC JE").says("did not finish").says("compile_time_limit");
}

#[test]
fn run_uses_the_callers_own_streams() {
    let sandbox = Sandbox::with_sum();
    assert_eq!(sandbox.shell("echo 20 22 | judge run sum").exits(0).stdout, "42\n");
    sandbox
        .write("solutions/sum.rs", "fn main() { std::process::exit(7) }")
        .judge("run sum")
        .exits(1)
        .says("exited with code 7");
    sandbox
        .write("solutions/sum.rs", "fn main() { oops }")
        .judge("run sum")
        .exits(1)
        .says("cannot find value `oops`");
    sandbox
        .write("solutions/sum.b.rs", "")
        .judge("run sum")
        .exits(2)
        .says("solutions/sum.b.rs, solutions/sum.rs");
}

#[test]
fn a_terminal_gets_a_progress_bar_and_colour() {
    if lacks(&["script"]) {
        return;
    }
    let sandbox = Sandbox::with_sum();
    sandbox
        .shell("TERM=xterm script -qec 'stty cols 80 rows 24; judge test' /dev/null")
        .exits(0)
        .says("building solutions/sum.rs")
        .says("\x1b[1;32m  AC");
}
