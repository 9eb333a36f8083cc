//! Keeps a failing input as a case.

use anyhow::Result;

use super::FailingInput;
use crate::case::Case;
use crate::workspace::Problem;
use crate::workspace::write::NewCase;

/// A failure that an earlier search has saved is not saved again.
pub fn save(problem: &Problem, failure: &FailingInput) -> Result<Case> {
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
    let new = NewCase::numbered(problem, "stress-");
    new.write(&failure.input, failure.answer.as_deref())?;
    Ok(Case {
        answer: failure.answer.as_ref().map(|_| new.answer),
        name: new.name,
        input: new.input,
        ..Case::default()
    })
}
