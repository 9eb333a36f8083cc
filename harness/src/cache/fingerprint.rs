//! Tells whether a file has changed, mostly without reading it.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::entries;
use crate::sys::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 16]);

impl Digest {
    pub fn of(value: &impl Serialize) -> Self {
        Self::of_bytes(&postcard::to_stdvec(value).expect("keys are plain data"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    pub fn unique() -> Self {
        Self(fastrand::u128(..).to_le_bytes())
    }

    pub fn number(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.number())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Equal digests mean equal content. A folder's content is the names in it.
    pub digest: Digest,
    pub stamp: Stamp,
    settled: bool,
}

impl Fingerprint {
    /// Above this, a settled file's stamp stands in for its hash, which would outlast the run.
    const LARGE: u64 = 4 << 20;
    /// Above this, a file is never hashed, so it has no fingerprint until it has settled.
    const HUGE: u64 = 512 << 20;

    pub fn take(path: impl AsRef<Path>, previous: Option<&Self>) -> io::Result<Self> {
        let stamp = Stamp::of(&path)?;
        if let Some(previous) =
            previous.filter(|previous| previous.settled && previous.stamp == stamp)
        {
            return Ok(*previous);
        }
        let settled = stamp.is_settled();
        let digest = match stamp.size().0 {
            size if size > Self::HUGE && !settled => return Err(io::ErrorKind::FileTooLarge.into()),
            size if size > Self::HUGE || size > Self::LARGE && settled && previous.is_none() => {
                Digest::of(&stamp)
            }
            _ if path.as_ref().is_dir() => Digest::of(
                &entries(&path).iter().map(|entry| entry.file_name()).collect::<Vec<_>>(),
            ),
            _ if !path.as_ref().is_file() => return Err(io::ErrorKind::InvalidInput.into()),
            _ => blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize().into(),
        };
        // Content that changed while it was read must match nothing later.
        let digest = if Stamp::of(&path)? == stamp { digest } else { Digest::unique() };
        Ok(Self { digest, stamp, settled })
    }

    pub fn by_stamp(stamp: Stamp) -> Self {
        Self { digest: Digest::of(&stamp), stamp, settled: false }
    }

    /// Equal to no other, not even to a later one of the same file.
    pub fn unknown(stamp: Stamp) -> Self {
        Self { digest: Digest::unique(), stamp, settled: false }
    }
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
            settled: false,
        };
        assert_eq!(
            Fingerprint::take(&file, Some(&same_tick)).unwrap().digest,
            Digest::of_bytes(b"new")
        );
    }
}
