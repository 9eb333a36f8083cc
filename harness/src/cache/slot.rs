//! The part of the cache that belongs to one source, and how it is kept from growing.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Digest, FOLDER};
use crate::files::entries;
use crate::sys;

/// Slots pile up only as fast as new ones are made, so only a new one calls for a sweep.
static NEEDS_SWEEP: AtomicBool = AtomicBool::new(false);

pub struct Slot<'a> {
    source: &'a Path,
    folder: PathBuf,
}

impl<'a> Slot<'a> {
    const BUILDS_KEPT: usize = 6;

    pub fn of(source: &'a Path) -> Self {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name
            .chars()
            .filter(|&c| c.is_ascii_alphanumeric() || "-.".contains(c))
            .take(40)
            .collect();
        let digest = Digest::of_bytes(source.as_os_str().as_encoded_bytes()).to_string();
        Self { source, folder: slots().join(format!("{name}-{}", &digest[..10])) }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.create()?;
        save(&self.path(name), value)
    }

    /// Makes a new folder for the build with this key, and removes the oldest builds.
    pub fn new_build(&self, key: Digest) -> io::Result<PathBuf> {
        self.create()?;
        self.keep_newest("build-", Self::BUILDS_KEPT - 1);
        self.keep_newest("record-", Self::BUILDS_KEPT - 1);
        let folder = self.path(format!("build-{key}-{:08x}", fastrand::u32(..)));
        fs::create_dir(&folder).map(|()| folder)
    }

    /// Of the entries whose names start so, removes all but the newest few.
    pub fn keep_newest(&self, prefix: &str, count: usize) {
        let mut paths = entries(&self.folder);
        paths.retain(|path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
        });
        paths.sort_by_cached_key(|path| {
            Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        paths.iter().skip(count).for_each(|old| remove(old));
    }

    fn create(&self) -> io::Result<()> {
        let label = self.path("source");
        if fs::read(&label).is_ok_and(|path| path == self.source.as_os_str().as_encoded_bytes()) {
            return Ok(());
        }
        NEEDS_SWEEP.store(true, Relaxed);
        for stray_file in [&slots(), &self.folder].into_iter().filter(|folder| folder.is_file()) {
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

/// Removes the slots whose source is gone.
pub fn sweep() {
    if !NEEDS_SWEEP.swap(false, Relaxed) {
        return;
    }
    for slot in fs::read_dir(slots()).into_iter().flatten().flatten() {
        if fs::read(slot.path().join("source"))
            .is_ok_and(|source| !sys::path_from_bytes(source).exists())
        {
            remove(&slot.path());
        }
    }
}

fn slots() -> PathBuf {
    Path::new(FOLDER).join("cache")
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
