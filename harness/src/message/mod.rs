//! The parts that messages are made of: diagnostics, places, and paths as text.
//!
//! Text is kept here as it is. `report` escapes it for a terminal, and JSON gets it unchanged.

mod diagnostic;

use std::path::Path;

use unicode_width::UnicodeWidthChar;

pub use diagnostic::{At, Diagnostic, Place, fault, fault_at};

/// A word counts as a misspelling of another if their Jaro-Winkler similarity is above this.
const LEAST_SIMILARITY: f64 = 0.8;

/// Cuts `text` to at most `width` columns of a terminal. If any of it is cut, it ends with `…`.
pub fn clip(text: &str, width: usize) -> String {
    let mut used = 0;
    for (offset, c) in text.char_indices() {
        // A character of no width still counts as one column, or endless text could fit.
        used += c.width().unwrap_or(1).max(1);
        let is_last = offset + c.len_utf8() == text.len();
        // The last column is kept for the `…`, unless the text ends there.
        let fits = used < width || (used == width && is_last);
        if !fits {
            return format!("{}…", &text[..offset]);
        }
    }
    text.to_owned()
}

/// Finds the candidate that `word` is most likely a misspelling of, if any is close enough. Letter
/// case is ignored, and the last of several equally close candidates wins.
pub fn closest_match<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let mut best = None;
    let mut best_similarity = 0.0;
    for candidate in candidates {
        let similarity = strsim::jaro_winkler(&word, &candidate.to_lowercase());
        if similarity > LEAST_SIMILARITY && similarity >= best_similarity {
            best = Some(candidate);
            best_similarity = similarity;
        }
    }
    best
}

/// Turns bytes into text, with an escape such as `\xff` for each byte that is not UTF-8. Unlike a
/// lossy conversion, this keeps different names different.
pub fn text_of(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// Turns a path into text, with U+FFFD for bytes that are not UTF-8. Use this for JSON, and for
/// matching a path against other text.
pub fn lossy_path(path: &Path) -> String {
    String::from_utf8_lossy(&crate::sys::path_bytes(path)).into_owned()
}

/// Turns a path into text for a message, as [`text_of`] does.
pub fn path_text(path: impl AsRef<Path>) -> String {
    text_of(crate::sys::path_bytes(path.as_ref()))
}
