//! What the file system says of a file, which changes whenever the file does.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::units::Bytes;

/// The times are seconds and nanoseconds since 1970. A program can set a file's modification time, but not its change time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub(super) inode: u64,
    pub(super) size: u64,
    pub(super) modified: (i64, i64),
    pub(super) changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: impl AsRef<Path>) -> io::Result<Self> {
        super::stamp_of(path.as_ref())
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.size)
    }

    pub fn changed_after(&self, other: &Self) -> bool {
        self.changed > other.changed
    }

    /// Whether the file system's clock has moved on, so that any further edit changes the stamp.
    pub fn is_settled(&self) -> bool {
        let (seconds, nanos) = self.changed;
        let tick = if nanos == 0 { Duration::from_secs(3) } else { Duration::from_millis(50) };
        let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanos as u32);
        changed.elapsed().is_ok_and(|age| age > tick)
    }
}
