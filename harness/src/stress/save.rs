//! Keeps a failing input as a case.

use std::path::Path;

use anyhow::Result;

use super::FailingInput;
use crate::case::Case;
use crate::event::{Event, StressGoal};
use crate::judge::Session;
use crate::workspace::Problem;
use crate::workspace::write::{CaseName, Content, NewCase, add_case};

/// What the names of the cases that a search saves start with.
pub const CASE_PREFIX: &str = "stress-";

/// Returns the case that holds the failure. One that an earlier search has saved is not saved again.
pub fn save(
    session: &Session,
    problem: &Problem,
    goal: StressGoal,
    failure: &FailingInput,
) -> Result<Case> {
    if let Some(case) = problem.cases.iter().find(|case| is_saved_in(case, failure)) {
        return Ok(case.clone());
    }
    let new = NewCase {
        input: Content::Bytes(failure.input.clone()),
        answer: failure.answer.clone().map(Content::Bytes),
        is_for_timing: goal == StressGoal::CheckLimits && failure.answer.is_none(),
    };
    let case = add_case(&session.builder.cache, problem, CaseName::Numbered(CASE_PREFIX), new)?;
    session.events.send(Event::case_added(&problem.id, &case));
    Ok(case)
}

fn is_saved_in(case: &Case, failure: &FailingInput) -> bool {
    if !holds(&case.input, &failure.input) {
        return false;
    }
    match (&failure.answer, &case.answer) {
        (None, _) => true,
        (Some(answer), Some(file)) => holds(file, answer),
        (Some(_), None) => false,
    }
}

/// Compares the sizes first, so that a problem's large cases are not read.
fn holds(file: &Path, content: &[u8]) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.len() == content.len() as u64)
        && std::fs::read(file).is_ok_and(|stored| stored == content)
}
