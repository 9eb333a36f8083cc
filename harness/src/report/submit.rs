//! Shows what is about to be sent, and what became of it.

use colored::{ColoredString, Colorize};

use super::excerpts::file_line;
use super::layout::field;
use super::{command_line, escape, escape_lines, escape_path};
use crate::event::{Handover, NextStep, OnlineVerdict, Subject, SubmissionSummary, Upload};
use crate::units::{Bytes, time};

pub fn summary(summary: &SubmissionSummary) -> String {
    let mut judge = summary.judge.clone();
    if let Some(site) = &summary.site {
        judge += &format!(" at {site}");
    }
    let mut problem = summary.judge_problem.clone();
    if let Some(contest) = &summary.contest {
        problem += &format!(" in {contest}");
    }
    let size = Bytes(summary.bytes as u64);
    let file = format!("{} ({}, {size})", escape_path(&summary.file), escape(&summary.language));
    let lines = [
        field("source", [escape_path(&summary.solution)]),
        field("judge", [escape(judge)]),
        field("problem", [escape(problem)]),
        field("file", [file]),
    ];
    format!("\n{}", lines.concat().join("\n"))
}

pub fn verdict(verdict: &OnlineVerdict) -> ColoredString {
    match verdict {
        OnlineVerdict::Accepted(text) => escape_lines(text).green(),
        OnlineVerdict::Provisional(text) => escape_lines(text).yellow(),
        OnlineVerdict::Rejected(text) => escape_lines(text).red(),
        OnlineVerdict::Undecided(text) | OnlineVerdict::Pending(text) => {
            escape_lines(text).magenta()
        }
    }
}

pub fn collected(page: &str) -> String {
    format!("cph-submit has the file, and is submitting it in your browser to {}", escape(page))
}

/// Offers a step as a command to copy.
pub fn next_step(step: NextStep, subject: &Subject) -> String {
    let command = match step {
        NextStep::Stress => command_line("stress", &subject.label, &[]),
        NextStep::StressMax => command_line("stress", &subject.label, &["--max"]),
        NextStep::Profile => command_line("profile", &subject.label, &[]),
    };
    format!("to {}, run `{command}`", step.purpose())
}

pub fn handover(handover: &Handover) -> String {
    let Handover { file, page, language, is_copied, is_opened } = handover;
    let copied =
        if *is_copied { "copied to the clipboard" } else { "no clipboard was found; upload it" };
    let opened =
        if *is_opened { "opened in your browser" } else { "no browser was found; open it" };
    let lines = [
        field("file", [format!("{} ({copied})", escape_path(file))]),
        field("page", [format!("{} ({opened})", escape(page))]),
    ];
    let language = escape(language.as_deref().unwrap_or("the language"));
    let reminder = format!(
        "Not submitted yet: paste it, choose the problem and {language}, and press the button."
    );
    format!("\n{}\n{}", lines.concat().join("\n"), reminder.bold())
}

pub fn upload(upload: &Upload) -> String {
    let lines = [
        field("input", [file_line(&upload.input)]),
        field("output", [format!("{}, made in {}", file_line(&upload.output), time(upload.time))]),
        field("page", upload.page.as_ref().map(escape)),
    ];
    let reminder = "Not submitted yet: upload the output and the file on that page.";
    format!("{}\n{}", lines.concat().join("\n"), reminder.bold())
}
