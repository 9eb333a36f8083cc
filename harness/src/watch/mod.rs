//! Tells `judge watch` what to test next.
//!
//! It compares what the verdicts depend on with how that was when they were given. The system's
//! notices of saves only say when to look, since they stop at links and at folders that are replaced.

mod alarm;
pub mod focus;
mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use crate::cache::Tracked;
use crate::judge::Session;
use crate::judge::schedule::Loaded;
use crate::process::Cancel;
use crate::workspace::{Entry, Location, Workspace};
use alarm::Alarm;
use state::ProblemState;

/// How often a run in progress is checked on.
const POLL_PERIOD: Duration = Duration::from_millis(20);
/// Between two looks that nothing has called for, in a small workspace.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// Looking may take up to one part in this many of the time.
const PAUSE_FOR_EACH_LOOK: u32 = 30;
/// A file that changes during this many runs in a row is being written by them.
const MOST_RUNS_IN_A_ROW: u32 = 4;

pub struct Watcher<'a> {
    location: Location,
    filters: &'a [String],
    alarm: Alarm,
    next_look: Instant,
    states: BTreeMap<String, ProblemState>,
    /// For each solution, what its program and its problem's programs were made from.
    inputs: BTreeMap<PathBuf, Tracked>,
    due: BTreeMap<String, Entry>,
    /// The problems whose last solution has gone.
    gone: Vec<String>,
    /// How often each input has called for a run since the watcher was last idle.
    reruns: BTreeMap<PathBuf, u32>,
    /// It tests only what the user is working on.
    follows_saves: bool,
    /// The solutions that were saved since the last run began.
    saved: BTreeSet<PathBuf>,
    /// What was tested last.
    current: Vec<Entry>,
}

/// What a run that was not cancelled has learned.
#[derive(Default)]
pub struct Finished(Vec<(PathBuf, Tracked)>);

impl Finished {
    pub fn of(session: &Session, problems: &[Loaded]) -> Self {
        let mut inputs = Vec::new();
        for problem in problems.iter().filter_map(|loaded| loaded.problem.as_ref().ok()) {
            let helpers = problem.checkers.iter().chain(&problem.interactor);
            let shared = helpers.fold(Tracked::default(), |all, helper| {
                all.joined(&session.builder.inputs_of(helper))
            });
            inputs.extend(problem.solutions.iter().map(|solution| {
                (solution.path.clone(), shared.joined(&session.builder.inputs_of(solution)))
            }));
        }
        Self(inputs)
    }
}

impl<'a> Watcher<'a> {
    pub fn start(location: Location, filters: &'a [String], follows_saves: bool) -> Result<Self> {
        let workspace = Workspace::scan(&location, &Cancel::default())?;
        workspace.select(filters)?;
        let mut watcher = Self {
            alarm: Alarm::set(location.root.absolute()),
            location,
            filters,
            next_look: Instant::now(),
            states: BTreeMap::new(),
            inputs: BTreeMap::new(),
            due: BTreeMap::new(),
            gone: Vec::new(),
            reruns: BTreeMap::new(),
            follows_saves: false,
            saved: BTreeSet::new(),
            current: Vec::new(),
        };
        watcher.look();
        watcher.saved.clear();
        if follows_saves {
            watcher.follows_saves = true;
            watcher.current.extend(workspace.choose(None).map(|choice| choice.entry));
            watcher.due.clear();
            watcher.test_again();
            watcher.narrow();
        }
        Ok(watcher)
    }

    pub fn current(&self) -> &[Entry] {
        &self.current
    }

    pub fn test_again(&mut self) {
        for entry in self.current.clone() {
            self.add_due(&entry, entry.solutions.clone());
        }
    }

    fn narrow(&mut self) {
        if self.follows_saves
            && !self.due.is_empty()
            && let Ok(workspace) = Workspace::scan(&self.location, &Cancel::default())
        {
            let due = focus::narrow(
                &workspace,
                std::mem::take(&mut self.due).into_values().collect(),
                &self.saved,
                &self.current,
            );
            self.due = due.into_iter().map(|entry| (entry.id.clone(), entry)).collect();
        }
    }

    pub fn is_idle(&self) -> bool {
        self.due.is_empty() && self.gone.is_empty()
    }

    /// Inputs that the runs themselves seem to write, and whose last change was passed over.
    pub fn restless_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.reruns.iter().filter(|(_, runs)| **runs > MOST_RUNS_IN_A_ROW).map(|(path, _)| path)
    }

    /// Returns after a short while, whether or not anything has changed.
    pub fn wait(&mut self) {
        self.reruns.clear();
        self.look_if_called_for(2 * POLL_PERIOD);
    }

    /// `test` gets what is due and the problems that have gone. It is cancelled if a save makes it
    /// pointless or `should_stop` says so, and then returns `None`.
    pub fn test_what_is_due(
        &mut self,
        cancel: &Cancel,
        mut should_stop: impl FnMut() -> bool,
        test: impl FnOnce(Vec<Entry>, Vec<String>, &Cancel) -> Result<Option<Finished>> + Send,
    ) -> Result<()> {
        let (cancel, due, gone) =
            (cancel.child(), std::mem::take(&mut self.due), std::mem::take(&mut self.gone));
        self.saved.clear();
        if !due.is_empty() {
            self.current = due.values().cloned().collect();
        }
        let finished = std::thread::scope(|scope| {
            let run = scope.spawn(|| test(due.values().cloned().collect(), gone, &cancel));
            while !run.is_finished() {
                if cancel.is_set() {
                    std::thread::sleep(POLL_PERIOD);
                    continue;
                }
                self.look_if_called_for(POLL_PERIOD);
                if !self.is_idle() || should_stop() {
                    cancel.set();
                }
            }
            run.join().expect("no thread panics")
        });
        let outcome = finished.map(|finished| match finished {
            Some(Finished(inputs)) => self.inputs.extend(inputs),
            None => due.values().for_each(|entry| self.add_due(entry, entry.solutions.clone())),
        });
        self.look();
        outcome
    }

    fn look_if_called_for(&mut self, time: Duration) {
        if self.alarm.wait(time) || Instant::now() >= self.next_look {
            self.look();
        }
    }

    fn look(&mut self) {
        let started = Instant::now();
        let entries = self.selected();
        let states: Vec<_> = entries.par_iter().map(ProblemState::of).collect();
        let mut before = std::mem::take(&mut self.states);
        let mut changed_inputs = BTreeSet::new();
        for (entry, state) in entries.iter().zip(states) {
            let before = before.remove(&entry.id);
            let mut affected = state.affected_since(before.as_ref());
            self.saved.extend(state.saved_since(before.as_ref()));
            for solution in &entry.solutions {
                let mut changed =
                    self.inputs.get_mut(solution).map(Tracked::update).unwrap_or_default();
                for path in changed.iter().filter(|&path| changed_inputs.insert(path.clone())) {
                    *self.reruns.entry(path.clone()).or_default() += 1;
                }
                changed.retain(|path| self.reruns[path] <= MOST_RUNS_IN_A_ROW);
                affected.extend((!changed.is_empty()).then(|| solution.clone()));
            }
            self.add_due(entry, affected);
            self.states.insert(entry.id.clone(), state);
        }
        self.due.retain(|id, _| self.states.contains_key(id));
        self.gone.retain(|id| !self.states.contains_key(id));
        self.gone.extend(
            before.into_keys().filter(|id| {
                !self.follows_saves || self.current.iter().any(|entry| entry.id == *id)
            }),
        );
        self.narrow();
        self.next_look =
            Instant::now() + SHORTEST_PAUSE.max(started.elapsed() * PAUSE_FOR_EACH_LOOK);
    }

    /// The problems that have a solution. A filter that matches nothing now may match again later.
    fn selected(&self) -> Vec<Entry> {
        self.location.root.follow_replacement();
        let Ok(workspace) = Workspace::scan(&self.location, &Cancel::default()) else {
            return Vec::new();
        };
        let matching: Vec<_> = self
            .filters
            .iter()
            .filter(|filter| workspace.select(std::slice::from_ref(filter)).is_ok())
            .cloned()
            .collect();
        let selected = workspace
            .select(&matching)
            .ok()
            .filter(|_| self.filters.is_empty() || !matching.is_empty());
        selected
            .into_iter()
            .flat_map(|(entries, _)| entries)
            .filter(|entry| !entry.solutions.is_empty())
            .collect()
    }

    fn add_due(&mut self, entry: &Entry, mut solutions: Vec<PathBuf>) {
        solutions.extend(self.due.remove(&entry.id).into_iter().flat_map(|due| due.solutions));
        solutions.retain(|solution| solution.symlink_metadata().is_ok());
        solutions.sort();
        solutions.dedup();
        if !solutions.is_empty() {
            self.due.insert(entry.id.clone(), entry.with_solutions(solutions));
        }
    }
}
