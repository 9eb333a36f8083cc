//! Writes to the standard streams: results to stdout, and errors, warnings and notes to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use colored::{Color, Colorize};

use super::escape::escape_diagnostic;
use crate::event::{Notice, NoticeKind};
use crate::message::Diagnostic;

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints `text` and a line break on stdout.
pub fn print(text: impl Display) -> Result<()> {
    print_bytes(format!("{text}\n").as_bytes())
}

/// Writes `bytes` to stdout as they are.
///
/// A reader that has closed the pipe, as `head` does, is no error. The command goes on, so that its
/// exit code still tells the truth.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            IS_STDOUT_CLOSED.store(true, Relaxed);
            Ok(())
        }
        result => result.context("cannot write to stdout"),
    }
}

/// Whether an earlier write found that nobody reads stdout any more.
pub fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Relaxed)
}

/// Prints a message on stderr, after a red `error:`.
pub fn error(error: impl Into<Diagnostic>) {
    print_labelled("error:", Color::Red, &error.into());
}

/// Prints a message on stderr, after a yellow `warning:`.
pub fn warn(warning: impl Into<Diagnostic>) {
    print_labelled("warning:", Color::Yellow, &warning.into());
}

/// Prints a message on stderr, after a cyan `note:`.
pub fn note(note: impl Into<Diagnostic>) {
    print_labelled("note:", Color::Cyan, &note.into());
}

/// Prints a message under the label that its kind calls for.
pub fn print_notice(notice: Notice) {
    match notice.kind {
        NoticeKind::Error | NoticeKind::CompileError | NoticeKind::JudgeError => {
            error(notice.message);
        }
        NoticeKind::Warning => warn(notice.message),
        NoticeKind::Note | NoticeKind::LikelyCause => note(notice.message),
    }
}

/// Prints a question on stderr, and leaves the cursor on its line.
pub fn prompt(question: &str) {
    let _ = write!(io::stderr(), "{question}");
}

fn print_labelled(label: &str, color: Color, diagnostic: &Diagnostic) {
    // `colored` uses colours whenever stdout is a terminal, even if stderr goes to a file.
    let is_redirected = io::stdout().is_terminal() && !io::stderr().is_terminal();
    let label = if is_redirected { label.normal() } else { label.color(color).bold() };
    let _ = writeln!(io::stderr(), "{label} {}", escape_diagnostic(diagnostic));
}
