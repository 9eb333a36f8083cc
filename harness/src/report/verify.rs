//! Shows the checks on a problem itself, a line for each.

use std::time::Duration;

use colored::Colorize;

use super::escape::escape_diagnostic;
use super::{escape, escape_path, scores};
use crate::event::{Check, ExampleCheck, FileKind, Tally, Unexpected, WrongFile};
use crate::process::Limits;
use crate::units::{count, time};
use crate::verdict::Status;

/// How many of the files that fail one check are named.
const FILES_SHOWN: usize = 20;

pub fn render(check: &Check) -> String {
    let text = match check {
        Check::Files { kind, total, wrong } => files(*kind, *total, wrong),
        Check::Example(example) => example_line(example),
        Check::Margin { limit, slowest_accepted, fastest_too_slow } => {
            margin(*limit, *slowest_accepted, *fastest_too_slow)
        }
        Check::Skipped { message, .. } => escape(message),
        Check::Summary(tally) => return summary(tally),
    };
    let label = match (check, check.status()) {
        (Check::Margin { .. }, _) => " margin".normal(),
        (_, Some(Status::Passed)) => "     ok".green(),
        (_, Some(_)) => " failed".red(),
        (Check::Example(_), None) => "    ran".normal(),
        (_, None) => "skipped".yellow(),
    };
    format!("{}  {}", label.bold(), text.replace('\n', "\n         "))
}

fn files(kind: FileKind, total: usize, wrong: &[WrongFile]) -> String {
    let expected = match kind {
        FileKind::Input => "valid",
        FileKind::InvalidInput | FileKind::InvalidOutput => "refused",
        FileKind::Answer | FileKind::ValidInput | FileKind::ValidOutput => "accepted",
    };
    let mut text = format!("{} of {} {expected}", total - wrong.len(), count(total, kind.noun()));
    for WrongFile { file, message } in wrong.iter().take(FILES_SHOWN) {
        text += &format!("\n{}: {}", escape_path(file), escape_diagnostic(message));
    }
    if wrong.len() > FILES_SHOWN {
        text += &format!("\nand {} more", wrong.len() - FILES_SHOWN);
    }
    text
}

fn summary(tally: &Tally) -> String {
    let as_expected = tally.run - tally.unexpected - tally.without_expectation;
    let mut outcomes = vec![format!("{as_expected} as expected")];
    if tally.unexpected > 0 {
        outcomes.push(format!("{} not", tally.unexpected));
    }
    if tally.without_expectation > 0 {
        outcomes.push(format!("{} with no expected result", tally.without_expectation));
    }
    let mut text = format!("\n{} run", count(tally.run, "submission"));
    if tally.run > 0 {
        text += &format!(" ({})", outcomes.join(", "));
    }
    text += &format!(", {} skipped", tally.skipped);
    if tally.other_failed > 0 {
        text += &format!("; {} failed", count(tally.other_failed, "other check"));
    }
    if tally.other_skipped > 0 {
        text += &format!("; {} skipped", count(tally.other_skipped, "other check"));
    }
    text
}

fn margin(
    limit: Duration,
    slowest_accepted: Option<Duration>,
    fastest_too_slow: Option<Duration>,
) -> String {
    let percent = |taken: Duration| format!("{:.0}%", 100.0 * taken.div_duration_f64(limit));
    let mut text = format!("the limit is {}", time(limit));
    if let Some(taken) = slowest_accepted {
        text += &format!("; the slowest accepted example takes {} of it", percent(taken));
    }
    // A run is stopped at some point past its limit, so a longer time says nothing more.
    let cut_off = limit.mul_f64(Limits::CPU_MARGIN);
    match fastest_too_slow {
        Some(taken) if taken >= cut_off => {
            text += &format!("; those that should be too slow take at least {}", percent(cut_off));
        }
        Some(taken) => {
            text += &format!("; one that should be too slow takes only {} of it", percent(taken));
        }
        None => {}
    }
    text
}

fn example_line(example: &ExampleCheck) -> String {
    let mut figures = String::new();
    let points = example.points.as_ref().map(scores::points).unwrap_or_default();
    if !points.is_empty() {
        figures += &format!(", {points}");
    }
    if let Some(worst_time) = example.worst_time {
        figures += &format!(", {}", time(worst_time));
    }
    let outcome = match &example.unexpected {
        None => format!("{}{figures}", example.verdict),
        Some(Unexpected::Missing(what)) => format!("{}{figures}", escape(what)),
        Some(Unexpected::Result { expected, case, verdict, message }) => {
            let case =
                case.as_ref().map(|name| format!(" on {}", escape(name))).unwrap_or_default();
            let expected = escape(expected);
            format!("expected {expected}, but got {verdict}{case}: {}", escape_diagnostic(message))
        }
    };
    format!("{} ({}): {outcome}", escape_path(&example.path), escape(&example.expectation))
}
