//! A file's stamp: the facts about it that change whenever the file does.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::units::Bytes;

/// A time that is longer than one tick of a file system's clock, if that clock counts fractions of
/// a second.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The same for a clock that counts only whole seconds, or only every other second.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// What the file system says about a file. Taking a stamp is far cheaper than reading the file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub(super) inode: u64,
    pub(super) size: u64,
    /// The modification time, which a program can set to anything.
    pub(super) modified: FileTime,
    /// The change time, which no program can set.
    pub(super) changed: FileTime,
}

/// A time since the start of 1970.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(super) struct FileTime {
    pub seconds: i64,
    pub nanos: i64,
}

impl Stamp {
    /// Takes the stamp of a file or a folder. A link is followed.
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        super::stamp_of(path.as_ref())
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.size)
    }

    /// Returns true if this file's last change came after the other's.
    pub fn changed_after(&self, other: &Self) -> bool {
        self.changed > other.changed
    }

    /// Returns true if the file system's clock has moved on since the last change, so that any
    /// further edit will give another stamp.
    pub fn is_settled(&self) -> bool {
        let FileTime { seconds, nanos } = self.changed;
        let tick = if nanos == 0 { COARSE_TICK } else { FINE_TICK };
        let since_1970 = Duration::new(seconds.max(0) as u64, nanos as u32);
        let changed_at = SystemTime::UNIX_EPOCH + since_1970;
        changed_at.elapsed().is_ok_and(|age| age > tick)
    }
}
