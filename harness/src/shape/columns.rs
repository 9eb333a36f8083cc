//! The columns of a shape, and how far an input goes in each.
//!
//! A *column* is all the values that one item of the shape gives: the elements of an array, or the
//! second number of each row. Every leaf of a tree of choices knows its column.

use super::Shape;
use super::ast::{Block, Item, Line, Number, NumberKind, SiteId, Statement};
use super::expr::{Expr, VariableId};
use super::sample::{Node, Sample};

/// The names that make a number the count of tests, even if each test is a single line.
const NAMES_OF_TEST_COUNTS: [&str; 5] = ["t", "tc", "tests", "cases", "testcases"];

/// The item of a shape that a choice was made for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub(super) kind: ColumnKind,
    /// The item's site. It is kept short, since an input can have millions of leaves.
    site: u32,
}

/// What the choices of a column decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnKind {
    /// The shape leaves no choice, as in `2 * n`.
    Fixed,
    Length,
    Value,
    /// Each choice is an index into a string's alphabet.
    Letter,
    /// Each choice is an index among the alternatives of a `|`.
    Alternative,
    /// Each choice is an index among the blocks of a `choose`.
    Block,
    /// Each choice is one end of an edge.
    Vertex,
    /// No leaf has this kind. It lets a style pin the second ends of edges apart from the first.
    OtherVertex,
}

/// How large an input has turned out.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// How many tests it holds, which is 1 if its shape has no count of tests.
    pub tests: u64,
    /// The greatest of its lengths, apart from the count of tests.
    pub length: u64,
    /// Every value is within `2^bits` of its simplest.
    pub bits: u32,
}

/// The least and the greatest integer that an input has in one column.
pub struct ColumnRange<'a> {
    /// The column's name, or else its text in the shape.
    pub label: &'a str,
    pub least: i64,
    pub greatest: i64,
}

impl Column {
    /// The column of a leaf that stands for nothing.
    pub(super) const FIXED: Self = Self { kind: ColumnKind::Fixed, site: u32::MAX };
    /// The column of every `choose`, which has no site.
    pub(super) const BLOCK: Self = Self { kind: ColumnKind::Block, site: 0 };

    pub(super) fn new(kind: ColumnKind, site: SiteId) -> Self {
        // A shape has at most a few thousand tokens, and so as many sites.
        Self { kind, site: site as u32 }
    }

    pub(super) fn site(self) -> SiteId {
        self.site as SiteId
    }

    /// Returns whether the column's choices decide how large an input is.
    pub fn is_length(self) -> bool {
        self.kind == ColumnKind::Length
    }

    /// Returns whether a choice can change while the input keeps its size.
    pub(super) fn is_editable(self) -> bool {
        !matches!(self.kind, ColumnKind::Fixed | ColumnKind::Length)
    }
}

impl Shape {
    /// Lists the columns that have a least and a greatest value, in the order of the shape.
    pub fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        self.body.visit(&mut |part| match part {
            Part::Number(number) if number.is_range => columns.push(self.column_of(number)),
            Part::Number(_) => {}
            Part::Choice(column) => columns.push(column),
        });
        columns
    }

    pub(super) fn column_of(&self, number: &Number) -> Column {
        match self.kind_of(number) {
            _ if !number.is_range => Column::new(ColumnKind::Fixed, number.site),
            NumberKind::Value => Column::new(ColumnKind::Value, number.site),
            NumberKind::Length | NumberKind::OuterLength => {
                Column::new(ColumnKind::Length, number.site)
            }
        }
    }

    /// Returns whether an input holds several tests, and starts with their number.
    pub fn has_tests(&self) -> bool {
        self.test_count().is_some()
    }

    /// Returns the variable that counts the tests, if the shape is that and one `repeat` of it.
    pub(super) fn test_count(&self) -> Option<VariableId> {
        let [Statement::Line(header), Statement::Repeat(tests, test)] = &self.body.statements[..]
        else {
            return None;
        };
        let [Item::Number(count)] = &header.items[..] else { return None };
        let Expr::Variable(variable) = tests.count.low else { return None };
        let name = self.variables[variable].name.to_lowercase();
        // Single lines are more often the rows of one test, such as its points.
        let are_tests = test.statements.len() > 1 || NAMES_OF_TEST_COUNTS.contains(&name.as_str());
        let is_free = count.is_range && !tests.count.is_range && !tests.order.is_constrained();
        (are_tests && is_free).then_some(variable)
    }

    /// Measures an input that this shape has made.
    pub fn extent_of(&self, sample: &Sample) -> Extent {
        let has_tests = self.has_tests();
        let mut extent = Extent { tests: 1, length: 0, bits: 0 };
        sample.choices.visit(&mut |node| {
            let Node::Leaf(leaf) = node else { return };
            match leaf.column.kind {
                ColumnKind::Length if has_tests && leaf.id == 0 => {
                    extent.tests = leaf.value.unsigned_abs();
                }
                ColumnKind::Length => extent.length = extent.length.max(leaf.value.unsigned_abs()),
                ColumnKind::Value => {
                    let distance = leaf.value.abs_diff(leaf.simplest).saturating_sub(1);
                    extent.bits = extent.bits.max(u64::BITS - distance.leading_zeros());
                }
                _ => {}
            }
        });
        extent
    }

    /// Lists the range of each column of integers that an input of this shape has values in.
    pub fn ranges_in(&self, sample: &Sample) -> Vec<ColumnRange<'_>> {
        let mut by_site: Vec<Option<(i64, i64)>> = vec![None; self.sites];
        sample.choices.visit(&mut |node| {
            if let Node::Leaf(leaf) = node
                && matches!(
                    leaf.column.kind,
                    ColumnKind::Length | ColumnKind::Value | ColumnKind::Fixed
                )
                && leaf.column != Column::FIXED
            {
                let range = by_site[leaf.column.site()].get_or_insert((leaf.value, leaf.value));
                range.0 = range.0.min(leaf.value);
                range.1 = range.1.max(leaf.value);
            }
        });
        let mut ranges = Vec::new();
        self.body.visit(&mut |part| {
            if let Part::Number(number) = part
                && number.places == 0
                && (number.is_range || is_named_constant(number))
                && let Some((least, greatest)) = by_site[number.site]
            {
                let label = match number.variables.last() {
                    Some(&variable) => &self.variables[variable].name,
                    None => &number.text,
                };
                ranges.push(ColumnRange { label, least, greatest });
            }
        });
        ranges
    }
}

/// Returns whether a number is like the -1 of `a: -1 | 1..=n`, which is one of the values of its name.
fn is_named_constant(number: &Number) -> bool {
    number.kind == NumberKind::Value
        && !number.variables.is_empty()
        && number.low.constant().is_some()
}

/// A place in a shape at which something may be chosen.
enum Part<'a> {
    Number(&'a Number),
    /// The letters of a string, or the alternatives of a `|`.
    Choice(Column),
}

impl Block {
    fn visit<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        for statement in &self.statements {
            match statement {
                Statement::Line(line) | Statement::Hidden(line) => line.visit(visit),
                Statement::Repeat(repetition, body) => {
                    visit(Part::Number(&repetition.count));
                    body.visit(visit);
                }
                Statement::Choose(blocks) => blocks.iter().for_each(|block| block.visit(visit)),
                Statement::Graph(graph) => graph.edge_items.visit(visit),
            }
        }
    }
}

impl Line {
    fn visit<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        for item in &self.items {
            item.visit(visit);
        }
    }
}

impl Item {
    fn visit<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        match self {
            Self::Word(_) => {}
            Self::Number(number) => visit(Part::Number(number)),
            Self::String(string) => {
                visit(Part::Number(&string.length));
                visit(Part::Choice(Column::new(ColumnKind::Letter, string.length.site)));
            }
            Self::Array(array) => {
                visit(Part::Number(&array.repetition.count));
                array.element.visit(visit);
            }
            Self::OneOf { alternatives, site, .. } => {
                visit(Part::Choice(Column::new(ColumnKind::Alternative, *site)));
                alternatives.iter().for_each(|alternative| alternative.visit(visit));
            }
        }
    }
}
