//! Names the failing test inside an input that starts with the number of its tests.
//!
//! The solution itself shows where the tests part: with that number lowered, it prints only the
//! first tests' output, and reads only their input. Such a run is called a prefix here. The search
//! has three steps:
//!
//! 1. [`culprit`] finds the first test that crashes, or that prints something wrong.
//! 2. [`boundaries`] finds the lines on which that test starts and ends. A shape, if there is one,
//!    says that without any run.
//! 3. [`confirm`] claims nothing unless a later test, run alone, behaves as a test of its own. The
//!    first line may well count something else, such as the items of an array. Nor does it claim
//!    a wrong output unless [`blame`] finds that the test itself is wrong, and not only shifted.

mod answer;
mod bisect;
mod blame;
mod boundaries;
mod budget;
mod confirm;
mod culprit;
mod input;
mod layout;
mod trials;

use super::{Data, Referee};
use crate::case::Case;
use crate::compare::Rules;
use crate::compile::Program;
use crate::event::{CaseResult, Subtest};
use crate::shape::Shape;
use crate::units::Bytes;
use crate::verdict::{Allowance, Verdict};
use boundaries::Boundaries;
use input::MultiInput;
use trials::Trials;

/// The largest input or answer that is searched. Both are held in memory.
const LARGEST_TEXT: Bytes = Bytes::mib(64);

/// What the search for a failing test runs, and under which limits.
pub struct SubtestSearch<'a> {
    pub referee: &'a Referee<'a>,
    pub program: &'a Program,
    pub allowed: &'a Allowance,
    pub shape: Option<&'a Shape>,
}

/// The state of the search in one case. Its methods return `None` if the input turns out not to
/// consist of tests, or if its budget is spent.
struct Search<'a> {
    input: &'a MultiInput,
    /// The answer, with its tests unnumbered. It is absent if a checker may accept other outputs.
    answer: Option<&'a [u8]>,
    rules: Rules,
    trials: &'a Trials<'a>,
    boundaries: Boundaries<'a>,
}

/// How the solution failed on the whole input.
#[derive(Clone, Copy, PartialEq)]
enum Symptom {
    Crash,
    /// The output first departs from the answer at this offset in the output.
    WrongOutputAt(usize),
}

impl SubtestSearch<'_> {
    /// Finds the test that is to blame for a case's `WA` or `RE`, if that can be told for sure.
    pub fn locate(&self, case: &Case, failure: &CaseResult) -> Option<Subtest> {
        let symptom = Symptom::of(failure)?;
        let data = self.referee.data_of(case);
        let mut input = MultiInput::parse(read_if_small(data.input)?)?;
        let known_ends = self.shape.and_then(|shape| input.adopt_layout_of(shape));
        let answer = match data.answer {
            Some(answer) if !self.referee.has_checker() => read_if_small(answer),
            _ => None,
        };
        let answer = answer.map(|text| answer::unnumbered(&text));

        let trials = Trials::new(self, data, &input);
        let search = Search {
            input: &input,
            answer: answer.as_deref(),
            rules: self.referee.rules(data),
            trials: &trials,
            boundaries: Boundaries::new(&input, &trials, known_ends.unwrap_or_default()),
        };
        let number = search.culprit(symptom)?;
        search.confirm(number, symptom)
    }
}

impl Symptom {
    /// Returns `None` for a failure that gives the search nothing to go by, such as a checker's
    /// `WA`.
    fn of(failure: &CaseResult) -> Option<Self> {
        let evidence = failure.evidence.as_ref()?;
        if failure.verdict != Verdict::WrongAnswer {
            return Some(Self::Crash);
        }
        let offset = evidence.mismatch.as_ref()?.offset_in_output;
        Some(Self::WrongOutputAt(offset as usize))
    }
}

fn read_if_small(data: Data) -> Option<Vec<u8>> {
    if data.size().ok()? > LARGEST_TEXT {
        return None;
    }
    data.to_vec().ok()
}
