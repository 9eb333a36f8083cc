//! Changes to the user's files that are made together or not at all.
//!
//! This module checks that the changes are allowed, and writes the new files where the [`Journal`]
//! stages them. The journal then moves them into place.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::journal::{Journal, Staging};
use super::{Content, Overwrite, is_taken};
use crate::files::create_new;
use crate::message::{fault, path_text};
use crate::process::Cancel;
use crate::sys::Readers;

/// A list of changes to the user's files. Nothing is touched until [`Transaction::commit`].
#[derive(Default)]
pub struct Transaction {
    files: Vec<(PathBuf, Content)>,
    /// The paths of `files`.
    planned: BTreeSet<PathBuf>,
    folders: Vec<PathBuf>,
    removals: Vec<PathBuf>,
    readers: Readers,
}

impl Transaction {
    /// Starts a transaction whose files only these readers may read.
    pub fn for_readers(readers: Readers) -> Self {
        Self { readers, ..Self::default() }
    }

    /// Plans to write a file, and to make any folders above it that are missing.
    pub fn add(&mut self, path: PathBuf, content: Content) {
        self.planned.insert(path.clone());
        self.files.push((path, content));
    }

    /// Plans to write a file whose content is in memory.
    pub fn add_text(&mut self, path: PathBuf, text: impl Into<Vec<u8>>) {
        self.add(path, Content::Bytes(text.into()));
    }

    /// Whether nothing is at a path, and no file has been planned for it.
    pub fn is_free(&self, path: &Path) -> bool {
        !is_taken(path) && !self.planned.contains(path)
    }

    /// The files that are planned, each with its content.
    pub fn files(&self) -> &[(PathBuf, Content)] {
        &self.files
    }

    /// Plans to make a folder, if there is none.
    pub fn add_folder(&mut self, path: PathBuf) {
        self.folders.push(path);
    }

    /// Plans to remove a file, if it exists. That counts as overwriting it.
    pub fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Makes all the changes, or none of them. A file that already has its new content is left as
    /// it is. `cancel` has an effect only until the first file has moved.
    ///
    /// `base` is the folder that keeps the journal, which is usually the workspace's root.
    pub fn commit(self, base: &Path, overwrite: Overwrite, cancel: &Cancel) -> Result<()> {
        self.commit_to(Journal::open(base)?, overwrite, cancel)
    }

    /// Does what [`Self::commit`] does, for a caller that has opened the journal already.
    pub(super) fn commit_to(
        mut self,
        journal: Journal,
        overwrite: Overwrite,
        cancel: &Cancel,
    ) -> Result<()> {
        self.files.retain(|(path, content)| !content.is_in(path));
        self.folders.retain(|folder| !folder.is_dir());
        self.removals.retain(|path| is_taken(path));
        self.check_replacing(overwrite)?;

        // A new folder moves into place with all its files, in one rename.
        let new_paths = self.files.iter().map(|(path, _content)| path).chain(&self.folders);
        let arrivals: BTreeSet<&Path> = new_paths.map(|path| outermost_new_part(path)).collect();
        let staging = journal.stage(&self.removals, &arrivals)?;
        let nothing_written = |path: &Path| format!("nothing was written: {}", path_text(path));
        for (path, content) in &self.files {
            cancel.check()?;
            self.stage_file(&staging, path, content).with_context(|| nothing_written(path))?;
        }
        for folder in &self.folders {
            let staged = staging.path_for(folder);
            fs::create_dir_all(staged).with_context(|| nothing_written(folder))?;
        }
        staging.commit()
    }

    /// Fails if something is in the way that may not be replaced.
    fn check_replacing(&self, overwrite: Overwrite) -> Result<()> {
        let written = self.files.iter().map(|(path, _content)| path);
        let replaced = written.chain(&self.removals).filter(|path| is_taken(path));
        // A file and a folder never replace each other, not even with --force.
        let mut in_the_way = replaced
            .filter(|path| overwrite == Overwrite::No || path.is_dir())
            .chain(self.folders.iter().filter(|folder| is_taken(folder)));
        let Some(path) = in_the_way.next() else { return Ok(()) };
        let cause = format!("{} already exists, with other content", path_text(path));
        let help = "nothing was written; choose another name, or replace what differs with --force";
        Err(fault(cause, help))
    }

    /// Writes a new file where it waits for its rename. It gets the permissions of the file that it
    /// is to replace, since the user may have made that private or executable.
    fn stage_file(&self, staging: &Staging, path: &Path, content: &Content) -> Result<()> {
        let staged = staging.path_for(path);
        fs::create_dir_all(staged.parent().unwrap_or(&staged))?;
        let mut file = create_new(&staged, self.readers)?;
        if self.readers == Readers::Usual
            && let Ok(old) = path.metadata()
        {
            file.set_permissions(old.permissions())?;
        }
        content.write_to(&mut file)
    }
}

/// The outermost folder above a file that does not exist yet, or the file itself if they all do.
fn outermost_new_part(file: &Path) -> &Path {
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && !is_taken(path);
    file.ancestors().take_while(is_new).last().unwrap_or(file)
}
