//! All writing of users' files. Each file appears whole or not at all, and replaces nothing unless
//! the user asks for that.

mod case;
mod names;
mod new_file;
pub mod scaffold;
mod shape;
pub mod template;
mod text_format;
mod transaction;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Error, Result};

use crate::message::{At, fault, path_text};
use crate::sys::{self, Readers};
pub use case::{CaseFolder, CaseName, NewCase, add_case};
pub use names::{check_name, slug};
pub use shape::add_shape;
pub use transaction::{Content, Transaction};

/// Whether a write may replace a file that exists.
#[derive(Clone, Copy, PartialEq)]
pub enum Overwrite {
    No,
    Yes,
}

impl Overwrite {
    /// What the flag `--force` asks for.
    pub fn if_forced(force: bool) -> Self {
        if force { Self::Yes } else { Self::No }
    }
}

/// Writes one file, and any folders above it that are missing.
pub fn create(path: &Path, content: &[u8], overwrite: Overwrite) -> Result<()> {
    create_for(Readers::Usual, path, content, overwrite)
}

/// Does what [`create`] does, and chooses who may read the file.
pub fn create_for(
    readers: Readers,
    path: &Path,
    content: &[u8],
    overwrite: Overwrite,
) -> Result<()> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder).at(folder)?;
    // The content is written under a temporary name, so that the file never exists half written.
    let mut file = sys::temporary_file_in(folder, readers).at(path)?;
    file.write_all(content).at(path)?;
    let renamed = match overwrite {
        Overwrite::Yes => file.persist(path),
        Overwrite::No => file.persist_noclobber(path),
    };
    match renamed {
        Ok(_) => Ok(()),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
            Err(already_exists(path))
        }
        Err(failure) => Err(failure.error).at(path),
    }
}

/// Whether anything has this path. Unlike with [`Path::exists`], a dangling link counts.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn already_exists(path: &Path) -> Error {
    let cause = format!("{} already exists", path_text(path));
    fault(cause, "choose another name, or replace it with --force")
}
