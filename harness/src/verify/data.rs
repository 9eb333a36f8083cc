//! Checks a problem's inputs, and the files with which a package tests its own validators.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::Verifier;
use crate::case::Case;
use crate::event::{Check, FileKind, WrongFile};
use crate::judge::{CaseData, Data, Referee, Validators};
use crate::message::Diagnostic;
use crate::package::ValidatorTest;
use crate::verdict::Verdict;

impl Verifier<'_> {
    pub(super) fn check_data(&mut self) -> Result<()> {
        let validators = Validators::new(self.session, self.problem)?;
        if !validators.is_empty() && !self.problem.cases.is_empty() {
            self.check_inputs(&validators)?;
        }
        for kind in [FileKind::InvalidInput, FileKind::InvalidOutput, FileKind::ValidOutput] {
            self.check_validator_tests(&validators, kind)?;
        }
        Ok(())
    }

    fn check_inputs(&mut self, validators: &Validators) -> Result<()> {
        let Self { session, problem, .. } = *self;
        let objection_to = |case: &Case| {
            if let Some(fault) = &case.fault {
                return Ok(Some(fault.clone()));
            }
            let data = CaseData::of(case, &problem.settings.judging, session.cancel());
            validators.objection(data.input, &case.options)
        };
        let objections: Result<Vec<_>> =
            session.pool.install(|| problem.cases.par_iter().map(objection_to).collect());

        let mut wrong = Vec::new();
        for (case, objection) in problem.cases.iter().zip(objections?) {
            if let Some(message) = objection {
                wrong.push(WrongFile { file: case.input.clone(), message });
            }
        }
        self.send(Check::Files { kind: FileKind::Input, total: problem.cases.len(), wrong });
        Ok(())
    }

    fn check_validator_tests(&mut self, validators: &Validators, kind: FileKind) -> Result<()> {
        let Self { session, problem, .. } = *self;
        let all_tests = problem.package.iter().flat_map(|package| &package.validator_tests);
        let tests: Vec<_> = all_tests.filter(|test| kind_of(test) == Some(kind)).collect();
        if tests.is_empty() {
            return Ok(());
        }
        let can_run = match kind {
            FileKind::Input | FileKind::InvalidInput => !validators.is_empty(),
            FileKind::InvalidOutput | FileKind::ValidOutput => problem.interactor.is_none(),
        };
        if !can_run {
            let message =
                format!("{}s: there is no validator that can be run on them", kind.noun());
            self.send(Check::Skipped { message });
            return Ok(());
        }

        let referee = Referee::new(session, problem)?;
        let mut wrong = Vec::new();
        for test in &tests {
            if let Some(message) = self.complaint_about(test, validators, &referee)? {
                let file = test.output.as_ref().unwrap_or(&test.case.input).clone();
                wrong.push(WrongFile { file, message });
            }
        }
        self.send(Check::Files { kind, total: tests.len(), wrong });
        Ok(())
    }

    /// Says how the validators or the checker treat a test otherwise than it expects, if they do.
    fn complaint_about(
        &self,
        test: &ValidatorTest,
        validators: &Validators,
        referee: &Referee,
    ) -> Result<Option<Diagnostic>> {
        let objection = match &test.output {
            None => validators.objection(self.raw(&test.case.input), &test.case.options)?,
            Some(output) => {
                let ruling = referee.check(referee.data_of(&test.case), self.raw(output))?;
                if ruling.verdict == Verdict::JudgeError {
                    return Ok(Some(ruling.message));
                }
                if ruling.verdict.is_valid() { None } else { Some(ruling.message) }
            }
        };
        Ok(match objection {
            Some(objection) if test.is_valid => Some(objection),
            None if !test.is_valid => Some("it is accepted".into()),
            _ => None,
        })
    }

    /// A file byte for byte, since a blank at the end of a line may be the very thing that is wrong.
    fn raw<'p>(&'p self, path: &'p Path) -> Data<'p> {
        Data::Stored { path, raw: true, cancel: self.session.cancel() }
    }
}

fn kind_of(test: &ValidatorTest) -> Option<FileKind> {
    match (&test.output, test.is_valid) {
        (None, true) => None,
        (None, false) => Some(FileKind::InvalidInput),
        (Some(_), true) => Some(FileKind::ValidOutput),
        (Some(_), false) => Some(FileKind::InvalidOutput),
    }
}
