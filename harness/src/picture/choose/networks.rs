//! Recognises the lists that are edges: those of a graph, pairs of vertices, and parents.

use super::Chooser;
use super::table::{Table, joined, values_in};
use crate::picture::network::{Edge, Network};
use crate::picture::number::integer;
use crate::picture::topics::Topic;
use crate::shape::EdgeList;

impl Chooser<'_> {
    /// Takes the lines that the shape calls a tree or a graph.
    pub(super) fn stated_graph(&self, graph: &EdgeList) -> Network {
        let edges = graph.edges.iterations.iter().filter_map(|parts| {
            let values = values_in(parts);
            let [from, to, rest @ ..] = &values[..] else { return None };
            Some(Edge { from: integer(from)?, to: integer(to)?, label: joined(rest) })
        });
        Network {
            name: None,
            vertices: graph.vertices.clone(),
            counted_by: graph.vertices_counted_by.clone(),
            edges: edges.collect(),
            is_directed: self.topics.are_edges_directed(Some(graph)),
            roots: Vec::new(),
            values: Vec::new(),
            value_names: Vec::new(),
            remarks: Table::of(&graph.edges).map_or(Vec::new(), |table| on_edges(&table, 2)),
        }
    }

    /// Takes rows that start with two vertices as edges.
    pub(super) fn pairs(&self, table: &Table) -> Option<Network> {
        let froms = table.integers(0)?;
        let tos = table.integers(1)?;
        let counted_by = match (table.limit(0), table.limit(1)) {
            (Some(first), Some(second)) if first == second => second,
            // Bounds that were guessed may not show it, but a graph's size is mostly its first number.
            _ if self.topics.has(Topic::Graph) => self.lone_values.first()?.name.as_deref()?,
            _ => return None,
        };
        let size = self.integer_named(counted_by)?;
        let ends = || froms.iter().chain(&tos);
        let may_be_zero = ends().any(|&end| end == 0) || table.rows[0][0].least == 0;
        let first = if may_be_zero && ends().all(|&end| end < size) { 0 } else { 1 };
        let vertices = first..=size.checked_sub(1 - first)?;
        if !ends().all(|end| vertices.contains(end)) {
            return None;
        }

        let mut remarks = on_edges(table, 2);
        if !self.topics.has(Topic::Graph) {
            remarks.insert(0, "each pair is taken as an edge".into());
        }
        let edge = |row: usize| Edge {
            from: froms[row],
            to: tos[row],
            label: joined(&table.rows[row][2..]),
        };
        Some(Network {
            name: None,
            vertices,
            counted_by: Some(counted_by.into()),
            edges: (0..froms.len()).map(edge).collect(),
            is_directed: self.topics.are_edges_directed(None),
            roots: Vec::new(),
            values: Vec::new(),
            value_names: Vec::new(),
            remarks,
        })
    }

    /// Takes a list as the parent of each vertex. The root is either left out, or has itself or no
    /// vertex as its parent.
    pub(super) fn parents(&self, table: &Table) -> Option<Network> {
        let parents = table.integers(0)?;
        let first_value = table.rows[0][0];
        let index = table.list.index.as_ref();
        let is_below_index = index.is_some_and(|index| first_value.high_names.contains(index));
        let is_so_named =
            table.name(0).is_some_and(|name| ["par", "parent", "parents"].contains(&name));
        let may_be_so_named = matches!(table.initial(0), None | Some('p'));
        let counted_by = table.list.counted_by.as_deref()?;
        let size = self.integer_named(counted_by)?;
        let lacks_root = parents.len() as i64 == size.checked_sub(1)?;
        let is_likely = is_so_named
            || (is_below_index && self.topics.allows(Topic::Tree))
            || (is_below_index && lacks_root)
            || (self.topics.has(Topic::Parents) && (lacks_root || may_be_so_named));
        if !is_likely || !(lacks_root || parents.len() as i64 == size) {
            return None;
        }

        // In `[0..i; i in 1..=n]`, the root is a vertex 0 before the n that are listed.
        let has_extra_root = !lacks_root && is_below_index && first_value.least == 0;
        let size = size + i64::from(has_extra_root);
        let lacks_root = lacks_root || has_extra_root;

        // The vertices are numbered from 1 if that makes a forest, and else from 0.
        let first_vertices: &[i64] =
            if lacks_root && first_value.least == 0 { &[0, 1] } else { &[1, 0] };
        first_vertices.iter().find_map(|&first| {
            let vertices = first..=first + size - 1;
            let mut roots = if lacks_root { vec![first] } else { Vec::new() };
            let mut edges = Vec::new();
            let children = vertices.clone().skip(roots.len());
            for ((child, &parent), row) in children.zip(&parents).zip(&table.rows) {
                if parent != child && vertices.contains(&parent) {
                    edges.push(Edge { from: parent, to: child, label: joined(&row[1..]) });
                } else if lacks_root || parent > *vertices.end() {
                    return None;
                } else {
                    roots.push(child);
                }
            }
            let mut remarks = vec!["from each vertex's parent".to_owned()];
            remarks.extend(on_edges(table, 1));
            reaches_all(&roots, &edges, first).then(|| Network {
                name: table.name(0).map(String::from),
                vertices,
                counted_by: Some(counted_by.into()),
                edges,
                is_directed: false,
                roots,
                values: Vec::new(),
                value_names: Vec::new(),
                remarks,
            })
        })
    }
}

/// Says which columns the labels of the edges are, if they have names.
fn on_edges(table: &Table, first_column: usize) -> Vec<String> {
    Vec::from_iter(table.names_from(first_column).map(|names| format!("on the edges: {names}")))
}

/// Whether each vertex is below a root. An edge leads from a parent to its child.
fn reaches_all(roots: &[i64], edges: &[Edge<i64>], first_vertex: i64) -> bool {
    let mut children = vec![Vec::new(); roots.len() + edges.len()];
    for edge in edges {
        children[(edge.from - first_vertex) as usize].push(edge.to);
    }
    let mut pending = roots.to_vec();
    let mut reached = 0;
    while let Some(vertex) = pending.pop() {
        reached += 1;
        pending.extend(&children[(vertex - first_vertex) as usize]);
    }
    reached == children.len()
}
