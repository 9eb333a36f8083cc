//! Input shapes: a small language that describes a problem's input. `docs/shapes.md` defines it.
//!
//! One description serves several jobs:
//!
//! - `parse` turns its text into the syntax tree in `ast`.
//! - `generate` walks the tree to write an input, and records each choice that it makes.
//! - `validate` walks the tree to read an input, and reports the first rule that is broken. It can
//!   also return what it has read, as `parts`.
//! - `shrink` edits the recorded choices, and has the generator make a valid input of them.
//! - `mutate` edits them too, to make an input that is nearly the same as another.
//! - `guess` works the other way round: it writes a shape that fits some sample inputs.
//!
//! The generator and the validator are separate interpreters, so each is a test of the other.
//! Both keep their variables and running totals in a `Scope`.

mod array_values;
mod ast;
mod bisect;
mod columns;
mod cut;
mod decimal;
mod error;
mod expr;
mod generate;
mod graph;
mod guess;
mod interval;
mod mutate;
mod operator;
mod outline;
mod parse;
mod parts;
#[cfg(test)]
mod properties;
mod sample;
mod scope;
mod seen_keys;
pub mod shrink;
mod size;
mod sort_key;
mod string_kind;
mod validate;

use std::path::PathBuf;

use anyhow::Result;

use crate::settings::Snippet;
use ast::{Block, Number, NumberKind, Variable};
pub use columns::{Column, Extent};
pub use decimal::{Decimal, MAX_PLACES};
pub use generate::{Pattern, Slot, Style};
pub use guess::{Reach, guess};
pub use outline::{Outline, Pair};
pub use parts::{EdgeList, List, Part, Value};
pub use sample::{Longest, Sample};
pub use size::InputSize;

/// The most numbers and characters in a generated input.
const MAX_VALUES: usize = 10_000_000;

/// A parsed shape, which can generate inputs and validate them.
pub struct Shape {
    body: Block,
    /// Every variable of the shape. A `VariableId` is an index into this.
    variables: Vec<Variable>,
    /// How many `SiteId`s the parser gave out.
    sites: usize,
    /// The settings file that holds the shape, which errors point into.
    file: PathBuf,
}

impl Shape {
    /// Parses the shape in a settings file. An error names the line and column in that file.
    pub fn parse(snippet: &Snippet) -> Result<Self> {
        parse::shape(snippet).map_err(|error| error.in_file(&snippet.file))
    }

    /// Returns the name of an input's longest length, or "length" if the shape gives it none.
    pub fn name_of(&self, longest: Longest) -> &str {
        match longest.variable {
            Some(variable) => &self.variables[variable].name,
            None => "length",
        }
    }

    /// Returns the strongest kind among a number's own and those of its variables. The number in
    /// `n: 1..=9` is a plain value where it stands, but a length if `[0; n]` follows.
    fn kind_of(&self, number: &Number) -> NumberKind {
        let mut kind = number.kind;
        for &variable in &number.variables {
            kind = kind.max(self.variables[variable].kind);
        }
        kind
    }
}
