//! Chooses a single number.

use super::generator::{Generated, Generator, Hint};
use super::random::LengthKind;
use super::style::Place;
use crate::shape::ast::{Number, NumberKind};
use crate::shape::columns::Column;
use crate::shape::decimal::Decimal;
use crate::shape::expr::VariableId;
use crate::shape::interval::Bounds;
use crate::shape::sample::{Leaf, Longest, Node};
use crate::shape::sort_key::SortKey;

impl Generator<'_> {
    /// Chooses a value for a number and binds its variables. It writes nothing, since a count is
    /// not printed, and the elements of an array may still be reordered.
    pub fn choose_number(&mut self, number: &Number, hint: Hint) -> Generated<Leaf> {
        let bounds = self.nonempty_bounds(number)?;
        // A count such as the `n` of `[0; n]` was already treated as a length when n was chosen.
        let is_fixed_count = !number.is_range && number.kind != NumberKind::Value;
        let kind = if is_fixed_count { NumberKind::Value } else { self.shape.kind_of(number) };
        let preferred = if is_fixed_count {
            bounds.low
        } else {
            self.preferred_value(number, kind, bounds, hint)
        };
        let mut value = self.perturb(preferred, bounds, kind);

        let bounded_by = self.leaves_in(&number.high).first().copied();
        // To change a number that only repeats another, the shrinker has to change the other.
        let source_leaf = match bounded_by {
            Some(other) if !number.is_range => other,
            _ => self.next_leaf,
        };
        for &variable in &number.variables {
            value = self.unused_value(variable, bounds, value);
            value = self.fit_to_sums(variable, bounds, value);
            self.leaf_of[variable] = source_leaf;
        }
        if kind != NumberKind::Value && value > self.longest.value {
            self.longest = Longest { variable: number.variables.last().copied(), value };
        }
        self.scope.bind(number, value);
        let leaf = self.new_leaf(self.shape.column_of(number), value, bounds.simplest());
        Ok(Leaf { bounded_by, ..leaf })
    }

    /// Returns a value that breaks no `distinct` line, if a few random tries find one. Retrying the whole
    /// line would do as well, but takes many times as long when most values are in use.
    fn unused_value(&mut self, variable: VariableId, bounds: Bounds, preferred: i64) -> i64 {
        const TRIES_PER_VALUE: usize = 4;
        let mut value = preferred;
        if self.random.is_none() || !self.scope.would_repeat(variable, value) {
            return value;
        }
        for tries in 1..=bounds.size().saturating_mul(TRIES_PER_VALUE) {
            // The first tries stay near, so that the values keep their character.
            let reach = 1_u64 << (2 * tries).min(63);
            let low = preferred.saturating_sub_unsigned(reach).max(bounds.low);
            let high = preferred.saturating_add_unsigned(reach).min(bounds.high);
            value = self.rng.i64(low..=high);
            if !self.scope.would_repeat(variable, value) {
                break;
            }
        }
        value
    }

    fn nonempty_bounds(&self, number: &Number) -> Generated<Bounds> {
        let bounds = self.scope.bounds(number)?;
        if bounds.low <= bounds.high {
            return Ok(bounds);
        }
        let low = Decimal::new(bounds.low, number.places);
        let high = Decimal::new(bounds.high, number.places);
        Err(number.position.error(
            format!("`{}` comes to {low}..={high}, which is empty", number.text),
            "tighten the bounds of the names in it",
        ))
    }

    /// Returns the value that a number gets unless a retry or a sum moves it.
    fn preferred_value(
        &mut self,
        number: &Number,
        kind: NumberKind,
        bounds: Bounds,
        hint: Hint,
    ) -> i64 {
        if kind != NumberKind::Value
            && let Some(tests) = self.wanted_tests(number, bounds)
        {
            return tests;
        }
        let Some(random) = &self.random else { return hinted_value(hint, bounds) };
        let allowed = match kind {
            NumberKind::Value => random.within_size(bounds),
            NumberKind::Length | NumberKind::OuterLength => random.within_budget(bounds),
        };
        let pinned = self.pinned(self.shape.column_of(number), self.place(), allowed);
        let Some(random) = &mut self.random else { return hinted_value(hint, bounds) };
        if kind == NumberKind::Value
            && let Some(pinned) = pinned
        {
            return pinned;
        }
        if kind == NumberKind::Value {
            let occurs_once = self.loops.iter().all(|open| open.count == 1);
            if occurs_once
                && number.high.variables().is_empty()
                && random.wants_greatest(number.site)
            {
                return bounds.high;
            }
            return random.decimal(number.site, bounds, number.places);
        }

        let mut bounds = bounds;
        let variables = &self.shape.variables;
        if let Some(product) = number.variables.iter().find_map(|&id| variables[id].max_product)
            && random.wants_square()
            && let Some(side) = product.checked_isqrt()
            && let Ok(side) = i64::try_from(side)
        {
            bounds.high = bounds.clamp(side);
        }
        let length_kind = match kind {
            NumberKind::OuterLength if self.scope.totals.is_empty() => LengthKind::Outer,
            NumberKind::OuterLength => LengthKind::OuterUnderSum,
            _ => LengthKind::Inner,
        };
        random.length(bounds, length_kind, pinned)
    }

    /// Chooses an index below `count`. The blocks of a `choose` are all equally likely, and any other
    /// index follows the distribution of its site.
    pub fn pick_index(&mut self, column: Column, place: Place, count: usize, hint: Hint) -> Leaf {
        let bounds = Bounds { low: 0, high: count as i64 - 1 };
        let preferred = match (self.pinned(column, place, bounds), &mut self.random) {
            (Some(pinned), _) => pinned,
            (None, Some(random)) if column == Column::BLOCK => random.rng.i64(0..=bounds.high),
            (None, Some(random)) => random.value(column.site(), bounds),
            (None, None) => hinted_value(hint, bounds),
        };
        let index = self.perturb(preferred, bounds, NumberKind::Value);
        self.new_leaf(column, index, 0)
    }

    /// Writes the number `value / 10^places`.
    pub fn write_number(&mut self, value: i64, places: u32) {
        self.scope.recorder.push(|| SortKey::number(value, places));
        self.write(Decimal::new(value, places));
    }
}

/// Returns the allowed value that is nearest to the hint, or the simplest if there is no hint.
fn hinted_value(hint: Hint, bounds: Bounds) -> i64 {
    match hint.and_then(Node::value) {
        Some(value) => bounds.clamp(value),
        None => bounds.simplest(),
    }
}
