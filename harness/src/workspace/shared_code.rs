//! Where a program finds the modules that solutions share, in a language such as Python or Java
//! that imports by name and not by path.

use std::path::{Path, PathBuf};

use crate::files::Root;

/// The name of a folder under `solutions/` in which every module is shared.
const LIBRARY: &str = "_lib";

/// The folders in which one program's imports are looked for.
pub struct SharedCode {
    /// The folders from the program's own up to `solutions/`. Only the modules there whose names
    /// start with `_` are shared, since the others are solutions.
    folders: Vec<PathBuf>,
    /// The `_lib` of each of those folders.
    pub libraries: Vec<PathBuf>,
    /// The folder of a loose source, in which any module can be imported, as it could by hand.
    own_folder: Option<PathBuf>,
}

impl SharedCode {
    /// The shared code that a source can import. A problem's helper gets what is at the top of
    /// `solutions/`. A file in the cache gets none, as it is being checked as a judge would build
    /// it.
    pub fn near(root: &Root, source: &Path) -> Self {
        if root.is_loose() {
            return Self::near_loose(root, source);
        }
        let solutions = root.solutions();
        let above = source.ancestors().skip(1).take_while(|folder| folder.starts_with(&solutions));
        let mut folders: Vec<_> = above.map(Path::to_owned).collect();
        if folders.is_empty() && !source.starts_with(root.cache()) {
            folders.push(solutions);
        }
        let libraries = folders.iter().map(|folder| folder.join(LIBRARY)).collect();
        Self { folders, libraries, own_folder: None }
    }

    fn near_loose(root: &Root, source: &Path) -> Self {
        let own_folder =
            if root.is_in_cache(source) { None } else { source.parent().map(Path::to_owned) };
        let libraries = own_folder.iter().map(|folder| folder.join(LIBRARY)).collect();
        Self { folders: Vec::new(), libraries, own_folder }
    }

    /// The folders that a module's full name may start from, with the nearest first.
    pub fn roots_for(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        let folders = if name.starts_with('_') { &self.folders[..] } else { &[] };
        folders.iter().chain(&self.own_folder).chain(&self.libraries)
    }
}
