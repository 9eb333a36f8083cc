//! Edits an input's values a column at a time, and leaves its lengths as they are.
//!
//! A *column* is all the values that one item of the shape has given: the elements of an array, or
//! the second number of each row.

use std::collections::HashSet;

use super::sample::{LeafId, Node};

impl Node {
    /// Calls `edit` on each value that counts nothing, with a key that is the same throughout a column.
    pub fn edit_columns(&mut self, edit: &mut impl FnMut(&[usize], &mut i64)) {
        let mut counts = HashSet::new();
        self.visit(&mut |node| {
            if let Self::List(list) = node {
                counts.extend(&list.counted_by);
                counts.extend(list.vertices.iter().flat_map(|vertices| &vertices.counted_by));
            }
        });
        self.edit_below(&mut Vec::new(), &counts, edit);
    }

    fn edit_below(
        &mut self,
        key: &mut Vec<usize>,
        counts: &HashSet<LeafId>,
        edit: &mut impl FnMut(&[usize], &mut i64),
    ) {
        let list = match self {
            Self::Leaf(leaf) if counts.contains(&leaf.id) => return,
            Self::Leaf(leaf) => return edit(key, &mut leaf.value),
            Self::List(list) => list,
        };
        let is_repetition = !list.counted_by.is_empty();
        for (index, item) in list.items.iter_mut().enumerate() {
            key.push(if is_repetition { 0 } else { index });
            item.edit_below(key, counts, edit);
            key.pop();
        }
    }
}
