//! Validates what is repeated: blocks, the elements of arrays, and edges.

use std::collections::HashSet;
use std::io::BufRead;

use super::items::Quantity;
use super::{Validated, Validator, excerpt};
use crate::shape::MAX_VALUES;
use crate::shape::ast::{Order, Repetition};
use crate::shape::interval::Interval;
use crate::shape::scope::to_length;
use crate::shape::sort_key::SortKey;

/// The most iterations of a repetition that reads nothing, whose work the input's size cannot
/// bound.
const MAX_EMPTY_ITERATIONS: usize = 10 * MAX_VALUES;

/// Checks that the iterations of one repetition are sorted or distinct.
struct OrderCheck<'a> {
    order: Order,
    /// What messages call the iterations.
    noun: &'a str,
    previous: Vec<SortKey>,
    /// The keys of all earlier iterations, if they must be distinct.
    seen: HashSet<Vec<SortKey>>,
}

impl<R: BufRead> Validator<'_, R> {
    /// Has `body` read each iteration. If the count is not known, it takes as many as match.
    /// `noun` is what messages call the iterations.
    pub(super) fn repetition(
        &mut self,
        repetition: &Repetition,
        noun: &str,
        body: impl FnMut(&mut Self) -> Validated,
    ) -> Validated {
        let first_choice = self.choices.mark();
        let count = self.iterations(repetition, noun, body)?;
        self.choices.insert(first_choice, [count]);
        Ok(())
    }

    /// Reads a repetition whose count is no choice of its own, and returns that count.
    pub(super) fn iterations(
        &mut self,
        repetition: &Repetition,
        noun: &str,
        mut body: impl FnMut(&mut Self) -> Validated,
    ) -> Validated<i64> {
        let counts = self.bounds(&repetition.count)?;
        let min_count = counts.low.max(0) as usize;
        let max_count = to_length(counts.high, repetition.count.position)
            .map_err(|error| self.violation_of_shape(error))?;
        let order = repetition.order;
        let mut order_check =
            OrderCheck { order, noun, previous: Vec::new(), seen: HashSet::new() };

        let first_part = self.parts.mark();
        let mut iterations = Vec::new();
        let mut count = 0;
        while count < max_count {
            let start = self.input.position;
            let mut read_iteration = |validator: &mut Self| {
                validator.set_loop_index(repetition, count)?;
                validator.iteration_in_order(&mut order_check, &mut body)
            };
            if count < min_count {
                read_iteration(self)?;
            } else if let Err(violation) = self.attempt(read_iteration) {
                self.repetition_ended_by = Some(violation);
                break;
            }
            count += 1;

            let has_read_nothing = self.input.position == start;
            let parts = self.parts.take_since(first_part);
            if !has_read_nothing && !parts.is_empty() {
                iterations.push(parts);
            }
            if has_read_nothing && repetition.index.is_none() && !order.is_distinct {
                // Every later iteration would do just the same.
                count = count.max(min_count);
                break;
            }
            if has_read_nothing && count > MAX_EMPTY_ITERATIONS {
                return self.fail(format!("{max_count} {noun} are too many to check"));
            }
        }
        self.parts.push_list(repetition, iterations);
        self.check_and_bind(&repetition.count, count as i128, Quantity::Count)
    }

    fn set_loop_index(&mut self, repetition: &Repetition, iteration: usize) -> Validated {
        let Some(index) = &repetition.index else { return Ok(()) };
        let first = self
            .scope
            .bounds_of(&index.first, repetition.count.position)
            .map_err(|error| self.violation_of_shape(error))?;
        let low = i128::from(first.low) + iteration as i128;
        let high = i128::from(first.high) + iteration as i128;
        self.scope.set(index.variable, Interval { low, high });
        Ok(())
    }

    /// Has `body` read one iteration, and compares it with the earlier ones.
    fn iteration_in_order(
        &mut self,
        order_check: &mut OrderCheck,
        body: impl FnOnce(&mut Self) -> Validated,
    ) -> Validated {
        if !order_check.order.is_constrained() {
            return body(self);
        }
        let recording = self.scope.recorder.start();
        body(self)?;
        let keys = self.scope.recorder.finish(recording);
        order_check.add(keys).map_err(|cause| self.violation(cause))
    }
}

impl OrderCheck<'_> {
    /// Takes the keys of the next iteration, or returns how they break the order.
    fn add(&mut self, keys: Vec<SortKey>) -> Result<(), String> {
        let noun = self.noun;
        if self.order.is_sorted && keys < self.previous {
            let current = show(&keys);
            let previous = show(&self.previous);
            return Err(format!("{current} comes after {previous}, but the {noun} are sorted"));
        }
        if self.order.is_distinct && !self.seen.insert(keys.clone()) {
            return Err(format!("{} is repeated, but the {noun} are distinct", show(&keys)));
        }
        self.previous = keys;
        Ok(())
    }
}

/// Writes an iteration for a message.
fn show(keys: &[SortKey]) -> String {
    let words: Vec<_> = keys.iter().map(SortKey::to_string).collect();
    excerpt(&words.join(" "))
}
