//! Checks an input against a shape. Lines matter; the amount of blank space within one does not.
//!
//! A hidden value starts as the span of its bounds, which everything that depends on it narrows.

mod items;
mod lines;
mod repetition;

use std::io::{self, BufRead};

use super::scope::Scope;
use super::{Block, Shape, ShapeError, Statement};
use crate::message::clip;
use lines::{Lines, Place};

/// Where the input was left, and what is wrong there.
struct Violation(Place, String);

type Checked<T = ()> = Result<T, Violation>;

impl Shape {
    /// What the input breaks, if anything.
    pub fn check(&self, input: impl BufRead) -> io::Result<Option<String>> {
        let mut reader = Reader::new(self, input);
        let violation = reader.block(&self.body).and_then(|()| reader.end()).err();
        let violation = violation.map(|violation| match reader.stopped_by.take() {
            Some(earlier) if earlier.0 > violation.0 => earlier,
            _ => violation,
        });
        let complaint =
            violation.map(|Violation(position, cause)| format!("line {}: {cause}", position.line));
        reader.lines.error.map_or(Ok(complaint), Err)
    }

    /// If the input is one line and then so many tests: the line on which each of those ends.
    pub fn ends_of_tests(&self, input: impl BufRead) -> Option<Vec<usize>> {
        let [first @ Statement::Line(_), Statement::Repeat(repetition, test)] =
            &self.body.statements[..]
        else {
            return None;
        };
        let (mut reader, mut ends) = (Reader::new(self, input), Vec::new());
        reader.statement(first).ok()?;
        let read = reader.repetition(repetition, "blocks", |reader| {
            reader.block(test).map(|()| ends.push(reader.lines.position.line))
        });
        read.and_then(|()| reader.end()).ok().map(|()| ends)
    }
}

struct Reader<'a, R> {
    lines: Lines<R>,
    scope: Scope<'a>,
    /// What last ended a run of unknown length. If it was found further on than the failure that
    /// follows, it is the real one.
    stopped_by: Option<Violation>,
}

impl<'a, R: BufRead> Reader<'a, R> {
    fn new(shape: &Shape, input: R) -> Self {
        Self { lines: Lines::new(input), scope: Scope::new(shape), stopped_by: None }
    }

    fn block(&mut self, block: &'a Block) -> Checked {
        let entered = self.scope.enter_block(block, 0);
        block.statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.scope.leave_block(entered).map_err(|error| self.broken(error))
    }

    fn statement(&mut self, statement: &'a Statement) -> Checked {
        match statement {
            Statement::Line(line) => self.whole_line(|reader| reader.line(line)),
            Statement::Hidden(line) => {
                self.suppose(&line.items);
                self.condition(line)
            }
            Statement::Repeat(repetition, body) => {
                self.repetition(repetition, "blocks", |reader| reader.block(body))
            }
            Statement::Choose(choices) => self.first_that_fits(choices, Self::block),
            Statement::Graph(edges) => self.edges(edges),
        }
    }

    /// Leaves everything as it was, if it fails.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let (position, saved) = (self.lines.position, self.scope.snapshot());
        self.lines.held += 1;
        let checked = read(self);
        self.lines.held -= 1;
        if checked.is_err() {
            self.lines.position = position;
            self.scope.restore(&saved);
        }
        checked
    }

    /// If none does, the complaint of the one that got furthest.
    fn first_that_fits<'c, T>(
        &mut self,
        choices: &'c [T],
        read: impl Fn(&mut Self, &'c T) -> Checked,
    ) -> Checked {
        let mut furthest: Option<Violation> = None;
        for choice in choices {
            let Err(violation) = self.attempt(|reader| read(reader, choice)) else { return Ok(()) };
            furthest = furthest.filter(|furthest| furthest.0 >= violation.0).or(Some(violation));
        }
        furthest.map_or(Ok(()), Err)
    }

    fn whole_line(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let exists = self.lines.advance();
        self.require(exists, || "the input has ended, but the shape goes on".into())?;
        read(self)?;
        self.require_nothing_left("line")
    }

    fn end(&mut self) -> Checked {
        while self.lines.advance() {
            self.require_nothing_left("input")?;
        }
        Ok(())
    }

    fn require_nothing_left(&self, whole: &str) -> Checked {
        let rest = self.lines.rest();
        self.require(rest.is_empty(), || {
            format!("expected the end of the {whole}, found {}", short(rest))
        })
    }

    fn require(&self, holds: bool, cause: impl FnOnce() -> String) -> Checked {
        if holds { Ok(()) } else { Err(self.violation(cause())) }
    }

    fn violation(&self, cause: String) -> Violation {
        Violation(self.lines.position, cause)
    }

    fn broken(&self, error: ShapeError) -> Violation {
        self.violation(format!("{} (line {} of the settings)", error.cause, error.position.line))
    }
}

fn short(text: &str) -> String {
    clip(text.trim_end(), 30)
}
