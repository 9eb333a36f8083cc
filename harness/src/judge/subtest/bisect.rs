//! Searches for a number with few questions.

use std::ops::RangeInclusive;

/// The least number for which `holds`, which also holds for every greater one. It searches outwards
/// from a guess, since each question is a run.
pub fn first_where(
    range: RangeInclusive<usize>,
    guess: usize,
    holds: impl Fn(usize) -> Option<bool>,
) -> Option<usize> {
    let (mut low, mut high) = (*range.start(), range.end() + 1);
    let (mut next, mut step) = (guess, if range.contains(&guess) { 1 } else { high });
    while low < high {
        let asked = if (low..high).contains(&next) { next } else { low.midpoint(high - 1) };
        if holds(asked)? {
            (high, next) = (asked, asked.wrapping_sub(step));
        } else {
            (low, next) = (asked + 1, asked.saturating_add(step));
        }
        step = step.saturating_mul(4);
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
        fn the_search_finds_the_first_from_any_guess(start in 0..9usize, end in 0..99usize, first in 0..110usize, guess in 0..110usize) {
            let found = first_where(start..=end, guess, |number| Some(number >= first));
            prop_assert_eq!(found, (start..=end).find(|&number| number >= first));
        }
    }
}
