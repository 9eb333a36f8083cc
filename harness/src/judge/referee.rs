//! Judges one program on one input. Every command that gives a verdict comes through here.

use std::fs::File;
use std::io::Seek;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::checking::Checking;
use super::decide::OutputUse;
use super::missing_answer::SelfReliantCheckers;
use super::passes::Attempt;
use super::runner::{BatchRun, Runner};
use super::sanity_check::CheckerSanityCheck;
use super::{CaseData, Data, OpenProblem, Outcome, Session};
use crate::cache::{Digest, Fingerprint};
use crate::case::Case;
use crate::compare::Rules;
use crate::compile::{Builder, Linking, Program};
use crate::files::text;
use crate::message::{fault, fault_at, path_text};
use crate::process::{Limits, Run, Stop};
use crate::settings::{JudgingSettings, Protocol};
use crate::shortcut::{self, Way};
use crate::verdict::{self, Allowance, Ruling, Verdict};

/// A case that takes longer with all of a language's checks is run with its light ones.
const TIME_FOR_FULL_CHECKS: Duration = Duration::from_secs(1);

/// A problem's way of deciding, with its checkers and its interactor built.
#[derive(Clone)]
pub struct Referee<'a> {
    pub settings: &'a JudgingSettings,
    pub(super) builder: &'a Builder,
    pub(super) checkers: Vec<Program>,
    pub(super) interactor: Option<Program>,
    /// The check on a checker whose protocol is not stated. All copies of a referee share its
    /// finding.
    pub(super) sanity_check: Option<Arc<CheckerSanityCheck<'a>>>,
    /// All copies of a referee share what is known of its checkers.
    pub(super) self_reliant_checkers: Arc<SelfReliantCheckers>,
    /// How checkers and brute forces are started.
    way: Way,
}

/// What came of asking a trusted program, such as a brute force, for the answer to an input.
pub enum AnswerRun {
    /// The program ended well, and this is its output.
    Answered(File),
    /// The program crashed or broke a limit.
    Failed(Run),
}

impl<'a> Referee<'a> {
    /// Builds the problem's checkers and its interactor.
    pub fn new(session: &'a Session, problem: &'a OpenProblem) -> Result<Self> {
        let builder = &session.builder;
        let settings = &problem.settings.judging;
        if let Some(interactor) = &problem.interactor
            && settings.protocol == Protocol::Cms
            && settings.communication.is_none()
        {
            return Err(fault_at(
                &interactor.path,
                "the protocol \"cms\" has no interactors",
                "set `protocol` to \"testlib\" or \"kattis\"",
            ));
        }
        let mut checkers = Vec::new();
        for source in &problem.checkers {
            checkers.push(builder.build_helper(source)?);
        }
        let interactor = match &problem.interactor {
            Some(source) => Some(builder.build_helper(source)?),
            None => None,
        };
        let sanity_check = CheckerSanityCheck::for_problem(problem).map(Arc::new);
        Ok(Self {
            settings,
            builder,
            checkers,
            interactor,
            sanity_check,
            self_reliant_checkers: Arc::default(),
            way: Way::Plain,
        })
    }

    /// A digest of all that a verdict depends on, apart from the solution and the case.
    pub fn identity(&self) -> Digest {
        let checker_ids: Vec<_> = self.checkers.iter().map(|program| program.id).collect();
        let interactor_ids: Vec<_> = self.interactor.iter().map(|program| program.id).collect();
        let mut sanity_check_files = Vec::new();
        if let Some(check) = &self.sanity_check {
            for file in check.files() {
                let fingerprint = Fingerprint::take(file, None).ok();
                sanity_check_files.push(fingerprint.map(|fingerprint| fingerprint.digest));
            }
        }
        Digest::of(&(self.settings, (checker_ids, interactor_ids), sanity_check_files))
    }

    /// The checkers and the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.checkers.iter().chain(&self.interactor)
    }

    /// The same referee with no checkers. It serves to see what a solution prints, where there is
    /// no answer yet for a checker to use.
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

    /// The rules for comparing a case's output: its own, or else the problem's.
    pub fn rules(&self, case: CaseData) -> Rules {
        case.options.rules.unwrap_or(self.settings.rules)
    }

    /// Runs a solution on a case, and gives it a verdict. `Err` means that none could be reached.
    pub fn judge(
        &self,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        if !solution.has_light_build() {
            return self.judge_with_short_cuts(solution, case, allowed);
        }
        // The full checks can make a correct program hundreds of times slower. They get a short
        // time, which is enough for a small case, and no limit is ever decided by them.
        let briefly = Allowance { time: allowed.time.min(TIME_FOR_FULL_CHECKS), ..*allowed };
        let outcome = self.judge_with_short_cuts(solution, case, &briefly)?;
        if !verdict::ran_out_of_resources(outcome.verdict, &outcome.run, &briefly, solution.signs())
        {
            return Ok(outcome);
        }
        drop(outcome);
        self.judge_with_short_cuts(&*self.builder.light_build_of(solution)?, case, allowed)
    }

    fn judge_with_short_cuts(
        &self,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        let judge = |way| {
            let build = self.builder.build_for(solution, way)?;
            self.judge_once(&build, case, allowed)
        };
        let is_trusted = |outcome: &Result<Outcome>| match outcome {
            Ok(outcome) => self.holds_for_plain_build(outcome, solution, allowed),
            Err(_) => true,
        };
        // Once there is a plain build, it is used at once, or a slow solution would run twice on
        // every case.
        let is_quick = solution.has_short_cut() && !self.builder.has_plain_build_of(solution);
        shortcut::attempt(Way::quick_if(is_quick), judge, is_trusted)
    }

    /// Whether the outcome of a build that took a short cut can be reported as it is.
    fn holds_for_plain_build(
        &self,
        outcome: &Outcome,
        quick: &Program,
        allowed: &Allowance,
    ) -> bool {
        let plain = || self.builder.build_for(quick, Way::Plain);
        // A run that sat idle has no figure near a limit, and may have been held up as it started.
        if outcome.run.stopped == Some(Stop::Wall) {
            return false;
        }
        // A quick build can be several times slower or larger than a plain one, or a little faster.
        let has_broken_limit = matches!(outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        if has_broken_limit || verdict::depends_on_efficiency(&outcome.run, allowed, quick.signs())
        {
            return plain().is_ok_and(|plain| plain.is_same_executable_as(quick));
        }
        // Static linking lets a program's own names take the place of the C library's. If the
        // source has been saved meanwhile, the failure is worth more to the user than an error.
        let has_failed = !outcome.verdict.is_valid() && outcome.verdict != Verdict::Unchecked;
        if has_failed && quick.linking == Linking::QuickStart {
            return plain().is_err();
        }
        true
    }

    fn judge_once(
        &self,
        solution: &Program,
        case: CaseData,
        allowed: &Allowance,
    ) -> Result<Outcome> {
        let attempt = Attempt { referee: self, solution, case, allowed };
        let mut runner = self.runner(case)?;
        let last_pass = attempt.run_passes(&mut runner)?;
        attempt.outcome(&runner, last_pass)
    }

    pub(super) fn runner<'c>(&'c self, case: CaseData<'c>) -> Result<Runner<'c>> {
        let runner = Runner::new(self.builder, self.settings, case)?;
        Ok(runner.starting_helpers(self.way))
    }

    /// Rules on an output that no solution made, such as a package's test of its checker.
    pub fn check(&self, case: CaseData, output: Data) -> Result<Ruling> {
        let runner = &self.runner(case)?;
        let checking = Checking { referee: self, runner, case, output_use: OutputUse::Checked };
        Ok(checking.check_output(output)?.ruling)
    }

    /// Runs a trusted program, such as a brute force, for up to `time` to get the answer to an
    /// input.
    pub fn answer_from(
        &self,
        program: &Program,
        case: CaseData,
        time: Duration,
    ) -> Result<AnswerRun> {
        let limits = Limits::for_data_maker(time, self.settings.output_limit);
        let program = &*self.builder.build_for(program, self.way)?;
        let runner = self.runner(case)?;
        let BatchRun { mut run, output, written, .. } = runner.batch(program, limits)?;
        if !run.succeeded() || written > self.settings.output_limit {
            run.stderr = program.clean_stderr(&run.stderr);
            return Ok(AnswerRun::Failed(run));
        }
        program.check_threads(&run)?;
        let Some(output) = output else {
            let name = path_text(&program.source.path);
            let cause = format!("{name} did not write the problem's output_file");
            return Err(fault(cause, "it is run just as a solution is"));
        };
        Ok(AnswerRun::Answered(output))
    }

    /// A file as it will read once it has been saved as part of a case.
    pub fn as_stored(&self, mut file: &File) -> Result<File> {
        file.rewind()?;
        if self.settings.raw {
            return Ok(file.try_clone()?);
        }
        let clean = text::clean(file)?;
        Ok(self.builder.cache.temporary_copy(clean)?)
    }
}
