//! Guesses the shape of a problem's input from its cases, for a problem that does not describe it.

use std::path::Path;

use anyhow::{Error, Result};

use super::save::CASE_PREFIX;
use crate::files::text::read_clean;
use crate::message::{Diagnostic, fault, path_text};
use crate::settings::Snippet;
use crate::shape::guess;
use crate::units::{Bytes, count};
use crate::workspace::Problem;

// Only the first few small cases are read, since those are a problem's samples. A whole test set
// would only make the guess slow.
const LARGEST_SAMPLE: Bytes = Bytes::kib(8);
const MOST_SAMPLES: usize = 20;

/// A shape that was guessed from a problem's cases.
pub struct Guess {
    pub shape: Snippet,
    /// The number of cases that the guess is based on.
    pub samples: usize,
}

impl Guess {
    /// Guesses the shape of the problem's input. Fails if its cases suggest none.
    pub fn of(problem: &Problem) -> Result<Self> {
        let samples = read_samples(problem);
        let file = problem.settings_file.clone();
        let Some(text) = guess(&samples) else {
            return Err(no_guess_error(&samples, &file));
        };
        let shape = Snippet { text, file, line: 1, column: 1 };
        Ok(Self { shape, samples: samples.len() })
    }

    /// Makes the note that tells the user which shape was guessed, and how to correct it.
    pub fn note(&self) -> Diagnostic {
        let origin = format!("this shape is a guess from {}", count(self.samples, "case"));
        let note = Diagnostic::new(origin).quoting(self.shape.text.trim_end());
        let file = path_text(self.shape.file.file_name().unwrap_or_default());
        note.help(format!("`judge shape --save` writes it into {file}, to be edited"))
    }

    /// The shape as a setting, ready to be written into `problem.toml`.
    pub fn setting(&self) -> String {
        setting(&self.shape.text)
    }
}

/// Reads the inputs that a guess is based on.
fn read_samples(problem: &Problem) -> Vec<String> {
    let mut samples = Vec::new();
    for case in &problem.cases {
        // A case that an earlier search made from a guess is no evidence for that guess.
        if case.name.starts_with(CASE_PREFIX) {
            continue;
        }
        if let Some(text) = read_if_small(&case.input) {
            samples.push(text);
        }
        if samples.len() == MOST_SAMPLES {
            break;
        }
    }
    samples
}

/// Reads an input, unless it is large, is not text, or cannot be read.
fn read_if_small(input: &Path) -> Option<String> {
    if input.metadata().ok()?.len() > LARGEST_SAMPLE.0 {
        return None;
    }
    let bytes = read_clean(input).ok()?;
    String::from_utf8(bytes).ok()
}

/// Makes the error for a failed guess. Its help shows a shape that the user can start from.
fn no_guess_error(samples: &[String], settings_file: &Path) -> Error {
    let cause = if samples.is_empty() {
        "there is nothing to make inputs from, and no small case to guess a shape from"
    } else {
        "no shape could be guessed from the cases"
    };
    let file = path_text(settings_file);
    let mut help = format!("describe the input in {file}, or write a generator.* beside it:\n");
    for line in setting("n: 1..=2e5\n[-1e9..=1e9; n]\n").lines() {
        help += &format!("\n    {line}");
    }
    fault(cause, help)
}

fn setting(shape: &str) -> String {
    format!("input = '''\n{shape}'''\n")
}
