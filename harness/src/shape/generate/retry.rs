//! Undoes a part of the input that breaks a rule, and tries it again.
//!
//! Each retry perturbs the part's values, further from their preferred ones each time. Staying near
//! at first keeps a full-sized input full, and a shrunk one small.

use super::generator::{Generated, Generator};
use super::random::any_magnitude;
use crate::shape::ast::NumberKind;
use crate::shape::interval::Bounds;
use crate::shape::sample::{LeafId, Longest};
use crate::shape::scope::Snapshot;

/// Every part gets this many tries, however large it is.
const MIN_TRIES: usize = 3;
/// A small part gets up to this many tries, for as long as they fit into `MAX_RETRY_STEPS`.
const MAX_TRIES: usize = 300;
const MAX_RETRY_STEPS: usize = 30_000;
/// Up to this many failures, a value moves by at most the number of failures.
const NEAR_FAILURES: usize = 4;

/// An earlier state of the generator, which `Generator::rewind` returns to.
pub struct Checkpoint<'a> {
    scope: Snapshot<'a>,
    text_length: usize,
    next_leaf: LeafId,
    value_count: usize,
    loop_depth: usize,
    longest: Longest,
    length_budget: Option<u64>,
}

impl<'a> Generator<'a> {
    /// Saves the state before something that may have to be undone.
    pub fn checkpoint(&self) -> Checkpoint<'a> {
        Checkpoint {
            scope: self.scope.snapshot(),
            text_length: self.text.len(),
            next_leaf: self.next_leaf,
            value_count: self.value_count,
            loop_depth: self.loops.len(),
            longest: self.longest,
            length_budget: self.length_budget(),
        }
    }

    /// Undoes what was written since the checkpoint. Random numbers are not taken back, so the next
    /// try differs.
    pub fn rewind(&mut self, checkpoint: &Checkpoint<'a>) {
        self.scope.restore(&checkpoint.scope);
        self.text.truncate(checkpoint.text_length);
        self.next_leaf = checkpoint.next_leaf;
        self.value_count = checkpoint.value_count;
        self.loops.truncate(checkpoint.loop_depth);
        self.longest = checkpoint.longest;
        self.restore_length_budget(checkpoint.length_budget);
    }

    /// Calls `write_part` until it succeeds or the tries run out, and returns its last result.
    /// `extra_tries` raises the usual limits.
    pub fn retry<T>(
        &mut self,
        extra_tries: usize,
        mut write_part: impl FnMut(&mut Self) -> Generated<T>,
    ) -> Generated<T> {
        if self.script.is_some() {
            return write_part(self);
        }
        let start = self.checkpoint();
        let steps_before = self.steps;
        let outer_failures = self.failures;
        let mut tries = 0;
        loop {
            let free_choices_before = self.free_choices;
            // If an enclosing part is being retried, this one is perturbed from its first try.
            self.failures = outer_failures.max(tries);
            let result = write_part(self);
            self.failures = outer_failures;
            tries += 1;
            if result.is_ok() {
                return result;
            }

            let may_differ = self.free_choices > free_choices_before;
            let is_within_budget = tries < MAX_TRIES + extra_tries
                && self.steps - steps_before < MAX_RETRY_STEPS + 10 * extra_tries;
            let has_tries_left = tries < MIN_TRIES || is_within_budget;
            if !may_differ || !has_tries_left || self.reason_to_stop().is_some() {
                return result;
            }
            self.rewind(&start);
        }
    }

    /// Has `write_part` write exactly what its hints say, as far as that is valid.
    pub fn following_hints<T>(&mut self, write_part: impl FnOnce(&mut Self) -> T) -> T {
        let random = self.random.take();
        let failures = std::mem::take(&mut self.failures);
        let result = write_part(self);
        self.random = random;
        self.failures = failures;
        result
    }

    /// Returns the preferred value on a first try, and a random one near it on a retry. Every value
    /// passes through here, so this also counts the free choices, and follows any script.
    pub fn perturb(&mut self, preferred: i64, bounds: Bounds, kind: NumberKind) -> i64 {
        if let Some(script) = &mut self.script {
            return script.choose(bounds);
        }
        if bounds.low < bounds.high {
            self.free_choices += 1;
        }
        if self.failures == 0 {
            return preferred;
        }
        let max_fall = max_perturbation(self.failures);
        // A length that leaps up would make a small input a slow one.
        let max_rise = if kind == NumberKind::Value { max_fall } else { self.failures as u64 };
        let low = preferred.saturating_sub_unsigned(max_fall).max(bounds.low);
        let high = preferred.saturating_add_unsigned(max_rise).min(bounds.high);

        // Some conditions hold only for small values, which a uniform choice would hardly ever hit.
        let simplest = bounds.simplest();
        if self.failures > 2 * NEAR_FAILURES && simplest <= high && self.rng.u8(..3) == 0 {
            let distance = any_magnitude(&mut self.rng, high.abs_diff(simplest));
            return simplest.saturating_add_unsigned(distance);
        }
        self.rng.i64(low..=high)
    }
}

/// Returns how far a value may move after so many failures: 1, 2, 3, 4, 16, 64, 256 and so on.
fn max_perturbation(failures: usize) -> u64 {
    if failures <= NEAR_FAILURES {
        return failures as u64;
    }
    let exponent = (failures - NEAR_FAILURES).min(32) as u32 + 1;
    4u64.saturating_pow(exponent)
}
