//! Makes text from a program, a file or a server safe to print.

use std::fmt::Write;
use std::path::Path;

use crate::message::Diagnostic;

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
    escape(crate::sys::path_bytes(path.as_ref()))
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

/// With each part escaped. A line break stays one only where it separates lines of the message.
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
            prop_assert_eq!(shlex::split(&quoted(&word)), Some(vec![word]));
        }
    }
}
