//! Judges one program on one input. Every command that gives a verdict comes through here.

use std::fs::File;
use std::io::Seek;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::data::CaseData;
use super::decide::{self, Decision};
use super::nonsense::NonsenseTest;
use super::protocol::{PassEnd, Reply};
use super::runner::{BatchRun, Execution, Runner};
use super::{Data, Evidence, Kept, Preview, Session, evidence, traps};
use crate::build::{Builder, Program};
use crate::cache::{Digest, Fingerprint};
use crate::compare::{Mode, Rules};
use crate::files::{entries, text};
use crate::message::{Diagnostic, fault, fault_at, path_text};
use crate::process::{Limits, Run};
use crate::settings::{JudgingSettings, Protocol};
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};
use crate::workspace::Problem;

/// A problem's way of deciding, with its checkers and interactor built.
pub struct Referee<'a> {
    pub settings: &'a JudgingSettings,
    builder: &'a Builder,
    checkers: Vec<Program>,
    interactor: Option<Program>,
    nonsense_test: Option<NonsenseTest<'a>>,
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
    /// Present if the run holds only its ends.
    pub stderr: Option<File>,
    pub dialogue: Option<File>,
    /// It passed with any output, so the user has to look at that.
    pub is_unjudged: bool,
}

impl<'a> Referee<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let builder = &session.builder;
        if let Some(interactor) = &problem.interactor
            && problem.settings.judging.protocol == Protocol::Cms
        {
            return Err(fault_at(
                &interactor.path,
                "the protocol \"cms\" has no interactors",
                "set `protocol` to \"testlib\" or \"kattis\"",
            ));
        }
        Ok(Self {
            settings: &problem.settings.judging,
            builder,
            nonsense_test: NonsenseTest::for_problem(problem),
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
        let tested_on = self.nonsense_test.iter().flat_map(NonsenseTest::files);
        let tested_on: Vec<_> = tested_on
            .map(|file| Fingerprint::take(file, None).map(|print| print.digest).ok())
            .collect();
        Digest::of(&(self.settings, programs, tested_on))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.checkers.iter().chain(&self.interactor)
    }

    /// For seeing what a solution prints, where there is no answer yet for a checker to use.
    pub fn without_checkers(self) -> Self {
        Self { checkers: Vec::new(), ..self }
    }

    pub fn has_checker(&self) -> bool {
        !self.checkers.is_empty()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// `Err` means that no verdict could be reached.
    pub fn judge(
        &self,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        let runner = Runner::new(self.builder, self.settings, case)?;
        let run = || runner.solution(solution, self.interactor.as_ref(), allowed.limits());
        let mut execution = run()?;
        // A virus scanner or a slow disk can hold up a first launch.
        if execution.may_not_have_started() && !solution.is_known_to_idle.load(Relaxed) {
            execution = run()?;
            solution.is_known_to_idle.fetch_or(execution.may_not_have_started(), Relaxed);
        }
        let Decision { ruling: Ruling { verdict, message }, mismatch } =
            self.decide(&runner, &execution, case, allowed, solution.signs())?;
        let trap = match &execution {
            Execution::Batch(ran)
                if verdict != Verdict::Accepted && (!ran.has_printed || ran.output.is_none()) =>
            {
                traps::explain(self.settings, solution, &entries(&ran.folder), ran.has_printed)
            }
            _ => None,
        };
        let message = trap.into_iter().fold(message, Diagnostic::help);
        let (run, output, transcript) = match execution {
            Execution::Batch(BatchRun { run, output, .. }) => (run, output, Vec::new()),
            Execution::Dialogue(ran) => (ran.dialogue.solution, None, ran.dialogue.transcript),
        };
        let stderr = evidence::last_part(&solution.readable(&run.stderr));
        let (whole_stderr, dialogue) =
            (runner.whole_stderr(&run), runner.whole_dialogue(&transcript));
        let is_unjudged = verdict == Verdict::Accepted
            && output.is_some()
            && !self.has_checker()
            && !case.options.is_for_timing
            && self.rules(case).mode == Mode::None;
        let evidence = if verdict == Verdict::Accepted && !is_unjudged {
            Evidence { stderr, transcript, ..Evidence::default() }
        } else {
            if verdict == Verdict::RuntimeError || self.settings.output_file.is_some() {
                self.builder.cache.check_storage(&run.stderr, &solution.folder)?;
            }
            let input = Some(Preview::of(case.input)?);
            let output = output.as_ref().map(|file| Preview::of(Data::Open(file))).transpose()?;
            Evidence {
                input,
                output,
                mismatch,
                stderr,
                transcript,
                kept: Kept::default(),
                subtest: None,
            }
        };
        let is_slow = matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError);
        let needs_rerun_alone = is_slow && verdict::may_be_due_to_load(&run, allowed);
        Ok(Outcome {
            verdict,
            message,
            run,
            needs_rerun_alone,
            evidence,
            output,
            stderr: whole_stderr,
            dialogue,
            is_unjudged,
        })
    }

    fn decide(
        &self,
        runner: &Runner,
        execution: &Execution,
        case: CaseData,
        allowed: &Allowance,
        signs: &Signs,
    ) -> Result<Decision> {
        match execution {
            Execution::Batch(BatchRun { run, output, written, .. }) => {
                match (verdict::failure(run, *written, allowed, signs), output) {
                    (Some(failure), _) => Ok(failure.into()),
                    (None, Some(output)) => self.check(runner, case, Data::Open(output)),
                    (None, None) => {
                        let name =
                            self.settings.output_file.as_ref().map(path_text).unwrap_or_default();
                        let cause = format!("did not write {name}, the problem's output_file");
                        Ok(Ruling::new(Verdict::WrongAnswer, cause).into())
                    }
                }
            }
            Execution::Dialogue(ran) => {
                let ruling =
                    decide::dialogue(&ran.dialogue, self.ruling_of(&ran.reply), allowed, signs);
                let log = ran.log.as_ref().filter(|_| ruling.is_accepted()).map(Data::Open);
                let has_content = |data: Data| data.read().map(|(_, size)| size.0 > 0);
                match (log, case.answer) {
                    // In a Polygon package, the checker goes on to read what the interactor wrote down.
                    (Some(log), _) if self.has_checker() => self.check(runner, case, log),
                    (Some(log), Some(answer)) if has_content(log)? && has_content(answer)? => {
                        let mut decision = self.check(runner, case, log)?;
                        if !decision.ruling.is_accepted() {
                            let cause =
                                format!("in the interactor's log, {}", decision.ruling.message);
                            decision.ruling.message = Diagnostic::new(cause)
                                .help("if the interactor decides alone, remove the case's answer");
                        }
                        Ok(decision)
                    }
                    _ => Ok(ruling.into()),
                }
            }
        }
    }

    /// Every checker must accept the output. With none, it is compared with the answer.
    fn check(&self, runner: &Runner, case: CaseData, output: Data) -> Result<Decision> {
        if case.options.is_for_timing {
            return Ok(Ruling::new(
                Verdict::Accepted,
                "within the limits; it has no answer, and is only for timing",
            )
            .into());
        }
        let mut last = None;
        for checker in &self.checkers {
            let reply = runner.checker(checker, output)?;
            if !last.insert(self.ruling_of(&reply)).is_accepted() {
                break;
            }
            if let Some(test) = &self.nonsense_test
                && let Some(objection) =
                    test.objection(self.builder, self.settings, checker, case, &reply)?
            {
                return Ok(Ruling::new(Verdict::Unchecked, objection).into());
            }
        }
        match last {
            Some(ruling) => Ok(ruling.into()),
            None => decide::by_comparison(case.answer, output, &self.rules(case)),
        }
    }

    pub fn rules(&self, case: CaseData) -> Rules {
        case.options.rules.unwrap_or(self.settings.rules)
    }

    fn ruling_of(&self, reply: &Reply) -> Ruling {
        match reply.meaning(self.settings.protocol) {
            PassEnd::Ruling(ruling) => ruling,
            PassEnd::NextInput(_) => {
                reply.broken("asked for another pass; multi-pass judging is not supported yet")
            }
        }
    }

    /// What a trusted program, such as a brute force, gives as the answer. Otherwise its failed run.
    pub fn answer_from(
        &self,
        program: &Program,
        case: CaseData,
        time: Duration,
    ) -> Result<Result<File, Run>> {
        let limits = Limits::for_data_maker(time, self.settings.output_limit);
        match Runner::new(self.builder, self.settings, case)?.batch(program, limits)? {
            BatchRun { run, written, .. }
                if !run.succeeded() || written > self.settings.output_limit =>
            {
                Ok(Err(Run { stderr: program.readable(&run.stderr), ..run }))
            }
            BatchRun { output: Some(output), .. } => Ok(Ok(output)),
            BatchRun { output: None, .. } => Err(fault(
                format!(
                    "{} did not write the problem's output_file",
                    path_text(&program.source.path)
                ),
                "it is run just as a solution is",
            )),
        }
    }

    /// A file as it will read once it has been saved as part of a case.
    pub fn as_stored(&self, mut file: &File) -> Result<File> {
        file.rewind()?;
        let cache = &self.builder.cache;
        Ok(if self.settings.raw {
            file.try_clone()
        } else {
            cache.temporary_copy(text::clean(file)?)
        }?)
    }
}
