//! One failure, with what is needed to fix it, within a screen.

use std::fmt;
use std::path::Path;

use colored::Colorize;

use super::{diff, escape, escape_diagnostic, escape_lines, shown, text_width};
use crate::judge::{CaseResult, Evidence, Outcome, Preview};
use crate::message::{Diagnostic, clip};
use crate::process::Turn;
use crate::verdict::Verdict;

const PREVIEW_LINES: usize = 8;
const MESSAGE_LINES: usize = 40;
const DIALOGUE_LINES: usize = 10;

pub struct Failure<'a> {
    pub title: String,
    message: &'a Diagnostic,
    /// The message is a compiler's text, which keeps lines of its own.
    is_compilers: bool,
    pub input: Option<&'a Path>,
    evidence: Option<&'a Evidence>,
    again: Option<String>,
}

impl<'a> Failure<'a> {
    pub fn of(label: &str, result: &'a CaseResult) -> Self {
        let input = result.case.map(|case| case.input.as_path());
        Self {
            title: title(label, result),
            message: &result.message,
            is_compilers: result.verdict == Verdict::CompileError,
            input,
            evidence: result.evidence.as_deref(),
            again: None,
        }
    }

    pub fn of_outcome(label: &str, outcome: &'a Outcome) -> Self {
        let title = format!("{} {}", outcome.verdict, escape(label));
        Self {
            title,
            message: &outcome.message,
            is_compilers: false,
            input: None,
            evidence: Some(&outcome.evidence),
            again: None,
        }
    }

    pub fn again(self, again: Option<String>) -> Self {
        Self { again, ..self }
    }

    fn evidence_lines(&self, evidence: &Evidence) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(input) = &evidence.input {
            let place = self.input.map(|path| format!("{} ({})", shown(path), input.size));
            let is_short = input.is_whole()
                && input.start.trim_ascii_end().split(|&byte| byte == b'\n').count()
                    <= PREVIEW_LINES;
            let text = if is_short && input.size.0 > 0 || place.is_none() {
                preview(input)
            } else {
                Vec::new()
            };
            lines.extend(field("input", place.into_iter().chain(text)));
        }
        match (&evidence.mismatch, &evidence.output) {
            (Some(mismatch), _) => lines.extend(diff::render(&mismatch.difference, text_width())),
            (None, Some(output)) => lines.extend(field("printed", preview(output))),
            (None, None) => {}
        }
        lines.extend(field("talk", dialogue(&evidence.transcript)));
        lines.extend(stderr_lines(&evidence.stderr));
        let has_output = evidence.output.as_ref().is_some_and(|output| output.size.0 > 0);
        lines
            .extend(field("output", evidence.kept_output.iter().filter(|_| has_output).map(shown)));
        if let Some(mismatch) = &evidence.mismatch
            && !mismatch.lenient_settings.is_empty()
        {
            let advice =
                "if the statement allows it, this would pass with the following in problem.toml:"
                    .to_owned();
            lines.extend(field(
                "hint",
                [advice]
                    .into_iter()
                    .chain(mismatch.lenient_settings.iter().map(|line| line.cyan().to_string())),
            ));
        }
        lines
    }
}

impl fmt::Display for Failure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (message, help) = self.message.split_help();
        let text = if self.is_compilers {
            escape_lines(message.to_string())
        } else {
            escape_diagnostic(&message)
        };
        let mut message = text.lines().map(|line| clip(line, 400));
        let lead = if self.is_compilers { Some("does not compile".into()) } else { message.next() };
        let mut lines = vec![format!("{}: {}", self.title.bold(), lead.unwrap_or_default())];
        lines.extend(message.by_ref().take(MESSAGE_LINES).map(|line| format!("  {line}")));
        lines.extend(
            Some(message.count())
                .filter(|&more| more > 0)
                .map(|more| format!("  … {more} more lines")),
        );
        lines.extend(help.map(|help| format!("  help: {}", escape_lines(help))));
        lines.extend(self.evidence.into_iter().flat_map(|evidence| self.evidence_lines(evidence)));
        lines.extend(field("again", self.again.clone()));
        f.write_str(&lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}

pub fn title(label: &str, result: &CaseResult) -> String {
    result
        .case
        .map_or_else(|| escape(label), |case| format!("{} / {}", escape(label), escape(&case.name)))
}

pub fn likely_cause(cause: &str) -> String {
    format!("  {} {}", "likely cause:".yellow().bold(), escape(cause))
}

pub(super) fn stderr_lines(stderr: &[u8]) -> Vec<String> {
    let text = escape_lines(stderr);
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    let cut = lines.len().saturating_sub(PREVIEW_LINES);
    field(
        "stderr",
        (cut > 0).then_some("…").into_iter().chain(lines[cut..].iter().copied()).map(quote),
    )
}

/// Lines under a label in the margin.
pub fn field(label: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("  {} {line}", format!("{label:7}").dimmed()))
        .collect()
}

pub fn preview(preview: &Preview) -> Vec<String> {
    if preview.start.is_empty() {
        return vec!["nothing".dimmed().to_string()];
    }
    let text = escape_lines(&preview.start);
    let is_cut = !preview.is_whole() || text.lines().count() > PREVIEW_LINES;
    text.split('\n').take(PREVIEW_LINES).chain(is_cut.then_some("…")).map(quote).collect()
}

/// A bar sets a program's words apart from ours.
fn quote(line: &str) -> String {
    format!("{} {}", "│".dimmed(), clip(line, text_width()))
}

fn dialogue(transcript: &[Turn]) -> Vec<String> {
    let mut lines = Vec::new();
    for Turn { by_solution, text } in transcript {
        let speaker = if *by_solution { "  solution".normal() } else { "interactor".cyan() };
        lines.extend(
            escape_lines(text).split('\n').map(|line| format!("{speaker} {}", quote(line))),
        );
    }
    lines.split_off(lines.len().saturating_sub(DIALOGUE_LINES))
}
