//! Tells a solution whose extension is ambiguous from a file that only has such an extension.

use std::path::Path;

use super::Entry;
use crate::files::read_whole;
use crate::message::path_text;
use crate::settings::Languages;

/// Why a file among the solutions is left out, and what to do about it.
pub fn reason_to_skip(file: &Path, entry: &Entry, languages: &Languages) -> Option<String> {
    let language = languages.of(file).filter(|_| languages.is_ambiguous(file))?;
    let is_rule = |content: Vec<u8>| is_make_rule(&String::from_utf8_lossy(&content));
    if file.extension()? == "d" && read_whole(file).is_ok_and(is_rule) {
        return Some("it is a compiler's list of dependencies; remove it".into());
    }
    if !entry.folder().exists() {
        let folder = path_text(entry.folder());
        return Some(format!("there is no {folder}; make that, or start this name with `_`"));
    }
    // Alone or asked for by name, it is judged, and a missing tool is an error.
    let has_other = entry
        .solutions
        .iter()
        .any(|other| languages.of(other).is_some() && !languages.is_ambiguous(other));
    let tool = has_other.then(|| language.missing_tool())??;
    let help = language.install.as_deref().unwrap_or("install it");
    Some(format!("`{tool}` is not installed; {help}"))
}

/// As in `ferry.o: ferry.cpp graph.h`: a target, and then a file's name and no code.
fn is_make_rule(text: &str) -> bool {
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let line = joined.lines().next().unwrap_or_default();
    let is_comment = ["//", "/*", "/+", "#", "--"].iter().any(|start| line.starts_with(start));
    let is_code = line.contains([';', '{', '(', '"', '\'', '=']);
    !is_comment && !is_code && line.split_once(": ").is_some_and(|(_, files)| files.contains('.'))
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
