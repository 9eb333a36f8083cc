//! Makes the answer for a new input by running a program on it.

use std::fs::File;
use std::io::Read;

use anyhow::Result;

use super::{CaseData, Data, Outcome, Referee, Session};
use crate::build::Program;
use crate::case::CaseOptions;
use crate::files::text;
use crate::source::Source;
use crate::workspace::Problem;

pub fn from_brute(
    session: &Session,
    problem: &Problem,
    brute: &Source,
    input: &[u8],
) -> Result<File> {
    let (program, input) = (session.builder.build_helper(brute)?, as_fed(session, problem, input)?);
    let case =
        CaseData { input: Data::Open(&input), answer: None, options: &CaseOptions::default() };
    let time = problem.settings.judging.helper_time_limit;
    Referee::new(session, problem)?
        .answer_from(&program, case, time)?
        .map_err(|run| run.failure_of(&brute.path))
}

/// `UNCHECKED` if the run was in order, since there is nothing to compare its output with.
pub fn from_solution(
    session: &Session,
    problem: &Problem,
    solution: &Program,
    input: &[u8],
) -> Result<Outcome> {
    let input = as_fed(session, problem, input)?;
    let case =
        CaseData { input: Data::Open(&input), answer: None, options: &CaseOptions::default() };
    let allowed = problem.settings.allowance(&solution.source.language);
    Referee::new(session, problem)?.without_checkers().judge(solution, case, &allowed)
}

/// The input as a program will be fed it once it is stored.
fn as_fed(session: &Session, problem: &Problem, input: &[u8]) -> Result<File> {
    let mut fed = input.to_vec();
    if !problem.settings.judging.raw {
        fed.clear();
        text::clean(input)?.read_to_end(&mut fed)?;
    }
    Ok(session.builder.cache.temporary_copy(&fed[..])?)
}
