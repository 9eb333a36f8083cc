//! A change to some files that can be undone, and that never replaces what it has not seen.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::journal::Journal;
use super::{Content, Overwrite, Transaction, is_taken};
use crate::files::open_plain;
use crate::message::fault_at;
use crate::process::Cancel;

/// What some files hold before a change and after it.
#[derive(Default)]
pub struct Revision {
    changes: Vec<FileChange>,
}

/// A content of `None` stands for no file.
struct FileChange {
    path: PathBuf,
    before: Option<Snapshot>,
    after: Option<Snapshot>,
}

/// A content that stays as it is. It is kept in a file with no name, since a case may be huge.
#[derive(Clone)]
pub struct Snapshot(Arc<File>);

impl Snapshot {
    pub fn of(mut content: impl Read) -> Result<Self> {
        let mut copy = || {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut content, &mut file)?;
            io::Result::Ok(Self(Arc::new(file)))
        };
        copy().context("cannot keep a copy in the temporary folder, so nothing was changed")
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        let (file, _size) = open_plain(path)?;
        Self::of(file)
    }

    pub(super) fn size(&self) -> Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    pub(super) fn text(&self) -> Result<String> {
        let mut file = &*self.0;
        file.rewind()?;
        io::read_to_string(file).context("the output is not text")
    }

    fn content(&self) -> Result<Content> {
        Ok(Content::Open(self.0.try_clone()?))
    }
}

impl Revision {
    /// Plans to replace whatever is at `path` now. No content means that the file is removed.
    pub fn replace(&mut self, path: &Path, after: Option<Snapshot>) -> Result<()> {
        let before = if is_taken(path) { Some(Snapshot::of_file(path)?) } else { None };
        self.changes.push(FileChange { path: path.to_owned(), before, after });
        Ok(())
    }

    /// Plans a file at a path that has to be free.
    pub fn create(&mut self, path: &Path, after: Snapshot) {
        self.changes.push(FileChange { path: path.to_owned(), before: None, after: Some(after) });
    }

    /// Makes the change. `base` is the folder that keeps the journal.
    pub fn apply(&self, base: &Path) -> Result<()> {
        self.commit(base, |change| (&change.before, &change.after))
    }

    /// Takes the change back.
    pub fn undo(&self, base: &Path) -> Result<()> {
        self.commit(base, |change| (&change.after, &change.before))
    }

    /// `direction` gives what a file has to hold now, and what it is to hold.
    fn commit(
        &self,
        base: &Path,
        direction: fn(&FileChange) -> (&Option<Snapshot>, &Option<Snapshot>),
    ) -> Result<()> {
        // The files are compared under the journal's lock, so that of two changes at once one fails.
        let journal = Journal::open(base)?;
        let mut transaction = Transaction::default();
        for change in &self.changes {
            let path = &change.path;
            let (old, new) = direction(change);
            let is_as_expected = match old {
                Some(old) => old.content()?.is_in(path),
                None => !is_taken(path),
            };
            if !is_as_expected {
                return Err(changed_meanwhile(path));
            }
            match new {
                Some(new) => transaction.add(path.clone(), new.content()?),
                None => transaction.remove(path.clone()),
            }
        }
        transaction.commit_to(journal, Overwrite::Yes, &Cancel::default())
    }
}

pub(super) fn changed_meanwhile(path: &Path) -> anyhow::Error {
    fault_at(
        path,
        "it has changed on disk meanwhile, so nothing was written",
        "look at what it holds now, and make your change again",
    )
}
