//! The shape of a problem's input: one description that generates inputs, checks them, and keeps
//! them valid while they shrink. `docs/shapes.md` defines the language.

mod chance;
mod decimal;
mod draw;
mod expr;
mod generate;
mod graph;
mod guess;
mod interval;
mod lexer;
mod operator;
mod parse;
#[cfg(test)]
mod properties;
mod sample;
mod scope;
pub mod shrink;
mod sort_key;
mod string_kind;
mod validate;

use std::path::PathBuf;

use anyhow::{Error, Result};

use crate::message::{Place, fault_at};
use crate::settings::Snippet;
pub use chance::Scale;
use expr::Expr;
pub use guess::guess;
pub use sample::{Leaf, List, Longest, Node, Sample};
use string_kind::StringKind;

/// The most numbers and characters in a generated input.
const MAX_VALUES: usize = 10_000_000;

pub struct Shape {
    body: Block,
    variables: Vec<Variable>,
    /// How many places there are at which something is chosen.
    sites: usize,
    file: PathBuf,
}

#[derive(Default)]
struct Block {
    statements: Vec<Statement>,
    sums: Vec<SumConstraint>,
}

enum Statement {
    Line(Line),
    /// Values that are chosen, and not printed.
    Hidden(Line),
    Repeat(Box<Repetition>, Block),
    Choose(Vec<Block>),
    Graph(Box<GraphSpec>),
}

/// Also an array's element, and what follows the ends of an edge.
#[derive(Default)]
struct Line {
    items: Vec<Item>,
    condition: Option<Condition>,
}

struct StringItem {
    string_kind: StringKind,
    length: Number,
    /// The name of its characters, which are an array of their codes.
    letters: Option<usize>,
}

struct Condition {
    test: Expr,
    /// It has a name from its own line, so drawing that again may meet it.
    uses_own_line: bool,
    position: Position,
    text: String,
}

enum Item {
    Number(Number),
    Word(String),
    String(StringItem),
    Array(Box<Array>),
    OneOf { alternatives: Vec<Item>, site: usize, text: String },
}

/// Any integer from `low` to `high`, both included.
struct Number {
    /// Its own, and those of the arrays that it is in.
    variables: Vec<usize>,
    low: Expr,
    high: Expr,
    /// It was written with two bounds.
    is_range: bool,
    /// More than 0 for a real, which is then counted in units of its last place.
    places: u32,
    /// What it is where it stands. Its names may make it more.
    kind: NumberKind,
    site: usize,
    position: Position,
    /// As it was written.
    text: String,
}

/// How often an element or a block occurs, and how the occurrences relate.
struct Repetition {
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
    repetition: Repetition,
    variables: Option<ArrayVariables>,
}

#[derive(Clone, Copy)]
struct ArrayVariables {
    elements: usize,
    total: usize,
}

/// A graph with no loop and no repeated edge. A tree is a connected one with the fewest edges.
struct GraphSpec {
    kind: graph::GraphKind,
    vertices: Number,
    repetition: Repetition,
    /// Each edge has its smaller end first.
    is_sorted: bool,
    edge_items: Line,
}

/// Bounds the total of `term` within one pass through a block.
struct SumConstraint {
    term: Expr,
    limit: Expr,
    is_exact: bool,
    places: u32,
    /// The name that is read last, and so completes a term.
    last_variable: usize,
    position: Position,
    text: String,
}

struct Variable {
    text: String,
    kind: NumberKind,
    /// The most that its product with another length may be.
    max_product: Option<i128>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NumberKind {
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
struct ShapeError {
    position: Position,
    cause: String,
    help: String,
}

impl Array {
    /// The element, if all are drawn alike and so can change places.
    fn interchangeable_element(&self) -> Option<&Number> {
        match (&self.element.items[..], &self.element.condition, &self.repetition.index) {
            ([Item::Number(number)], None, None) => Some(number),
            _ => None,
        }
    }
}

impl Position {
    fn error(self, cause: impl Into<String>, help: impl Into<String>) -> ShapeError {
        ShapeError { position: self, cause: cause.into(), help: help.into() }
    }
}

impl ShapeError {
    fn in_file(self, file: &std::path::Path) -> Error {
        fault_at(
            Place::line(file, self.position.line).column(self.position.column),
            self.cause,
            self.help,
        )
    }
}

impl Shape {
    pub fn parse(snippet: &Snippet) -> Result<Self> {
        parse::shape(snippet).map_err(|error| error.in_file(&snippet.file))
    }

    pub fn name_of(&self, longest: Longest) -> &str {
        longest.name.map_or("length", |name| &self.variables[name].text)
    }

    fn kind_of(&self, number: &Number) -> NumberKind {
        number
            .variables
            .iter()
            .map(|&name| self.variables[name].kind)
            .fold(number.kind, NumberKind::max)
    }
}
