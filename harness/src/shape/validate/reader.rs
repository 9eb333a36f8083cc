//! Reads an input by lines and words.
//!
//! An input may be very large, so a line is normally dropped as soon as the next is read. While the
//! validator tries something that may fail, it holds its position, and lines are kept so that it
//! can go back.

use std::collections::VecDeque;
use std::io::{self, BufRead};

/// How far an input has been read. A later position compares as greater.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct InputPosition {
    /// The number of the current line, from 1. It is 0 before the first line is read.
    pub line: usize,
    /// How many bytes of that line have been read.
    column: usize,
}

/// A stream of lines that can go back to a position which is being held.
pub struct InputReader<R> {
    input: R,
    /// The lines that may still be needed.
    buffer: VecDeque<String>,
    /// How many lines came before those in the buffer.
    dropped_lines: usize,
    /// The current position. It may be set back to one that was held until now.
    pub position: InputPosition,
    held_positions: usize,
    /// The error that reading met, if any. Until it is reported, it looks like the end of the
    /// input.
    pub error: Option<io::Error>,
}

impl<R: BufRead> InputReader<R> {
    /// Makes a reader that stands before the first line.
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: VecDeque::new(),
            dropped_lines: 0,
            position: InputPosition::default(),
            held_positions: 0,
            error: None,
        }
    }

    /// Returns the current position, and keeps every line from here on until `release_position`.
    pub fn hold_position(&mut self) -> InputPosition {
        self.held_positions += 1;
        self.position
    }

    /// Ends the latest `hold_position`.
    pub fn release_position(&mut self) {
        self.held_positions -= 1;
    }

    /// Moves to the start of the next line, and returns whether there is one.
    pub fn next_line(&mut self) -> bool {
        if self.held_positions == 0 {
            let finished_lines = (self.position.line - self.dropped_lines).min(self.buffer.len());
            self.buffer.drain(..finished_lines);
            self.dropped_lines = self.position.line;
        }
        self.position = InputPosition { line: self.position.line + 1, column: 0 };
        let is_buffered = self.position.line <= self.dropped_lines + self.buffer.len();
        is_buffered || self.read_line()
    }

    /// Returns whether there is no line after the current one.
    pub fn has_ended(&mut self) -> bool {
        self.position.line >= self.dropped_lines + self.buffer.len() && !self.read_line()
    }

    /// Makes the input, which must have ended, one empty line longer.
    pub fn add_empty_line(&mut self) {
        self.buffer.push_back(String::new());
    }

    /// Adds a line to the buffer, and returns whether there was one to read.
    fn read_line(&mut self) -> bool {
        let mut line = Vec::new();
        match self.input.read_until(b'\n', &mut line) {
            Ok(0) => false,
            Ok(_) => {
                self.buffer.push_back(String::from_utf8_lossy(&line).into_owned());
                true
            }
            Err(error) => {
                self.error = Some(error);
                false
            }
        }
    }

    fn current_line(&self) -> &str {
        &self.buffer[self.position.line - 1 - self.dropped_lines]
    }

    /// Returns the current line from its next word on. It is empty if no word is left.
    pub fn rest_of_line(&self) -> &str {
        self.current_line()[self.position.column..].trim_ascii_start()
    }

    /// Reads the next word of the current line.
    pub fn next_word(&mut self) -> Option<String> {
        let rest = self.rest_of_line();
        let word = rest.split_ascii_whitespace().next()?.to_owned();
        let start = self.current_line().len() - rest.len();
        self.position.column = start + word.len();
        Some(word)
    }
}
