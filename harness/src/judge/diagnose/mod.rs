//! Finds out more about a solution, by building it in another way and running a case again.
//!
//! Nothing here changes a verdict. Whatever goes wrong on the way, there is simply no diagnosis.

mod debug_prints;
mod hidden_bugs;
mod report;
mod trial;
mod uninitialised;

use super::{OpenProblem, Session};
use crate::case::Case;
use crate::compile::{BuildSpec, Profile};
use crate::event::{CaseResult, Event, Notice, NoticeKind};
use crate::message::Diagnostic;
use crate::source::Source;
use crate::verdict::Verdict;
pub use hidden_bugs::warn_of_hidden_bug;
use trial::Trials;

/// Sends the likely cause of one of a solution's failures, if one can be found.
pub fn send_likely_cause(
    session: &Session,
    problem: &OpenProblem,
    solution: &Source,
    failure: &CaseResult,
) {
    let Some(case) = &failure.case else { return };
    let is_too_slow = failure.verdict == Verdict::TimeLimit;
    if !problem.settings.diagnose || (solution.language.checks.is_empty() && !is_too_slow) {
        return;
    }
    session.events.progress("looking for the cause");
    let Ok(trials) = Trials::new(session, problem) else { return };
    let cause = if is_too_slow {
        debug_prints::explain(&trials, solution, failure)
    } else {
        find_bug(&trials, solution, case)
    };
    if let Some(cause) = cause {
        let notice = Notice::new(NoticeKind::LikelyCause, cause).about(&failure.subject);
        session.events.send(Event::Diagnostic(Notice { case: Some(case.name.clone()), ..notice }));
    }
}

/// Looks for a failing check and for an uninitialised variable. Each needs a build of its own.
fn find_bug(trials: &Trials, solution: &Source, case: &Case) -> Option<Diagnostic> {
    let run_checks = || {
        let program = trials.build(solution, &BuildSpec::local(Profile::Checked))?;
        trials.run(&program, Profile::Checked, case)?.failed_check
    };
    let (failed_check, suspicion) =
        trials.session.pool.join(run_checks, || uninitialised::find(trials, solution, case));
    match (failed_check, suspicion) {
        // A garbage value overflows or is a bad index, so the check shows only its effect.
        (Some(check), Some(suspicion)) if suspicion.is_certain() => {
            let both = format!("{check}; also, {}", suspicion.describe());
            Some(Diagnostic::new(both).pointing_to(check.place().cloned()))
        }
        (Some(check), _) => Some(check),
        (None, suspicion) => suspicion.map(|suspicion| suspicion.describe()),
    }
}
