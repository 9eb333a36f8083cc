//! The `.judge/` folder. Nothing in it is trusted: what is damaged or missing is made again.
//!
//! ```text
//! lock          shared by the harnesses at work
//! run/*/        scratch space, one folder for each of them
//! cache/SLOT/   all that is remembered about one source: builds, passes, failing outputs
//! ```

mod fingerprint;
mod scratch;
mod slot;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::message::{At, fault};
use crate::sys;
use crate::units::Bytes;
pub use fingerprint::{Digest, Fingerprint, Tracked};
pub use scratch::Scratch;
pub use slot::{Slot, load, save};

pub const FOLDER: &str = ".judge";

pub struct Cache {
    scratch: TempDir,
    /// Folders within it that were used before, and are free again.
    spare_folders: Mutex<Vec<PathBuf>>,
    _lock: File,
}

impl Cache {
    pub fn open() -> Result<Self> {
        Self::try_open().map_err(|error| {
            fault(
                format!("cannot write to {FOLDER}/: {error}"),
                "check the free disk space and the folder's permissions",
            )
        })
    }

    fn try_open() -> std::io::Result<Self> {
        let folder = std::path::absolute(FOLDER)?;
        let (runs, ignore) = (folder.join("run"), folder.join(".gitignore"));
        fs::create_dir_all(&runs)?;
        if !ignore.metadata().is_ok_and(|file| file.len() > 0) {
            fs::write(ignore, "*\n")?;
        }
        let lock = lock_file()?;
        if lock.try_lock().is_ok() {
            // No other harness is at work, so these were left by one that was killed.
            for abandoned in fs::read_dir(&runs)?.flatten() {
                let _ = fs::remove_dir_all(abandoned.path());
            }
        }
        lock.lock_shared()?;
        Ok(Self {
            scratch: TempDir::with_prefix_in("", runs)?,
            spare_folders: Mutex::default(),
            _lock: lock,
        })
    }

    /// Removed when the harness ends or, if it is killed, when the next one starts.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Until the result is dropped, other harnesses that ask for the same name wait.
    pub fn take_turn(&self, name: &str) -> Result<File> {
        let path = Path::new(FOLDER).join(format!("{name}.lock"));
        File::create(&path).and_then(|file| file.lock().map(|()| file)).at(&path)
    }

    /// Whether a failure to write may be due to the disk and not to the writer.
    pub fn is_disk_full(&self) -> bool {
        sys::free_space(self.scratch.path()).is_some_and(|free| free < Bytes::kib(64))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        slot::sweep();
    }
}

pub fn clean() -> Result<()> {
    if !Path::new(FOLDER).exists() {
        return Ok(());
    }
    let lock = lock_file().at(FOLDER)?;
    if lock.try_lock().is_err() {
        return Err(fault(format!("another `judge` is using {FOLDER}/"), "let it finish first"));
    }
    fs::remove_dir_all(FOLDER).with_context(|| format!("cannot remove {FOLDER}/"))
}

fn lock_file() -> std::io::Result<File> {
    File::options().create(true).append(true).read(true).open(Path::new(FOLDER).join("lock"))
}
