//! The one way to open a problem for judging.
//!
//! Reading a problem's files is not always enough: a Kattis package may state no time limit, which
//! then has to be derived by timing its examples. Only an [`OpenProblem`] can be judged, so
//! no command can give a verdict under another limit than the rest.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::Session;
use super::schedule::{self, Options};
use crate::event::{CaseResult, Events};
use crate::message::path_text;
use crate::source::Source;
use crate::units::time;
use crate::workspace::{Entry, Problem, Workspace};

/// The time limit that a package's examples get while they are being timed.
const TIME_TO_MEASURE: Duration = Duration::from_secs(60);

/// A problem whose limits are all known.
#[derive(Clone)]
pub struct OpenProblem(Problem);

/// One of several selected problems. If it cannot be read, the others are still judged.
pub struct Opened {
    pub entry: Entry,
    pub problem: Result<OpenProblem>,
}

/// Finds the one problem that a command works on. If the user did not name it exactly, a note says
/// which was taken.
pub fn choose(workspace: &Workspace, filter: Option<&str>, events: &Events) -> Result<Entry> {
    let choice = workspace.choose(filter)?;
    if let Some(reason) = choice.reason {
        let only_solution = match &choice.entry.solutions[..] {
            [solution] => Some(PathBuf::as_path(solution)),
            _ => None,
        };
        events.note(format!("using {}, {reason}", choice.entry.label_of(only_solution)));
    }
    Ok(choice.entry)
}

impl Session {
    /// Opens one problem.
    pub fn open(&self, workspace: &Workspace, entry: &Entry) -> Result<OpenProblem> {
        Ok(self.settle_time_limit(workspace.load(entry)?))
    }

    /// Opens many problems, reading them in parallel. `time_limit` replaces their own.
    pub fn open_all(
        &self,
        workspace: &Workspace,
        entries: Vec<Entry>,
        time_limit: Option<Duration>,
    ) -> Vec<Opened> {
        let read_all = || entries.par_iter().map(|entry| workspace.load_complete(entry)).collect();
        let warm_up = || self.warm_up_first_compiler(workspace, &entries);
        let (_, problems): (_, Vec<Result<Problem>>) = self.pool.join(warm_up, read_all);

        let settle = |mut problem: Problem| match time_limit {
            Some(limit) => {
                problem.settings.judging.time_limit = limit;
                OpenProblem(problem)
            }
            // Nothing will be run under its limit, so there is no need to time its examples.
            None if problem.solutions.is_empty() => OpenProblem(problem),
            None => self.settle_time_limit(problem),
        };
        let pairs = entries.into_iter().zip(problems);
        pairs.map(|(entry, problem)| Opened { entry, problem: problem.map(settle) }).collect()
    }

    /// A compiler takes longer to say its version than most problems take to read, so it is asked
    /// while they are being read.
    fn warm_up_first_compiler(&self, workspace: &Workspace, entries: &[Entry]) {
        if let Some(entry) = entries.first()
            && let Some(solution) = entry.solutions.first()
            && let Ok(settings) = workspace.settings_of(entry)
            && let Some(language) = settings.languages.of(solution)
        {
            self.builder.warm_up(language);
        }
    }

    /// Gives a package that states no time limit a multiple of its slowest example's time.
    fn settle_time_limit(&self, problem: Problem) -> OpenProblem {
        let mut problem = OpenProblem(problem);
        let Some(rule) = problem.package.as_ref().and_then(|package| package.time_rule) else {
            return problem;
        };
        match self.time_of_slowest_example(&problem) {
            Some(slowest) => problem.settings.judging.time_limit = rule.limit(slowest),
            None => {
                let warning = format!(
                    "{}: states no time limit, and no accepted submission passes to derive one \
                     from; using {}. Set `time_limit` in its problem.toml",
                    path_text(&problem.folder),
                    time(problem.settings.judging.time_limit)
                );
                problem.warnings.push(warning);
            }
        }
        problem
    }

    /// The longest time that an example takes on a case where it may not be too slow. An example
    /// that does not get the expected verdicts there says nothing about the limit.
    fn time_of_slowest_example(&self, problem: &OpenProblem) -> Option<Duration> {
        let mut examples = Vec::new();
        let mut timed_problems = Vec::new();
        for example in &problem.package.as_ref()?.examples {
            let cases = problem.cases[..problem.packaged_cases].iter();
            let cases: Vec<_> =
                cases.filter(|case| example.sets_time_limit_on(&case.name)).cloned().collect();
            if cases.is_empty() || !self.builder.can_build(&example.source.language) {
                continue;
            }
            let mut timed = problem.with_solutions(vec![example.source.clone()]);
            timed.cases = cases;
            timed.unfilled_subtask = None;
            timed.settings.judging.time_limit = TIME_TO_MEASURE;
            examples.push(example);
            timed_problems.push(timed.into());
        }

        let options = Options::for_examples();
        let mut slowest = None;
        for solution in schedule::judge(self, &timed_problems, &options, &Events::ignored()) {
            let path = solution.subject.solution.as_deref();
            let Some(example) = examples.iter().find(|own| Some(&*own.source.path) == path) else {
                continue;
            };
            let is_expected = |result: &CaseResult| {
                result.case_name().is_some_and(|case| example.is_timed_with(case, result.verdict))
            };
            if solution.results.iter().all(is_expected) {
                let usages = solution.results.iter().filter_map(|result| result.usage);
                slowest = slowest.max(usages.map(|usage| usage.cpu).max());
            }
        }
        slowest
    }
}

impl OpenProblem {
    /// The same problem, for judging other programs.
    pub fn with_solutions(&self, solutions: Vec<Source>) -> Self {
        Self(self.0.with_solutions(solutions))
    }
}

impl Deref for OpenProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl DerefMut for OpenProblem {
    fn deref_mut(&mut self) -> &mut Problem {
        &mut self.0
    }
}

impl From<OpenProblem> for Opened {
    fn from(problem: OpenProblem) -> Self {
        Self { entry: problem.entry.clone(), problem: problem.check_subtasks().map(|()| problem) }
    }
}
