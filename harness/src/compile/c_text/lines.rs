//! Splits C and C++ source into the lines that the preprocessor sees.
//!
//! It works on bytes, because a source need not be UTF-8, and has to be copied unchanged.

use std::ops::RangeInclusive;

use super::tokens::{self, Kind};

/// The directives that read another file.
const INCLUDING_DIRECTIVES: [&str; 3] = ["include", "include_next", "import"];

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
        directive(&self.code)
    }

    /// The name and the argument of the directive on this line, if it is one that reads a file.
    pub fn include(&self) -> Option<(&str, &str)> {
        self.directive().filter(|(name, _)| is_including(name))
    }

    /// Whether the line is `#include __FILE__`.
    pub fn includes_own_file(&self) -> bool {
        matches!(self.include(), Some((_, "__FILE__")))
    }

    /// Whether the line is `#pragma once`, in either of its spellings.
    pub fn is_pragma_once(&self) -> bool {
        self.directive() == Some(("pragma", "once")) || self.code == b"_Pragma(\"once\")"
    }

    /// Whether the line's code has this name, outside its literals.
    pub fn mentions(&self, name: &str) -> bool {
        tokens::words(&self.code).any(|word| word == name.as_bytes())
    }

    /// The numbers of the lines in the file that make up this one.
    pub fn numbers(&self) -> RangeInclusive<usize> {
        self.number..=self.number + tokens::line_breaks(self.text.trim_ascii_end())
    }
}

/// The name and the argument of the directive that a line's `code` is, if it is one. The argument
/// ends before any byte that is not UTF-8.
pub fn directive(code: &[u8]) -> Option<(&str, &str)> {
    let after_hash = code.strip_prefix(b"#").or(code.strip_prefix(b"%:"))?;
    let after_hash = after_hash.utf8_chunks().next()?.valid().trim_start();
    let name_end = after_hash.find(|c: char| !c.is_ascii_alphabetic() && c != '_');
    let (name, argument) = after_hash.split_at(name_end.unwrap_or(after_hash.len()));
    Some((name, argument.trim()))
}

/// Whether the directive of this name reads another file.
pub fn is_including(directive: &str) -> bool {
    INCLUDING_DIRECTIVES.contains(&directive)
}

/// Splits a file into its logical lines, whose `text`s together are exactly the file.
pub fn split(content: &[u8]) -> Vec<Line<'_>> {
    let mut reader = Reader::new(content);
    let mut lines = Vec::new();
    let mut number = 1;
    let mut start = 0;
    while start < content.len() {
        let (code, end) = reader.read_line();
        let text = &content[start..end];
        lines.push(Line { number, text, code });
        number += tokens::line_breaks(text);
        start = end;
    }
    lines
}

/// Whether `text` ends in a backslash that would join the next line to its last one.
pub fn ends_in_splice(text: &[u8]) -> bool {
    let Some(backslash) = memchr::memrchr(b'\\', text) else { return false };
    splice_length(&text[backslash..]) == Some(text.len() - backslash)
}

/// The length of the line splice that `text` starts with, if it starts with one. Compilers allow
/// spaces between the backslash and the line break.
fn splice_length(text: &[u8]) -> Option<usize> {
    let after_backslash = text.strip_prefix(b"\\")?;
    let spaces = after_backslash.iter().take_while(|byte| b" \t".contains(byte)).count();
    match after_backslash[spaces..] {
        [b'\r', b'\n', ..] => Some(spaces + 3),
        [b'\r' | b'\n', ..] => Some(spaces + 2),
        _ => None,
    }
}

/// Reads a file's tokens. A splice may stand anywhere, even within the `*/` of a comment, so the
/// splices are removed first, as a compiler does.
struct Reader<'a> {
    content: &'a [u8],
    /// The content without its splices.
    joined: Vec<u8>,
    /// The offset in `content` of each byte of `joined`.
    offsets: Vec<usize>,
    /// How much of `joined` has been read.
    position: usize,
}

impl<'a> Reader<'a> {
    fn new(content: &'a [u8]) -> Self {
        let mut offsets = Vec::with_capacity(content.len());
        let mut offset = 0;
        while offset < content.len() {
            if let Some(length) = splice_length(&content[offset..]) {
                offset += length;
            } else {
                offsets.push(offset);
                offset += 1;
            }
        }
        let joined = offsets.iter().map(|&offset| content[offset]).collect();
        Self { content, joined, offsets, position: 0 }
    }

    /// Reads one logical line. Returns its code, and the offset in the file at which it ends.
    fn read_line(&mut self) -> (Vec<u8>, usize) {
        let mut code = Vec::new();
        let mut end = self.content.len();
        while let Some((kind, token)) = self.read_token(&code) {
            match kind {
                Kind::LineBreak => {
                    end = self.offsets[self.position - 1] + 1;
                    break;
                }
                Kind::Blank if code.last().is_some_and(|&last| last != b' ') => code.push(b' '),
                Kind::Blank => {}
                _ => code.extend(token),
            }
        }
        code.pop_if(|last| *last == b' ');
        (code, end)
    }

    /// Reads the next token of a line that has `code_before` so far.
    fn read_token(&mut self, code_before: &[u8]) -> Option<(Kind, &[u8])> {
        let rest = &self.joined[self.position..];
        let (kind, length) = match header_name_length(rest, code_before) {
            Some(length) => (Kind::Literal, length),
            None => tokens::first(rest)?,
        };
        // A splice within a raw string is part of the string.
        let start = self.offsets[self.position];
        if kind == Kind::RawString
            && let Some((Kind::RawString, length)) = tokens::first(&self.content[start..])
        {
            self.position = self.offsets.partition_point(|&offset| offset < start + length);
            return Some((kind, &self.content[start..start + length]));
        }
        self.position += length;
        Some((kind, &rest[..length]))
    }
}

/// The length of the `<name>` of an `#include`, if `text` starts with one. Quotes and `//` have no
/// meaning within it.
fn header_name_length(text: &[u8], code_before: &[u8]) -> Option<usize> {
    if !text.starts_with(b"<") {
        return None;
    }
    let (name, argument) = directive(code_before)?;
    if !is_including(name) || !argument.is_empty() {
        return None;
    }
    let closing = memchr::memchr(b'>', &text[..tokens::line_length(text)])?;
    Some(closing + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn code_loses_its_comments_and_keeps_its_literals() {
        let directive = "  #def\\ \nine A/*\n*\\\n/ 1'0 \\\r\n  + 0xA'B // c \\\n d\r\n";
        let include = "#include <a//it's>";
        let literals = "f(\"//  \\\"\", u8'\"', R\"x( \\\n /*)x\\\n\")x\");";
        let text = format!("{directive}{include}\r{literals}");
        let code: Vec<_> =
            split(text.as_bytes()).into_iter().map(|line| (line.number, line.code)).collect();
        let expected = [(1, "#define A 1'0 + 0xA'B"), (7, include), (8, literals)];
        assert_eq!(code, expected.map(|(number, code)| (number, code.into())));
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
