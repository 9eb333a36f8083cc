//! Judges one program on one input. Every command that gives a verdict comes through here.

use std::borrow::Cow;
use std::fs::File;
use std::io::Seek;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::checking::Checking;
use super::data::CaseData;
use super::decide::PassResult;
use super::runner::{BatchRun, Execution, Runner};
use super::sanity_check::CheckerSanityCheck;
use super::{Data, OpenProblem, Session, io_hints};
use crate::cache::{Digest, Fingerprint};
use crate::case::Case;
use crate::compare::{Mode, Rules};
use crate::compile::{Builder, Built, Program};
use crate::event::{CaseResult, Evidence, KeptFiles, Subject};
use crate::files::{entries, text};
use crate::message::{Diagnostic, fault, fault_at, path_text};
use crate::process::{Limits, Run, Usage};
use crate::settings::{JudgingSettings, Passes, Protocol};
use crate::shortcut::{self, Way};
use crate::units::count;
use crate::verdict::{self, Allowance, Ruling, Verdict};

/// How many bytes at the end of a solution's stderr are kept for a report.
const STDERR_KEPT: usize = 4096;

/// A problem's way of deciding, with its checkers and interactor built.
#[derive(Clone)]
pub struct Referee<'a> {
    pub settings: &'a JudgingSettings,
    pub(super) builder: &'a Builder,
    pub(super) checkers: Vec<Program>,
    interactor: Option<Program>,
    way: Way,
    pub(super) sanity_check: Option<Arc<CheckerSanityCheck<'a>>>,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub message: Diagnostic,
    pub score: Option<f64>,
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

impl Outcome {
    /// What reports are told of it. The result is on no case until it is given one.
    pub fn into_result(self, subject: &Subject) -> CaseResult {
        CaseResult {
            checker_score: self.score,
            usage: Some(self.run.usage),
            is_unjudged: self.is_unjudged,
            evidence: (!self.evidence.is_empty()).then(|| Arc::new(self.evidence)),
            ..CaseResult::new(subject, self.verdict, self.message)
        }
    }

    /// The output of a run that kept to its limits, and that nothing has found wrong.
    pub fn take_valid_output(&mut self) -> Option<File> {
        let is_valid = matches!(self.verdict, Verdict::Unchecked | Verdict::Accepted);
        if is_valid { self.output.take() } else { None }
    }
}

impl<'a> Referee<'a> {
    pub fn new(session: &'a Session, problem: &'a OpenProblem) -> Result<Self> {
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
            way: Way::Plain,
            sanity_check: CheckerSanityCheck::for_problem(problem).map(Arc::new),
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
        let tested_on = self.sanity_check.iter().flat_map(|test| test.files());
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

    /// The same referee, but one that starts checkers and brute forces in that way.
    pub fn starting_helpers(&self, way: Way) -> Self {
        Self { way, ..self.clone() }
    }

    /// A stored case's files, read as this problem's settings say.
    pub fn data_of<'c>(&'c self, case: &'c Case) -> CaseData<'c> {
        CaseData::of(case, self.settings, self.builder.cancel())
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
        let judge = |way| match way {
            Way::Quick => self.judge_once(solution, case, allowed),
            Way::Plain => self.judge_once(&*self.plain_build_of(solution)?, case, allowed),
        };
        // An incremental build can be slower than a plain one, so it cannot show a near miss.
        let is_near_miss = |outcome: &Outcome| {
            outcome.verdict == Verdict::TimeLimit && outcome.run.stopped.is_none()
        };
        let first = Way::quick_if(solution.from_scratch.is_some());
        shortcut::attempt(first, judge, |outcome| !outcome.as_ref().is_ok_and(is_near_miss))
    }

    /// The solution as it is when built from scratch. If its source has been saved since, there is
    /// no such build to be had, and the solution itself has to do.
    fn plain_build_of<'p>(&self, solution: &'p Program) -> Result<Cow<'p, Program>> {
        if let Some(spec) = &solution.from_scratch
            && let Built::Ready(plain) = self.builder.build(&solution.source, spec)?
            && solution.has_same_source_as(&plain)
        {
            return Ok(Cow::Owned(*plain));
        }
        Ok(Cow::Borrowed(solution))
    }

    fn runner<'c>(&'c self, case: CaseData<'c>) -> Result<Runner<'c>> {
        Ok(Runner::new(self.builder, self.settings, case)?.starting_helpers(self.way))
    }

    fn judge_once(
        &self,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        let mut runner = self.runner(case)?;
        let (execution, decision, usage) = self.run_passes(&mut runner, solution, case, allowed)?;
        let PassResult { ruling: Ruling { verdict, message, score }, mismatch, .. } = decision;
        let trap = match &execution {
            Execution::Batch(ran)
                if verdict != Verdict::Accepted && (!ran.has_printed || ran.output.is_none()) =>
            {
                io_hints::explain(self.settings, solution, &entries(&ran.folder), ran.has_printed)
            }
            _ => None,
        };
        let message = trap.into_iter().fold(message, Diagnostic::help);
        let (run, output, transcript) = match execution {
            Execution::Batch(BatchRun { run, output, .. }) => (run, output, Vec::new()),
            Execution::Dialogue(ran) => {
                // There, the log is what a visualiser takes.
                let log = ran.log.filter(|_| self.settings.protocol == Protocol::Score);
                (ran.dialogue.solution, log, ran.dialogue.transcript)
            }
        };
        let run = Run { usage, ..run };
        let stderr = solution.clean_stderr(&run.stderr);
        let stderr = stderr[stderr.len().saturating_sub(STDERR_KEPT)..].to_vec();
        let (whole_stderr, dialogue) =
            (runner.whole_stderr(&run), runner.whole_dialogue(&transcript));
        let is_unjudged = verdict == Verdict::Accepted
            && output.is_some()
            && !self.has_checker()
            && !self.is_interactive()
            && !case.options.is_for_timing
            && self.rules(case).mode == Mode::None;
        let evidence = if verdict == Verdict::Accepted && !is_unjudged {
            Evidence { stderr, transcript, ..Evidence::default() }
        } else {
            if verdict == Verdict::RuntimeError || self.settings.output_file.is_some() {
                self.builder.cache.check_storage(&run.stderr, &solution.folder)?;
            }
            let input = Some(case.input.preview()?);
            let output = output.as_ref().map(|file| Data::Open(file).preview()).transpose()?;
            Evidence { input, output, mismatch, stderr, transcript, kept: KeptFiles::default() }
        };
        let is_slow = matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError);
        let needs_rerun_alone = is_slow && verdict::may_be_due_to_load(&run, allowed);
        Ok(Outcome {
            verdict,
            message,
            score,
            run,
            needs_rerun_alone,
            evidence,
            output,
            stderr: whole_stderr,
            dialogue,
            is_unjudged,
        })
    }

    /// Runs the solution for as many passes as it takes, and returns the last.
    fn run_passes(
        &self,
        runner: &mut Runner,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<(Execution, PassResult, Usage)> {
        let (mut peak, mut pass) = (Usage::default(), 0);
        loop {
            let (has_dialogue, passes_on, most) = match &self.settings.passes {
                Passes::AsAsked(most) => (true, false, *most),
                Passes::Fixed(runs) => (runs[pass], pass + 1 < runs.len(), runs.len()),
            };
            let interactor = self.interactor.as_ref().filter(|_| has_dialogue);
            let run = || runner.solution(solution, interactor, allowed.limits());
            let mut execution = run()?;
            // A virus scanner or a slow disk can hold up a first launch.
            if execution.may_not_have_started() && !solution.is_known_to_idle.load(Relaxed) {
                execution = run()?;
                solution.is_known_to_idle.fetch_or(execution.may_not_have_started(), Relaxed);
            }
            let Usage { cpu, wall, memory } = execution.run().usage;
            peak = Usage {
                cpu: peak.cpu.max(cpu),
                wall: peak.wall.max(wall),
                memory: peak.memory.max(memory),
            };
            pass += 1;
            let checking = Checking { referee: self, runner, case, passes_on };
            let mut decision = checking.decide(&execution, allowed, solution.signs())?;
            match decision.next_input.take() {
                Some(input) if pass < most => runner.start_next_pass(input),
                Some(_) => {
                    let cause = format!(
                        "the problem's program asked for more than the {} allowed",
                        count(most, "run")
                    );
                    return Ok((execution, Ruling::new(Verdict::JudgeError, cause).into(), peak));
                }
                None => {
                    if pass > 1 && !decision.ruling.is_accepted() {
                        decision.ruling.message =
                            decision.ruling.message.during(format!("in pass {pass}"));
                    }
                    return Ok((execution, decision, peak));
                }
            }
        }
    }

    /// On an output that no solution made.
    pub fn check(&self, case: CaseData, output: Data) -> Result<Ruling> {
        let runner = &self.runner(case)?;
        Ok(Checking { referee: self, runner, case, passes_on: false }.output(output)?.ruling)
    }

    pub fn rules(&self, case: CaseData) -> Rules {
        case.options.rules.unwrap_or(self.settings.rules)
    }

    /// What a trusted program, such as a brute force, gives as the answer. Otherwise its failed run.
    pub fn answer_from(
        &self,
        program: &Program,
        case: CaseData,
        time: Duration,
    ) -> Result<Result<File, Run>> {
        let limits = Limits::for_data_maker(time, self.settings.output_limit);
        match self.runner(case)?.batch(program, limits)? {
            BatchRun { run, written, .. }
                if !run.succeeded() || written > self.settings.output_limit =>
            {
                Ok(Err(Run { stderr: program.clean_stderr(&run.stderr), ..run }))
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
