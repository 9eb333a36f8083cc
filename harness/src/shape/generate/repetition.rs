//! Generates what is repeated: blocks, and the elements of arrays.
//!
//! There are two ways to meet `sorted` and `distinct`. An array of plain numbers is generated
//! freely, and its values are then moved apart or sorted. Anything else is made distinct by
//! retrying each iteration that repeats an earlier one, and is sorted by writing it all a second
//! time, with the sorted iterations as hints.

use std::collections::HashSet;

use super::generator::{Generated, Generator, Hint, OpenLoop, child};
use super::lines::with_values;
use crate::shape::ast::{Array, Number, Order, Repetition, SumKind};
use crate::shape::interval::Interval;
use crate::shape::sample::Node;
use crate::shape::scope::to_length;
use crate::shape::sort_key::SortKey;

/// A `distinct` iteration gets this many extra tries for each one before it. To find the last
/// unused one of n possibilities takes n tries on average, and sometimes several times that.
pub const EXTRA_TRIES_PER_ITERATION: usize = 20;

/// One iteration of a repetition that is sorted or distinct.
struct Iteration {
    keys: Vec<SortKey>,
    choices: Node,
}

impl Generator<'_> {
    /// Chooses a count, and has `write_items` write that many items. The choices are the count, and
    /// then the list of the items.
    pub fn counted_list(
        &mut self,
        count: &Number,
        hint: Hint,
        write_items: impl FnOnce(&mut Self, usize, Hint) -> Generated<Vec<Node>>,
    ) -> Generated<Node> {
        let leaf = self.choose_number(count, child(hint, 0))?;
        let counted_by = if count.is_range { vec![leaf.id] } else { self.leaves_in(&count.low) };
        let length = to_length(leaf.value, count.position)?;
        self.reserve(length, count.position)?;
        let items = write_items(self, length, child(hint, 1))?;
        Ok(Node::group(vec![Node::Leaf(leaf), Node::list(items, counted_by)]))
    }

    /// Calls `body` with each index below `count`. Meanwhile it keeps the loop's variable up to
    /// date, and the number of iterations to come, which the sums leave room for.
    pub fn iterate<T>(
        &mut self,
        repetition: &Repetition,
        count: usize,
        mut body: impl FnMut(&mut Self, usize) -> Generated<T>,
    ) -> Generated<Vec<T>> {
        let depth = self.loops.len();
        self.loops.push(OpenLoop { count, remaining: count });
        let mut results = Vec::with_capacity(count);
        for index in 0..count {
            self.loops[depth].remaining -= 1;
            self.check_limits(repetition.count.position)?;
            self.set_loop_index(repetition, index)?;
            results.push(body(self, index)?);
        }
        self.loops.pop();
        Ok(results)
    }

    fn set_loop_index(&mut self, repetition: &Repetition, iteration: usize) -> Generated<()> {
        let Some(index) = &repetition.index else { return Ok(()) };
        let first = self.scope.bounds_of(&index.first, repetition.count.position)?.low;
        self.scope.set(index.variable, Interval::exactly(i128::from(first) + iteration as i128));
        // The index has no leaf, so whatever it bounds is taken to be bounded by the count.
        let count_leaves = self.leaves_in(&repetition.count.high);
        self.leaf_of[index.variable] = count_leaves.first().copied().unwrap_or(0);
        Ok(())
    }

    /// Chooses a count, and has `body` write each iteration, in the order that is asked for.
    pub fn repetition(
        &mut self,
        repetition: &Repetition,
        hint: Hint,
        body: impl Fn(&mut Self, Hint) -> Generated<Node>,
    ) -> Generated<Node> {
        self.counted_list(&repetition.count, hint, |generator, count, hint| {
            if repetition.order.is_constrained() {
                return generator.ordered_iterations(repetition, count, hint, &body);
            }
            generator
                .iterate(repetition, count, |generator, index| body(generator, child(hint, index)))
        })
    }

    /// Writes iterations that must be sorted, distinct or both.
    fn ordered_iterations(
        &mut self,
        repetition: &Repetition,
        count: usize,
        hint: Hint,
        body: &impl Fn(&mut Self, Hint) -> Generated<Node>,
    ) -> Generated<Vec<Node>> {
        let start = self.checkpoint();
        let mut iterations = self.keyed_iterations(repetition, count, hint, body)?;
        if !repetition.order.is_sorted || are_sorted(&iterations) {
            return Ok(choices_of(iterations));
        }

        // Writing them again, in order, puts right whatever depends on an iteration's index.
        iterations.sort_by(|a, b| a.keys.cmp(&b.keys));
        let sorted = Node::group(choices_of(iterations));
        self.rewind(&start);
        let iterations = self.following_hints(|generator| {
            generator.keyed_iterations(repetition, count, Some(&sorted), body)
        })?;
        if !are_sorted(&iterations) {
            return Err(repetition.count.position.error(
                "these cannot be put in order",
                "let the bounds rise with the index, or leave `sorted` out",
            ));
        }
        Ok(choices_of(iterations))
    }

    /// Writes the iterations and records their keys. If they must be distinct, it retries each one
    /// that repeats an earlier one.
    fn keyed_iterations(
        &mut self,
        repetition: &Repetition,
        count: usize,
        hint: Hint,
        body: &impl Fn(&mut Self, Hint) -> Generated<Node>,
    ) -> Generated<Vec<Iteration>> {
        let mut seen = HashSet::new();
        self.iterate(repetition, count, |generator, index| {
            generator.retry(EXTRA_TRIES_PER_ITERATION * seen.len(), |generator| {
                let recording = generator.scope.recorder.start();
                let choices = body(generator, child(hint, index))?;
                let keys = generator.scope.recorder.finish(recording);
                if repetition.order.is_distinct && !seen.insert(keys.clone()) {
                    return Err(repetition.count.position.error(
                        format!("only {index} distinct ones were found, of {count}"),
                        "bound the count by how many there can be",
                    ));
                }
                Ok(Iteration { keys, choices })
            })
        })
    }

    /// Writes an array, and binds its variables.
    pub fn array(&mut self, array: &Array, hint: Hint) -> Generated<Node> {
        let repetition = &array.repetition;
        self.scope.start_array(array.variables);
        let node = match self.plain_element(array) {
            Some(element) => {
                self.counted_list(&repetition.count, hint, |generator, count, hint| {
                    generator.plain_array(element, repetition, count, hint)
                })?
            }
            None => self.repetition(repetition, hint, |generator, hint| {
                generator.line(&array.element, hint)
            })?,
        };
        self.scope.finish_array(array.variables);
        Ok(node)
    }

    /// Returns an array's element if `plain_array` can write the array.
    fn plain_element<'s>(&self, array: &'s Array) -> Option<&'s Number> {
        let element = array.interchangeable_element()?;
        // A `distinct` line is met by retrying each element.
        if self.scope.seen.iter().any(|seen| element.variables.contains(&seen.rule.last_variable)) {
            return None;
        }
        // Moving the values apart would change their total.
        if array.repetition.order.is_distinct && self.sums_over_number(element).next().is_some() {
            return None;
        }
        Some(element)
    }

    /// Writes an array of plain numbers, by choosing them all and then adjusting them as a whole.
    fn plain_array(
        &mut self,
        element: &Number,
        repetition: &Repetition,
        count: usize,
        hint: Hint,
    ) -> Generated<Vec<Node>> {
        let leaves = self.iterate(repetition, count, |generator, index| {
            generator.choose_number(element, child(hint, index))
        })?;
        let mut values: Vec<_> = leaves.iter().map(|leaf| leaf.value).collect();
        if repetition.order.is_distinct && count > 0 {
            let bounds = self.scope.bounds(element)?;
            if bounds.high.abs_diff(bounds.low) < count as u64 - 1 {
                return Err(element.position.error(
                    format!("`{}` does not hold {count} distinct values", element.text),
                    "bound the length by the range",
                ));
            }
            make_distinct(&mut values, bounds.high);
        }
        self.reorder(&mut values, element, repetition.order);

        self.scope.replace_latest(element, &values);
        for &value in &values {
            self.write_number(value, element.places);
        }
        Ok(with_values(leaves, values))
    }

    /// Puts the values of a plain array into the order in which they are written.
    fn reorder(&mut self, values: &mut [i64], element: &Number, order: Order) {
        // Making values distinct leaves the equal ones rising, and an exact sum leaves the last
        // ones to make up the difference. A shuffle hides both.
        let has_exact_sum =
            self.sums_over_number(element).any(|total| total.sum.kind == SumKind::Exactly);
        let has_pattern = order.is_distinct || has_exact_sum;
        if !self.is_pinned(self.shape.column_of(element))
            && let Some(random) = &mut self.random
        {
            if has_pattern {
                random.rng.shuffle(values);
            }
            random.sometimes_sort(element.site, values);
        }
        if order.is_sorted {
            values.sort_unstable();
        }
    }
}

fn are_sorted(iterations: &[Iteration]) -> bool {
    iterations.is_sorted_by_key(|iteration| &iteration.keys)
}

fn choices_of(iterations: Vec<Iteration>) -> Vec<Node> {
    iterations.into_iter().map(|iteration| iteration.choices).collect()
}

/// Makes the values distinct and at most `high`. It moves them little, and keeps their order.
fn make_distinct(values: &mut [i64], high: i64) {
    let mut rising: Vec<_> = (0..values.len()).collect();
    rising.sort_by_key(|&index| values[index]);
    let mut least_free = i64::MIN;
    for (rank, &index) in rising.iter().enumerate() {
        let greater_values = (rising.len() - 1 - rank) as i64;
        values[index] = values[index].max(least_free).min(high - greater_values);
        least_free = values[index].saturating_add(1);
    }
}
