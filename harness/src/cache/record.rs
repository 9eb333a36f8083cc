//! Saves a value in a file of the cache, and loads it again.
//!
//! A record is a checksum and then the value, both in `postcard`'s format.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::{Digest, remove};

/// Loads a record. Returns `None` if it is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = postcard::take_from_bytes::<Digest>(&bytes).ok()?;
    if checksum != Digest::of_bytes(body) {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// Saves a record, in place of whatever is at that path.
pub fn save(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    let checksum = postcard::to_stdvec(&Digest::of_bytes(&body)).map_err(io::Error::other)?;
    replace_file(path, &[checksum, body].concat())
}

/// Writes a file aside and then renames it, so that a reader never sees it half written.
pub(super) fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    // Renaming over a file would make ext4 write the new one out at once.
    let _ = remove(path);
    file.persist(path)?;
    Ok(())
}
