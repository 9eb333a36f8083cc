//! Tries one input: the brute force for the answer, then the solution for a verdict.

use std::time::Duration;

use anyhow::Result;

use super::inputs::Inputs;
use crate::case::CaseOptions;
use crate::compile::Program;
use crate::judge::{CaseData, Data, Outcome, Referee, Session, Validators};
use crate::message::{Diagnostic, clip, text_of};
use crate::process::Usage;
use crate::shortcut::{self, Way};
use crate::source::Source;
use crate::verdict::{Allowance, Verdict};
use crate::workspace::Problem;

pub struct Tester<'a> {
    pub(super) session: &'a Session,
    pub inputs: Inputs<'a>,
    pub allowed: Allowance,
    solution: Program,
    brute: Option<Program>,
    referee: Referee<'a>,
    /// The same referee, but it forks the checkers and the brute force where it can.
    quick_referee: Referee<'a>,
    validators: Validators<'a>,
    options: &'a CaseOptions,
}

pub(super) enum InputResult {
    Passed { usage: Usage, was_checked: bool },
    Failed(Box<FailingInput>),
    BruteTooSlow,
}

pub struct FailingInput {
    pub input: Vec<u8>,
    /// The brute force's.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

impl<'a> Tester<'a> {
    /// Inputs of the maximum size are beyond a brute force, so with those only the limits are checked.
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        solution: Program,
        brute: Option<Source>,
        allowed: Allowance,
        is_maximum: bool,
    ) -> Result<Self> {
        let inputs = Inputs::new(&session.builder, problem, is_maximum)?;
        let referee = Referee::new(session, problem)?;
        let brute = brute.filter(|_| !is_maximum && !referee.is_interactive());
        let brute = brute.map(|source| session.builder.build_helper(&source)).transpose()?;
        let referee = if is_maximum { referee.without_checkers() } else { referee };

        Ok(Self {
            brute,
            quick_referee: referee.starting_helpers(Way::Quick),
            referee,
            validators: Validators::new(session, problem)?,
            options: &problem.default_options,
            session,
            inputs,
            allowed,
            solution,
        })
    }

    /// `Err` is never the solution's fault.
    pub(super) fn run(&self, text: &[u8]) -> Result<InputResult> {
        let can_fork = self.referee.programs().chain(&self.brute).any(Program::can_fork);
        // A forked helper may behave unlike a fresh one, so it must not be what fails a solution.
        let has_passed = |result: &Result<_>| matches!(result, Ok(InputResult::Passed { .. }));
        shortcut::attempt(Way::quick_if(can_fork), |way| self.run_with(way, text), has_passed)
    }

    fn run_with(&self, way: Way, text: &[u8]) -> Result<InputResult> {
        let referee = if way == Way::Quick { &self.quick_referee } else { &self.referee };
        let mut case_data =
            CaseData { input: Data::Bytes(text), answer: None, options: self.options };
        let answer = match &self.brute {
            None => None,
            Some(brute) => match referee.answer_from(brute, case_data, self.brute_time())? {
                Ok(answer) => Some(answer),
                Err(run) if run.ran_out_of_time() => return Ok(InputResult::BruteTooSlow),
                Err(run) => {
                    return Err(run
                        .failure_of(&brute.source.path)
                        .context("the brute force failed"));
                }
            },
        };
        let answer = answer.map(|answer| referee.as_stored(&answer)).transpose()?;
        case_data.answer = answer.as_ref().map(Data::Open);
        let outcome = referee.judge(&self.solution, case_data, &self.allowed)?;
        match outcome.verdict {
            Verdict::Unchecked if referee.has_checker() => Err(outcome.message.into()),
            verdict @ (Verdict::Accepted | Verdict::Unchecked) => Ok(InputResult::Passed {
                usage: outcome.run.usage,
                was_checked: verdict == Verdict::Accepted,
            }),
            Verdict::JudgeError => Err(outcome.message.into()),
            _ => Ok(InputResult::Failed(Box::new(FailingInput {
                input: text.to_vec(),
                answer: case_data.answer.map(Data::to_vec).transpose()?,
                outcome,
            }))),
        }
    }

    /// What the shape or a validator has against an input.
    pub(super) fn objection(&self, text: &[u8]) -> Result<Option<Diagnostic>> {
        self.validators.objection(Data::Bytes(text), self.options)
    }

    /// Waiting longer would leave no time for other inputs.
    pub(super) fn brute_time(&self) -> Duration {
        let settings = self.referee.settings;
        settings.time_limit.max(Duration::from_secs(1)).min(settings.helper_time_limit)
    }
}

/// An error with the start of the input that led to it.
pub(super) fn with_input(error: &anyhow::Error, text: &[u8]) -> anyhow::Error {
    let start = text_of(&text[..text.len().min(1000)]);
    let lines: Vec<_> = start.lines().take(10).map(|line| clip(line, 100)).collect();
    Diagnostic::from(error).details("  on this input:").quoting(&lines.join("\n")).into()
}
