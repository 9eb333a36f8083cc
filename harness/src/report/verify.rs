//! The checks on a problem itself, a line each.

use std::time::Duration;

use colored::Colorize;

use super::{escape, escape_diagnostic, scores, shown};
use crate::judge::verify::{Check, ExampleCheck, Finding};
use crate::units::{count, time};
use crate::verdict::{Ruling, Status};

const FILES_SHOWN: usize = 20;

pub fn render(check: &Check) -> String {
    let text = match check {
        Check::Files { noun, wanted, total, wrong } => {
            let details = wrong.iter().take(FILES_SHOWN).map(|(file, objection)| {
                format!("\n{}: {}", shown(file), escape_diagnostic(objection))
            });
            format!(
                "{} of {} {wanted}{}",
                total - wrong.len(),
                count(*total, noun),
                details.collect::<String>()
            )
        }
        Check::Example(example) => example_line(example),
        Check::Margin { limit, slowest_accepted, fastest_too_slow } => {
            let share = |taken: Duration| {
                format!("{:.0}% of it", 100.0 * taken.as_secs_f64() / limit.as_secs_f64())
            };
            let accepted = slowest_accepted
                .map(|taken| format!("; the slowest accepted example takes {}", share(taken)));
            // A run is stopped at one and a half times its limit.
            let too_slow = fastest_too_slow.map(|taken| match taken >= limit.mul_f64(1.5) {
                true => "; those that should be too slow take at least 150%".into(),
                false => format!("; one that should be too slow takes only {}", share(taken)),
            });
            format!(
                "the limit is {}{}",
                time(*limit),
                accepted.into_iter().chain(too_slow).collect::<String>()
            )
        }
        Check::Skipped(text) => escape(text),
    };
    let label = match (check, check.status()) {
        (Check::Margin { .. }, _) => " margin".normal(),
        (_, Some(Status::Passed)) => "     ok".green(),
        (_, Some(_)) => " failed".red(),
        (_, None) => "skipped".yellow(),
    };
    format!("{}  {}", label.bold(), text.replace('\n', "\n         "))
}

fn example_line(example: &ExampleCheck) -> String {
    let points = example.points.as_ref().map(scores::points).filter(|points| !points.is_empty());
    let figures: String = points
        .into_iter()
        .chain(example.worst_time.map(time))
        .map(|figure| format!(", {figure}"))
        .collect();
    let outcome = match &example.violation {
        None => format!("{}{figures}", example.verdict),
        Some(Finding::Surprise(case, Ruling { verdict, message, .. })) => {
            let case =
                case.as_ref().map(|name| format!(" on {}", escape(name))).unwrap_or_default();
            format!("{verdict}{case}: {}", escape_diagnostic(message))
        }
        Some(Finding::Other(text)) => format!("{}{figures}", escape(text)),
    };
    format!("{} ({}): {outcome}", shown(&example.path), escape(&example.expectation))
}
