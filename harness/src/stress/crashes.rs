//! Keeps count of the crashes under `--max` for which an invalid input may be to blame.
//!
//! A shape that leaves out a constraint makes many invalid inputs, and a right solution often crashes on
//! one. Nobody can check an input of the largest size by eye, so such a crash is not saved as a case.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::tester::with_input;
use crate::judge::Outcome;
use crate::message::{Diagnostic, path_text};
use crate::units::count;

#[derive(Default)]
pub struct DoubtfulCrashes {
    count: AtomicU64,
    /// How the first crash ended, and the start of its input.
    first: OnceLock<Diagnostic>,
}

impl DoubtfulCrashes {
    pub fn add(&self, outcome: Outcome, input: &[u8]) {
        self.first.get_or_init(|| Diagnostic::from(&with_input(&outcome.message.into(), input)));
        self.count.fetch_add(1, Ordering::Relaxed);
    }

    pub fn count(&self) -> u64 {
        self.count.load(Ordering::Relaxed)
    }

    /// What the user is told at the end of a search of this problem, if there was any such crash.
    pub fn warning(&self, problem_id: &str) -> Option<Diagnostic> {
        let first = self.first.get()?;
        let inputs = count(self.count() as usize, "input");
        let cause = format!(
            "the solution crashed on {inputs} that may not be valid, so no crash was saved; \
             the first time:"
        );
        let help = format!(
            "run `judge shape {} --save`, and add what the shape lacks; a crash is then a failure",
            path_text(problem_id)
        );
        Some(Diagnostic::new(cause).quoting(&first.to_string()).help(help))
    }
}
