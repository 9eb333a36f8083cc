//! Opens only plain files: a pipe would make us wait for ever, and a device never ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use crate::message::{At, fault_at};
use crate::sys::{self, Links};
use crate::units::Bytes;

const LARGEST_WHOLE: Bytes = Bytes::mib(64);

/// With its size.
pub fn open_plain(path: &Path) -> Result<(File, Bytes)> {
    let file = sys::open_without_waiting(path, Links::Followed).at(path)?;
    match file.metadata().at(path)? {
        metadata if metadata.is_file() => Ok((file, Bytes(metadata.len()))),
        _ => Err(fault_at(path, "not a plain file", "check that it is the right file")),
    }
}

/// A source, a template or the like.
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let (file, size) = open_plain(path)?;
    let mut bytes = Vec::with_capacity(size.min(LARGEST_WHOLE).0 as usize);
    // Some files of the system are longer than they claim.
    file.take(LARGEST_WHOLE.0 + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > LARGEST_WHOLE.0 {
        return Err(fault_at(
            path,
            format!("larger than {LARGEST_WHOLE}"),
            "check that it is the right file",
        ));
    }
    Ok(bytes)
}

/// A file that a program was meant to write. A link does not count, since it could make us read
/// something on the program's behalf.
pub fn open_written(path: &Path) -> Option<File> {
    let file = sys::open_without_waiting(path, Links::Refused).ok()?;
    file.metadata().ok()?.is_file().then(|| sys::detached(file).ok())?
}

/// For one of many files that are written together, whose names were all different where they came from.
pub fn create_new(path: &Path) -> io::Result<File> {
    File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other(
            "another file has this name, or one that differs only in case; rename one of them",
        ),
        _ => error,
    })
}
