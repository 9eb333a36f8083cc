//! Keeps values within what the sums can still take. A block checks its sums again when it ends.

use super::{OpenLoop, Pen};
use crate::shape::bisect::least_where;
use crate::shape::scope::RunningTotal;

impl Pen<'_> {
    pub(super) fn sums_over(&self, name: usize) -> impl Iterator<Item = &RunningTotal<'_>> {
        self.scope.totals.iter().filter(move |total| total.sum.term.variables().contains(&name))
    }

    /// The value nearest to `wish` that leaves the later terms a way to meet every sum.
    pub(super) fn affordable(&mut self, name: usize, (low, high): (i64, i64), wish: i64) -> i64 {
        let (shares, share) =
            self.chance.as_ref().map_or((false, 1.0), |chance| (chance.shares, chance.size.share));
        let mut rng = self.rng.fork();
        self.sums_over(name).fold(wish, |wish, &RunningTotal { sum, so_far, depth }| {
            let term =
                |value| self.scope.evaluate_with(&sum.term, name, value).unwrap_or(i128::MAX);
            let limit = self.scope.evaluate_with(&sum.limit, name, wish).unwrap_or(0);
            let is_scaled = share < 1.0 && !sum.is_exact;
            let limit = if is_scaled { (limit as f64 * share) as i128 } else { limit };
            let (room, later) =
                (limit.saturating_sub(so_far.low), later_terms(&self.loops[depth..]));
            let total = |value, later_term: i128| {
                later_term.saturating_mul(later).saturating_add(term(value))
            };
            if !sum.is_exact {
                let later_term = |value| term(if shares { value } else { low }).max(0);
                return greatest(low, wish, |value| total(value, later_term(value)) <= room);
            }
            let most = greatest(low, high, |value| total(value, term(low)) <= room);
            if sum.last_variable != name {
                return wish.min(most);
            }
            let reaches = |value| total(value as i64, term(high)) >= room;
            let least = least_where(low.into(), most.into(), reaches) as i64;
            if !shares {
                return wish.clamp(least, most);
            }
            let fair = greatest(least, most, |value| total(value, term(value)) <= room);
            let reach = fair.abs_diff(least).min(fair.abs_diff(most)) + 1;
            let near = fair.saturating_sub_unsigned(reach)..=fair.saturating_add_unsigned(reach);
            rng.i64(near).clamp(least, most)
        })
    }
}

/// If every later pass is like the current one.
fn later_terms(loops: &[OpenLoop]) -> i128 {
    loops.iter().fold(0i128, |later, open| {
        later.saturating_mul(open.count as i128).saturating_add(open.left as i128)
    })
}

/// The greatest value up to which it holds, or else `low`.
pub fn greatest(low: i64, high: i64, mut holds: impl FnMut(i64) -> bool) -> i64 {
    -least_where(-i128::from(high), -i128::from(low), |value| holds(-value as i64)) as i64
}
