//! The flow of `judge test`: judges the selected solutions, and looks into their failures.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use crate::event::{Event, Events, SolutionResult};
use crate::judge::{FlagsOf, OpenProblem, Opened, Session, diagnose, schedule};
use crate::message::fault;
use crate::process::{Cancel, Engine};
use crate::verdict::Status;
use crate::workspace::{Entry, Location, Shard, Workspace};

/// What to test.
pub struct Request {
    pub location: Location,
    /// Ids, parts of ids, globs or paths. If there are none, everything is tested.
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
    pub options: Options,
    /// Says how the user of this front end would start the problem with a given id.
    pub command_to_start: fn(&str) -> String,
}

/// How to test.
#[derive(Clone, Default)]
pub struct Options {
    pub schedule: schedule::Options,
    /// A time limit in place of each problem's own.
    pub time_limit: Option<Duration>,
    pub flags_of: FlagsOf,
    /// The likely cause is looked for in this many failing solutions.
    pub causes: usize,
}

impl Options {
    /// Opens the problems, with the time limit and the flags that these options ask for.
    pub fn open_all(
        &self,
        session: &Session,
        workspace: &Workspace,
        entries: Vec<Entry>,
    ) -> Vec<Opened> {
        let mut problems = session.open_all(workspace, entries, self.time_limit);
        for problem in problems.iter_mut().filter_map(|opened| opened.problem.as_mut().ok()) {
            self.flags_of.apply_to(problem);
        }
        problems
    }
}

pub fn test(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
) -> Result<Status> {
    let options = &request.options;
    let workspace = Workspace::scan(&request.location, cancel)?;
    let (mut entries, warnings) = workspace.select(&request.filters)?;
    if let [filter] = &request.filters[..]
        && let Some(note) = workspace.note_on_letter(filter, &entries)
    {
        events.note(note);
    }
    let has_solutions = entries.iter().any(|entry| !entry.solutions.is_empty());
    if let Some(shard) = request.shard {
        entries.retain(|entry| shard.holds(&entry.id));
    }

    let session = Session::new(engine, workspace.root(), events, cancel)?;
    let mut round = Round::start(&session, &entries, options);
    events.warn_of_each(&warnings);
    let problems = options.open_all(&session, &workspace, entries);
    round.judge(&problems);

    // Some shard of a small selection is bound to be empty, and that is no mistake.
    let is_empty_shard = request.shard.is_some() && has_solutions;
    if round.solutions.is_empty() && !is_empty_shard {
        return Err(nothing_to_judge(&problems, request));
    }
    Ok(round.finish(&problems))
}

/// One round of testing, from its first event to its last. Other flows that test use it too.
pub struct Round<'a> {
    session: &'a Session,
    options: &'a Options,
    started: Instant,
    solutions: Vec<SolutionResult>,
}

impl<'a> Round<'a> {
    pub fn start(session: &'a Session, entries: &[Entry], options: &'a Options) -> Self {
        let problems = entries.iter().map(|entry| entry.id.clone()).collect();
        session.events.send(Event::TestingStarted { problems, detail: options.schedule.detail });
        Self { session, options, started: Instant::now(), solutions: Vec::new() }
    }

    /// A whole round, on one problem that is already open.
    pub fn test_one(session: &'a Session, problem: OpenProblem, options: &'a Options) -> Status {
        let mut round = Self::start(session, std::slice::from_ref(&problem.entry), options);
        let problems = [problem.into()];
        round.judge(&problems);
        round.finish(&problems)
    }

    /// Gives each solution of these problems its verdict.
    pub fn judge(&mut self, problems: &[Opened]) {
        let events = &self.session.events;
        for opened in problems {
            if let Ok(problem) = &opened.problem {
                events.warn_of_each(&problem.warnings);
            }
            if is_unsolved(opened) {
                events.send(Event::ProblemUnsolved { problem: opened.entry.id.clone() });
            }
        }
        self.solutions = schedule::judge(self.session, problems, &self.options.schedule, events);
    }

    /// The solutions that have run, and have failed no case.
    pub fn passing_solutions(&self) -> HashSet<PathBuf> {
        let mut paths = HashSet::new();
        for solution in &self.solutions {
            let has_failed = solution.failures().any(|result| !result.verdict.is_mild());
            if !has_failed && solution.not_run == 0 {
                paths.extend(solution.subject.solution.clone());
            }
        }
        paths
    }

    /// Ends the round. Finding a cause takes a while, so reports hear first that judging is over.
    pub fn finish(self, problems: &[Opened]) -> Status {
        let events = &self.session.events;
        let elapsed = self.started.elapsed();
        events.send(Event::JudgingFinished { elapsed, interrupted: self.session.is_cancelled() });

        let failures = self.solutions.iter().filter_map(SolutionResult::failure_to_diagnose);
        let mut failures: Vec<_> = failures.collect();
        // A `TLE` is the least likely to have a cause that can be found.
        failures.sort_by_key(|failure| !failure.verdict.may_have_cause());
        let profile = self.options.schedule.spec.profile;
        for failure in failures.into_iter().take(self.options.causes) {
            let subject = &failure.subject;
            if !self.session.is_cancelled()
                && let Some(opened) = problems.iter().find(|own| own.entry.id == subject.problem)
                && let Ok(problem) = &opened.problem
                && let Some(source) = problem
                    .solutions
                    .iter()
                    .find(|own| Some(&own.path) == subject.solution.as_ref())
            {
                diagnose::send_likely_cause(self.session, problem, source, profile, failure);
            }
        }

        let status = if self.session.is_cancelled() {
            Status::Interrupted
        } else {
            self.solutions.iter().map(SolutionResult::status).max().unwrap_or(Status::Passed)
        };
        events.send(Event::TestingFinished { status });
        status
    }
}

/// Whether the problem has a folder, but no solution that can be judged.
fn is_unsolved(opened: &Opened) -> bool {
    let Ok(problem) = &opened.problem else { return false };
    problem.solutions.is_empty() && problem.folder.exists()
}

/// The error for a selection in which no solution met a case. That must not look like a pass.
fn nothing_to_judge(problems: &[Opened], request: &Request) -> Error {
    if let Some(case) = &request.options.schedule.case
        && (!problems.is_empty() || !request.location.root.is_loose())
    {
        let cause = format!("no case matches `{case}`");
        return fault(cause, "`judge list --cases` shows their names");
    }
    if request.location.root.is_loose() {
        return fault(
            "no source there has cases",
            "name a source, or a folder of them; cases go beside it, as a.1.in does for a.cpp",
        );
    }
    match problems.iter().find(|opened| is_unsolved(opened)) {
        Some(Opened { entry, .. }) => fault(
            format!("nothing to judge: `{}` is unsolved", entry.id),
            format!("start it with `{}`", (request.command_to_start)(&entry.id)),
        ),
        None => fault(
            "there are no solutions to judge",
            "start one with `judge new ID`, or `judge listen`",
        ),
    }
}
