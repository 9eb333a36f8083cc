//! The parts of a message. Text is kept here as it is, and `report` escapes it for a terminal.

mod diagnostic;

use std::path::Path;

pub use diagnostic::{At, Diagnostic, Place, fault, fault_at};

/// At most `width` characters, the last being `…` if some were cut.
pub fn clip(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        Some(_) => text.chars().take(width.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored =
        candidates.into_iter().map(|c| (strsim::jaro_winkler(&word, &c.to_lowercase()), c));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, c)| c)
}

/// The bytes as text, with `\xff` for a byte that is not UTF-8. Unlike a lossy conversion, this
/// keeps different names different.
pub fn text_of(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub fn path_text(path: impl AsRef<Path>) -> String {
    text_of(path.as_ref().as_os_str().as_encoded_bytes())
}
