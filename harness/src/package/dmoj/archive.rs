//! Unpacks the archive of a DMOJ problem into the cache, so that its cases are ordinary files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::InitYml;
use crate::cache::{Cache, Digest, Slot};
use crate::files::archive::Archive;
use crate::files::entries;
use crate::message::{At, path_text};
use crate::package::yaml::scalar;
use crate::package::{Request, path_inside};
use crate::sys::Stamp;

/// Returns the folder that holds the files of the problem's archive, and unpacks them if need be.
/// There is no such folder if the problem names no archive, or if the archive is absent.
pub fn unpacked_folder(init: &InitYml, request: &Request) -> Result<Option<PathBuf>> {
    let Some(name) = scalar(&init.top["archive"]) else {
        return Ok(None);
    };
    let archive = path_inside(init.folder, &name, init.file)?;
    if !archive.exists() {
        return Ok(None);
    }
    unpack_once(&archive, request).map(Some)
}

/// Unpacks an archive, unless the cache has this version of it, and returns the folder.
fn unpack_once(archive: &Path, request: &Request) -> Result<PathBuf> {
    // Opening the cache marks it as the harness's own. If it had no mark, the next command to open
    // it would empty it, along with the unpacked files.
    let _cache = Cache::open(request.root)?;
    let slot = Slot::of(request.root, archive);
    let all_versions = slot.path("unpacked");
    let version = Digest::of(&Stamp::of(archive).at(archive)?);
    let folder = all_versions.join(version.to_string());
    if folder.exists() {
        return Ok(folder);
    }

    slot.save("archive", &()).at(&folder)?;
    for stale in entries(&all_versions) {
        // A stale folder that cannot be removed only wastes space.
        let _ = fs::remove_dir_all(stale);
    }
    // Another command may be reading the same problem, so the folder must appear all at once.
    let temporary = tempfile::tempdir_in(slot.path("")).at(&folder)?;
    Archive::open(archive)?
        .unpack(temporary.path(), request.cancel)
        .with_context(|| path_text(archive))?;
    let moved =
        fs::create_dir_all(&all_versions).and_then(|()| fs::rename(temporary.path(), &folder));
    // The move also fails if that other command finished first, which is just as good.
    if moved.is_err() && !folder.exists() {
        moved.at(&folder)?;
    }
    Ok(folder)
}
