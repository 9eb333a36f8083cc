//! The `.judge/` folder, or its like in the user's cache folder for loose files. Nothing in it is
//! trusted: what is damaged or missing is made again.
//!
//! ```text
//! lock          the file that every running harness holds a shared lock on
//! mark          shows that the folder was made on this machine
//! untidy        lists the slots that have grown since garbage was last collected
//! run/*/        scratch space, with one folder for each running harness
//! cache/SLOT/   all that is remembered about one source: builds, passes, failing outputs
//! ```

mod derived;
mod fingerprint;
mod gc;
mod lock;
pub mod outbox;
mod record;
mod scratch;
mod slot;
mod tracked;
mod user_cache;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use tempfile::TempDir;

use crate::files::{Root, user_folders};
use crate::message::{At, fault, path_text};
use crate::sys;
use crate::units::Bytes;
pub use derived::derived_folder;
pub use fingerprint::{Digest, Fingerprint};
pub use record::{load, save};
pub use scratch::Scratch;
pub use slot::Slot;
pub use tracked::Tracked;

/// The content of the cache's `.gitignore`, which hides the whole folder from git.
const GITIGNORE: &str = "*\n";
/// The folder for precompiled headers.
const HEADERS: &str = "headers";

/// A workspace's cache, open for use. While this lives, `judge clean` cannot delete it.
pub struct Cache {
    root: Root,
    /// This harness's own folder in `run/`.
    scratch: TempDir,
    /// The folders in `scratch` that a [`Scratch`] has used, and that are free again.
    free_folders: Mutex<Vec<PathBuf>>,
    lock: File,
}

impl Cache {
    /// Opens the workspace's cache, and creates it if there is none.
    pub fn open(root: &Root) -> Result<Self> {
        Self::try_open(root).map_err(|error| {
            let cause = format!("cannot write to {}/: {error}", path_text(root.cache()));
            fault(cause, "check the free disk space and the folder's permissions")
        })
    }

    fn try_open(root: &Root) -> io::Result<Self> {
        let folder = root.cache();
        let absolute_folder = root.absolute().join(&folder);
        let runs = absolute_folder.join("run");
        let lock = lock::acquire_shared(&folder, || {
            lock::empty_if_foreign(&folder);
            remove_abandoned_runs(&runs);
        })?;
        fs::create_dir_all(&runs)?;

        let gitignore = absolute_folder.join(".gitignore");
        let has_gitignore = gitignore.metadata().is_ok_and(|file| file.len() > 0);
        if !has_gitignore {
            fs::write(gitignore, GITIGNORE)?;
        }
        Ok(Self {
            root: root.clone(),
            scratch: TempDir::with_prefix_in("", runs)?,
            free_folders: Mutex::default(),
            lock,
        })
    }

    /// Returns the workspace that the cache belongs to.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Returns a folder for temporary files. It is removed when the harness ends or, if the harness
    /// is killed, when the next one starts.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Takes the lock with this name. Others that ask for it wait until the result is dropped.
    pub fn lock_named(&self, name: &str) -> Result<File> {
        let path = self.root.cache().join(format!("{name}.lock"));
        let file = File::create(&path).at(&path)?;
        file.lock().at(&path)?;
        Ok(file)
    }

    /// Returns an error if a program may have failed because the disk is full, or because its own
    /// folder in the cache was deleted.
    pub fn check_storage(&self, stderr: &[u8], own_folder: &Path) -> Result<()> {
        if !own_folder.exists() {
            let cause =
                format!("{}/ was removed while it was in use", path_text(self.root.cache()));
            return Err(fault(cause, "run the command again"));
        }
        if self.seems_out_of_space(stderr) {
            let help = "free some space; `judge clean` empties the cache";
            return Err(fault("the disk is full", help));
        }
        Ok(())
    }

    fn seems_out_of_space(&self, stderr: &[u8]) -> bool {
        const SURE_SIGNS: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
        const VAGUE_SIGNS: [&str; 3] = ["signal", "Input/output error", "output stream"];
        if contains_any(stderr, &SURE_SIGNS) {
            return true;
        }
        let Some(free) = sys::free_space(self.scratch_folder()) else {
            return false;
        };
        if contains_any(stderr, &VAGUE_SIGNS) {
            // A linker that maps its output dies of a signal, and its output is then deleted. So
            // there may be a fair amount of free space again.
            free < Bytes::mib(256)
        } else {
            free < Bytes::kib(64)
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // Another harness may be running an old build, so garbage is left to the last one to end.
        if gc::is_needed(&self.root) && lock::try_make_exclusive(&self.root.cache(), &self.lock) {
            gc::collect(&self.root);
            let _ = self.lock.unlock();
            if let Some(folder) = self.root.user_cache() {
                user_cache::trim_if_due(folder);
            }
        }
    }
}

/// The absolute path of the folder for precompiled headers. All loose files share one.
pub fn headers_folder(root: &Root) -> PathBuf {
    match root.user_cache() {
        Some(folder) => folder.join(HEADERS),
        None => root.absolute().join(root.cache()).join(HEADERS),
    }
}

/// Deletes a workspace's cache, and all that is in the user's cache folder. A cache that another
/// harness is using stays, which is an error unless it is some other folder's.
pub fn clean(root: &Root) -> Result<()> {
    if let Some(folder) = root.user_cache() {
        return user_cache::clean(folder);
    }
    if let Ok(folder) = user_folders::cache() {
        let _ = user_cache::clean(&folder);
    }
    lock::clean(&root.cache())
}

/// Removes the scratch folders of harnesses that were killed. No other harness may be running.
fn remove_abandoned_runs(runs: &Path) {
    let Ok(entries) = fs::read_dir(runs) else {
        return;
    };
    for entry in entries.flatten() {
        let _ = fs::remove_dir_all(entry.path());
    }
}

/// Removes a file, a link, or a folder with all that is in it.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}

fn contains_any(text: &[u8], phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| memchr::memmem::find(text, phrase.as_bytes()).is_some())
}
