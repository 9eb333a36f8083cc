//! Keeps a bare `judge watch` on the one solution that the user is working on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::workspace::{Entry, Workspace};

/// Of all that is due, what should take the screen. `current` is what has it now.
pub fn narrow(
    workspace: &Workspace,
    due: Vec<Entry>,
    saved: &BTreeSet<PathBuf>,
    current: &[Entry],
) -> Vec<Entry> {
    let with_only = |is_kept: &dyn Fn(&Entry, &PathBuf) -> bool| -> Vec<Entry> {
        let narrowed = due.iter().map(|entry| {
            entry.with_solutions(
                entry
                    .solutions
                    .iter()
                    .filter(|solution| is_kept(entry, solution))
                    .cloned()
                    .collect(),
            )
        });
        narrowed.filter(|entry| !entry.solutions.is_empty()).collect()
    };
    let is_started = |entry: &Entry, solution: &PathBuf| !workspace.is_untouched(entry, solution);
    let preferences = [
        with_only(&|entry, solution| saved.contains(solution) && is_started(entry, solution)),
        with_only(&|entry, solution| {
            current.iter().any(|own| own.solutions.contains(solution))
                && is_started(entry, solution)
        }),
        // One problem's own files have changed, and not a library that many use.
        with_only(&|entry, solution| due.len() == 1 && is_started(entry, solution)),
    ];
    preferences.into_iter().find(|entries| !entries.is_empty()).unwrap_or_default()
}
