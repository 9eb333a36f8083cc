//! Leads from what a compiler or a program prints back to the user's own files.

use std::path::{Path, PathBuf};

use crate::message::{Place, lossy_path};
use crate::sys;

/// What tools print between a file's name and a line's number: `a.cpp:3`, `a.cs(3,5)`, and
/// `File "a.py", line 3`.
const BEFORE_LINE: [&str; 3] = [":", "(", "\", line "];

/// The copies that a program was built from, each with the user's file that it stands for.
#[derive(Clone, Default)]
pub struct SourceMap {
    /// The path of each original, with that of its copy.
    copies: Vec<(PathBuf, PathBuf)>,
}

impl SourceMap {
    /// The map for these pairs of an original and its copy.
    pub fn new(copies: Vec<(PathBuf, PathBuf)>) -> Self {
        Self { copies }
    }

    /// Each original, with its copy.
    pub fn copies(&self) -> &[(PathBuf, PathBuf)] {
        &self.copies
    }

    /// Puts the name of the user's file wherever the text names a copy.
    pub fn restore_names(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for (original, copy) in &self.copies {
            text = replace_path(&text, copy, original);
        }
        text
    }
}

fn replace_path(text: &[u8], old: &Path, new: &Path) -> Vec<u8> {
    let old = sys::path_bytes(old);
    let mut replaced = Vec::new();
    let mut done = 0;
    for at in memchr::memmem::find_iter(&sys::with_slashes(text), &old) {
        replaced.extend_from_slice(&text[done..at]);
        replaced.extend_from_slice(&sys::path_bytes(new));
        done = at + old.len();
    }
    replaced.extend_from_slice(&text[done..]);
    replaced
}

/// The first place in one of `files` that a text names, such as the top of a stack trace.
pub fn first_place(text: &str, files: &[PathBuf]) -> Option<Place> {
    text.lines().find_map(|line| place_on_line(line, Path::new(""), files))
}

/// The place in one of `files` that a compiler's first error is about.
///
/// Most compilers name it on the error's own line, and rustc on the next. Python and OCaml name it
/// just before, and so does a C++ compiler whose error is inside a library's template.
///
/// The compiler may name a file by its path from `base`, which is the folder that it ran in.
pub fn place_of_error(complaint: &str, base: &Path, files: &[PathBuf]) -> Option<Place> {
    let lines: Vec<_> = complaint.lines().collect();
    let error = lines.iter().position(|line| announces_error(line)).unwrap_or(0);
    let (before, from_error) = lines.split_at(error);
    let (nearest, later) = from_error.split_at(from_error.len().min(2));
    let mut in_order = nearest.iter().chain(before.iter().rev()).chain(later);
    in_order.find_map(|line| place_on_line(line, base, files))
}

/// Whether a line starts an error, and is not a warning, a note or a quoted line of the source.
fn announces_error(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_quoted = line.starts_with(' ');
    let position_of = |signs: &[&str]| signs.iter().filter_map(|sign| line.find(sign)).min();
    let error = position_of(&["error:", "error[", "error cs", "fatal:"]);
    let remark = position_of(&["warning", ": note:"]);
    !is_quoted && error.is_some_and(|error| remark.is_none_or(|remark| error < remark))
}

/// The first place in one of `files` that a line names, by its path from `base` or in full.
fn place_on_line(line: &str, base: &Path, files: &[PathBuf]) -> Option<Place> {
    // On Windows, a tool may spell a path with either slash.
    let line = lossy_path(line.as_ref());
    let mut found = Vec::new();
    for file in files {
        let name = lossy_path(file.strip_prefix(base).unwrap_or(file));
        for (at, _) in line.match_indices(&name) {
            if let Some(place) = numbers_after(&line[at + name.len()..], file) {
                found.push((at, place));
            }
        }
    }
    found.into_iter().min_by_key(|(at, _)| *at).map(|(_, place)| place)
}

/// Reads the line, and the column if there is one, from what follows a file's name.
fn numbers_after(rest: &str, file: &Path) -> Option<Place> {
    let rest = BEFORE_LINE.iter().find_map(|sign| rest.strip_prefix(sign))?;
    let (line, rest) = leading_number(rest)?;
    let place = Place::line(file, line);
    match rest.strip_prefix([':', ',']).and_then(leading_number) {
        Some((column, _)) => Some(place.column(column)),
        None => Some(place),
    }
}

/// The number that a text starts with, and the text after it.
fn leading_number(text: &str) -> Option<(usize, &str)> {
    let end = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    Some((text[..end].parse().ok()?, &text[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_is_found_in_each_compilers_form() {
        let table = [
            ("s/a:2:1: warning: unused\ns/a:7:5: error: no `x`\ns/a:9:1: error: no `y`", "s/a:7:5"),
            ("warning: unused\n --> s/a:1:9\n\nerror[E0425]: no `x`\n --> s/a:4:13\n", "s/a:4:13"),
            ("s/a:5:8:   required from here\n/lib/v:90:2: error: no match\n   90 | x", "s/a:5:8"),
            ("s/a:1:3: warning: x\n    1 | puts(\"error: \");\n\ns/a:8:2: error: y", "s/a:8:2"),
            ("  File \"s/a\", line 3\n    print(\n         ^\nSyntaxError: not closed", "s/a:3"),
            ("s/a:1:9: note: '#pragma message: error: x'\ns/a:3:2: error: y", "s/a:3:2"),
            ("s/a(6,14): error CS1002: ; expected", "s/a:6:14"),
            ("In file included from s/a:1:\ns/lib.h:4:2: error: no `x`", "s/lib.h:4:2"),
        ];
        let files = ["s/a", "s/lib.h"].map(PathBuf::from);
        for (complaint, expected) in table {
            assert_eq!(
                place_of_error(complaint, Path::new(""), &files).unwrap().to_string(),
                expected
            );
        }
        assert_eq!(place_of_error("ld: error: no `main`", Path::new(""), &files), None);
    }
}
