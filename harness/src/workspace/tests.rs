//! A workspace whose root is not the current directory, so that every path into it is absolute.
//! The tests of the binary never have one, since a command enters its root.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::write::scaffold::NewFile;
use super::write::{CaseName, Content, NewCase, Overwrite, Transaction, add_case};
use super::{Location, Workspace};
use crate::cache::Cache;
use crate::files::SandboxPolicy;
use crate::process::Cancel;

/// Above the root are a folder named like an answer, and files that would matter within a
/// workspace.
const FILES: [(&str, &str); 8] = [
    ("output/defaults.toml", "not valid"),
    ("output/template.py", "above the root"),
    ("output/ws/problems/defaults.toml", "time_limit = 3"),
    ("output/ws/problems/abc/a/01", "1"),
    ("output/ws/problems/abc/a/01.a", "1"),
    ("output/ws/problems/unsolved/problem.toml", ""),
    ("output/ws/solutions/abc/a.cpp", ""),
    ("output/ws/solutions/abc/a.slow.py", ""),
];

/// The workspace, as it is seen from the folder of the problem `abc/a`.
fn scan_in(folder: &TempDir) -> Workspace {
    for (name, content) in FILES {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let start = folder.path().join("output/ws/problems/abc/a");
    let location = Location::find(start, SandboxPolicy::Always).unwrap();
    Workspace::scan(&location, &Cancel::default()).unwrap()
}

fn selected_solutions(workspace: &Workspace, filter: &str) -> Vec<PathBuf> {
    let (entries, _warnings) = workspace.select(&[filter.into()]).unwrap();
    entries.into_iter().flat_map(|entry| entry.solutions).collect()
}

#[test]
fn every_kind_of_filter_finds_a_solution() {
    let folder = TempDir::new().unwrap();
    let workspace = scan_in(&folder);
    let slow = [workspace.root().join("solutions/abc/a.slow.py")];
    let filters = [
        "solutions/abc/a.slow.py",
        "../../../solutions/abc/a.slow.py",
        "abc/a.slow",
        "abc/*.py",
        "a.slow",
        "a.py",
    ];
    for filter in filters {
        assert_eq!(selected_solutions(&workspace, filter), slow, "{filter}");
    }
    assert_eq!(workspace.choose(None).unwrap().entry.id, "abc/a");
    assert_eq!(workspace.choose(Some("unsolved")).unwrap().entry.id, "unsolved");
}

#[test]
fn nothing_above_the_root_is_read() {
    let folder = TempDir::new().unwrap();
    let workspace = scan_in(&folder);
    let problem = workspace.load(&workspace.entry("abc/a")).unwrap();
    assert_eq!(problem.settings.judging.time_limit, Duration::from_secs(3));
    assert_eq!(problem.cases.len(), 1);
    assert_eq!(problem.cases[0].answer, Some(problem.folder.join("01.a")));

    let new = NewFile::plan(&workspace, "b.py", None).unwrap();
    assert_eq!(new.path, workspace.root().join("solutions/b.py"));
    assert_ne!(new.content, b"above the root");
}

#[test]
fn files_are_written_inside_and_outside_the_root() {
    let folder = TempDir::new().unwrap();
    let workspace = scan_in(&folder);
    let cache = Cache::open(workspace.root()).unwrap();
    let problem = workspace.load(&workspace.entry("abc/a")).unwrap();
    let new = NewCase { input: Content::Bytes("2".into()), answer: None, is_for_timing: false };
    add_case(&cache, &problem, CaseName::Numbered(""), new).unwrap();
    assert_eq!(fs::read_to_string(problem.folder.join("2.in")).unwrap(), "2");

    let outside = folder.path().join("output/template.py");
    let mut transaction = Transaction::default();
    transaction.add_text(outside.clone(), "replaced");
    transaction.commit(workspace.root().path(), Overwrite::Yes, &Cancel::default()).unwrap();
    assert_eq!(fs::read_to_string(outside).unwrap(), "replaced");
}
