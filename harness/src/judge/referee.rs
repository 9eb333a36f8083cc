//! Judges one program on one input. Every command that gives a verdict comes through here.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{Data, Evidence, Session, checker, evidence, interactive};
use crate::build::{Builder, Program};
use crate::cache::{Digest, Scratch};
use crate::case::{Case, CaseOptions};
use crate::compare::{self, Comparison, Rules};
use crate::files::{Listing, text};
use crate::message::{At, Diagnostic, fault, path_text};
use crate::process::{self, Limits, Run, Streams};
use crate::settings::JudgingSettings;
use crate::units::Bytes;
use crate::verdict::{self, Allowance, Ruling, Verdict};
use crate::workspace::Problem;

/// A problem's way of deciding, with its checkers and interactor built.
pub struct Referee<'a> {
    pub settings: &'a JudgingSettings,
    pub(super) builder: &'a Builder,
    pub(super) checkers: Vec<Program>,
    interactor: Option<Program>,
}

#[derive(Clone, Copy)]
pub struct CaseData<'a> {
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub options: &'a CaseOptions,
}

impl<'a> CaseData<'a> {
    pub fn of(case: &'a Case, settings: &JudgingSettings) -> Self {
        let stored = |path: &'a PathBuf| Data::Stored { path, raw: settings.raw };
        Self {
            input: stored(&case.input),
            answer: case.answer.as_ref().map(stored),
            options: &case.options,
        }
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub message: Diagnostic,
    pub run: Run,
    /// It should be run again alone before the verdict is believed.
    pub needs_rerun_alone: bool,
    pub evidence: Evidence,
    /// Absent after a dialogue, or if the file that the problem names was not written.
    pub output: Option<File>,
}

impl<'a> Referee<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let builder = &session.builder;
        Ok(Self {
            settings: &problem.settings.judging,
            builder,
            checkers: problem
                .checkers
                .iter()
                .map(|source| builder.build_helper(source))
                .collect::<Result<_>>()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|source| builder.build_helper(source))
                .transpose()?,
        })
    }

    /// Covers all that a verdict depends on, apart from the solution and the case.
    pub fn identity(&self) -> Digest {
        let ids =
            |programs: &[Program]| programs.iter().map(|program| program.id).collect::<Vec<_>>();
        let programs = (ids(&self.checkers), ids(self.interactor.as_slice()));
        Digest::of(&(self.settings, programs))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.checkers.iter().chain(&self.interactor)
    }

    /// For seeing what a solution prints, where there is no answer yet for a checker to use.
    pub fn without_checkers(self) -> Self {
        Self { checkers: Vec::new(), ..self }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// `Err` means that no verdict could be reached.
    pub fn judge(
        &self,
        solution: &Program,
        case_data: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        let (mut evidence, scratch) = (Evidence::default(), &self.builder.cache.scratch()?);
        let (run, output, (verdict, message)) = match &self.interactor {
            Some(interactor) => {
                let (run, ruling) = interactive::judge(
                    self,
                    interactor,
                    solution,
                    case_data,
                    scratch,
                    allowed,
                    &mut evidence,
                )?;
                (run, None, ruling)
            }
            None => {
                let (run, output, written) =
                    self.execute(solution, case_data, scratch, allowed.limits())?;
                let ruling =
                    match (verdict::failure(&run, written, allowed, solution.signs()), &output) {
                        (Some(failure), _) => failure,
                        (None, Some(output)) => {
                            self.check(case_data, scratch, Data::Open(output), &mut evidence)?
                        }
                        (None, None) => {
                            let name = self
                                .settings
                                .output_file
                                .as_ref()
                                .map(path_text)
                                .unwrap_or_default();
                            (
                                Verdict::WrongAnswer,
                                format!("did not write {name}, the problem's output_file").into(),
                            )
                        }
                    };
                (run, output, ruling)
            }
        };
        evidence.stderr = evidence::last_part(&solution.readable(&run.stderr));
        if verdict != Verdict::Accepted {
            if self.settings.output_file.is_some() && self.builder.cache.is_disk_full() {
                return Err(fault(
                    "the disk is full",
                    "free some space; `judge clean` empties the cache",
                ));
            }
            evidence.add_previews(case_data.input, output.as_ref().map(Data::Open))?;
        }
        let is_slow = matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError);
        let needs_rerun_alone = is_slow && verdict::may_be_due_to_load(&run, allowed);
        Ok(Outcome { verdict, message, run, needs_rerun_alone, evidence, output })
    }

    /// What a trusted program, such as a brute force, gives as the answer. Otherwise its failed run.
    pub fn answer_from(
        &self,
        program: &Program,
        case_data: CaseData,
        time: Duration,
    ) -> Result<Result<File, Run>> {
        let limits = Limits::for_data_maker(time, self.settings.output_limit);
        match self.execute(program, case_data, &self.builder.cache.scratch()?, limits)? {
            (run, _, written) if !run.succeeded() || written > self.settings.output_limit => {
                Ok(Err(Run { stderr: program.readable(&run.stderr), ..run }))
            }
            (_, Some(output), _) => Ok(Ok(output)),
            (_, None, _) => Err(fault(
                format!(
                    "{} did not write the problem's output_file",
                    path_text(&program.source.path)
                ),
                "it is run just as a solution is",
            )),
        }
    }

    /// An answer as it will read once it has been saved in a file.
    pub fn as_stored(&self, mut answer: File) -> Result<File> {
        answer.rewind()?;
        if self.settings.raw || text::is_clean(&answer, answer.metadata()?.len())? {
            return Ok(answer);
        }
        let mut cleaned = process::anonymous_file()?;
        io::copy(&mut text::clean(answer)?, &mut cleaned)?;
        Ok(cleaned)
    }

    /// Runs a program as the problem's solutions are run, and returns its output and how much it wrote.
    fn execute(
        &self,
        program: &Program,
        case_data: CaseData,
        scratch: &Scratch,
        limits: Limits,
    ) -> Result<(Run, Option<File>, Bytes)> {
        let folder = self.working_folder(case_data, scratch)?;
        let stdin = match &self.settings.input_file {
            Some(name) => case_data.input.copy_to(&folder.join(name)).map(|()| None)?,
            None => Some(case_data.input.as_stream(scratch)?),
        };
        let stdout = process::anonymous_file()?;
        let job = program.job(&folder, &case_data.options.solution_args, limits);
        let run = process::run(
            job,
            Streams { stdin: stdin.as_ref(), stdout: Some(&stdout) },
            &self.builder.cancel,
        )?;
        let mut written = Bytes(stdout.metadata()?.len());
        let output = match self.settings.output_file.as_ref().map(|name| folder.join(name)) {
            None => Some(stdout),
            Some(path) if path.is_file() => {
                written = written.max(Bytes(path.metadata().at(&path)?.len()));
                Some(File::open(&path).at(&path)?)
            }
            Some(_) => None,
        };
        Ok((run, output, written))
    }

    pub(super) fn working_folder(&self, case_data: CaseData, scratch: &Scratch) -> Result<PathBuf> {
        let folder = scratch.empty_folder("work")?;
        if let Some(files) = &case_data.options.files {
            copy_folder(files, &folder)?;
        }
        Ok(folder)
    }

    /// Decides about an output.
    fn check(
        &self,
        case_data: CaseData,
        scratch: &Scratch,
        output: Data,
        evidence: &mut Evidence,
    ) -> Result<Ruling> {
        if !self.checkers.is_empty() {
            return checker::check(self, case_data, scratch, output);
        }
        let Some(answer) = case_data.answer else {
            return Ok((Verdict::Unchecked, "there is no answer to compare with".into()));
        };
        let rules = case_data.options.rules.unwrap_or(self.settings.rules);
        match compare_data(answer, output, &rules)? {
            Comparison::Equal { ignored_trailing_blanks: false } => {
                Ok((Verdict::Accepted, Diagnostic::default()))
            }
            Comparison::Equal { ignored_trailing_blanks: true } => {
                Ok((Verdict::Accepted, "passes only because trailing blanks are ignored".into()))
            }
            Comparison::Different { expected_at, got_at } => {
                let message =
                    evidence.add_difference((answer, expected_at), (output, got_at), &rules)?;
                Ok((Verdict::WrongAnswer, message.into()))
            }
        }
    }
}

pub(super) fn compare_data(answer: Data, output: Data, rules: &Rules) -> Result<Comparison> {
    let ((expected, expected_size), (got, got_size)) = (answer.read()?, output.read()?);
    Ok(compare::compare(expected, got, rules, expected_size.max(got_size).0)?)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in Listing::of(from, |_| false)?.files {
        let copy = to.join(&file.name);
        fs::create_dir_all(copy.parent().unwrap_or(to))
            .and_then(|()| fs::copy(&file.path, &copy))
            .at(&file.path)?;
    }
    Ok(())
}
