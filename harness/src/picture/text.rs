//! Measures text and escapes it.
//!
//! The viewer chooses the font, so a width is an estimate from above. Labels are in a monospaced
//! font, for which that estimate is close.

use unicode_width::UnicodeWidthChar;

use super::geometry::{Point, point};
use crate::message::clip;

/// The width of a character in the widest of the usual monospaced fonts, as a share of the size.
const CHARACTER_WIDTH: f64 = 0.62;
const LINE_HEIGHT: f64 = 1.2;

/// A size of text, and the class that `style.css` gives its looks by.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub class: &'static str,
}

impl Font {
    pub const TITLE: Self = Self { size: 15.0, class: "prose strong" };
    pub const CAPTION: Self = Self { size: 13.0, class: "prose strong" };
    pub const REMARK: Self = Self { size: 11.5, class: "prose muted" };
    /// The font of what a vertex or a cell holds.
    pub const CONTENT: Self = Self { size: 13.0, class: "" };
    pub const LABEL: Self = Self { size: 12.0, class: "" };
    /// The font of what an edge or an interval carries.
    pub const WEIGHT: Self = Self { size: 12.0, class: "weight" };
    /// The font of the values beside a vertex.
    pub const VALUE: Self = Self { size: 12.0, class: "value" };
    /// The font of indices and of the numbers on an axis.
    pub const INDEX: Self = Self { size: 10.0, class: "muted" };

    pub fn measure(self, text: &str) -> Point {
        point(columns(text) as f64 * self.size * CHARACTER_WIDTH, self.size * LINE_HEIGHT)
    }

    /// The width of the widest of some texts.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.measure(text.as_ref()).x).fold(0.0, f64::max)
    }

    /// Breaks text into lines of at most this width.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let most_columns = (width / (self.size * CHARACTER_WIDTH)) as usize;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let word = clip(word, most_columns);
            match lines.last_mut() {
                Some(line) if columns(line) + 1 + columns(&word) <= most_columns => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word),
            }
        }
        lines
    }
}

fn columns(text: &str) -> usize {
    text.chars().map(|character| character.width().unwrap_or(1).max(1)).sum()
}

/// Makes text safe as the content of an element. XML has no way to write most control characters,
/// so each becomes a visible symbol, as does a character that would reorder its neighbours.
pub fn escape(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '\0'..='\x1f' => escaped.extend(char::from_u32(CONTROL_PICTURES + character as u32)),
            '\x7f'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'
            | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
