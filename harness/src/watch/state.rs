//! What a problem's verdicts depend on, as it was at one moment.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::cache::Digest;
use crate::sys::Stamp;
use crate::workspace::{Entry, Workspace};

pub struct ProblemState {
    /// A digest of the stamps of the problem's cases, settings and programs.
    shared: Digest,
    /// The stamp of each solution, unless it could not be had.
    solutions: BTreeMap<PathBuf, Option<Stamp>>,
}

impl ProblemState {
    pub fn of(workspace: &Workspace, entry: &Entry) -> Self {
        let mut stamps = BTreeMap::new();
        for path in workspace.files_of(entry) {
            let stamp = Stamp::of(&path).ok();
            stamps.insert(path.into_os_string(), stamp);
        }
        let solutions = entry.solutions.iter().map(|path| (path.clone(), Stamp::of(path).ok()));
        Self { shared: Digest::of(&stamps), solutions: solutions.collect() }
    }

    /// The solutions whose verdicts may differ from those at the earlier moment.
    pub fn affected_since(&self, earlier: Option<&Self>) -> Vec<PathBuf> {
        let Some(earlier) = earlier else { return self.saved_since(None) };
        // The verdict of a solution that is gone must leave the screen, which takes a new report.
        let has_lost_one = earlier.solutions.keys().any(|path| !self.solutions.contains_key(path));
        if has_lost_one || earlier.shared != self.shared {
            return self.saved_since(None);
        }
        self.saved_since(Some(earlier))
    }

    /// The solutions that have been saved since the earlier moment, or all if there was none.
    pub fn saved_since(&self, earlier: Option<&Self>) -> Vec<PathBuf> {
        let mut saved = Vec::new();
        for (path, stamp) in &self.solutions {
            if earlier.is_none_or(|earlier| earlier.solutions.get(path) != Some(stamp)) {
                saved.push(path.clone());
            }
        }
        saved
    }
}
