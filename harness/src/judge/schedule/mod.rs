//! Judges many solutions: builds them in parallel, and runs each one's cases once it is built.
//!
//! All the work is in one queue. A solution's cases join it when its build is done, and go before
//! the builds that are still waiting, so the first verdicts come early. A case that was too slow
//! while other programs ran beside it is put off, and runs again at the end with the machine alone.

mod grading;
mod outputs;
mod queue;
mod solution_run;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use super::{OpenProblem, Opened, Referee, Session, ranking};
use crate::case::Case;
use crate::compile::{BuildSpec, JudgeSetup};
use crate::event::{
    CaseResult, Detail, Event, Events, Notice, NoticeKind, SolutionResult, Subject,
};
use crate::verdict::{Status, Verdict};
pub use outputs::KeptOutputs;
use queue::{Company, Queue};
use solution_run::SolutionRun;

/// What to judge, and how.
#[derive(Clone, Default)]
pub struct Options {
    /// Only the cases that this name or glob matches are run.
    pub case: Option<String>,
    /// No more cases are started after a failure.
    pub fail_fast: bool,
    /// Cases that have passed before are run again.
    pub rerun: bool,
    pub detail: Detail,
    /// The cases that failed last time are run first.
    pub last_failure_first: bool,
    pub spec: BuildSpec,
    /// The failing test within the input is looked for in this many failing cases.
    pub subtests: usize,
    /// The user's own file, if the solution that is judged is a bundle made of it.
    pub original: Option<PathBuf>,
}

impl Options {
    /// A package's example submissions were written for a judge, where `LOCAL` is not defined.
    pub fn for_examples() -> Self {
        Self { spec: BuildSpec::judge(JudgeSetup::default()), ..Self::default() }
    }
}

/// Judges every solution of these problems, and returns the results in the problems' order. If the
/// session is cancelled, the results are what was judged until then.
pub fn judge(
    session: &Session,
    problems: &[Opened],
    options: &Options,
    events: &Events,
) -> Vec<SolutionResult> {
    let schedule = Schedule {
        context: Context { session, options, events, kept_outputs: KeptOutputs::default() },
        problems: problems.iter().filter_map(|opened| ProblemRun::new(opened, options)).collect(),
        has_failed: AtomicBool::new(false),
    };
    let mut unreadable = Vec::new();
    for opened in problems {
        unreadable.extend(schedule.fail_if_unreadable(opened));
    }
    schedule.run_in_parallel();
    schedule.run_the_rest_alone();
    let mut results = schedule.finish();
    results.extend(unreadable);
    results
}

/// What all parts of one schedule share.
struct Context<'a> {
    session: &'a Session,
    options: &'a Options,
    events: &'a Events,
    kept_outputs: KeptOutputs,
}

struct Schedule<'a> {
    context: Context<'a>,
    problems: Vec<ProblemRun<'a>>,
    has_failed: AtomicBool,
}

/// One problem that has solutions to judge.
struct ProblemRun<'a> {
    problem: &'a OpenProblem,
    /// The cases that are selected.
    cases: Vec<&'a Case>,
    referee: OnceLock<Result<Arc<Referee<'a>>>>,
    /// There is a place for each solution, which is filled when that has been built.
    solutions: Vec<OnceLock<SolutionRun<'a>>>,
}

/// A piece of work. The least is done first, so cases go before further builds. The numbers are
/// indices into the schedule's lists.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Case {
        is_urgent: Reverse<bool>,
        problem: usize,
        solution: usize,
        case: usize,
    },
    /// Builds a solution or, if none is given, the problem's checkers and interactor.
    Build {
        problem: usize,
        solution: Option<usize>,
    },
}

impl<'a> ProblemRun<'a> {
    /// Returns `None` if there is nothing to judge in the problem.
    fn new(opened: &'a Opened, options: &Options) -> Option<Self> {
        let problem = opened.problem.as_ref().ok()?;
        let cases = problem.select_cases(options.case.as_deref());
        let is_filtered_out = options.case.is_some() && cases.is_empty();
        if problem.solutions.is_empty() || is_filtered_out {
            return None;
        }
        let solutions = problem.solutions.iter().map(|_| OnceLock::new()).collect();
        Some(Self { problem, cases, referee: OnceLock::new(), solutions })
    }

    /// The first caller builds the referee, and any other waits for that.
    fn referee(&self, session: &'a Session) -> &Result<Arc<Referee<'a>>> {
        self.referee.get_or_init(|| Referee::new(session, self.problem).map(Arc::new))
    }

    fn built_solutions(&self) -> impl Iterator<Item = &SolutionRun<'a>> {
        self.solutions.iter().filter_map(OnceLock::get)
    }
}

impl<'a> Schedule<'a> {
    /// Gives `JE` to each solution of a problem that could not be read.
    fn fail_if_unreadable(&self, opened: &Opened) -> Vec<SolutionResult> {
        let Err(error) = &opened.problem else { return Vec::new() };
        self.has_failed.store(true, Relaxed);
        let mut paths: Vec<_> = opened.entry.solutions.iter().map(|path| Some(&**path)).collect();
        if paths.is_empty() {
            paths.push(None);
        }
        let mut solutions = Vec::new();
        for path in paths {
            let subject = Subject::of_unreadable(&opened.entry, path);
            let result = CaseResult::judge_error(&subject, error);
            send_solution_failure(self.context.events, &result);
            let solution = SolutionResult::new(&subject, vec![result]);
            self.context.events.send(Event::SolutionFinished(Box::new(solution.clone())));
            solutions.push(solution);
        }
        solutions
    }

    fn run_in_parallel(&self) {
        let mut builds = Vec::new();
        for (problem, run) in self.problems.iter().enumerate() {
            builds.push(Task::Build { problem, solution: None });
            for solution in 0..run.solutions.len() {
                builds.push(Task::Build { problem, solution: Some(solution) });
            }
        }
        let pool = &self.context.session.pool;
        let queue = Queue::new(builds, pool.current_num_threads());
        pool.broadcast(|_| queue.work(|task, company| self.perform(task, company)));
    }

    /// Runs the cases that were too slow in company.
    fn run_the_rest_alone(&self) {
        for solution in self.solutions() {
            for case in solution.pending() {
                if self.should_stop() {
                    return;
                }
                let Ok(_alone) = self.context.session.executor().take_machine() else { return };
                self.run_case(solution, case, Company::Alone);
            }
        }
    }

    fn finish(&self) -> Vec<SolutionResult> {
        let Context { session, events, .. } = self.context;
        let solutions: Vec<_> = self.solutions().collect();
        session.pool.install(|| {
            solutions.par_iter().for_each(|solution| {
                solution.finish(&self.context);
            });
            self.locate_subtests(&solutions);
        });

        let mut all = Vec::new();
        for run in &self.problems {
            let finished = run.built_solutions().map(|solution| solution.finish(&self.context));
            let results: Vec<_> = finished.cloned().collect();
            let referee = run.referee(session).as_deref().ok();
            let scorers = referee.iter().flat_map(|referee| referee.programs());
            let scorers: Vec<_> = scorers.map(|program| program.id).collect();
            ranking::rank(session.root(), run.problem, &results, &scorers, events);
            all.extend(results);
        }
        all
    }

    /// Shares the searches out evenly, since the report shows every solution's first failure before
    /// any solution's second.
    fn locate_subtests(&self, solutions: &[&SolutionRun<'a>]) {
        let most = self.context.options.subtests;
        let may_have_subtest = |solution: &&&SolutionRun<'a>| {
            solution.finish(&self.context).first_explainable_failure().is_some()
        };
        let failing: Vec<_> = solutions.iter().filter(may_have_subtest).take(most).collect();
        let each = most.div_ceil(failing.len().max(1));
        failing.into_par_iter().for_each(|solution| solution.locate_subtests(&self.context, each));
    }

    fn solutions(&self) -> impl Iterator<Item = &SolutionRun<'a>> {
        self.problems.iter().flat_map(ProblemRun::built_solutions)
    }

    /// Does one task, and returns the tasks that follow from it.
    fn perform(&self, task: Task, company: Company) -> Vec<Task> {
        match task {
            Task::Build { problem, solution: Some(solution) } => self.build(problem, solution),
            Task::Build { problem, solution: None } => {
                // An error is reported with each of the problem's solutions.
                let _ = self.problems[problem].referee(self.context.session);
                Vec::new()
            }
            Task::Case { problem, solution, case, .. } => {
                self.run_case(self.problems[problem].solutions[solution].wait(), case, company);
                Vec::new()
            }
        }
    }

    /// Builds a solution, and returns a task for each of its cases that has to run.
    fn build(&self, problem: usize, solution: usize) -> Vec<Task> {
        let owner = &self.problems[problem];
        let source = &owner.problem.solutions[solution];
        let run = owner.solutions[solution]
            .get_or_init(|| SolutionRun::start(&self.context, owner, source));
        if run.has_failed_to_start() {
            self.has_failed.store(true, Relaxed);
        }
        run.finish_if_done(&self.context);

        let task = |case| {
            let is_urgent = self.context.options.last_failure_first && run.failed_last_time(case);
            Task::Case { is_urgent: Reverse(is_urgent), problem, solution, case }
        };
        run.pending().map(task).collect()
    }

    fn run_case(&self, solution: &SolutionRun<'a>, case: usize, company: Company) {
        if self.should_stop() {
            return;
        }
        let status = solution.run_case(&self.context, case, company);
        if status.is_some_and(|status| status != Status::Passed) {
            self.has_failed.store(true, Relaxed);
        }
        solution.finish_if_done(&self.context);
    }

    fn should_stop(&self) -> bool {
        let is_failing_fast = self.context.options.fail_fast && self.has_failed.load(Relaxed);
        is_failing_fast || self.context.session.is_cancelled()
    }
}

/// Sends a verdict on a whole solution. A `JE` is sent as a diagnostic too, since that has the place
/// of the mistake.
fn send_solution_failure(events: &Events, result: &CaseResult) {
    if result.verdict == Verdict::JudgeError {
        let notice = Notice::new(NoticeKind::JudgeError, result.message.clone());
        events.send(Event::Diagnostic(notice.about(&result.subject)));
    }
    events.send(Event::CaseFinished(Box::new(result.clone())));
}
