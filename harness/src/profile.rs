//! The flow of `judge profile`: finds the lines of a solution that take its time.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::compile::Program;
use crate::event::{Event, Events, ProfileSummary, Subject};
use crate::judge::hot_lines::{self, SampledRun};
use crate::judge::{FlagsOf, Referee, Session, choose};
use crate::message::{Diagnostic, fault};
use crate::process::{Cancel, Engine, Stop};
use crate::verdict::{Allowance, Status};
use crate::workspace::{Location, Workspace};

/// Unless the user gives a time, a run is stopped after this many time limits.
const TIME_LIMITS: u32 = 2;
/// However short the time limit is, a run is by default not stopped before this.
const LEAST_TIME: Duration = Duration::from_secs(1);

/// What to profile.
pub struct Request {
    pub location: Location,
    /// If no problem is named, the user's current one is taken.
    pub problem: Option<String>,
    /// If no case is named, the slowest is taken.
    pub case: Option<String>,
    pub flags_of: FlagsOf,
    /// The CPU time after which a run is stopped.
    pub time: Option<Duration>,
}

pub fn profile(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
) -> Result<Status> {
    let workspace = Workspace::scan(&request.location, cancel)?;
    let session = Session::new(engine, workspace.root(), events, cancel)?;
    let entry = choose(&workspace, request.problem.as_deref(), events)?;
    let mut problem = session.open(&workspace, &entry)?;
    request.flags_of.apply_to(&mut problem);
    events.warn_of_each(&problem.warnings);
    let solution = problem.only_solution()?;
    hot_lines::sampler_for(&solution.language)?;
    let cases = match &request.case {
        Some(name) => vec![problem.only_case(name)?],
        None => problem.select_cases(None),
    };

    let subject = Subject::new(&problem, &solution.path);
    let Some(program) = session.build_solution(&subject, solution, &hot_lines::build_spec())?
    else {
        return Ok(Status::Failed);
    };
    let referee = Referee::new(&session, &problem)?;
    let allowed = problem.settings.allowance(&solution.language);
    let time = request.time.unwrap_or(LEAST_TIME.max(allowed.time * TIME_LIMITS));
    let allowed = Allowance { time, ..allowed };
    let Some((case, sampled)) = slowest_run(&referee, &program, cases, &allowed, events)? else {
        return Err(fault(
            format!("`{}` has no case to profile on", problem.id),
            "add a large one with `judge add`, or let `judge stress --max` find one",
        ));
    };

    let run = &sampled.run;
    let found = sampled.hot_lines()?;
    if !run.succeeded() && !run.ran_out_of_time() {
        let cause = format!("{} {}, so the profile ends there", subject.label, run.ending());
        events.warn(cause);
    } else if run.stopped == Some(Stop::Wall) {
        let cause = format!("{} mostly waited, and a profile shows only CPU time", subject.label);
        events.warn(Diagnostic::new(cause).help("look for a sleep, a deadlock or a missing flush"));
    }
    events.send(Event::ProfileFinished(Box::new(ProfileSummary {
        subject,
        case: case.name.clone(),
        cpu: run.usage.cpu,
        was_stopped: run.ran_out_of_time(),
        samples: found.samples,
        is_too_short: found.is_too_short,
        lines: found.lines,
    })));
    Ok(Status::Passed)
}

/// Samples each case, and keeps the slowest run. No run can be slower than one that has used all its
/// time, so the search ends there, and it starts with the largest inputs.
fn slowest_run<'a>(
    referee: &Referee<'a>,
    program: &Program,
    mut cases: Vec<&'a Case>,
    allowed: &Allowance,
    events: &Events,
) -> Result<Option<(&'a Case, SampledRun<'a>)>> {
    cases.sort_by_cached_key(|case| Reverse(case.input.metadata().map_or(0, |file| file.len())));
    let mut slowest: Option<(&Case, SampledRun)> = None;
    for case in cases {
        events.progress(format!("profiling {}", case.name));
        let sampled = SampledRun::new(referee, program, case, allowed)?;
        if sampled.run.stopped == Some(Stop::Cpu) {
            return Ok(Some((case, sampled)));
        }
        if slowest.as_ref().is_none_or(|(_, other)| other.run.usage.cpu < sampled.run.usage.cpu) {
            slowest = Some((case, sampled));
        }
    }
    Ok(slowest)
}
