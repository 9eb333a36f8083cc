//! Splits C and C++ into the lines that the preprocessor sees.

const LONGEST_RAW_TAG: usize = 16;

/// It goes on past a backslash, and through a comment or a raw string.
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
    /// Without comments and indentation, and with single spaces.
    pub code: Vec<u8>,
}

impl Line<'_> {
    /// Its name and its argument.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = str::from_utf8(&self.code).ok()?.strip_prefix('#')?.trim_start();
        let end = rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_');
        let (name, argument) = rest.split_at(end.unwrap_or(rest.len()));
        Some((name, argument.trim()))
    }
}

pub fn split(mut content: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut number) = (Vec::new(), 1);
    while !content.is_empty() {
        let mut rest = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
        let mut code = Vec::new();
        while !rest.is_empty() && !rest.starts_with(b"\n") {
            rest = &rest[take(rest, &mut code).min(rest.len())..];
        }
        code.pop_if(|last| *last == b' ');
        let length = content.len() - rest.len().saturating_sub(1);
        let text = content.split_off(..length).unwrap_or_default();
        lines.push(Line { number, text, code });
        number += memchr::memchr_iter(b'\n', text).count();
    }
    lines
}

/// Adds what the text starts with to `code`, and returns its length.
fn take(text: &[u8], code: &mut Vec<u8>) -> usize {
    let through = |start: usize, end: &[u8]| {
        memchr::memmem::find(&text[start..], end).map_or(text.len(), |at| start + at + end.len())
    };
    let (length, is_blank) = match text {
        [b'\\', b'\n', ..] => return 2,
        [b'\\', b'\r', b'\n', ..] => return 3,
        [b'/', b'/', ..] => {
            let is_end =
                |&at: &usize| !text[..at].ends_with(b"\\") && !text[..at].ends_with(b"\\\r");
            (memchr::memchr_iter(b'\n', text).find(is_end).unwrap_or(text.len()), true)
        }
        [b'/', b'*', ..] => (through(2, b"*/"), true),
        [b'R', b'"', after @ ..]
            if let Some(tag) =
                after.iter().take(LONGEST_RAW_TAG + 1).position(|&byte| byte == b'(') =>
        {
            (through(tag + 3, &[b")", &after[..tag], b"\""].concat()), false)
        }
        [b'"', ..] => (literal_length(text), false),
        [b'\'', ..] if !ends_in_number(code) => (literal_length(text), false),
        _ => (1, text[0].is_ascii_whitespace()),
    };
    if !is_blank {
        code.extend(&text[..length]);
    } else if code.last().is_some_and(|last| *last != b' ') {
        code.push(b' ');
    }
    length
}

/// There, `'` only separates digits.
fn ends_in_number(code: &[u8]) -> bool {
    let word = code.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
    word.last().is_some_and(u8::is_ascii_digit)
}

/// A quote that is not closed, as in `#error don't`, ends with its line.
fn literal_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = text.get(length).filter(|&&byte| byte != b'\n') {
        length += match &text[length..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
        if byte == text[0] {
            break;
        }
    }
    length.min(text.len())
}

/// Whether all of the code is inside one `#ifndef X` that starts with `#define X`.
pub fn has_guard(lines: &[Line]) -> bool {
    let is_code =
        |line: &&Line| !line.code.is_empty() && line.directive() != Some(("pragma", "once"));
    let code: Vec<_> = lines.iter().filter(is_code).map(Line::directive).collect();
    let [Some(("ifndef", tested)), Some(("define", defined)), inside @ .., Some(("endif", _))] =
        &code[..]
    else {
        return false;
    };
    let mut depth = 0;
    defined.split_whitespace().next() == Some(tested)
        && inside.iter().flatten().all(|(name, _)| {
            depth += i32::from(name.starts_with("if")) - i32::from(*name == "endif");
            depth > 0 || depth == 0 && !name.starts_with("el")
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn code_loses_its_comments_and_keeps_its_literals() {
        let text = "  #define A/*\n*/ 1'0 \\\r\n  + 0xA'B // c \\\n d\r\nf(\"//  \\\"\", u8'\"', R\"x( \n /*)x\");";
        let code: Vec<_> =
            split(text.as_bytes()).into_iter().map(|line| (line.number, line.code)).collect();
        let second = "f(\"//  \\\"\", u8'\"', R\"x( \n /*)x\");";
        assert_eq!(code, [(1, "#define A 1'0 + 0xA'B".into()), (5, second.into())]);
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
