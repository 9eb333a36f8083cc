//! Decides whether a file in `solutions/` that has an ambiguous extension is really a solution.

use std::path::Path;

use super::Entry;
use crate::files::read_whole;
use crate::message::path_text;
use crate::settings::Languages;

/// Says why one of the entry's files is not judged, and what the user can do about that. Returns
/// `None` if the file is to be judged.
pub fn reason_to_skip(file: &Path, entry: &Entry, languages: &Languages) -> Option<String> {
    if !languages.is_ambiguous(file) {
        return None;
    }
    if is_dependency_list(file) {
        return Some("it is a compiler's list of dependencies; remove it".into());
    }
    if !entry.folder().exists() {
        let folder = path_text(entry.folder());
        return Some(format!("there is no {folder}; make that, or start this name with `_`"));
    }
    // A file that is alone, or that the user asked for by name, is judged. A missing tool is then
    // an error.
    let is_certain_solution =
        |other: &Path| languages.of(other).is_some() && !languages.is_ambiguous(other);
    if !entry.solutions.iter().any(|other| is_certain_solution(other)) {
        return None;
    }
    let language = languages.of(file)?;
    let tool = language.missing_tool()?;
    let help = language.install.as_deref().unwrap_or("install it");
    Some(format!("`{tool}` is not installed; {help}"))
}

/// Whether the file is a `.d` file such as `gcc -MD` and `rustc` write, and not a program in D.
pub fn is_dependency_list(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "d")
        && read_whole(file).is_ok_and(|content| is_make_rule(&String::from_utf8_lossy(&content)))
}

/// Whether the text starts with a rule such as `ferry.o: ferry.cpp graph.h`, and not with code.
fn is_make_rule(text: &str) -> bool {
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let line = joined.lines().next().unwrap_or_default();
    let is_comment = ["//", "/*", "/+", "#", "--"].iter().any(|start| line.starts_with(start));
    let is_code = line.contains([';', '{', '(', '"', '\'', '=']);
    let names_a_file = line.split_once(": ").is_some_and(|(_target, files)| files.contains('.'));
    names_a_file && !is_comment && !is_code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_make_rule_is_told_from_code() {
        for rule in ["p.o: p.cpp a.h\n", "p: \\\n solutions/p.c\n", "/a b/p.d: p.rs\n\np.rs:\n"] {
            assert!(is_make_rule(rule), "{rule}");
        }
        for code in
            ["import std.stdio : std.a;", "// see: a.b", "private: // a.b;", "main :: IO ()", ""]
        {
            assert!(!is_make_rule(code), "{code}");
        }
    }
}
