//! Draws what is repeated: blocks, and the elements of arrays.

use std::collections::HashSet;

use super::items::with_values;
use super::{Drawn, Hint, OpenLoop, Pen, child};
use crate::shape::interval::Bounds;
use crate::shape::interval::Interval;
use crate::shape::scope::to_length;
use crate::shape::sort_key::SortKey;
use crate::shape::{Array, LoopIndex, Node, Number, Order, Repetition};

/// The last of the possible passes takes as many tries as there are, and sometimes several times that.
const TRIES_PER_PASS_TAKEN: usize = 20;

impl Pen<'_> {
    /// A count, and the list that `draw` makes of that many.
    pub(super) fn counted(
        &mut self,
        count: &Number,
        hint: Hint,
        draw: impl FnOnce(&mut Self, usize, Hint) -> Drawn<Vec<Node>>,
    ) -> Drawn<Node> {
        let leaf = self.number(count, child(hint, 0))?;
        let counted_by = if count.is_range { vec![leaf.id] } else { self.leaves_in(&count.low) };
        let size = self.reserve(to_length(leaf.value, count.position)?, count.position)?;
        let items = draw(self, size, child(hint, 1))?;
        Ok(Node::list(vec![Node::Leaf(leaf), Node::list(items, counted_by)], Vec::new()))
    }

    pub(super) fn each<T>(
        &mut self,
        repetition: &Repetition,
        count: usize,
        mut pass: impl FnMut(&mut Self, usize) -> Drawn<T>,
    ) -> Drawn<Vec<T>> {
        let (depth, position) = (self.loops.len(), repetition.count.position);
        self.loops.push(OpenLoop { count, left: count });
        let mut drawn = Vec::with_capacity(count);
        for number in 0..count {
            self.loops[depth].left -= 1;
            self.reserve(0, position)?;
            if let Some(LoopIndex { variable: name, first }) = &repetition.index {
                let first = self.scope.bounds_of(first, position)?.low;
                self.scope.set(*name, Interval::exactly(i128::from(first) + number as i128));
                self.leaf_of[*name] =
                    self.leaves_in(&repetition.count.high).first().map_or(0, |&id| id);
            }
            drawn.push(pass(self, number)?);
        }
        self.loops.pop();
        Ok(drawn)
    }

    pub(super) fn repetition(
        &mut self,
        repetition: &Repetition,
        hint: Hint,
        pass: impl Fn(&mut Self, Hint) -> Drawn<Node>,
    ) -> Drawn<Node> {
        self.counted(&repetition.count, hint, |pen, count, hint| {
            if !repetition.order.is_constrained() {
                return pen.each(repetition, count, |pen, index| pass(pen, child(hint, index)));
            }
            let start = pen.checkpoint();
            let mut drawn = pen.recorded(repetition, count, hint, &pass)?;
            let is_in_order = |drawn: &[(Vec<SortKey>, Node)]| {
                !repetition.order.is_sorted || drawn.is_sorted_by_key(|(keys, _)| keys)
            };
            // Drawing them again, in order, puts right whatever depends on a pass's place.
            if !is_in_order(&drawn) {
                drawn.sort_by(|a, b| a.0.cmp(&b.0));
                let hint =
                    Node::list(drawn.into_iter().map(|(_, node)| node).collect(), Vec::new());
                pen.rewind(&start);
                drawn =
                    pen.without_chance(|pen| pen.recorded(repetition, count, Some(&hint), &pass))?;
            }
            if !is_in_order(&drawn) {
                let help = "let the bounds rise with the index, or leave `sorted` out";
                return Err(repetition.count.position.error("these cannot be put in order", help));
            }
            Ok(drawn.into_iter().map(|(_, node)| node).collect())
        })
    }

    /// Each pass with what it wrote.
    fn recorded(
        &mut self,
        repetition: &Repetition,
        count: usize,
        hint: Hint,
        pass: &impl Fn(&mut Self, Hint) -> Drawn<Node>,
    ) -> Drawn<Vec<(Vec<SortKey>, Node)>> {
        let mut taken = HashSet::new();
        self.each(repetition, count, |pen, index| {
            pen.retry(TRIES_PER_PASS_TAKEN * taken.len(), |pen| {
                let start = pen.scope.recorder.start();
                let node = pass(pen, child(hint, index))?;
                let keys = pen.scope.recorder.finish(start);
                if repetition.order.is_distinct && !taken.insert(keys.clone()) {
                    return Err(repetition.count.position.error(
                        format!("only {index} distinct ones were found, of {count}"),
                        "bound the count by how many there can be",
                    ));
                }
                Ok((keys, node))
            })
        })
    }

    pub(super) fn array(&mut self, array: &Array, hint: Hint) -> Drawn<Node> {
        let Array { element, repetition, variables } = array;
        self.scope.start_array(*variables);
        let is_summed = |number: &Number| {
            number.variables.iter().any(|&name| self.sums_over(name).next().is_some())
        };
        // Moving values apart would change their total.
        let node = match array
            .interchangeable_element()
            .filter(|&number| !repetition.order.is_distinct || !is_summed(number))
        {
            Some(number) => self.counted(&repetition.count, hint, |pen, count, hint| {
                pen.plain_array(number, repetition, count, hint)
            }),
            None => self.repetition(repetition, hint, |pen, hint| pen.line(element, hint)),
        }?;
        self.scope.finish_array(*variables);
        Ok(node)
    }

    fn plain_array(
        &mut self,
        element: &Number,
        repetition: &Repetition,
        count: usize,
        hint: Hint,
    ) -> Drawn<Vec<Node>> {
        let Order { is_sorted, is_distinct } = repetition.order;
        let leaves =
            self.each(repetition, count, |pen, index| pen.number(element, child(hint, index)))?;
        let mut values: Vec<_> = leaves.iter().map(|leaf| leaf.value).collect();
        if is_distinct && count > 0 {
            let Bounds { low, high } = self.scope.bounds(element)?;
            if high.abs_diff(low) < count as u64 - 1 {
                return Err(element.position.error(
                    format!("`{}` does not hold {count} distinct values", element.text),
                    "bound the length by the range",
                ));
            }
            spread(&mut values, high);
        }
        let mut sums = element.variables.iter().flat_map(|&name| self.sums_over(name));
        let is_lopsided = is_distinct || sums.any(|total| total.sum.is_exact);
        drop(sums);
        if let Some(chance) = &mut self.chance {
            if is_lopsided {
                chance.rng.shuffle(&mut values);
            }
            chance.arrange(element.site, &mut values);
        }
        if is_sorted {
            values.sort_unstable();
        }
        self.scope.replace_latest(element, &values);
        values.iter().for_each(|&value| self.write_number(value, element.places));
        Ok(with_values(leaves, values))
    }
}

/// Makes the values distinct and at most `high`, moving them little and keeping their order.
fn spread(values: &mut [i64], high: i64) {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by_key(|&index| values[index]);
    let mut least = i64::MIN;
    for (rank, &index) in order.iter().enumerate() {
        values[index] = values[index].max(least).min(high - (order.len() - 1 - rank) as i64);
        least = values[index].saturating_add(1);
    }
}
