//! Decides whether a test's output is wrong for sure, or may only stand in the wrong place.
//!
//! Nothing marks where one test's share of an answer ends. A test that prints too little or too
//! much shifts all that follows, and the first difference then shows in a test that is right. So a
//! test is blamed only if its output fits nowhere that its share could be.

use std::ops::RangeInclusive;

use super::answer::{self, tokens};
use crate::compare::Rules;

/// How many comparisons of tokens a search for an output may take, for each byte of the answer. It
/// keeps the search linear on an answer that repeats itself.
const EFFORT_PER_BYTE: usize = 8;

/// A solution's output on a whole input, cut around the test in question.
pub struct Output<'a> {
    pub before: &'a [u8],
    pub own: &'a [u8],
    pub after: &'a [u8],
}

/// One test of an input, and the answer to all of them.
pub struct Blame<'a> {
    /// The test's number, counted from 1.
    pub number: usize,
    pub total: usize,
    pub answer: &'a [u8],
    pub rules: &'a Rules,
}

impl Blame<'_> {
    /// Whether the test has printed something else than its share of the answer.
    pub fn is_sure(&self, output: &Output) -> bool {
        if let Some(share) = self.known_share(output) {
            return !answer::are_equal(share, output.own, self.rules);
        }
        let length = tokens(output.own).count();
        let answer_length = tokens(self.answer).count();
        // A test may rightly print nothing, as one with no queries does.
        if length == 0 {
            return false;
        }
        if length > answer_length {
            return true;
        }

        let last_start = answer_length - length;
        let starts = if self.number == 1 {
            0..=0
        } else if self.number == self.total {
            last_start..=last_start
        } else {
            self.starts_between_right_tests(output, answer_length).unwrap_or(0..=last_start)
        };
        !self.may_start_at(output.own, starts)
    }

    /// The test's share, if each test has one token of the answer, or as many lines as every other.
    fn known_share(&self, output: &Output) -> Option<&[u8]> {
        let index = self.number - 1;
        if tokens(self.answer).count() == self.total {
            return tokens(self.answer).nth(index);
        }
        let lines = answer::line_count(self.answer);
        let each = lines / self.total;
        // Tests that share a line may make up the same number of lines by chance.
        let ends_lines = |text: &[u8]| text.is_empty() || text.ends_with(b"\n");
        if lines != each * self.total || !ends_lines(output.before) {
            return None;
        }
        // So may tests of different lengths, and then the output is not even either.
        let is_output_even = answer::line_count(output.before) == each * index
            && answer::line_count(output.own) == each
            && answer::line_count(output.after) == each * (self.total - self.number);
        if each != 1 && !is_output_even {
            return None;
        }
        answer::line_range(self.answer, each * index, each)
    }

    /// Where the test's output could start and still be right, counted in tokens, if the tests
    /// before it give the answer's start and those after it give its end.
    fn starts_between_right_tests(
        &self,
        output: &Output,
        answer_length: usize,
    ) -> Option<RangeInclusive<usize>> {
        let gap_start = tokens(output.before).count();
        let gap_end = answer_length.checked_sub(tokens(output.after).count())?;
        let are_others_right = gap_start <= gap_end
            && self.may_start_at(output.before, 0..=0)
            && self.may_start_at(output.after, gap_end..=gap_end);
        if !are_others_right {
            return None;
        }
        // A neighbour that printed too much may have printed just what comes next in the answer.
        let length = tokens(output.own).count();
        Some(gap_start.saturating_sub(length)..=gap_end)
    }

    /// Whether `printed` matches the answer from one of these tokens on. If that takes too long to
    /// find out, it is taken to match.
    fn may_start_at(&self, printed: &[u8], starts: RangeInclusive<usize>) -> bool {
        let mut effort_left = EFFORT_PER_BYTE * self.answer.len();
        let mut rest = tokens(self.answer);
        for start in 0..=*starts.end() {
            if starts.contains(&start) {
                let mut expected = rest.clone();
                let mut matches = |got| {
                    effort_left = effort_left.saturating_sub(1);
                    expected.next().is_some_and(|token| self.rules.are_equal_tokens(token, got))
                };
                if tokens(printed).all(&mut matches) || effort_left == 0 {
                    return true;
                }
            }
            rest.next();
        }
        false
    }
}
