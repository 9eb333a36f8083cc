//! Runs the solution on parts of the input, for as long as the search's budget lasts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::budget::Budget;
use super::input::MultiInput;
use super::{SubtestSearch, answer};
use crate::judge::runner::Runner;
use crate::judge::{CaseData, Data};

/// The runs of one search. Its methods return `None` if the budget is spent, or a run cannot start.
pub struct Trials<'a> {
    subject: &'a SubtestSearch<'a>,
    case: CaseData<'a>,
    input: &'a MultiInput,
    budget: Budget,
    /// The prefixes that have been run, by their number of tests.
    prefixes: RefCell<BTreeMap<usize, Rc<Trial>>>,
}

/// What the solution did on one made-up input.
pub struct Trial {
    pub succeeded: bool,
    /// The output, with its tests unnumbered.
    pub output: Vec<u8>,
    /// The length of the output as it was printed, with the tests' own numbers.
    pub printed: usize,
    /// Whether the solution read to the end of its input. That is assumed if the input is a named
    /// file.
    pub has_read_all: bool,
}

impl<'a> Trials<'a> {
    pub fn new(subject: &'a SubtestSearch<'a>, case: CaseData<'a>, input: &'a MultiInput) -> Self {
        Self { subject, case, input, budget: Budget::starting_now(), prefixes: RefCell::default() }
    }

    /// Runs the first `count` tests, by lowering the number and leaving the rest of the input as it
    /// is. No prefix is run twice.
    pub fn prefix(&self, count: usize) -> Option<Rc<Trial>> {
        if let Some(known) = self.prefixes.borrow().get(&count) {
            return Some(Rc::clone(known));
        }
        let trial = if count == 0 {
            Trial { succeeded: true, output: Vec::new(), printed: 0, has_read_all: false }
        } else {
            self.excerpt(count, 0..self.input.line_count())?
        };
        let trial = Rc::new(trial);
        self.prefixes.borrow_mut().insert(count, Rc::clone(&trial));
        Some(trial)
    }

    /// Runs all the tests.
    pub fn whole(&self) -> Option<Rc<Trial>> {
        self.prefix(self.input.total)
    }

    /// Runs these lines as an input of `count` tests.
    pub fn excerpt(&self, count: usize, lines: Range<usize>) -> Option<Trial> {
        self.run(&self.input.excerpt(count, lines))
    }

    /// Runs these lines as an input of `count` tests, padded to show whether the solution wants
    /// more.
    pub fn padded_excerpt(&self, count: usize, lines: Range<usize>) -> Option<Trial> {
        self.run(&self.input.padded_excerpt(count, lines))
    }

    fn run(&self, input: &[u8]) -> Option<Trial> {
        if self.budget.is_spent() {
            return None;
        }
        let SubtestSearch { referee, program, allowed, .. } = *self.subject;
        let case = CaseData { input: Data::Bytes(input), ..self.case };
        let runner = Runner::new(referee.builder, referee.settings, case).ok()?;
        let batch = runner.batch(program, allowed.limits()).ok()?;
        self.budget.charge(&batch.run, allowed.time);
        let output = match &batch.output {
            Some(file) => Data::Open(file).to_vec().ok()?,
            None => Vec::new(),
        };
        Some(Trial {
            succeeded: batch.run.succeeded(),
            output: answer::unnumbered(&output),
            printed: output.len(),
            has_read_all: batch.read.is_none_or(|read| read.0 >= input.len() as u64),
        })
    }
}
