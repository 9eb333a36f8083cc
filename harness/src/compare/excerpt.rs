//! Keeps the text around the place where an output differs from its answer, and describes that
//! difference in words.

use std::fmt;
use std::io::{self, Read};

use super::{Rules, is_space};
use crate::message::{clip, text_of};

/// How many bytes are kept on each side of a difference.
const CONTEXT_LENGTH: usize = 1024;
/// How many bytes are read at a time on the way to a difference.
const BUFFER_LENGTH: u64 = 64 * 1024;
/// How much of a token a description quotes.
const QUOTED_WIDTH: usize = 32;

/// The first difference between an output and its answer, with all that a report needs to show it.
///
/// It is displayed as a line such as `line 3, token 2: expected 7, got 8`.
#[derive(Clone, Debug)]
pub struct Difference {
    pub expected: Excerpt,
    pub got: Excerpt,
    /// The rules under which the texts differ.
    pub rules: Rules,
    /// Whether both texts have the same number of lines, so that a diff can pair them one to one.
    pub has_as_many_lines: bool,
}

/// The part of one text that surrounds a difference.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The number of the line that has the difference, from 1.
    pub line: u64,
    /// The number of the token within that line, from 1.
    pub token: u64,
    /// The bytes just before the difference.
    pub before: Vec<u8>,
    /// The bytes from the difference on.
    pub after: Vec<u8>,
    /// Whether `before` goes back to the start of the text. If not, it may start within a line.
    pub starts_text: bool,
}

impl Excerpt {
    /// Reads `text` from its start, and keeps the part around the byte at `offset`.
    pub fn around(mut text: impl Read, offset: u64) -> io::Result<Self> {
        let mut position = Position { line: 1, token: 1, is_in_token: false };
        let mut before = Vec::new();
        let mut buffer = vec![0; offset.min(BUFFER_LENGTH) as usize];
        let mut up_to_offset = text.by_ref().take(offset);
        loop {
            let length = up_to_offset.read(&mut buffer)?;
            if length == 0 {
                break;
            }
            let chunk = &buffer[..length];
            position.move_past(chunk);
            before.extend(&chunk[length.saturating_sub(CONTEXT_LENGTH)..]);
            before.drain(..before.len().saturating_sub(CONTEXT_LENGTH));
        }
        let mut after = Vec::new();
        text.take(CONTEXT_LENGTH as u64).read_to_end(&mut after)?;
        Ok(Self {
            line: position.line,
            token: position.token,
            before,
            after,
            starts_text: offset <= CONTEXT_LENGTH as u64,
        })
    }

    /// Whether `after` is known to go on to the end of the text.
    pub fn ends_text(&self) -> bool {
        self.after.len() < CONTEXT_LENGTH
    }

    /// The token that differs. It is empty if the difference is at whitespace or at the text's end.
    pub fn token_text(&self) -> &[u8] {
        self.after.split(|&byte| is_space(byte)).next().unwrap_or_default()
    }

    /// Names what the text has at the difference.
    fn description(&self) -> String {
        match self.after.first() {
            None => "the end of the output".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b' ') => "a space".into(),
            Some(b'\t') => "a tab".into(),
            Some(&byte) if is_space(byte) => byte.escape_ascii().to_string(),
            Some(_) => clip(&text_of(self.token_text()), QUOTED_WIDTH),
        }
    }
}

/// Counts lines and tokens while a text is read in chunks.
struct Position {
    line: u64,
    /// The number that the next token to start on this line will have.
    token: u64,
    is_in_token: bool,
}

impl Position {
    fn move_past(&mut self, mut chunk: &[u8]) {
        // Tokens are counted only on the last line. Earlier lines need just a fast search.
        if let Some(last_break) = memchr::memrchr(b'\n', chunk) {
            self.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            self.token = 1;
            self.is_in_token = false;
            chunk = &chunk[last_break..];
        }
        for &byte in chunk {
            let starts_token = !self.is_in_token && !is_space(byte);
            self.token += u64::from(starts_token);
            self.is_in_token = !is_space(byte);
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { expected, got, .. } = self;
        // If the output ended too soon, the place of the missing token is more use than its end.
        let ended_early = got.after.is_empty() && !expected.after.is_empty();
        let place = if ended_early { expected } else { got };
        write!(f, "line {}, token {}: ", place.line, place.token)?;
        write!(f, "expected {}, got {}", expected.description(), got.description())
    }
}
