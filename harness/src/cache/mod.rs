//! The `.judge/` folder. Nothing in it is trusted: what is damaged or missing is made again.
//!
//! ```text
//! lock          shared by the harnesses at work
//! mark          shows that the folder was made here
//! untidy        the slots that have grown since they were last tidied
//! run/*/        scratch space, one folder for each of them
//! cache/SLOT/   all that is remembered about one source: builds, passes, failing outputs
//! ```

mod fingerprint;
mod lock;
mod scratch;
mod slot;
mod tracked;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use tempfile::TempDir;

use crate::files::Root;
use crate::message::{At, fault, path_text};
use crate::sys;
use crate::units::Bytes;
pub use fingerprint::{Digest, Fingerprint};
pub use scratch::Scratch;
pub use slot::{Slot, load, save};
pub use tracked::Tracked;

pub struct Cache {
    root: Root,
    scratch: TempDir,
    /// Folders within it that were used before, and are free again.
    spare_folders: Mutex<Vec<PathBuf>>,
    lock: File,
}

impl Cache {
    pub fn open(root: &Root) -> Result<Self> {
        Self::try_open(root).map_err(|error| {
            fault(
                format!("cannot write to {}/: {error}", path_text(root.cache())),
                "check the free disk space and the folder's permissions",
            )
        })
    }

    fn try_open(root: &Root) -> std::io::Result<Self> {
        let folder = root.absolute().join(root.cache());
        let (runs, ignore) = (folder.join("run"), folder.join(".gitignore"));
        let lock = lock::join(&root.cache(), || {
            lock::empty_if_foreign(&root.cache());
            // These were left by a harness that was killed.
            for abandoned in fs::read_dir(&runs).into_iter().flatten().flatten() {
                let _ = fs::remove_dir_all(abandoned.path());
            }
        })?;
        fs::create_dir_all(&runs)?;
        if !ignore.metadata().is_ok_and(|file| file.len() > 0) {
            fs::write(ignore, "*\n")?;
        }
        Ok(Self {
            root: root.clone(),
            scratch: TempDir::with_prefix_in("", runs)?,
            spare_folders: Mutex::default(),
            lock,
        })
    }

    /// The workspace that the cache belongs to.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Removed when the harness ends or, if it is killed, when the next one starts.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Until the result is dropped, other harnesses that ask for the same name wait.
    pub fn lock_named(&self, name: &str) -> Result<File> {
        let path = self.root.cache().join(format!("{name}.lock"));
        File::create(&path).and_then(|file| file.lock().map(|()| file)).at(&path)
    }

    /// An error if a program's failure may be due to the disk, or to the loss of its own folder.
    pub fn check_storage(&self, stderr: &[u8], own_folder: &Path) -> Result<()> {
        const SURE_SIGNS: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
        // A linker that maps its output dies of a signal, and then deletes what it had written.
        const VAGUE_SIGNS: [&str; 3] = ["signal", "Input/output error", "output stream"];
        let says = |signs: &[&str]| {
            signs.iter().any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some())
        };
        let has_less_than =
            |amount| sys::free_space(self.scratch.path()).is_some_and(|free| free < amount);
        if !own_folder.exists() {
            return Err(fault(
                format!("{}/ was removed while it was in use", path_text(self.root.cache())),
                "run the command again",
            ));
        }
        if says(&SURE_SIGNS)
            || has_less_than(Bytes::kib(64))
            || says(&VAGUE_SIGNS) && has_less_than(Bytes::mib(256))
        {
            return Err(fault(
                "the disk is full",
                "free some space; `judge clean` empties the cache",
            ));
        }
        Ok(())
    }
}

/// Deletes a workspace's cache, unless another harness is using it.
pub fn clean(root: &Root) -> Result<()> {
    lock::clean(&root.cache())
}

impl Drop for Cache {
    fn drop(&mut self) {
        // Another harness may be running an old build, so tidying is left to the last one out.
        if slot::is_untidy(&self.root) && lock::is_alone(&self.root.cache(), &self.lock) {
            slot::tidy(&self.root);
        }
    }
}
