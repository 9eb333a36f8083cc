//! Writing to the terminal, or to whatever stands in its place.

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

/// Prints a line.
pub fn print(text: impl Display) -> Result<()> {
    print_bytes(format!("{text}\n").as_bytes())
}

/// A reader that has seen enough, as `head` has, is no error: the exit code still tells the truth.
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

pub fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Relaxed)
}

pub fn error(error: impl Into<Diagnostic>) {
    labelled("error:", Color::Red, &error.into());
}

pub fn warn(warning: impl Into<Diagnostic>) {
    labelled("warning:", Color::Yellow, &warning.into());
}

pub fn note(note: impl Into<Diagnostic>) {
    labelled("note:", Color::Cyan, &note.into());
}

/// Prints a message under the label that its kind calls for.
pub fn print_notice(notice: Notice) {
    match notice.kind {
        NoticeKind::Error | NoticeKind::CompileError => error(notice.message),
        NoticeKind::Warning => warn(notice.message),
        NoticeKind::Note | NoticeKind::LikelyCause => note(notice.message),
    }
}

/// Prints a question, and leaves the cursor on its line.
pub fn prompt(question: &str) {
    let _ = write!(io::stderr(), "{question}");
}

fn labelled(label: &str, color: Color, diagnostic: &Diagnostic) {
    // `colored` decides by stdout, which says nothing about a redirected stderr.
    let is_redirected = io::stdout().is_terminal() && !io::stderr().is_terminal();
    let label = if is_redirected { label.normal() } else { label.color(color).bold() };
    let _ = writeln!(io::stderr(), "{label} {}", escape_diagnostic(diagnostic));
}
