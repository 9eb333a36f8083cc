//! Finds the problem that a misspelt solution was meant for, such as `Two_Sum/` for `two-sum.py`.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Entry;
use crate::files::entries;

/// What one folder holds, keyed by [`simplified`] name.
type FolderContent = HashMap<String, Vec<PathBuf>>;

/// Looks up names without regard to letter case and punctuation. It lists each folder only once.
#[derive(Default)]
pub struct SimilarNames {
    folders: Mutex<HashMap<PathBuf, FolderContent>>,
}

impl SimilarNames {
    /// Another folder whose name differs from the entry's id only in letter case or punctuation.
    pub fn folder_like(&self, entry: &Entry) -> Option<PathBuf> {
        let mut candidates = vec![entry.root().problems()];
        for part in Path::new(&entry.id) {
            candidates =
                candidates.iter().flat_map(|folder| self.named_like(part, folder)).collect();
        }
        candidates.into_iter().find(|folder| *folder != entry.folder() && folder.is_dir())
    }

    /// The paths in `folder` whose names are similar to `name`.
    fn named_like(&self, name: &OsStr, folder: &Path) -> Vec<PathBuf> {
        let mut folders = self.folders.lock().expect("no thread panics");
        let content = folders.entry(folder.to_owned()).or_insert_with(|| content_of(folder));
        content.get(&simplified(name)).cloned().unwrap_or_default()
    }
}

fn content_of(folder: &Path) -> FolderContent {
    let mut content = FolderContent::new();
    for path in entries(folder) {
        let name = simplified(path.file_name().unwrap_or_default());
        content.entry(name).or_default().push(path);
    }
    content
}

/// The name in lower case, without hyphens, underscores and spaces.
fn simplified(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().replace(['-', '_', ' '], "")
}
