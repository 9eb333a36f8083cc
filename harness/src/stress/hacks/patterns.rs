//! The simple patterns that hard inputs are made of.

use std::sync::Mutex;

use fastrand::Rng;

use crate::shape::{Pattern, Slot};

/// The value that is so far above the least.
pub fn nth(offset: usize) -> Pattern {
    Pattern::new(move |slot| slot.low.saturating_add(offset as i64))
}

/// One value throughout, whose number of digits is this share of the greatest's.
pub fn magnitude(share: f64) -> Pattern {
    Pattern::new(move |slot| {
        let span = slot.high.abs_diff(slot.low.max(0).min(slot.high)) as f64;
        slot.low.max(0).saturating_add(span.powf(share) as i64)
    })
}

pub fn uniform() -> Pattern {
    Pattern::new(|slot| slot.rng.i64(slot.low..=slot.high))
}

/// Different values, as far as there are enough, spread evenly from the least to the greatest.
pub fn rising() -> Pattern {
    Pattern::new(|slot| spread(slot, slot.index))
}

pub fn falling() -> Pattern {
    Pattern::new(|slot| spread(slot, slot.count - 1 - slot.index))
}

/// Returns the value of this rank among as many as the slot's column has.
pub fn spread(slot: &Slot, rank: i64) -> i64 {
    let span = i128::from(slot.high.abs_diff(slot.low));
    let offset = span * i128::from(rank) / i128::from((slot.count - 1).max(1));
    (i128::from(slot.low) + offset.min(span)) as i64
}

/// Counts up from `first`, and starts again after the greatest value.
pub fn counting(first: i64) -> Pattern {
    Pattern::new(move |slot| {
        first + slot.index % (slot.high.saturating_sub(first).saturating_add(1)).max(1)
    })
}

/// Counts down from so far below the greatest value.
pub fn counting_down(gap: i64) -> Pattern {
    Pattern::new(move |slot| slot.high.saturating_sub(gap + slot.index % slot.high.max(1)))
}

/// Follows a pattern, but for a random value in one place in `rarity`.
pub fn mostly(usual: Pattern, rarity: u32) -> Pattern {
    Pattern::new(move |slot| match slot.rng.u32(..rarity) {
        0 => slot.rng.i64(slot.low..=slot.high),
        _ => usual.value(slot),
    })
}

/// The values whose sums from the start follow a pattern. Most such need negative values.
pub fn as_prefix_sums(sums: Pattern) -> Pattern {
    listed(move |slot| {
        let mut rng = Rng::with_seed(0);
        let mut previous = 0;
        let mut values = Vec::new();
        for index in 0..slot.count {
            let sum = sums.value(&mut Slot { index, rng: &mut rng, ..*slot });
            values.push(sum.saturating_sub(previous));
            previous = sum;
        }
        values
    })
}

/// The value halfway between the bounds.
pub fn midway() -> Pattern {
    Pattern::new(|slot| slot.low.midpoint(slot.high))
}

/// Follows a pattern, but for the last place, which has the next value.
pub fn but_last(usual: Pattern) -> Pattern {
    Pattern::new(move |slot| match usual.value(slot) {
        value if slot.index + 1 < slot.count => value,
        value if value < slot.high => value + 1,
        _ => slot.low,
    })
}

/// Follows one pattern in the first half of the places, and another in the second.
pub fn halves(first: Pattern, second: Pattern) -> Pattern {
    Pattern::new(
        move |slot| {
            if 2 * slot.index < slot.count { first.value(slot) } else { second.value(slot) }
        },
    )
}

/// Goes round the least few values. Each row starts one further on, which in a grid makes a chessboard.
pub fn periodic(period: i64) -> Pattern {
    Pattern::new(move |slot| slot.low.saturating_add((slot.index + slot.row) % period))
}

/// The Thue-Morse word over the two least values. Every other row has its complement, and `flip` swaps
/// which. From 2,048 letters on, the two have the same polynomial hash modulo 2^64, whatever its base.
pub fn thue_morse(flip: usize) -> Pattern {
    Pattern::new(move |slot| {
        let ones = i64::from(slot.index.count_ones()) + slot.row + flip as i64;
        slot.low.saturating_add(ones % 2)
    })
}

/// One corridor that winds through a grid, between walls of the other letter.
pub fn winding(open: i64, wall: i64) -> Pattern {
    Pattern::new(move |slot| {
        let gap = if slot.row % 4 == 1 { slot.count - 1 } else { 0 };
        if slot.row % 2 == 0 || slot.index == gap { open } else { wall }
    })
}

/// The greatest primes, on which trial division takes the longest. There are at most so many.
pub fn greatest_primes(most: usize) -> Pattern {
    listed(move |slot| {
        let is_prime = |&value: &i64| primal_check::miller_rabin(value as u64);
        let primes = (2..=slot.high).rev().filter(is_prime);
        primes.take(most.min(slot.count as usize)).collect()
    })
}

/// A value near the greatest that has very many divisors.
pub fn many_divisors() -> Pattern {
    /// The products of the first so many of these have the most divisors for their size, or nearly.
    const FACTORS: [i64; 22] =
        [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 37];
    Pattern::new(|slot| {
        let mut value: i64 = 1;
        for factor in FACTORS {
            match value.checked_mul(factor) {
                Some(product) if product <= slot.high => value = product,
                _ => break,
            }
        }
        value * (slot.high / value).max(1)
    })
}

/// Goes round a list that `make` works out from a column's first slot.
pub fn listed(make: impl Fn(&Slot) -> Vec<i64> + Send + Sync + 'static) -> Pattern {
    let latest = Mutex::new((0, Vec::new()));
    Pattern::new(move |slot| {
        let (count, values) = &mut *latest.lock().expect("no thread panics");
        if slot.index == 0 || *count != slot.count {
            *count = slot.count;
            *values = make(slot);
        }
        let position = (slot.index as usize).checked_rem(values.len());
        position.map_or(slot.high, |position| values[position])
    })
}
