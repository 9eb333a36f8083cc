//! Errors that point into the text of a shape.

use std::path::Path;

use crate::message::{Place, fault_at};

/// A line and a column in the settings file that holds the shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A syntax error in a shape, or a rule of it that could not be met.
///
/// The generator makes and discards many of these as it retries, so one becomes a full diagnostic
/// only when it is about to be reported.
#[derive(Debug)]
pub struct ShapeError {
    pub position: Position,
    pub cause: String,
    pub help: String,
}

impl Position {
    /// Makes an error that points here.
    pub fn error(self, cause: impl Into<String>, help: impl Into<String>) -> ShapeError {
        ShapeError { position: self, cause: cause.into(), help: help.into() }
    }
}

impl ShapeError {
    /// Turns the error into a diagnostic about the settings file.
    pub fn in_file(self, file: &Path) -> anyhow::Error {
        let place = Place::line(file, self.position.line).column(self.position.column);
        fault_at(place, self.cause, self.help)
    }
}
