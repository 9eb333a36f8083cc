//! Keeps `judge clean`, and the removal of old builds, away from harnesses that are at work.
//!
//! Each harness holds a shared lock on one file. `clean` deletes that file last, so whoever was
//! waiting for the lock checks afterwards that its file is still the one at that path.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Digest, GITIGNORE, remove};
use crate::files::read_whole;
use crate::message::{At, fault, path_text};
use crate::sys::{self, Stamp};

/// How often to try for the lock. A retry is needed only if `judge clean` deleted the folder
/// meanwhile.
const ATTEMPTS: usize = 100;

/// Creates the cache's folder if need be, and takes a shared lock on it. If no other harness is at
/// work, this first calls `if_alone`, with all others kept out.
pub fn acquire_shared(folder: &Path, if_alone: impl Fn()) -> io::Result<File> {
    check_links(folder)?;
    for _ in 0..ATTEMPTS {
        let opened = fs::create_dir_all(folder).and_then(|()| open_lock(folder));
        let lock = match opened {
            Ok(lock) => lock,
            Err(error) if may_be_due_to_clean(&error, folder) => continue,
            Err(error) => return Err(error),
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

/// Returns true if the error is one that comes when the folder is deleted as we create it.
fn may_be_due_to_clean(error: &io::Error, folder: &Path) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists) && !folder.is_file()
}

/// Gives up a shared lock, and tries for an exclusive one. Returns true if no other harness is at
/// work. Others are then kept out until the lock is dropped.
pub fn try_make_exclusive(folder: &Path, lock: &File) -> bool {
    let _ = lock.unlock();
    lock.try_lock().is_ok() && is_current(folder, lock)
}

/// Takes the lock of a cache that we are not using, unless another harness is at work there.
pub fn try_exclusive(folder: &Path) -> Option<File> {
    let lock = open_lock(folder).ok()?;
    try_make_exclusive(folder, &lock).then_some(lock)
}

/// Whether a harness has made this folder as a cache.
pub fn is_cache(folder: &Path) -> bool {
    lock_path(folder).is_file()
}

/// Deletes the cache's folder, unless another harness is using it.
pub fn clean(folder: &Path) -> Result<()> {
    if check_links(folder).is_err() {
        // Only the link is removed, and not what it leads to.
        return fs::remove_file(folder).at(folder);
    }
    let lock = match open_lock(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => opened.at(folder)?,
    };
    if lock.try_lock().is_err() {
        let cause = format!("another `judge` is using {}/", path_text(folder));
        return Err(fault(cause, "let it finish first"));
    }
    if !is_current(folder, &lock) {
        // Another `judge clean` has just done the job.
        return Ok(());
    }
    remove_all_but_lock(folder)?;
    let lock_path = lock_path(folder);
    fs::remove_file(&lock_path).at(&lock_path)?;
    drop(lock);
    // This fails if another harness has just started to use the folder.
    let _ = fs::remove_dir(folder);
    Ok(())
}

/// Empties a cache that was not made on this machine, and marks it as ours.
///
/// A cache that came with the workspace, as in a stranger's zip file, may hold links to anywhere.
/// Nobody can forge the mark, because it depends on the change time of the lock file.
pub fn empty_if_foreign(folder: &Path) {
    let mark_path = folder.join("mark");
    let lock_stamp = Stamp::of(lock_path(folder)).ok();
    let own_mark = Digest::of(&lock_stamp).to_string();
    if has_content(&mark_path, &own_mark) {
        return;
    }
    if remove_all_but_lock(folder).is_ok() {
        let _ = fs::write(mark_path, own_mark);
    }
}

/// Fails if the folder is a link to something that is not a cache, and removes a link that is in
/// the lock file's place. A link may put the cache on another disk, but must not make us take some
/// other folder for the cache.
fn check_links(folder: &Path) -> io::Result<()> {
    if folder.is_symlink() && !is_empty_or_cache(folder) {
        return Err(io::Error::other(
            "it is a link to something that is no cache; `judge clean` removes the link",
        ));
    }
    let lock_path = lock_path(folder);
    if lock_path.is_symlink() {
        fs::remove_file(lock_path)?;
    }
    Ok(())
}

fn is_empty_or_cache(folder: &Path) -> bool {
    let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if is_empty {
        return true;
    }
    lock_path(folder).is_file() && has_content(&folder.join(".gitignore"), GITIGNORE)
}

fn has_content(file: &Path, expected: &str) -> bool {
    read_whole(file).is_ok_and(|content| content == expected.as_bytes())
}

fn remove_all_but_lock(folder: &Path) -> Result<()> {
    let lock_path = lock_path(folder);
    for entry in fs::read_dir(folder).at(folder)?.flatten() {
        let path = entry.path();
        if path == lock_path {
            continue;
        }
        // The process that precompiles a header takes no lock, and may add a file to a folder while
        // we remove it. So a removal that fails is tried once more.
        let removed = remove(&path).or_else(|_| remove(&path));
        if let Err(error) = removed {
            return Err(fault(
                format!("cannot remove {}: {error}", path_text(&path)),
                "if a header is being precompiled in the background, try again in a few seconds",
            ));
        }
    }
    Ok(())
}

fn lock_path(folder: &Path) -> PathBuf {
    folder.join("lock")
}

fn open_lock(folder: &Path) -> io::Result<File> {
    File::options().create(true).append(true).read(true).open(lock_path(folder))
}

/// Returns true if the file that we have open is still the folder's lock file.
fn is_current(folder: &Path, lock: &File) -> bool {
    sys::is_same_file(lock, &lock_path(folder))
}
