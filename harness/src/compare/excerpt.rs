//! The surroundings of a difference, and that difference in words.

use std::fmt;
use std::io::{self, Read};

use super::{Rules, is_space};
use crate::message::{clip, text_of};

/// How much is kept on each side of the difference.
const REACH: usize = 1024;

#[derive(Clone, Debug)]
pub struct Difference {
    pub expected: Excerpt,
    pub got: Excerpt,
    pub rules: Rules,
    pub has_as_many_lines: bool,
}

#[derive(Clone, Debug)]
pub struct Excerpt {
    /// Counted from 1, as is the token within that line.
    pub line: u64,
    pub token: u64,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub starts_text: bool,
}

impl Excerpt {
    pub fn around(mut text: impl Read, offset: u64) -> io::Result<Self> {
        let (mut line, mut token, mut in_token) = (1, 1, false);
        let mut before = Vec::new();
        let mut buffer = vec![0; offset.min(64 << 10) as usize];
        let mut head = text.by_ref().take(offset);
        while let length @ 1.. = head.read(&mut buffer)? {
            let mut chunk = &buffer[..length];
            before.extend(&chunk[length.saturating_sub(REACH)..]);
            before.drain(..before.len().saturating_sub(REACH));
            if let Some(last_break) = memchr::memrchr(b'\n', chunk) {
                line += memchr::memchr_iter(b'\n', chunk).count() as u64;
                (token, in_token, chunk) = (1, false, &chunk[last_break..]);
            }
            for &byte in chunk {
                token += u64::from(!in_token && !is_space(byte));
                in_token = !is_space(byte);
            }
        }
        let mut after = Vec::new();
        text.take(REACH as u64).read_to_end(&mut after)?;
        Ok(Self { line, token, before, after, starts_text: offset <= REACH as u64 })
    }

    /// Empty if the difference is at whitespace or at the end.
    pub fn token_text(&self) -> &[u8] {
        self.after.split(|&byte| is_space(byte)).next().unwrap_or_default()
    }

    fn description(&self) -> String {
        match self.after.first() {
            None => "the end of the output".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b' ') => "a space".into(),
            Some(b'\t') => "a tab".into(),
            Some(&byte) if is_space(byte) => byte.escape_ascii().to_string(),
            Some(_) => clip(&text_of(self.token_text()), 32),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { expected, got, .. } = self;
        let place = if got.after.is_empty() && !expected.after.is_empty() { expected } else { got };
        write!(f, "line {}, token {}: ", place.line, place.token)?;
        write!(f, "expected {}, got {}", expected.description(), got.description())
    }
}
