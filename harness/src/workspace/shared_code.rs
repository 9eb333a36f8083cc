//! Where a program finds the modules that solutions share, in a language that has no path for them.

use std::path::{Path, PathBuf};

use crate::files::Root;

const LIBRARY: &str = "_lib";

pub struct SharedCode {
    /// From the program's own up to `solutions/`. Only names that start with `_` are shared there.
    folders: Vec<PathBuf>,
    /// The `_lib` of each, in which any name is.
    pub libraries: Vec<PathBuf>,
}

impl SharedCode {
    /// A file that is checked as a judge would has none.
    pub fn near(root: &Root, source: &Path) -> Self {
        let solutions = root.solutions();
        let above = source.ancestors().skip(1).filter(|folder| folder.starts_with(&solutions));
        let mut folders: Vec<_> = above.map(Path::to_owned).collect();
        if folders.is_empty() && !source.starts_with(root.cache()) {
            folders.push(solutions);
        }
        Self { libraries: folders.iter().map(|folder| folder.join(LIBRARY)).collect(), folders }
    }

    /// The folders that a module's full name may start from, the nearest first.
    pub fn roots_for(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        let is_shared = name.starts_with('_');
        self.folders.iter().filter(move |_| is_shared).chain(&self.libraries)
    }
}
