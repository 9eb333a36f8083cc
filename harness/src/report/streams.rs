//! Writing to the terminal, or to whatever stands in its place.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use colored::{Color, Colorize};

use super::escape_diagnostic;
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

/// Asks a yes-or-no question, to which anything but yes is no.
pub fn ask(question: &str) -> Result<bool> {
    let _ = write!(io::stderr(), "{question} [y/N] ");
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).context("cannot read the reply")?;
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn labelled(label: &str, color: Color, diagnostic: &Diagnostic) {
    // `colored` decides by stdout, which says nothing about a redirected stderr.
    let is_redirected = io::stdout().is_terminal() && !io::stderr().is_terminal();
    let label = if is_redirected { label.normal() } else { label.color(color).bold() };
    let _ = writeln!(io::stderr(), "{label} {}", escape_diagnostic(diagnostic));
}
