//! Defines [`Diagnostic`], a message that says what went wrong, where, and what to do about it.
//!
//! A diagnostic with all of its parts is laid out like this:
//!
//! ```text
//! context: file:line:column: cause
//! details
//!   │ quoted lines
//!   help: the way out
//! ```

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::{clip, path_text};

/// A quoted line is cut to this many columns.
const LONGEST_QUOTED_LINE: usize = 200;

/// An error, a warning, or the reason for a verdict. Start with [`Diagnostic::new`], and add the
/// other parts with the methods that return `Self`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    /// What was being done, outermost first.
    context: Vec<String>,
    /// The place that the first line starts with.
    place: Option<Box<Place>>,
    /// The place that the text is about, where the text itself names it in a form of its own.
    target: Option<Box<Place>>,
    /// What went wrong, in one line.
    cause: String,
    /// The blocks of lines that follow the first line.
    details: Vec<Detail>,
    /// What the user can do about it.
    help: Option<String>,
}

/// A file, and perhaps a line and a column in it. Any path converts into the place of its whole file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
}

/// A block of lines below a diagnostic's first line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Detail {
    /// Lines that are shown as they are.
    Plain(String),
    /// Lines from a file or a program, which are set apart by a bar in the margin.
    Quoted(String),
}

/// Makes an error from its cause and the help that tells the user what to do.
pub fn fault(cause: impl Display, help: impl Display) -> Error {
    Diagnostic::new(cause).help(help).into()
}

/// Makes an error as [`fault`] does, about a place in a file.
pub fn fault_at(place: impl Into<Place>, cause: impl Display, help: impl Display) -> Error {
    Diagnostic::new(cause).at(place).help(help).into()
}

impl Diagnostic {
    /// Makes a diagnostic that has only a cause, which should be one line.
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), ..Self::default() }
    }

    /// Makes a diagnostic of a program's own message. Its first line becomes the cause, and the rest
    /// the details.
    pub fn from_lines(text: &str) -> Self {
        let text = text.trim_end();
        let (cause, rest) = text.split_once('\n').unwrap_or((text, ""));
        Self::new(cause).details(rest)
    }

    /// Sets the place that the first line starts with.
    pub fn at(self, place: impl Into<Place>) -> Self {
        Self { place: Some(Box::new(place.into())), ..self }
    }

    /// Records a place for editors and scripts, and leaves the text as it is.
    pub fn pointing_to(self, place: Option<Place>) -> Self {
        Self { target: place.map(Box::new), ..self }
    }

    /// The place in the user's files that the message is about.
    pub fn place(&self) -> Option<&Place> {
        self.target.as_deref().or(self.place.as_deref())
    }

    /// Adds what was being done, in front of any context that is already there.
    pub fn during(mut self, context: impl Display) -> Self {
        self.context.insert(0, context.to_string());
        self
    }

    /// Appends lines to be shown as they are. Blank text adds nothing.
    pub fn details(self, lines: &str) -> Self {
        self.add_detail(lines, Detail::Plain)
    }

    /// Appends lines to be shown as a quotation. Blank text adds nothing.
    pub fn quoting(self, lines: &str) -> Self {
        self.add_detail(lines, Detail::Quoted)
    }

    /// Sets the advice that ends the message.
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    fn add_detail(mut self, lines: &str, kind: fn(String) -> Detail) -> Self {
        let lines = lines.trim_ascii_end();
        if !lines.is_empty() {
            self.details.push(kind(lines.to_owned()));
        }
        self
    }

    /// Whether the diagnostic says nothing at all.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The first line of the message: its context, its place and its cause.
    pub fn summary(&self) -> String {
        let mut parts = self.context.clone();
        if let Some(place) = &self.place {
            parts.push(place.to_string());
        }
        parts.push(self.cause.clone());
        parts.join(": ")
    }

    /// Returns the message without its help, and the help on its own.
    pub fn split_help(&self) -> (Self, Option<&str>) {
        (Self { help: None, ..self.clone() }, self.help.as_deref())
    }

    /// Lays out the whole message. The first line is passed through `escape_line`, and each other
    /// part, which may have several lines, through `escape_lines`.
    pub fn render(
        &self,
        escape_line: fn(&str) -> String,
        escape_lines: fn(&str) -> String,
    ) -> String {
        let mut rendered = vec![escape_line(&self.summary())];
        for detail in &self.details {
            match detail {
                Detail::Plain(text) => rendered.push(escape_lines(text)),
                Detail::Quoted(text) => {
                    for line in escape_lines(text).split('\n') {
                        rendered.push(format!("  │ {}", clip(line, LONGEST_QUOTED_LINE)));
                    }
                }
            }
        }
        if let Some(help) = &self.help {
            rendered.push(format!("  help: {}", escape_lines(help)));
        }
        rendered.join("\n")
    }
}

/// Writes the message with nothing escaped, so the result is not safe to print on a terminal.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(str::to_owned, str::to_owned))
    }
}

impl std::error::Error for Diagnostic {}

/// Flattens a chain of errors. The first diagnostic in the chain, or else the innermost error, gives
/// the cause. The errors that wrap it become its context.
impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let mut context = Vec::new();
        for link in error.chain() {
            if let Some(diagnostic) = link.downcast_ref::<Self>() {
                context.extend(diagnostic.context.iter().cloned());
                return Self { context, ..diagnostic.clone() };
            }
            context.push(link.to_string());
        }
        let cause = context.pop().unwrap_or_default();
        Self { cause, context, ..Self::default() }
    }
}

impl From<&String> for Diagnostic {
    fn from(cause: &String) -> Self {
        Self::new(cause)
    }
}

impl From<String> for Diagnostic {
    fn from(cause: String) -> Self {
        Self { cause, ..Self::default() }
    }
}

impl From<&str> for Diagnostic {
    fn from(cause: &str) -> Self {
        Self::new(cause)
    }
}

impl Place {
    /// Makes the place of a line in `file`. Lines are counted from 1.
    pub fn line(file: impl AsRef<Path>, line: usize) -> Self {
        Self { line: Some(line), ..file.into() }
    }

    /// Narrows the place to a column of its line. Columns are counted from 1.
    pub fn column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

    /// The file's path, as [`path_text`] writes it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line_number(&self) -> Option<usize> {
        self.line
    }

    /// The column, counted from 1.
    pub fn column_number(&self) -> Option<usize> {
        self.column
    }
}

impl<T: AsRef<Path>> From<T> for Place {
    fn from(file: T) -> Self {
        Self { file: path_text(file), line: None, column: None }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if let Some(column) = self.column {
            write!(f, ":{column}")?;
        }
        Ok(())
    }
}

/// Names the file that an I/O error is about, as in `fs::read(&path).at(&path)?`. The standard
/// library's errors leave it out.
pub trait At<T> {
    /// Puts `path` in front of the error's message.
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.with_context(|| path_text(path))
    }
}
