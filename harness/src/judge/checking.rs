//! Rules on one pass of a solution, with the problem's checkers where it has any.

use std::fs;

use anyhow::Result;

use super::decide::{self, PassResult};
use super::protocol::{HelperAnswer, HelperRun};
use super::runner::{BatchRun, DialogueRun, Execution, Runner};
use super::{CaseData, Data, Referee};
use crate::compile::Program;
use crate::files::open_written;
use crate::message::{At, Diagnostic, path_text};
use crate::scoring::{Number, Objective, ScoreScale, rounded};
use crate::settings::Protocol;
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};

pub struct Checking<'a> {
    pub referee: &'a Referee<'a>,
    pub runner: &'a Runner<'a>,
    pub case: CaseData<'a>,
    /// The output is not checked, but is the next pass's input.
    pub passes_on: bool,
}

impl Checking<'_> {
    pub fn decide(
        &self,
        execution: &Execution,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<PassResult> {
        match execution {
            Execution::Batch(BatchRun { run, output, written, .. }) => {
                match (verdict::failure(run, *written, allowed, signs), output) {
                    (Some(failure), _) => Ok(failure.into()),
                    (None, Some(output)) => self.output(Data::Open(output)),
                    (None, None) => {
                        let name = self
                            .referee
                            .settings
                            .output_file
                            .as_ref()
                            .map(path_text)
                            .unwrap_or_default();
                        let cause = format!("did not write {name}, the problem's output_file");
                        Ok(Ruling::new(Verdict::WrongAnswer, cause).into())
                    }
                }
            }
            Execution::Dialogue(ran) => self.dialogue(ran, allowed, signs),
        }
    }

    fn dialogue(
        &self,
        ran: &DialogueRun,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<PassResult> {
        let by_interactor = self.reply(&ran.reply, None)?;
        let ruling = decide::dialogue(&ran.dialogue, by_interactor.ruling, allowed, signs);
        let next_input = by_interactor.next_input.filter(|_| ruling.is_accepted());
        let log = ran
            .log
            .as_ref()
            .filter(|_| ruling.is_accepted() && ruling.score.is_none())
            .map(Data::Open);
        let has_content = |data: Data| data.read().map(|(_, size)| size.0 > 0);
        match (log, self.case.answer) {
            // In a Polygon package, the checker goes on to read what the interactor wrote down.
            (Some(log), _) if self.referee.has_checker() || self.passes_on => self.output(log),
            (Some(log), Some(answer)) if has_content(log)? && has_content(answer)? => {
                let mut decision = self.output(log)?;
                if !decision.ruling.is_accepted() {
                    let cause = format!("in the interactor's log, {}", decision.ruling.message);
                    decision.ruling.message = Diagnostic::new(cause)
                        .help("if the interactor decides alone, remove the case's answer");
                }
                Ok(decision)
            }
            _ => Ok(PassResult { next_input, ..ruling.into() }),
        }
    }

    /// Every checker must accept it. With none, it is compared with the answer.
    pub fn output(&self, output: Data) -> Result<PassResult> {
        let Referee { builder, settings, checkers, sanity_check, .. } = self.referee;
        if self.passes_on {
            let next_input = Some(output.private_copy(&builder.cache)?);
            return Ok(PassResult { next_input, ..Ruling::new(Verdict::Accepted, "").into() });
        }
        if self.case.options.is_for_timing {
            let remark = "within the limits; it has no answer, and is only for timing";
            return Ok(Ruling::new(Verdict::Accepted, remark).into());
        }
        let mut last = None;
        for checker in checkers {
            let reply = self.runner.checker(checker, output)?;
            let decision = last.insert(self.reply(&reply, Some(checker))?);
            if !decision.ruling.is_accepted() || decision.next_input.is_some() {
                break;
            }
            if let Some(test) = sanity_check
                && let Some(objection) =
                    test.objection(builder, settings, checker, self.case, &reply)?
            {
                return Ok(Ruling::new(Verdict::Unchecked, objection).into());
            }
        }
        last.map_or_else(
            || decide::by_comparison(self.case.answer, output, &self.referee.rules(self.case)),
            Ok,
        )
    }

    /// `checker` is absent for an interactor's.
    fn reply(&self, reply: &HelperRun, checker: Option<&Program>) -> Result<PassResult> {
        let settings = self.referee.settings;
        let number = match reply.meaning(settings.protocol) {
            HelperAnswer::Ruling(ruling) if !ruling.is_accepted() => return Ok(ruling.into()),
            HelperAnswer::Ruling(_) if self.passes_on => {
                return Ok(Ruling::new(Verdict::Accepted, "").into());
            }
            HelperAnswer::Ruling(_) => None,
            HelperAnswer::Score(number) => Some(number),
            HelperAnswer::NextInput(path) => {
                let next_input = open_written(&path);
                fs::remove_file(&path).at(&path)?;
                let ruling = match next_input {
                    Some(_) => Ruling::new(Verdict::Accepted, ""),
                    None => reply.broken("left a next input that is not a plain file"),
                };
                return Ok(PassResult { next_input, ..ruling.into() });
            }
        };
        // Only Kattis's programs have another way than a zero to say that an output is worth nothing.
        let is_zero = matches!(number, Some(Number::Share(0.0) | Number::Points(0.0)));
        let is_best =
            settings.objective == Some(Objective::Min) && reply.message.lines().count() <= 1;
        if is_zero && !is_best && settings.protocol != Protocol::Kattis {
            return Ok(reply.rejection().into());
        }
        let scale = match (self.case.options.scale, number) {
            (ScoreScale::Unstated(_), _) if settings.objective.is_some() => {
                ScoreScale::Open { top: None, is_required: false }
            }
            (scale @ ScoreScale::Unstated(_), Some(Number::Points(points))) => {
                scale.settled(points, self.score_of_answer(checker)?)
            }
            (scale, _) => scale,
        };
        Ok(match scale.apply(number) {
            Ok((verdict, score)) => {
                let message = match score
                    .filter(|_| reply.message.is_empty() && verdict == Verdict::PartlyCorrect)
                {
                    Some(score) => format!("scored {}", rounded(score)).into(),
                    None => Diagnostic::from_lines(&reply.message),
                };
                Ruling { verdict, message, score }
            }
            Err(fault) => reply.broken(fault),
        }
        .into())
    }

    fn score_of_answer(&self, checker: Option<&Program>) -> Result<Option<Number>> {
        let Some((checker, answer)) = checker.zip(self.case.answer) else { return Ok(None) };
        Ok(match self.runner.checker(checker, answer)?.meaning(self.referee.settings.protocol) {
            HelperAnswer::Score(number) => Some(number),
            HelperAnswer::Ruling(ruling) if ruling.is_accepted() => Some(Number::Share(1.0)),
            _ => None,
        })
    }
}
