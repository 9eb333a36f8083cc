//! Orders on which a quicksort takes quadratic time. Sorted arrays do that for a pivot at either end.

use super::patterns::{listed, spread};
use crate::shape::Pattern;

/// Each middle element is the greatest of those that are left.
pub fn against_middle_pivot() -> Pattern {
    by_ranks(|count| {
        let mut ranks: Vec<_> = (0..count as i64).collect();
        for last in 2..count {
            ranks.swap(last, last / 2);
        }
        ranks
    })
}

/// Each median of the first, the middle and the last element is the second least of those that are left.
pub fn against_median_of_three() -> Pattern {
    by_ranks(|count| {
        // The construction needs a half of even length. Any further elements are simply the greatest.
        let half = count / 4 * 2;
        let mut ranks: Vec<_> = (0..count as i64).collect();
        for place in 0..half {
            ranks[place] = if place % 2 == 0 { place } else { half + place - 1 } as i64;
            ranks[half + place] = 2 * place as i64 + 1;
        }
        ranks
    })
}

/// The values rise to the middle, and then fall.
pub fn organ_pipe() -> Pattern {
    Pattern::new(|slot| spread(slot, 2 * slot.index.min(slot.count - 1 - slot.index)))
}

/// Spreads a column's values over their range, in the order that `ranks` gives for their number.
fn by_ranks(ranks: fn(usize) -> Vec<i64>) -> Pattern {
    listed(move |slot| {
        ranks(slot.count as usize).into_iter().map(|rank| spread(slot, rank)).collect()
    })
}
