//! Makes an input that is nearly the same as another.
//!
//! Random inputs hardly ever have a rare answer such as "Yes", but the neighbours of one that has it
//! often do. As in shrinking, each edit works on the tree of choices, and the generator then makes a
//! valid input of that.

use fastrand::Rng;

use super::Shape;
use super::columns::{Column, ColumnKind};
use super::cut::{Cut, CutKind};
use super::sample::{Leaf, LeafId, List, Node, Sample};
use crate::process::Cancel;

/// The most edits that one mutation makes.
const MOST_EDITS: usize = 3;

impl Shape {
    /// Changes an input a little. The values that it takes in come from `donor`, a random input, or
    /// are at or next to one of the `constants`.
    pub fn mutate(
        &self,
        parent: &Sample,
        donor: &Sample,
        constants: &[i64],
        rng: &mut Rng,
        cancel: &Cancel,
    ) -> Option<Sample> {
        let edits = if rng.bool() { 1 } else { rng.usize(1..=MOST_EDITS) };
        let mut child = parent.clone();
        for _ in 0..edits {
            let mut mutation =
                Mutation { choices: child.choices, donor: &donor.choices, constants, rng };
            mutation.edit();
            // Each edit has to start from a valid tree, whose leaves are numbered in order.
            child = self.regenerate(&mutation.choices, cancel)?;
        }
        Some(child)
    }

    /// Passes each integer of an input that is no length through `change`, and makes the valid input
    /// that is nearest to the result.
    pub fn with_values(
        &self,
        input: &Sample,
        cancel: &Cancel,
        mut change: impl FnMut(i64) -> i64,
    ) -> Option<Sample> {
        let mut hints = input.choices.clone();
        edit_leaves(&mut hints, |leaf| {
            if leaf.column.kind == ColumnKind::Value {
                leaf.value = change(leaf.value);
            }
        });
        self.regenerate(&hints, cancel)
    }
}

/// One edit of a tree. An edit that finds nothing to work on leaves the tree as it is.
struct Mutation<'a> {
    choices: Node,
    donor: &'a Node,
    constants: &'a [i64],
    rng: &'a mut Rng,
}

impl Mutation<'_> {
    fn edit(&mut self) -> Option<()> {
        match self.rng.u8(..13) {
            0..=4 => self.change_one_value(),
            5 => self.move_amount(),
            6 => self.change_column(),
            7 | 8 => self.rearrange_list(),
            9 | 10 => self.repeat_items(),
            11 => self.remove_items(),
            _ => self.copy_column(),
        }
    }

    fn editable_leaf(&mut self) -> Option<Leaf> {
        let mut leaves = self.choices.leaves();
        leaves.retain(|leaf| leaf.column.is_editable());
        self.rng.choice(leaves)
    }

    fn set(&mut self, id: LeafId, value: i64) {
        edit_leaves(&mut self.choices, |leaf| {
            if leaf.id == id {
                leaf.value = value;
            }
        });
    }

    /// Puts one value next to where it was, at a bound, or level with another value.
    fn change_one_value(&mut self) -> Option<()> {
        let leaf = self.editable_leaf()?;
        let value = match self.rng.u8(..10) {
            0 | 1 => leaf.value.saturating_add(1),
            2 | 3 => leaf.value.saturating_sub(1),
            // The generator moves a hint to the nearest value that the shape allows.
            4 => self.rng.choice([i64::MIN, i64::MAX])?,
            5 => self.editable_leaf()?.value,
            6 => leaf_in(&self.choices, leaf.column, self.rng)?.value,
            7 | 8 if leaf.column.kind == ColumnKind::Value => {
                self.rng.choice(self.constants)?.saturating_add(self.rng.i64(-1..=1))
            }
            _ => leaf_in(self.donor, leaf.column, self.rng)?.value,
        };
        self.set(leaf.id, value);
        Some(())
    }

    /// Takes a little from one value and gives it to another of its column, which keeps their total.
    fn move_amount(&mut self) -> Option<()> {
        let from = self.editable_leaf()?;
        let to = leaf_in(&self.choices, from.column, self.rng)?;
        let amount = self.rng.i64(1..=2);
        self.set(from.id, from.value.saturating_sub(amount));
        self.set(to.id, to.value.saturating_add(amount));
        Some(())
    }

    /// Shifts or scales one column or all the values, which keeps their order and their equalities.
    fn change_column(&mut self) -> Option<()> {
        let chosen = self.editable_leaf()?;
        let target = leaf_in(self.donor, chosen.column, self.rng)?.value;
        let takes_all_values = self.rng.bool();
        let (factor, offset) = match target.checked_div(chosen.value) {
            Some(factor) if self.rng.bool() => (factor, 0),
            _ => (1, target.saturating_sub(chosen.value)),
        };
        edit_leaves(&mut self.choices, |leaf| {
            let is_value = leaf.column.kind == ColumnKind::Value;
            if leaf.column == chosen.column || (takes_all_values && is_value) {
                leaf.value = leaf.value.saturating_mul(factor).saturating_add(offset);
            }
        });
        Some(())
    }

    /// Gives one column the values of another, perhaps in another order. Whether two arrays or strings
    /// can be made equal is a common question, and random ones never can.
    fn copy_column(&mut self) -> Option<()> {
        let source = self.editable_leaf()?.column;
        let leaves = self.choices.leaves();
        let is_other = |leaf: &&Leaf| leaf.column != source && leaf.column.kind == source.kind;
        let target = self.rng.choice(leaves.iter().filter(is_other).collect::<Vec<_>>())?.column;
        let mut values: Vec<_> =
            leaves.iter().filter(|leaf| leaf.column == source).map(|leaf| leaf.value).collect();
        if self.rng.bool() {
            self.rng.shuffle(&mut values);
        }
        let mut values = values.into_iter();
        edit_leaves(&mut self.choices, |leaf| {
            if leaf.column == target {
                leaf.value = values.next().unwrap_or(leaf.value);
            }
        });
        Some(())
    }

    /// Swaps, copies, reverses or rotates some items of one list.
    fn rearrange_list(&mut self) -> Option<()> {
        let is_long = |list: &List| list.items.len() > 1 && is_repetition(list);
        let mut count = 0;
        self.choices.visit(&mut |node| {
            count += usize::from(matches!(node, Node::List(list) if is_long(list)));
        });
        let chosen = self.rng.choice(0..count)?;
        let mut indices = 0..;
        self.choices.edit(&mut |node| {
            if let Node::List(list) = node
                && is_long(list)
                && indices.next() == Some(chosen)
            {
                rearrange(&mut list.items, self.rng);
            }
        });
        Some(())
    }

    /// Chooses a count, and some of the items that it counts.
    fn some_items(&mut self) -> Option<Cut> {
        let mut counts = self.choices.leaves();
        counts.retain(|leaf| leaf.column.is_length() && leaf.value > 0);
        let counter = self.rng.choice(counts)?;
        let count = counter.value as usize;
        let size = if self.rng.bool() { 1 } else { self.rng.usize(1..=count) };
        let start = self.rng.usize(..=count - size);
        Some(Cut { counter: counter.id, count, start, size, kind: CutKind::Reindexed })
    }

    fn remove_items(&mut self) -> Option<()> {
        let cut = self.some_items()?;
        self.choices.edit(&mut |node| cut.apply(node));
        Some(())
    }

    /// Raises a count, and has the same items come twice in every list that it governs.
    fn repeat_items(&mut self) -> Option<()> {
        let Cut { counter, start, size, .. } = self.some_items()?;
        self.choices.edit(&mut |node| match node {
            Node::Leaf(leaf) if leaf.id == counter => leaf.value += size as i64,
            Node::List(list) if list.counted_by.contains(&counter) => {
                let end = list.items.len().min(start + size);
                let copies = list.items[start.min(end)..end].to_vec();
                list.items.splice(end..end, copies);
            }
            _ => {}
        });
        Some(())
    }
}

/// Returns whether the items of a list are alike, as those of an array or a string are.
fn is_repetition(list: &List) -> bool {
    let column_of = |item: &Node| item.leaves().first().map(|leaf| leaf.column);
    // A list of a constant length has no counter, but its items start in the same column.
    !list.counted_by.is_empty() || column_of(&list.items[0]) == column_of(&list.items[1])
}

fn rearrange(items: &mut [Node], rng: &mut Rng) {
    let first = rng.usize(..items.len() - 1);
    let last = rng.usize(first + 1..items.len());
    match rng.u8(..5) {
        0 => items.swap(first, last),
        1 => items[first] = items[last].clone(),
        2 => items[last] = items[first].clone(),
        3 => items[first..=last].reverse(),
        _ => items[first..=last].rotate_left(1),
    }
}

/// Chooses one of the leaves that a tree has in this column.
fn leaf_in(choices: &Node, column: Column, rng: &mut Rng) -> Option<Leaf> {
    let mut leaves = choices.leaves();
    leaves.retain(|leaf| leaf.column == column);
    rng.choice(leaves)
}

fn edit_leaves(choices: &mut Node, mut edit: impl FnMut(&mut Leaf)) {
    choices.edit(&mut |node| {
        if let Node::Leaf(leaf) = node {
            edit(leaf);
        }
    });
}
