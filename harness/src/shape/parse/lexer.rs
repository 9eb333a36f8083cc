//! Splits the text of a shape into tokens.

use super::Parsed;
use crate::settings::Snippet;
use crate::shape::decimal::Decimal;
use crate::shape::error::Position;

/// The operators and punctuation. Each comes before any that it starts with, as `..=` before `..`.
const SYMBOLS: [&str; 27] = [
    "..=", "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", ",", ":", ";", "(", ")", "[", "]",
    "{", "}", "+", "-", "*", "/", "%", "^", "|", "\n",
];

/// What sort of token something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Number(Decimal),
    /// A name or a keyword. Only the parser can tell which, since no word is reserved.
    Name,
    /// Text between single or double quotes.
    Quoted,
    /// An operator, punctuation or a line break.
    Symbol,
    /// The end of the shape. Its text is empty.
    End,
}

/// One token, with its place in the shape.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset in the text of the shape.
    pub offset: usize,
    pub position: Position,
}

impl<'a> Token<'a> {
    /// Returns the token as a message shows it.
    pub fn description(&self) -> String {
        match self.text {
            "" => "the end".into(),
            "\n" => "the end of the line".into(),
            text => format!("`{text}`"),
        }
    }

    /// Returns what lies between the quotes of a `Quoted` token.
    pub fn unquoted(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }
}

/// Returns the tokens of a shape, without blanks or comments. The last is always `End`.
pub fn tokenize(snippet: &Snippet) -> Parsed<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut position = Position { line: snippet.line, column: snippet.column };
    let mut offset = 0;
    while let Some(first) = snippet.text[offset..].chars().next() {
        let rest = &snippet.text[offset..];
        let text = match first {
            ' ' | '\t' | '\r' => &rest[..1],
            '#' => &rest[..rest.find('\n').unwrap_or(rest.len())],
            _ => {
                let (kind, text) = first_token(first, rest, position)?;
                tokens.push(Token { kind, text, offset, position });
                text
            }
        };
        offset += text.len();
        if text == "\n" {
            position = Position { line: position.line + 1, column: 1 };
        } else {
            position.column += text.chars().count();
        }
    }
    tokens.push(Token { kind: TokenKind::End, text: "", offset, position });
    Ok(tokens)
}

/// Reads the token at the start of `rest`, whose first character is `first`.
fn first_token(first: char, rest: &str, position: Position) -> Parsed<(TokenKind, &str)> {
    match first {
        '0'..='9' => {
            let text = &rest[..number_length(rest)];
            let Some(number) = parse_number(text) else {
                let help = "write one such as 42, 1_000 or 2e5";
                return Err(position.error(format!("`{text}` is not a number"), help));
            };
            Ok((TokenKind::Number(number), text))
        }
        '"' | '\'' => {
            let line = rest[1..].split('\n').next().unwrap_or_default();
            let Some(length) = line.find(first) else {
                let help = "close it on the same line";
                return Err(position.error("this quote is never closed", help));
            };
            Ok((TokenKind::Quoted, &rest[..length + 2]))
        }
        _ if is_word_character(first) => Ok((TokenKind::Name, &rest[..word_length(rest)])),
        _ => match SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
            Some(symbol) => Ok((TokenKind::Symbol, symbol)),
            None => Err(position.error(
                format!("unexpected `{first}`"),
                "ranges look like 1..=n, sums like `sum n <= 2e5`, and conditions like \
                 `where u != v`",
            )),
        },
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns the length in bytes of the word that `text` starts with.
fn word_length(text: &str) -> usize {
    text.find(|character| !is_word_character(character)).unwrap_or(text.len())
}

/// Returns the length in bytes of the number that `text` starts with. One dot belongs to the
/// number, as in `2.5e5`; two start a range.
fn number_length(text: &str) -> usize {
    let whole = word_length(text);
    match text[whole..].strip_prefix('.') {
        Some(fraction) if fraction.starts_with(|next: char| next.is_ascii_digit()) => {
            whole + 1 + word_length(fraction)
        }
        _ => whole,
    }
}

/// Parses a number such as `1_000` or `2.5e5` exactly, which going through a float would not do.
fn parse_number(text: &str) -> Option<Decimal> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: u32 = exponent.parse().ok()?;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let places = fraction.len() as u32;
    // The exponent first uses up the decimal places, and then adds zeros.
    let factor = 10i128.checked_pow(exponent.saturating_sub(places))?;
    Some(Decimal::new(digits.checked_mul(factor)?, places.saturating_sub(exponent)))
}
