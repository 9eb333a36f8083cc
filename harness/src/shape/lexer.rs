//! Splits a shape into tokens.

use super::decimal::Decimal;
use super::{Position, ShapeError};
use crate::settings::Snippet;

const SIGNS: [&str; 27] = [
    "..=", "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", ",", ":", ";", "(", ")", "[", "]",
    "{", "}", "+", "-", "*", "/", "%", "^", "|", "\n",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number(Decimal),
    Name,
    Quoted,
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: usize,
    pub position: Position,
}

impl<'a> Token<'a> {
    pub fn description(&self) -> String {
        match self.text {
            "" => "the end".into(),
            "\n" => "the end of the line".into(),
            text => format!("`{}`", text),
        }
    }

    pub fn unquoted(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }
}

pub fn tokens(snippet: &Snippet) -> Result<Vec<Token<'_>>, ShapeError> {
    let mut position = Position { line: snippet.line, column: snippet.column };
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(first) = snippet.text[offset..].chars().next() {
        let rest = &snippet.text[offset..];
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let is_after_word = |c: char| !c.is_alphanumeric() && c != '_';
        let (kind, length) = match first {
            ' ' | '\t' | '\r' => (None, 1),
            '#' => (None, until(|c| c == '\n')),
            '0'..='9' => {
                let mut length = until(is_after_word);
                // One dot belongs to the number, as in `2.5e5`; two start a range.
                if let Some(fraction) = rest[length..]
                    .strip_prefix('.')
                    .filter(|after| after.starts_with(|c: char| c.is_ascii_digit()))
                {
                    length += 1 + fraction.find(is_after_word).unwrap_or(fraction.len());
                }
                let invalid = || {
                    position.error(
                        format!("`{}` is not a number", &rest[..length]),
                        "write one such as 42, 1_000 or 2e5",
                    )
                };
                (Some(Kind::Number(number(&rest[..length]).ok_or_else(invalid)?)), length)
            }
            '"' | '\'' => {
                let end =
                    rest[1..].find([first, '\n']).filter(|&end| rest[1 + end..].starts_with(first));
                (
                    Some(Kind::Quoted),
                    2 + end.ok_or_else(|| {
                        position.error("this quote is never closed", "close it on the same line")
                    })?,
                )
            }
            _ if !is_after_word(first) => (Some(Kind::Name), until(is_after_word)),
            _ => {
                let unknown = || {
                    position.error(
                        format!("unexpected `{}`", first),
                        "ranges look like 1..=n, sums like `sum n <= 2e5`, and conditions like `where u != v`",
                    )
                };
                (
                    Some(Kind::Sign),
                    SIGNS.iter().find(|sign| rest.starts_with(**sign)).ok_or_else(unknown)?.len(),
                )
            }
        };
        let text = &rest[..length];
        tokens.extend(kind.map(|kind| Token { kind, text, offset, position }));
        position = match text {
            "\n" => Position { line: position.line + 1, column: 1 },
            _ => Position { column: position.column + text.chars().count(), ..position },
        };
        offset += length;
    }
    tokens.push(Token { kind: Kind::End, text: "", offset, position });
    Ok(tokens)
}

/// Exactly, which parsing it as a float would not be.
fn number(text: &str) -> Option<Decimal> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (exponent, places) = (exponent.parse::<u32>().ok()?, fraction.len() as u32);
    let factor = 10i128.checked_pow(exponent.saturating_sub(places))?;
    let units = format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(factor)?;
    Some(Decimal::new(units, places.saturating_sub(exponent)))
}
