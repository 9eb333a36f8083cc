//! A message, in the form in which the front ends show it.

use serde::Serialize;

use super::solution::Solution;
use crate::event::{Notice, NoticeKind};
use crate::message::Diagnostic;
use crate::report::escape_lines;

/// A compiler can complain for megabytes, of which only the start is of use.
const MOST_LINES: usize = 200;

#[derive(Clone, PartialEq, Serialize)]
pub struct Note {
    pub kind: NoticeKind,
    pub text: String,
    pub help: Option<String>,
    /// The absolute path of the file that the message is about.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The case that the message is about.
    pub case: Option<String>,
}

impl Note {
    pub fn new(kind: NoticeKind, message: impl Into<Diagnostic>) -> Self {
        let message = message.into();
        let (text, help) = message.split_help();
        let text = text.to_string();
        let mut lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
        if lines.len() > MOST_LINES {
            lines[MOST_LINES] = "…";
        }
        Self {
            kind,
            text: escape_lines(lines.join("\n")),
            help: help.map(escape_lines),
            file: message.place().map(|place| place.file().to_owned()),
            line: message.place().and_then(|place| place.line_number()),
            case: None,
        }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self::new(NoticeKind::Error, error)
    }

    pub fn of(notice: Notice) -> Self {
        Self { case: notice.case, ..Self::new(notice.kind, notice.message) }
    }

    /// The same message, with paths as the solution's owner knows them.
    pub fn about(self, solution: &Solution) -> Self {
        Self {
            text: solution.shorten(&self.text),
            help: self.help.map(|help| solution.shorten(&help)),
            ..self
        }
    }

    pub fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    /// The text, followed by the help.
    pub fn whole_text(&self) -> String {
        match &self.help {
            Some(help) => format!("{}\nhelp: {help}", self.text),
            None => self.text.clone(),
        }
    }
}
