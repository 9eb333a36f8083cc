//! What went wrong, where, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use super::{clip, path_text};

const LONGEST_QUOTED_LINE: usize = 200;

/// An error, a warning, or the reason for a verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    /// What was being done, outermost first.
    context: Vec<String>,
    /// The place that the first line starts with.
    place: Option<Box<Place>>,
    /// The place that the text is about, where the text itself names it in a form of its own.
    target: Option<Box<Place>>,
    /// One line.
    cause: String,
    details: Vec<Detail>,
    help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Detail {
    Plain(String),
    /// Set apart by a bar in the margin.
    Quoted(String),
}

/// An error with its way out.
pub fn fault(cause: impl Display, help: impl Display) -> Error {
    Diagnostic::new(cause).help(help).into()
}

/// An error in a file, with its way out.
pub fn fault_at(place: impl Into<Place>, cause: impl Display, help: impl Display) -> Error {
    Diagnostic::new(cause).at(place).help(help).into()
}

impl Diagnostic {
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), ..Self::default() }
    }

    /// From a program's own words, of which the first line is taken for the cause.
    pub fn from_lines(text: &str) -> Self {
        let text = text.trim_end();
        let (cause, rest) = text.split_once('\n').unwrap_or((text, ""));
        Self::new(cause).details(rest)
    }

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

    /// With what was being done.
    pub fn during(mut self, context: impl Display) -> Self {
        self.context.insert(0, context.to_string());
        self
    }

    pub fn details(self, lines: &str) -> Self {
        self.add(lines, Detail::Plain)
    }

    pub fn quoting(self, lines: &str) -> Self {
        self.add(lines, Detail::Quoted)
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    fn add(mut self, lines: &str, kind: fn(String) -> Detail) -> Self {
        let lines = lines.trim_ascii_end();
        if !lines.is_empty() {
            self.details.push(kind(lines.to_owned()));
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The first line.
    pub fn summary(&self) -> String {
        let place = self.place.as_deref().map(Place::to_string);
        let parts = self.context.iter().chain(&place).chain([&self.cause]);
        parts.map(String::as_str).collect::<Vec<_>>().join(": ")
    }

    /// The same message without its help, and that help.
    pub fn split_help(&self) -> (Self, Option<&str>) {
        (Self { help: None, ..self.clone() }, self.help.as_deref())
    }

    /// Passes the first line through `one_line`, and the other parts through `lines`.
    pub fn render(&self, one_line: fn(&str) -> String, lines: fn(&str) -> String) -> String {
        let mut rendered = vec![one_line(&self.summary())];
        for detail in &self.details {
            match detail {
                Detail::Plain(text) => rendered.push(lines(text)),
                Detail::Quoted(text) => rendered.extend(
                    lines(text)
                        .split('\n')
                        .map(|line| format!("  │ {}", clip(line, LONGEST_QUOTED_LINE))),
                ),
            }
        }
        rendered.extend(self.help.iter().map(|help| format!("  help: {}", lines(help))));
        rendered.join("\n")
    }
}

/// The text itself, which is not safe for a terminal.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(str::to_owned, str::to_owned))
    }
}

impl std::error::Error for Diagnostic {}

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
        Self { cause: context.pop().unwrap_or_default(), context, ..Self::default() }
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
    pub fn line(file: impl AsRef<Path>, line: usize) -> Self {
        Self { line: Some(line), ..file.into() }
    }

    pub fn column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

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
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))
    }
}

/// Names the file that an I/O error is about.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.with_context(|| path_text(path))
    }
}
