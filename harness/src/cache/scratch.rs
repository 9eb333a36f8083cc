//! A folder for the temporary files of one piece of work.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::Cache;
use crate::message::At;
use crate::process::anonymous_file;
use crate::units::Bytes;

/// Making a folder costs as much as running a tiny case, so a dropped one is used again.
pub struct Scratch<'a> {
    cache: &'a Cache,
    folder: PathBuf,
}

impl Cache {
    /// A file with no name, at its start. It is in memory unless it is large.
    pub fn temporary_copy(&self, content: impl Read) -> io::Result<File> {
        const IN_MEMORY: Bytes = Bytes::mib(128);
        let (mut content, mut file) =
            (BufReader::with_capacity(64 << 10, content), anonymous_file()?);
        if io::copy(&mut content.by_ref().take(IN_MEMORY.0), &mut file)? == IN_MEMORY.0 {
            file.rewind()?;
            let mut start =
                std::mem::replace(&mut file, tempfile::tempfile_in(self.scratch_folder())?);
            io::copy(&mut start, &mut file)?;
            io::copy(&mut content, &mut file)?;
        }
        file.rewind()?;
        Ok(file)
    }

    pub fn scratch(&self) -> Result<Scratch<'_>> {
        let spare = self.spare_folders.lock().expect("no thread panics").pop();
        let new = || TempDir::with_prefix_in("", self.scratch_folder()).map(TempDir::keep);
        let folder = spare.map_or_else(new, Ok).at(self.scratch_folder())?;
        Ok(Scratch { cache: self, folder })
    }
}

impl Scratch<'_> {
    /// An absolute path, at which earlier work may have left a file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path(name);
        match fs::read_dir(&folder).map(|mut entries| entries.next()) {
            Ok(None) => return Ok(folder),
            // A program can make its files undeletable, but they can still be moved aside.
            _ if folder.exists() && fs::remove_dir_all(&folder).is_err() => {
                fs::rename(&folder, self.path(&fastrand::u64(..).to_string())).at(&folder)?;
            }
            _ => {}
        }
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(folder)
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        let folder = std::mem::take(&mut self.folder);
        self.cache.spare_folders.lock().expect("no thread panics").push(folder);
    }
}
