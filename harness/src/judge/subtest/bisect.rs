//! A binary search that starts from a guess, for when each question costs a run of a program.

use std::ops::RangeInclusive;

/// How much longer each step away from the guess is than the one before.
const STEP_GROWTH: usize = 4;

/// Finds the least number in `range` for which `holds` is true. It must then be true for every
/// greater number too. Returns `None` if there is no such number, or if `holds` cannot answer.
///
/// The search moves outwards from `guess` in growing steps, and halves what is left once a step
/// leaves it. A guess outside the range gives a plain binary search.
pub fn first_where(
    range: RangeInclusive<usize>,
    guess: usize,
    holds: impl Fn(usize) -> Option<bool>,
) -> Option<usize> {
    // The numbers in `low..high` are still undecided.
    let mut low = *range.start();
    let mut high = range.end() + 1;
    let mut next = guess;
    let mut step = if range.contains(&guess) { 1 } else { high };
    while low < high {
        let asked = if (low..high).contains(&next) { next } else { low.midpoint(high - 1) };
        if holds(asked)? {
            high = asked;
            next = asked.wrapping_sub(step);
        } else {
            low = asked + 1;
            next = asked.saturating_add(step);
        }
        step = step.saturating_mul(STEP_GROWTH);
    }
    range.contains(&low).then_some(low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn the_search_finds_the_first_from_any_guess(
            start in 0..9usize,
            end in 0..99usize,
            first in 0..110usize,
            guess in 0..110usize,
        ) {
            let found = first_where(start..=end, guess, |number| Some(number >= first));
            prop_assert_eq!(found, (start..=end).find(|&number| number >= first));
        }
    }
}
