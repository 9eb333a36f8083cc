//! Memory that is spread over threads and processes.

use crate::support::{Workspace, lacks};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux says which pages are shared")]
fn memory_is_the_sum_over_all_processes_with_shared_pages_counted_once() {
    if lacks(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .write("solutions/p.c", include_str!("../programs/processes.c"))
        .settings("p", "memory_limit = 64\ntime_limit = 20");
    for (input, verdict) in [
        ("children 40", "MLE"),
        ("orphans 40", "MLE"),
        ("thread 100", "MLE"),
        ("shared 40", "AC"),
        ("vfork 40", "AC"),
    ] {
        let row = workspace.case("p/1", input, "ok\n").test("").gives(verdict).row("1");
        // Those over the limit never end by themselves, so it was the sampling that stopped them.
        assert!(
            verdict == "AC" || row.cpu_ms < 20_000.0 && row.message.starts_with("stopped"),
            "{row:?}"
        );
    }
}

#[test]
fn one_java_array_can_take_most_of_the_limit() {
    if lacks(&["javac"]) {
        return;
    }
    let workspace = Workspace::new();
    let source = "class Main { public static void main(String[] x) { System.out.println((new int[55_000_000])[5]); } }";
    workspace
        .write("solutions/p.java", source)
        .case("p/1", "", "0\n")
        .settings("p", "time_limit = 20")
        .test("")
        .gives("AC");
}
