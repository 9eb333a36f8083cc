//! Finds the number of the first test that crashes, or that prints something wrong.

use super::bisect::first_where;
use super::trials::Trial;
use super::{Search, Symptom, answer};

/// A guess that is no test's number, and so leaves a plain binary search.
const NO_GUESS: usize = 0;

impl Search<'_> {
    /// The number of the test that seems to be to blame, counted from 1.
    pub(super) fn culprit(&self, symptom: Symptom) -> Option<usize> {
        match symptom {
            Symptom::Crash => self.first_test_to_crash(),
            Symptom::WrongOutputAt(offset) => {
                let showing = self.test_that_prints(offset)?;
                self.first_wrong_test(showing)
            }
        }
    }

    fn first_test_to_crash(&self) -> Option<usize> {
        let guess = self.guess_at_crash()?;
        let crashes = |count| Some(!self.trials.prefix(count)?.succeeded);
        first_where(1..=self.input.total, guess, crashes)
    }

    /// Guesses which test crashes from how much was printed before the crash.
    fn guess_at_crash(&self) -> Option<usize> {
        let printed = answer::line_count(&self.trials.whole()?.output);
        let expected = self.answer.map_or(0, answer::line_count);
        // A buffered output is lost in a crash.
        if printed == 0 || expected == 0 {
            return Some(NO_GUESS);
        }
        Some(printed * self.input.total / expected + 1)
    }

    /// The test whose output holds the byte at `offset`, or should have held it.
    fn test_that_prints(&self, offset: usize) -> Option<usize> {
        let total = self.input.total;
        let whole = self.trials.whole()?;
        if !whole.succeeded || self.ignores_number_of_tests(&whole)? {
            return None;
        }
        let printed_by = |count| self.printed_by_prefix(count, &whole);
        if offset < whole.printed {
            let before = &whole.output[..offset.min(whole.output.len())];
            let all_lines = answer::line_count(&whole.output).max(1);
            let guess = answer::line_count(before) * total / all_lines + 1;
            return first_where(1..=total, guess, |count| Some(printed_by(count)? > offset));
        }
        // The output stops short, so the test after the last that printed is the one that fails.
        let prints_all = |count| Some(printed_by(count)? == whole.printed);
        let last_to_print = first_where(0..=total, total - 1, prints_all)?;
        Some(total.min(last_to_print + 1))
    }

    /// How many bytes the first `count` tests print, if that is a start of the `whole` output.
    fn printed_by_prefix(&self, count: usize, whole: &Trial) -> Option<usize> {
        let prefix = self.trials.prefix(count)?;
        let is_consistent = prefix.succeeded && whole.output.starts_with(&prefix.output);
        is_consistent.then_some(prefix.printed)
    }

    /// Whether the solution prints the same whatever the first line says. Its prefixes show
    /// nothing.
    fn ignores_number_of_tests(&self, whole: &Trial) -> Option<bool> {
        if self.printed_by_prefix(1, whole)? != whole.printed {
            return Some(false);
        }
        let with_no_tests = self.trials.excerpt(0, 0..self.input.line_count())?;
        Some(with_no_tests.output == whole.output)
    }

    /// The first test that seems wrong, given the test `showing` the first difference. They need not
    /// be the same, since a test that prints too much or too little shifts what follows.
    fn first_wrong_test(&self, showing: usize) -> Option<usize> {
        let answer = self.answer?;
        let whole = self.trials.whole()?;
        if answer::tokens(answer).count() == self.input.total {
            let has_one_right_token_each = |count, output: &[u8]| {
                let mut pairs = answer::tokens(answer).zip(answer::tokens(output));
                answer::tokens(output).count() == count
                    && pairs.all(|(expected, got)| self.rules.are_equal_tokens(expected, got))
            };
            return self.first_prefix_not_right(showing, has_one_right_token_each);
        }
        let answer_lines = answer::line_count(answer);
        if answer_lines == answer::line_count(&whole.output) {
            let starts_answer =
                |_, output: &[u8]| answer::after(answer, output, &self.rules).is_some();
            return self.first_prefix_not_right(showing, starts_answer);
        }
        if answer_lines == self.input.total {
            let has_one_right_line_each =
                |count, output: &[u8]| answer::is_first_lines(answer, count, output, &self.rules);
            return self.first_prefix_not_right(showing, has_one_right_line_each);
        }
        Some(showing)
    }

    /// The fewest tests whose output is not right. The first `showing` tests are known not to be.
    fn first_prefix_not_right(
        &self,
        showing: usize,
        is_right: impl Fn(usize, &[u8]) -> bool,
    ) -> Option<usize> {
        first_where(1..=showing, showing, |count| {
            if count == showing {
                return Some(true);
            }
            let prefix = self.trials.prefix(count)?;
            Some(!is_right(count, &prefix.output))
        })
    }
}
