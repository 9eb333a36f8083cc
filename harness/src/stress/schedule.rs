//! Hands out the numbered runs of a search, and takes in their results in the order of those numbers.
//!
//! A run's input may depend on earlier results, and yet a seed has to give the same search at any `-j`.
//! So a run learns only from those that are some way before it, and waits until they have all
//! ended. What it knows then does not depend on which worker was quicker.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use fastrand::Rng;

use super::answers::Corpus;
use super::findings::{Findings, PassedRun, Record};
use super::strategy::Trial;
use crate::cache::Digest;
use crate::event::StressGoal;

/// How far the workers may get ahead of the oldest run that has not ended. A longer lag keeps more of
/// them busy. It starts short, since a slow solution gets only a few runs, and each should be new.
const LAGS: RangeInclusive<u64> = 3..=64;
const RUNS_PER_STEP_OF_LAG: u64 = 4;

pub struct Schedule {
    seed: u64,
    goal: StressGoal,
    state: Mutex<State>,
    has_advanced: Condvar,
}

/// The right to do one run, with what that run may know of the earlier ones.
pub struct Ticket {
    pub run: u64,
    /// An earlier input that the run may mutate.
    pub parent: Option<Arc<Trial>>,
    /// The run knows of all those before this one.
    horizon: u64,
}

#[derive(Default)]
struct State {
    /// The next run to be handed out.
    next: u64,
    /// No run from this one on is handed out.
    end: u64,
    /// The runs before this one have all been added to the findings.
    counted: u64,
    /// The runs that have ended while an earlier one has not.
    waiting: BTreeMap<u64, Record>,
    /// The runs before this one have all been offered to the corpus.
    horizon: u64,
    /// The passes that have been counted, and are not yet behind the horizon.
    recent: VecDeque<(u64, Box<PassedRun>)>,
    corpus: Corpus,
    findings: Findings,
}

impl Schedule {
    pub fn new(seed: u64, goal: StressGoal) -> Self {
        Self { seed, goal, state: Mutex::default(), has_advanced: Condvar::new() }
    }

    /// Lets the runs go on from the first that has not been counted, up to `end`. No worker may be
    /// running. The later results are dropped, since how many there are depends on the timing.
    pub fn start(&self, end: u64) {
        let mut state = self.state();
        let first = state.counted;
        state.waiting.clear();
        state.advance_horizon(first);
        state.next = first;
        state.end = end;
    }

    /// Waits until the next run may start. Returns `None` if there is to be none.
    pub fn take(&self) -> Option<Ticket> {
        let must_wait = |state: &mut State| {
            state.next < state.end && state.counted < self.horizon_of(state.next)
        };
        let mut state =
            self.has_advanced.wait_while(self.state(), must_wait).expect("no thread panics");
        let run = state.next;
        if run >= state.end {
            return None;
        }
        state.next += 1;
        state.advance_horizon(self.horizon_of(run));
        let mut rng = Rng::with_seed(Digest::of(&("parent", self.seed, run)).number());
        Some(Ticket { run, parent: state.corpus.choose(&mut rng), horizon: state.horizon })
    }

    /// Returns whether a run that this ticket knows of has passed the same input.
    pub fn has_passed(&self, ticket: &Ticket, input: &[u8]) -> bool {
        let digest = Digest::of_bytes(input);
        self.state().findings.inputs.get(&digest).is_some_and(|&run| run < ticket.horizon)
    }

    /// Takes in the result of a run.
    pub fn finish(&self, run: u64, record: Record) {
        let mut state = self.state();
        state.waiting.insert(run, record);
        while let Some(record) = state.next_to_count() {
            state.count(record);
        }
        self.has_advanced.notify_all();
    }

    /// Hands out no run from this one on.
    pub fn stop_at(&self, run: u64) {
        let mut state = self.state();
        state.end = state.end.min(run);
        self.has_advanced.notify_all();
    }

    /// Takes in the result of the run at which the workers have stopped, and of no later one.
    pub fn finish_stopped(&self, run: u64, record: Record) {
        self.state().waiting.clear();
        self.finish(run, record);
    }

    /// Looks at or changes the findings of the runs that have been counted.
    pub fn with_findings<T>(&self, work: impl FnOnce(&mut Findings) -> T) -> T {
        work(&mut self.state().findings)
    }

    pub fn into_findings(self) -> Findings {
        self.state.into_inner().expect("no thread panics").findings
    }

    /// Returns how many runs have to have ended before this one starts.
    fn horizon_of(&self, run: u64) -> u64 {
        let lag = match self.goal {
            StressGoal::FindFailure => {
                (run / RUNS_PER_STEP_OF_LAG).clamp(*LAGS.start(), *LAGS.end())
            }
            // The largest inputs do not depend on one another.
            StressGoal::CheckLimits => *LAGS.end(),
        };
        run.saturating_sub(lag)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }
}

impl State {
    fn next_to_count(&mut self) -> Option<Record> {
        self.waiting.remove(&self.counted)
    }

    fn count(&mut self, record: Record) {
        match record {
            Record::Passed(passed) => {
                self.findings.add_pass(self.counted, &passed);
                self.recent.push_back((self.counted, passed));
            }
            Record::Skipped(reason) => self.findings.add_skip(reason),
            Record::Unanswered => {}
        }
        self.counted += 1;
    }

    fn advance_horizon(&mut self, horizon: u64) {
        self.horizon = self.horizon.max(horizon);
        while let Some((_, passed)) = self.recent.pop_front_if(|(run, _)| *run < horizon) {
            if let Some(parent) = passed.parent {
                self.corpus.add(parent, passed.pass.answer);
            }
        }
    }
}
