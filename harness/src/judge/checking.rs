//! Checks one pass of a solution: runs the checkers, reads what they left, and applies the rules of
//! [`super::decide`].

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;

use super::decide::{self, LogRules, LogUse, OutputUse, ScoreRules};
use super::helper_run::{HelperAnswer, HelperRun};
use super::missing_answer::MissingAnswer;
use super::runner::{BatchRun, DialogueRun, Execution, Runner};
use super::{CaseData, Data, Referee, comparing};
use crate::compile::Program;
use crate::event::Mismatch;
use crate::files::open_written;
use crate::message::{At, Diagnostic, path_text};
use crate::scoring::CheckerScore;
use crate::settings::Protocol;
use crate::units::Bytes;
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};

/// The result of one pass, which is one run of the solution. Most cases take only one.
pub struct PassResult {
    pub ruling: Ruling,
    /// Where the output first departs from the answer, if that is the reason for the ruling.
    pub mismatch: Option<Mismatch>,
    /// The input on which the solution has to run again, if this pass was not the last.
    pub next_input: Option<File>,
    /// Whether the output is unchecked because the checker needs an answer, and the case has none.
    pub lacks_answer: bool,
}

impl PassResult {
    /// A pass that was in order, and that leads to another on `input`.
    fn continuing_with(input: File) -> Self {
        Self { next_input: Some(input), ..Ruling::new(Verdict::Accepted, "").into() }
    }
}

impl From<Ruling> for PassResult {
    fn from(ruling: Ruling) -> Self {
        Self { ruling, mismatch: None, next_input: None, lacks_answer: false }
    }
}

/// What is needed to check one pass.
pub struct Checking<'a> {
    pub referee: &'a Referee<'a>,
    pub runner: &'a Runner<'a>,
    pub case: CaseData<'a>,
    pub output_use: OutputUse,
}

impl Checking<'_> {
    /// Checks all that the solution did: its use of the limits, how it ended, and its output.
    pub fn check_execution(
        &self,
        execution: &Execution,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<PassResult> {
        let result = match execution {
            Execution::Batch(batch) => self.check_batch(batch, allowed, signs)?,
            Execution::Dialogue(ran) => self.check_dialogue(ran, allowed, signs)?,
        };
        // A thread may have died only because the interactor had left.
        if matches!(execution, Execution::Dialogue(ran) if ran.dialogue.interactor_first) {
            return Ok(result);
        }
        let run = execution.run();
        let failure = verdict::thread_failure(run, result.ruling.verdict, allowed, signs);
        Ok(failure.map_or(result, PassResult::from))
    }

    fn check_batch(
        &self,
        batch: &BatchRun,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<PassResult> {
        if let Some(failure) = verdict::failure(&batch.run, batch.written, allowed, signs) {
            return Ok(failure.into());
        }
        let Some(output) = &batch.output else {
            let output_file = self.referee.settings.output_file.as_ref();
            let name = output_file.map(path_text).unwrap_or_default();
            let cause = format!("did not write {name}, the problem's output_file");
            return Ok(Ruling::new(Verdict::WrongAnswer, cause).into());
        };
        self.check_output(Data::Open(output))
    }

    fn check_dialogue(
        &self,
        ran: &DialogueRun,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<PassResult> {
        // A manager that has a checker after it gives no score, but prints what that is to check.
        let leaves_it_to_checker = self.referee.settings.communication.is_some()
            && self.referee.has_checker()
            && ran.interactor.run.succeeded();
        let by_interactor = if leaves_it_to_checker {
            Ruling::new(Verdict::Accepted, "").into()
        } else {
            self.result_of(&ran.interactor, None)?
        };
        let ruling = decide::dialogue(&ran.dialogue, by_interactor.ruling, allowed, signs);
        if let Some(log) = &ran.log
            && let Some(by_log) = self.check_log(Data::Open(log), &ruling)?
        {
            return Ok(by_log);
        }
        let next_input = if ruling.is_accepted() { by_interactor.next_input } else { None };
        Ok(PassResult { next_input, ..ruling.into() })
    }

    /// Checks an interactor's log. Returns `None` if the `ruling` on the dialogue stands.
    fn check_log(&self, log: Data, ruling: &Ruling) -> Result<Option<PassResult>> {
        let rules = LogRules {
            has_checker: self.referee.has_checker(),
            has_answer: self.case.answer.is_some(),
            output_use: self.output_use,
        };
        match rules.use_after(ruling) {
            LogUse::Ignored => Ok(None),
            LogUse::AsOutput => self.check_output(log).map(Some),
            LogUse::Compared => self.compare_log(log),
        }
    }

    /// Compares an interactor's log with the answer. Returns `None` if either is empty.
    fn compare_log(&self, log: Data) -> Result<Option<PassResult>> {
        let answer = self.case.answer.unwrap_or(Data::EMPTY);
        if log.size()? == Bytes(0) || answer.size()? == Bytes(0) {
            return Ok(None);
        }
        let mut result = self.check_output(log)?;
        if !result.ruling.is_accepted() {
            let cause = format!("in the interactor's log, {}", result.ruling.message);
            let help = "if the interactor decides alone, remove the case's answer";
            result.ruling.message = Diagnostic::new(cause).help(help);
        }
        Ok(Some(result))
    }

    /// Checks an output. Every checker must accept it. If there is none, it must match the answer.
    pub fn check_output(&self, output: Data) -> Result<PassResult> {
        let referee = self.referee;
        if self.output_use == OutputUse::NextInput {
            let next_input = output.private_copy(&referee.builder.cache)?;
            return Ok(PassResult::continuing_with(next_input));
        }
        if self.case.options.is_for_timing {
            let remark = "within the limits; it has no answer, and is only for timing";
            return Ok(Ruling::new(Verdict::Accepted, remark).into());
        }
        let skipped = &self.case.options.skipped_checkers;
        let is_used = |checker: &&Program| !skipped.contains(&path_text(&checker.source.path));
        let checkers: Vec<_> = referee.checkers.iter().filter(is_used).collect();
        let Some((last_checker, earlier_checkers)) = checkers.split_last() else {
            return comparing::check(self.case.answer, output, &referee.rules(self.case));
        };
        for checker in earlier_checkers {
            let result = self.check_with(checker, output)?;
            if !result.ruling.is_accepted() || result.next_input.is_some() {
                return Ok(result);
            }
        }
        self.check_with(last_checker, output)
    }

    /// Runs one checker. Its ruling counts only if it does not accept everything, and does not come
    /// from the lack of an answer.
    fn check_with(&self, checker: &Program, output: Data) -> Result<PassResult> {
        let Self { referee, case, .. } = *self;
        let run = self.runner.checker(checker, output)?;
        let mut result = self.result_of(&run, Some(checker))?;
        if result.next_input.is_some() {
            return Ok(result);
        }
        let verdict = result.ruling.verdict;

        // A scorer is not told the answer, and a later pass cannot be repeated by itself.
        let is_given_empty_answer = case.answer.is_none()
            && referee.settings.protocol != Protocol::Score
            && self.runner.is_first_pass();
        if is_given_empty_answer {
            let missing = MissingAnswer { referee, checker, case, output };
            if missing.has_caused(verdict)? {
                let ruling = Ruling::new(Verdict::Unchecked, missing.explanation());
                return Ok(PassResult { lacks_answer: true, ..ruling.into() });
            }
        }
        if is_given_empty_answer && verdict == Verdict::JudgeError {
            let help = "there is no answer, so the checker was given an empty one";
            result.ruling.message = result.ruling.message.help(help);
        }

        if result.ruling.is_accepted()
            && let Some(check) = &referee.sanity_check
            && let Some(objection) = check.objection(referee, checker, case, &run)?
        {
            return Ok(Ruling::new(Verdict::Unchecked, objection).into());
        }
        Ok(result)
    }

    /// The result of the pass according to one helper. `checker` is absent if that is the
    /// interactor.
    fn result_of(&self, helper: &HelperRun, checker: Option<&Program>) -> Result<PassResult> {
        let settings = self.referee.settings;
        let number = match helper.meaning(settings.protocol) {
            HelperAnswer::Ruling(ruling) if ruling.is_accepted() => None,
            HelperAnswer::Ruling(ruling) => return Ok(ruling.into()),
            HelperAnswer::Score(number) => Some(number),
            HelperAnswer::NextInput(path) => return take_next_input(helper, &path),
        };
        let rules = ScoreRules {
            protocol: settings.protocol,
            objective: settings.objective,
            scale: self.case.options.scale,
            output_use: self.output_use,
        };
        let for_answer = match checker {
            Some(checker) if rules.needs_score_of_answer(helper, number) => {
                self.score_of_answer(checker)?
            }
            _ => None,
        };
        Ok(rules.ruling(helper, number, for_answer).into())
    }

    /// Runs a checker on the case's own answer, to learn what a full score is.
    fn score_of_answer(&self, checker: &Program) -> Result<Option<CheckerScore>> {
        let Some(answer) = self.case.answer else { return Ok(None) };
        let run = self.runner.checker(checker, answer)?;
        let score = match run.meaning(self.referee.settings.protocol) {
            HelperAnswer::Score(number) => Some(number),
            HelperAnswer::Ruling(ruling) if ruling.is_accepted() => Some(CheckerScore::Share(1.0)),
            HelperAnswer::Ruling(_) | HelperAnswer::NextInput(_) => None,
        };
        Ok(score)
    }
}

/// Opens the input that a helper left for the next pass. The file is removed, so that the next pass
/// does not seem to ask for yet another.
fn take_next_input(helper: &HelperRun, path: &Path) -> Result<PassResult> {
    let next_input = open_written(path);
    fs::remove_file(path).at(path)?;
    match next_input {
        Some(input) => Ok(PassResult::continuing_with(input)),
        None => Ok(helper.judge_error("left a next input that is not a plain file").into()),
    }
}
