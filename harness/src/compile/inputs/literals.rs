//! Finds the quoted text and the absolute paths in a source, in whatever language.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::compile::paths;
use crate::files::Root;

/// A longer text is not taken for a path.
pub const LONGEST_PATH: usize = 1024;

/// The text from each quote to the next of its kind, or to the end of the line. A closing quote is
/// not told from an opening one, so what lies between two literals is given too.
pub fn literals(source: &[u8]) -> impl Iterator<Item = &str> {
    memchr::memchr2_iter(b'"', b'\'', source).filter_map(|at| {
        let quote = source[at];
        let rest = &source[at + 1..source.len().min(at + LONGEST_PATH)];
        let length = memchr::memchr2(quote, b'\n', rest)?;
        str::from_utf8(&rest[..length]).ok()
    })
}

/// The absolute paths that a source spells out. A program runs in an empty folder, so only such a
/// path can lead it to a file of the user's.
pub fn absolute_paths(root: &Root, source: &[u8]) -> BTreeSet<PathBuf> {
    let mut found: BTreeSet<_> =
        literals(source).filter_map(|text| as_absolute_path(root, text)).collect();
    for word in source.split(|byte| byte.is_ascii_whitespace() || b";<>()".contains(byte)) {
        // Outside quotes, a folder is more likely part of a comment than something that is read.
        if let Ok(word) = str::from_utf8(word)
            && let Some(path) = as_absolute_path(root, word)
            && !path.is_dir()
        {
            found.insert(path);
        }
    }
    found
}

/// The path that a text stands for, if it could be that of a user's file. It has to lie below a
/// top-level folder that exists, such as `/home`.
fn as_absolute_path(root: &Root, text: &str) -> Option<PathBuf> {
    let is_absolute = Path::new(text).is_absolute() && !text.starts_with("//");
    let starts_at_home = text.starts_with("~/") || text.starts_with("$HOME/");
    if !is_absolute && !starts_at_home {
        return None;
    }
    let path = PathBuf::from(with_variables(text));
    let top = path.ancestors().filter(|folder| folder.parent().is_some()).last()?;
    let is_plausible = top != path && top.is_dir() && !paths::is_the_machines(root, &path);
    is_plausible.then_some(path)
}

/// Fills in `~/` and a word's first variable, as a shell would.
pub fn with_variables(word: &str) -> String {
    let word = match word.strip_prefix("~/") {
        Some(rest) => format!("$HOME/{rest}"),
        None => word.to_owned(),
    };
    match with_first_variable(&word) {
        // A variable's value is not gone through again.
        Some(filled) if !filled.contains('$') => filled,
        _ => word,
    }
}

/// Returns `None` if the word has no variable, or if its first one is not set.
fn with_first_variable(word: &str) -> Option<String> {
    let (before, rest) = word.split_once('$')?;
    let (name, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let value = std::env::var(name.trim_matches(['{', '}'])).ok()?;
    Some(format!("{before}{value}{after}"))
}
