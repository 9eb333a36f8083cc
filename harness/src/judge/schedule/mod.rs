//! Judges many solutions: builds them all in parallel, then runs all their cases in parallel.

mod load;
mod outputs;
mod solution_run;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use rayon::prelude::*;

use super::{CaseResult, Referee, Results, Session};
use crate::build::{BuildSpec, JudgeSetup};
use crate::case::Case;
use crate::files::natural;
use crate::verdict::Status;
use crate::workspace::Problem;
pub use load::{Loaded, load, settle_time_limit};
use solution_run::SolutionRun;

#[derive(Default)]
pub struct Options {
    pub case: Option<String>,
    pub fail_fast: bool,
    pub rerun: bool,
    pub wants_stderr: bool,
    pub last_failure_first: bool,
    pub spec: BuildSpec,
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
    Running { cases: usize },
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
        let cases = select_cases(problem, options.case.as_deref());
        if problem.solutions.is_empty() {
            results.unsolved.extend(problem.folder.exists().then_some(problem.id.as_str()));
        } else if options.case.is_none() || !cases.is_empty() {
            solved.push((problem, cases));
        }
    }

    let referees: Vec<_> = session
        .pool
        .install(|| solved.par_iter().map(|(problem, _)| Referee::new(session, problem)).collect());
    let to_build = solved.iter().zip(&referees).flat_map(|((problem, cases), referee)| {
        problem.solutions.iter().map(move |solution| (*problem, solution, cases, referee))
    });
    let solutions: Vec<_> = session.pool.install(|| {
        let to_build = to_build.collect::<Vec<_>>().into_par_iter().with_max_len(1);
        to_build
            .map(|(problem, solution, cases, referee)| {
                observer(Event::Building(&solution.path));
                SolutionRun::new(session, problem, solution, cases, referee, options)
            })
            .collect()
    });

    let has_failed = problems.iter().any(|loaded| loaded.problem.is_err())
        || solutions.iter().any(SolutionRun::has_failed);
    if !(options.fail_fast && has_failed) {
        run_cases(session, &solutions, options, observer);
    }

    results.included = solutions.iter().flat_map(SolutionRun::included).collect();
    let judged: Vec<_> =
        session.pool.install(|| solutions.into_par_iter().map(SolutionRun::finish).collect());
    results.solutions =
        judged.into_iter().chain(problems.iter().flat_map(Loaded::failures)).collect();
    results.solutions.sort_by(|a, b| natural(a.problem, b.problem));
    results.elapsed = started.elapsed();
    results
}

fn run_cases(session: &Session, solutions: &[SolutionRun], options: &Options, observer: Observer) {
    let mut tasks: Vec<_> = solutions
        .iter()
        .flat_map(|solution_run| solution_run.pending().map(move |index| (solution_run, index)))
        .collect();
    if options.last_failure_first {
        tasks.sort_by_key(|(solution_run, index)| !solution_run.failed_last_time(*index));
    }
    observer(Event::Running { cases: tasks.len() });

    let kept_outputs = outputs::KeptOutputs::default();
    let given_up = AtomicBool::new(false);
    let run = |&(solution_run, index): &(&SolutionRun, usize), is_alone: bool| {
        if !given_up.load(Relaxed)
            && !session.is_cancelled()
            && let Some(result) = solution_run.run(session, index, is_alone, &kept_outputs)
        {
            given_up.fetch_or(
                options.fail_fast && solution_run.status_of(result) != Status::Passed,
                Relaxed,
            );
            observer(Event::Judged { label: solution_run.label(), result });
        }
    };
    let is_alone = tasks.len() == 1 || session.pool.current_num_threads() == 1;
    // Unlike splitting the list, the bridge hands out tasks in order.
    session.pool.install(|| tasks.iter().par_bridge().for_each(|task| run(task, is_alone)));
    // What is left was too slow in company, and gets the machine to itself.
    tasks
        .iter()
        .filter(|(solution_run, index)| solution_run.is_pending(*index))
        .for_each(|task| run(task, true));
}

/// A case's whole name, or else a glob for it or for its last part.
fn select_cases<'a>(problem: &'a Problem, filter: Option<&str>) -> Vec<&'a Case> {
    let Some(filter) = filter else { return problem.cases.iter().collect() };
    if let Some(case) = problem.cases.iter().find(|case| case.name == filter) {
        return vec![case];
    }
    let Ok(glob) = glob::Pattern::new(filter) else { return Vec::new() };
    let matches = |case: &&Case| {
        glob.matches(&case.name)
            || case.name.rsplit('/').next().is_some_and(|last| glob.matches(last))
    };
    problem.cases.iter().filter(matches).collect()
}
