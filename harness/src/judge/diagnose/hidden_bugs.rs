//! Warns of an overflow or a bad index in a solution that passes its cases all the same.

use std::time::Duration;

use super::trial::{Ending, LONGEST_RUN, Trials};
use super::{can_check, uninitialised};
use crate::case::Case;
use crate::compile::{BuildSpec, Profile};
use crate::event::{Event, Notice, NoticeKind, Subject};
use crate::judge::{OpenProblem, Session};
use crate::message::Diagnostic;
use crate::source::Source;

/// A package has hundreds of cases, and the user is waiting, so only this many are run.
const MOST_CASES: usize = 20;

/// Runs a solution's samples, and then its smallest other cases, on a build with checks. It sends a
/// warning for the first check that fails. `cases` are those that the solution has just got through.
pub fn warn_of_hidden_bug(
    session: &Session,
    problem: &OpenProblem,
    solution: &Source,
    cases: &[&Case],
) {
    if !can_check(problem, solution) || cases.is_empty() {
        return;
    }
    session.events.progress("running the samples with checks");
    let Ok(trials) = Trials::new(session, problem) else { return };
    let subject = Subject::new(problem, &solution.path);
    let label = &subject.label;
    let as_judge = if solution.language.has_judges_flags { " --as-judge" } else { "" };
    let command = format!("`judge test {label} --checks{as_judge}`");
    let send = |kind, message: Diagnostic, case: Option<&Case>| {
        if !session.is_cancelled() {
            let notice = Notice::new(kind, message).about(&subject);
            let case = case.map(|case| case.name.clone());
            session.events.send(Event::Diagnostic(Notice { case, ..notice }));
        }
    };

    let Some(program) = trials.build(solution, &BuildSpec::local(Profile::Checked)) else {
        let cause = format!("{label} was not run with checks, because that build failed");
        let help = format!("{command} shows why, and `diagnose = false` turns this off");
        return send(NoticeKind::Note, Diagnostic::new(cause).help(help), None);
    };
    let mut spent = Duration::ZERO;
    for case in in_order_of_use(cases) {
        let Some(trial) = trials.run(&program, Profile::Checked, case) else { return };
        let name = &case.name;
        let bug = match trial.ending {
            Ending::Passed | Ending::Unchecked => trial.failed_check,
            // The two builds differ in what they leave on the stack.
            Ending::Failed => trial.failed_check.or_else(|| {
                let suspicion = uninitialised::find(&trials, solution, case)?;
                suspicion.is_certain().then(|| suspicion.describe())
            }),
            Ending::OutOfTime | Ending::OverOtherLimit => {
                let cause = format!("{label} / {name} is too slow or too large to run with checks");
                return send(NoticeKind::Note, cause.into(), Some(case));
            }
        };
        if let Some(bug) = bug {
            let warning =
                Diagnostic::new(format!("{label} / {name} passes, but with a bug: {bug}"))
                    .pointing_to(bug.place().cloned())
                    .help(format!("it may fail on the judge; {command} shows more"));
            return send(NoticeKind::Warning, warning, Some(case));
        }
        spent += trial.cpu;
        if spent > LONGEST_RUN {
            return;
        }
    }
}

/// The cases that are worth running: first the samples, and then the others from the smallest up.
fn in_order_of_use<'a>(cases: &[&'a Case]) -> Vec<&'a Case> {
    let mut cases = cases.to_vec();
    cases.sort_by_cached_key(|case| {
        let is_sample = case.name.contains("sample") || case.name.contains("example");
        (!is_sample, case.input.metadata().map_or(0, |metadata| metadata.len()))
    });
    cases.truncate(MOST_CASES);
    cases
}
