//! Finds a library's licence notice, which has to stay in a bundle when its other comments go.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files::entries;
use crate::files::text::read_document;

/// A comment that has one of these words, in any letter case, is taken for a licence notice.
const NOTICE_WORDS: [&str; 4] = ["copyright", "license", "licence", "©"];
/// How the names of licence files start, in lower case.
const FILE_NAME_STARTS: [&str; 3] = ["licen", "copying", "notice"];
/// The length in bytes of the longest licence that is copied whole. Short licences, such as MIT's,
/// ask for that. Long ones ask only to be named.
const LONGEST_COPIED: usize = 2000;

/// If `comments` mention a licence or a copyright, returns their text without the markers of
/// C-style comments, and without empty lines.
pub fn in_comments(comments: &str) -> Option<String> {
    let lower_case = comments.to_lowercase();
    if !NOTICE_WORDS.iter().any(|word| lower_case.contains(word)) {
        return None;
    }
    let is_decoration = |c: char| c.is_whitespace() || "/*!\\".contains(c);
    let lines = comments.lines().map(|line| line.trim_matches(is_decoration));
    let text_lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    Some(text_lines.join("\n"))
}

/// Writes `text` as line comments, each of which starts with `marker`.
pub fn as_comment(text: &str, marker: &str) -> String {
    let mut comment = String::new();
    // A lone carriage return ends a comment in some languages, so it starts a new line here.
    for line in text.split(['\n', '\r']) {
        // In C, a backslash at the end would make the next line part of the comment.
        let line = line.trim().trim_end_matches('\\');
        if !line.is_empty() {
            comment += &format!("{marker} {line}\n");
        }
    }
    comment
}

/// Makes one notice of the licence files in a library's `folder`. It is empty if there are none.
pub fn in_folder(folder: &Path) -> String {
    // A set drops the second copy of a licence that is there under two names.
    let mut licences = BTreeSet::new();
    for file in entries(folder) {
        if is_licence_file(&file)
            && let Ok(text) = read_document(&file)
        {
            licences.insert(text);
        }
    }
    let notices: Vec<_> = licences.into_iter().map(shortened).collect();
    notices.join("\n")
}

fn is_licence_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    FILE_NAME_STARTS.iter().any(|start| name.starts_with(start)) && !name.ends_with(".rs")
}

/// Cuts a long licence down to its title and its copyright lines. A short one is left whole.
fn shortened(licence: String) -> String {
    if licence.len() <= LONGEST_COPIED {
        return licence;
    }
    let mut kept = Vec::new();
    if let Some(title) = licence.lines().find(|line| !line.trim().is_empty()) {
        kept.push(title);
    }
    for line in licence.lines() {
        // A real copyright line has a year, unlike a template such as `Copyright [yyyy]`.
        if line.trim_start().starts_with("Copyright") && line.contains(char::is_numeric) {
            kept.push(line);
        }
    }
    kept.join("\n")
}
