//! Remembers the state of a set of paths, to tell later whether any of them has changed.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Digest, Fingerprint};
use crate::sys::Stamp;

/// The files and folders that something was made from, or made into, each with its fingerprint.
/// Paths that were absent are tracked too, since a file that appears there is also a change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracked(Vec<TrackedPath>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct TrackedPath {
    path: OsString,
    /// `None` if there was nothing at the path.
    fingerprint: Option<Fingerprint>,
}

impl Tracked {
    /// Starts to track the paths, as they are now.
    pub fn take(paths: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self(paths.into_iter().map(|path| TrackedPath::take(path.into())).collect())
    }

    /// Starts to track the paths that were read by work which began at `moment`. If a file has
    /// changed since then, nobody knows which version was read, so it will never count as
    /// unchanged.
    pub fn take_as_of(
        paths: impl IntoIterator<Item = impl Into<OsString>>,
        moment: &Stamp,
    ) -> Self {
        let mut tracked = Self::take(paths);
        for entry in &mut tracked.0 {
            if let Some(fingerprint) = &mut entry.fingerprint
                && fingerprint.stamp.changed_after(moment)
            {
                *fingerprint = Fingerprint::unknown(fingerprint.stamp);
            }
        }
        tracked
    }

    /// Returns the same paths with their present stamps, or `None` if any content has changed.
    pub fn recheck(&self) -> Option<Self> {
        let mut rechecked = Vec::with_capacity(self.0.len());
        for entry in &self.0 {
            let now = entry.fingerprint_now();
            if !entry.has_same_content(now) {
                return None;
            }
            rechecked.push(TrackedPath { path: entry.path.clone(), fingerprint: now });
        }
        Some(Self(rechecked))
    }

    /// Returns true if no file has been written to. This is stricter than [`Self::recheck`], since
    /// an edit counts even if it has been undone.
    pub fn is_untouched(&self) -> bool {
        self.0.iter().all(TrackedPath::is_untouched)
    }

    /// Takes all the fingerprints again, and returns the paths whose content has changed.
    pub fn update(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for entry in &mut self.0 {
            let now = entry.fingerprint_now();
            if !entry.has_same_content(now) {
                changed.push(PathBuf::from(&entry.path));
            }
            entry.fingerprint = now;
        }
        changed
    }

    /// Returns these paths followed by the other's.
    pub fn joined(&self, other: &Self) -> Self {
        Self([self.0.as_slice(), other.0.as_slice()].concat())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|entry| Path::new(&entry.path))
    }

    /// Returns one digest for the content of all the paths, in order. Their names are not in it.
    pub fn digest(&self) -> Digest {
        let digests: Vec<_> = self.0.iter().map(|entry| digest_of(entry.fingerprint)).collect();
        Digest::of(&digests)
    }
}

impl TrackedPath {
    fn take(path: OsString) -> Self {
        let fingerprint = take_fingerprint(&path, None);
        Self { path, fingerprint }
    }

    fn fingerprint_now(&self) -> Option<Fingerprint> {
        take_fingerprint(&self.path, self.fingerprint.as_ref())
    }

    fn has_same_content(&self, other: Option<Fingerprint>) -> bool {
        digest_of(self.fingerprint) == digest_of(other)
    }

    fn is_untouched(&self) -> bool {
        let stamp_before = self.fingerprint.map(|fingerprint| fingerprint.stamp);
        if Stamp::of(&self.path).ok() == stamp_before {
            return true;
        }
        // A folder's stamp changes when any file comes and goes, so only the names in it count.
        Path::new(&self.path).is_dir() && self.has_same_content(take_fingerprint(&self.path, None))
    }
}

/// Takes a path's fingerprint, or returns `None` if there is nothing at the path.
fn take_fingerprint(path: &OsStr, previous: Option<&Fingerprint>) -> Option<Fingerprint> {
    match Fingerprint::take(path, previous) {
        Ok(fingerprint) => Some(fingerprint),
        Err(error) if means_absent(error.kind()) => None,
        // The file cannot be read, so its stamp is all that there is to go by.
        Err(_) => Stamp::of(path).ok().map(Fingerprint::by_stamp),
    }
}

fn means_absent(error: ErrorKind) -> bool {
    matches!(error, ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
}

fn digest_of(fingerprint: Option<Fingerprint>) -> Option<Digest> {
    fingerprint.map(|fingerprint| fingerprint.digest)
}
