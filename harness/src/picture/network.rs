//! Vertices and edges: what trees and graphs have in common. Each component is drawn by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::canvas::Canvas;
use super::text::Font;
use super::{Figure, TooLarge, graph, named, tree};
use crate::units::count;

const MOST_TREE_VERTICES: usize = 200;
const MOST_GRAPH_VERTICES: usize = 60;
const MOST_GRAPH_EDGES: usize = 150;
/// Where there are more vertices than this, those with no edge are only counted.
const MOST_WITH_ISOLATED: usize = 60;
/// Components stand side by side up to this width, or that of the widest.
const ROW_WIDTH: f64 = 440.0;

pub struct Network {
    pub name: Option<String>,
    pub vertices: RangeInclusive<i64>,
    /// The name of the number of vertices.
    pub counted_by: Option<String>,
    pub edges: Vec<Edge<i64>>,
    pub is_directed: bool,
    /// The roots, if the input gives them. Any other tree hangs from its lowest vertex.
    pub roots: Vec<i64>,
    /// The lists that have a value for each vertex.
    pub values: Vec<Vec<String>>,
    /// What those lists are called.
    pub value_names: Vec<String>,
    pub remarks: Vec<String>,
}

pub struct Edge<Vertex> {
    pub from: Vertex,
    pub to: Vertex,
    /// What the edge carries. It is empty if that is nothing.
    pub label: String,
}

/// A connected part of a network, whose vertices are counted from 0. A tree's root is the first.
pub struct Component {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge<usize>>,
    pub is_directed: bool,
    /// The radius of each vertex.
    pub radius: f64,
}

pub struct Vertex {
    pub name: String,
    /// The values beside the vertex. It is empty if there are none.
    pub label: String,
}

impl Network {
    pub fn vertex_count(&self) -> usize {
        let span = i128::from(*self.vertices.end()) - i128::from(*self.vertices.start());
        usize::try_from((span + 1).max(0)).unwrap_or(usize::MAX)
    }

    pub fn draw(&self) -> Result<Figure, TooLarge> {
        let shown: BTreeSet<i64> = if self.vertex_count() <= MOST_WITH_ISOLATED {
            self.vertices.clone().collect()
        } else {
            self.edges.iter().flat_map(|edge| [edge.from, edge.to]).collect()
        };
        TooLarge::check(shown.len(), MOST_TREE_VERTICES, "vertices")?;
        let components = self.components(&shown);
        let is_forest = components.iter().all(Component::is_tree);
        if !is_forest {
            TooLarge::check(shown.len(), MOST_GRAPH_VERTICES, "vertices in a graph")?;
            TooLarge::check(self.edges.len(), MOST_GRAPH_EDGES, "edges")?;
        }

        let vertices = match self.vertex_count() {
            1 => "1 vertex".into(),
            amount => format!("{amount} vertices"),
        };
        let edges = count(self.edges.len(), "edge");
        let is_tree = is_forest && self.edges.len() + 1 == self.vertex_count();
        let is_layered = is_tree || (is_forest && !self.roots.is_empty());
        let caption = match (is_layered, self.is_directed) {
            (true, _) if is_tree => format!("tree of {vertices}"),
            (true, _) => format!("forest of {vertices}"),
            (false, true) => format!("directed graph: {vertices}, {edges}"),
            (false, false) => format!("graph: {vertices}, {edges}"),
        };
        let mut remarks = self.remarks.clone();
        if !self.values.is_empty() {
            remarks.push(format!("beside the vertices: {}", self.value_names.join(", ")));
        }
        if shown.len() < self.vertex_count() {
            remarks.push(format!("not drawn: {} with no edge", self.vertex_count() - shown.len()));
        }

        let draw =
            if is_layered || shown.len() > MOST_GRAPH_VERTICES { tree::draw } else { graph::draw };
        let canvases: Vec<_> = components.iter().map(draw).collect();
        let width = canvases.iter().map(|canvas| canvas.size().x).fold(ROW_WIDTH, f64::max);
        let canvas = Canvas::in_rows(canvases, width, 24.0);
        Ok(Figure { caption: named(self.name.as_deref(), caption), remarks, canvas })
    }

    /// Splits the vertices that are shown into components. Lone vertices come last.
    fn components(&self, shown: &BTreeSet<i64>) -> Vec<Component> {
        let mut neighbours: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
        for edge in &self.edges {
            neighbours.entry(edge.from).or_default().push(edge.to);
            neighbours.entry(edge.to).or_default().push(edge.from);
        }
        let widest_name = Font::CONTENT.widest(shown.iter().map(i64::to_string));
        let radius = (widest_name / 2.0 + 5.0).max(14.0).ceil();

        let mut unseen = shown.clone();
        let mut components = Vec::new();
        for start in self.roots.iter().chain(shown) {
            let mut members = Vec::new();
            let mut pending = vec![*start];
            while let Some(vertex) = pending.pop() {
                if unseen.remove(&vertex) {
                    members.push(vertex);
                    pending.extend(neighbours.get(&vertex).into_iter().flatten());
                }
            }
            if let [_, others @ ..] = &mut members[..] {
                others.sort_unstable();
                components.push(self.component(&members, radius));
            }
        }
        components.sort_by_key(|component| component.edges.is_empty());
        components
    }

    fn component(&self, members: &[i64], radius: f64) -> Component {
        let index_of: BTreeMap<i64, usize> = members.iter().copied().zip(0..).collect();
        let edges = self.edges.iter().filter_map(|edge| {
            let from = *index_of.get(&edge.from)?;
            Some(Edge { from, to: index_of[&edge.to], label: edge.label.clone() })
        });
        let vertices = members.iter().map(|&vertex| {
            let position = vertex.abs_diff(*self.vertices.start()) as usize;
            let values: Vec<_> = self.values.iter().map(|list| list[position].as_str()).collect();
            Vertex { name: vertex.to_string(), label: values.join(", ") }
        });
        Component {
            vertices: vertices.collect(),
            edges: edges.collect(),
            is_directed: self.is_directed,
            radius,
        }
    }
}

impl Component {
    /// Whether the component can be drawn as a tree, which has no arrows.
    fn is_tree(&self) -> bool {
        !self.is_directed && self.edges.len() + 1 == self.vertices.len()
    }
}
