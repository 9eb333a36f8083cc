//! Draws the lines of a graph.

use super::{Drawn, Hint, Pen, child};
use crate::shape::graph::GraphRequest;
use crate::shape::interval::Bounds;
use crate::shape::sample::Vertices;
use crate::shape::scope::to_length;
use crate::shape::{GraphSpec, List, Node};

impl Pen<'_> {
    pub(super) fn edges(&mut self, shape: &GraphSpec, hint: Hint) -> Drawn<Node> {
        let (position, Bounds { low: first, high: last }) =
            (shape.vertices.position, self.scope.bounds(&shape.vertices)?);
        let vertices = usize::try_from(last.saturating_sub(first).saturating_add(1)).unwrap_or(0);
        let count = to_length(self.scope.bounds(&shape.repetition.count)?.low, position)?;
        let request = GraphRequest {
            kind: shape.kind,
            vertices: self.reserve(vertices, position)?,
            count: self.reserve(count, position)?,
        };
        if !request.is_possible() {
            return Err(position.error(
                format!("no such graph has {vertices} vertices and {count} edges"),
                "bound the edges, as in `m: n-1..=min(2e5, n*(n-1)/2)`",
            ));
        }
        let end = |edge, index| {
            child(Some(edge), index)
                .and_then(Node::value)
                .and_then(|label| label.checked_sub(first)?.try_into().ok())
                .unwrap_or(usize::MAX)
        };
        let wishes = match &mut self.chance {
            Some(chance) => chance.for_kind(shape.vertices.site, |rng| request.random(rng)),
            None => {
                let hints = hint.iter().flat_map(|hint| hint.items());
                hints.map(|edge| (end(edge, 0), end(edge, 1))).collect()
            }
        };
        let edges = request.fix(&wishes);
        let items = self.each(&shape.repetition, count, |pen, index| {
            let ((a, b), wish) = edges[index];
            let ends = if shape.is_sorted { [a.min(b), a.max(b)] } else { [a, b] };
            let mut nodes = Vec::new();
            for end in ends.map(|end| first + end as i64) {
                nodes.push(Node::Leaf(pen.leaf(end, first, None)));
                pen.write_number(end, 0);
            }
            if !shape.edge_items.items.is_empty() {
                nodes.push(
                    pen.line(&shape.edge_items, wish.and_then(|wish| child(child(hint, wish), 2)))?,
                );
            }
            pen.text.push(b'\n');
            Ok(pen.kept(nodes))
        })?;
        let counted_by = self.leaves_in(&shape.repetition.count.low);
        let vertices =
            Some(Vertices { first_label: first, counted_by: self.leaves_in(&shape.vertices.high) });
        Ok(Node::List(Box::new(List { items, counted_by, vertices })))
    }
}
