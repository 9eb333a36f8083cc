//! Adds up what the runs of a search have shown.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Error;

use super::answers::Corpus;
use super::sizes::NO_CAP;
use super::strategy::Trial;
use super::tester::Pass;
use crate::cache::Digest;
use crate::event::{AnswerCount, Coverage, ValueRange};
use crate::process::Usage;
use crate::shape::{Extent, Shape};

/// With more different first lines than this, the answers are not listed.
const MOST_LISTED_ANSWERS: usize = 4;

/// No search of the largest inputs gets through more runs than this.
const MOST_MEASURED: usize = 100_000;

/// How one run has ended, unless it has ended the search.
pub enum Record {
    Passed(Box<PassedRun>),
    /// The input was taken for invalid, for this reason.
    Skipped(Error),
    /// The input was too large for the brute force, was not worth running, or gave a doubtful crash.
    Unanswered,
}

/// A run that has passed, without the bulk of its input.
pub struct PassedRun {
    pub pass: Pass,
    pub digest: Digest,
    bytes: usize,
    extent: Extent,
    ranges: Vec<ValueRange>,
    /// The input itself, if it is worth mutating.
    pub parent: Option<Arc<Trial>>,
}

/// What one run has cost.
#[derive(Clone, Copy)]
pub struct Measured {
    pub run: u64,
    pub usage: Usage,
    pub bytes: usize,
    /// The greatest length in its input.
    pub length: u64,
}

/// The figures of a search.
#[derive(Default)]
pub struct Findings {
    /// How many inputs the solution passed.
    pub runs: u64,
    /// On how many of those its output was checked.
    pub checked: u64,
    /// The digests of the inputs that the solution passed, each with the first run that had it.
    pub inputs: HashMap<Digest, u64>,
    /// How many inputs were taken for invalid.
    pub skipped: u64,
    /// Why the first of those was.
    pub first_skip: Option<Error>,
    pub elapsed: Duration,
    /// The most time and the most memory of any run that passed or, after a failure, that run's.
    pub worst: Usage,
    /// The number of the run that took the longest, or that failed.
    pub worst_run: u64,
    /// What each of the first runs that passed has cost.
    pub measured: Vec<Measured>,
    /// The size of the failing input, before it was shrunk.
    pub first_failure_bytes: usize,
    /// The most tests, the greatest length and the most bits of any input that passed.
    pub extent: Extent,
    /// The cap on inputs, if the brute force has needed one.
    pub cap: Option<Extent>,
    /// Whether every input of the shape was tried.
    pub is_exhaustive: bool,
    tests: u64,
    largest_bytes: usize,
    ranges: Vec<ValueRange>,
    answers: HashSet<Digest>,
    /// The first lines of the answers. It stops growing when there are too many to list.
    first_lines: Vec<AnswerCount>,
}

impl Record {
    /// Makes the record of a pass. `shape` is the one that made the input, if any did.
    pub fn of_pass(trial: Trial, shape: Option<&Shape>, pass: Pass) -> Self {
        let mut ranges = Vec::new();
        if let Some(shape) = shape
            && let Some(sample) = trial.input.sample()
        {
            for range in shape.ranges_in(sample) {
                let name = range.label.to_owned();
                ranges.push(ValueRange { name, least: range.least, greatest: range.greatest });
            }
        }
        let text = trial.input.text();
        Self::Passed(Box::new(PassedRun {
            pass,
            digest: Digest::of_bytes(text),
            bytes: text.len(),
            extent: trial.extent,
            ranges,
            parent: Corpus::would_keep(&trial).then(|| Arc::new(trial)),
        }))
    }
}

impl Findings {
    pub fn add_skip(&mut self, reason: Error) {
        self.skipped += 1;
        self.first_skip.get_or_insert(reason);
    }

    pub fn add_pass(&mut self, run: u64, passed: &PassedRun) {
        let Pass { usage, was_checked, answer } = &passed.pass;
        self.runs += 1;
        self.checked += u64::from(*was_checked);
        self.inputs.entry(passed.digest).or_insert(run);
        if usage.cpu > self.worst.cpu {
            self.worst.cpu = usage.cpu;
            self.worst_run = run;
        }
        self.worst.memory = self.worst.memory.max(usage.memory);
        if self.measured.len() < MOST_MEASURED {
            self.measured.push(Measured {
                run,
                usage: *usage,
                bytes: passed.bytes,
                length: passed.extent.length,
            });
        }

        self.tests += passed.extent.tests;
        self.largest_bytes = self.largest_bytes.max(passed.bytes);
        self.extent = Extent {
            tests: self.extent.tests.max(passed.extent.tests),
            length: self.extent.length.max(passed.extent.length),
            bits: self.extent.bits.max(passed.extent.bits),
        };
        for range in &passed.ranges {
            self.widen(range);
        }
        if let Some(answer) = answer {
            self.answers.insert(answer.digest);
            self.count_first_line(&answer.first_line);
        }
    }

    fn widen(&mut self, range: &ValueRange) {
        match self.ranges.iter_mut().find(|known| known.name == range.name) {
            Some(known) => {
                known.least = known.least.min(range.least);
                known.greatest = known.greatest.max(range.greatest);
            }
            None => self.ranges.push(range.clone()),
        }
    }

    fn count_first_line(&mut self, line: &str) {
        if self.first_lines.len() > MOST_LISTED_ANSWERS {
            return;
        }
        match self.first_lines.iter_mut().find(|known| known.first_line == line) {
            Some(known) => known.runs += 1,
            None => self.first_lines.push(AnswerCount { first_line: line.to_owned(), runs: 1 }),
        }
    }

    pub fn coverage(&self) -> Coverage {
        let mut answers = self.first_lines.clone();
        if answers.len() > MOST_LISTED_ANSWERS {
            answers.clear();
        }
        answers.sort_by_key(|answer| std::cmp::Reverse(answer.runs));
        let cap = self.cap.unwrap_or(NO_CAP);
        Coverage {
            different_inputs: self.inputs.len() as u64,
            is_exhaustive: self.is_exhaustive,
            skipped: self.skipped,
            tests: self.tests,
            largest_bytes: self.largest_bytes,
            ranges: self.ranges.clone(),
            different_answers: self.answers.len() as u64,
            answers,
            max_tests: (cap.tests < NO_CAP.tests).then_some(cap.tests),
            max_length: (cap.length < NO_CAP.length).then_some(cap.length.max(self.extent.length)),
            max_value: (cap.bits < NO_CAP.bits).then(|| 1 << cap.bits),
        }
    }
}
