//! `judge shape --save` adds to a `problem.toml`, and keeps what the user wrote there.

use std::fs;

use crate::support::Workspace;

const SETTINGS_FILE: &str = "problems/p/problem.toml";

/// A problem with cases from which a shape can be guessed.
fn with_cases() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("solutions/p.c", "int main() {}\n");
    workspace.case("p/1", "3\n1 2 3\n", "").case("p/2", "2\n4 2\n", "");
    workspace
}

/// The text that is saved where there is no settings file yet.
fn saved_shape(workspace: &Workspace) -> String {
    workspace.judge("shape p --save").exits(0);
    workspace.read(SETTINGS_FILE)
}

/// The text in UTF-8 without and with a byte-order mark, and in both kinds of UTF-16.
fn in_each_encoding(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn the_file_keeps_its_encoding_its_line_ends_and_its_comments() {
    let workspace = with_cases();
    let shape = saved_shape(&workspace);
    let old = "# 树 😀\ntime_limit  =  3  # seconds\n\n[submit]\n# here\njudge = 'cses'\n# end\n";
    let new = format!("{shape}\n{old}");
    for line_end in ["\n", "\r\n", "\r"] {
        let before = in_each_encoding(&old.replace('\n', line_end));
        let after = in_each_encoding(&new.replace('\n', line_end));
        for (before, after) in before.into_iter().zip(after) {
            workspace.write(SETTINGS_FILE, before).judge("shape p --save").exits(0);
            assert_eq!(fs::read(workspace.path(SETTINGS_FILE)).unwrap(), after);
            workspace.judge("list").exits(0).says(" 3 s ");
            workspace.judge("shape p --save").exits(2).says("there is a shape already");
        }
    }
}

#[test]
fn the_shape_goes_before_whatever_the_file_holds() {
    let workspace = with_cases();
    let shape = saved_shape(&workspace);
    let files = [
        "",
        "# time_limit = 2\n",
        "[submit]\njudge = 'cses'\n",
        "submit.judge = 'cses'\nsubmit.problem = '1'\nTime_Limit = 3",
    ];
    for old in files {
        workspace.settings("p", old).judge("shape p --save").exits(0);
        assert_eq!(workspace.read(SETTINGS_FILE), format!("{shape}\n{old}"));
    }
}

#[test]
fn every_byte_that_the_user_wrote_stays() {
    let workspace = with_cases();
    let shape = saved_shape(&workspace);
    let old = "raw = False\nignore_case = TRUE\r\n# no end";
    workspace.settings("p", old).judge("shape p --save").exits(0);
    assert_eq!(workspace.read(SETTINGS_FILE), format!("{shape}\n{old}"));
}

#[test]
#[cfg(unix)]
fn a_private_file_behind_a_link_stays_private_and_linked() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = with_cases();
    let real = workspace.write("shared.toml", "time_limit = 3\n").path("shared.toml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink(&real, workspace.path(SETTINGS_FILE)).unwrap();
    workspace.judge("shape p --save").exits(0);
    assert!(workspace.path(SETTINGS_FILE).is_symlink());
    assert!(workspace.read("shared.toml").contains("input = "));
    assert!(crate::support::is_private(&real));
}
