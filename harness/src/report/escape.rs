//! Makes text from a program, a file or a server safe to print.

use std::fmt::Write;
use std::path::Path;

use crate::message::Diagnostic;

/// Turns any bytes into one line of text that cannot move the cursor, change colours or hide a
/// character. Whatever could is written as an escape, such as `\n`, `\x1b` or `\u{200b}`.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\r' | '\t' => text.extend(c.escape_default()),
                _ if c.is_ascii_control() => push_hex_escape(&mut text, c as u8),
                _ if c.is_control() || is_invisible(c) => text.extend(c.escape_unicode()),
                _ => text.push(c),
            }
        }
        for &byte in chunk.invalid() {
            push_hex_escape(&mut text, byte);
        }
    }
    text
}

fn push_hex_escape(text: &mut String, byte: u8) {
    // Writing to a string cannot fail.
    let _ = write!(text, "\\x{byte:02x}");
}

/// Whether a character shows as nothing, passes for a plain space, or changes the text's direction.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes text as [`escape`] does, but keeps its line breaks and turns each tab into four spaces.
/// White space at the end is dropped.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    let mut lines = Vec::new();
    for line in bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n') {
        let columns: Vec<String> = line.split(|&byte| byte == b'\t').map(escape).collect();
        lines.push(columns.join("    "));
    }
    lines.join("\n")
}

/// Turns a path into text that is safe to print.
pub fn escape_path(path: impl AsRef<Path>) -> String {
    escape(crate::sys::path_bytes(path.as_ref()))
}

/// Quotes a word as it must be typed in a shell. The result is safe to print.
pub fn shell_quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let escaped = escape(word);
    if is_plain && !word.is_empty() {
        escaped
    } else if escaped == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        // Only the form `$'...'` can spell a character that is not safe to print.
        format!("$'{}'", word.as_bytes().escape_ascii())
    }
}

/// Lays out a diagnostic with each of its parts escaped. A line break within its first line, as in a
/// file's name, is escaped too.
pub fn escape_diagnostic(diagnostic: &Diagnostic) -> String {
    diagnostic.render(|line| escape(line), |lines| escape_lines(lines))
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
            prop_assert_eq!(shlex::split(&shell_quoted(&word)), Some(vec![word]));
        }
    }
}
