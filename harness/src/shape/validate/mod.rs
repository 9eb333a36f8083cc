//! Validates an input against a shape. Lines matter; the amount of blank space within one does not.
//!
//! The validator walks the shape and the input together, and does not backtrack: once a part has
//! matched, it stays matched. Where the shape has alternatives, it tries each in turn and takes the
//! first that matches. Where a count is not printed, it takes as many iterations as match.
//!
//! Several tries may therefore fail before the input as a whole does. The failure that got furthest
//! into the input is most likely the real one, so that is the one reported.
//!
//! A hidden (`let`) value starts as the interval of its bounds (`hidden`), and each later number or
//! condition that depends on it narrows the interval.

mod choices;
mod graphs;
mod hidden;
mod items;
mod part_log;
mod reader;
mod repetition;

use std::io::{self, BufRead};

use super::ast::{Block, Item, Line, Statement};
use super::error::ShapeError;
use super::scope::Scope;
use super::{Part, Shape};
use crate::message::clip;
use choices::ChoiceLog;
use part_log::PartLog;
use reader::{InputPosition, InputReader};

/// Something that is wrong with the input.
struct Violation {
    /// How far the input had been read.
    position: InputPosition,
    cause: String,
}

/// The result of validating one part of an input.
type Validated<T = ()> = Result<T, Violation>;

impl Shape {
    /// Validates an input. Returns the first thing that is wrong with it, as `line N: cause`, or
    /// `None` if it is valid.
    pub fn validate(&self, input: impl BufRead) -> io::Result<Option<String>> {
        let mut validator = Validator::new(self, input);
        let result = validator.whole_input(&self.body);
        match validator.input.error {
            Some(error) => Err(error),
            None => Ok(result.err()),
        }
    }

    /// Reads a valid input into its parts. The error is what [`Self::validate`] says of any other.
    pub fn parts_of(&self, input: &[u8]) -> Result<Vec<Part>, String> {
        let mut validator = Validator::new(self, input);
        validator.parts = PartLog::kept(self);
        validator.whole_input(&self.body)?;
        Ok(validator.parts.into_parts())
    }

    /// Lists the choices that make a valid input, unless some of them are hidden.
    pub(super) fn choices_in(&self, input: &[u8]) -> Option<Vec<i64>> {
        let mut validator = Validator::new(self, input);
        validator.choices = ChoiceLog::kept();
        validator.block(&self.body).ok()?;
        validator.end_of_input().ok()?;
        validator.choices.into_choices()
    }

    /// Returns the line on which each test of an input ends. Returns `None` unless the shape is one
    /// line followed by one `repeat`, and the input matches those.
    pub fn ends_of_tests(&self, input: impl BufRead) -> Option<Vec<usize>> {
        let [header @ Statement::Line(_), Statement::Repeat(tests, test)] =
            &self.body.statements[..]
        else {
            return None;
        };
        let mut validator = Validator::new(self, input);
        validator.statement(header).ok()?;
        let mut ends = Vec::new();
        let result = validator.repetition(tests, "blocks", |validator| {
            validator.block(test)?;
            ends.push(validator.input.position.line);
            Ok(())
        });
        result.ok()?;
        validator.end_of_input().ok()?;
        Some(ends)
    }
}

/// The state of validating one input.
struct Validator<'a, R> {
    input: InputReader<R>,
    scope: Scope<'a>,
    choices: ChoiceLog,
    parts: PartLog,
    /// The failure that last ended a repetition whose count is not printed. If it lies further on
    /// than the failure that follows it, it is the real one.
    repetition_ended_by: Option<Violation>,
}

impl<'a, R: BufRead> Validator<'a, R> {
    fn new(shape: &Shape, input: R) -> Self {
        Self {
            input: InputReader::new(input),
            scope: Scope::new(shape),
            choices: ChoiceLog::default(),
            parts: PartLog::default(),
            repetition_ended_by: None,
        }
    }

    /// Reads all of the input. The error is `line N: cause`.
    fn whole_input(&mut self, body: &'a Block) -> Result<(), String> {
        let result = self.block(body).and_then(|()| self.end_of_input());
        let Err(mut violation) = result else { return Ok(()) };
        if let Some(earlier) = self.repetition_ended_by.take()
            && earlier.position > violation.position
        {
            violation = earlier;
        }
        Err(format!("line {}: {}", violation.position.line, violation.cause))
    }

    fn block(&mut self, block: &'a Block) -> Validated {
        // Only the generator uses the depth.
        let mark = self.scope.enter_block(block, 0);
        for statement in &block.statements {
            self.statement(statement)?;
        }
        self.scope.leave_block(mark).map_err(|error| self.violation_of_shape(error))
    }

    fn statement(&mut self, statement: &'a Statement) -> Validated {
        let first_part = self.parts.mark();
        match statement {
            // An empty array on the last line leaves nothing that an editor would keep.
            Statement::Line(line) if self.is_empty_line(line) && self.input.has_ended() => {
                self.input.add_empty_line();
                self.start_line()?;
                self.line(line)?;
                self.parts.end_line(first_part);
                Ok(())
            }
            Statement::Line(line) => {
                self.start_line()?;
                let is_blank = self.input.rest_of_line().is_empty();
                self.line(line).map_err(|mut violation| {
                    if is_blank {
                        violation.cause += "; a shape has `\"\"` for a blank line";
                    }
                    violation
                })?;
                self.parts.end_line(first_part);
                self.end_of_line()
            }
            Statement::Hidden(line) => {
                self.choices = ChoiceLog::default();
                self.hidden_items(&line.items);
                self.condition(line)
            }
            Statement::Repeat(repetition, body) => {
                self.repetition(repetition, "blocks", |validator| validator.block(body))?;
                self.parts.describe_list(body);
                Ok(())
            }
            Statement::Choose(blocks) => self.first_match(blocks, Self::block),
            Statement::Graph(graph) => self.graph(graph),
        }
    }

    /// Returns whether a line is one array, which has no elements here.
    fn is_empty_line(&self, line: &Line) -> bool {
        let [Item::Array(array)] = &line.items[..] else { return false };
        self.bounds(&array.repetition.count).is_ok_and(|counts| counts.high == 0)
    }

    /// Calls `read`, and undoes all that it did if it fails.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Validated) -> Validated {
        let snapshot = self.scope.snapshot();
        let start = self.input.hold_position();
        let first_choice = self.choices.mark();
        let first_part = self.parts.mark();
        let result = read(self);
        self.input.release_position();
        if result.is_err() {
            self.input.position = start;
            self.scope.restore(&snapshot);
            self.choices.rewind(first_choice);
            self.parts.rewind(first_part);
        }
        result
    }

    /// Reads the first alternative that matches. If none does, the error is that of the one which
    /// got furthest, and of the earliest such one.
    fn first_match<'s, T>(
        &mut self,
        alternatives: &'s [T],
        read: impl Fn(&mut Self, &'s T) -> Validated,
    ) -> Validated {
        let mut furthest: Option<Violation> = None;
        let first_choice = self.choices.mark();
        for (index, alternative) in (0..).zip(alternatives) {
            let Err(violation) = self.attempt(|validator| read(validator, alternative)) else {
                self.choices.insert(first_choice, [index]);
                return Ok(());
            };
            if furthest.as_ref().is_none_or(|other| violation.position > other.position) {
                furthest = Some(violation);
            }
        }
        match furthest {
            Some(violation) => Err(violation),
            None => Ok(()),
        }
    }

    /// Moves to the next line of the input, which must exist.
    fn start_line(&mut self) -> Validated {
        if !self.input.next_line() {
            return self.fail("the input has ended, but the shape goes on".into());
        }
        Ok(())
    }

    /// Requires the rest of the current line to be blank.
    fn end_of_line(&self) -> Validated {
        let rest = self.input.rest_of_line();
        if !rest.is_empty() {
            return self.fail(format!("expected the end of the line, found {}", excerpt(rest)));
        }
        Ok(())
    }

    /// Requires all the remaining lines to be blank.
    fn end_of_input(&mut self) -> Validated {
        while self.input.next_line() {
            let rest = self.input.rest_of_line();
            if !rest.is_empty() {
                return self
                    .fail(format!("expected the end of the input, found {}", excerpt(rest)));
            }
        }
        Ok(())
    }

    /// Fails at the current position.
    fn fail<T>(&self, cause: String) -> Validated<T> {
        Err(self.violation(cause))
    }

    fn violation(&self, cause: String) -> Violation {
        Violation { position: self.input.position, cause }
    }

    /// Reports an error that points into the shape, such as a broken sum, as a fault of the input.
    fn violation_of_shape(&self, error: ShapeError) -> Violation {
        self.violation(format!("{} (line {} of the settings)", error.cause, error.position.line))
    }
}

/// Shortens a piece of the input for a message.
fn excerpt(text: &str) -> String {
    clip(text.trim_end(), 30)
}
