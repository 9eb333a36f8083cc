//! Runs inputs on all cores until one fails.
//!
//! Runs are numbered, and each one's input follows from its number. Workers take numbers in order,
//! and of all that goes wrong only the lowest number counts, so the result is the same at any `-j`.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::inputs::{self, Input};
use super::tester::{FailingInput, InputResult, Tester, with_input};
use crate::Status;
use crate::message::fault;
use crate::process::Usage;
use crate::shape::Scale;
use crate::shape::shrink::{Attempt, shrink};
use crate::units::time;
use crate::verdict::Verdict;

/// A backstop to the shrinker's own budget, for programs that are slow on every input.
const LONGEST_SHRINKING: Duration = Duration::from_secs(60);
/// How many more inputs a generator is asked for, in search of a smaller failure.
const SMALLER_TRIES: u64 = 300;

pub struct Plan {
    pub seed: u64,
    pub runs: u64,
    pub time: Duration,
    pub is_maximum: bool,
}

pub enum SearchEvent {
    Searching {
        runs: u64,
        elapsed: Duration,
    },
    /// The brute force was too slow, so inputs stay smaller from now on.
    Capped,
    Shrinking {
        bytes: usize,
    },
}

#[derive(Default)]
pub struct Findings {
    /// The runs that passed, and how many of those had their output checked.
    pub runs: u64,
    pub checked: u64,
    pub elapsed: Duration,
    pub worst: Usage,
    /// The number of the run that took the longest, or that failed.
    pub worst_run: u64,
    pub failure: Option<FailingInput>,
    /// Of the failing input, before it was shrunk.
    pub first_size: usize,
}

impl Findings {
    /// A search that compared no answer has not shown that the solution is right.
    pub fn status(&self, plan: &Plan, allow_unchecked: bool) -> Status {
        let is_checked = self.checked > 0 || self.runs > 0 && (plan.is_maximum || allow_unchecked);
        if is_checked && self.failure.is_none() { Status::Passed } else { Status::Failed }
    }
}

type Observer<'a> = &'a (dyn Fn(SearchEvent) + Sync);

struct Search<'a> {
    tester: &'a Tester<'a>,
    plan: &'a Plan,
    observer: Observer<'a>,
    started: Instant,
    findings: Mutex<Findings>,
}

/// A run that did not simply pass.
struct StoppedRun {
    run: u64,
    size: Scale,
    input: Option<Input>,
    result: Result<InputResult>,
}

pub fn search(tester: &Tester, plan: &Plan, observer: Observer) -> Result<Findings> {
    let search =
        Search { tester, plan, observer, started: Instant::now(), findings: Mutex::default() };
    let found = search.first_failure();
    let mut findings = std::mem::take(&mut *search.findings.lock().expect("no thread panics"));
    findings.elapsed = search.started.elapsed();
    match found {
        Err(_) if tester.session.is_cancelled() => {}
        Err(error) => return Err(error),
        Ok(None) => {}
        Ok(Some((run, size, input, failure))) => {
            (findings.runs, findings.first_size) = (run, failure.input.len());
            findings.worst_run = run;
            findings.failure =
                Some(if plan.is_maximum { failure } else { search.smallest(size, input, failure) });
        }
    }
    Ok(findings)
}

impl Search<'_> {
    fn first_failure(&self) -> Result<Option<(u64, Scale, Input, FailingInput)>> {
        let (mut from, mut cap) = (0, Scale::MAXIMUM);
        while let Some(StoppedRun { run, size, input, result }) = self.run_until_stop(from, cap) {
            let Some(input) = input else { return result.map(|_| None) };
            // An invalid input is the generator's fault, whoever stumbled on it.
            if let Some(objection) = self.tester.objection(input.text())? {
                return Err(with_input(
                    &Error::from(objection).context("an input that was generated is not valid"),
                    input.text(),
                ));
            }
            // Nothing else is running now, so load cannot be the cause any more.
            let needs_rerun_alone = matches!(&result, Ok(InputResult::Failed(failure)) if failure.outcome.needs_rerun_alone);
            match if needs_rerun_alone { self.tester.run(input.text()) } else { result }
                .map_err(|error| with_input(&error, input.text()))?
            {
                InputResult::Failed(failure) => return Ok(Some((run, size, input, *failure))),
                InputResult::Passed { usage, was_checked } => self.count(run, usage, was_checked),
                InputResult::BruteTooSlow => {
                    let cause = format!(
                        "the brute force takes over {} on the smallest inputs",
                        time(self.tester.brute_time())
                    );
                    cap = inputs::lowered(cap, size).ok_or_else(|| {
                        with_input(&fault(cause, "check it for an endless loop"), input.text())
                    })?;
                    (self.observer)(SearchEvent::Capped);
                }
            }
            from = run + 1;
        }
        Ok(None)
    }

    fn run_until_stop(&self, from: u64, cap: Scale) -> Option<StoppedRun> {
        let Self { tester, plan, .. } = self;
        let (next, end) = (AtomicU64::new(from), AtomicU64::new(plan.runs));
        let work = || {
            while self.started.elapsed() < plan.time && !tester.session.is_cancelled() {
                let run = Some(next.fetch_add(1, SeqCst)).filter(|&run| run < end.load(SeqCst))?;
                let size = if plan.is_maximum {
                    Scale::MAXIMUM
                } else {
                    inputs::size_of(plan.seed, run, cap)
                };
                let (result, input) = match tester.inputs.make(plan.seed, run, size) {
                    Ok(input) => (tester.run(input.text()), Some(input)),
                    Err(error) => (Err(error), None),
                };
                if let Ok(InputResult::Passed { usage, was_checked }) = result {
                    self.count(run, usage, was_checked);
                } else {
                    end.fetch_min(run, SeqCst);
                    return Some(StoppedRun { run, size, input, result });
                }
            }
            None
        };
        tester.session.pool.broadcast(|_| work()).into_iter().flatten().min_by_key(|stop| stop.run)
    }

    fn count(&self, run: u64, usage: Usage, was_checked: bool) {
        let mut findings = self.findings.lock().expect("no thread panics");
        findings.runs += 1;
        findings.checked += u64::from(was_checked);
        if usage.cpu > findings.worst.cpu {
            (findings.worst.cpu, findings.worst_run) = (usage.cpu, run);
        }
        findings.worst.memory = findings.worst.memory.max(usage.memory);
        (self.observer)(SearchEvent::Searching {
            runs: findings.runs,
            elapsed: self.started.elapsed(),
        });
    }

    /// The smallest input that can be found with the same verdict.
    fn smallest(&self, size: Scale, input: Input, mut best: FailingInput) -> FailingInput {
        let (tester, started) = (self.tester, Instant::now());
        let mut test = |text: &[u8]| {
            (self.observer)(SearchEvent::Shrinking { bytes: best.input.len() });
            if tester.session.is_cancelled() || started.elapsed() > LONGEST_SHRINKING {
                return None;
            }
            let result = tester.run(text);
            let is_slow = match &result {
                Ok(InputResult::Failed(failure)) => matches!(
                    failure.outcome.verdict,
                    Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
                ),
                other => matches!(other, Ok(InputResult::BruteTooSlow)),
            };
            let same = |failure: &FailingInput| {
                failure.outcome.verdict == best.outcome.verdict
                    && matches!(tester.objection(text), Ok(None))
            };
            let failure = if let Ok(InputResult::Failed(failure)) = result {
                Some(*failure).filter(same)
            } else {
                None
            };
            Some(Attempt {
                still_fails: failure.map(|failure| best = failure).is_some(),
                cost: if is_slow { 500 } else { 1 },
            })
        };
        match (input, &tester.inputs.shape) {
            (Input::Shaped(sample), Some(shape)) => {
                _ = shrink(shape, sample, tester.session.builder.cancel(), test)
            }
            (input, _) => self.ask_for_smaller(size, input.text().len(), &mut test),
        }
        best
    }

    /// A generator's inputs cannot be edited, so it is asked for more, from the least size up.
    fn ask_for_smaller(
        &self,
        failing: Scale,
        mut bytes: usize,
        test: &mut impl FnMut(&[u8]) -> Option<Attempt>,
    ) {
        let (mut longest, mut spent) = (failing.length, 0);
        for attempt in 0..SMALLER_TRIES {
            let length =
                ((failing.length + 1) as f64).powf(attempt as f64 / SMALLER_TRIES as f64) as u64;
            let size = Scale { length: length.min(longest), ..failing };
            let Ok(input) = self.tester.inputs.make(self.plan.seed, u64::MAX - attempt, size)
            else {
                return;
            };
            if input.text().len() < bytes {
                let Some(trial) =
                    test(input.text()).filter(|_| spent < 10 * SMALLER_TRIES as usize)
                else {
                    return;
                };
                spent += trial.cost;
                if trial.still_fails {
                    (bytes, longest) = (input.text().len(), size.length);
                }
            }
        }
    }
}
