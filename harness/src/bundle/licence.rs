//! The notices that stay with a library when its other comments go.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files::entries;
use crate::files::text::read_document;

const SIGNS: [&str; 4] = ["copyright", "license", "licence", "©"];
/// The short licences ask to be copied whole. The long ones ask only to be named.
const LONGEST_COPIED: usize = 2000;

/// The text of comments, without their markers, if it speaks of a licence.
pub fn in_comments(comments: &str) -> Option<String> {
    let lower = comments.to_lowercase();
    let lines = comments
        .lines()
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || "/*!\\".contains(c)));
    let text = || lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    SIGNS.iter().any(|sign| lower.contains(sign)).then(text)
}

pub fn as_comment(text: &str, marker: &str) -> String {
    let lines = text.split(['\n', '\r']).map(|line| line.trim().trim_end_matches('\\'));
    lines.filter(|line| !line.is_empty()).map(|line| format!("{marker} {line}\n")).collect()
}

/// From the licence files in a library's folder.
pub fn in_folder(folder: &Path) -> String {
    let is_licence = |file: &&std::path::PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["licen", "copying", "notice"].iter().any(|start| name.starts_with(start))
            && !name.ends_with(".rs")
    };
    let files = entries(folder);
    let texts: BTreeSet<_> =
        files.iter().filter(is_licence).filter_map(|file| read_document(file).ok()).collect();
    let notice = |text: &String| {
        let is_holder = |line: &&str| {
            line.trim_start().starts_with("Copyright") && line.contains(char::is_numeric)
        };
        match text.len() <= LONGEST_COPIED {
            true => text.clone(),
            false => text
                .lines()
                .filter(|line| !line.trim().is_empty())
                .take(1)
                .chain(text.lines().filter(is_holder))
                .collect::<Vec<_>>()
                .join("\n"),
        }
    };
    texts.iter().map(notice).collect::<Vec<_>>().join("\n")
}
