//! The parts of a message: errors that name a way out, and foreign text made safe to print.

use std::fmt::{Display, Write};
use std::path::Path;

use anyhow::{Context, anyhow};

/// An error with its way out on a second line.
pub fn fault(cause: impl Display, help: impl Display) -> anyhow::Error {
    anyhow!("{cause}\n  help: {help}")
}

/// Names the file that an I/O error is about.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> anyhow::Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> anyhow::Result<T> {
        self.with_context(|| shown(path))
    }
}

/// One line of text that cannot move the cursor, change colours or hide a character.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\r' | '\t' => write!(text, "{}", c.escape_default()),
                _ if c.is_ascii_control() => write!(text, "\\x{:02x}", u32::from(c)),
                _ if c.is_control() || is_invisible(c) => write!(text, "{}", c.escape_unicode()),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Like [`escape`], but lines stay lines and tabs indent.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n').map(|line| {
        let columns: Vec<_> = line.split(|&byte| byte == b'\t').map(escape).collect();
        columns.join("    ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn shown(path: impl AsRef<Path>) -> String {
    escape(path.as_ref().as_os_str().as_encoded_bytes())
}

/// At most `width` characters, the last being `…` if some were cut.
pub fn clip(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        Some(_) => text.chars().take(width.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// A word as it must be typed in a shell, safe to print.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    match escape(word) {
        escaped if is_plain && !word.is_empty() => escaped,
        escaped if escaped == word => format!("'{}'", word.replace('\'', r"'\''")),
        _ => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored =
        candidates.into_iter().map(|c| (strsim::jaro_winkler(&word, &c.to_lowercase()), c));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, c)| c)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn escaped_text_holds_no_control_character(bytes: Vec<u8>) {
            prop_assert!(!escape(bytes).contains(char::is_control));
        }

        #[test]
        fn a_shell_reads_a_quoted_word_back(word in "[ -~é树]{0,12}") {
            prop_assert_eq!(shlex::split(&quoted(&word)), Some(vec![word]));
        }
    }
}
