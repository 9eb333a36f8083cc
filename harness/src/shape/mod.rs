//! The shape of a problem's input: one description that generates inputs, checks them, and keeps
//! them valid while they shrink. `docs/shapes.md` defines the language.

mod chance;
mod check;
mod decimal;
mod draw;
mod edges;
mod expr;
mod generate;
mod guess;
mod lexer;
mod order;
mod parse;
#[cfg(test)]
mod properties;
mod sample;
mod scope;
pub mod shrink;
mod span;
mod spelling;

use std::path::PathBuf;

use anyhow::{Error, Result};

use crate::message::{Place, fault_at};
use crate::settings::Snippet;
pub use chance::Scale;
use expr::Expr;
pub use guess::guess;
pub use sample::{Leaf, List, Longest, Node, Sample};
use spelling::Spelling;

/// The most numbers and characters in a generated input.
const MOST_VALUES: usize = 10_000_000;

pub struct Shape {
    body: Block,
    names: Vec<Name>,
    /// How many places there are at which something is chosen.
    sites: usize,
    file: PathBuf,
}

#[derive(Default)]
struct Block {
    statements: Vec<Statement>,
    sums: Vec<Sum>,
}

enum Statement {
    Line(Line),
    /// Values that are chosen, and not printed.
    Hidden(Line),
    Repeat(Box<Passes>, Block),
    Choose(Vec<Block>),
    Edges(Box<Edges>),
}

/// Also an array's element, and what follows the ends of an edge.
#[derive(Default)]
struct Line {
    items: Vec<Item>,
    condition: Option<Condition>,
}

struct Text {
    spelling: Spelling,
    length: Number,
    /// The name of its characters, which are an array of their codes.
    letters: Option<usize>,
}

struct Condition {
    test: Expr,
    /// It has a name from its own line, so drawing that again may meet it.
    is_about_line: bool,
    place: Position,
    text: String,
}

enum Item {
    Number(Number),
    Word(String),
    Text(Text),
    Array(Box<Array>),
    Either { alternatives: Vec<Item>, site: usize, text: String },
}

/// Any integer from `low` to `high`, both included.
struct Number {
    /// Its own, and those of the arrays that it is in.
    names: Vec<usize>,
    low: Expr,
    high: Expr,
    /// It was written with two bounds.
    is_range: bool,
    /// More than 0 for a real, which is then counted in units of its last place.
    places: u32,
    /// What it is where it stands. Its names may make it more.
    role: Role,
    site: usize,
    place: Position,
    /// As it was written.
    text: String,
}

/// How often an element or a block occurs, and how the occurrences relate.
struct Passes {
    count: Number,
    /// The name that numbers the passes, and its first value.
    index: Option<(usize, Expr)>,
    order: Order,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Order {
    is_sorted: bool,
    is_distinct: bool,
}

struct Array {
    element: Line,
    passes: Passes,
    names: Option<ArrayNames>,
}

#[derive(Clone, Copy)]
struct ArrayNames {
    elements: usize,
    total: usize,
}

/// A graph with no loop and no repeated edge. A tree is a connected one with the fewest edges.
struct Edges {
    kind: edges::Kind,
    vertices: Number,
    passes: Passes,
    /// Each edge has its smaller end first.
    is_sorted: bool,
    label: Line,
}

/// Bounds the total of `term` within one pass through a block.
struct Sum {
    term: Expr,
    limit: Expr,
    is_exact: bool,
    places: u32,
    /// The name that is read last, and so completes a term.
    trigger: usize,
    place: Position,
    text: String,
}

struct Name {
    text: String,
    role: Role,
    /// The most that its product with another length may be.
    area: Option<i128>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Value,
    /// It sets how long something is.
    Length,
    /// It sets how many there are of things that have lengths of their own.
    OuterLength,
}

/// In the settings file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Position {
    line: usize,
    column: usize,
}

/// Something that the shape gets wrong or cannot do.
#[derive(Debug)]
struct Mistake {
    place: Position,
    cause: String,
    help: String,
}

impl Array {
    /// The element, if all are drawn alike and so can change places.
    fn plain(&self) -> Option<&Number> {
        match (&self.element.items[..], &self.element.condition, &self.passes.index) {
            ([Item::Number(number)], None, None) => Some(number),
            _ => None,
        }
    }
}

impl Position {
    fn mistake(self, cause: impl Into<String>, help: impl Into<String>) -> Mistake {
        Mistake { place: self, cause: cause.into(), help: help.into() }
    }
}

impl Mistake {
    fn in_file(self, file: &std::path::Path) -> Error {
        fault_at(
            Place::line(file, self.place.line).column(self.place.column),
            self.cause,
            self.help,
        )
    }
}

impl Shape {
    pub fn parse(snippet: &Snippet) -> Result<Self> {
        parse::shape(snippet).map_err(|mistake| mistake.in_file(&snippet.file))
    }

    pub fn name_of(&self, longest: Longest) -> &str {
        longest.name.map_or("length", |name| &self.names[name].text)
    }

    fn role_of(&self, number: &Number) -> Role {
        number.names.iter().map(|&name| self.names[name].role).fold(number.role, Role::max)
    }
}
