//! Judges a solution that talks to an interactor.

use anyhow::Result;

use super::checker::{self, Call};
use super::{CaseData, Data, Evidence, Referee};
use crate::build::Program;
use crate::cache::Scratch;
use crate::process::{self, Dialogue, Limits, Run, Stop};
use crate::settings::Protocol;
use crate::verdict::{self, Allowance, Ruling, Signs, Verdict};

pub fn judge(
    referee: &Referee,
    interactor: &Program,
    solution: &Program,
    case_data: CaseData,
    scratch: &Scratch,
    allowed: &Allowance,
    evidence: &mut Evidence,
) -> Result<(Run, Ruling)> {
    let protocol = referee.settings.protocol;
    let log = scratch.path("log");
    Data::Open(&process::anonymous_file()?).copy_to(&log)?;
    let mut call = Call::new(referee, interactor, case_data, scratch, &log)?;
    call.job.limits = Limits::for_interactor(referee.settings.helper_time_limit, &allowed.limits());

    let job = solution.job(
        &referee.working_folder(case_data, scratch)?,
        &case_data.options.solution_args,
        allowed.limits(),
    );
    let dialogue = process::converse(
        job,
        call.job.clone(),
        checker::accepting_code(protocol),
        &referee.builder.cancel,
    )?;
    let mut ruling =
        decide(&dialogue, call.ruling(&dialogue.interactor), allowed, solution.signs());
    // In a Polygon package, the checker goes on to read what the interactor wrote down.
    if ruling.0 == Verdict::Accepted
        && protocol == Protocol::Testlib
        && !referee.checkers.is_empty()
    {
        ruling =
            checker::check(referee, case_data, scratch, Data::Stored { path: &log, raw: true })?;
    }
    if ruling.0 != Verdict::Accepted {
        evidence.transcript = dialogue.transcript;
    }
    Ok((dialogue.solution, ruling))
}

/// Kattis's order. How an interactor takes the end of a solution that we killed says nothing about
/// either, unless it then never ends: in that case it was the one that hung.
fn decide(
    dialogue: &Dialogue,
    by_interactor: Ruling,
    allowed: &Allowance,
    signs: &Signs,
) -> Ruling {
    let Dialogue { solution, interactor, interactor_first, .. } = dialogue;
    let was_waiting = matches!(solution.stopped, Some(Stop::Wall | Stop::Starved));
    match verdict::failure(solution, dialogue.solution_wrote, allowed, signs) {
        _ if *interactor_first && by_interactor.0 != Verdict::Accepted => by_interactor,
        _ if was_waiting && interactor.stopped.is_some() => by_interactor,
        _ if solution.stopped.is_none() && by_interactor.0 == Verdict::JudgeError => by_interactor,
        Some((Verdict::TimeLimit, idle))
            if was_waiting && !interactor_first && solution.usage.cpu <= allowed.time =>
        {
            (
                Verdict::TimeLimit,
                format!(
                    "{idle}; both sides were waiting, so a flush of stdout is probably missing"
                )
                .into(),
            )
        }
        Some(failure) => failure,
        None => by_interactor,
    }
}
