//! Notices changes anywhere in the panel's folder. The current solution's watch sees only its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::Panel;
use crate::files::is_ignored_file;
use crate::server::board::SolutionState;
use crate::server::solution::Solution;
use crate::settings::Languages;
use crate::watch::ChangeNotifier;
use crate::workspace::HelperRole;

const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];

/// Follows the changes in the background.
pub fn follow(panel: &Arc<Panel>) {
    let mut notifier = ChangeNotifier::new(&panel.location);
    let panel = panel.clone();
    thread::spawn(move || {
        loop {
            let mut touched = notifier.wait(LONGEST_WAIT).unwrap_or_default();
            touched.retain(|path| panel.may_matter(path));
            if !touched.is_empty() {
                panel.take_in(&touched);
            }
        }
    });
}

impl Panel {
    /// Whether a path is not that of a cache, of git or of an editor's backup.
    fn may_matter(&self, path: &Path) -> bool {
        let inner = self.location.root.relative(path).unwrap_or(path);
        let is_cph = inner.extension().is_some_and(|extension| extension == "prob");
        is_cph || !inner.iter().any(|part| is_ignored_file(&part.to_string_lossy()))
    }

    fn take_in(&self, touched: &BTreeSet<PathBuf>) {
        let is_solution = |path: &&PathBuf| path.is_file() && self.catalogue.has(path);
        if !touched.iter().all(|path| is_solution(&path)) {
            self.catalogue.forget();
            self.drop_verdicts_resting_on(touched);
        }
        let saved: Vec<_> = touched.iter().filter(is_solution).collect();
        let current = self.hub.update(|board| {
            for path in &saved {
                if let Some(state) = board.solutions.get_mut(*path) {
                    state.drop_outdated();
                }
            }
            // A watch announces its own round, and the problem need not be read twice.
            let is_watched = board.current_state().is_some_and(|state| state.follower.is_some());
            if !is_watched || saved.len() < touched.len() {
                board.files_revision += 1;
            }
            board.current_state().map(|state| state.solution.clone())
        });

        // An editor says itself what the user has saved. Many saves at once are those of a tool.
        if let [path] = saved[..]
            && self.hub.editor().is_none()
            && current.as_ref().is_none_or(|current| current.path != *path)
            && let Ok(solution) = self.hub.solution_at(path)
            && (current.is_none() || !solution.inspect().is_untouched)
        {
            self.hub.show(&solution);
        } else if let Some(current) = current {
            self.hub.look_again(&current);
        }
    }

    fn may_be_library(&self, path: &Path) -> bool {
        let is_header =
            path.extension().is_some_and(|end| HEADERS.iter().any(|header| end == *header));
        let is_code = is_header || Languages::built_in().of(path).is_some();
        let is_helper = HelperRole::ALL.iter().any(|role| role.is_role_of(path));
        is_code && !is_helper && !self.catalogue.has(path)
    }

    /// Forgets the verdict of each solution that no watch follows, if a file of its problem's changed.
    fn drop_verdicts_resting_on(&self, touched: &BTreeSet<PathBuf>) {
        let unwatched: Vec<Solution> = {
            let board = self.hub.board();
            // The watch of a solution that the user has left may end before it notices.
            let is_watched = |state: &SolutionState| {
                state.follower.is_some() && board.is_current(&state.solution.path)
            };
            let states = board.solutions.values();
            let tested = states.filter(|state| state.round.is_some() && !is_watched(state));
            tested.map(|state| state.solution.clone()).collect()
        };
        // Which solutions include a header is known only while they are watched.
        let has_touched_library = touched.iter().any(|path| self.may_be_library(path));
        for solution in unwatched {
            if has_touched_library || solution.files().iter().any(|file| touched.contains(file)) {
                self.hub.update(|board| board.state_of(&solution).round = None);
            }
        }
    }
}
