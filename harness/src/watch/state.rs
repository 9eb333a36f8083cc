//! What a problem's verdicts depend on, as it was at one moment.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::cache::Digest;
use crate::files::Listing;
use crate::sys::Stamp;
use crate::workspace::Entry;

pub struct ProblemState {
    /// The stamps of its folder's files, and of the settings above it.
    shared: Digest,
    solutions: BTreeMap<PathBuf, Option<Stamp>>,
}

impl ProblemState {
    pub fn of(entry: &Entry) -> Self {
        let folder = entry.folder();
        let listed =
            Listing::of(&folder, |_| false).map(|listing| listing.files).unwrap_or_default();
        let defaults = folder.ancestors().map(|above| above.join("defaults.toml"));
        // The one hidden file that matters.
        let paths = listed
            .into_iter()
            .map(|file| file.path)
            .chain(defaults)
            .chain([folder.join(".timelimit")]);
        let stamps: BTreeMap<_, _> =
            paths.map(|path| (path.clone().into_os_string(), Stamp::of(path).ok())).collect();
        Self {
            shared: Digest::of(&stamps),
            solutions: entry
                .solutions
                .iter()
                .map(|path| (path.clone(), Stamp::of(path).ok()))
                .collect(),
        }
    }

    /// The solutions whose verdicts may differ from those at the earlier moment.
    pub fn affected_since(&self, before: Option<&Self>) -> Vec<PathBuf> {
        // The verdict of a solution that is gone must leave the screen.
        let before = before.filter(|before| {
            before.shared == self.shared
                && before.solutions.keys().all(|path| self.solutions.contains_key(path))
        });
        self.saved_since(before)
    }

    pub fn saved_since(&self, before: Option<&Self>) -> Vec<PathBuf> {
        let has_changed = |(path, stamp): &(&PathBuf, &Option<Stamp>)| {
            before.is_none_or(|before| before.solutions.get(*path) != Some(stamp))
        };
        self.solutions.iter().filter(has_changed).map(|(path, _)| path.clone()).collect()
    }
}
