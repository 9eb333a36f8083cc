//! Makes the answer for a new input by running a program on it.

use std::fs::File;

use anyhow::Result;

use super::{AnswerRun, CaseData, Data, OpenProblem, Outcome, Referee, Session};
use crate::compile::Program;
use crate::source::Source;

/// Builds a brute force, and returns its output on the input. Any failure of it is an `Err`.
pub fn from_brute(
    session: &Session,
    problem: &OpenProblem,
    brute: &Source,
    input: &File,
) -> Result<File> {
    let program = session.builder.build_helper(brute)?;
    let referee = Referee::new(session, problem)?;
    let input = referee.as_stored(input)?;
    let time = problem.settings.judging.helper_time_limit;
    match referee.answer_from(&program, new_case(problem, &input), time)? {
        AnswerRun::Answered(answer) => Ok(answer),
        AnswerRun::Failed(run) => Err(run.failure_of(&brute.path)),
    }
}

/// Runs a solution on the input, under the problem's limits. A run that is in order gets
/// `UNCHECKED`, since there is nothing to compare its output with.
pub fn from_solution(
    session: &Session,
    problem: &OpenProblem,
    solution: &Program,
    input: &File,
) -> Result<Outcome> {
    let referee = Referee::new(session, problem)?.without_checkers();
    let input = referee.as_stored(input)?;
    let allowed = problem.settings.allowance(&solution.source.language);
    referee.judge(solution, new_case(problem, &input), &allowed)
}

/// A case that has only an input so far.
fn new_case<'a>(problem: &'a OpenProblem, input: &'a File) -> CaseData<'a> {
    CaseData { input: Data::Open(input), answer: None, options: &problem.default_options }
}
