//! Keeps a bare `judge watch` on the one solution that the user is working on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files::read_whole;
use crate::workspace::write::template::Template;
use crate::workspace::{Entry, Workspace};

/// Of all that is due, what should take the screen. `current` is what has it now.
pub fn narrow(
    workspace: &Workspace,
    due: Vec<Entry>,
    saved: &BTreeSet<PathBuf>,
    current: &[Entry],
) -> Vec<Entry> {
    let with_only = |is_kept: &dyn Fn(&Entry, &PathBuf) -> bool| -> Vec<Entry> {
        let narrowed = due.iter().map(|entry| Entry {
            solutions: entry
                .solutions
                .iter()
                .filter(|solution| is_kept(entry, solution))
                .cloned()
                .collect(),
            ..entry.clone()
        });
        narrowed.filter(|entry| !entry.solutions.is_empty()).collect()
    };
    let is_started = |entry: &Entry, solution: &PathBuf| !is_untouched(workspace, entry, solution);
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

/// Whether it is still the template that it was made from.
pub fn is_untouched(workspace: &Workspace, entry: &Entry, solution: &Path) -> bool {
    let check = || {
        let settings = workspace.own_settings(&entry.folder()).ok()?;
        let template =
            Template::for_solution(&entry.folder(), settings.languages.of(solution)?).ok()?;
        Some(template.is_origin_of(&read_whole(solution).ok()?))
    };
    check() == Some(true)
}
