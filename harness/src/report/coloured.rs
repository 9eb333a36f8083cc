//! Shows a program's debug output with its own colours. Every other control code is escaped.

use unicode_width::UnicodeWidthStr;

use super::escape_lines;
use crate::message::clip;

const RESET: &str = "\x1b[0m";
/// A longer list of parameters is no colour that anyone has written.
const LONGEST_PARAMETERS: usize = 64;
/// How many of the codes since the last reset a line takes over from the lines before it.
const MOST_CARRIED: usize = 8;

/// One line of a program's text, which is safe to print.
pub struct ColouredLine(Vec<Piece>);

enum Piece {
    /// Text that has been escaped.
    Text(String),
    /// The code that sets a colour or a style.
    Style(String),
}

/// Splits a text into lines, without the blank ones at its end. Each starts with the colours that
/// the lines before it have left on, so any of them can be shown alone.
pub fn lines(text: &[u8]) -> Vec<ColouredLine> {
    let mut lines = Vec::new();
    let mut active: Vec<String> = Vec::new();
    for mut rest in text.trim_ascii_end().split(|&byte| byte == b'\n') {
        let mut pieces: Vec<_> = active.iter().cloned().map(Piece::Style).collect();
        while let Some((before, code, after)) = split_at_style(rest) {
            pieces.push(Piece::text(before));
            pieces.push(Piece::Style(code.to_owned()));
            if code == RESET || code == "\x1b[m" {
                active.clear();
            } else {
                active.retain(|earlier| earlier != code);
                active.push(code.to_owned());
                active.drain(..active.len().saturating_sub(MOST_CARRIED));
            }
            rest = after;
        }
        pieces.push(Piece::text(rest));
        lines.push(ColouredLine(pieces));
    }
    while lines.pop_if(|line| line.plain().trim().is_empty()).is_some() {}
    lines
}

impl Piece {
    fn text(bytes: &[u8]) -> Self {
        // The mark at the end keeps the white space before it from being dropped.
        let mut text = escape_lines([bytes, b"|"].concat());
        text.pop();
        Self::Text(text)
    }
}

impl ColouredLine {
    /// The line without its colours.
    pub fn plain(&self) -> String {
        let mut plain = String::new();
        for piece in &self.0 {
            if let Piece::Text(text) = piece {
                plain += text;
            }
        }
        plain
    }

    /// The line, cut to `width` columns. It has its colours if the report has any, and they end with it.
    pub fn render(&self, width: usize) -> String {
        let plain = self.plain();
        let clipped = clip(&plain, width);
        let has_styles = self.0.iter().any(|piece| matches!(piece, Piece::Style(_)));
        if !has_styles || !colored::control::SHOULD_COLORIZE.should_colorize() {
            return clipped;
        }

        let mut shown = String::new();
        let mut visible = clipped.chars();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => shown.extend(visible.by_ref().take(text.chars().count())),
                Piece::Style(_) if visible.as_str().is_empty() => break,
                Piece::Style(code) => shown += code,
            }
        }
        shown + RESET
    }

    pub fn width(&self) -> usize {
        self.plain().width()
    }
}

/// Finds the first code that sets a harmless style, and returns it with the text on either side.
fn split_at_style(text: &[u8]) -> Option<(&[u8], &str, &[u8])> {
    memchr::memmem::find_iter(text, b"\x1b[").find_map(|start| {
        let rest = &text[start + 2..];
        let length = rest.iter().take(LONGEST_PARAMETERS).position(|&byte| byte == b'm')?;
        if !is_harmless(str::from_utf8(&rest[..length]).ok()?) {
            return None;
        }
        let (code, after) = text[start..].split_at(length + 3);
        Some((&text[..start], str::from_utf8(code).ok()?, after))
    })
}

/// Whether these parameters of a style only colour or stress a text, and do not hide it.
fn is_harmless(parameters: &str) -> bool {
    if !parameters.bytes().all(|byte| byte.is_ascii_digit() || byte == b';') {
        return false;
    }
    let mut numbers = parameters.split(';').map(|number| number.trim_start_matches('0'));
    while let Some(number) = numbers.next() {
        match number {
            // An exact colour is an index into a palette, or three intensities.
            "38" | "48" => {
                let values = if numbers.next() == Some("2") { 3 } else { 1 };
                numbers.nth(values - 1);
            }
            // These conceal the text, or change the font.
            "8" | "11" | "12" => return false,
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_colours_are_taken_out_of_the_text() {
        let table = [
            ("\x1b[1;31ma \x1b[m\tb", "a     b"),
            ("\x1b[38;5;8ma\x1b[48;2;8;8;8mb", "ab"),
            ("\x1b[8ma", "\\x1b[8ma"),
            ("\x1b[2Jm\x1b[31m!", "\\x1b[2Jm!"),
            ("a\x1b[31", "a\\x1b[31"),
        ];
        for (text, plain) in table {
            assert_eq!(lines(text.as_bytes())[0].plain(), plain);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn no_control_character_is_left_as_text(text in "(\x1b\\[|[0-9;mJ\r\n\x07 a]){0,30}") {
            for line in lines(text.as_bytes()) {
                prop_assert!(!line.plain().contains(char::is_control));
            }
        }
    }
}
