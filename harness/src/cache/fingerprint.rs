//! Tells whether a file has changed, mostly without reading it.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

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
    /// Equal digests mean equal content.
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
            _ if !path.as_ref().is_file() => return Err(io::ErrorKind::InvalidInput.into()),
            _ => blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize().into(),
        };
        // Content that changed while it was read must match nothing later.
        let digest =
            if Stamp::of(&path)? == stamp { digest } else { Digest::of(&fastrand::u128(..)) };
        Ok(Self { digest, stamp, settled })
    }
}

/// Files that something was made from, or made into.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracked(Vec<(OsString, Fingerprint)>);

impl Tracked {
    pub fn take(paths: impl IntoIterator<Item = impl Into<OsString>>) -> io::Result<Self> {
        let paths = paths.into_iter().map(Into::into);
        paths
            .map(|path| Fingerprint::take(&path, None).map(|print| (path, print)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// The same files with today's stamps, or `None` if any has changed.
    pub fn recheck(&self) -> Option<Self> {
        let unchanged = |(path, before): &(OsString, Fingerprint)| {
            let now = Fingerprint::take(path, Some(before)).ok()?;
            (now.digest == before.digest).then(|| (path.clone(), now))
        };
        self.0.iter().map(unchanged).collect::<Option<_>>().map(Self)
    }

    pub fn changed_after(&self, moment: &Stamp) -> bool {
        self.0.iter().any(|(_, print)| print.stamp.changed_after(moment))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_ref())
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.0.iter().map(|(_, print)| print.digest).collect::<Vec<_>>())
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
