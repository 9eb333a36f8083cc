//! Testing again on every save.

use rustix::process::Signal;

use crate::support::{Background, Workspace, eventually, is_alive, lacks, programs};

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

#[test]
fn folders_that_are_replaced_linked_or_oddly_named_are_still_watched() {
    let (workspace, mut watch) = watched();
    std::fs::rename(workspace.path("solutions"), workspace.path("old")).unwrap();
    watch.wait_for("no solution any more");
    workspace.write("../outside/1.in", "1\n").write("../outside/1.out", "1\n");
    workspace.shell("ln -s ../../outside problems/target").exits(0);
    workspace.write("solutions/target.dash", "cat");
    watch.wait_for("AC  target");
    save(&workspace, "../outside/1.out", "2\n");
    watch.wait_for("expected 2, got 1");
    save(&workspace, "solutions/target.dash", "echo 3");
    watch.wait_for("expected 2, got 3");
}

#[test]
fn what_a_failed_build_was_missing_is_watched() {
    for (extension, source, fixed) in [
        ("rs", "#[path = \"../lib/v.rs\"] mod v;\nfn main() { v::f() }", "pub fn f() {}"),
        ("c", "#include \"../lib/v.c\"\nint main() { f(); }", "void f() {}"),
    ] {
        if extension == "c" && lacks(&["gcc"]) {
            return;
        }
        let workspace = Workspace::new();
        workspace.write(format!("solutions/p.{extension}"), source).case("p/1", "", "");
        let mut watch = workspace.start("watch");
        watch.wait_for("CE");
        workspace.write("lib/.keep", "");
        save(&workspace, &format!("lib/v.{extension}"), "broken ? (");
        watch.wait_for("broken ?");
        save(&workspace, &format!("lib/v.{extension}"), fixed);
        watch.wait_for("AC  p");
    }
}

#[test]
fn a_solution_that_writes_a_log_does_not_keep_it_running_for_ever() {
    let (workspace, mut watch) = watched();
    save(
        &workspace,
        "solutions/one.dash",
        &format!("cat; echo x >> {}", programs::literal(&workspace.path("log"))),
    );
    watch.wait_for(IDLE);
    watch.wait_for_error("changes during every run");
}
