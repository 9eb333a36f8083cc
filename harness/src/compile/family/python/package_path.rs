//! Reads which subfolders a package adds to its own `__path__`.
//!
//! Some libraries keep their modules in a folder for each topic, but let them be imported without
//! the topic's name. Their `__init__.py` has a loop like this, or such a line for each folder:
//!
//! ```python
//! for topic in ("algebra", "graphs"):
//!     __path__.append(os.path.join(os.path.dirname(__file__), topic))
//! ```
//!
//! Only these two forms are understood. Any other use of `__path__` keeps a package from being
//! inlined.

use std::path::{Path, PathBuf};

use super::locations::is_name;
use super::statements::{self, Statement, literal};

/// One statement that adds to a package's `__path__`.
pub struct Addition<'a> {
    pub line: usize,
    /// The names of the subfolders, in the order in which they are added.
    folders: Vec<&'a str>,
}

/// The folders that the package in `folder` adds to its path. `text` is that of its `__init__.py`.
pub fn added_folders(folder: &Path, text: &str) -> Vec<PathBuf> {
    let additions = additions(&statements::split_module(text));
    additions.iter().flat_map(|addition| &addition.folders).map(|name| folder.join(name)).collect()
}

/// The additions that the statements of a package's `__init__.py` are sure to make.
pub fn additions<'a>(statements: &[Statement<'a>]) -> Vec<Addition<'a>> {
    let mut additions = Vec::new();
    // Each chunk is a statement at the top level, with the block under it.
    for chunk in statements.chunk_by(|_, next| !next.indent.is_empty()) {
        let (statement, folders) = match chunk {
            [statement] => (statement, appended(statement).and_then(|name| folder_names(&[name]))),
            [header, body] => (body, appended(body).and_then(|name| loop_values(header, name))),
            _ => continue,
        };
        if let Some(folders) = folders {
            additions.push(Addition { line: statement.line, folders });
        }
    }
    additions
}

/// The token that names the subfolder which a statement appends to `__path__`.
fn appended<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let arguments = statement.tokens.strip_prefix(&["__path__.append", "("])?;
    let [join, "(", dirname, "(", "__file__", ")", ",", name, ")", ")"] = *arguments else {
        return None;
    };
    (join.ends_with("path.join") && dirname.ends_with("path.dirname")).then_some(name)
}

/// The values that a `for` statement gives to `variable`, if they are all written out.
fn loop_values<'a>(header: &Statement<'a>, variable: &str) -> Option<Vec<&'a str>> {
    let ["for", name, "in", "(" | "[", ref list @ .., ")" | "]", ":"] = header.tokens[..] else {
        return None;
    };
    // A loop over `("ab")` goes through the letters of one string.
    if name != variable || (header.tokens[3] == "(" && !list.contains(&",")) {
        return None;
    }
    folder_names(list.strip_suffix(&[","]).unwrap_or(list))
}

/// The contents of a list of string literals with commas between, if each is a plain name.
fn folder_names<'a>(list: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    for item in list.split(|token| *token == ",") {
        let [token] = *item else { return None };
        names.push(literal(token).filter(|name| is_name(name))?);
    }
    Some(names)
}
