//! Works out what a watch has to test next.
//!
//! It compares what the verdicts depend on with how that was when they were given. The system's
//! notices of saves only say when to look, since they stop at links and at folders that are replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::focus;
use super::notifier::ChangeNotifier;
use super::state::ProblemState;
use crate::cache::Tracked;
use crate::judge::{Opened, Session};
use crate::process::Cancel;
use crate::workspace::{Entry, Location, Workspace};

/// How often a run in progress is checked on.
const POLL_PERIOD: Duration = Duration::from_millis(20);
/// The least time between two scans that no notice of a save has called for.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// A file that changes during more runs in a row than this is being written by them.
const MOST_RUNS_IN_A_ROW: u32 = 4;

/// How much of its selection a watch tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Every solution whose verdict may have changed.
    Everything,
    /// Only the solution that the user is working on.
    LastSaved,
}

/// How much of a core an idle watch may spend on looking for changes that it gets no notice of.
#[derive(Clone, Copy)]
pub enum Pace {
    /// About 3%, since the user is looking at the watch.
    Foreground,
    /// About 0.3%, since the watch stays on all day.
    Background,
}

impl Pace {
    /// How long to wait after a scan that took this long.
    fn pause_after(self, scan: Duration) -> Duration {
        let factor = match self {
            Self::Foreground => 30,
            Self::Background => 300,
        };
        SHORTEST_PAUSE.max(scan * factor)
    }
}

pub struct Watcher<'a> {
    location: &'a Location,
    filters: &'a [String],
    scope: Scope,
    pace: Pace,
    notifier: ChangeNotifier,
    next_scan: Instant,
    /// Each problem as the last scan found it, by its id.
    states: BTreeMap<String, ProblemState>,
    dependencies: Dependencies,
    /// The solutions that have to be tested, by their problem's id.
    due: BTreeMap<String, Entry>,
    /// The problems whose last solution has gone.
    gone: Vec<String>,
    /// How often each input has called for a run since the watcher was last idle.
    reruns: BTreeMap<PathBuf, u32>,
    /// The solutions that were saved since the last run began.
    saved: BTreeSet<PathBuf>,
    /// What was tested last.
    current: Vec<Entry>,
}

/// What one round has to deal with.
pub struct Due {
    pub entries: Vec<Entry>,
    /// The ids of the problems whose last solution has gone.
    pub gone: Vec<String>,
}

/// The files that each solution's program and its problem's programs were made from.
#[derive(Default)]
pub struct Dependencies(BTreeMap<PathBuf, Tracked>);

impl Dependencies {
    /// What a session has learned by building these problems' programs.
    pub fn of(session: &Session, problems: &[Opened]) -> Self {
        let mut by_solution = BTreeMap::new();
        for problem in problems.iter().filter_map(|opened| opened.problem.as_ref().ok()) {
            let mut shared = Tracked::default();
            for helper in problem.checkers.iter().chain(&problem.interactor) {
                shared = shared.joined(&session.builder.inputs_of(helper));
            }
            for solution in &problem.solutions {
                let own = session.builder.inputs_of(solution);
                by_solution.insert(solution.path.clone(), shared.joined(&own));
            }
        }
        Self(by_solution)
    }
}

impl<'a> Watcher<'a> {
    /// Takes a first look, after which all that is in scope is due. A filter that matches nothing
    /// now is an error.
    pub fn start(
        location: &'a Location,
        filters: &'a [String],
        scope: Scope,
        pace: Pace,
    ) -> Result<Self> {
        let workspace = Workspace::scan(location, &Cancel::default())?;
        workspace.select(filters)?;
        let mut watcher = Self {
            location,
            filters,
            scope: Scope::Everything,
            pace,
            notifier: ChangeNotifier::new(location),
            next_scan: Instant::now(),
            states: BTreeMap::new(),
            dependencies: Dependencies::default(),
            due: BTreeMap::new(),
            gone: Vec::new(),
            reruns: BTreeMap::new(),
            saved: BTreeSet::new(),
            current: Vec::new(),
        };
        watcher.scan();
        watcher.saved.clear();
        if scope == Scope::LastSaved {
            watcher.scope = scope;
            if let Ok(choice) = workspace.choose(None) {
                watcher.current.push(choice.entry);
            }
            watcher.due.clear();
            watcher.test_again();
            watcher.narrow_to_scope();
        }
        Ok(watcher)
    }

    /// What was tested last.
    pub fn current(&self) -> &[Entry] {
        &self.current
    }

    /// Makes what was tested last due again.
    pub fn test_again(&mut self) {
        for entry in self.current.clone() {
            self.add_due(&entry, entry.solutions.clone());
        }
    }

    pub fn is_idle(&self) -> bool {
        self.due.is_empty() && self.gone.is_empty()
    }

    /// The inputs that the runs themselves seem to write, and whose last change was passed over.
    pub fn self_modified_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.reruns.iter().filter(|(_, runs)| **runs > MOST_RUNS_IN_A_ROW).map(|(path, _)| path)
    }

    /// Waits for a change. It returns after a short while, whether or not there has been one.
    pub fn wait(&mut self) {
        self.reruns.clear();
        self.scan_if_called_for(2 * POLL_PERIOD);
    }

    /// Runs `test` on another thread, and goes on watching meanwhile. The test is cancelled if a save
    /// makes it pointless or `should_stop` says so. It then returns `None`, and all of it stays due.
    pub fn test_what_is_due(
        &mut self,
        cancel: &Cancel,
        should_stop: impl FnMut() -> bool,
        test: impl FnOnce(Due, &Cancel) -> Result<Option<Dependencies>> + Send,
    ) -> Result<()> {
        let entries: Vec<_> = std::mem::take(&mut self.due).into_values().collect();
        let due = Due { entries: entries.clone(), gone: std::mem::take(&mut self.gone) };
        self.saved.clear();
        if !entries.is_empty() {
            self.current = entries.clone();
        }

        let (tested, was_cancelled) = self
            .run_until_change(cancel, should_stop, |cancel| (test(due, cancel), cancel.is_set()));
        let mut result = Ok(());
        match tested {
            Ok(Some(learned)) => self.dependencies.0.extend(learned.0),
            Err(error) if !was_cancelled => result = Err(error),
            Ok(None) | Err(_) => {
                for entry in &entries {
                    self.add_due(entry, entry.solutions.clone());
                }
            }
        }
        self.scan();
        result
    }

    /// Does `work` on another thread, and cancels it if something becomes due or `should_stop` says so.
    pub fn run_until_change<T: Send>(
        &mut self,
        cancel: &Cancel,
        mut should_stop: impl FnMut() -> bool,
        work: impl FnOnce(&Cancel) -> T + Send,
    ) -> T {
        let cancel = cancel.child();
        std::thread::scope(|scope| {
            let run = scope.spawn(|| work(&cancel));
            while !run.is_finished() {
                if cancel.is_set() {
                    std::thread::sleep(POLL_PERIOD);
                    continue;
                }
                self.scan_if_called_for(POLL_PERIOD);
                if !self.is_idle() || should_stop() {
                    cancel.set();
                }
            }
            run.join().expect("no thread panics")
        })
    }

    fn scan_if_called_for(&mut self, longest_wait: Duration) {
        if self.notifier.wait(longest_wait).is_some() || Instant::now() >= self.next_scan {
            self.scan();
        }
    }

    /// Compares the workspace with the last scan, and makes due what has changed.
    pub fn scan(&mut self) {
        let started = Instant::now();
        let selected = self.selected();
        let mut earlier_states = std::mem::take(&mut self.states);
        let mut counted_inputs = BTreeSet::new();
        for (entry, state) in selected {
            let earlier = earlier_states.remove(&entry.id);
            let mut affected = state.affected_since(earlier.as_ref());
            self.saved.extend(state.saved_since(earlier.as_ref()));
            for solution in &entry.solutions {
                if self.has_changed_dependency(solution, &mut counted_inputs) {
                    affected.push(solution.clone());
                }
            }
            self.add_due(&entry, affected);
            self.states.insert(entry.id.clone(), state);
        }

        self.due.retain(|id, _| self.states.contains_key(id));
        self.gone.retain(|id| !self.states.contains_key(id));
        for id in earlier_states.into_keys() {
            let is_current = self.current.iter().any(|entry| entry.id == id);
            if self.scope == Scope::Everything || is_current {
                self.gone.push(id);
            }
        }
        self.narrow_to_scope();
        self.next_scan = Instant::now() + self.pace.pause_after(started.elapsed());
    }

    /// Whether a file that the solution was built from has changed. `counted` holds the files whose
    /// change this scan has already counted, since many solutions may share one.
    fn has_changed_dependency(&mut self, solution: &Path, counted: &mut BTreeSet<PathBuf>) -> bool {
        let Some(tracked) = self.dependencies.0.get_mut(solution) else { return false };
        let mut has_changed = false;
        for path in tracked.update() {
            let reruns = self.reruns.entry(path.clone()).or_default();
            if counted.insert(path) {
                *reruns += 1;
            }
            has_changed |= *reruns <= MOST_RUNS_IN_A_ROW;
        }
        has_changed
    }

    fn narrow_to_scope(&mut self) {
        if self.scope == Scope::Everything || self.due.is_empty() {
            return;
        }
        let Ok(workspace) = Workspace::scan(self.location, &Cancel::default()) else { return };
        let due: Vec<_> = std::mem::take(&mut self.due).into_values().collect();
        for entry in focus::narrow(&workspace, &due, &self.saved, &self.current) {
            self.due.insert(entry.id.clone(), entry);
        }
    }

    /// The selected problems that have a solution, each with its state. A filter that matches nothing now is no error,
    /// since it may match again later.
    fn selected(&self) -> Vec<(Entry, ProblemState)> {
        self.location.root.follow_replacement();
        let Ok(workspace) = Workspace::scan(self.location, &Cancel::default()) else {
            return Vec::new();
        };
        let mut filters = self.filters.to_vec();
        filters.retain(|filter| workspace.select(std::slice::from_ref(filter)).is_ok());
        if filters.is_empty() && !self.filters.is_empty() {
            return Vec::new();
        }
        let (mut entries, _warnings) = workspace.select(&filters).unwrap_or_default();
        entries.retain(|entry| !entry.solutions.is_empty());
        let states: Vec<_> =
            entries.par_iter().map(|entry| ProblemState::of(&workspace, entry)).collect();
        entries.into_iter().zip(states).collect()
    }

    fn add_due(&mut self, entry: &Entry, mut solutions: Vec<PathBuf>) {
        if let Some(already_due) = self.due.remove(&entry.id) {
            solutions.extend(already_due.solutions);
        }
        solutions.retain(|solution| solution.symlink_metadata().is_ok());
        solutions.sort();
        solutions.dedup();
        if !solutions.is_empty() {
            self.due.insert(entry.id.clone(), entry.with_solutions(solutions));
        }
    }
}
