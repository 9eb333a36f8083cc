//! One solution on its way through its cases.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::outputs::{KeptOutputs, Need};
use super::queue::Company;
use super::{Context, ProblemRun, grading, send_solution_failure};
use crate::cache::{Digest, Tracked};
use crate::case::{Case, CaseOptions};
use crate::compile::{Built, Program};
use crate::event::{CaseResult, Detail, Event, SolutionResult, Subject};
use crate::judge::result_cache::{CaseFiles, ResultCache};
use crate::judge::subtest::SubtestSearch;
use crate::judge::{OpenProblem, Outcome, Referee};
use crate::message::Diagnostic;
use crate::shape::Shape;
use crate::source::Source;
use crate::verdict::{Allowance, Status, Verdict};

/// With this many cases, quicker starts save more time than the slower link costs.
const MANY_CASES: usize = 150;

pub struct SolutionRun<'a> {
    problem: &'a OpenProblem,
    subject: Subject,
    state: State<'a>,
    finished: OnceLock<SolutionResult>,
}

enum State<'a> {
    Runnable(Box<Runnable<'a>>),
    /// No case can be run, for the reason that this result gives.
    Failed(Box<CaseResult>),
    /// The request was cancelled during the build, and this many cases were left out.
    Cancelled(usize),
}

/// A solution that is built, and has cases.
struct Runnable<'a> {
    program: Program,
    referee: Arc<Referee<'a>>,
    allowed: Allowance,
    result_cache: Mutex<ResultCache<'a>>,
    cases: Vec<CaseRun<'a>>,
    /// How many of the cases are pending.
    left: AtomicUsize,
}

struct CaseRun<'a> {
    case: &'a Case,
    /// The case's files as they were before it ran. They are absent if it cannot be cached.
    files: Option<CaseFiles>,
    /// The index of an earlier case of another group with the same content. Packages repeat a case
    /// in each subtask that has it, and it need run only once.
    duplicate_of: Option<usize>,
    judged: OnceLock<Judged>,
}

#[derive(Clone)]
struct Judged {
    result: CaseResult,
    /// The case's files stayed the same while it ran, so the result may be cached.
    were_files_stable: bool,
}

impl<'a> SolutionRun<'a> {
    /// Builds the solution, and takes from the cache the results that are there.
    pub fn start(context: &Context<'a>, owner: &ProblemRun<'a>, source: &'a Source) -> Self {
        let shown_path = context.options.original.as_ref().unwrap_or(&source.path);
        let subject = Subject::new(owner.problem, shown_path);
        let state = State::after_building(context, owner, source, &subject);
        match &state {
            State::Failed(result) => send_solution_failure(context.events, result),
            State::Runnable(runnable) => {
                let cases = runnable.cases.len();
                context.events.send(Event::CasesQueued { subject: subject.clone(), cases });
                for cached in runnable.cases.iter().filter_map(|run| run.judged.get()) {
                    context.events.send(Event::CaseFinished(Box::new(cached.result.clone())));
                }
            }
            State::Cancelled(_) => {}
        }
        Self { problem: owner.problem, subject, state, finished: OnceLock::new() }
    }

    pub fn has_failed_to_start(&self) -> bool {
        match &self.state {
            State::Runnable(_) => false,
            State::Failed(result) => result.status() != Status::Passed,
            State::Cancelled(_) => true,
        }
    }

    fn runnable(&self) -> Option<&Runnable<'a>> {
        match &self.state {
            State::Runnable(runnable) => Some(runnable),
            State::Failed(_) | State::Cancelled(_) => None,
        }
    }

    /// The indices of the cases that still have to run.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        let cases = self.runnable().into_iter().flat_map(|runnable| &runnable.cases);
        cases.enumerate().filter(|(_, run)| run.is_pending()).map(|(index, _)| index)
    }

    pub fn failed_last_time(&self, index: usize) -> bool {
        self.runnable().is_some_and(|runnable| {
            let result_cache = runnable.result_cache.lock().expect("no thread panics");
            result_cache.failed_last_time(runnable.cases[index].case)
        })
    }

    /// Runs one case, and returns its status. If the case is cancelled, or has to be run again
    /// alone, it stays pending and has none.
    pub fn run_case(&self, context: &Context, index: usize, company: Company) -> Option<Status> {
        let runnable = self.runnable()?;
        let CaseRun { case, files, judged, .. } = &runnable.cases[index];
        let started = Event::CaseStarted { subject: self.subject.clone(), case: case.name.clone() };
        context.events.send(started);

        let executor = context.session.executor();
        let before = executor.now();
        let was_alone = || company == Company::Alone && executor.was_alone_since(&before);
        let outcome = match &case.fault {
            Some(fault) => Err(fault.clone().into()),
            None => {
                let data = runnable.referee.data_of(case);
                runnable.referee.judge(&runnable.program, data, &runnable.allowed)
            }
        };
        let result = match outcome {
            Err(_) if context.session.is_cancelled() => return None,
            Err(error) => CaseResult::judge_error(&self.subject, &error).on(case),
            Ok(outcome) if outcome.needs_rerun_alone && !was_alone() => return None,
            Ok(mut outcome) => {
                if let Some(need) = runnable.need_to_keep(&outcome, context.options.detail) {
                    let root = context.session.root();
                    outcome.evidence.kept =
                        context.kept_outputs.keep(root, &runnable.program, case, &outcome, need);
                }
                outcome.into_result(&self.subject).on(case)
            }
        };

        let status = result.status();
        context.events.send(Event::CaseFinished(Box::new(result.clone())));
        let were_files_stable = files.is_some_and(|files| files.are_untouched(case));
        judged.get_or_init(|| Judged { result, were_files_stable });
        runnable.left.fetch_sub(1, SeqCst);
        Some(status)
    }

    /// Finishes the solution as soon as no case is pending, so that its verdict is not held back.
    pub fn finish_if_done(&self, context: &Context) {
        if self.runnable().is_none_or(|runnable| runnable.left.load(SeqCst) == 0) {
            self.finish(context);
        }
    }

    /// Adds the results up, the first time that it is called. A pending case counts as not run.
    pub fn finish(&self, context: &Context) -> &SolutionResult {
        self.finished.get_or_init(|| {
            let mut solution = SolutionResult::new(&self.subject, Vec::new());
            match &self.state {
                State::Runnable(runnable) => {
                    runnable.settle_duplicates(context);
                    runnable.remember_results(&self.problem.cases);
                    let judged = runnable.cases.iter().filter_map(|run| run.judged.get());
                    solution.results = judged.map(|judged| judged.result.clone()).collect();
                    solution.not_run = runnable.cases.len() - solution.results.len();
                    solution.compiler_warnings = runnable.program.warnings.clone();
                }
                State::Failed(result) => solution.results.push(CaseResult::clone(result)),
                State::Cancelled(cases) => solution.not_run = *cases,
            }
            match grading::grade(context.session, self.problem, &solution.results) {
                Ok(grade) => solution.grade = grade,
                Err(_) if context.session.is_cancelled() => {}
                Err(error) => {
                    let result = CaseResult::judge_error(&self.subject, &error);
                    send_solution_failure(context.events, &result);
                    solution.results.push(result);
                }
            }
            context.events.send(Event::SolutionFinished(Box::new(solution.clone())));
            solution
        })
    }

    /// Looks for the failing test within each of the first `count` cases that could have one.
    pub fn locate_subtests(&self, context: &Context, count: usize) {
        let Some(runnable) = self.runnable() else { return };
        if runnable.referee.is_interactive() {
            return;
        }
        // A mistake in the shape is reported only by the commands that need one.
        let shape = self.problem.settings.shape.as_ref().and_then(|text| Shape::parse(text).ok());
        let search = SubtestSearch {
            referee: &runnable.referee,
            program: &runnable.program,
            allowed: &runnable.allowed,
            shape: shape.as_ref(),
        };
        let originals = runnable.cases.iter().filter(|run| run.duplicate_of.is_none());
        let failures: Vec<_> = originals
            .filter_map(|run| Some((run.case, &run.judged.get()?.result)))
            .filter(|(_, result)| result.verdict.may_have_cause())
            .take(count)
            .collect();
        failures.into_par_iter().for_each(|(case, result)| {
            let Some(subtest) = search.locate(case, result) else { return };
            let source = &runnable.program.source.path;
            KeptOutputs::keep_subtest(context.session.root(), source, case, &subtest);
            for run in runnable.with_duplicates(case) {
                context.events.send(Event::SubtestFound {
                    subject: self.subject.clone(),
                    case: run.case.name.clone(),
                    subtest: subtest.clone(),
                });
            }
        });
    }
}

impl<'a> State<'a> {
    fn after_building(
        context: &Context<'a>,
        owner: &ProblemRun<'a>,
        source: &'a Source,
        subject: &Subject,
    ) -> Self {
        let Context { session, options, events, .. } = *context;
        let mut spec = options.spec.clone();
        if owner.problem.cases.len() >= MANY_CASES {
            spec = spec.started_often();
        }
        let built = session.build_with_events(events, subject, source, &spec);
        let failure = match (built, owner.referee(session)) {
            _ if session.is_cancelled() => return Self::Cancelled(owner.cases.len().max(1)),
            (Err(ref error), _) | (_, &Err(ref error)) => CaseResult::judge_error(subject, error),
            (Ok(Built::Rejected(complaint)), _) => {
                CaseResult::new(subject, Verdict::CompileError, Diagnostic::from_lines(&complaint))
            }
            (Ok(Built::Ready(_)), _) if owner.cases.is_empty() => {
                CaseResult::new(subject, Verdict::Unchecked, owner.problem.why_no_cases())
            }
            (Ok(Built::Ready(program)), Ok(referee)) => {
                let own_limits = owner.problem.settings.allowance(&source.language);
                let allowed = options.spec.profile.adjust(own_limits);
                let conditions = (program.id, referee.identity());
                let result_cache =
                    ResultCache::open(session.root(), &source.path, &allowed, &conditions);
                let mut runnable = Runnable {
                    program: *program,
                    referee: referee.clone(),
                    allowed,
                    result_cache: Mutex::new(result_cache),
                    cases: Vec::new(),
                    left: AtomicUsize::new(0),
                };
                runnable.add_cases(context, subject, &owner.cases);
                return Self::Runnable(Box::new(runnable));
            }
        };
        Self::Failed(Box::new(failure))
    }
}

impl<'a> Runnable<'a> {
    fn add_cases(&mut self, context: &Context, subject: &Subject, cases: &[&'a Case]) {
        let Context { session, options, .. } = *context;
        let result_cache = self.result_cache.get_mut().expect("no thread panics");
        let mut first_with_content = HashMap::new();
        for (index, &case) in cases.iter().enumerate() {
            let files = if session.is_cancelled() { None } else { result_cache.files(case) };
            let mut run = CaseRun { case, files, duplicate_of: None, judged: OnceLock::new() };
            if let Some(files) = files {
                if !options.rerun
                    && let Some(result) = result_cache.reuse(subject, case, files, options.detail)
                {
                    run.judged = Judged { result, were_files_stable: true }.into();
                } else if case.options.group.is_some() {
                    let first =
                        *first_with_content.entry(content_of(case, &files)).or_insert(index);
                    if cases[first].options.group != case.options.group {
                        run.duplicate_of = Some(first);
                    }
                }
            }
            self.cases.push(run);
        }
        let pending = self.cases.iter().filter(|run| run.is_pending()).count();
        self.left = AtomicUsize::new(pending);

        // A heuristic's outputs stay for the visualiser, also those of cases that do not run again.
        if pending > 0 && options.case.is_none() && !self.is_heuristic() {
            KeptOutputs::clear(session.root(), &self.program.source.path);
        }
    }

    fn is_heuristic(&self) -> bool {
        self.referee.settings.objective.is_some()
    }

    /// Why a run's output, stderr and dialogue should be kept in files, if they should.
    fn need_to_keep(&self, outcome: &Outcome, detail: Detail) -> Option<Need> {
        if detail == Detail::Full || self.is_heuristic() {
            return Some(Need::AskedFor);
        }
        let has_messages = !outcome.run.stderr.is_empty() || outcome.dialogue.is_some();
        let may_be_shown = outcome.verdict != Verdict::Accepted
            || outcome.is_unjudged
            || detail == Detail::Verbose && has_messages;
        may_be_shown.then_some(Need::MayBeShown)
    }

    /// A case, and the cases that take its result.
    fn with_duplicates(&self, original: &Case) -> impl Iterator<Item = &CaseRun<'a>> {
        self.cases.iter().filter(move |run| {
            let source = run.duplicate_of.map_or(run.case, |first| self.cases[first].case);
            std::ptr::eq(source, original)
        })
    }

    /// Gives each duplicate the result of the case that it repeats.
    fn settle_duplicates(&self, context: &Context) {
        for run in &self.cases {
            let original = run.duplicate_of.and_then(|first| self.cases[first].judged.get());
            if let Some(Judged { result, were_files_stable }) = original.cloned() {
                let result = result.on(run.case);
                context.events.send(Event::CaseFinished(Box::new(result.clone())));
                run.judged.get_or_init(|| Judged { result, were_files_stable });
            }
        }
    }

    /// Writes the new results to the cache, which then forgets any case that is not in `all_cases`.
    fn remember_results(&self, all_cases: &[Case]) {
        // An interpreter reads its modules anew for each case, so they may have changed meanwhile.
        let are_programs_unchanged = LazyCell::new(|| {
            let programs = self.referee.programs().chain([&self.program]);
            programs.flat_map(|program| &*program.inputs).all(Tracked::is_untouched)
        });
        let mut result_cache = self.result_cache.lock().expect("no thread panics");
        for run in &self.cases {
            if let Some(Judged { result, were_files_stable }) = run.judged.get()
                && !result.cached
            {
                let is_repeatable = *were_files_stable && *are_programs_unchanged;
                result_cache.record(run.case, if is_repeatable { run.files } else { None }, result);
            }
        }
        result_cache.save(all_cases);
    }
}

impl CaseRun<'_> {
    fn is_pending(&self) -> bool {
        self.judged.get().is_none() && self.duplicate_of.is_none()
    }
}

/// A digest that is equal for two cases if a solution is sure to get the same verdict on both.
fn content_of(case: &Case, files: &CaseFiles) -> Digest {
    let options = CaseOptions {
        group: None,
        validator_args: Default::default(),
        ..CaseOptions::clone(&case.options)
    };
    Digest::of(&(files.digests(), options))
}
