//! Holds a job for the browser extension until a harness that listens on its port gives it out.
//!
//! That harness may be another process of the same user's, so the job is a private file in the user's
//! cache folder. Giving it out renames the file, and withdrawing it removes the file, so only one of
//! the two can succeed, and only once. Locks say who is alive, since they end with their process:
//!
//! ```text
//! outbox/port-27121       locked by the harness that serves this port
//! outbox/turn             locked while a job changes hands, as Windows lets two renames succeed
//! outbox/27121-XXXXXX/    one offer
//!     owner               locked by the harness that waits; the job of a killed one is dropped
//!     waiting             the job, which is renamed to `collected`
//! ```

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::files::{entries, read_whole, user_folders};
use crate::message::At;
use crate::sys::{self, Readers};

const TURN: &str = "turn";
const OWNER: &str = "owner";
const WAITING: &str = "waiting";
const COLLECTED: &str = "collected";

#[derive(Serialize, Deserialize)]
struct Job {
    /// The job expires even if its owner is suspended, or the machine sleeps.
    expires: SystemTime,
    text: String,
}

/// A job that waits for the extension. It is withdrawn when this is dropped.
pub struct Offer {
    _owner: File,
    folder: TempDir,
    expires: Instant,
}

impl Offer {
    pub fn new(port: u16, text: &str, expiry: Duration) -> Result<Self> {
        let outbox = create_outbox()?;
        let _turn = take_turn(&outbox)?;
        let folder = TempDir::with_prefix_in(format!("{port}-"), &outbox).at(&outbox)?;
        let owner = open_lock(&folder.path().join(OWNER))?;
        owner.lock().at(&outbox)?;

        let job = Job { expires: SystemTime::now() + expiry, text: text.to_owned() };
        let path = folder.path().join(WAITING);
        let mut file = sys::create_new(&path, Readers::OwnerOnly).at(&path)?;
        file.write_all(&serde_json::to_vec(&job)?).at(&path)?;
        Ok(Self { _owner: owner, folder, expires: Instant::now() + expiry })
    }

    pub fn is_collected(&self) -> bool {
        self.folder.path().join(COLLECTED).exists()
    }

    pub fn has_expired(&self) -> bool {
        Instant::now() >= self.expires
    }

    /// Withdraws the job if it is still waiting, and returns whether it had been collected.
    pub fn close(self) -> bool {
        let _turn = self.folder.path().parent().map(take_turn);
        let _ = fs::remove_file(self.folder.path().join(WAITING));
        self.is_collected()
    }
}

/// Tells other harnesses that this one listens on the port, until the file that is returned is dropped.
pub fn announce(port: u16) -> Result<File> {
    let outbox = create_outbox()?;
    let lock = open_lock(&lock_of_port(&outbox, port))?;
    lock.lock_shared().at(&outbox)?;
    Ok(lock)
}

/// Takes a job that waits at this port, if there is one. No call returns the same job again.
pub fn collect(port: u16) -> Option<String> {
    let outbox = outbox().ok()?;
    let _turn = take_turn(&outbox).ok()?;
    let prefix = format!("{port}-");
    for folder in entries(&outbox) {
        if !folder.file_name()?.to_string_lossy().starts_with(&prefix) {
            continue;
        }
        if !is_locked(&folder.join(OWNER)) {
            let _ = fs::remove_dir_all(&folder);
            continue;
        }
        let waiting = folder.join(WAITING);
        if let Ok(bytes) = read_whole(&waiting)
            && let Ok(job) = serde_json::from_slice::<Job>(&bytes)
            && SystemTime::now() < job.expires
            && fs::rename(&waiting, folder.join(COLLECTED)).is_ok()
        {
            return Some(job.text);
        }
    }
    None
}

/// Whether one of this user's harnesses listens on the port, and so would give out a job.
pub fn is_served(port: u16) -> bool {
    outbox().is_ok_and(|outbox| is_locked(&lock_of_port(&outbox, port)))
}

fn outbox() -> Result<PathBuf> {
    Ok(user_folders::cache()?.join("outbox"))
}

fn create_outbox() -> Result<PathBuf> {
    let outbox = outbox()?;
    fs::create_dir_all(&outbox).at(&outbox)?;
    Ok(outbox)
}

fn lock_of_port(outbox: &Path, port: u16) -> PathBuf {
    outbox.join(format!("port-{port}"))
}

/// Keeps every other harness away from the jobs, until the file that is returned is dropped.
fn take_turn(outbox: &Path) -> Result<File> {
    let turn = open_lock(&outbox.join(TURN))?;
    turn.lock().at(outbox)?;
    Ok(turn)
}

fn open_lock(path: &Path) -> Result<File> {
    File::options().create(true).append(true).read(true).open(path).at(path)
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}
