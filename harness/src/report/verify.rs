//! The checks on a problem itself, a line each.

use std::path::PathBuf;

use colored::Colorize;

use super::{escape, escape_diagnostic, shown};
use crate::judge::SolutionResult;
use crate::message::Diagnostic;
use crate::package::Example;
use crate::units::count;
use crate::verdict::{Status, Verdict};

const INPUTS_SHOWN: usize = 20;

pub enum Check {
    Inputs { total: usize, invalid: Vec<(PathBuf, Diagnostic)> },
    Example { status: Status, text: String },
    Skipped(String),
}

impl Check {
    pub fn of_example(example: &Example, judged: &SolutionResult) -> Self {
        let status =
            example.status(&judged.results.iter().map(|result| result.verdict).collect::<Vec<_>>());
        let subject = format!("{} ({})", shown(&example.source.path), escape(&example.promise));
        let surprise = judged.failures().find(|result| !example.allows(result.verdict));
        let text = match (status, surprise) {
            (Status::Passed, _) => {
                format!("{subject}: {}", judged.verdict().unwrap_or(Verdict::Accepted))
            }
            (_, Some(result)) => {
                let case = result
                    .case
                    .map(|case| format!(" on {}", escape(&case.name)))
                    .unwrap_or_default();
                format!(
                    "{subject}: {}{case}: {}",
                    result.verdict,
                    escape_diagnostic(&result.message)
                )
            }
            (_, None) => format!("{subject}: no case got that verdict"),
        };
        Self::Example { status, text }
    }

    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Inputs { invalid, .. } => {
                Some(if invalid.is_empty() { Status::Passed } else { Status::Failed })
            }
            Self::Example { status, .. } => Some(*status),
            Self::Skipped(_) => None,
        }
    }
}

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
            Check::Example { text, .. } => text.clone(),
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
