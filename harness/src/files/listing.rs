//! Lists folders, leaving out the files that [`is_ignored_file`] names.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::is_ignored_file;
use crate::message::{fault, fault_at, path_text};

/// How deep the folders of a listing or an archive may nest.
pub const DEEPEST_NESTING: usize = 32;
/// How many files a listing or an archive may have.
pub const MOST_FILES: usize = 500_000;

/// All the files below a folder, at any depth and in no particular order. Links are followed.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// A message for each link to a folder that was not followed.
    pub warnings: Vec<String>,
}

/// One file of a [`Listing`].
pub struct Listed {
    /// The path that opens the file.
    pub path: PathBuf,
    /// The file's path within the folder that was listed, as messages show it.
    pub name: String,
    /// Why the file cannot be used, in words that can follow its name: "is a link to nothing".
    pub fault: Option<&'static str>,
}

impl Listing {
    /// Lists the files below `root`. A folder below it is left out if `skips` returns true for it.
    pub fn of(root: &Path, skips: impl Fn(&Path) -> bool) -> Result<Self> {
        Self::of_at_most(root, skips, MOST_FILES)
    }

    fn of_at_most(root: &Path, skips: impl Fn(&Path) -> bool, most_files: usize) -> Result<Self> {
        let mut listing = Self::default();
        let mut linked_folders = HashSet::new();
        let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    listing.handle_error(root, &error)?;
                    continue;
                }
            };
            if !entry.file_type().is_dir() {
                listing.add_unless_ignored(root, entry);
            } else if is_ignored(entry.file_name()) || skips(entry.path()) {
                walk.skip_current_dir();
            } else if entry.depth() > DEEPEST_NESTING {
                let cause =
                    format!("{}: folders nest more than {DEEPEST_NESTING} deep", path_text(root));
                return Err(fault(cause, "move the files higher up"));
            } else if entry.path_is_symlink() {
                // Links that fan out and meet again would make the walk exponential.
                let is_first_link = linked_folders.insert(entry.path().canonicalize()?);
                if !is_first_link {
                    listing.warn_of_skip(entry.path(), "another link leads to the same folder");
                    walk.skip_current_dir();
                }
            }
            if listing.files.len() > most_files {
                let cause = format!("more than {most_files} files");
                return Err(fault_at(root, cause, "split them between several problems"));
            }
        }
        Ok(listing)
    }

    /// Adds one of the [`entries`] of `root` that is no folder.
    pub fn add_file(&mut self, root: &Path, path: PathBuf) {
        let fault = match path.metadata() {
            Ok(metadata) if metadata.is_file() => None,
            Ok(_) => Some("is not a plain file"),
            Err(_) => Some("is a link to nothing"),
        };
        self.add(root, path, fault);
    }

    fn add_unless_ignored(&mut self, root: &Path, entry: DirEntry) {
        if is_ignored(entry.file_name()) {
            return;
        }
        let fault = if entry.file_type().is_file() { None } else { Some("is not a plain file") };
        self.add(root, entry.into_path(), fault);
    }

    fn add(&mut self, root: &Path, path: PathBuf, fault: Option<&'static str>) {
        let name = path_text(path.strip_prefix(root).unwrap_or(&path));
        self.files.push(Listed { path, name, fault });
    }

    fn warn_of_skip(&mut self, path: &Path, reason: &str) {
        self.warnings.push(format!("{}: skipped: {reason}", path_text(path)));
    }

    /// Deals with a path that the walk could not enter. A bad link is noted, a path that does not
    /// exist is passed over, and anything else fails the whole listing.
    fn handle_error(&mut self, root: &Path, error: &walkdir::Error) -> Result<()> {
        let path = error.path().unwrap_or(root);
        let is_below_root = path != root;
        if is_below_root && path.file_name().is_some_and(is_ignored) {
            return Ok(());
        }
        if error.loop_ancestor().is_some() {
            self.warn_of_skip(path, "the link leads back to a folder above it");
        } else if is_below_root && path.is_symlink() && !path.exists() {
            self.add(root, path.to_owned(), Some("is a link to nothing"));
        } else if path.symlink_metadata().is_ok() {
            let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
            return Err(fault_at(path, cause, "make it a readable folder, or move it away"));
        }
        Ok(())
    }
}

impl Listed {
    /// Returns a message that says why the file cannot be used, or `None` if it can.
    pub fn complaint(&self) -> Option<String> {
        let fault = self.fault?;
        Some(format!("{} {fault}; fix or remove it", path_text(&self.path)))
    }
}

/// Returns the sorted paths of what is directly in a folder. A folder that cannot be read has none.
pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let folder = folder.as_ref();
    let Ok(all_entries) = or_here(folder).read_dir() else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for entry in all_entries.flatten() {
        if !is_ignored(&entry.file_name()) {
            paths.push(folder.join(entry.file_name()));
        }
    }
    paths.sort();
    paths
}

/// Spells a folder so that it can be opened and shown. The folder of a bare name, such as `a.cpp`, is
/// the empty path, which no system takes.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn is_ignored(name: &OsStr) -> bool {
    is_ignored_file(&name.to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_files_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["1.in", "1.out", "2.in"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert!(Listing::of_at_most(folder.path(), |_| false, 3).is_ok());
        let error = Listing::of_at_most(folder.path(), |_| false, 2).err().unwrap();
        assert!(error.to_string().contains("more than 2 files"));
    }
}
