//! Makes a failing input smaller, for as long as it keeps failing.
//!
//! The shrinker knows nothing of the shape's rules. Each step edits a copy of the best sample's
//! tree of choices, and has the shape generate an input from that, so every candidate is valid. A
//! candidate becomes the best if it is simpler and still fails.
//!
//! Two passes alternate until neither gains anything: one cuts parts out of lists (`cut`), and one
//! moves values towards their simplest. Steps are tried in a fixed order and paid for from a fixed
//! budget, so the result is repeatable.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Shape;
use super::cut::{Cut, CutKind};
use super::sample::{Leaf, LeafId, List, Node, Sample};
use crate::cache::Digest;
use crate::process::Cancel;

/// What all the tests may cost together. A run on a tiny input costs about 1.
const BUDGET: usize = 6000;
/// Making a candidate costs 1 for every so many leaves, whether or not it is then tested.
const LEAVES_PER_COST: usize = 20_000;
/// In a long list, only about this many places are tried for each size of cut.
const MAX_CUT_PLACES: usize = 24;
/// The most lists, and the most sets of equal values, that are lowered as a group in one pass.
const MAX_GROUPS: usize = 24;
/// A sample with at most this many leaves also has every pair of them lowered together.
const MAX_LEAVES_FOR_PAIRS: usize = 16;
/// A sample with at most this many leaves has each of them tried at its first so many values.
const MAX_LEAVES_FOR_EACH_VALUE: usize = 6;
const SMALL_VALUES: u64 = 16;

/// The result of testing one candidate.
pub struct Attempt {
    pub still_fails: bool,
    /// What the test takes from the budget. A run on a tiny input should cost about 1.
    pub cost: usize,
}

/// Returns the simplest input that was found to fail, starting from one that does.
/// `test` runs a candidate, or returns `None` to stop at once.
pub fn shrink(
    shape: &Shape,
    start: Sample,
    cancel: &Cancel,
    test: impl FnMut(&[u8]) -> Option<Attempt>,
) -> Sample {
    let mut shrinker = Shrinker {
        shape,
        cancel,
        leaves: start.choices.leaves(),
        best: start,
        tried: HashSet::new(),
        budget: BUDGET,
        test,
    };
    loop {
        let before = shrinker.best.text.clone();
        shrinker.shorten_lists();
        shrinker.lower_values();
        if shrinker.best.text == before && !shrinker.try_each_small_value() {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a, F> {
    shape: &'a Shape,
    cancel: &'a Cancel,
    /// The simplest failing sample so far.
    best: Sample,
    /// The leaves of `best`, in order.
    leaves: Vec<Leaf>,
    /// The inputs that have been tested. Different edits often give the same one.
    tried: HashSet<Digest>,
    budget: usize,
    test: F,
}

impl<F: FnMut(&[u8]) -> Option<Attempt>> Shrinker<'_, F> {
    /// Applies `edit` to every node of the best sample, and tests the input that comes of it.
    /// Returns whether that has become the best.
    fn try_edit(&mut self, mut edit: impl FnMut(&mut Node)) -> bool {
        if self.budget == 0 {
            return false;
        }
        self.budget = self.budget.saturating_sub(self.leaves.len() / LEAVES_PER_COST);
        let mut hints = self.best.choices.clone();
        hints.edit(&mut edit);
        let Some(candidate) = self.shape.regenerate(&hints, self.cancel) else { return false };
        let leaves = candidate.choices.leaves();
        if complexity(&leaves) >= complexity(&self.leaves) {
            return false;
        }
        let is_new = self.tried.insert(Digest::of_bytes(&candidate.text));
        if !is_new {
            return false;
        }

        let Some(attempt) = (self.test)(&candidate.text) else {
            self.budget = 0;
            return false;
        };
        self.budget = self.budget.saturating_sub(attempt.cost);
        if attempt.still_fails {
            self.best = candidate;
            self.leaves = leaves;
        }
        attempt.still_fails
    }

    /// Returns how far a leaf is from its simplest value, or 0 if it no longer exists.
    fn distance(&self, id: LeafId) -> u64 {
        self.leaves.get(id as usize).map_or(0, |leaf| leaf.value.abs_diff(leaf.simplest))
    }

    /// Returns the greatest `distance` among these leaves.
    fn max_distance(&self, ids: &BTreeSet<LeafId>) -> u64 {
        ids.iter().map(|&id| self.distance(id)).max().unwrap_or(0)
    }

    /// Returns the lists of the best sample whose length can change, outermost first.
    fn counted_lists(&self) -> Vec<&List> {
        let mut lists = Vec::new();
        self.best.choices.visit(&mut |node| {
            if let Node::List(list) = node
                && !list.counted_by.is_empty()
            {
                lists.push(&**list);
            }
        });
        lists
    }

    /// Lowers each count in turn, outer ones first. It tries large cuts before small ones.
    fn shorten_lists(&mut self) {
        let mut from = 0;
        while self.budget > 0
            && let Some(counter) = self.next_counter(from)
        {
            let mut size = self.distance(counter) as usize;
            while size > 0 {
                if self.cut_somewhere(counter, size) {
                    size = size.min(self.distance(counter) as usize);
                } else {
                    size /= 2;
                }
            }
            from = counter + 1;
        }
    }

    /// Returns the first leaf, at `from` or later, that is the count of some list.
    fn next_counter(&self, from: LeafId) -> Option<LeafId> {
        let lists = self.counted_lists();
        let counters = lists.iter().flat_map(|list| &list.counted_by);
        counters.copied().filter(|&id| id >= from).min()
    }

    /// Tries to cut `size` items out of the lists that a leaf counts: first at their end, and then
    /// at places from their start on. Returns whether any cut was kept.
    fn cut_somewhere(&mut self, counter: LeafId, size: usize) -> bool {
        let count = self.leaves[counter as usize].value.max(0) as usize;
        let last_start = count.saturating_sub(size);
        let stride = if count <= MAX_CUT_PLACES { 1 } else { size.max(count / MAX_CUT_PLACES) };
        let earlier_starts = (0..last_start).step_by(stride);
        let kinds: &[CutKind] = if size == 1 {
            &[CutKind::Plain, CutKind::Reindexed, CutKind::Merged]
        } else {
            &[CutKind::Plain, CutKind::Reindexed]
        };
        for start in std::iter::once(last_start).chain(earlier_starts) {
            for &kind in kinds {
                let cut = Cut { counter, count, start, size, kind };
                if self.try_edit(|node| cut.apply(node)) {
                    return true;
                }
            }
        }
        false
    }

    /// Lowers values in groups, then one by one, and in a small sample also in pairs. A failure
    /// often depends on how values relate, which only lowering them together keeps.
    fn lower_values(&mut self) {
        let mut groups = self.leaves_of_each_list();
        groups.extend(self.sets_of_equal_leaves());
        for group in &groups {
            self.lower(group);
        }

        let count = self.leaves.len() as LeafId;
        for id in 0..count {
            self.lower(&BTreeSet::from([id]));
        }
        if self.leaves.len() <= MAX_LEAVES_FOR_PAIRS {
            for first in 0..count {
                for second in first + 1..count {
                    self.lower(&BTreeSet::from([first, second]));
                }
            }
        }
    }

    /// Tries the small values of each leaf in turn, and returns whether one was kept. Halving misses
    /// a failure that needs a certain remainder.
    fn try_each_small_value(&mut self) -> bool {
        if self.leaves.len() > MAX_LEAVES_FOR_EACH_VALUE {
            return false;
        }
        for id in 0..self.leaves.len() as LeafId {
            for distance in 0..self.distance(id).min(SMALL_VALUES) {
                if self.try_distances(&BTreeSet::from([id]), |_| distance) {
                    return true;
                }
            }
        }
        false
    }

    fn leaves_of_each_list(&self) -> Vec<BTreeSet<LeafId>> {
        let mut groups = Vec::new();
        for list in self.counted_lists().into_iter().take(MAX_GROUPS) {
            let leaves = list.items.iter().flat_map(Node::leaves);
            groups.push(leaves.map(|leaf| leaf.id).collect());
        }
        groups
    }

    fn sets_of_equal_leaves(&self) -> Vec<BTreeSet<LeafId>> {
        let mut by_value = BTreeMap::<i64, BTreeSet<LeafId>>::new();
        for leaf in &self.leaves {
            if leaf.value != leaf.simplest {
                by_value.entry(leaf.value).or_default().insert(leaf.id);
            }
        }
        by_value.into_values().filter(|ids| ids.len() > 1).take(MAX_GROUPS).collect()
    }

    /// Moves these leaves towards their simplest values, all by one amount or all by one factor.
    fn lower(&mut self, ids: &BTreeSet<LeafId>) {
        if self.budget == 0 {
            return;
        }
        // Most values do not matter, and can go to their simplest or next to it in one step.
        for cap in 0..self.max_distance(ids).min(4) {
            if self.try_distances(ids, |distance| distance.min(cap)) {
                return;
            }
        }
        for factor in [1000, 10, 2] {
            while self.max_distance(ids) >= factor {
                if !self.try_distances(ids, |distance| distance / factor) {
                    break;
                }
            }
        }
        // Bisect, but only if a small step shows that there is something to gain.
        if self.max_distance(ids) > 0 && (self.try_step(ids, 1) || self.try_step(ids, 2)) {
            let bits = u64::BITS - self.max_distance(ids).leading_zeros();
            for bit in (0..bits).rev() {
                self.try_step(ids, 1 << bit);
            }
        }
    }

    /// Tries to move each of these leaves `step` nearer to its simplest value.
    fn try_step(&mut self, ids: &BTreeSet<LeafId>, step: u64) -> bool {
        self.try_distances(ids, |distance| distance.saturating_sub(step))
    }

    /// Tries to change how far each of these leaves is from its simplest value, on the same side.
    fn try_distances(&mut self, ids: &BTreeSet<LeafId>, reduce: impl Fn(u64) -> u64) -> bool {
        self.try_edit(|node| {
            if let Node::Leaf(leaf) = node
                && ids.contains(&leaf.id)
            {
                let distance = reduce(leaf.value.abs_diff(leaf.simplest));
                leaf.value = if leaf.value < leaf.simplest {
                    leaf.simplest.saturating_sub_unsigned(distance)
                } else {
                    leaf.simplest.saturating_add_unsigned(distance)
                };
            }
        })
    }
}

/// Ranks samples by their number of leaves, and then by the size of their values. Every step that
/// is kept lowers this, so shrinking ends.
fn complexity(leaves: &[Leaf]) -> (usize, u128) {
    let magnitude = leaves.iter().map(|leaf| u128::from(leaf.value.unsigned_abs())).sum();
    (leaves.len(), magnitude)
}
