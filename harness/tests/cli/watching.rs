//! Testing again on every save.

use rustix::process::Signal;

use crate::support::{Background, Workspace, eventually, is_alive, programs};

const IDLE: &str = "watching for changes";

fn watched() -> (Workspace, Background) {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", format!("time_limit = 100\n{}", programs::shell()));
    for id in ["one", "two"] {
        workspace
            .write(format!("solutions/{id}.dash"), "cat")
            .case(&format!("{id}/1"), "1\n", "1\n")
            .case(&format!("{id}/2"), "2\n", "2\n");
    }
    let mut watch = workspace.start("watch -j 1");
    assert!(watch.wait_for(IDLE).contains("2 of 2 solutions passed"));
    (workspace, watch)
}

/// As many editors do. It also makes the save a single event.
fn save(workspace: &Workspace, path: &str, content: &str) {
    workspace.write("solutions/.saving", content);
    std::fs::rename(workspace.path("solutions/.saving"), workspace.path(path)).unwrap();
}

#[test]
fn a_save_tests_just_what_it_affects_and_the_last_failure_first() {
    let (workspace, mut watch) = watched();
    save(&workspace, "solutions/one.dash", "echo 1");
    let report = watch.wait_for(IDLE);
    assert!(report.contains("1 of 2 failed") && !report.contains("two"), "{report}");
    save(&workspace, "solutions/one.dash", "echo 3");
    assert!(watch.wait_for("WA").contains("WA  one / 2"));
    watch.wait_for(IDLE);
    save(&workspace, "problems/two/3.in", "new\n");
    watch.wait_for("two / 3");
    watch.signal(Signal::INT).exits(130);
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let (workspace, mut watch) = watched();
    save(
        &workspace,
        "problems/defaults.toml",
        &format!("time_limit = 100\n{}", programs::UNIX_SHELL),
    );
    watch.wait_for(IDLE);
    save(
        &workspace,
        "solutions/one.dash",
        &format!("echo $$ > '{}'; sleep 600", workspace.path("pid").display()),
    );
    let pid = eventually("the run", || {
        std::fs::read_to_string(workspace.path("pid")).ok().filter(|pid| pid.ends_with('\n'))
    });
    save(&workspace, "solutions/one.dash", "cat # again");
    assert!(watch.wait_for(IDLE).contains("1 of 1 solution passed"));
    assert!(!is_alive(&pid));
}

#[test]
fn new_solutions_and_the_files_that_they_include_are_seen() {
    let (workspace, mut watch) = watched();
    workspace.write("lib/text", "1\n").case("new/p/1", "", "1\n");
    workspace
        .write("solutions/new/p.rs", r#"fn main() { print!(include_str!("../../lib/text")); }"#);
    watch.wait_for("AC  new/p");
    watch.wait_for(IDLE);
    save(&workspace, "lib/text", "2\n");
    watch.wait_for("expected 1, got 2");
}
