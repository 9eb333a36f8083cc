//! The files and folders that something was made from, or made into, and those that were absent.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Digest, Fingerprint};
use crate::sys::Stamp;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracked(Vec<(OsString, Option<Fingerprint>)>);

impl Tracked {
    pub fn take(paths: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let paths = paths.into_iter().map(Into::into);
        Self(
            paths
                .map(|path| {
                    let print = fingerprint(&path, None);
                    (path, print)
                })
                .collect(),
        )
    }

    /// For work that began at `moment`. Nobody knows which version it read of what has changed
    /// since, so that will never count as unchanged.
    pub fn take_as_of(
        paths: impl IntoIterator<Item = impl Into<OsString>>,
        moment: &Stamp,
    ) -> Self {
        let mut tracked = Self::take(paths);
        for print in tracked.0.iter_mut().filter_map(|(_, print)| print.as_mut()) {
            if print.stamp.changed_after(moment) {
                *print = Fingerprint::unknown(print.stamp);
            }
        }
        tracked
    }

    /// The same paths with today's stamps, or `None` if any has changed.
    pub fn recheck(&self) -> Option<Self> {
        let unchanged = |(path, before): &(OsString, Option<Fingerprint>)| {
            let now = fingerprint(path, before.as_ref());
            (digest(&now) == digest(before)).then(|| (path.clone(), now))
        };
        self.0.iter().map(unchanged).collect::<Option<_>>().map(Self)
    }

    /// Stricter than [`Self::recheck`]: an edit counts even if it has been undone.
    pub fn is_untouched(&self) -> bool {
        self.0.iter().all(|(path, before)| {
            let is_same = Stamp::of(path).ok() == before.map(|print| print.stamp);
            is_same
                || Path::new(path).is_dir() && digest(&fingerprint(path, None)) == digest(before)
        })
    }

    /// Takes the paths afresh, and returns those that have changed.
    pub fn update(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, print) in &mut self.0 {
            let now = fingerprint(path, print.as_ref());
            if digest(&std::mem::replace(print, now)) != digest(&now) {
                changed.push(PathBuf::from(&*path));
            }
        }
        changed
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_ref())
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.0.iter().map(|(_, print)| digest(print)).collect::<Vec<_>>())
    }
}

fn fingerprint(path: &OsStr, previous: Option<&Fingerprint>) -> Option<Fingerprint> {
    match Fingerprint::take(path, previous) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
            ) =>
        {
            None
        }
        // It cannot be read, so its stamp is all that there is to go by.
        Err(_) => Stamp::of(path).ok().map(Fingerprint::by_stamp),
        Ok(print) => Some(print),
    }
}

fn digest(print: &Option<Fingerprint>) -> Option<Digest> {
    print.map(|print| print.digest)
}
