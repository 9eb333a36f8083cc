//! The checks on a problem itself, a line each.

use colored::Colorize;

use super::{escape, escape_diagnostic, shown};
use crate::judge::verify::{Check, ExampleCheck};
use crate::units::count;
use crate::verdict::{Ruling, Status};

const INPUTS_SHOWN: usize = 20;

pub fn render(checks: &[Check]) -> String {
    let line = |check: &Check| {
        let text = match check {
            Check::Inputs { total, invalid } => {
                let details = invalid.iter().take(INPUTS_SHOWN).map(|(input, objection)| {
                    format!("\n{}: {}", shown(input), escape_diagnostic(objection))
                });
                format!(
                    "{} of {} valid{}",
                    total - invalid.len(),
                    count(*total, "input"),
                    details.collect::<String>()
                )
            }
            Check::Example(example) => example_line(example),
            Check::Skipped(text) => escape(text),
        };
        let label = match check.status() {
            Some(Status::Passed) => "     ok".green(),
            Some(_) => " failed".red(),
            None => "skipped".yellow(),
        };
        format!("{}  {}", label.bold(), text.replace('\n', "\n         "))
    };
    checks.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn example_line(example: &ExampleCheck) -> String {
    let outcome = match (example.status, &example.surprise) {
        (Status::Passed, _) => example.verdict.to_string(),
        (_, Some((case, Ruling { verdict, message }))) => {
            let case =
                case.as_ref().map(|name| format!(" on {}", escape(name))).unwrap_or_default();
            format!("{verdict}{case}: {}", escape_diagnostic(message))
        }
        (_, None) => "no case got that verdict".into(),
    };
    format!("{} ({}): {outcome}", shown(&example.path), escape(&example.promise))
}
