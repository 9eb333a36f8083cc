//! Lists folders, without the litter in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::is_ignored_file;
use crate::message::{fault, fault_at, path_text};

pub const DEEPEST_NESTING: usize = 32;
pub const MOST_FILES: usize = 500_000;

/// The files below a folder, less litter.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub warnings: Vec<String>,
}

pub struct Listed {
    pub path: PathBuf,
    /// Its path within the folder.
    pub name: String,
    pub fault: Option<&'static str>,
}

impl Listing {
    /// `skips` is asked about each folder below `root`.
    pub fn of(root: &Path, skips: impl Fn(&Path) -> bool) -> Result<Self> {
        Self::of_at_most(root, skips, MOST_FILES)
    }

    fn of_at_most(root: &Path, skips: impl Fn(&Path) -> bool, most: usize) -> Result<Self> {
        let mut listing = Self::default();
        let mut linked_folders = HashSet::new();
        let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    listing.note(root, &error)?;
                    continue;
                }
            };
            let is_ignored_file = is_ignored_file(&entry.file_name().to_string_lossy());
            if !entry.file_type().is_dir() {
                if !is_ignored_file {
                    let fault = (!entry.file_type().is_file()).then_some("is not a plain file");
                    listing.push(root, entry.into_path(), fault);
                }
            } else if is_ignored_file || skips(entry.path()) {
                walk.skip_current_dir();
            } else if entry.depth() > DEEPEST_NESTING {
                let cause =
                    format!("{}: folders nest more than {DEEPEST_NESTING} deep", path_text(root));
                return Err(fault(cause, "move the files higher up"));
            } else if entry.path_is_symlink()
                && !linked_folders.insert(entry.path().canonicalize()?)
            {
                // Links that fan out and meet again would make the walk exponential.
                listing.warnings.push(format!(
                    "{}: skipped: another link leads to the same folder",
                    path_text(entry.path())
                ));
                walk.skip_current_dir();
            }
            if listing.files.len() > most {
                return Err(fault_at(
                    root,
                    format!("more than {most} files"),
                    "split them between several problems",
                ));
            }
        }
        Ok(listing)
    }

    fn push(&mut self, root: &Path, path: PathBuf, fault: Option<&'static str>) {
        let name = path_text(path.strip_prefix(root).unwrap_or(&path));
        self.files.push(Listed { path, name, fault });
    }

    fn note(&mut self, root: &Path, error: &walkdir::Error) -> Result<()> {
        let path = error.path().unwrap_or(root);
        if path != root
            && path.file_name().is_some_and(|name| is_ignored_file(&name.to_string_lossy()))
        {
            return Ok(());
        }
        if error.loop_ancestor().is_some() {
            self.warnings.push(format!(
                "{}: skipped: the link leads back to a folder above it",
                path_text(path)
            ));
        } else if path != root && path.is_symlink() && !path.exists() {
            self.push(root, path.to_owned(), Some("is a link to nothing"));
        } else if path.symlink_metadata().is_ok() {
            let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
            return Err(fault_at(path, cause, "make it a readable folder, or move it away"));
        }
        Ok(())
    }
}

impl Listed {
    pub fn complaint(&self) -> Option<String> {
        self.fault.map(|fault| format!("{} {fault}; fix or remove it", path_text(&self.path)))
    }
}

/// What is in a folder, in order and less litter. Nothing if it cannot be read.
pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let listed = folder.as_ref().read_dir().into_iter().flatten().flatten();
    let kept = listed.filter(|entry| !is_ignored_file(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = kept.map(|entry| entry.path()).collect();
    paths.sort();
    paths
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
