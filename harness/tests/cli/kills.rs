//! Each command that writes is killed before each of its changes to a file in turn. What is left
//! must be the old state or the new one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{JUDGE, Output, Workspace, lacks, programs, repository, skips};

const JOURNAL: &str = ".judge-pending";
const TOKEN: &str = "0123456789abcdef0123456789abcdef0123456789abcdef";

/// The user's files and folders, each with its content. A folder has none.
type State = BTreeMap<PathBuf, Option<String>>;

/// The state of the workspace and of the home folder beside it, without the cache.
fn state_of(workspace: &Workspace) -> State {
    let top = workspace.path("..");
    let walk = walkdir::WalkDir::new(&top).follow_links(true).into_iter();
    let mut state = State::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".judge") {
        let path = entry.unwrap().into_path();
        let content = fs::read(&path).ok().map(|bytes| bytes.escape_ascii().to_string());
        state.insert(path.strip_prefix(&top).unwrap().into(), content);
    }
    state
}

/// Runs a command that is killed just before its n-th change, if it makes that many.
fn killed_at(workspace: &Workspace, arguments: &str, change: usize) -> Output {
    static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let name = format!("kill-at-{}.so", std::process::id());
        let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "-Cstrip=symbols", "-o"]);
        rustc.arg(&library).arg(repository().join("harness/tests/tools/kill_at.rs"));
        assert!(rustc.status().unwrap().success());
        library
    });
    let mut command = workspace.command(JUDGE);
    command.args(shlex::split(arguments).unwrap());
    command.env("LD_PRELOAD", &*LIBRARY);
    command.env("KILL_AT", change.to_string());
    command.env("KILL_CHILD_OF", std::process::id().to_string());
    command.stdin(fs::File::open(workspace.path("../stdin")).unwrap());
    command.output().unwrap().into()
}

/// A workspace with something for each command to replace.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("../stdin", TOKEN)
        .write("../home/.config/judge/tokens.toml", "# Mine.\n'https://dmoj.ca' = 'old-token'\n")
        .write("problems/defaults.toml", programs::shell())
        .write("solutions/p.dash", "echo wrong")
        .write("problems/p/brute.dash", "cat")
        .write("problems/p/1.in", "1\n")
        .write("problems/p/1.ans", "1\n")
        .case("p/2", "2\n", "2\n")
        .settings("p", "# Mine.\r\ntime_limit = 30\r\n");
    for name in ["1.in", "1.out", "2.in", "2.out", "3.in", "3.out"] {
        workspace.write(format!("new/{name}"), format!("new {name}\n"));
    }
    workspace
}

/// Kills the command at each point. After that, `next` is run, as the user's next command.
#[track_caller]
fn survives_kills(prepare: impl Fn() -> Workspace, arguments: &str, next: &str) {
    let whole = prepare();
    let old = state_of(&whole);
    let output = killed_at(&whole, arguments, 0);
    let new = state_of(&whole);
    assert!(old != new, "`{arguments}` changes nothing: {output:?}");

    for change in 1.. {
        let workspace = prepare();
        if killed_at(&workspace, arguments, change).code.is_some() {
            assert!(change > 10, "`{arguments}` was killed at only {change} points");
            return;
        }
        // Even before `judge` runs again, no file is missing or half written.
        let left = state_of(&workspace);
        for path in old.keys().chain(new.keys()) {
            let is_whole = [old.get(path), new.get(path)].contains(&left.get(path));
            assert!(is_whole, "killed at {change}: {path:?} is {:?}", left.get(path));
        }
        let _ = fs::remove_dir_all(workspace.path(".judge"));
        killed_at(&workspace, next, 0).exits(0);
        let left = state_of(&workspace);
        assert!(left == old || left == new, "killed at {change}: {left:#?}");
    }
}

#[test]
fn add_survives_kills() {
    survives_kills(workspace, "add p --input new/3.in --output new/3.out", "list");
    survives_kills(workspace, "add p 1 --force --input new/1.in --output new/1.out", "list");
}

#[test]
fn view_survives_kills() {
    let prepare = || {
        let workspace = workspace();
        workspace.settings("bars", "");
        workspace.case("bars/1", "3\n5 -2 9\n", "").write("old.svg", "<svg/>");
        workspace
    };
    survives_kills(prepare, "view bars --output old.svg", "list");
}

#[test]
fn import_survives_kills() {
    survives_kills(workspace, "import new --as p --force", "list");
    survives_kills(workspace, "import new --as contest/q", "list");
}

#[test]
fn a_received_problem_survives_kills() {
    let prepare = || {
        let workspace = workspace();
        let task = r#"{"name": "Q", "tests": [{"input": "1\n", "output": "2\n"}]}"#;
        workspace.write("q.prob", task);
        workspace
    };
    survives_kills(prepare, "import q.prob", "list");
}

#[test]
fn new_survives_kills() {
    survives_kills(workspace, "new p q/a q/b --lang shell --force", "list");
    survives_kills(workspace, "new p --checker --generator --lang rust", "list");
}

#[test]
fn saving_a_shape_survives_kills() {
    survives_kills(workspace, "shape p --save", "list");
}

#[test]
fn stress_survives_kills() {
    let prepare = || {
        let workspace = workspace();
        workspace.settings("p", "input = '5..=9'");
        workspace
    };
    survives_kills(prepare, "stress p --seed 1 --runs 1", "list");
}

#[test]
fn init_survives_kills() {
    survives_kills(workspace, "init .", "list");
}

#[test]
fn login_survives_kills() {
    survives_kills(workspace, "login dmoj", "login dmoj");
}

#[test]
fn a_change_on_another_file_system_survives_kills() {
    let Ok(elsewhere) = tempfile::tempdir_in("/dev/shm") else {
        return skips("there is no /dev/shm");
    };
    let prepare = || {
        let workspace = workspace();
        let folder = tempfile::tempdir_in(&elsewhere).unwrap().keep();
        std::os::unix::fs::symlink(folder, workspace.path("problems/far")).unwrap();
        workspace.case("far/1", "1\n", "1\n");
        workspace
    };
    survives_kills(prepare, "import new --as far --force", "list");
}

/// A workspace in which `import --force` was killed after it had replaced the first file.
fn half_imported() -> Workspace {
    for change in 1.. {
        let workspace = workspace();
        assert_eq!(killed_at(&workspace, "import new --as p --force", change).code, None);
        if workspace.read("problems/p/1.in") != "1\n" {
            return workspace;
        }
    }
    unreachable!()
}

#[test]
fn what_the_user_saves_after_a_kill_is_kept() {
    let workspace = half_imported();
    workspace.write("problems/p/2.out", "by hand\n").judge("list").exits(0);
    assert_eq!(workspace.read("problems/p/2.in"), "new 2.in\n");
    assert_eq!(workspace.read("problems/p/2.out"), "by hand\n");
}

#[test]
fn a_change_that_came_with_a_copy_of_the_workspace_is_not_made() {
    let workspace = half_imported();
    workspace.shell("cp -a . ../copy && judge -C ../copy list").exits(2).says(JOURNAL);
    assert_eq!(workspace.read("../copy/problems/p/2.in"), "2\n");

    // A workspace that has only been moved is still the same one.
    workspace.shell("mkdir ../moved && mv .judge-pending * ../moved").exits(0);
    workspace.judge("-C ../moved list").exits(0);
    assert_eq!(workspace.read("../moved/problems/p/2.in"), "new 2.in\n");
}

#[test]
fn a_token_file_keeps_its_comments() {
    let workspace = workspace();
    let file = "../home/.config/judge/tokens.toml";
    workspace.write(file, "# Mine.\r\n'https://dmoj.ca' = 'old' # Until May.\r\n");
    workspace.judge_reading("login dmoj", TOKEN).exits(0);
    assert_eq!(
        workspace.read(file),
        format!("# Mine.\r\n'https://dmoj.ca' = \"{TOKEN}\" # Until May.\r\n")
    );
}

#[test]
fn new_files_reach_the_disk_before_they_replace_any() {
    if lacks(&["strace"]) {
        return;
    }
    let workspace = workspace();
    let strace = "strace -y -o ../calls -e trace=fsync,rename,renameat,renameat2";
    workspace.shell(&format!("{strace} judge import new --as p --force")).exits(0);
    let calls = workspace.read("../calls");
    let mut later_calls = calls.lines();
    for (call, file) in [
        ("fsync", "/new/problems/p/2.in>"),
        ("fsync", "/draft>"),
        ("rename", "/plan\""),
        ("fsync", "/.judge-pending>"),
        ("rename", "problems/p/2.in\""),
        ("fsync", "/problems/p>"),
        ("rename", "/draft\""),
    ] {
        let is_it = |line: &str| line.starts_with(call) && line.contains(file);
        assert!(later_calls.any(is_it), "no {call} of {file} in its turn:\n{calls}");
    }
}
