//! Keeps a watch on the one solution that the user is working on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::workspace::{Entry, Workspace};

/// Chooses which of the solutions that are due should take the screen. `saved` are the solutions
/// that have just been saved, and `current` is what has the screen now.
pub fn narrow(
    workspace: &Workspace,
    due: &[Entry],
    saved: &BTreeSet<PathBuf>,
    current: &[Entry],
) -> Vec<Entry> {
    let just_saved = started_solutions(workspace, due, |solution| saved.contains(solution));
    if !just_saved.is_empty() {
        return just_saved;
    }
    let is_current =
        |solution: &PathBuf| current.iter().any(|own| own.solutions.contains(solution));
    let on_screen = started_solutions(workspace, due, is_current);
    if !on_screen.is_empty() {
        return on_screen;
    }
    // If only one problem is due, its own files have changed, and not a library that many use.
    if due.len() == 1 { started_solutions(workspace, due, |_| true) } else { Vec::new() }
}

/// The solutions that are wanted, less those that are still their template.
fn started_solutions(
    workspace: &Workspace,
    entries: &[Entry],
    is_wanted: impl Fn(&PathBuf) -> bool,
) -> Vec<Entry> {
    let mut kept = Vec::new();
    for entry in entries {
        let mut solutions = entry.solutions.clone();
        solutions
            .retain(|solution| is_wanted(solution) && !workspace.is_untouched(entry, solution));
        if !solutions.is_empty() {
            kept.push(entry.with_solutions(solutions));
        }
    }
    kept
}
