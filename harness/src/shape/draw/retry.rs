//! Draws a part again when it breaks a rule, with its values ever further from the first wish.
//!
//! Staying near the wish at first keeps a full-sized input full, and a shrunk one small.

use super::{Drawn, Pen};
use crate::shape::chance::any_magnitude;
use crate::shape::scope::Snapshot;
use crate::shape::{Longest, NumberKind};

const MAX_TRIES: usize = 300;
/// A large part gets only these, and a small one as many as fit into the steps.
const LEAST_TRIES: usize = 3;
const MAX_RETRIED_STEPS: usize = 30_000;
/// After this many, values move by more than a step or two.
const NEAR_TRIES: usize = 4;

pub struct Checkpoint<'a> {
    scope: Snapshot<'a>,
    written: usize,
    leaves: u32,
    values: usize,
    loops: usize,
    longest: Longest,
    room: Option<u64>,
}

impl<'a> Pen<'a> {
    pub(super) fn checkpoint(&self) -> Checkpoint<'a> {
        Checkpoint {
            scope: self.scope.snapshot(),
            written: self.text.len(),
            leaves: self.leaves,
            values: self.values,
            loops: self.loops.len(),
            longest: self.longest,
            room: self.chance.as_ref().map(|chance| chance.room),
        }
    }

    pub(super) fn rewind(&mut self, to: &Checkpoint<'a>) {
        self.scope.restore(&to.scope);
        self.text.truncate(to.written);
        self.loops.truncate(to.loops);
        (self.leaves, self.values, self.longest) = (to.leaves, to.values, to.longest);
        if let Some((chance, room)) = self.chance.as_mut().zip(to.room) {
            chance.room = room;
        }
    }

    pub(super) fn retry<T>(
        &mut self,
        extra_tries: usize,
        mut draw: impl FnMut(&mut Self) -> Drawn<T>,
    ) -> Drawn<T> {
        let (start, steps, outer) = (self.checkpoint(), self.steps, self.failures);
        let mut tries = 0;
        loop {
            let free_choices = self.free_choices;
            self.failures = outer.max(tries);
            let drawn = draw(self);
            (self.failures, tries) = (outer, tries + 1);
            let is_affordable = tries < MAX_TRIES + extra_tries
                && self.steps - steps < MAX_RETRIED_STEPS + 10 * extra_tries;
            let may_differ = self.free_choices > free_choices && self.excess().is_none();
            if drawn.is_ok() || !may_differ || tries >= LEAST_TRIES && !is_affordable {
                return drawn;
            }
            self.rewind(&start);
        }
    }

    /// Draws exactly what the hints say, as far as that is valid.
    pub(super) fn without_chance<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (chance, failures) = (self.chance.take(), std::mem::take(&mut self.failures));
        let drawn = draw(self);
        (self.chance, self.failures) = (chance, failures);
        drawn
    }

    pub(super) fn moved(&mut self, wish: i64, (low, high): (i64, i64), kind: NumberKind) -> i64 {
        self.free_choices += usize::from(low < high);
        let failures = self.failures as u64;
        let reach = match self.failures.checked_sub(NEAR_TRIES) {
            _ if failures == 0 => return wish,
            None | Some(0) => failures,
            Some(far) => 4u64.saturating_pow(far.min(32) as u32 + 1),
        };
        // A length that leaps up would make a small input a slow one.
        let top =
            wish.saturating_add_unsigned(if kind == NumberKind::Value { reach } else { failures });
        let (simplest, top) = (0.clamp(low, high), top.min(high));
        if self.failures > 2 * NEAR_TRIES && simplest <= top && self.rng.u8(..3) == 0 {
            return simplest
                .saturating_add_unsigned(any_magnitude(&mut self.rng, top.abs_diff(simplest)));
        }
        self.rng.i64(wish.saturating_sub_unsigned(reach).max(low)..=top)
    }
}
