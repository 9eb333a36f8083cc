//! Runs inputs on all cores until one fails.
//!
//! Runs are numbered, and each one's input follows from its number. Workers take numbers in order,
//! and of all that goes wrong only the lowest number counts, so the result is the same at any `-j`.

use std::collections::HashSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::inputs::{self, Input};
use super::shrinking;
use super::tester::{FailingInput, InputResult, Pass, Tester, with_input};
use crate::cache::Digest;
use crate::event::{Event, StressGoal};
use crate::message::fault;
use crate::process::Usage;
use crate::shape::InputSize;
use crate::units::time;

/// A search can try thousands of inputs in a second, so it reports only this often.
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
/// A brute force that fails on this many inputs, and answers none, is itself at fault.
const MOST_SKIPS_AT_START: u64 = 60;

/// The search ends after `runs` inputs or after `time`, whichever comes first.
pub struct Plan {
    pub seed: u64,
    pub runs: u64,
    pub time: Duration,
    pub goal: StressGoal,
    /// How many inputs are tried at once.
    pub workers: usize,
}

/// The figures of a search.
#[derive(Default)]
pub struct Findings {
    /// How many inputs the solution passed.
    pub runs: u64,
    /// On how many of those its output was checked.
    pub checked: u64,
    /// The digests of the inputs that the solution passed.
    pub inputs: HashSet<Digest>,
    /// How many inputs were taken for invalid, because the brute force failed on them.
    pub skipped: u64,
    pub elapsed: Duration,
    /// The most time and the most memory of any run that passed or, after a failure, that run's.
    pub worst: Usage,
    /// The number of the run that took the longest, or that failed.
    pub worst_run: u64,
    /// The size of the failing input, before it was shrunk.
    pub first_failure_bytes: usize,
}

struct Search<'a> {
    tester: &'a Tester<'a>,
    plan: &'a Plan,
    started: Instant,
    /// While the search goes on, `elapsed` is the time of the last report of progress.
    findings: Mutex<Findings>,
}

/// A run that did not simply pass, and so made the workers stop.
struct Stop {
    run: u64,
    size: InputSize,
    /// The input and its result, or the error that kept the input from being made.
    attempt: Result<(Input, Result<InputResult>)>,
}

/// The first input on which the solution fails.
struct Failure {
    run: u64,
    size: InputSize,
    input: Input,
    failing: FailingInput,
}

/// Returns the search's figures, and the smallest failing input if there is one. A search that is
/// cancelled returns what it has found until then.
pub fn search(tester: &Tester, plan: &Plan) -> Result<(Findings, Option<FailingInput>)> {
    let search = Search { tester, plan, started: Instant::now(), findings: Mutex::default() };
    let found = search.first_failure();
    let mut findings = search.findings.into_inner().expect("no thread panics");
    findings.elapsed = search.started.elapsed();
    let Failure { run, size, input, failing } = match found {
        Ok(Some(failure)) => failure,
        Err(error) if !tester.session.is_cancelled() => return Err(error),
        Ok(None) | Err(_) => return Ok((findings, None)),
    };
    findings.runs = run;
    findings.checked = findings.checked.min(run);
    findings.worst = failing.outcome.run.usage;
    findings.worst_run = run;
    findings.first_failure_bytes = failing.input.len();
    let smallest = match plan.goal {
        StressGoal::FindFailure => {
            shrinking::smallest(tester, plan.seed, run, size, input, failing)
        }
        StressGoal::CheckLimits => failing,
    };
    Ok((findings, Some(smallest)))
}

impl Search<'_> {
    fn first_failure(&self) -> Result<Option<Failure>> {
        let mut next_run = 0;
        let mut cap = InputSize::MAXIMUM;
        let mut first_skip = None;
        while let Some(Stop { run, size, attempt }) = self.run_until_stop(next_run, cap) {
            let (input, result) = attempt?;
            match self.confirm(&input, result)? {
                InputResult::Failed(failing) => {
                    return Ok(Some(Failure { run, size, input, failing: *failing }));
                }
                InputResult::Passed(pass) => self.count(run, &input, pass),
                InputResult::Skipped(error) => {
                    first_skip.get_or_insert_with(|| with_input(&error, input.text()));
                    let mut findings = self.findings();
                    findings.skipped += 1;
                    if findings.runs == 0 && findings.skipped >= MOST_SKIPS_AT_START {
                        break;
                    }
                }
                InputResult::BruteTooSlow => cap = self.lower_cap(cap, size, &input)?,
            }
            next_run = run + 1;
        }
        match first_skip {
            Some(error) if self.findings().runs == 0 => Err(error),
            _ => Ok(None),
        }
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().expect("no thread panics")
    }

    /// Makes sure that neither the input nor the machine's load is to blame for a result.
    fn confirm(&self, input: &Input, mut result: Result<InputResult>) -> Result<InputResult> {
        // An invalid input is the generator's fault, whichever program stumbled on it.
        if let Some(objection) = self.tester.objection(input.text())? {
            let error = Error::from(objection).context("an input that was generated is not valid");
            return Err(with_input(&error, input.text()));
        }
        if let Ok(InputResult::Failed(failing)) = &result
            && failing.outcome.needs_rerun_alone
        {
            let _alone = self.tester.session.executor().take_machine()?;
            result = self.tester.run(input.text());
        }
        result.map_err(|error| with_input(&error, input.text()))
    }

    /// Returns the cap on sizes after the brute force was too slow on an input of this size.
    fn lower_cap(&self, cap: InputSize, size: InputSize, input: &Input) -> Result<InputSize> {
        let Some(lower) = inputs::lowered(cap, size) else {
            let limit = time(self.tester.brute_time());
            let cause = format!("the brute force takes over {limit} on the smallest inputs");
            return Err(with_input(&fault(cause, "check it for an endless loop"), input.text()));
        };
        let events = &self.tester.session.events;
        events.note("the brute force was too slow on an input, so inputs will stay smaller");
        Ok(lower)
    }

    /// Runs the inputs from this number on, and returns the first that does not pass.
    fn run_until_stop(&self, first_run: u64, cap: InputSize) -> Option<Stop> {
        let next = AtomicU64::new(first_run);
        let end = AtomicU64::new(self.plan.runs);
        let stops = self.tester.session.pool.broadcast(|worker| {
            if worker.index() < self.plan.workers { self.work(&next, &end, cap) } else { None }
        });
        stops.into_iter().flatten().min_by_key(|stop| stop.run)
    }

    /// One worker's loop. A stop lowers `end`, so that the others try no later input.
    fn work(&self, next: &AtomicU64, end: &AtomicU64, cap: InputSize) -> Option<Stop> {
        let Self { tester, plan, .. } = self;
        while self.started.elapsed() < plan.time && !tester.session.is_cancelled() {
            let run = next.fetch_add(1, SeqCst);
            if run >= end.load(SeqCst) {
                break;
            }
            let size = match plan.goal {
                StressGoal::FindFailure => inputs::size_for_run(plan.seed, run, cap),
                StressGoal::CheckLimits => InputSize::MAXIMUM,
            };
            let input = match plan.goal {
                StressGoal::FindFailure => tester.inputs.make_for_search(plan.seed, run, size, cap),
                StressGoal::CheckLimits => tester.inputs.make(plan.seed, run, size),
            };
            let attempt = input.map(|input| {
                let result = tester.run(input.text());
                (input, result)
            });
            if let Ok((input, Ok(InputResult::Passed(pass)))) = &attempt {
                self.count(run, input, *pass);
            } else {
                end.fetch_min(run, SeqCst);
                return Some(Stop { run, size, attempt });
            }
        }
        None
    }

    fn count(&self, run: u64, input: &Input, pass: Pass) {
        let digest = Digest::of(&input.text());
        let mut findings = self.findings();
        findings.inputs.insert(digest);
        findings.runs += 1;
        findings.checked += u64::from(pass.was_checked);
        if pass.usage.cpu > findings.worst.cpu {
            findings.worst.cpu = pass.usage.cpu;
            findings.worst_run = run;
        }
        findings.worst.memory = findings.worst.memory.max(pass.usage.memory);

        let elapsed = self.started.elapsed();
        if findings.runs == 1 || elapsed >= findings.elapsed + PROGRESS_PERIOD {
            findings.elapsed = elapsed;
            self.tester.session.events.send(Event::SearchProgress { runs: findings.runs, elapsed });
        }
    }
}
