//! Tells `judge watch` what to test next.

mod changes;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::judge::{CaseResult, Results};
use crate::process::Cancel;
use crate::verdict::Verdict;
use crate::workspace::{Entry, Location, Workspace};
use changes::Changes;

/// How often a run in progress is checked on.
const POLL_PERIOD: Duration = Duration::from_millis(20);

pub struct Watcher<'a> {
    location: Location,
    filters: &'a [String],
    changes: Changes,
    due: Vec<Entry>,
    unbuilt: BTreeSet<String>,
}

/// What a run that was not cancelled has learned.
#[derive(Default)]
pub struct Finished {
    included: Vec<(String, PathBuf)>,
    /// The problems with a program that did not build, and so may include any file.
    unbuilt: Vec<String>,
}

impl From<&Results<'_>> for Finished {
    fn from(results: &Results) -> Self {
        let is_unbuilt =
            |result: &CaseResult| result.case.is_none() && result.verdict != Verdict::Unchecked;
        let unbuilt =
            results.solutions.iter().filter(|solution| solution.failures().any(is_unbuilt));
        Self {
            included: results
                .included
                .iter()
                .map(|(problem, file)| (problem.to_string(), file.clone()))
                .collect(),
            unbuilt: unbuilt.map(|solution| solution.problem.into()).collect(),
        }
    }
}

impl<'a> Watcher<'a> {
    pub fn start(location: Location, filters: &'a [String]) -> Result<Self> {
        let changes = Changes::watch(&location.root)?;
        let due = Workspace::scan(location.clone())?.select(filters)?.0;
        Ok(Self { location, filters, changes, due, unbuilt: BTreeSet::new() })
    }

    pub fn is_idle(&self) -> bool {
        self.due.is_empty()
    }

    /// Returns after the next save, whether or not it affects anything.
    pub fn wait(&mut self) {
        self.due = self.affected(&self.changes.next(Duration::MAX));
    }

    /// Cancels `test` if a save makes it pointless. It then returns `None`.
    pub fn test_what_is_due(
        &mut self,
        test: impl FnOnce(Vec<Entry>, &Cancel) -> Result<Option<Finished>> + Send,
    ) -> Result<()> {
        let (cancel, due) = (Cancel::default(), self.due.clone());
        let mut changed = BTreeSet::new();
        let finished = std::thread::scope(|scope| {
            let run = scope.spawn(|| test(due, &cancel));
            while !run.is_finished() {
                let saved = self.changes.next(POLL_PERIOD);
                if !self.affected(&saved).is_empty() {
                    cancel.set();
                }
                changed.extend(saved);
            }
            run.join().expect("no thread panics")
        });
        match &finished {
            Ok(Some(finished)) => {
                for (problem, file) in &finished.included {
                    self.changes.include(problem, file);
                }
                self.unbuilt.retain(|id| self.due.iter().all(|entry| entry.id != *id));
                self.unbuilt.extend(finished.unbuilt.iter().cloned());
            }
            Ok(None) => {
                let solutions = self.due.iter().flat_map(|entry| &entry.solutions);
                changed.extend(solutions.map(|path| self.location.root.join(path)));
            }
            Err(_) => {}
        }
        self.due = self.affected(&changed);
        finished.map(drop)
    }

    fn affected(&self, changed: &BTreeSet<PathBuf>) -> Vec<Entry> {
        if changed.is_empty() {
            return Vec::new();
        }
        // A filter can match nothing for a moment, while an editor replaces the file that it names.
        let selected = Workspace::scan(self.location.clone())
            .and_then(|workspace| workspace.select(self.filters));
        let entries: Vec<_> = selected.map(|(entries, _)| entries).unwrap_or_default();
        let solved = || entries.iter().filter(|entry| !entry.solutions.is_empty());
        let affected: Vec<_> =
            solved().filter_map(|entry| self.changes.affected(entry, changed)).collect();
        // A file that nothing is known to use may be the one that a failed build was missing.
        if affected.is_empty() {
            solved().filter(|entry| self.unbuilt.contains(&entry.id)).cloned().collect()
        } else {
            affected
        }
    }
}
