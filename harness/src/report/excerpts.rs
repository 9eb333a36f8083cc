//! An input, an output, stderr or a dialogue, cut to fit or else whole.

use std::io;
use std::path::{Path, PathBuf};

use colored::Colorize;

use super::failure::field;
use super::{Preview, escape_lines, shown, text_width};
use crate::judge::{Data, Evidence};
use crate::message::clip;
use crate::units::Bytes;

/// How many lines each text gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Lines(usize),
    Unlimited,
}

impl Room {
    pub const SMALL: Self = Self::Lines(10);

    /// What lets one failure fill the screen.
    pub fn on_screen() -> Self {
        let rows = terminal_size::terminal_size_of(io::stdout())
            .map_or(60, |(_, rows)| usize::from(rows.0));
        Self::Lines((rows.saturating_sub(20) / 2).clamp(10, 40))
    }

    fn lines(self) -> usize {
        if let Self::Lines(lines) = self { lines } else { usize::MAX }
    }

    /// The first lines of a text, of which `is_whole` says that there is no more.
    pub fn start_of(self, text: &[u8], is_whole: bool) -> Vec<String> {
        if text.is_empty() {
            return vec!["nothing".dimmed().to_string()];
        }
        let text = escape_lines(text);
        let is_cut = !is_whole || text.lines().count() > self.lines();
        text.split('\n')
            .take(self.lines())
            .chain(is_cut.then_some("…"))
            .map(|line| self.quote(line))
            .collect()
    }

    pub fn preview(self, preview: &Preview) -> Vec<String> {
        self.start_of(&preview.start, preview.is_whole())
    }

    /// Its last lines, and its file if there is more in that.
    pub fn stderr(self, evidence: &Evidence) -> Vec<String> {
        if let Some(whole) = self.whole(evidence.kept.stderr.as_deref()) {
            return field("stderr", self.start_of(&whole, true));
        }
        let text = escape_lines(&evidence.stderr);
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
        let cut = lines.len().saturating_sub(self.lines());
        let has_more = |file: &&PathBuf| {
            cut > 0
                || lines.iter().any(|line| line.len() > text_width())
                || file.metadata().is_ok_and(|file| file.len() > evidence.stderr.len() as u64)
        };
        let shown = (cut > 0)
            .then_some("…")
            .into_iter()
            .chain(lines[cut..].iter().copied())
            .map(|line| self.quote(line));
        field("stderr", evidence.kept.stderr.iter().filter(has_more).map(file_line).chain(shown))
    }

    pub fn dialogue(self, evidence: &Evidence) -> Vec<String> {
        let whole = self.whole(evidence.kept.dialogue.as_deref());
        let turns: Vec<_> = match &whole {
            Some(whole) => whole
                .split(|&byte| byte == b'\n')
                .filter_map(|line| line.split_first())
                .map(|(mark, text)| (*mark == b'>', text))
                .collect(),
            None => {
                evidence.transcript.iter().map(|turn| (turn.by_solution, &turn.text[..])).collect()
            }
        };
        let mut lines = Vec::new();
        for (by_solution, text) in turns {
            let speaker = if by_solution { "  solution".normal() } else { "interactor".cyan() };
            lines.extend(
                escape_lines(text)
                    .split('\n')
                    .map(|line| format!("{speaker} {}", self.quote(line))),
            );
        }
        let last = lines.split_off(lines.len().saturating_sub(self.lines()));
        field("talk", evidence.kept.dialogue.iter().map(file_line).chain(last))
    }

    /// All of a file, if there is room for that.
    pub fn whole(self, file: Option<&Path>) -> Option<Vec<u8>> {
        let file = file.filter(|_| self == Self::Unlimited)?;
        Data::Stored { path: file, raw: false, cancel: &Default::default() }.to_vec().ok()
    }

    /// A bar sets a program's words apart from ours.
    fn quote(self, line: &str) -> String {
        let line = if self == Self::Unlimited { line.to_owned() } else { clip(line, text_width()) };
        format!("{} {line}", "│".dimmed())
    }
}

/// Its path and its size.
pub fn file_line(path: impl AsRef<Path>) -> String {
    let size = path.as_ref().metadata().map(|file| format!(" ({})", Bytes(file.len())));
    shown(path) + &size.unwrap_or_default()
}
