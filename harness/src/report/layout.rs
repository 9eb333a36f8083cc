//! The small pieces from which every report for people is laid out.

use colored::{ColoredString, Colorize};
use unicode_width::UnicodeWidthStr;

use crate::verdict::Verdict;

/// How many columns the labels in the margin take, with the space round them.
const MARGIN: usize = 12;

/// A verdict in its colour, aligned to the right of `width` columns.
pub fn painted(verdict: Verdict, width: usize) -> ColoredString {
    let text = format!("{verdict:>width$}").bold();
    match verdict {
        Verdict::Accepted => text.green(),
        Verdict::PartlyCorrect | Verdict::Unchecked => text.yellow(),
        Verdict::JudgeError => text.magenta(),
        _ => text.red(),
    }
}

/// How many characters of a program's text fit on a line, after the margin.
pub fn text_width() -> usize {
    let size = terminal_size::terminal_size_of(std::io::stdout());
    let columns = size.map_or(100, |(width, _)| usize::from(width.0));
    columns.clamp(50, 160) - MARGIN
}

/// Adds spaces to a text until it fills `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Indents lines, and puts a label in the margin of the first. If there are no lines, there is no
/// label either.
pub fn field(label: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut labelled = Vec::new();
    for line in lines {
        let label = if labelled.is_empty() { label } else { "" };
        labelled.push(format!("  {} {line}", format!("{label:7}").dimmed()));
    }
    labelled
}
