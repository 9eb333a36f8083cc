//! Works out the shape of a problem's input from its statement or its cases, if none is written.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::save::CASE_PREFIX;
use crate::event::Events;
use crate::files::text::read_clean;
use crate::message::{At, Diagnostic, fault_at, path_text};
use crate::settings::Snippet;
use crate::shape::{Reach, guess};
use crate::statement::{LARGEST_STATEMENT, Reading, Statement};
use crate::units::{Bytes, count};
use crate::workspace::Problem;
use crate::workspace::write::shape_setting;

// Only the first few small cases are read, since those are a problem's samples. A whole test set
// would only make the guess slow.
const LARGEST_SAMPLE: Bytes = Bytes::kib(8);
const MOST_SAMPLES: usize = 20;

/// A shape that the user has not written.
pub struct Guess {
    pub shape: Snippet,
    pub basis: Basis,
    /// The small inputs that the shape was made to fit.
    pub samples: Vec<String>,
}

/// What a shape was worked out from.
pub enum Basis {
    Statement {
        file: PathBuf,
        reading: Reading,
    },
    /// The cases. If the problem has a statement, `unread` says why that gave no shape.
    Cases {
        unread: Option<Diagnostic>,
    },
}

impl Guess {
    /// Reads the shape from the problem's statement, or else guesses it from the problem's cases.
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut samples = read_samples(problem);
        let snippet =
            |text| Snippet { text, file: problem.settings_file.clone(), line: 1, column: 1 };
        let mut unread = None;
        if let Some(file) = problem.statement() {
            // A file that cannot be read must not keep the cases from giving a guess.
            let text = read_statement(&file);
            let statement = Statement::parse(text.as_deref().unwrap_or_default());
            let reading = match &text {
                Ok(_) => statement.shape(&samples),
                Err(error) => Err(Diagnostic::from(error).summary()),
            };
            if samples.is_empty() {
                samples.extend(statement.samples().iter().map(|sample| sample.input.clone()));
                samples.retain(|input| input.len() as u64 <= LARGEST_SAMPLE.0);
                samples.truncate(MOST_SAMPLES);
            }
            match reading {
                Ok(reading) => {
                    let shape = snippet(reading.shape.clone());
                    return Ok(Self { shape, basis: Basis::Statement { file, reading }, samples });
                }
                Err(reason) => unread = Some(why_unread(&file, &reason)),
            }
        }
        let Some(text) = guess(&samples, Reach::Samples) else {
            return Err(no_guess_error(&samples, &problem.settings_file, unread));
        };
        Ok(Self { shape: snippet(text), basis: Basis::Cases { unread }, samples })
    }

    /// Whether the shape has the problem's real bounds, and not just those that some cases show.
    pub fn has_real_bounds(&self) -> bool {
        matches!(self.basis, Basis::Statement { .. })
    }

    /// Whether the shape is known to leave out something that may make an input invalid.
    pub fn is_in_doubt(&self) -> bool {
        match &self.basis {
            Basis::Statement { reading, .. } => {
                !reading.not_understood.is_empty() || !reading.assumptions.is_empty()
            }
            Basis::Cases { .. } => true,
        }
    }

    /// What the user has to bear in mind about a failing input of this shape.
    pub fn doubt(&self) -> Option<Diagnostic> {
        let cause = "the shape was a guess, so check that the statement allows this input";
        match &self.basis {
            Basis::Statement { reading, .. } if !reading.not_understood.is_empty() => {
                let note =
                    Diagnostic::new("check that this input keeps to what was not understood:");
                Some(note.quoting(&reading.not_understood.join("\n")))
            }
            _ if self.is_in_doubt() => Some(Diagnostic::new(cause)),
            _ => None,
        }
    }

    /// Where the shape is from, as the end of a sentence that starts with "this is".
    pub fn origin(&self) -> String {
        match &self.basis {
            Basis::Statement { file, .. } => format!("read from {}", path_text(file)),
            Basis::Cases { .. } => format!("a guess from {}", count(self.samples.len(), "case")),
        }
    }

    /// What the statement says that the shape does not keep to.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let reading = match &self.basis {
            Basis::Statement { reading, .. } => reading,
            Basis::Cases { unread } => return Vec::from_iter(unread.clone()),
        };
        let mut warnings = Vec::new();
        if !reading.not_understood.is_empty() {
            let warning =
                Diagnostic::new("the shape may not keep to this, as it was not understood:");
            warnings.push(warning.quoting(&reading.not_understood.join("\n")));
        }
        for assumption in &reading.assumptions {
            warnings.push(Diagnostic::new(format!("the shape assumes that {assumption}")));
        }
        warnings
    }

    /// Tells the user which shape is used, and how to correct it.
    pub fn announce(&self, events: &Events) {
        let note = Diagnostic::new(format!("this shape is {}", self.origin()));
        let note = note.quoting(self.shape.text.trim_end());
        events.note(note.help("`judge shape --save` writes it into the settings, to be edited"));
        for warning in self.warnings() {
            events.warn(warning);
        }
    }

    /// The shape as a setting, ready to be written into `problem.toml`.
    pub fn setting(&self) -> String {
        shape_setting(&self.shape.text)
    }
}

/// Reads a statement's file. Only its formulas and its English matter, so a byte of another encoding
/// does no harm.
pub fn read_statement(file: &Path) -> Result<String> {
    if file.metadata().at(file)?.len() > LARGEST_STATEMENT.0 {
        let cause = format!("a statement has at most {LARGEST_STATEMENT}");
        return Err(fault_at(file, cause, "keep only the problem's own text"));
    }
    Ok(String::from_utf8_lossy(&read_clean(file)?).into_owned())
}

/// `reason` is one line, and then any shape that was tried.
fn why_unread(file: &Path, reason: &str) -> Diagnostic {
    let (cause, shape) = reason.split_once('\n').unwrap_or((reason, ""));
    Diagnostic::new(format!("{} gives no shape: {cause}", path_text(file))).quoting(shape)
}

/// Reads the inputs that a guess is based on.
pub fn read_samples(problem: &Problem) -> Vec<String> {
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
fn no_guess_error(samples: &[String], settings_file: &Path, unread: Option<Diagnostic>) -> Error {
    let cause = if samples.is_empty() {
        "there is nothing to make inputs from, and no small case to guess a shape from"
    } else {
        "no shape could be guessed from the cases"
    };
    let file = path_text(settings_file);
    let mut help = format!("describe the input in {file}, or write a generator.* beside it:\n");
    for line in shape_setting("n: 1..=2e5\n[-1e9..=1e9; n]\n").lines() {
        help += &format!("\n    {line}");
    }
    let details = unread.map(|reason| reason.to_string()).unwrap_or_default();
    Diagnostic::new(cause).details(&details).help(help).into()
}
