//! Everything that the harness prints. A report reads only events: it runs nothing, and decides no
//! verdict.

mod coloured;
mod coverage;
pub mod diff;
mod escape;
mod excerpts;
mod failure;
mod growth;
mod json;
mod json_lines;
mod junit;
mod layout;
pub mod list;
pub mod plain;
mod profile;
mod progress;
mod round;
mod scores;
mod streams;
mod stress;
mod submit;
mod table;
mod terminal;
mod verify;
mod watch;

use anyhow::Result;

use crate::event::Event;
pub use escape::{escape, escape_lines, escape_path, shell_quoted};
pub use json::Json;
pub use json_lines::JsonLines;
pub use junit::Junit;
pub use round::CASES_SHOWN;
pub use streams::{error, is_stdout_closed, print, print_bytes, prompt};
use streams::{note, warn};
pub use terminal::Terminal;
pub use watch::{KeyedFlow, WatchScreen};

/// One way of showing a flow's events.
pub trait Reporter: Send {
    /// Takes the next event. An error means that the report could not be written.
    fn receive(&mut self, event: Event) -> Result<()>;
}

/// A command line for the user to copy.
///
/// The repository's Justfile has no `judge` on the path, so it sets `JUDGE_COMMAND` to `just`.
pub fn command_line(command: &str, subject: &str, flags: &[&str]) -> String {
    let program = std::env::var("JUDGE_COMMAND").unwrap_or_else(|_| "judge".into());
    let words = if subject.starts_with('-') {
        [flags, &["--", subject]].concat()
    } else {
        [&[subject], flags].concat()
    };
    let words: Vec<_> = words.into_iter().map(shell_quoted).collect();
    format!("{program} {command} {}", words.join(" "))
}
