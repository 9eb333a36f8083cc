//! Splits C and C++ text into the preprocessor's tokens.
//!
//! It works on bytes, because a source need not be UTF-8. The text has no line splices, since
//! `lines` or the compiler has already removed them.

/// The longest delimiter that C++ allows in a raw string: the `x` of `R"x(...)x"`.
const LONGEST_RAW_DELIMITER: usize = 16;
/// The operators of more than one character. Each comes before those that it starts with.
const LONG_OPERATORS: [&str; 33] = [
    "%:%:", "<<=", ">>=", "<=>", "->*", "...", "::", "->", "++", "--", "<<", ">>", "<=", ">=",
    "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".*", "##", "%:", "<:",
    ":>", "<%", "%>",
];

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string or a character in quotes.
    Literal,
    RawString,
    Operator,
    /// A comment, or whitespace within a line.
    Blank,
    LineBreak,
}

/// The tokens of `text`, which together are exactly that text.
pub fn split(mut text: &[u8]) -> impl Iterator<Item = (Kind, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = first(text)?;
        let (token, rest) = text.split_at(length);
        text = rest;
        Some((kind, token))
    })
}

/// The names and keywords in `text`, outside its literals and comments.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    split(text).filter(|(kind, _)| *kind == Kind::Word).map(|(_, word)| word)
}

/// The kind and the length of the token that `text` starts with, unless `text` is empty.
pub fn first(text: &[u8]) -> Option<(Kind, usize)> {
    let token = match text {
        [] => return None,
        [b'\r', b'\n', ..] => (Kind::LineBreak, 2),
        // Compilers take a lone carriage return for a line break too.
        [b'\r' | b'\n', ..] => (Kind::LineBreak, 1),
        [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => (Kind::Blank, 1),
        [b'/', b'/', ..] => (Kind::Blank, line_length(text)),
        [b'/', b'*', inside @ ..] => (Kind::Blank, 2 + length_through(inside, b"*/")),
        [b'"' | b'\'', ..] => (Kind::Literal, literal_length(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [byte, ..] if is_word_byte(*byte) => word_or_prefixed_literal(text),
        _ => (Kind::Operator, operator_length(text)),
    };
    Some(token)
}

/// The length of the first line of `text`, without its line break.
pub fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The number of line breaks in `text`.
pub fn line_breaks(text: &[u8]) -> usize {
    let is_start_of_pair = |at: &usize| text[*at..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', text).filter(|at| !is_start_of_pair(at)).count()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// Reads a word. Only a few whole words are the prefix of a literal, so `COLOR"("` is no raw string.
fn word_or_prefixed_literal(text: &[u8]) -> (Kind, usize) {
    let length = text.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    match (word, rest) {
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', ..])
            if let Some(raw_length) = raw_string_length(rest) =>
        {
            (Kind::RawString, length + raw_length)
        }
        (b"L" | b"u" | b"U" | b"u8", [b'"' | b'\'', ..]) => {
            (Kind::Literal, length + literal_length(rest))
        }
        _ => (Kind::Word, length),
    }
}

/// The length of the number that `text` starts with. In `1'000`, the quote only separates digits.
fn number_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match text[length..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => length += 2,
            [b'\'', next, ..] if is_word_byte(next) => length += 2,
            [byte, ..] if is_word_byte(byte) || byte == b'.' => length += 1,
            _ => return length,
        }
    }
}

fn operator_length(text: &[u8]) -> usize {
    // Most operators are ruled out by their second character, which is quicker than the search.
    let may_be_long = matches!(text.get(1), Some(b'#'..=b'&' | b'*'..=b'.' | b':'..=b'>' | b'|'));
    if !may_be_long {
        return 1;
    }
    let long = LONG_OPERATORS.iter().find(|operator| text.starts_with(operator.as_bytes()));
    long.map_or(1, |operator| operator.len())
}

/// The length of `text` up to and including the first `terminator`, or all of it if it has none.
fn length_through(text: &[u8], terminator: &[u8]) -> usize {
    match memchr::memmem::find(text, terminator) {
        Some(start) => start + terminator.len(),
        None => text.len(),
    }
}

/// The length of the raw string whose opening quote `text` starts with, if it is a valid one.
fn raw_string_length(text: &[u8]) -> Option<usize> {
    let after_quote = &text[1..];
    let delimiter_length =
        after_quote.iter().take(LONGEST_RAW_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let delimiter = &after_quote[..delimiter_length];
    if delimiter.iter().any(|byte| !byte.is_ascii_graphic() || b")\\".contains(byte)) {
        return None;
    }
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
    loop {
        match text[length..] {
            [] | [b'\n' | b'\r', ..] => return length,
            [b'\\', next, ..] if next != b'\n' && next != b'\r' => length += 2,
            [byte, ..] if byte == quote => return length + 1,
            _ => length += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_are_read_as_a_compiler_reads_them() {
        for expected in [
            &["COLOR", "\"(\"", ";"][..],
            &["u8R\"x(\")x\"", "+", "L'\\''"],
            &["1.e1'0", ",", "0x1p-1'0", ",", "'0'"],
            &["R", "\"a b(\"", "<=>", "++", "+"],
        ] {
            let text = expected.concat();
            let tokens: Vec<_> = split(text.as_bytes()).map(|(_, token)| token).collect();
            assert_eq!(tokens, expected.iter().map(|token| token.as_bytes()).collect::<Vec<_>>());
        }
    }
}
