//! What the release `fe8f389` promised: its stored files still open, and scripts written for it
//! still work.
//!
//! `tests/stored/version-2` is a workspace as that release's users had it. The release itself wrote
//! every file that one of its commands can write, and the rest is what a user would type. The folder
//! `home` stands for the user's home folder, and its tokens are made up.
//!
//! Neither the workspace nor these assertions may change, except to correct a result that was wrong.
//! They assert no wording, and they allow new commands, flags and fields.

mod commands;
mod login;
mod reports;
mod shapes;
mod stored_files;
mod verdicts;

use serde_json::Value;

use crate::support::{Workspace, files_in, repository};

/// Makes a fresh copy of the stored workspace.
fn version_2() -> Workspace {
    let workspace = Workspace::new();
    let stored = repository().join("harness/tests/stored/version-2");
    for name in files_in(&stored) {
        let content = std::fs::read(stored.join(&name)).unwrap();
        if name.starts_with("home/") {
            workspace.write(format!("../{name}"), content);
        } else {
            workspace.write(name, content);
        }
    }
    // This clipboard is the first that is tried, so no real one is reached.
    workspace.tool("wl-copy", "cat > ../clipboard");
    workspace
}

/// Runs each line in `sh`, in order, and asserts its exit code.
#[track_caller]
fn assert_exit_codes(workspace: &Workspace, script: &[(&str, i32)]) {
    for &(line, code) in script {
        let output = workspace.shell(line);
        assert_eq!(output.code, Some(code), "{line}\n{}{}", output.stdout, output.stderr);
    }
}

/// Asserts that `found` equals `expected`, except that its objects may have further fields.
#[track_caller]
fn assert_includes(found: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => {
            assert!(found.is_object(), "{found} is not an object");
            for (name, value) in fields {
                let Some(field) = found.get(name) else { panic!("no `{name}` in {found}") };
                assert_includes(field, value);
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "the length of {found}");
            for (index, item) in items.iter().enumerate() {
                assert_includes(&found[index], item);
            }
        }
        _ => assert_eq!(found, expected),
    }
}
