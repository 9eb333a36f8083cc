//! Everything that the harness prints. Nothing here decides a verdict.

mod diff;
pub mod failure;
pub mod human;
pub mod json;
pub mod junit;
pub mod list;
mod progress;
mod streams;

use colored::{ColoredString, Colorize};

use crate::message::{quoted, shown};
use crate::verdict::{Status, Verdict};
use crate::workspace::Source;
pub use progress::Progress;
pub use streams::{ask, error, is_stdout_closed, note, print, print_bytes, warn};

/// A command line to copy. The repository's Justfile has no `judge` on the path, and says so.
pub fn command_line(words: &[&str]) -> String {
    let name = std::env::var("JUDGE_COMMAND").unwrap_or_else(|_| "judge".into());
    words.iter().fold(name, |line, word| format!("{line} {}", quoted(word)))
}

/// Reports a compile error in a command that has no other report.
pub fn rejected(source: &Source, complaint: &str) -> Status {
    error(&anyhow::anyhow!("{} does not compile\n{complaint}", shown(&source.path)));
    Status::Failed
}

fn painted(verdict: Verdict, width: usize) -> ColoredString {
    let text = format!("{verdict:>width$}").bold();
    match verdict {
        Verdict::Accepted => text.green(),
        Verdict::Unchecked => text.yellow(),
        Verdict::JudgeError => text.magenta(),
        _ => text.red(),
    }
}

/// How many characters of a program's text fit on a line, after a margin.
fn text_width() -> usize {
    let columns = terminal_size::terminal_size_of(std::io::stdout())
        .map_or(100, |(width, _)| usize::from(width.0));
    columns.clamp(50, 160) - 12
}
