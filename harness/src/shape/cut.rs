//! The edit that shortens lists: it lowers a count, and takes the same part out of every list that
//! the count governs.

use std::ops::Range;

use super::sample::{Leaf, LeafId, List, Node};

/// The removal of `size` items from index `start` on.
pub struct Cut {
    /// The leaf that holds the count.
    pub counter: LeafId,
    /// The count before the cut.
    pub count: usize,
    pub start: usize,
    pub size: usize,
    pub kind: CutKind,
}

/// What else changes when part of a list is cut out.
#[derive(Clone, Copy, PartialEq)]
pub enum CutKind {
    /// Nothing else changes.
    Plain,
    /// Values that look like indices into the list follow the items that they point at.
    Reindexed,
    /// The removed value is added to its neighbour, which keeps the list's total.
    Merged,
}

impl Cut {
    /// Makes the cut in one node, and leaves its children to the caller.
    pub fn apply(&self, node: &mut Node) {
        match node {
            Node::Leaf(leaf) => self.apply_to_leaf(leaf),
            Node::List(list) => self.apply_to_list(list),
        }
    }

    fn apply_to_leaf(&self, leaf: &mut Leaf) {
        let start = self.start as i64;
        let size = self.size as i64;
        let is_index = leaf.bounded_by == Some(self.counter);
        if leaf.id == self.counter {
            leaf.value -= size;
        } else if self.kind == CutKind::Reindexed && is_index && leaf.value > start {
            leaf.value = (leaf.value - size).max(start);
        }
    }

    fn apply_to_list(&self, list: &mut List) {
        if let Some(vertices) = &list.vertices
            && vertices.counted_by.contains(&self.counter)
        {
            let first = vertices.first_label + self.start as i64;
            remove_vertices(&mut list.items, first, self.size as i64);
        } else if list.counted_by.contains(&self.counter) {
            self.remove_items(&mut list.items);
        }
    }

    fn remove_items(&self, items: &mut Vec<Node>) {
        let length = items.len();
        let range = self.range_in_list(length);
        let within_list = range.start.min(length)..range.end.min(length);
        let removed_value = items.drain(within_list).find_map(|item| item.value());
        if self.kind == CutKind::Merged
            && let Some(value) = removed_value
            && let Some(Node::Leaf(neighbour)) = items.get_mut(range.start.saturating_sub(1))
        {
            neighbour.value = neighbour.value.saturating_add(value);
        }
    }

    /// Returns the items to remove from a list whose length need not be the count itself.
    fn range_in_list(&self, length: usize) -> Range<usize> {
        let start = self.start;
        let end = self.start + self.size;
        let items_per_count = length.checked_div(self.count).unwrap_or(0);
        if items_per_count >= 2 {
            // The length is a multiple of the count, as in `brackets(2 * n)`.
            items_per_count * start..items_per_count * end
        } else if length + 1 == self.count && start > 0 {
            // The list lacks a first item, as a list of parents has none for the root.
            start - 1..end - 1
        } else {
            start..end
        }
    }
}

/// Removes `count` vertices from the label `first` on: drops their edges, and closes the gap in the
/// labels.
fn remove_vertices(edges: &mut Vec<Node>, first: i64, count: i64) {
    let removed = first..first + count;
    edges.retain(|edge| {
        let mut ends = edge.items().iter().take(2).filter_map(Node::value);
        !ends.any(|label| removed.contains(&label))
    });
    for edge in edges {
        let Node::List(edge) = edge else { continue };
        for end in &mut edge.items[..2] {
            if let Node::Leaf(end) = end
                && end.value >= first
            {
                end.value -= count;
            }
        }
    }
}
