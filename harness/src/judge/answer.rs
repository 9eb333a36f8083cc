//! Makes the answer for a new input by running a program on it.

use std::fs::File;

use anyhow::Result;

use super::{CaseData, Data, OpenProblem, Outcome, Referee, Session};
use crate::compile::Program;
use crate::source::Source;

pub fn from_brute(
    session: &Session,
    problem: &OpenProblem,
    brute: &Source,
    input: &File,
) -> Result<File> {
    let (program, referee) =
        (session.builder.build_helper(brute)?, Referee::new(session, problem)?);
    let input = referee.as_stored(input)?;
    let case =
        CaseData { input: Data::Open(&input), answer: None, options: &problem.default_options };
    let time = problem.settings.judging.helper_time_limit;
    referee.answer_from(&program, case, time)?.map_err(|run| run.failure_of(&brute.path))
}

/// `UNCHECKED` if the run was in order, since there is nothing to compare its output with.
pub fn from_solution(
    session: &Session,
    problem: &OpenProblem,
    solution: &Program,
    input: &File,
) -> Result<Outcome> {
    let referee = Referee::new(session, problem)?.without_checkers();
    let input = referee.as_stored(input)?;
    let case =
        CaseData { input: Data::Open(&input), answer: None, options: &problem.default_options };
    referee.judge(solution, case, &problem.settings.allowance(&solution.source.language))
}
