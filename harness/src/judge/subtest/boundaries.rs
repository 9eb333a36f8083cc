//! Finds the line at which a test ends, by cutting the input off there and seeing whether the
//! solution still has all that it needs.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use super::bisect::first_where;
use super::input::MultiInput;
use super::layout::TestEnds;
use super::trials::Trials;

/// The ends of tests that are known so far, and the means to find more.
pub struct Boundaries<'a> {
    input: &'a MultiInput,
    trials: &'a Trials<'a>,
    /// Where tests end, by their numbers.
    ends: RefCell<BTreeMap<usize, usize>>,
    always_reads_all: OnceCell<Option<bool>>,
}

impl<'a> Boundaries<'a> {
    /// `known_ends` is what the problem's shape says, and is empty if it says nothing.
    pub fn new(input: &'a MultiInput, trials: &'a Trials<'a>, known_ends: TestEnds) -> Self {
        let ends = RefCell::new(known_ends.into_iter().enumerate().collect());
        Self { input, trials, ends, always_reads_all: OnceCell::new() }
    }

    /// The line at which test `number` starts.
    pub fn start_of(&self, number: usize) -> Option<usize> {
        self.remembered_end(number - 1, None)
    }

    /// The line just past test `number`, which begins at `start`. The test must not crash.
    pub fn end_of(&self, number: usize, start: usize) -> Option<usize> {
        self.remembered_end(number, Some(start))
    }

    fn remembered_end(&self, number: usize, start: Option<usize>) -> Option<usize> {
        if let Some(&end) = self.ends.borrow().get(&number) {
            return Some(end);
        }
        let end = self.search_for_end(number, start)?;
        self.ends.borrow_mut().insert(number, end);
        Some(end)
    }

    /// Finds the fewest lines that are enough for the tests up to `number`.
    fn search_for_end(&self, number: usize, start: Option<usize>) -> Option<usize> {
        let line_count = self.input.line_count();
        if number == 0 {
            return Some(0);
        }
        if number == self.input.total {
            return Some(line_count);
        }
        let uncut = self.trials.prefix(number)?;
        let always_reads_all = self.always_reads_all(number)?;
        let is_enough = |end: usize| {
            let cut = self.trials.padded_excerpt(number, 0..end)?;
            // Reading on past the cut shows that the solution wanted more, unless it always does
            // that.
            let wanted_more = cut.has_read_all && !always_reads_all;
            Some(cut.succeeded && cut.output == uncut.output && !wanted_more)
        };

        // The usual layouts come first. A solution that reads everything may print the same with
        // a line less, so that says nothing against a layout.
        for end in self.input.possible_ends(number) {
            if is_enough(end)? && (always_reads_all || !is_enough(end - 1)?) {
                return Some(end);
            }
        }

        // Each test has at least one line.
        let (least, guess) = match start {
            Some(start) => (start + 1, start + 1),
            None => (number, line_count * number / self.input.total),
        };
        let end = first_where(least..=line_count, guess, is_enough)?;
        (end < line_count).then_some(end)
    }

    /// Whether the solution reads its whole input however few tests it needs. This is tried only
    /// once, with `count` tests.
    fn always_reads_all(&self, count: usize) -> Option<bool> {
        *self.always_reads_all.get_or_init(|| {
            let trial = self.trials.padded_excerpt(count, 0..self.input.line_count())?;
            Some(trial.has_read_all)
        })
    }
}
