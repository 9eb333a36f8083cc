//! One solution on its way through its cases.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use super::outputs::KeptOutputs;
use super::{Detail, Options};
use crate::cache::{Digest, Tracked};
use crate::case::{Case, CaseOptions};
use crate::compile::{Built, Program};
use crate::judge::result_cache::{Files, ResultCache};
use crate::judge::{
    CaseData, CaseResult, Referee, Session, SolutionResult, custom_grader, subtest,
};
use crate::message::{Diagnostic, fault_at, path_text};
use crate::scoring::{self, CaseScore, Grade};
use crate::shape::Shape;
use crate::source::Source;
use crate::verdict::{Allowance, Status, Verdict};
use crate::workspace::Problem;

/// From here on, quicker starts save more time than the slower link costs.
const MANY_CASES: usize = 150;

pub struct SolutionRun<'a> {
    problem: &'a Problem,
    judged: SolutionResult<'a>,
    /// Absent if it could not be built, or has no case.
    ready: Option<Ready<'a>>,

    case_runs: Vec<CaseRun<'a>>,
}

struct Ready<'a> {
    program: Program,
    referee: Arc<Referee<'a>>,
    allowed: Allowance,
    result_cache: ResultCache<'a>,
}

struct CaseRun<'a> {
    case: &'a Case,
    files: Option<Files>,
    /// An earlier case of another group with the same content, whose result it takes.
    twin: Option<usize>,
    /// With whether the case's files stayed the same while it ran.
    result: OnceLock<(CaseResult<'a>, bool)>,
}

impl<'a> SolutionRun<'a> {
    pub fn new<'r>(
        session: &'a Session,
        problem: &'a Problem,
        solution: &'a Source,
        cases: &[&'a Case],
        referee: impl FnOnce() -> &'r Result<Arc<Referee<'a>>>,
        options: &Options,
    ) -> Self
    where
        'a: 'r,
    {
        let judged = SolutionResult {
            problem: &problem.id,
            solution: Some(solution.path.clone()),
            label: problem.entry.label_of(Some(&solution.path)),
            subject: Some((problem, solution)),
            allow_unchecked: problem.settings.allow_unchecked,
            ..SolutionResult::default()
        };
        let mut solution_run = Self { problem, judged, ready: None, case_runs: Vec::new() };
        let spec = options.spec.clone();
        let spec = if problem.cases.len() >= MANY_CASES { spec.started_often() } else { spec };
        let failure = match (session.builder.build(solution, &spec), referee()) {
            _ if session.is_cancelled() => {
                solution_run.judged.not_run = cases.len().max(1);
                return solution_run;
            }
            (Err(ref error), _) | (_, &Err(ref error)) => CaseResult::broken(None, error),
            (Ok(Built::Rejected(complaint)), _) => CaseResult::unmeasured(
                None,
                Verdict::CompileError,
                Diagnostic::from_lines(&complaint),
            ),
            (Ok(Built::Ready(_)), _) if cases.is_empty() => {
                let message = format!(
                    "no cases in {}; add some with `judge add`",
                    path_text(&problem.folder)
                );
                CaseResult::unmeasured(None, Verdict::Unchecked, message)
            }
            (Ok(Built::Ready(program)), Ok(referee)) => {
                solution_run.enter(session, solution, *program, referee.clone(), cases, options);
                return solution_run;
            }
        };
        solution_run.judged.results.push(failure);
        solution_run
    }

    fn enter(
        &mut self,
        session: &'a Session,
        solution: &'a Source,
        program: Program,
        referee: Arc<Referee<'a>>,
        cases: &[&'a Case],
        options: &Options,
    ) {
        let allowed =
            options.spec.profile.adjust(self.problem.settings.allowance(&solution.language));
        let mut result_cache = ResultCache::open(
            &session.builder.root,
            &solution.path,
            &allowed,
            &(program.id, referee.identity()),
        );
        let mut originals = HashMap::new();
        for &case in cases {
            let files = if session.is_cancelled() { None } else { result_cache.files(case) };
            let reused =
                files.filter(|_| !options.rerun && options.detail != Detail::Full).and_then(
                    |files| result_cache.reuse(case, files, options.detail == Detail::Verbose),
                );
            let result = reused.map_or_else(OnceLock::new, |result| (result, true).into());
            let twin = files
                .filter(|_| case.options.group.is_some() && result.get().is_none())
                .and_then(|files| {
                    let judging = CaseOptions {
                        group: None,
                        validator_args: Default::default(),
                        ..CaseOptions::clone(&case.options)
                    };
                    let (first, group) = *originals
                        .entry(Digest::of(&(files.digests(), judging)))
                        .or_insert((self.case_runs.len(), &case.options.group));
                    (*group != case.options.group).then_some(first)
                });
            self.case_runs.push(CaseRun { case, files, twin, result });
        }
        // A heuristic's outputs stay for the visualiser, also those of cases that do not run again.
        let is_heuristic = referee.settings.objective.is_some();
        if self.pending().next().is_some() && options.case.is_none() && !is_heuristic {
            KeptOutputs::clear(&session.builder.root, &solution.path);
        }

        self.judged.compiler_warnings.clone_from(&program.warnings);
        self.ready = Some(Ready { program, referee, allowed, result_cache });
    }

    pub fn label(&self) -> &str {
        &self.judged.label
    }

    pub fn has_failed(&self) -> bool {
        self.judged.status() != Status::Passed
    }

    pub fn status_of(&self, result: &CaseResult) -> Status {
        result.verdict.status(self.judged.allow_unchecked)
    }

    pub fn is_pending(&self, index: usize) -> bool {
        self.case_runs[index].result.get().is_none() && self.case_runs[index].twin.is_none()
    }

    pub fn pending(&self) -> impl Iterator<Item = usize> {
        (0..self.case_runs.len()).filter(|&index| self.is_pending(index))
    }

    pub fn failed_last_time(&self, index: usize) -> bool {
        self.ready
            .as_ref()
            .is_some_and(|ready| ready.result_cache.failed_last_time(self.case_runs[index].case))
    }

    /// The case stays pending if it is cancelled, or has to be run again alone.
    pub fn run(
        &self,
        session: &Session,
        index: usize,
        is_alone: bool,
        detail: Detail,
        kept_outputs: &KeptOutputs,
    ) -> Option<&CaseResult<'a>> {
        let Ready { program, referee, allowed, .. } = self.ready.as_ref()?;
        let CaseRun { case, files, result, .. } = &self.case_runs[index];
        let outcome = match &case.fault {
            Some(fault) => Err(fault.clone().into()),
            None => referee.judge(
                program,
                CaseData::of(case, referee.settings, session.builder.cancel()),
                allowed,
            ),
        };
        let found = match outcome {
            Err(_) if session.is_cancelled() => return None,
            Err(error) => CaseResult::broken(Some(case), &error),
            Ok(outcome) if outcome.needs_rerun_alone && !is_alone => return None,
            Ok(mut outcome) => {
                let has_said_more = !outcome.run.stderr.is_empty() || outcome.dialogue.is_some();
                let is_asked_for = detail == Detail::Full || referee.settings.objective.is_some();
                if outcome.verdict != Verdict::Accepted
                    || outcome.is_unjudged
                    || is_asked_for
                    || detail == Detail::Verbose && has_said_more
                {
                    outcome.evidence.kept = kept_outputs.keep(
                        &session.builder.root,
                        program,
                        case,
                        &outcome,
                        is_asked_for,
                    );
                }
                CaseResult::of(case, outcome)
            }
        };
        Some(
            &result.get_or_init(|| (found, files.is_some_and(|files| files.are_untouched(case)))).0,
        )
    }

    pub fn suspects(&self) -> usize {
        self.case_runs
            .iter()
            .filter_map(|run| run.result.get())
            .filter(|(result, _)| result.verdict.may_have_cause())
            .count()
    }

    /// For the first `count` cases that could have one.
    pub fn locate_subtests(&mut self, session: &Session, count: usize) {
        let Some(Ready { program, referee, allowed, .. }) =
            self.ready.as_ref().filter(|ready| !ready.referee.is_interactive())
        else {
            return;
        };
        let results = self
            .case_runs
            .iter_mut()
            .filter_map(|run| Some((run.case, &mut run.result.get_mut()?.0)));
        let suspects: Vec<_> =
            results.filter(|(_, result)| result.verdict.may_have_cause()).take(count).collect();
        // Only the commands that need a shape report its mistakes.
        let shape = self.problem.settings.shape.as_ref().and_then(|text| Shape::parse(text).ok());
        let locate = |(case, result): (&Case, &mut CaseResult)| {
            let evidence = result.evidence.as_mut()?;
            let differs_at = if result.verdict == Verdict::WrongAnswer {
                Some(evidence.mismatch.as_ref()?.offset_in_output)
            } else {
                None
            };
            evidence.subtest = subtest::locate(
                &session.builder,
                referee,
                program,
                case,
                shape.as_ref(),
                allowed,
                differs_at,
            );
            evidence.subtest.as_ref().map(|found| {
                KeptOutputs::keep_subtest(&session.builder.root, &program.source.path, case, found)
            })
        };
        suspects.into_par_iter().for_each(|suspect| _ = locate(suspect));
    }

    pub fn finish(self, session: &Session) -> SolutionResult<'a> {
        let problem = self.problem;
        let mut judged = self.into_results();
        match grade(session, problem, &judged.results) {
            Ok(grade) => judged.grade = grade,
            Err(_) if session.is_cancelled() => {}
            Err(error) => judged.results.push(CaseResult::broken(None, &error)),
        }
        judged
    }

    fn into_results(self) -> SolutionResult<'a> {
        let Self { mut judged, ready, case_runs, problem, .. } = self;
        let Some(Ready { mut result_cache, program, referee, .. }) = ready else { return judged };
        // An interpreter reads its modules anew for each case.
        let is_unchanged = LazyCell::new(|| {
            referee
                .programs()
                .chain([&program])
                .flat_map(|program| &*program.inputs)
                .all(Tracked::is_untouched)
        });
        for CaseRun { case, twin, result, .. } in &case_runs {
            if let Some((shared, is_untouched)) =
                twin.and_then(|first| case_runs[first].result.get())
            {
                result.get_or_init(|| {
                    (CaseResult { case: Some(case), ..shared.clone() }, *is_untouched)
                });
            }
        }
        for CaseRun { case, files, result, .. } in case_runs {
            let Some((result, is_untouched)) = result.into_inner() else {
                judged.not_run += 1;
                continue;
            };
            if !result.cached {
                result_cache.record(case, files.filter(|_| is_untouched && *is_unchanged), &result);
            }
            judged.results.push(result);
        }
        result_cache.save(&problem.cases);
        judged
    }
}

/// A solution that does not compile fails every case.
fn grade(session: &Session, problem: &Problem, results: &[CaseResult]) -> Result<Option<Grade>> {
    let Some(grading) = &problem.grading else { return Ok(None) };
    let mut marks = HashMap::new();
    for CaseResult { case, verdict, score, .. } in results {
        let cases = case.map_or(&problem.cases[..], std::slice::from_ref);
        marks.extend(
            cases
                .iter()
                .map(|case| (case.name.as_str(), CaseScore { verdict: *verdict, score: *score })),
        );
    }
    let custom = |flags: &[String], members: &[_]| {
        let grader = problem.package.as_ref().and_then(|package| package.custom_grader.as_ref());
        let missing = || {
            fault_at(
                &problem.folder,
                "a group calls for a custom grader, but there is none",
                "put it in graders/",
            )
        };
        custom_grader::run(&session.builder, problem, grader.ok_or_else(missing)?, flags, members)
    };
    scoring::grade(&grading.root, &marks, &custom).map(Some)
}
