//! Keeps folders that are made from one of the user's files, such as an unpacked archive.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Cache, Digest, Slot};
use crate::files::{Root, entries};
use crate::message::At;

/// Returns the folder that holds what this version of `original` unpacks to. If the cache lacks it,
/// `fill` is called to write the files into an empty folder.
pub fn derived_folder(
    root: &Root,
    original: &Path,
    version: Digest,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    // Opening the cache marks it as the harness's own. If it had no mark, the next command to open
    // it would empty it, along with these files.
    let _cache = Cache::open(root)?;
    let slot = Slot::of(root, original);
    let all_versions = slot.path("unpacked");
    let folder = all_versions.join(version.to_string());
    if folder.exists() {
        return Ok(folder);
    }

    slot.save("archive", &()).at(&folder)?;
    for stale in entries(&all_versions).into_iter().filter(|other| *other != folder) {
        // A stale folder that cannot be removed only wastes space.
        let _ = fs::remove_dir_all(stale);
    }
    // Another command may be reading the same problem, so the folder must appear all at once.
    let temporary = tempfile::tempdir_in(slot.path("")).at(&folder)?;
    fill(temporary.path())?;
    let moved =
        fs::create_dir_all(&all_versions).and_then(|()| fs::rename(temporary.path(), &folder));
    // The move also fails if that other command finished first, which is just as good.
    if moved.is_err() && !folder.exists() {
        moved.at(&folder)?;
    }
    Ok(folder)
}
