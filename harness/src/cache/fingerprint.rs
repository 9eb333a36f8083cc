//! Tells whether a file has changed, mostly without reading it.
//!
//! A fingerprint is a hash of the file's content, with the file's [`Stamp`]. While the stamp stays
//! the same, the hash need not be taken again. But a stamp is trusted only if it was *settled*: the
//! file system's clock had moved on when it was taken. An edit within the same tick is thus seen.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::files::entries;
use crate::sys::Stamp;
use crate::units::Bytes;

/// Above this size, a settled file that is seen for the first time is not hashed, since that could
/// take longer than the run. Its stamp stands in for its content.
const LARGE: Bytes = Bytes::mib(4);
/// Above this size a file is never hashed, so it has no fingerprint until it has settled.
const HUGE: Bytes = Bytes::mib(512);

/// A hash of 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 16]);

impl Digest {
    /// Hashes a value, by way of its serialised form.
    pub fn of(value: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(value).expect("keys are plain data");
        Self::of_bytes(&bytes)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::from(blake3::hash(bytes))
    }

    /// Makes a random digest, which equals no other.
    pub fn unique() -> Self {
        Self(fastrand::u128(..).to_le_bytes())
    }

    /// Returns the first 64 bits, as a number.
    pub fn number(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

impl From<blake3::Hash> for Digest {
    /// Keeps the first half of the hash.
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

/// A digest is shown as 16 hexadecimal digits, for use in the names of files.
impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.number())
    }
}

/// The state of a file or a folder at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Equal digests mean equal content. A folder's content is the names in it.
    pub digest: Digest,
    pub stamp: Stamp,
    /// True if an equal stamp is proof that the file has not changed.
    was_settled: bool,
}

impl Fingerprint {
    /// Takes a file's fingerprint. Passing an earlier one saves reading a file that is unchanged.
    pub fn take(path: impl AsRef<Path>, previous: Option<&Self>) -> io::Result<Self> {
        let path = path.as_ref();
        let stamp = Stamp::of(path)?;
        if let Some(previous) = previous
            && previous.was_settled
            && previous.stamp == stamp
        {
            return Ok(*previous);
        }

        let was_settled = stamp.is_settled();
        let largest_to_hash = if was_settled && previous.is_none() { LARGE } else { HUGE };
        let mut digest = if stamp.size() <= largest_to_hash {
            hash_content(path)?
        } else if was_settled {
            Digest::of(&stamp)
        } else {
            return Err(io::ErrorKind::FileTooLarge.into());
        };
        if Stamp::of(path)? != stamp {
            // The content changed while it was read, so it must match nothing later.
            digest = Digest::unique();
        }
        Ok(Self { digest, stamp, was_settled })
    }

    /// Makes a fingerprint from the stamp alone, for a file that cannot be read.
    pub fn by_stamp(stamp: Stamp) -> Self {
        Self { digest: Digest::of(&stamp), stamp, was_settled: false }
    }

    /// Makes a fingerprint that equals no other, not even a later one of the same file.
    pub fn unknown(stamp: Stamp) -> Self {
        Self { digest: Digest::unique(), stamp, was_settled: false }
    }
}

/// Hashes the bytes of a file, or the names in a folder.
fn hash_content(path: &Path) -> io::Result<Digest> {
    if path.is_dir() {
        let entries = entries(path);
        let names: Vec<_> = entries.iter().map(|entry| entry.file_name()).collect();
        return Ok(Digest::of(&names));
    }
    if !path.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(Digest::from(hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_leaves_the_stamp_alone_is_seen_while_the_stamp_is_fresh() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "new").unwrap();
        let same_tick = Fingerprint {
            digest: Digest::of_bytes(b"old"),
            stamp: Stamp::of(&file).unwrap(),
            was_settled: false,
        };
        let now = Fingerprint::take(&file, Some(&same_tick)).unwrap();
        assert_eq!(now.digest, Digest::of_bytes(b"new"));
    }
}
