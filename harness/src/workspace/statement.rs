//! Finds the file that holds a problem's statement.

use std::path::PathBuf;

use super::Problem;

/// The extensions that a statement's file may have, in the order in which they are looked for.
pub const EXTENSIONS: [&str; 4] = ["md", "txt", "html", "tex"];
/// Where the formats of Kattis and Polygon keep a statement in English.
const IN_PACKAGES: [&str; 7] = [
    "statement/problem.en.md",
    "statement/problem.en.tex",
    "problem_statement/problem.en.md",
    "problem_statement/problem.en.tex",
    "problem_statement/problem.md",
    "problem_statement/problem.tex",
    "statements/english/problem.tex",
];

impl Problem {
    /// The path that the user's own copy of the statement has or would have.
    pub fn own_statement(&self, extension: &str) -> PathBuf {
        self.own_file(&format!("statement.{extension}"))
    }

    /// The statement's file. The user's own goes before a package's.
    pub fn statement(&self) -> Option<PathBuf> {
        let mut files = Vec::from(EXTENSIONS.map(|extension| self.own_statement(extension)));
        if self.loose.as_ref().is_some_and(|loose| loose.has_folder_to_itself()) {
            files.extend(EXTENSIONS.map(|end| self.folder.join(format!("statement.{end}"))));
        }
        if self.package.is_some() {
            files.extend(IN_PACKAGES.map(|name| self.folder.join(name)));
            // Sentences get quoted, and a stranger's link could lead to any file of the user's.
            let folder = self.folder.canonicalize().ok()?;
            files.retain(|file| file.canonicalize().is_ok_and(|file| file.starts_with(&folder)));
        }
        files.into_iter().find(|file| file.is_file())
    }
}
