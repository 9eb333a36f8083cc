//! Judges many solutions: builds them in parallel, and runs each one's cases once it is built.

mod load;
mod outputs;
mod queue;
mod solution_run;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;

use super::{CaseResult, Referee, Results, Session, standings};
use crate::case::Case;
use crate::compile::{BuildSpec, JudgeSetup};
use crate::files::natural;
use crate::verdict::Status;
use crate::workspace::Problem;
pub use load::{Loaded, load, load_one};
pub use outputs::KeptOutputs;
use queue::Queue;
use solution_run::SolutionRun;

#[derive(Default)]
pub struct Options {
    pub case: Option<String>,
    pub fail_fast: bool,
    pub rerun: bool,
    pub detail: Detail,
    pub last_failure_first: bool,
    pub spec: BuildSpec,
    /// For how many failing cases to look for the failing test within the input.
    pub subtests: usize,
}

/// How much is wanted about the cases that pass.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Detail {
    #[default]
    Brief,
    /// The ends of stderr and of the dialogue.
    Verbose,
    /// Everything, uncut.
    Full,
}

impl Options {
    /// A package's example submissions were written for a judge, where `LOCAL` is not defined.
    pub fn for_examples() -> Self {
        Self { spec: BuildSpec::judge(JudgeSetup::default()), ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Building(&'a Path),
    Queued { cases: usize },
    Judged { label: &'a str, result: &'a CaseResult<'a> },
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// If the session is cancelled, returns what was judged until then.
pub fn test<'a>(
    session: &'a Session,
    problems: &'a [Loaded],
    options: &Options,
    observer: Observer,
) -> Results<'a> {
    let started = Instant::now();
    let mut results = Results::default();
    let mut solved = Vec::new();
    for loaded in problems {
        let Ok(problem) = &loaded.problem else { continue };
        results.warnings.extend(problem.warnings.iter().cloned());
        let cases = problem.select_cases(options.case.as_deref());
        if problem.solutions.is_empty() {
            results.unsolved.extend(problem.folder.exists().then_some(problem.id.as_str()));
        } else if options.case.is_none() || !cases.is_empty() {
            solved.push((problem, cases));
        }
    }

    let schedule = Schedule {
        session,
        options,
        observer,
        referees: solved.iter().map(|_| OnceLock::new()).collect(),
        solutions: solved
            .iter()
            .map(|(problem, _)| problem.solutions.iter().map(|_| OnceLock::new()).collect())
            .collect(),
        problems: solved,
        kept_outputs: KeptOutputs::default(),
        has_failed: problems.iter().any(|loaded| loaded.problem.is_err()).into(),
    };
    schedule.run();
    let mut solutions: Vec<_> =
        schedule.solutions.into_iter().flatten().filter_map(OnceLock::into_inner).collect();

    // As in the report, every solution's first failure goes before any solution's second.
    let failing =
        solutions.iter_mut().filter(|solution| solution.suspects() > 0).take(options.subtests);
    let failing: Vec<_> = failing.collect();
    let each = options.subtests.div_ceil(failing.len().max(1));
    session.pool.install(|| {
        failing.into_par_iter().for_each(|solution| solution.locate_subtests(session, each))
    });
    let mut judged: Vec<_> =
        session.pool.install(|| solutions.into_par_iter().map(|run| run.finish(session)).collect());
    for rivals in judged.chunk_by_mut(|a, b| a.problem == b.problem) {
        let mut referees = schedule.problems.iter().zip(&schedule.referees);
        let referee = referees
            .find(|((problem, _), _)| problem.id == rivals[0].problem)
            .and_then(|(_, referee)| referee.get()?.as_ref().ok());
        let scorers = referee.into_iter().flat_map(|referee| referee.programs());
        standings::add(
            &session.builder.root,
            rivals,
            &scorers.map(|program| program.id).collect::<Vec<_>>(),
        );
    }
    results.solutions =
        judged.into_iter().chain(problems.iter().flat_map(Loaded::failures)).collect();
    results.solutions.sort_by(|a, b| natural(a.problem, b.problem));
    results.elapsed = started.elapsed();
    results.is_interrupted = session.is_cancelled();
    results
}

struct Schedule<'a, 's> {
    session: &'a Session,
    options: &'s Options,
    observer: Observer<'s>,
    problems: Vec<(&'a Problem, Vec<&'a Case>)>,
    /// For each problem.
    referees: Vec<OnceLock<Result<Arc<Referee<'a>>>>>,
    /// For each solution of each problem.
    solutions: Vec<Vec<OnceLock<SolutionRun<'a>>>>,
    kept_outputs: KeptOutputs,
    has_failed: AtomicBool,
}

/// In the order in which they are done, so cases go before further builds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Case {
        is_urgent: Reverse<bool>,
        problem: usize,
        solution: usize,
        case: usize,
    },
    /// With no solution, the problem's own programs.
    Build {
        problem: usize,
        solution: Option<usize>,
    },
}

impl<'a> Schedule<'a, '_> {
    fn run(&self) {
        let builds = self.solutions.iter().enumerate().flat_map(|(problem, solutions)| {
            let solutions = [None].into_iter().chain((0..solutions.len()).map(Some));
            solutions.map(move |solution| Task::Build { problem, solution })
        });
        let (queue, pool) = (Queue::new(builds), &self.session.pool);
        pool.broadcast(|_| {
            queue.work(|task, is_only_task| {
                self.perform(task, is_only_task || pool.current_num_threads() == 1)
            })
        });
        // What is left was too slow in company, and gets the machine to itself.
        for solution in self.solutions.iter().flatten().filter_map(OnceLock::get) {
            solution.pending().for_each(|case| self.run_case(solution, case, true));
        }
    }

    fn perform(&self, task: Task, is_alone: bool) -> Vec<Task> {
        match task {
            Task::Build { problem, solution: Some(solution) } => {
                return self.build(problem, solution);
            }
            Task::Build { problem, solution: None } => _ = self.referee(problem),
            Task::Case { problem, solution, case, .. } => {
                self.run_case(self.solutions[problem][solution].wait(), case, is_alone)
            }
        }
        Vec::new()
    }

    fn referee(&self, problem: usize) -> &Result<Arc<Referee<'a>>> {
        self.referees[problem]
            .get_or_init(|| Referee::new(self.session, self.problems[problem].0).map(Arc::new))
    }

    /// Returns the cases that have to run.
    fn build(&self, problem: usize, solution: usize) -> Vec<Task> {
        let (own, cases) = &self.problems[problem];
        let source = &own.solutions[solution];
        (self.observer)(Event::Building(&source.path));
        let run = self.solutions[problem][solution].get_or_init(|| {
            SolutionRun::new(
                self.session,
                own,
                source,
                cases,
                || self.referee(problem),
                self.options,
            )
        });
        self.has_failed.fetch_or(run.has_failed(), Relaxed);
        let task = |case| {
            let is_urgent = Reverse(self.options.last_failure_first && run.failed_last_time(case));
            Task::Case { is_urgent, problem, solution, case }
        };
        let tasks: Vec<_> = run.pending().map(task).collect();
        (self.observer)(Event::Queued { cases: tasks.len() });
        tasks
    }

    fn run_case(&self, solution: &SolutionRun, case: usize, is_alone: bool) {
        if self.session.is_cancelled() || self.options.fail_fast && self.has_failed.load(Relaxed) {
            return;
        }
        if let Some(result) =
            solution.run(self.session, case, is_alone, self.options.detail, &self.kept_outputs)
        {
            self.has_failed.fetch_or(solution.status_of(result) != Status::Passed, Relaxed);
            (self.observer)(Event::Judged { label: solution.label(), result });
        }
    }
}
