//! Testing again on every save.

use rustix::process::Signal;

use crate::support::{Background, Sandbox, eventually, is_alive, programs};

const IDLE: &str = "watching for changes";

fn watched() -> (Sandbox, Background) {
    let sandbox = Sandbox::new();
    sandbox.write("problems/defaults.toml", format!("time_limit = 100\n{}", programs::SHELL));
    for id in ["one", "two"] {
        sandbox
            .write(format!("solutions/{id}.dash"), "cat")
            .case(&format!("{id}/1"), "1\n", "1\n")
            .case(&format!("{id}/2"), "2\n", "2\n");
    }
    let mut watch = sandbox.start("watch -j 1");
    assert!(watch.wait_for(IDLE).contains("2 of 2 solutions passed"));
    (sandbox, watch)
}

/// As many editors do. It also makes the save a single event.
fn save(sandbox: &Sandbox, path: &str, content: &str) {
    sandbox.write("solutions/.saving", content);
    std::fs::rename(sandbox.path("solutions/.saving"), sandbox.path(path)).unwrap();
}

#[test]
fn a_save_tests_just_what_it_affects_and_the_last_failure_first() {
    let (sandbox, mut watch) = watched();
    save(&sandbox, "solutions/one.dash", "echo 1");
    let report = watch.wait_for(IDLE);
    assert!(report.contains("1 of 2 failed") && !report.contains("two"), "{report}");
    save(&sandbox, "solutions/one.dash", "echo 3");
    assert!(watch.wait_for("WA").contains("WA  one / 2"));
    watch.wait_for(IDLE);
    save(&sandbox, "problems/two/3.in", "new\n");
    watch.wait_for("two / 3");
    watch.signal(Signal::INT).exits(130);
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let (sandbox, mut watch) = watched();
    save(
        &sandbox,
        "solutions/one.dash",
        &format!("echo $$ > '{}'; sleep 600", sandbox.path("pid").display()),
    );
    let pid = eventually("the run", || {
        std::fs::read_to_string(sandbox.path("pid")).ok().filter(|pid| pid.ends_with('\n'))
    });
    save(&sandbox, "solutions/one.dash", "cat # again");
    assert!(watch.wait_for(IDLE).contains("1 of 1 solution passed"));
    assert!(!is_alive(&pid));
}

#[test]
fn new_solutions_and_the_files_that_they_include_are_seen() {
    let (sandbox, mut watch) = watched();
    sandbox.write("lib/text", "1\n").case("new/p/1", "", "1\n");
    sandbox.write("solutions/new/p.rs", r#"fn main() { print!(include_str!("../../lib/text")); }"#);
    watch.wait_for("AC  new/p");
    watch.wait_for(IDLE);
    save(&sandbox, "lib/text", "2\n");
    watch.wait_for("expected 1, got 2");
}
