//! Splits C and C++ source into the lines that the preprocessor sees.
//!
//! It works on bytes, because a source need not be UTF-8, and has to be copied unchanged.

/// The longest delimiter that C++ allows in a raw string: the `x` of `R"x(...)x"`.
const LONGEST_RAW_DELIMITER: usize = 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One logical line. It continues past a line break that follows a backslash, or that is within a
/// `/* */` comment or a raw string.
pub struct Line<'a> {
    /// The number of the line in the file on which this one starts, from 1.
    pub number: usize,
    /// The line exactly as it is written, with its line break.
    pub text: &'a [u8],
    /// The line without its comments, its indentation and its line break. Each run of whitespace
    /// outside literals has become one space.
    pub code: Vec<u8>,
}

impl Line<'_> {
    /// The name and the argument of the directive on this line, such as `include` and `<vector>`.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let code = str::from_utf8(&self.code).ok()?;
        let after_hash = code.strip_prefix('#')?.trim_start();
        let name_end = after_hash.find(|c: char| !c.is_ascii_alphabetic() && c != '_');
        let (name, argument) = after_hash.split_at(name_end.unwrap_or(after_hash.len()));
        Some((name, argument.trim()))
    }

    /// Whether the line is `#pragma once`.
    pub fn is_pragma_once(&self) -> bool {
        self.directive() == Some(("pragma", "once"))
    }
}

/// Splits a file into its logical lines, whose `text`s together are exactly the file.
pub fn split(mut content: &[u8]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut number = 1;
    while !content.is_empty() {
        let line = first_line(content, number);
        content = &content[line.text.len()..];
        number += memchr::memchr_iter(b'\n', line.text).count();
        lines.push(line);
    }
    lines
}

/// Reads the logical line at the start of `content`, and gives it this `number`.
fn first_line(content: &[u8], number: usize) -> Line<'_> {
    let mut rest = content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content);
    let mut code = Vec::new();
    while !rest.is_empty() && !rest.starts_with(b"\n") {
        let (kind, length) = first_piece(rest, &code);
        match kind {
            Piece::Code => code.extend(&rest[..length]),
            Piece::Blank if code.last().is_some_and(|&last| last != b' ') => code.push(b' '),
            Piece::Blank | Piece::Continuation => {}
        }
        rest = &rest[length..];
    }
    code.pop_if(|last| *last == b' ');
    let after_line = rest.strip_prefix(b"\n").unwrap_or(rest);
    Line { number, text: &content[..content.len() - after_line.len()], code }
}

/// The kinds of text that a line consists of.
enum Piece {
    /// A whole literal, or any other single byte of code.
    Code,
    /// A comment, or one byte of whitespace.
    Blank,
    /// A backslash with the line break after it. It joins two lines, and leaves no space.
    Continuation,
}

/// The kind and the length of the piece that `text` starts with. `code_before` is the code of the
/// line up to there.
fn first_piece(text: &[u8], code_before: &[u8]) -> (Piece, usize) {
    match text {
        [b'\\', b'\n', ..] => (Piece::Continuation, 2),
        [b'\\', b'\r', b'\n', ..] => (Piece::Continuation, 3),
        [b'/', b'/', ..] => (Piece::Blank, line_comment_length(text)),
        [b'/', b'*', inside @ ..] => (Piece::Blank, 2 + length_through(inside, b"*/")),
        [b'R', b'"', ..] if let Some(length) = raw_string_length(text) => (Piece::Code, length),
        [b'"', ..] => (Piece::Code, literal_length(text)),
        // Within a number, as in `1'000`, a quote only separates digits.
        [b'\'', ..] if !ends_in_number(code_before) => (Piece::Code, literal_length(text)),
        [byte, ..] if byte.is_ascii_whitespace() => (Piece::Blank, 1),
        _ => (Piece::Code, 1),
    }
}

/// The length of `text` up to and including the first `terminator`, or all of it if it has none.
fn length_through(text: &[u8], terminator: &[u8]) -> usize {
    match memchr::memmem::find(text, terminator) {
        Some(start) => start + terminator.len(),
        None => text.len(),
    }
}

/// The length of the `//` comment that `text` starts with. A final backslash continues it.
fn line_comment_length(text: &[u8]) -> usize {
    for line_break in memchr::memchr_iter(b'\n', text) {
        let comment = &text[..line_break];
        if !comment.ends_with(b"\\") && !comment.ends_with(b"\\\r") {
            return line_break;
        }
    }
    text.len()
}

/// The length of the raw string that `text` starts with, or `None` if it starts with none.
fn raw_string_length(text: &[u8]) -> Option<usize> {
    let after_quote = text.strip_prefix(b"R\"")?;
    let delimiter_length =
        after_quote.iter().take(LONGEST_RAW_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let delimiter = &after_quote[..delimiter_length];
    let inside = &after_quote[delimiter_length + 1..];
    let opening_length = text.len() - inside.len();
    let terminator = [b")", delimiter, b"\""].concat();
    Some(opening_length + length_through(inside, &terminator))
}

/// The length of the string or character literal that `text` starts with. A quote that is never
/// closed, as in `#error don't`, reaches to the end of its line.
fn literal_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut length = 1;
    while length < text.len() {
        match text[length..] {
            [b'\n', ..] => break,
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            [byte, ..] if byte == quote => return length + 1,
            _ => length += 1,
        }
    }
    length.min(text.len())
}

/// Whether `code` ends in a word that starts with a digit, such as `0xA`, and not in a name.
fn ends_in_number(code: &[u8]) -> bool {
    let is_word_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let first_of_word = code.iter().rev().take_while(is_word_byte).last();
    first_of_word.is_some_and(u8::is_ascii_digit)
}

/// Whether a header has an include guard: all of its code is within one `#ifndef X`, which starts
/// with `#define X` and has no `#else`.
pub fn has_guard(lines: &[Line]) -> bool {
    let code_lines = lines.iter().filter(|line| !line.code.is_empty() && !line.is_pragma_once());
    let directives: Vec<_> = code_lines.map(Line::directive).collect();
    let [Some(("ifndef", tested)), Some(("define", definition)), inside @ .., Some(("endif", _))] =
        &directives[..]
    else {
        return false;
    };
    if definition.split_whitespace().next() != Some(tested) {
        return false;
    }
    // The last `#endif` has to be the one that ends the first `#ifndef`.
    let mut depth = 0;
    for &(name, _) in inside.iter().flatten() {
        let ends_branch = name == "endif" || name.starts_with("el");
        if ends_branch && depth == 0 {
            return false;
        }
        if name.starts_with("if") {
            depth += 1;
        } else if name == "endif" {
            depth -= 1;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn code_loses_its_comments_and_keeps_its_literals() {
        let directive = "  #define A/*\n*/ 1'0 \\\r\n  + 0xA'B // c \\\n d\r\n";
        let literals = "f(\"//  \\\"\", u8'\"', R\"x( \n /*)x\");";
        let text = format!("{directive}{literals}");
        let code: Vec<_> =
            split(text.as_bytes()).into_iter().map(|line| (line.number, line.code)).collect();
        assert_eq!(code, [(1, "#define A 1'0 + 0xA'B".into()), (5, literals.into())]);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_lines_of_any_text_add_up_to_it(text in r#"[R"'()/*\\\r\n 1a#]{0,30}"#) {
            let lines: Vec<_> = split(text.as_bytes()).iter().map(|line| line.text).collect();
            prop_assert_eq!(lines.concat(), text.as_bytes());
        }
    }
}
