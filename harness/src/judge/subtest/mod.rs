//! Names the failing test inside an input that starts with the number of its tests.
//!
//! The solution itself shows where the tests part: with that number lowered, it prints only the
//! first tests' output, and reads only their input. Nothing is claimed unless a later test, run
//! alone, then behaves as a test of its own. A shape, if there is one, says where the tests part.

mod answer;
mod bisect;
mod input;
mod layout;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::runner::{BatchRun, Runner};
use super::{CaseData, Data, Referee};
use crate::case::Case;
use crate::compare::Rules;
use crate::compile::Program;
use crate::event::{CaseResult, Subtest};
use crate::shape::Shape;
use crate::units::Bytes;
use crate::verdict::{Allowance, Verdict};
use bisect::first_where;
use input::{MultiInput, Reading};

const LARGEST_INPUT: Bytes = Bytes::mib(64);
const LONGEST_SEARCH: Duration = Duration::from_secs(5);

/// What the search for a failing test runs, and under which limits.
pub struct SubtestSearch<'a> {
    pub referee: &'a Referee<'a>,
    pub program: &'a Program,
    pub allowed: &'a Allowance,
    pub shape: Option<&'a Shape>,
}

impl SubtestSearch<'_> {
    /// Finds the test that is to blame for a case's `WA` or `RE`, if that can be told for sure.
    pub fn locate(&self, case: &Case, failure: &CaseResult) -> Option<Subtest> {
        let Self { referee, program, allowed, shape } = *self;
        let builder = referee.builder;
        let evidence = failure.evidence.as_ref()?;
        // A crash has no first difference in its output.
        let differs_at = match failure.verdict {
            Verdict::WrongAnswer => Some(evidence.mismatch.as_ref()?.offset_in_output),
            _ => None,
        };
        let data = CaseData::of(case, referee.settings, builder.cancel());
        let small = |data: Data| {
            data.read().is_ok_and(|(_, size)| size <= LARGEST_INPUT).then(|| data.to_vec().ok())?
        };
        let mut input = MultiInput::parse(small(data.input)?)?;
        let ends = shape.and_then(|shape| input.follow(shape)).unwrap_or_default();
        let ends = RefCell::new(ends.iter().copied().enumerate().collect());
        let search = Search {
            input,
            answer: data
                .answer
                .filter(|_| !referee.has_checker())
                .and_then(small)
                .map(|answer| answer::unnumbered(&answer)),
            rules: referee.rules(data),
            deadline: Instant::now() + LONGEST_SEARCH,
            prefixes: RefCell::default(),
            ends,
            reads_all: OnceCell::new(),
            run: &|text| {
                let runner = Runner::new(
                    builder,
                    referee.settings,
                    CaseData { input: Data::Bytes(text), ..data },
                );
                runner.and_then(|runner| runner.batch(program, allowed.limits())).ok()
            },
        };
        search.find(differs_at.map(|offset| offset as usize))
    }
}

/// Every method gives `None` if the input turns out not to be of this form, or time is up.
struct Search<'a> {
    input: MultiInput,
    answer: Option<Vec<u8>>,
    rules: Rules,
    deadline: Instant,
    /// By the number of tests.
    prefixes: RefCell<BTreeMap<usize, Rc<Ran>>>,
    ends: RefCell<BTreeMap<usize, usize>>,
    reads_all: OnceCell<Option<bool>>,
    run: &'a dyn Fn(&[u8]) -> Option<BatchRun>,
}

struct Ran {
    succeeded: bool,
    output: Vec<u8>,
    /// Its length before the numbers of the tests were taken out.
    printed: usize,
    has_read_all: bool,
}

impl Search<'_> {
    fn find(&self, differs_at: Option<usize>) -> Option<Subtest> {
        let total = self.input.total;
        let number = match differs_at {
            Some(offset) => self.culprit(self.test_that_prints(offset)?)?,
            None => first_where(1..=total, self.guess_at_crash()?, |count| {
                Some(!self.prefix(count)?.succeeded)
            })?,
        };
        let (before, through) = (self.prefix(number - 1)?, self.prefix(number)?);
        if !before.succeeded || through.succeeded != differs_at.is_some() {
            return None;
        }
        let got = through.output.get(before.output.len()..).unwrap_or_default().to_vec();
        let start = self.end_of(number - 1, None)?;
        let end = if through.succeeded {
            Some(self.end_of(number, Some(start))?)
        } else {
            self.input.likely_end(number, start)
        };
        let lines = start..end.unwrap_or(self.input.line_count());

        let rest = self
            .answer
            .as_deref()
            .and_then(|answer| answer::after(answer, &before.output, &self.rules));
        let alone = self.ran(&self.input.with(1, lines.clone(), Reading::Plain))?;
        let matched = rest
            .filter(|_| alone.succeeded)
            .and_then(|rest| answer::start_like(rest, &alone.output, &self.rules));
        let is_alike =
            alone.succeeded == through.succeeded && (!alone.succeeded || alone.output == got);
        let passes_alone = !is_alike && matched.is_some();
        // After a crash, the answer may be no help, so an earlier test has to show the form.
        let shows_form = number > 1 && (passes_alone || is_alike && alone.succeeded);
        if !shows_form && !self.has_independent_tests(number, end) {
            return None;
        }
        if !is_alike && !passes_alone && through.succeeded || self.needs_earlier_lines(number) {
            return None;
        }
        let expected =
            matched.filter(|_| passes_alone).or_else(|| self.expected(number, rest?, end, &got));
        Some(Subtest {
            number,
            total,
            line: start + 2,
            input: self.input.lines(lines).to_vec(),
            has_known_end: end.is_some(),
            expected: expected.map(<[u8]>::to_vec),
            got,
            passes_alone: passes_alone
                || self.answer.is_none() && alone.succeeded && !through.succeeded,
        })
    }

    /// From how much was printed before it. 0, for no guess, if the output was lost with the crash.
    fn guess_at_crash(&self) -> Option<usize> {
        let printed = answer::line_count(&self.prefix(self.input.total)?.output);
        let expected = self.answer.as_deref().map_or(0, answer::line_count);
        Some(if printed == 0 || expected == 0 {
            0
        } else {
            printed * self.input.total / expected + 1
        })
    }

    fn test_that_prints(&self, offset: usize) -> Option<usize> {
        let (total, whole) =
            (self.input.total, self.prefix(self.input.total).filter(|ran| ran.succeeded)?);
        let length = |count| {
            let ran = self
                .prefix(count)
                .filter(|ran| ran.succeeded && whole.output.starts_with(&ran.output))?;
            Some(ran.printed)
        };
        // A solution that ignores the number shows nothing.
        if length(1)? == whole.printed
            && self.ran(&self.input.with(0, 0..self.input.line_count(), Reading::Plain))?.output
                == whole.output
        {
            return None;
        }
        let before = &whole.output[..offset.min(whole.output.len())];
        let guess =
            answer::line_count(before) * total / answer::line_count(&whole.output).max(1) + 1;
        if offset < whole.printed {
            return first_where(1..=total, guess, |count| Some(length(count)? > offset));
        }
        // The output stops short, so the test after the last that printed is the one that fails.
        first_where(0..=total, total - 1, |count| Some(length(count)? == whole.printed))
            .map(|last| total.min(last + 1))
    }

    /// A test that prints too much or too little shifts what follows, so the first difference can
    /// show in a later test's output.
    fn culprit(&self, shown: usize) -> Option<usize> {
        let (total, rules) = (self.input.total, &self.rules);
        let (answer, whole) = (self.answer.as_deref()?, self.prefix(total)?);
        let first_wrong = |is_right: &dyn Fn(usize, &[u8]) -> bool| {
            first_where(1..=shown, shown, |count| {
                Some(count == shown || !is_right(count, &self.prefix(count)?.output))
            })
        };
        if answer::line_count(answer) == answer::line_count(&whole.output) {
            return first_wrong(&|_, output| answer::after(answer, output, rules).is_some());
        }
        if answer::line_count(answer) == total {
            return first_wrong(&|count, output| {
                answer::is_first_lines(answer, count, output, rules)
            });
        }

        // Nothing says where the answer's tests part, so this test must be wrong wherever it starts.
        let start = self.prefix(shown - 1)?.output.len();
        let rest = answer::after(answer, whole.output.get(..start)?, rules)?;
        let ends_answer = |from| {
            whole
                .output
                .get(from..)
                .is_some_and(|end| answer::before_end_like(answer, end, rules).is_some())
        };
        let may_be_right = if shown == total || ends_answer(self.prefix(shown)?.output.len()) {
            ends_answer(start)
        } else {
            answer::fits_if_shifted(
                answer,
                rest,
                self.prefix(shown + 1)?.output.get(start..)?,
                rules,
            )
        };
        (shown == 1 || !may_be_right).then_some(shown)
    }

    /// Whether one of the first few tests, which pass, prints something else alone, as a query would.
    fn needs_earlier_lines(&self, failing: usize) -> bool {
        (2..failing.min(5)).any(|number| self.stands_alone(number) == Some(false))
    }

    fn stands_alone(&self, number: usize) -> Option<bool> {
        let start = self.end_of(number - 1, None)?;
        let end = self.end_of(number, Some(start))?;
        let alone = self.ran(&self.input.with(1, start..end, Reading::Plain))?;
        let (before, through) = (self.prefix(number - 1)?, self.prefix(number)?);
        Some(alone.succeeded && [&before.output[..], &alone.output].concat() == through.output)
    }

    /// How many lines, after the first, the first `count` tests take. `previous` is that for one fewer.
    fn end_of(&self, count: usize, previous: Option<usize>) -> Option<usize> {
        let known = self.ends.borrow().get(&count).copied();
        let end = known.or_else(|| self.search_for_end(count, previous))?;
        self.ends.borrow_mut().insert(count, end);
        Some(end)
    }

    fn search_for_end(&self, count: usize, previous: Option<usize>) -> Option<usize> {
        let lines = self.input.line_count();
        if count == 0 || count == self.input.total {
            return Some(if count == 0 { 0 } else { lines });
        }
        let wanted = self.prefix(count)?;
        let padded = |end| self.ran(&self.input.with(count, 0..end, Reading::Padded));
        // Reading on past the cut shows that it wanted more, unless it always reads everything.
        let reads_all = (*self.reads_all.get_or_init(|| Some(padded(lines)?.has_read_all)))?;
        let is_enough = |end| {
            padded(end).map(|ran| {
                ran.succeeded && ran.output == wanted.output && (reads_all || !ran.has_read_all)
            })
        };
        for end in self.input.possible_ends(count) {
            if is_enough(end)? && (reads_all || !is_enough(end - 1)?) {
                return Some(end);
            }
        }
        let guess = previous.map_or(lines * count / self.input.total, |previous| previous + 1);
        first_where(previous.map_or(count, |previous| previous + 1)..=lines, guess, is_enough)
            .filter(|&end| end < lines)
    }

    /// Whether some test other than the first, and other than the failing one, stands on its own.
    fn has_independent_tests(&self, failing: usize, end: Option<usize>) -> bool {
        // The last tests, without those before them, give the end of the answer or of the output.
        let later = || {
            let rest = self.rest_after(failing, end?)?;
            let ends_in_it =
                |text: &[u8]| answer::before_end_like(text, &rest.output, &self.rules).is_some();
            Some(
                !rest.output.is_empty()
                    && (self.answer.as_deref().is_some_and(ends_in_it)
                        || ends_in_it(&self.prefix(self.input.total)?.output)),
            )
        };
        // With only two tests, and a crash in the second, the first has to do.
        let only_two = || {
            let first = self.prefix(1)?;
            Some(
                !first.output.is_empty()
                    && answer::start_like(self.answer.as_deref()?, &first.output, &self.rules)
                        .is_some(),
            )
        };
        failing > 2 && self.stands_alone(2) == Some(true)
            || later() == Some(true)
            || failing == 2 && end.is_some() && only_two() == Some(true)
    }

    /// The part of the answer's `rest` that belongs to the failing test.
    fn expected<'t>(
        &self,
        number: usize,
        rest: &'t [u8],
        end: Option<usize>,
        got: &[u8],
    ) -> Option<&'t [u8]> {
        let left = self.input.total - number + 1;
        if left == 1 {
            return Some(rest);
        }
        let by_later_tests = || {
            answer::before_end_like(
                rest,
                &self.rest_after(number, end?).filter(|later| !later.output.is_empty())?.output,
                &self.rules,
            )
        };
        by_later_tests().or_else(|| {
            answer::even_share(self.answer.as_deref()?, self.input.total, rest, left, got)
        })
    }

    fn rest_after(&self, number: usize, end: usize) -> Option<Ran> {
        let count = Some(self.input.total - number).filter(|&count| count > 0)?;
        self.ran(&self.input.with(count, end..self.input.line_count(), Reading::Plain))
            .filter(|ran| ran.succeeded)
    }

    /// With the number lowered, and the rest left as it is.
    fn prefix(&self, count: usize) -> Option<Rc<Ran>> {
        if let Some(known) = self.prefixes.borrow().get(&count) {
            return Some(known.clone());
        }
        let ran = match count {
            0 => Ran { succeeded: true, output: Vec::new(), printed: 0, has_read_all: false },
            _ => self.ran(&self.input.with(count, 0..self.input.line_count(), Reading::Plain))?,
        };
        Some(self.prefixes.borrow_mut().entry(count).or_insert(Rc::new(ran)).clone())
    }

    fn ran(&self, input: &[u8]) -> Option<Ran> {
        let ran = (Instant::now() < self.deadline).then(|| (self.run)(input))??;
        let output =
            ran.output.as_ref().map_or(Ok(Vec::new()), |file| Data::Open(file).to_vec()).ok()?;
        Some(Ran {
            succeeded: ran.run.succeeded(),
            output: answer::unnumbered(&output),
            printed: output.len(),
            has_read_all: ran.read.is_none_or(|read| read.0 >= input.len() as u64),
        })
    }
}
