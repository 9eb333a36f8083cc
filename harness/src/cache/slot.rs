//! The part of the cache that belongs to one source, and how it is kept from growing.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Digest;
use crate::files::{Root, entries};
use crate::sys;

/// How many of each kind of entry a slot keeps, by the start of its name.
const KEPT: [(&str, usize); 3] = [("build-", 6), ("record-", 6), ("passes-", 4)];
/// In the list of untidy slots: a slot is new, so others may have lost their sources.
const SWEEP: &str = "*";

pub struct Slot<'a> {
    root: &'a Root,
    source: &'a Path,
    folder: PathBuf,
}

impl<'a> Slot<'a> {
    pub fn of(root: &'a Root, source: &'a Path) -> Self {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name
            .chars()
            .filter(|&c| c.is_ascii_alphanumeric() || "-.".contains(c))
            .take(40)
            .collect();
        let digest = Digest::of_bytes(&sys::path_bytes(source)).to_string();
        Self { root, source, folder: slots(root).join(format!("{name}-{}", &digest[..10])) }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.create()?;
        if !self.path(name).exists() {
            self.note_growth();
        }
        save(&self.path(name), value)
    }

    /// Makes a new folder for the build with this key.
    pub fn new_build(&self, key: Digest) -> io::Result<PathBuf> {
        self.create()?;
        self.note_growth();
        let folder = self.path(format!("build-{key}-{:08x}", fastrand::u32(..)));
        fs::create_dir(&folder).map(|()| folder)
    }

    fn note_growth(&self) {
        note_untidy(self.root, &self.folder.file_name().unwrap_or_default().to_string_lossy());
    }

    fn create(&self) -> io::Result<()> {
        let label = self.path("source");
        if fs::read(&label).is_ok_and(|path| path == self.source.as_os_str().as_encoded_bytes()) {
            return Ok(());
        }
        note_untidy(self.root, SWEEP);
        for stray_file in
            [&slots(self.root), &self.folder].into_iter().filter(|folder| folder.is_file())
        {
            remove(stray_file);
        }
        fs::create_dir_all(&self.folder)?;
        replace(&label, self.source.as_os_str().as_encoded_bytes())
    }
}

/// `None` if the record is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = postcard::take_from_bytes::<Digest>(&bytes).ok()?;
    (checksum == Digest::of_bytes(body)).then(|| postcard::from_bytes(body).ok())?
}

pub fn save(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    let checksum = postcard::to_stdvec(&Digest::of_bytes(&body)).map_err(io::Error::other)?;
    replace(path, &[checksum, body].concat())
}

/// A reader sees the old content or the new, never a mixture.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    // Renaming over a file would make ext4 write the new one out at once.
    remove(path);
    file.persist(path).map(drop).map_err(|error| error.error)
}

fn note_untidy(root: &Root, name: &str) {
    let list = File::options().create(true).append(true).open(untidy_list(root));
    let _ = list.and_then(|mut list| list.write_all(format!("{name}\n").as_bytes()));
}

pub fn is_untidy(root: &Root) -> bool {
    untidy_list(root).exists()
}

/// Only for a harness that is alone.
pub fn tidy(root: &Root) {
    let list =
        String::from_utf8_lossy(&fs::read(untidy_list(root)).unwrap_or_default()).into_owned();
    remove(&untidy_list(root));
    let names: BTreeSet<_> = list.lines().collect();
    for name in names.iter().filter_map(|name| Path::new(name).file_name()) {
        let mut newest_first = entries(slots(root).join(name));
        newest_first.sort_by_cached_key(|path| {
            Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        for (prefix, count) in KEPT {
            let is_of_kind = |path: &&PathBuf| {
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
            };
            newest_first.iter().filter(is_of_kind).skip(count).for_each(|old| remove(old));
        }
    }
    if names.contains(SWEEP) {
        sweep(root);
    }
}

fn untidy_list(root: &Root) -> PathBuf {
    root.cache().join("untidy")
}

/// Removes the slots whose source is gone.
fn sweep(root: &Root) {
    for slot in fs::read_dir(slots(root)).into_iter().flatten().flatten() {
        if fs::read(slot.path().join("source"))
            .is_ok_and(|source| !root.join(sys::path_from_bytes(source)).exists())
        {
            remove(&slot.path());
        }
    }
}

fn slots(root: &Root) -> PathBuf {
    root.cache().join("cache")
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
