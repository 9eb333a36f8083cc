//! Opens only plain files: a pipe would make us wait for ever, and a device never ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use crate::message::{At, fault_at};
use crate::sys::{self, Links, Readers};
use crate::units::Bytes;

/// The largest file that [`read_whole`] reads.
const LARGEST_WHOLE: Bytes = Bytes::mib(64);

/// Opens a plain file for reading, and returns it with its size.
pub fn open_plain(path: &Path) -> Result<(File, Bytes)> {
    let file = sys::open_without_waiting(path, Links::Followed).at(path)?;
    let metadata = file.metadata().at(path)?;
    if !metadata.is_file() {
        return Err(fault_at(path, "not a plain file", "check that it is the right file"));
    }
    Ok((file, Bytes(metadata.len())))
}

/// Reads the exact bytes of a file that should be small, such as a source or a template.
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let (file, size) = open_plain(path)?;
    let mut bytes = Vec::with_capacity(size.min(LARGEST_WHOLE).0 as usize);
    // Some files of the system are longer than they claim, so it is the bytes read that count.
    file.take(LARGEST_WHOLE.0 + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > LARGEST_WHOLE.0 {
        let cause = format!("larger than {LARGEST_WHOLE}");
        return Err(fault_at(path, cause, "check that it is the right file"));
    }
    Ok(bytes)
}

/// Opens a file that a program was meant to write, or returns `None` if there is no plain file at
/// that path. A link does not count, since it could make us read something on the program's behalf.
pub fn open_written(path: &Path) -> Option<File> {
    let file = sys::open_without_waiting(path, Links::Refused).ok()?;
    if !file.metadata().ok()?.is_file() {
        return None;
    }
    sys::detached(file).ok()
}

/// Creates one of many files that are copied or unpacked together. Their names were all different
/// where they came from, so if this one is taken, the error says that case may be the reason.
pub fn create_new(path: &Path, readers: Readers) -> io::Result<File> {
    match sys::create_new(path, readers) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(io::Error::other(
            "another file has this name, or one that differs only in case; rename one of them",
        )),
        result => result,
    }
}
