//! Keeps a failing input as a case.

use anyhow::Result;

use super::{FailingInput, Plan};
use crate::case::Case;
use crate::judge::Session;
use crate::workspace::Problem;
use crate::workspace::write::{CaseName, Content, NewCase, add_case};

/// A failure that an earlier search has saved is not saved again.
pub fn save(
    session: &Session,
    problem: &Problem,
    plan: &Plan,
    failure: &FailingInput,
) -> Result<Case> {
    let holds = |path: &std::path::PathBuf, content: &Vec<u8>| {
        path.metadata().is_ok_and(|file| file.len() == content.len() as u64)
            && std::fs::read(path).is_ok_and(|stored| stored == *content)
    };
    let is_same = |case: &&Case| {
        holds(&case.input, &failure.input)
            && failure
                .answer
                .as_ref()
                .is_none_or(|answer| case.answer.as_ref().is_some_and(|path| holds(path, answer)))
    };
    if let Some(case) = problem.cases.iter().find(is_same) {
        return Ok(case.clone());
    }
    let new = NewCase {
        input: Content::Bytes(failure.input.clone()),
        answer: failure.answer.clone().map(Content::Bytes),
        is_for_timing: plan.is_maximum,
    };
    add_case(&session.builder.cache, problem, CaseName::Numbered("stress-"), new)
}
