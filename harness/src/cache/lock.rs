//! Keeps `judge clean`, and the removal of old builds, away from harnesses that are at work.
//!
//! Each harness holds a shared lock on one file. `clean` deletes that file last, so whoever was
//! waiting for the lock checks afterwards that its file is still the one at that path.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Digest;
use crate::files::read_whole;
use crate::message::{At, fault, path_text};
use crate::sys::{self, Stamp};

/// Each one means that a whole `clean` came between two steps.
const ATTEMPTS: usize = 100;

/// Calls `if_alone` first if no other harness is at work.
pub fn join(folder: &Path, if_alone: impl Fn()) -> io::Result<File> {
    check_link(folder)?;
    for _ in 0..ATTEMPTS {
        let lock = match fs::create_dir_all(folder).and_then(|()| open(folder)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists)
                    && !folder.is_file() =>
            {
                continue;
            }
            lock => lock?,
        };
        if lock.try_lock().is_ok() && is_current(folder, &lock) {
            if_alone();
        }
        // Not every system turns an exclusive lock into a shared one.
        let _ = lock.unlock();
        lock.lock_shared()?;
        if is_current(folder, &lock) {
            return Ok(lock);
        }
    }
    Err(io::Error::other("it keeps being removed"))
}

/// If so, others are kept out until the lock is dropped.
pub fn is_alone(folder: &Path, lock: &File) -> bool {
    let _ = lock.unlock();
    lock.try_lock().is_ok() && is_current(folder, lock)
}

pub fn clean(folder: &Path) -> Result<()> {
    if check_link(folder).is_err() {
        return fs::remove_file(folder).at(folder);
    }
    let lock = match open(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        lock => lock.at(folder)?,
    };
    if lock.try_lock().is_err() {
        return Err(fault(
            format!("another `judge` is using {}/", path_text(folder)),
            "let it finish first",
        ));
    }
    if !is_current(folder, &lock) {
        return Ok(());
    }
    empty(folder)?;
    fs::remove_file(path(folder)).at(path(folder))?;
    drop(lock);
    // This fails if another harness has just moved in.
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// A cache that came with the workspace, as in a stranger's zip file, may hold links to anywhere.
/// Nobody can forge the mark of one made here, since that has its lock's change time in it.
pub fn empty_if_foreign(folder: &Path) {
    let (file, mark) = (folder.join("mark"), Digest::of(&Stamp::of(path(folder)).ok()).to_string());
    if !read_whole(&file).is_ok_and(|found| found == mark.as_bytes()) && empty(folder).is_ok() {
        let _ = fs::write(file, mark);
    }
}

/// A link may put the cache on another disk, but must not make some other folder the cache.
fn check_link(folder: &Path) -> io::Result<()> {
    let is_cache = || {
        folder.read_dir().is_ok_and(|mut inside| inside.next().is_none())
            || path(folder).is_file()
                && read_whole(&folder.join(".gitignore")).is_ok_and(|text| text == b"*\n")
    };
    if folder.is_symlink() && !is_cache() {
        return Err(io::Error::other(
            "it is a link to something that is no cache; `judge clean` removes the link",
        ));
    }
    if path(folder).is_symlink() { fs::remove_file(path(folder)) } else { Ok(()) }
}

/// Of all but the lock.
fn empty(folder: &Path) -> Result<()> {
    for entry in
        fs::read_dir(folder).at(folder)?.flatten().filter(|entry| entry.path() != path(folder))
    {
        let remove = || fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        // The process that precompiles a header takes no lock, and may add a file meanwhile.
        remove().or_else(|_| remove()).map_err(|error| {
            let help =
                "if a header is being precompiled in the background, try again in a few seconds";
            fault(format!("cannot remove {}: {error}", path_text(entry.path())), help)
        })?;
    }
    Ok(())
}

fn path(folder: &Path) -> PathBuf {
    folder.join("lock")
}

fn open(folder: &Path) -> io::Result<File> {
    File::options().create(true).append(true).read(true).open(path(folder))
}

fn is_current(folder: &Path, lock: &File) -> bool {
    sys::is_same_file(lock, &path(folder))
}
