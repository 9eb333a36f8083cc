//! Makes sure that the input really consists of independent tests, and describes the failing one.
//!
//! Lowering the first number also shortens the output if that number counts queries, or an array's
//! items. The difference is that a test prints the same without the lines before it.

use std::ops::Range;

use super::answer::{self, Share};
use super::blame::{Blame, Output};
use super::trials::Trial;
use super::{Search, Symptom};
use crate::event::Subtest;

/// The last of the early tests that are tried alone, to see whether they depend on each other.
const LAST_TEST_SAMPLED: usize = 4;

/// The test that seems to be to blame, as it behaves after the tests before it.
struct Suspect<'a> {
    number: usize,
    has_crashed: bool,
    /// The test's lines. They run on to the end of the input if `end` is not known.
    lines: Range<usize>,
    /// The line just past the test.
    end: Option<usize>,
    /// What the test printed.
    got: Vec<u8>,
    /// The answer from this test's share on.
    rest_of_answer: Option<&'a [u8]>,
}

impl<'a> Search<'a> {
    /// Describes test `number` as the failing one, if its runs and those of other tests bear that
    /// out.
    pub(super) fn confirm(&self, number: usize, symptom: Symptom) -> Option<Subtest> {
        let suspect = self.suspect(number, symptom)?;
        let alone = self.trials.excerpt(1, suspect.lines.clone())?;
        let fails_alike = if suspect.has_crashed {
            !alone.succeeded
        } else {
            alone.succeeded && alone.output == suspect.got
        };
        // The test's share of the answer, if that is what it prints alone.
        let printed_alone = match suspect.rest_of_answer {
            Some(rest) if alone.succeeded && !fails_alike => {
                answer::matching_start(rest, &alone.output, &self.rules)
            }
            _ => None,
        };
        let is_right_alone = printed_alone.is_some();

        // The first test stands alone in any input, and a crash may be due to a malformed one. In
        // those cases another test has to show that the input consists of tests.
        let shows_independence = number > 1 && (is_right_alone || (fails_alike && alone.succeeded));
        if !shows_independence && !self.has_independent_tests(&suspect) {
            return None;
        }
        let is_wrong_in_another_way = !fails_alike && !is_right_alone && !suspect.has_crashed;
        if is_wrong_in_another_way || self.early_test_needs_earlier_lines(number) {
            return None;
        }
        if !suspect.has_crashed && !is_right_alone && !self.is_surely_wrong(&suspect)? {
            return None;
        }

        let expected = printed_alone.or_else(|| self.share_of_answer(&suspect));
        // Where there is no answer, not crashing is all that can be asked.
        let survives_alone = self.answer.is_none() && suspect.has_crashed && alone.succeeded;
        Some(Subtest {
            number,
            total: self.input.total,
            // The user counts from 1, and counts the line with the number of tests.
            line: suspect.lines.start + 2,
            input: self.input.lines(suspect.lines).to_vec(),
            has_known_end: suspect.end.is_some(),
            expected: expected.map(<[u8]>::to_vec),
            got: suspect.got,
            passes_alone: is_right_alone || survives_alone,
        })
    }

    /// Finds the lines and the output of test `number`, if the symptom starts with that test.
    fn suspect(&self, number: usize, symptom: Symptom) -> Option<Suspect<'a>> {
        let before = self.trials.prefix(number - 1)?;
        let through = self.trials.prefix(number)?;
        let has_crashed = !through.succeeded;
        if !before.succeeded || has_crashed != (symptom == Symptom::Crash) {
            return None;
        }
        let got = through.output.get(before.output.len()..).unwrap_or_default().to_vec();
        let start = self.boundaries.start_of(number)?;
        // A run that crashes cannot show how much it needs to read.
        let end = if has_crashed {
            self.input.likely_end(number, start)
        } else {
            Some(self.boundaries.end_of(number, start)?)
        };
        let lines = start..end.unwrap_or(self.input.line_count());
        let rest_of_answer =
            self.answer.and_then(|answer| answer::after(answer, &before.output, &self.rules));
        Some(Suspect { number, has_crashed, lines, end, got, rest_of_answer })
    }

    /// Whether the suspect's output is wrong itself, and is not just shifted by another test's.
    fn is_surely_wrong(&self, suspect: &Suspect) -> Option<bool> {
        let before = self.trials.prefix(suspect.number - 1)?;
        let whole = self.trials.whole()?;
        let after = whole.output.get(before.output.len() + suspect.got.len()..)?;
        let blame = Blame {
            number: suspect.number,
            total: self.input.total,
            answer: self.answer?,
            rules: &self.rules,
        };
        Some(blame.is_sure(&Output { before: &before.output, own: &suspect.got, after }))
    }

    /// Whether one of the first few tests, which pass, prints something else alone, as a query
    /// would.
    fn early_test_needs_earlier_lines(&self, failing: usize) -> bool {
        let last = LAST_TEST_SAMPLED.min(failing - 1);
        (2..=last).any(|number| self.stands_alone(number) == Some(false))
    }

    /// Whether a test prints the same alone as it does after the tests before it.
    fn stands_alone(&self, number: usize) -> Option<bool> {
        let start = self.boundaries.start_of(number)?;
        let end = self.boundaries.end_of(number, start)?;
        let alone = self.trials.excerpt(1, start..end)?;
        let before = self.trials.prefix(number - 1)?;
        let through = self.trials.prefix(number)?;
        let joined = [&before.output[..], &alone.output].concat();
        Some(alone.succeeded && joined == through.output)
    }

    /// Whether some test other than the suspect shows that the input consists of tests.
    fn has_independent_tests(&self, suspect: &Suspect) -> bool {
        if suspect.number > 2 && self.stands_alone(2) == Some(true) {
            return true;
        }
        if self.later_tests_stand_alone(suspect) == Some(true) {
            return true;
        }
        // With only two tests, and a crash in the second, the first has to do.
        suspect.number == 2 && suspect.end.is_some() && self.first_test_is_right() == Some(true)
    }

    /// Whether the tests after the suspect, run by themselves, give the end of the answer or of the
    /// whole output.
    fn later_tests_stand_alone(&self, suspect: &Suspect) -> Option<bool> {
        let later = self.run_later_tests(suspect)?;
        let is_end_of =
            |text: &[u8]| answer::before_matching_end(text, &later.output, &self.rules).is_some();
        if self.answer.is_some_and(is_end_of) {
            return Some(true);
        }
        Some(is_end_of(&self.trials.whole()?.output))
    }

    fn first_test_is_right(&self) -> Option<bool> {
        let first = self.trials.prefix(1)?;
        Some(answer::matching_start(self.answer?, &first.output, &self.rules).is_some())
    }

    /// Runs the tests after the suspect by themselves. Returns `None` unless there are some, and
    /// they end well and print something.
    fn run_later_tests(&self, suspect: &Suspect) -> Option<Trial> {
        let start = suspect.end?;
        let count = self.input.total - suspect.number;
        if count == 0 {
            return None;
        }
        let later = self.trials.excerpt(count, start..self.input.line_count())?;
        (later.succeeded && !later.output.is_empty()).then_some(later)
    }

    /// The part of the answer that belongs to the suspect, if it is clear where that ends.
    fn share_of_answer(&self, suspect: &Suspect<'a>) -> Option<&'a [u8]> {
        let total = self.input.total;
        let rest = Share { text: suspect.rest_of_answer?, tests: total - suspect.number + 1 };
        if rest.tests == 1 {
            return Some(rest.text);
        }
        if let Some(later) = self.run_later_tests(suspect)
            && let Some(share) = answer::before_matching_end(rest.text, &later.output, &self.rules)
        {
            return Some(share);
        }
        let whole = Share { text: self.answer?, tests: total };
        answer::even_share(whole, rest, &suspect.got)
    }
}
