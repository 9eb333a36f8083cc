//! The cache of loose files, which is in the user's cache folder.

use super::Folder;

const CACHE: &str = "../home/.cache/judge";

#[test]
fn results_are_cached_apart_from_the_users_files_until_clean() {
    let folder = Folder::with("a.in a.out");
    folder.write("a.rs", crate::support::programs::ECHO);
    let is_cached = || folder.test("a.rs").exits(0).rows()[0].cached;
    assert!(!is_cached());
    assert!(is_cached());
    assert_eq!(folder.files(), "a.in a.out a.rs");

    folder.judge("clean").exits(0);
    assert_eq!(folder.workspace.files(CACHE), [""; 0]);
    assert!(!is_cached());
    folder.workspace.judge("clean").exits(0);
    assert_eq!(folder.workspace.files(CACHE), [""; 0]);
}

#[test]
fn sources_of_one_name_in_two_folders_share_no_result() {
    let folder = Folder::with("x/a.dash x/a.in x/a.out y/a.in y/a.out");
    folder.write("y/a.dash", "echo 2");
    folder.judge_in("x", "test a.dash").exits(0);
    folder.judge_in("y", "test a.dash").exits(1);
}
