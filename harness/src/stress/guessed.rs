//! The shape that a problem's cases suggest.

use anyhow::Result;

use super::save::CASE_PREFIX;
use crate::files::text::read_clean;
use crate::message::{Diagnostic, fault, path_text};
use crate::settings::Snippet;
use crate::shape::guess;
use crate::units::Bytes;
use crate::units::count;
use crate::workspace::Problem;

/// Samples are small and come first. Whole test sets would only make the guess slow.
const LARGEST_SAMPLE: Bytes = Bytes::kib(8);
const MOST_SAMPLES: usize = 20;

pub struct Guess {
    pub shape: Snippet,
    pub samples: usize,
}

impl Guess {
    pub fn of(problem: &Problem) -> Result<Self> {
        // What an earlier search made from a guess is no evidence for it.
        let cases = problem.cases.iter().filter(|case| !case.name.starts_with(CASE_PREFIX));
        let small = cases
            .filter(|case| case.input.metadata().is_ok_and(|file| file.len() <= LARGEST_SAMPLE.0));
        let samples: Vec<_> = small
            .filter_map(|case| String::from_utf8(read_clean(&case.input).ok()?).ok())
            .take(MOST_SAMPLES)
            .collect();
        let file = problem.folder.join("problem.toml");
        let Some(text) = guess(&samples) else {
            let cause = match samples.len() {
                0 => {
                    "there is nothing to make inputs from, and no small case to guess a shape from"
                }
                _ => "no shape could be guessed from the cases",
            };
            let start = setting("n: 1..=2e5\n[-1e9..=1e9; n]\n");
            let start: String = start.lines().map(|line| format!("\n    {line}")).collect();
            let file = path_text(&file);
            let help =
                format!("describe the input in {file}, or write a generator.* beside it:\n{start}");
            return Err(fault(cause, help));
        };
        Ok(Self { shape: Snippet { text, file, line: 1, column: 1 }, samples: samples.len() })
    }

    /// Tells the user which shape was guessed, and how to correct it.
    pub fn note(&self) -> Diagnostic {
        let origin = format!("this shape is a guess from {}", count(self.samples, "case"));
        let note = Diagnostic::new(origin).quoting(self.shape.text.trim_end());
        note.help("`judge shape --save` writes it into problem.toml, to be edited")
    }

    /// As it would stand in `problem.toml`.
    pub fn setting(&self) -> String {
        setting(&self.shape.text)
    }
}

fn setting(shape: &str) -> String {
    format!("input = '''\n{shape}'''\n")
}
