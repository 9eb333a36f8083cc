//! Checks a problem's inputs, and the files with which a package tests its own validators.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::Verifier;
use crate::case::{Case, summary_of_faults};
use crate::event::{Check, FileKind, WrongFile};
use crate::judge::{CaseData, Data, Referee, Validators};
use crate::message::{Diagnostic, path_text};
use crate::package::ValidatorTest;
use crate::units::count;
use crate::verdict::Verdict;

impl<'a> Verifier<'a> {
    pub(super) fn check_data(&mut self) -> Result<()> {
        let validators = self.validators_that_can_run()?;
        self.check_inputs(&validators)?;
        for kind in [
            FileKind::ValidInput,
            FileKind::InvalidInput,
            FileKind::InvalidOutput,
            FileKind::ValidOutput,
        ] {
            self.check_validator_tests(&validators, kind)?;
        }
        Ok(())
    }

    /// Builds the validators. One of a package's whose language is not installed is skipped.
    fn validators_that_can_run(&mut self) -> Result<Validators<'a>> {
        let Self { session, problem, .. } = *self;
        let mut sources = Vec::new();
        for source in problem.validators()? {
            if problem.package.is_none() || session.builder.can_build(&source.language) {
                sources.push(source);
            } else {
                let language = &source.language.name;
                self.skip(format!("{}: {language} is not installed", path_text(&source.path)));
            }
        }
        Validators::of(session, problem, &sources)
    }

    fn check_inputs(&mut self, validators: &Validators) -> Result<()> {
        let Self { session, problem, .. } = *self;
        let mut cases: Vec<_> = problem.cases.iter().collect();
        if problem.package.is_some() {
            if let Some(fault) = summary_of_faults(&problem.cases) {
                self.give_up(fault.into())?;
            }
            cases.retain(|case| case.fault.is_none());
        }
        let sound_count = cases.len();
        cases.retain(|case| validators.apply_to(&case.options));
        if problem.package.is_some() && cases.len() < sound_count {
            let inputs = count(sound_count - cases.len(), "input");
            self.skip(format!("{inputs}: there is no validator that can be run"));
        }
        if cases.is_empty() {
            return Ok(());
        }

        let objection_to = |case: &&Case| {
            if let Some(fault) = &case.fault {
                return Ok(Some(fault.clone()));
            }
            let data = CaseData::of(case, &problem.settings.judging, session.cancel());
            validators.objection(data.input, &case.options)
        };
        let objections: Result<Vec<_>> =
            session.pool.install(|| cases.par_iter().map(objection_to).collect());

        let mut wrong = Vec::new();
        for (case, objection) in cases.iter().zip(objections?) {
            if let Some(message) = objection {
                wrong.push(WrongFile { file: case.input.clone(), message });
            }
        }
        self.send(Check::Files { kind: FileKind::Input, total: cases.len(), wrong });
        Ok(())
    }

    fn check_validator_tests(&mut self, validators: &Validators, kind: FileKind) -> Result<()> {
        let Self { session, problem, .. } = *self;
        let all_tests = problem.package.iter().flat_map(|package| &package.validator_tests);
        let tests: Vec<_> = all_tests.filter(|test| kind_of(test) == kind).collect();
        if tests.is_empty() {
            return Ok(());
        }
        let can_run = match tests[0].output {
            None => !validators.is_empty(),
            Some(_) => problem.interactor.is_none() || !problem.checkers.is_empty(),
        };
        if !can_run {
            self.skip(format!("{}s: there is no validator that can be run on them", kind.noun()));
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
            None => validators.objection(self.data(test, &test.case.input), &test.case.options)?,
            Some(output) => {
                let ruling = referee.check(referee.data_of(&test.case), self.data(test, output))?;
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

    fn data<'p>(&'p self, test: &ValidatorTest, path: &'p Path) -> Data<'p> {
        Data::Stored { path, raw: test.is_raw, cancel: self.session.cancel() }
    }
}

fn kind_of(test: &ValidatorTest) -> FileKind {
    match (&test.output, test.is_valid) {
        (None, true) => FileKind::ValidInput,
        (None, false) => FileKind::InvalidInput,
        (Some(_), true) => FileKind::ValidOutput,
        (Some(_), false) => FileKind::InvalidOutput,
    }
}
