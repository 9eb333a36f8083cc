//! The part of the cache that belongs to one source.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Digest, gc, record, remove};
use crate::files::Root;
use crate::sys;

/// The folder of a cache that holds its slots.
pub(super) const SLOTS: &str = "cache";
/// The file in each slot that holds the path of the slot's source.
pub(super) const SOURCE_LABEL: &str = "source";
/// How many characters of the source's name go into the name of its slot.
const NAME_LENGTH: usize = 40;
/// How many digits of the hash of the source's path go into the name of its slot.
const HASH_LENGTH: usize = 10;

/// The folder that holds all that is remembered about one source. It is created on first use.
pub struct Slot<'a> {
    root: &'a Root,
    source: &'a Path,
    folder: PathBuf,
}

impl<'a> Slot<'a> {
    /// Returns the slot of a source. This does not touch the disk.
    pub fn of(root: &'a Root, source: &'a Path) -> Self {
        Self { root, source, folder: slots_folder(root).join(slot_name(source)) }
    }

    /// Returns the path of an entry in the slot.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Saves a record in the slot, from where [`super::load`] can read it.
    pub fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.create()?;
        let path = self.path(name);
        if !path.exists() {
            self.note_growth();
        }
        record::save(&path, value)
    }

    /// Makes a new folder for the build with this key.
    pub fn new_build(&self, key: Digest) -> io::Result<PathBuf> {
        self.create()?;
        self.note_growth();
        let folder = self.path(format!("build-{key}-{:08x}", fastrand::u32(..)));
        fs::create_dir(&folder)?;
        Ok(folder)
    }

    fn note_growth(&self) {
        let name = self.folder.file_name().unwrap_or_default();
        gc::note_grown_slot(self.root, &name.to_string_lossy());
    }

    /// Makes the slot's folder and its label, unless they are there already.
    fn create(&self) -> io::Result<()> {
        let label = self.path(SOURCE_LABEL);
        let source = self.source.as_os_str().as_encoded_bytes();
        if fs::read(&label).is_ok_and(|content| content == source) {
            return Ok(());
        }
        gc::note_new_slot(self.root);
        for folder in [&slots_folder(self.root), &self.folder] {
            // A damaged cache may have a file where a folder belongs.
            if folder.is_file() {
                let _ = remove(folder);
            }
        }
        fs::create_dir_all(&self.folder)?;
        record::replace_file(&label, source)
    }
}

/// Returns the folder that holds all the slots.
pub(super) fn slots_folder(root: &Root) -> PathBuf {
    root.cache().join(SLOTS)
}

/// Names a slot. The source's name is there for people, and the hash of its path makes it unique.
fn slot_name(source: &Path) -> String {
    let file_name = source.file_name().unwrap_or_default().to_string_lossy();
    let is_safe = |&c: &char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
    let safe_name: String = file_name.chars().filter(is_safe).take(NAME_LENGTH).collect();
    let hash = Digest::of_bytes(&sys::path_bytes(source)).to_string();
    format!("{safe_name}-{}", &hash[..HASH_LENGTH])
}
