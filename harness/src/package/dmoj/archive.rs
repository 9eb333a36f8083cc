//! Unpacks the archive of a DMOJ problem into the cache, so that its cases are ordinary files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::InitYml;
use crate::cache::{self, Digest};
use crate::files::archive::Archive;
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
    let version = Digest::of(&Stamp::of(&archive).at(&archive)?);
    let unpack = |folder: &Path| {
        Archive::open(&archive)?.unpack(folder, request.cancel).with_context(|| path_text(&archive))
    };
    cache::derived_folder(request.root, &archive, version, unpack).map(Some)
}
