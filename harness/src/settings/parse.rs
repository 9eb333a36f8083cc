//! Parses TOML leniently as to letter case, and turns the parser's errors into helpful messages.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use anyhow::{Error, Result};
use serde::de::DeserializeOwned;

use super::values::HELP_SEPARATOR;
use crate::message::{Diagnostic, Place, clip, closest_match, fault_at};

/// The most words in one file whose letter case is corrected. Each correction parses the file
/// again.
const MOST_CASE_CORRECTIONS: usize = 100;

/// Parses the text of `file`. A key or a value that is known in lower case is accepted in any case.
pub fn parse_toml<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    let mut text = Cow::from(text);
    let mut corrections = 0;
    loop {
        let error = match toml::from_str(&text) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        match miscased_word(&text, error.span(), error.message()) {
            Some(word) if corrections < MOST_CASE_CORRECTIONS => {
                text.to_mut()[word].make_ascii_lowercase();
                corrections += 1;
            }
            _ => return Err(explain(&error, &text, file)),
        }
    }
}

/// Parses a table that ships inside the binary.
pub(super) fn parse_built_in<T: DeserializeOwned>(text: &str) -> T {
    parse_toml(text, Path::new("built-in")).expect("the built-in tables are valid")
}

/// Given the span and the message of a parser's error, returns the span if the word there would be
/// right in lower case.
fn miscased_word(text: &str, span: Option<Range<usize>>, message: &str) -> Option<Range<usize>> {
    let span = span?;
    let word = text.get(span.clone())?;
    let lower = word.to_ascii_lowercase();
    if lower == word {
        return None;
    }
    let unquoted = lower.trim_matches(['"', '\'']);
    let is_expected = message.contains(&format!("`{unquoted}`"));
    let is_boolean = lower == "true" || lower == "false";
    (is_expected || is_boolean).then_some(span)
}

/// Gives a parser's error its place in the file and a way out.
fn explain(error: &toml::de::Error, text: &str, file: &Path) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let (line, _column) = line_and_column(text, offset);
    let place = Place::line(file, line);
    let message = error.message();

    if let Some(unknown) = explain_unknown_word(message) {
        return unknown.at(place).into();
    }
    // One of our own types refused the value, and has said why.
    if let Some((cause, help)) = message.rsplit_once(HELP_SEPARATOR) {
        return fault_at(place, cause, help);
    }
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let help = "lines look like `time_limit = 2`, `raw = true` or `compare = \"tokens\"`";
    Diagnostic::from_lines(message).at(place).quoting(&clip(written, 80)).help(help).into()
}

/// Rewords a message of serde's such as "unknown field `a`, expected one of `b`, `c`". Returns
/// `None` for any other kind of message.
fn explain_unknown_word(message: &str) -> Option<Diagnostic> {
    let kind = if message.starts_with("unknown field") {
        "key"
    } else if message.starts_with("unknown variant") {
        "value"
    } else {
        return None;
    };
    let quoted_words: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let (unknown, known) = quoted_words.split_first()?;
    let help = match closest_match(unknown, known.iter().copied()) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use one of: {}", known.join(", ")),
    };
    Some(Diagnostic::new(format!("unknown {kind} `{unknown}`")).help(help))
}

/// The line and the column of a byte offset, both counted from 1.
pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = 1 + before.matches('\n').count();
    let line_so_far = before.rsplit('\n').next().unwrap_or_default();
    (line, 1 + line_so_far.chars().count())
}
