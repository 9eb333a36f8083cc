//! Temporary files and folders, in this harness's own part of the cache.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::Cache;
use crate::message::At;
use crate::process::anonymous_file;
use crate::units::Bytes;

/// The size from which a temporary copy is kept on disk, and not in memory.
const LARGEST_IN_MEMORY: Bytes = Bytes::mib(128);
const READ_SIZE: usize = 64 << 10;

/// A folder for the temporary files of one piece of work.
///
/// Making a folder costs as much as running a tiny case. So when this is dropped, the folder is not
/// removed, but kept for the next piece of work.
pub struct Scratch<'a> {
    cache: &'a Cache,
    folder: PathBuf,
}

impl Cache {
    /// Copies `content` to a file with no name, and returns that file ready to be read.
    pub fn temporary_copy(&self, content: impl Read) -> io::Result<File> {
        let mut content = BufReader::with_capacity(READ_SIZE, content);
        let mut in_memory = anonymous_file()?;
        let copied = io::copy(&mut content.by_ref().take(LARGEST_IN_MEMORY.0), &mut in_memory)?;
        in_memory.rewind()?;
        if copied < LARGEST_IN_MEMORY.0 {
            return Ok(in_memory);
        }

        let mut on_disk = tempfile::tempfile_in(self.scratch_folder())?;
        io::copy(&mut in_memory, &mut on_disk)?;
        io::copy(&mut content, &mut on_disk)?;
        on_disk.rewind()?;
        Ok(on_disk)
    }

    /// Returns a folder that nothing else is using.
    pub fn scratch(&self) -> Result<Scratch<'_>> {
        let free_folder = self.free_folders.lock().expect("no thread panics").pop();
        let folder = match free_folder {
            Some(folder) => folder,
            None => {
                let parent = self.scratch_folder();
                TempDir::with_prefix_in("", parent).at(parent)?.keep()
            }
        };
        Ok(Scratch { cache: self, folder })
    }
}

impl Scratch<'_> {
    /// Returns an absolute path in the folder. Earlier work may have left a file there.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes sure that there is an empty folder with this name, and returns its absolute path.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path(name);
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        if is_empty {
            return Ok(folder);
        }
        if folder.exists() && fs::remove_dir_all(&folder).is_err() {
            // A program can make its files undeletable, but they can still be moved aside.
            let aside = self.path(&fastrand::u64(..).to_string());
            fs::rename(&folder, aside).at(&folder)?;
        }
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(folder)
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        let folder = std::mem::take(&mut self.folder);
        self.cache.free_folders.lock().expect("no thread panics").push(folder);
    }
}
