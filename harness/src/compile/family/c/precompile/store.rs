//! The folder in which precompiled tops are kept.
//!
//! ```text
//! lock                  is held by the one process that is making a top
//! wanted                lists the tops that one build has gone without
//! KEY/judge-top.cpp     the text of a top
//! KEY/judge-top.h.gch   its precompiled form
//! KEY/judge-top.h       an error, which the compiler reads if it cannot use that form
//! KEY/judge-state.h     restores what the compiler has forgotten
//! KEY/record            is written last, and says whether the top is ready or was refused
//! ```

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::cache::{self, Digest, Tracked};
use crate::files::{Root, entries};

pub const TOP: &str = "judge-top.cpp";
pub const PRECOMPILED: &str = "judge-top.h.gch";
pub const STUB: &str = "judge-top.h";
pub const STATE: &str = "judge-state.h";
/// The lines that take the place of a top.
pub const INCLUDES: &str = "#include \"judge-top.h\"\n#include \"judge-state.h\"\n";
const RECORD: &str = "record";
const WANTED: &str = "wanted";

/// How many precompiled tops are kept. One with `bits/stdc++.h` takes about 150 MB.
const KEPT: usize = 4;
/// How many refused tops, and how many wanted ones, are remembered.
const REMEMBERED: usize = 16;
/// A top may have been refused for a passing reason, such as a full disk, so it gets another try.
const REFUSAL_LASTS: Duration = Duration::from_secs(60 * 60);

pub struct Store {
    /// The absolute path of the folder.
    path: PathBuf,
}

/// What came of the making of a top. Its paths are absolute, so that it means the same to a process
/// in any folder.
#[derive(Serialize, Deserialize)]
pub struct Record {
    /// What the top was made from.
    pub read: Tracked,
    pub made: Tracked,
    /// `None` if the top was refused.
    pub header: Option<Header>,
}

/// What a build has to know of a precompiled top.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The files that the compiler listed as read, as it spelled them.
    pub listed: Vec<OsString>,
    /// The path by which the compiler knows the top's text.
    pub top_name: String,
    pub warnings: Vec<u8>,
}

pub enum Status {
    Ready(Header),
    Refused,
    /// The top has not been made, or something that it was made from has changed.
    Missing,
}

impl Store {
    pub fn of(root: &Root) -> Self {
        Self { path: cache::headers_folder(root) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self, key: Digest) -> PathBuf {
        self.path.join(key.to_string())
    }

    /// Makes the store's folder. If the cache has been cleaned meanwhile, it stays so.
    pub fn create(&self) {
        let _ = fs::create_dir(&self.path);
    }

    pub fn status(&self, key: Digest) -> Status {
        let folder = self.folder(key);
        let Some(record) = cache::load::<Record>(&folder.join(RECORD)) else {
            return Status::Missing;
        };
        if record.read.recheck().is_none() || record.made.recheck().is_none() {
            return Status::Missing;
        }
        match record.header {
            Some(header) => Status::Ready(header),
            None if last_use(&folder).elapsed().is_ok_and(|age| age < REFUSAL_LASTS) => {
                Status::Refused
            }
            None => Status::Missing,
        }
    }

    pub fn save(&self, key: Digest, record: &Record) -> io::Result<()> {
        cache::save(&self.folder(key).join(RECORD), record)
    }

    /// Keeps a top from being the next to be removed.
    pub fn note_use(&self, key: Digest) {
        if let Ok(record) = File::options().append(true).open(self.folder(key).join(RECORD)) {
            let _ = record.set_modified(SystemTime::now());
        }
    }

    /// Notes that a build went without a top, and says whether a recent one did too.
    pub fn is_wanted_again(&self, key: Digest) -> bool {
        let file = self.path.join(WANTED);
        let mut wanted: Vec<Digest> = cache::load(&file).unwrap_or_default();
        let is_listed = wanted.contains(&key);
        if is_listed {
            wanted.retain(|&other| other != key);
        } else {
            wanted.insert(0, key);
            wanted.truncate(REMEMBERED);
        }
        self.create();
        let _ = cache::save(&file, &wanted);
        is_listed
    }

    /// Takes the right to make a top, unless another process has it.
    pub fn try_lock(&self) -> Option<File> {
        let lock = File::create(self.path.join("lock")).ok()?;
        lock.try_lock().ok()?;
        Some(lock)
    }

    /// Gives a top an empty folder, and removes the tops that were used longest ago to make room.
    pub fn make_room(&self, key: Digest) -> io::Result<PathBuf> {
        let own_folder = self.folder(key);
        let _ = fs::remove_dir_all(&own_folder);
        let mut folders = entries(&self.path);
        folders.retain(|path| path.is_dir());
        folders.sort_by_cached_key(|folder| std::cmp::Reverse(last_use(folder)));
        let (large, small): (Vec<_>, Vec<_>) =
            folders.iter().partition(|folder| folder.join(PRECOMPILED).exists());
        for old in large.iter().skip(KEPT - 1).chain(small.iter().skip(REMEMBERED)) {
            fs::remove_dir_all(old)?;
        }
        fs::create_dir(&own_folder)?;
        Ok(own_folder)
    }
}

/// A folder with no record was left by a process that was killed, and counts as the oldest.
fn last_use(folder: &Path) -> SystemTime {
    let record = folder.join(RECORD).metadata();
    record.and_then(|record| record.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}
