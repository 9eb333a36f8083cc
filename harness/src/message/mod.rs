//! The parts of a message. Text is kept here as it is, and `report` escapes it for a terminal.

mod diagnostic;

use std::path::Path;

use unicode_width::UnicodeWidthChar;

pub use diagnostic::{At, Diagnostic, Place, fault, fault_at};

/// At most `width` columns of a terminal, the last being `…` if some text was cut.
pub fn clip(text: &str, width: usize) -> String {
    let mut used = 0;
    // A character of no width still counts, or endless text could fit.
    let ends = text.char_indices().map(|(at, c)| {
        used += c.width().unwrap_or(1).max(1);
        (at, used)
    });
    let mut beyond = ends.filter(|&(_, used)| used >= width);
    match (beyond.next(), beyond.next()) {
        (Some((at, used)), next) if used > width || next.is_some() => format!("{}…", &text[..at]),
        _ => text.to_owned(),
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

/// For JSON, and for matching against other text.
pub fn lossy_path(path: &Path) -> String {
    String::from_utf8_lossy(&crate::sys::path_bytes(path)).into_owned()
}

pub fn path_text(path: impl AsRef<Path>) -> String {
    text_of(crate::sys::path_bytes(path.as_ref()))
}
