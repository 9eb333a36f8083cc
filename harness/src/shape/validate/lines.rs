//! Reads an input by lines and words, and can go back to a place that is being held.

use std::io::{self, BufRead};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Place {
    /// From 1, so it is also the index of the next line.
    pub line: usize,
    column: usize,
}

pub struct Lines<R> {
    input: R,
    /// The lines that it may still go back to, and how many came before them.
    lines: Vec<String>,
    forgotten: usize,
    pub position: Place,
    /// How many places are being held.
    pub held: usize,
    pub error: Option<io::Error>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            lines: Vec::new(),
            forgotten: 0,
            position: Place::default(),
            held: 0,
            error: None,
        }
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        if self.held == 0 {
            self.lines.drain(..(self.position.line - self.forgotten).min(self.lines.len()));
            self.forgotten = self.position.line;
        }
        self.position = Place { line: self.position.line + 1, column: 0 };
        if self.position.line > self.forgotten + self.lines.len() {
            let mut line = Vec::new();
            match self.input.read_until(b'\n', &mut line) {
                Ok(0) => return false,
                Ok(_) => self.lines.push(String::from_utf8_lossy(&line).into_owned()),
                Err(error) => {
                    self.error = Some(error);
                    return false;
                }
            }
        }
        true
    }

    fn current(&self) -> &str {
        &self.lines[self.position.line - 1 - self.forgotten]
    }

    pub fn rest(&self) -> &str {
        self.current()[self.position.column..].trim_ascii_start()
    }

    pub fn word(&mut self) -> Option<String> {
        let word = self.rest().split_ascii_whitespace().next()?.to_owned();
        self.position.column = self.current().len() - self.rest().len() + word.len();
        Some(word)
    }
}
