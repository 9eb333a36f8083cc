//! A problem that has been selected, but not yet read.

use std::path::{Path, PathBuf};

use crate::files::Root;
use crate::message::lossy_path;

/// A problem's id, with those of its solutions that a command is to work on.
#[derive(Clone, Debug)]
pub struct Entry {
    root: Root,
    /// The path of the problem's folder within `problems/`, such as `codeforces/118d`. For a
    /// loose source, it is the source's own path.
    pub id: String,
    /// The solutions that are selected.
    pub solutions: Vec<PathBuf>,
    /// Whether the problem has more than one solution, selected or not.
    has_several_solutions: bool,
}

impl Entry {
    /// An entry that selects all of a problem's solutions.
    pub fn new(root: &Root, id: &str, solutions: Vec<PathBuf>) -> Self {
        let has_several_solutions = solutions.len() > 1;
        Self { root: root.clone(), id: id.into(), solutions, has_several_solutions }
    }

    /// The problem of a source that is in no workspace.
    pub fn loose(root: &Root, source: PathBuf) -> Self {
        Self::new(root, &lossy_path(&source), vec![source])
    }

    /// The source that the problem goes by, if that is in no workspace.
    pub fn loose_source(&self) -> Option<&Path> {
        if !self.root.is_loose() {
            return None;
        }
        Some(self.solutions.first().map_or(Path::new(&self.id), PathBuf::as_path))
    }

    /// The same problem, with other solutions selected.
    pub fn with_solutions(&self, solutions: Vec<PathBuf>) -> Self {
        Self { root: self.root.clone(), id: self.id.clone(), solutions, ..*self }
    }

    /// The shortest filter that selects a solution, which is also how reports name it. That is the
    /// problem's id, unless the problem has other solutions.
    pub fn label_of(&self, solution: Option<&Path>) -> String {
        match solution {
            Some(path) if self.has_several_solutions => {
                lossy_path(path.strip_prefix(self.root.solutions()).unwrap_or(path))
            }
            _ => self.id.clone(),
        }
    }

    /// The root of the workspace that the problem is in.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// The problem's folder, which need not exist.
    pub fn folder(&self) -> PathBuf {
        match self.loose_source() {
            Some(source) => source.parent().unwrap_or(source).to_owned(),
            None => self.root.problems().join(&self.id),
        }
    }
}
