//! The words of the reports, for front ends that are no terminal.

use super::{escape, escape_path, growth, profile, stress, submit};
use crate::event::{CaseResult, Event, OnlineVerdict, ProfileSummary, SearchSummary, StressGoal};
use crate::units::{count, time};

/// Keeps a terminal's codes for colours out of these texts.
pub fn turn_colours_off() {
    colored::control::set_override(false);
}

/// What a flow has come to, in one line, if this event says so.
pub fn conclusion(event: &Event) -> Option<String> {
    let text = match event {
        Event::SearchFinished(search) => of_search(search),
        Event::ProfileFinished(summary) => of_profile(summary),
        Event::SubmissionCollected { .. } => "cph-submit has the file, and is submitting it".into(),
        Event::SubmissionWithdrawn { .. } => "nothing was sent: cph-submit did not take it".into(),
        Event::Submitted { .. } => "sent".into(),
        Event::OnlineVerdict(
            OnlineVerdict::Pending(text)
            | OnlineVerdict::Accepted(text)
            | OnlineVerdict::Provisional(text)
            | OnlineVerdict::Rejected(text)
            | OnlineVerdict::Undecided(text),
        ) => text.lines().next().unwrap_or_default().to_owned(),
        Event::HandedOver(handover) if handover.is_copied => {
            "not submitted yet: paste it into the judge's page".into()
        }
        Event::HandedOver(_) | Event::UploadReady(_) => {
            "not submitted yet: upload it on the judge's page".into()
        }
        _ => return None,
    };
    Some(escape(text))
}

/// What a terminal would show of this event, if a front end has no better way to show it.
pub fn details(event: &Event) -> Option<String> {
    let text = match event {
        Event::SearchFinished(search) => stress::summary(search),
        Event::GrowthMeasured(measured) => growth::sentences(measured),
        Event::OnlineVerdict(OnlineVerdict::Pending(_)) => return None,
        Event::OnlineVerdict(verdict) => {
            let text = submit::verdict(verdict).to_string();
            text.split_once('\n')?.1.to_owned()
        }
        Event::HandedOver(handover) => {
            let language = handover.language.as_deref().unwrap_or("the language");
            let mut text = format!("Choose the problem and {language}, and press the button.");
            if !handover.is_copied {
                text += &format!(
                    "\nNo clipboard was found. The file is {}",
                    escape_path(&handover.file)
                );
            }
            text
        }
        Event::UploadReady(upload) => submit::upload(upload),
        _ => return None,
    };
    Some(text.trim_matches('\n').to_owned())
}

/// A case's verdict with its reason, in one line.
pub fn failure(result: &CaseResult) -> String {
    let reason = result.message.summary();
    escape(match result.case_name() {
        Some(case) => format!("{} on {case}: {reason}", result.verdict),
        None => format!("{}: {reason}", result.verdict),
    })
}

fn of_search(search: &SearchSummary) -> String {
    let inputs = count(search.runs as usize, "input");
    match (&search.failure, search.goal) {
        (Some(failure), _) if failure.is_doubtful => {
            format!("found a failing input, saved as {}; check that it is valid", failure.case)
        }
        (Some(failure), _) => format!("found a failing input, and saved it as {}", failure.case),
        (None, _) if search.runs == 0 => "no input was run to its end".into(),
        (None, _) if search.doubtful_crashes > 0 => {
            let crashes = count(search.doubtful_crashes as usize, "input");
            format!("it crashed on {crashes} that may not be valid")
        }
        (None, StressGoal::CheckLimits) => {
            format!("within the limits on {inputs}; the slowest took {}", time(search.worst_time))
        }
        (None, StressGoal::FindFailure) if search.checked == 0 => {
            format!("no crash on {inputs}, but no answer was compared")
        }
        (None, StressGoal::FindFailure) => format!("no failure on {inputs}"),
    }
}

fn of_profile(summary: &ProfileSummary) -> String {
    match (profile::why_no_lines(summary), summary.lines.first()) {
        (None, Some(hottest)) => {
            let percent = hottest.share * 100.0;
            format!("{percent:.0}% of the time on {} goes to {}", summary.case, hottest.place())
        }
        (reason, _) => reason.unwrap_or_default().to_owned(),
    }
}
