//! Makes a failing input smaller, for as long as it keeps failing.
//!
//! Each step edits the sample's choices and has the shape redraw them, so every candidate is valid.
//! Steps are tried in a fixed order and paid for from a fixed budget, so the result is repeatable.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::sample::Vertices;
use super::{Leaf, List, Node, Sample, Shape};
use crate::cache::Digest;
use crate::process::Cancel;

/// About one for each run on a tiny input.
const BUDGET: usize = 6000;
/// In a long list, only so many places are tried for each size of cut.
const PLACES: usize = 24;
/// Samples with at most this many values also have every pair of them lowered together.
const FEW: usize = 16;

pub struct Attempt {
    pub still_fails: bool,
    pub cost: usize,
}

/// `test` returns `None` to stop at once.
pub fn shrink(
    shape: &Shape,
    start: Sample,
    cancel: &Cancel,
    test: impl FnMut(&[u8]) -> Option<Attempt>,
) -> Sample {
    let leaves = start.choices.leaves();
    let mut shrinker = Shrinker {
        shape,
        cancel,
        best: start,
        leaves,
        tried: HashSet::new(),
        budget: BUDGET,
        test,
    };
    loop {
        let before = shrinker.best.text.clone();
        shrinker.shorten_lists();
        shrinker.lower_values();
        if shrinker.best.text == before {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a, F> {
    shape: &'a Shape,
    cancel: &'a Cancel,
    best: Sample,
    leaves: Vec<Leaf>,
    tried: HashSet<Digest>,
    budget: usize,
    test: F,
}

/// What else changes when part of a list is cut out.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    Plain,
    /// Values that look like indices into it follow their elements.
    Reindexed,
    /// The neighbour takes over the value, which keeps a total.
    Merged,
}

impl<F: FnMut(&[u8]) -> Option<Attempt>> Shrinker<'_, F> {
    /// Says whether the edit has become the best.
    fn attempt(&mut self, mut edit: impl FnMut(&mut Node)) -> bool {
        if self.budget == 0 {
            return false;
        }
        self.budget = self.budget.saturating_sub(self.leaves.len() / 20_000);
        let mut hints = self.best.choices.clone();
        hints.edit(&mut edit);
        let Some(candidate) = self.shape.regenerate(&hints, self.cancel) else { return false };
        let leaves = candidate.choices.leaves();
        if complexity(&leaves) >= complexity(&self.leaves)
            || !self.tried.insert(Digest::of_bytes(&candidate.text))
        {
            return false;
        }
        let Attempt { still_fails, cost } = (self.test)(&candidate.text)
            .unwrap_or(Attempt { still_fails: false, cost: usize::MAX });
        self.budget = self.budget.saturating_sub(cost);
        if still_fails {
            (self.best, self.leaves) = (candidate, leaves);
        }
        still_fails
    }

    /// How far a leaf is from its goal.
    fn distance(&self, id: u32) -> u64 {
        self.leaves.get(id as usize).map_or(0, |leaf| leaf.value.abs_diff(leaf.simplest))
    }

    fn lists(&self) -> Vec<&List> {
        let mut lists = Vec::new();
        self.best.choices.visit(&mut |node| {
            if let Node::List(list) = node {
                lists.push(&**list);
            }
        });
        lists
    }

    /// Outer counts first, and for each, large cuts before small ones.
    fn shorten_lists(&mut self) {
        let mut from = 0;
        while self.budget > 0
            && let Some(counter) = self
                .lists()
                .iter()
                .flat_map(|list| &list.counted_by)
                .copied()
                .filter(|&id| id >= from)
                .min()
        {
            let mut size = self.distance(counter) as usize;
            while size > 0 {
                size = if self.cut_somewhere(counter, size) {
                    size.min(self.distance(counter) as usize)
                } else {
                    size / 2
                };
            }
            from = counter + 1;
        }
    }

    fn cut_somewhere(&mut self, counter: u32, size: usize) -> bool {
        let length = self.leaves[counter as usize].value.max(0) as usize;
        let last = length.saturating_sub(size);
        let stride = if length <= PLACES { 1 } else { size.max(length / PLACES) };
        let kinds = if size == 1 {
            &[Cut::Plain, Cut::Reindexed, Cut::Merged][..]
        } else {
            &[Cut::Plain, Cut::Reindexed]
        };
        let mut starts = [last].into_iter().chain((0..last).step_by(stride));
        starts.any(|start| {
            kinds.iter().any(|&kind| {
                self.attempt(|node| cut(node, (counter, length), &(start..start + size), kind))
            })
        })
    }

    fn lower_values(&mut self) {
        let whole_lists =
            self.lists().into_iter().filter(|list| !list.counted_by.is_empty()).take(PLACES);
        let whole_lists = whole_lists
            .map(|list| list.items.iter().flat_map(Node::leaves).map(|leaf| leaf.id).collect());
        let mut equals = BTreeMap::<_, BTreeSet<_>>::new();
        for leaf in self.leaves.iter().filter(|leaf| leaf.value != leaf.simplest) {
            equals.entry(leaf.value).or_default().insert(leaf.id);
        }
        let groups: Vec<_> = whole_lists
            .chain(equals.into_values().filter(|ids| ids.len() > 1).take(PLACES))
            .collect();
        groups.iter().for_each(|ids| self.lower(ids));

        let count = self.leaves.len() as u32;
        for id in 0..count {
            self.lower(&[id].into());
        }
        if self.leaves.len() <= FEW {
            for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
                self.lower(&[a, b].into());
            }
        }
    }

    /// Moves these leaves towards their goals, all by one amount or all by one factor.
    fn lower(&mut self, ids: &BTreeSet<u32>) {
        let furthest = |this: &Self| ids.iter().map(|&id| this.distance(id)).max().unwrap_or(0);
        let reduce = |this: &mut Self, reduced: &dyn Fn(u64) -> u64| {
            this.attempt(|node| {
                if let Node::Leaf(Leaf { id, value, simplest, .. }) = node
                    && ids.contains(id)
                {
                    let distance = i128::from(reduced(value.abs_diff(*simplest)));
                    *value = (i128::from(*simplest)
                        + if value < simplest { -distance } else { distance })
                        as i64;
                }
            })
        };
        if self.budget == 0
            || (0..furthest(self).min(4)).any(|most| reduce(self, &|distance| distance.min(most)))
        {
            return;
        }
        for factor in [1000, 10, 2] {
            while furthest(self) >= factor && reduce(self, &|distance| distance / factor) {}
        }
        // Bisect, but only if a small step shows that there is something to gain.
        if furthest(self) > 0
            && [1, 2]
                .into_iter()
                .any(|step| reduce(self, &|distance| distance.saturating_sub(step)))
        {
            for step in (0..furthest(self).checked_ilog2().map_or(0, |bits| bits + 1))
                .rev()
                .map(|bit| 1 << bit)
            {
                reduce(self, &|distance| distance.saturating_sub(step));
            }
        }
    }
}

/// Every accepted step lowers this, so shrinking ends.
fn complexity(leaves: &[Leaf]) -> (usize, u128) {
    (leaves.len(), leaves.iter().map(|leaf| u128::from(leaf.value.unsigned_abs())).sum())
}

/// Lowers a count, and takes the same part out of every list that it counts.
fn cut(node: &mut Node, (counter, count): (u32, usize), part: &Range<usize>, kind: Cut) {
    let size = part.len() as i64;
    match node {
        Node::Leaf(leaf) if leaf.id == counter => leaf.value -= size,
        Node::Leaf(leaf)
            if kind == Cut::Reindexed
                && leaf.bounded_by == Some(counter)
                && leaf.value > part.start as i64 =>
        {
            leaf.value = (leaf.value - size).max(part.start as i64);
        }
        Node::Leaf(_) => {}
        Node::List(list) => match &list.vertices {
            Some(Vertices { first_label: first, counted_by: counters })
                if counters.contains(&counter) =>
            {
                cut_vertices(&mut list.items, first + part.start as i64, size)
            }
            _ if list.counted_by.contains(&counter) => {
                let length = list.items.len();
                let part = match length.checked_div(count) {
                    // As in `brackets(2 * n)`.
                    Some(each @ 2..) => each * part.start..each * part.end,
                    // As in a list of parents, which has none for the root.
                    _ if length + 1 == count && part.start > 0 => part.start - 1..part.end - 1,
                    _ => part.clone(),
                };
                let removed = list
                    .items
                    .drain(part.start.min(length)..part.end.min(length))
                    .find_map(|item| item.value());
                if let (Cut::Merged, Some(value), Some(Node::Leaf(heir))) =
                    (kind, removed, list.items.get_mut(part.start.saturating_sub(1)))
                {
                    heir.value = heir.value.saturating_add(value);
                }
            }
            _ => {}
        },
    }
}

/// Drops the edges at these vertices, and closes the gap in the labels.
fn cut_vertices(edges: &mut Vec<Node>, first: i64, count: i64) {
    edges.retain(|edge| {
        !edge
            .items()
            .iter()
            .take(2)
            .filter_map(Node::value)
            .any(|end| (first..first + count).contains(&end))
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
