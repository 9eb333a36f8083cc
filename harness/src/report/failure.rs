//! One failure, with what is needed to fix it, within a screen.

use std::fmt;
use std::path::Path;

use colored::Colorize;

use super::excerpts::{Room, file_line};
use super::{command_line, diff, escape, escape_diagnostic, escape_lines, shown, text_width};
use crate::judge::subtest::Subtest;
use crate::judge::{CaseResult, Evidence, Outcome};
use crate::message::{Diagnostic, clip};
use crate::verdict::Verdict;

const MESSAGE_LINES: usize = 40;

pub struct Failure<'a> {
    pub title: String,
    message: &'a Diagnostic,
    /// The message is a compiler's text, which keeps lines of its own.
    is_compilers: bool,
    pub input: Option<&'a Path>,
    evidence: Option<&'a Evidence>,
    again: Option<String>,
    /// The command that makes a case of the failing test.
    save: Option<String>,
    answer: Option<&'a Path>,
    room: Room,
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
            save: result
                .case
                .map(|case| command_line("add", label, &["--failing-test", &case.name])),
            answer: result.case.and_then(|case| case.answer.as_deref()),
            room: Room::on_screen(),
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
            save: None,
            answer: None,
            room: Room::on_screen(),
            again: None,
        }
    }

    pub fn again(self, again: Option<String>) -> Self {
        Self { again, ..self }
    }

    pub fn with_room(self, room: Room) -> Self {
        Self { room, ..self }
    }

    fn fits(&self, subtest: &Subtest) -> bool {
        let is_small = |text: &[u8]| {
            text.len() < text_width() && memchr::memchr_iter(b'\n', text).count() <= 4
        };
        subtest.expected.as_deref().is_some_and(is_small)
            && is_small(&subtest.got)
            && subtest.expected.as_deref().map(<[u8]>::trim_ascii) != Some(subtest.got.trim_ascii())
    }

    fn subtest_lines(&self, subtest: &Subtest) -> Vec<String> {
        let text = |text: &[u8]| {
            self.room.start_of(&text[..text.len().min(64 << 10)], text.len() <= 64 << 10)
        };
        let extent = if subtest.has_known_end { "" } else { ", with the tests after it" };
        let place = self.input.map(|file| {
            format!("test {} is at {}:{}{extent}", subtest.number, shown(file), subtest.line)
        });
        let mut lines = field("input", place.into_iter().chain(text(&subtest.input)));
        lines.extend(field("answer", subtest.expected.iter().flat_map(|expected| text(expected))));
        lines.extend(field("printed", text(&subtest.got)));
        let leak = "this test passes alone, so state is leaking from the tests before it: reset it, and read each test's input whole";
        lines.extend(field("hint", subtest.passes_alone.then(|| leak.yellow().to_string())));
        lines
    }

    /// Under `--full`, each file whole.
    fn whole_files(&self, evidence: &Evidence) -> Vec<String> {
        let files = [
            ("input", self.input),
            ("answer", self.answer),
            ("output", evidence.kept.output.as_deref()),
        ];
        let section = |(label, file): (_, Option<&Path>)| {
            let text = self.room.whole(file)?;
            Some(field(
                label,
                file.map(file_line).into_iter().chain(self.room.start_of(&text, true)),
            ))
        };
        files.into_iter().filter_map(section).flatten().collect()
    }

    fn evidence_lines(&self, evidence: &Evidence) -> Vec<String> {
        let (room, mut lines) = (self.room, self.whole_files(evidence));
        let is_cut = lines.is_empty();
        if let Some(subtest) = &evidence.subtest {
            lines.extend(self.subtest_lines(subtest));
        }
        if let Some(input) =
            evidence.input.as_ref().filter(|_| is_cut && evidence.subtest.is_none())
        {
            let text = if input.size.0 > 0 || self.input.is_none() {
                room.preview(input)
            } else {
                Vec::new()
            };
            lines.extend(field("input", self.input.map(file_line).into_iter().chain(text)));
        }
        match (&evidence.mismatch, &evidence.output) {
            // The test's own lines are enough, unless they are too many or too long to show the difference.
            _ if evidence
                .subtest
                .as_ref()
                .is_some_and(|subtest| evidence.mismatch.is_none() || self.fits(subtest)) => {}
            (Some(mismatch), _) => lines.extend(diff::render(&mismatch.difference, text_width())),
            (None, Some(output)) if is_cut => lines.extend(field("printed", room.preview(output))),
            (None, _) => {}
        }
        lines.extend(room.dialogue(evidence));
        lines.extend(room.stderr(evidence));
        lines.extend(field(
            "save",
            self.save
                .clone()
                .filter(|_| evidence.subtest.as_ref().is_some_and(|subtest| !subtest.passes_alone)),
        ));
        lines.extend(field("output", evidence.kept.output.iter().filter(|_| is_cut).map(shown)));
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
        let lead = if self.is_compilers {
            Some("does not compile".into())
        } else {
            message.next().filter(|line| !line.is_empty())
        };
        let mut lines =
            vec![format!("{}: {}", self.title.bold(), lead.unwrap_or("accepted".into()))];
        lines.extend(
            message
                .by_ref()
                .take(if self.room == Room::Unlimited { usize::MAX } else { MESSAGE_LINES })
                .map(|line| format!("  {line}")),
        );
        lines.extend(
            Some(message.count())
                .filter(|&more| more > 0)
                .map(|more| format!("  … {more} more lines")),
        );
        lines.extend(help.map(|help| format!("  help: {}", escape_lines(help))));
        lines.extend(self.evidence_lines(self.evidence.unwrap_or(&Evidence::default())));
        lines.extend(field("again", self.again.clone()));
        f.write_str(&lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}

pub fn title(label: &str, result: &CaseResult) -> String {
    let case = result.case.map(|case| format!(" / {}", escape(&case.name)));
    let subtest = result.evidence.as_ref().and_then(|evidence| evidence.subtest.as_ref());
    let subtest = subtest.map(|subtest| format!(", test {} of {}", subtest.number, subtest.total));
    escape(label) + &case.unwrap_or_default() + &subtest.unwrap_or_default()
}

pub fn likely_cause(cause: &str) -> String {
    format!("  {} {}", "likely cause:".yellow().bold(), escape(cause))
}

/// Lines under a label in the margin.
pub fn field(label: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("  {} {line}", format!("{label:7}").dimmed()))
        .collect()
}

pub fn compiler_warnings(label: &str, warnings: &str, room: Room) -> Option<String> {
    let lines = (!warnings.trim().is_empty())
        .then(|| field("", room.start_of(warnings.as_bytes(), true)))?;
    Some(format!("{}: the compiler warned\n{}", escape(label).bold(), lines.join("\n")))
}
