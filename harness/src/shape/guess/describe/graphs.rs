//! Recognises the rows that are a graph, and the arrays that are a tree's parents.

use super::{Found, Writer, column, numbers};
use crate::shape::graph::GraphKind;
use crate::shape::guess::outline::{Count, Cursor, Field, Form, Line, integer};
use crate::shape::guess::values::{self, ENOUGH, interval, range};

impl<'s> Writer<'s> {
    /// The range of a parent and that of its index, if each list of n-1 values points backwards.
    pub(super) fn parents(
        &mut self,
        count: Count,
        lists: &[Vec<i64>],
    ) -> Option<(&'static str, String)> {
        let point_back = |first: i64| {
            lists.iter().all(|list| {
                list.iter().zip(first..).all(|(parent, last)| (first..=last).contains(parent))
            })
        };
        let is_shown = lists
            .iter()
            .any(|list| list.len() >= ENOUGH && list.iter().any(|&parent| parent != list[0]));
        let first =
            [1, 0].into_iter().find(|&first| count.plus == -1 && is_shown && point_back(first))?;
        let n = self.count(Count::of(count.field));
        Some(if first == 1 {
            ("1..i", format!("i in 2..={n}"))
        } else {
            ("0..i", format!("i in 1..{n}"))
        })
    }

    /// Rows of two vertices and perhaps a weight.
    pub(super) fn graph(
        &mut self,
        step: usize,
        count: Count,
        readings: &[Cursor],
        lines: &[Found<'s, &'s Line<'s>>],
    ) -> Option<String> {
        let Form::Fields(width @ (2 | 3)) = self.outline.steps[step].form else { return None };
        let is_tree = count.plus == -1;
        let vertices = match is_tree {
            true => count.field,
            false => Field { column: 0, ..count.field },
        };
        let is_edge_count = count == Count::of(Field { column: 1, ..count.field });
        (is_tree || is_edge_count).then_some(())?;
        let pair = |line: &Line| integer(line[0]).zip(integer(line[1]));
        let kinds = |first: i64| {
            let kind = |at: &Cursor| {
                let pairs: Vec<_> = at.lines().iter().map(pair).collect::<Option<_>>()?;
                values::edges(first, at.value(vertices)?, &pairs)
            };
            readings.iter().map(kind).collect::<Option<Vec<_>>>().map(|kinds| (first, kinds))
        };
        let (first, kinds) = kinds(1).or_else(|| kinds(0))?;
        let is_connected = kinds.iter().all(|&kind| kind == GraphKind::Connected);
        // Rising or opposite pairs after an array or a string are more often queries about it.
        let are_ranges = step > count.field.step + 1
            && (kinds.contains(&GraphKind::Directed)
                || lines.iter().all(|(line, _)| pair(line).is_some_and(|(a, b)| a < b)));
        (if is_tree { is_connected } else { !are_ranges }).then_some(())?;

        let weight = match width {
            2 => String::new(),
            _ => {
                let (low, high) =
                    interval(numbers(&column(lines, 2))?.iter().map(|&(value, _)| value));
                format!("; {}", range(low, high))
            }
        };
        let n = self.count(Count::of(vertices));
        let labels = if first == 0 { format!("0..{n}") } else { n };
        if is_tree {
            return Some(format!("tree({labels}{weight})"));
        }
        let (word, kind) = match kinds.contains(&GraphKind::Directed) {
            true => ("digraph", GraphKind::Directed),
            false if is_connected => ("connected", GraphKind::Connected),
            false => ("graph", GraphKind::Undirected),
        };
        self.graphs.insert(count.field, (vertices, kind));
        Some(format!("{word}({labels}, {}{weight})", self.count(count)))
    }
}
