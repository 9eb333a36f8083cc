//! Keeps each value within what the `sum` lines can still take.
//!
//! Retrying would hardly ever meet a sum, so each term is fitted as it is chosen. The open loops
//! tell how many terms are still to come. Under `<=`, a value is lowered until those fit too. Under
//! `==`, it may also be raised, until they can make up the rest. Under `>=`, only the last is raised.
//! The later terms are only estimated, so a block checks its sums again when it ends.

use fastrand::Rng;

use super::generator::{Generator, OpenLoop};
use crate::shape::ast::{Number, SumConstraint, SumKind};
use crate::shape::bisect::{greatest_where, least_where};
use crate::shape::expr::VariableId;
use crate::shape::interval::Bounds;
use crate::shape::scope::{RunningTotal, Scope};

/// How the limit of a sum is divided among its terms, throughout one input.
#[derive(Clone, Copy, PartialEq)]
pub enum SumSplit {
    /// The first terms take what they like, and leave the later ones only what those need.
    Greedy,
    /// The terms get about equal shares.
    Even,
}

/// What is left of one sum, as a variable in its term is about to get a value.
struct SumBudget<'a> {
    scope: &'a Scope<'a>,
    sum: &'a SumConstraint,
    variable: VariableId,
    /// The values that the variable may take.
    bounds: Bounds,
    /// The limit, less the terms so far.
    remaining: i128,
    /// How many terms will follow this one.
    later_terms: i128,
    split: SumSplit,
}

impl Generator<'_> {
    /// Lists the open sums that have this variable in their terms.
    fn sums_over(&self, variable: VariableId) -> impl Iterator<Item = &RunningTotal<'_>> {
        let totals = self.scope.totals.iter();
        totals.filter(move |total| total.sum.term.variables().contains(&variable))
    }

    /// Lists the open sums that have any of this number's variables in their terms.
    pub fn sums_over_number(&self, number: &Number) -> impl Iterator<Item = &RunningTotal<'_>> {
        number.variables.iter().flat_map(|&variable| self.sums_over(variable))
    }

    /// Returns a value near `preferred` that leaves the later terms a way to meet every sum.
    pub fn fit_to_sums(&mut self, variable: VariableId, bounds: Bounds, preferred: i64) -> i64 {
        if self.script.is_some() {
            return preferred;
        }
        let mut rng = self.rng.fork();
        let mut value = preferred;
        for total in self.sums_over(variable) {
            let limit = self.usable_limit(total.sum, variable, value);
            let budget = SumBudget {
                scope: &self.scope,
                sum: total.sum,
                variable,
                bounds,
                remaining: limit.saturating_sub(total.so_far.low),
                later_terms: later_iterations(&self.loops[total.depth..]),
                split: self.random.as_ref().map_or(SumSplit::Greedy, |random| random.sum_split),
            };
            value = match total.sum.kind {
                SumKind::AtMost => budget.fit_below(value),
                SumKind::Exactly => budget.fit_exactly(value, &mut rng),
                SumKind::AtLeast => budget.fit_above(value),
            };
        }
        value
    }

    /// Returns a sum's limit if the variable had this value, cut to the share that may be used.
    fn usable_limit(&self, sum: &SumConstraint, variable: VariableId, value: i64) -> i128 {
        let limit = self.scope.evaluate_with(&sum.limit, variable, value).unwrap_or(0);
        let share = self.random.as_ref().map_or(1.0, |random| random.size.share);
        let is_cut = share < 1.0 && sum.kind == SumKind::AtMost;
        if is_cut { (limit as f64 * share) as i128 } else { limit }
    }
}

impl SumBudget<'_> {
    /// Lowers a value until it meets `sum term <= limit`.
    fn fit_below(&self, preferred: i64) -> i64 {
        greatest_where(self.bounds.low, preferred, |value| {
            let later_value = match self.split {
                SumSplit::Greedy => self.bounds.low,
                SumSplit::Even => value,
            };
            let later_term = self.term(later_value).max(0);
            self.total(value, later_term) <= self.remaining
        })
    }

    /// Raises the last value of `sum term >= limit` as far as is needed, if that helps.
    fn fit_above(&self, preferred: i64) -> i64 {
        let is_enough = |value: i64| self.term(value) >= self.remaining;
        let is_last = self.later_terms == 0 && self.sum.last_variable == self.variable;
        if !is_last || !is_enough(self.bounds.high) {
            return preferred;
        }
        least_where(preferred.into(), self.bounds.high.into(), |value| is_enough(value as i64))
            as i64
    }

    /// Returns a value from which the later terms can still reach `sum term == limit`.
    fn fit_exactly(&self, preferred: i64, rng: &mut Rng) -> i64 {
        let Bounds { low, high } = self.bounds;
        let most =
            greatest_where(low, high, |value| self.total(value, self.term(low)) <= self.remaining);
        // A later variable of the same term can still make up what this one lacks.
        if self.sum.last_variable != self.variable {
            return preferred.min(most);
        }
        let can_reach_limit = |value| self.total(value as i64, self.term(high)) >= self.remaining;
        let least = least_where(low.into(), most.into(), can_reach_limit) as i64;
        if self.split == SumSplit::Greedy {
            return preferred.clamp(least, most);
        }

        let even_share = greatest_where(least, most, |value| {
            self.total(value, self.term(value)) <= self.remaining
        });
        let spread = even_share.abs_diff(least).min(even_share.abs_diff(most)) + 1;
        let from = even_share.saturating_sub_unsigned(spread);
        let to = even_share.saturating_add_unsigned(spread);
        rng.i64(from..=to).clamp(least, most)
    }

    /// Returns the term that this value gives. One that cannot be computed counts as too large.
    fn term(&self, value: i64) -> i128 {
        self.scope.evaluate_with(&self.sum.term, self.variable, value).unwrap_or(i128::MAX)
    }

    /// Returns what this term and the later ones come to, if each later one is `later_term`.
    fn total(&self, value: i64, later_term: i128) -> i128 {
        later_term.saturating_mul(self.later_terms).saturating_add(self.term(value))
    }
}

/// Returns how many iterations of the innermost loop are still to come, supposing that each loop
/// will always have the count that it has now.
pub fn later_iterations(loops: &[OpenLoop]) -> i128 {
    let mut later = 0i128;
    for open in loops {
        later = later.saturating_mul(open.count as i128).saturating_add(open.remaining as i128);
    }
    later
}
