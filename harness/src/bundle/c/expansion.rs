//! Reads the preprocessor's output: the tokens, where each came from, and what included what.
//!
//! Besides the tokens, the output has the `#pragma` lines, each `#include` that was obeyed, and
//! *line markers*. The marker `# 7 "a.h" 2 3` says that the next line is line 7 of `a.h`. Its flags
//! are 1 on entering a file, 2 on returning to one, and 3 if the file is a system header.

use std::ops::Range;

use super::lines::{self, Line};
use super::search::header_name;
use super::tokens::{self, Kind};
use crate::message::{Place, text_of};

/// The functions that `assert` calls to report a failure, in the C libraries of each system.
const ASSERT_REPORTERS: [&[u8]; 7] = [
    b"__assert_fail",
    b"__assert_rtn",
    b"__assert_func",
    b"__assert",
    b"__assert2",
    b"_assert",
    b"_wassert",
];

/// A source after preprocessing.
pub struct Expansion {
    text: Vec<u8>,
    /// The tokens, less those that only word the message of a failed `assert`.
    pub tokens: Vec<Token>,
    /// Each time that the preprocessor read a file. The first is the source itself.
    visits: Vec<Visit>,
    /// The names that the markers give to files, as string literals.
    names: Vec<String>,
}

/// One token of an [`Expansion`].
pub struct Token {
    span: Range<usize>,
    position: Position,
}

/// A line that the preprocessor was reading.
#[derive(Clone, Copy)]
struct Position {
    visit: VisitId,
    /// The file's name, as an index into `names`. A `#line` can change it within a visit.
    name: usize,
    line: usize,
}

/// Identifies one of the times that the preprocessor read a file.
#[derive(Clone, Copy, PartialEq)]
pub struct VisitId(usize);

impl VisitId {
    /// The reading of the source itself.
    pub const SOURCE: Self = Self(0);
}

struct Visit {
    /// The file's name when it was entered, as an index into `names`.
    name: usize,
    /// The `#include` that led to the file.
    included_at: Option<Position>,
    is_system_header: bool,
    includes: Vec<ObeyedInclude>,
}

/// An `#include` that the preprocessor came to, outside the branches that it skipped.
pub struct ObeyedInclude {
    line: usize,
    /// The `"name"` or `<name>`, after any macro has been expanded.
    pub argument: String,
    /// The reading of the header. There is none if its guard or `#pragma once` made that needless.
    pub visit: Option<VisitId>,
}

impl Expansion {
    /// Reads the preprocessor's output. Returns `None` if `text` has no line marker, and so is
    /// something else.
    pub fn read(text: Vec<u8>) -> Option<Self> {
        let source =
            Visit { name: 0, included_at: None, is_system_header: false, includes: vec![] };
        let mut expansion =
            Self { text: Vec::new(), tokens: Vec::new(), visits: vec![source], names: Vec::new() };
        let mut position = Position { visit: VisitId::SOURCE, name: 0, line: 1 };
        let mut offset = 0;
        while offset < text.len() {
            let rest = &text[offset..];
            let line = &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)];
            // A marker may name a file in any encoding.
            let line_in_utf_8 = String::from_utf8_lossy(line);
            match lines::directive(line_in_utf_8.as_bytes()) {
                Some(("", marker)) if let Some(next) = expansion.follow(marker, position) => {
                    position = next;
                    offset += line.len();
                    continue;
                }
                Some((name, argument)) if lines::is_including(name) => {
                    let argument = argument.to_owned();
                    let include = ObeyedInclude { line: position.line, argument, visit: None };
                    expansion.visits[position.visit.0].includes.push(include);
                    offset += line.len();
                }
                // With `-g3` the output has these lines too. Their effect is in the tokens.
                Some(("define" | "undef", _)) => offset += line.len(),
                _ => offset = expansion.read_tokens(&text, offset, &mut position),
            }
            position.line += 1;
        }
        expansion.text = text;
        expansion.drop_messages_of_asserts();
        (!expansion.names.is_empty()).then_some(expansion)
    }

    /// Reads the tokens of the line that starts at `offset`, and returns the offset after it.
    fn read_tokens(&mut self, text: &[u8], mut offset: usize, position: &mut Position) -> usize {
        while let Some((kind, length)) = tokens::first(&text[offset..]) {
            let span = offset..offset + length;
            offset = span.end;
            match kind {
                Kind::LineBreak => break,
                Kind::Blank => {}
                Kind::RawString => {
                    self.tokens.push(Token { span: span.clone(), position: *position });
                    position.line += tokens::line_breaks(&text[span]);
                }
                _ => self.tokens.push(Token { span, position: *position }),
            }
        }
        offset
    }

    /// Follows a line `marker` that was found at `position`. Returns the position after it.
    fn follow(&mut self, marker: &str, position: Position) -> Option<Position> {
        let (line, rest) = marker.split_once(' ')?;
        let line = line.parse().ok()?;
        let (literal, flags) = rest.split_at(rest.rfind('"')? + 1);
        if self.names.last().is_none_or(|last| last != literal) {
            self.names.push(literal.to_owned());
        }
        let name = self.names.len() - 1;

        let mut visit = position.visit;
        if flags.contains('1') {
            visit = VisitId(self.visits.len());
            let mut included_at = position;
            if let Some(include) = self.visits[position.visit.0].includes.last_mut() {
                include.visit.get_or_insert(visit);
                included_at.line = include.line;
            }
            self.visits.push(Visit {
                name,
                included_at: Some(included_at),
                is_system_header: flags.contains('3'),
                includes: Vec::new(),
            });
        } else if flags.contains('2') {
            visit = self.visits[visit.0].included_at.map_or(visit, |outer| outer.visit);
        }
        Some(Position { visit, name, line })
    }

    /// Drops the literals that `assert` passes to its reporter. They hold the file's name and the
    /// line's number, which change in a bundle, but they are used only once the program has failed.
    fn drop_messages_of_asserts(&mut self) {
        let mut follows_reporter = false;
        let mut depth = 0;
        self.tokens.retain(|token| {
            let text = &self.text[token.span.clone()];
            match text {
                b"(" if follows_reporter || depth > 0 => depth += 1,
                b")" if depth > 0 => depth -= 1,
                _ => {}
            }
            follows_reporter = text[0] == b'_' && ASSERT_REPORTERS.contains(&text);
            depth != 1 || !matches!(tokens::first(text), Some((Kind::Literal | Kind::Number, _)))
        });
    }

    /// The text of one of this expansion's tokens.
    pub fn text_of(&self, token: &Token) -> &[u8] {
        &self.text[token.span.clone()]
    }

    /// The tokens that are not from a system header.
    pub fn users_tokens(&self) -> impl Iterator<Item = &[u8]> {
        let is_users = |token: &&Token| !self.visits[token.position.visit.0].is_system_header;
        self.tokens.iter().filter(is_users).map(|token| self.text_of(token))
    }

    /// The line that a token came from. For a system header, this is the user's line that led there.
    pub fn place_of(&self, token: &Token) -> Place {
        let position = self.users_position(token);
        let name = unquoted(&self.names[position.name]);
        Place::line(name.trim_start_matches("./"), position.line)
    }

    fn users_position(&self, token: &Token) -> Position {
        let mut position = token.position;
        while let Visit { is_system_header: true, included_at: Some(outer), .. } =
            self.visits[position.visit.0]
        {
            position = outer;
        }
        position
    }

    /// Whether any token from the one at `index` on came from `place`.
    pub fn comes_to(&self, place: &Place, index: usize) -> bool {
        let is_on_line =
            |token: &&Token| Some(self.users_position(token).line) == place.line_number();
        let mut candidates = self.tokens.iter().skip(index).filter(is_on_line);
        candidates.any(|token| self.place_of(token) == *place)
    }

    /// The value of `__FILE__` in a visit.
    pub fn file_name(&self, visit: VisitId) -> &str {
        &self.names[self.visits[visit.0].name]
    }

    /// What the preprocessor did at an `#include` line during `visit`, unless it skipped the line.
    pub fn include_at(&self, visit: VisitId, line: &Line) -> Option<&ObeyedInclude> {
        let numbers = line.numbers();
        // The numbers alone could mislead, since a grader's file and a `#line` both start them anew.
        let name = header_name(line.include()?.1);
        self.visits[visit.0].includes.iter().find(|include| {
            numbers.contains(&include.line)
                && (name.is_none() || name == header_name(&include.argument))
        })
    }
}

/// The name in a marker's string literal. Clang writes each byte that is not ASCII in octal.
fn unquoted(literal: &str) -> String {
    let mut name = Vec::new();
    let mut rest = literal.trim_matches('"').as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return text_of(name),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', escaped, ..] => (escaped, 2),
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}
