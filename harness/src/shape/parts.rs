//! An input as its shape sees it: values, grouped into lines, lists and graphs.

use std::ops::RangeInclusive;

use super::decimal::Decimal;

/// A piece of an input.
pub enum Part {
    Value(Value),
    /// One line, which holds values and arrays.
    Line(Vec<Part>),
    /// The elements of an array, or the blocks of a `repeat`.
    List(List),
    Graph(EdgeList),
}

/// One word of the input, with what the shape says about it.
#[derive(Default)]
pub struct Value {
    pub text: String,
    /// The word as a number, unless the shape takes it as a string or a fixed word.
    pub number: Option<Decimal>,
    /// Whether the shape takes the word as a string, and so cares for its characters.
    pub is_string: bool,
    /// The name of the value, or else that of the array which it is an element of.
    pub name: Option<String>,
    /// The least value that the shape allows a number here.
    pub least: i64,
    /// The names in a number's lower bound.
    pub low_names: Vec<String>,
    /// The names in a number's upper bound, or in that of a string's length.
    pub high_names: Vec<String>,
}

/// The iterations of an array or a `repeat`.
pub struct List {
    /// The parts of each iteration. An iteration that has read nothing is left out.
    pub iterations: Vec<Vec<Part>>,
    /// The first name in the count.
    pub counted_by: Option<String>,
    /// The name of the index, as in `i in 2..=n`.
    pub index: Option<String>,
    /// Whether the iterations are of several kinds, as those of a `choose` are.
    pub has_choices: bool,
}

/// The lines of a tree or a graph.
pub struct EdgeList {
    /// Each iteration is the two ends of an edge, and then the items that follow them.
    pub edges: List,
    pub vertices: RangeInclusive<i64>,
    /// The first name in the number of vertices.
    pub vertices_counted_by: Option<String>,
    pub is_directed: bool,
}
