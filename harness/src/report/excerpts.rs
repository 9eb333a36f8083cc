//! Shows an input, an output, stderr or a dialogue, cut to fit or else whole.

use std::io;
use std::path::Path;

use colored::Colorize;

use super::coloured::{self, ColouredLine};
use super::layout::{field, text_width};
use super::{escape_lines, escape_path};
use crate::event::{Evidence, Preview};
use crate::files::text::read_clean;
use crate::message::clip;
use crate::process::Turn;
use crate::units::Bytes;

/// How many lines each text gets.
#[derive(Clone, Copy, PartialEq)]
pub enum LineBudget {
    Lines(usize),
    Unlimited,
}

impl LineBudget {
    pub const SMALL: Self = Self::Lines(10);

    /// The budget with which one failure about fills the screen.
    pub fn on_screen() -> Self {
        let size = terminal_size::terminal_size_of(io::stdout());
        let rows = size.map_or(60, |(_, rows)| usize::from(rows.0));
        Self::Lines((rows.saturating_sub(20) / 2).clamp(10, 40))
    }

    fn lines(self) -> usize {
        match self {
            Self::Lines(lines) => lines,
            Self::Unlimited => usize::MAX,
        }
    }

    /// The first lines of a text, and then `…` if it has more.
    pub fn whole_text(self, text: &[u8]) -> Vec<String> {
        if text.is_empty() {
            return vec!["nothing".dimmed().to_string()];
        }
        let text = escape_lines(text);
        let mut lines = self.first_lines(&text);
        if text.lines().count() > self.lines() {
            lines.push(self.quote("…"));
        }
        lines
    }

    /// The first lines of a text of which only the start is at hand, and then `…`.
    pub fn start_of_text(self, start: &[u8]) -> Vec<String> {
        let mut lines = self.first_lines(&escape_lines(start));
        lines.push(self.quote("…"));
        lines
    }

    pub fn preview(self, preview: &Preview) -> Vec<String> {
        if preview.is_whole() {
            self.whole_text(&preview.start)
        } else {
            self.start_of_text(&preview.start)
        }
    }

    /// The last lines of stderr, after the name of its file if there is more to see in that.
    pub fn stderr(self, evidence: &Evidence) -> Vec<String> {
        let file = evidence.kept.stderr.as_deref();
        if let Some(whole) = file.and_then(|file| self.read_whole(file)) {
            let lines = coloured::lines(&whole);
            return field("stderr", lines.iter().map(|line| self.quote_coloured(line)));
        }
        let mut all = coloured::lines(&evidence.stderr);
        all.retain(|line| line.width() > 0);
        let left_out = all.len().saturating_sub(self.lines());

        let mut lines = Vec::new();
        if let Some(file) = file {
            let is_clipped = all.iter().any(|line| line.width() > text_width());
            let file_size = file.metadata().map_or(0, |metadata| metadata.len());
            if left_out > 0 || is_clipped || file_size > evidence.stderr.len() as u64 {
                lines.push(file_line(file));
            }
        }
        if left_out > 0 {
            lines.push(self.quote("…"));
        }
        lines.extend(all[left_out..].iter().map(|line| self.quote_coloured(line)));
        field("stderr", lines)
    }

    /// The last lines of a dialogue, each after its speaker.
    pub fn dialogue(self, evidence: &Evidence) -> Vec<String> {
        let file = evidence.kept.dialogue.as_deref();
        let whole = file.and_then(|file| self.read_whole(file)).map(|text| turns_in(&text));
        let mut spoken = Vec::new();
        for turn in whole.as_ref().unwrap_or(&evidence.transcript) {
            let speaker =
                if turn.by_solution { "  solution".normal() } else { "interactor".cyan() };
            for line in escape_lines(&turn.text).split('\n') {
                spoken.push(format!("{speaker} {}", self.quote(line)));
            }
        }
        let mut lines = Vec::from_iter(file.map(file_line));
        lines.extend(spoken.split_off(spoken.len().saturating_sub(self.lines())));
        field("talk", lines)
    }

    /// All of a file, if the budget is unlimited and the file can be read.
    pub fn read_whole(self, file: &Path) -> Option<Vec<u8>> {
        match self {
            Self::Unlimited => read_clean(file).ok(),
            Self::Lines(_) => None,
        }
    }

    fn first_lines(self, escaped: &str) -> Vec<String> {
        escaped.split('\n').take(self.lines()).map(|line| self.quote(line)).collect()
    }

    /// A bar sets a program's words apart from ours.
    fn quote(self, line: &str) -> String {
        let line = if self == Self::Unlimited { line.to_owned() } else { clip(line, text_width()) };
        format!("{} {line}", "│".dimmed())
    }

    fn quote_coloured(self, line: &ColouredLine) -> String {
        let width = if self == Self::Unlimited { usize::MAX } else { text_width() };
        format!("{} {}", "│".dimmed(), line.render(width))
    }
}

/// Reads a dialogue's file, in which the solution's lines start with `>` and the interactor's with `<`.
fn turns_in(transcript: &[u8]) -> Vec<Turn> {
    let lines = transcript.split(|&byte| byte == b'\n').filter_map(<[u8]>::split_first);
    lines.map(|(mark, text)| Turn { by_solution: *mark == b'>', text: text.to_vec() }).collect()
}

/// A file's path and its size.
pub fn file_line(path: &Path) -> String {
    match path.metadata() {
        Ok(metadata) => format!("{} ({})", escape_path(path), Bytes(metadata.len())),
        Err(_) => escape_path(path),
    }
}
