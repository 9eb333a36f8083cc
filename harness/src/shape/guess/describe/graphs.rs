//! Recognises the rows that are a graph, and the lists that are a tree's parents.

use super::{ShapeWriter, as_numbers, extremes, observed_lines, words_in_column};
use crate::shape::graph::GraphKind;
use crate::shape::guess::layout::{Count, Cursor, Field, LineForm, parse_integer};
use crate::shape::guess::values::{self, MIN_EVIDENCE, range};

/// What the bounds of a graph's number of edges depend on.
pub struct GraphFacts {
    pub vertex_count: Field,
    pub kind: GraphKind,
}

/// The two halves of a list of parents, such as `[1..i; i in 2..=n]`.
pub struct ParentList {
    pub element: &'static str,
    pub index: String,
}

/// The first two numbers of each row in one reading of a section.
type Pairs = Vec<(i64, i64)>;

impl ShapeWriter<'_> {
    /// Recognises lists of n-1 values in which each is a vertex before the one that it belongs to.
    pub(super) fn parents(&mut self, length: Count, lists: &[Vec<i64>]) -> Option<ParentList> {
        let is_evidence = |list: &Vec<i64>| {
            list.len() >= MIN_EVIDENCE && list.iter().any(|&parent| parent != list[0])
        };
        if length.plus != -1 || !lists.iter().any(is_evidence) {
            return None;
        }
        let root =
            [1, 0].into_iter().find(|&root| lists.iter().all(|list| are_parents(list, root)))?;
        let n = self.use_count(Count::of(length.field));
        if root == 1 {
            Some(ParentList { element: "1..i", index: format!("i in 2..={n}") })
        } else {
            Some(ParentList { element: "0..i", index: format!("i in 1..{n}") })
        }
    }

    /// Recognises a list of parents that has one on each line.
    pub(super) fn parents_in_rows(
        &mut self,
        rows: Count,
        readings: &[Cursor],
    ) -> Option<ParentList> {
        let mut lists = Vec::new();
        for reading in readings {
            let values = reading.latest_lines().iter().map(|line| parse_integer(line[0]));
            lists.push(values.collect::<Option<Vec<_>>>()?);
        }
        self.parents(rows, &lists)
    }

    /// Writes a section as a graph, if each of its rows is two vertices and perhaps a weight. A
    /// tree has n-1 rows. Any other graph has m rows, after a line that starts with `n m`.
    pub(super) fn graph(
        &mut self,
        section: usize,
        rows: Count,
        readings: &[Cursor],
    ) -> Option<String> {
        let LineForm::Fields(width @ (2 | 3)) = self.layout.sections[section].form else {
            return None;
        };
        let is_tree = rows.plus == -1;
        let vertex_count = if is_tree {
            rows.field
        } else if rows.is_plain() && rows.field.column == 1 {
            Field { column: 0, ..rows.field }
        } else {
            return None;
        };
        let pairs: Vec<Pairs> = readings.iter().map(pairs_of).collect::<Option<_>>()?;
        let found = [1, 0].into_iter().find_map(|first_label| {
            let kind = common_kind(first_label, vertex_count, readings, &pairs)?;
            Some((first_label, kind))
        });
        let Some((first_label, kind)) = found else {
            return self.repeated_edges(width, vertex_count, rows, readings, &pairs);
        };
        if is_tree && kind != GraphKind::Connected {
            return None;
        }
        // Rising or opposite pairs after an array or a string are more often queries about it.
        let follows_other_data = section > rows.field.section + 1;
        let all_rise = pairs.iter().flatten().all(|(a, b)| a < b);
        if !is_tree && follows_other_data && (all_rise || kind == GraphKind::Directed) {
            return None;
        }

        let weight = if width == 3 { weight_item(readings)? } else { String::new() };
        let n = self.use_count(Count::of(vertex_count));
        let labels = if first_label == 0 { format!("0..{n}") } else { n };
        let sorted = if all_rise { "sorted " } else { "" };
        if is_tree {
            return Some(format!("{sorted}tree({labels}{weight})"));
        }
        let keyword = match kind {
            GraphKind::Directed => "digraph",
            GraphKind::Connected => "connected",
            _ => "graph",
        };
        self.edge_counts.insert(rows.field, GraphFacts { vertex_count, kind });
        Some(format!("{sorted}{keyword}({labels}, {}{weight})", self.use_count(rows)))
    }

    /// Writes rows that are each two different vertices, although some pair comes twice.
    fn repeated_edges(
        &mut self,
        width: usize,
        vertex_count: Field,
        rows: Count,
        readings: &[Cursor],
        pairs: &[Pairs],
    ) -> Option<String> {
        for (reading, pairs) in readings.iter().zip(pairs) {
            let vertices = 1..=reading.value(vertex_count)?;
            if !pairs.iter().all(|(a, b)| a != b && vertices.contains(a) && vertices.contains(b)) {
                return None;
            }
        }
        // Pairs that all rise are ranges, which are written as any other fields are.
        if pairs.iter().flatten().all(|(a, b)| a < b) {
            return None;
        }
        let weight =
            if width == 3 { weight_item(readings)?.replace(';', ",") } else { String::new() };
        let n = self.use_count(Count::of(vertex_count));
        let row = format!("a: 1..={n}, b: 1..={n}{weight} where a != b");
        Some(format!("repeat {} {{ {row} }}", self.use_count(rows)))
    }
}

/// Returns whether a list gives each vertex after the root an earlier one as its parent.
fn are_parents(list: &[i64], root: i64) -> bool {
    list.iter().zip(root + 1..).all(|(parent, child)| (root..child).contains(parent))
}

fn pairs_of(reading: &Cursor) -> Option<Pairs> {
    let mut pairs = Vec::new();
    for line in reading.latest_lines() {
        pairs.push((parse_integer(line[0])?, parse_integer(line[1])?));
    }
    Some(pairs)
}

/// Returns the strictest kind of graph that the pairs of every reading are.
fn common_kind(
    first_label: i64,
    vertex_count: Field,
    readings: &[Cursor],
    pairs: &[Pairs],
) -> Option<GraphKind> {
    let mut kinds = Vec::new();
    for (reading, pairs) in readings.iter().zip(pairs) {
        kinds.push(values::graph_kind(first_label, reading.value(vertex_count)?, pairs)?);
    }
    if kinds.contains(&GraphKind::Directed) {
        Some(GraphKind::Directed)
    } else if kinds.contains(&GraphKind::Undirected) {
        Some(GraphKind::Undirected)
    } else {
        Some(GraphKind::Connected)
    }
}

/// Writes `; low..=high` for the third column, if that holds numbers.
fn weight_item(readings: &[Cursor]) -> Option<String> {
    let words = words_in_column(&observed_lines(readings), 2);
    let (low, high) = extremes(&as_numbers(&words)?);
    Some(format!("; {}", range(low, high)))
}
