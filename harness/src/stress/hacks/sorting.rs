//! Orders on which a quicksort takes quadratic time. Sorted arrays do that for a pivot at either end.

use super::patterns::{listed, spread};
use crate::shape::Pattern;

/// Which of its two middle elements a range of even length gives as its middle.
#[derive(Clone, Copy)]
pub enum Middle {
    Lower,
    Upper,
}

impl Middle {
    fn of(self, first: usize, last: usize) -> usize {
        match self {
            Self::Lower => (first + last) / 2,
            Self::Upper => (first + last).div_ceil(2),
        }
    }
}

/// Each middle element is the greatest of those that are left.
pub fn against_middle_pivot(middle: Middle) -> Pattern {
    by_ranks(move |count| {
        let mut ranks: Vec<_> = (0..count as i64).collect();
        for last in 2..count {
            ranks.swap(last, middle.of(0, last));
        }
        ranks
    })
}

/// Each median of the first, the middle and the last element is the second least of those that are left.
pub fn against_median_of_three(middle: Middle) -> Pattern {
    by_ranks(move |count| {
        // This plays the sort. Each partition moves the pivot next to the least element, and nothing else.
        let mut origins: Vec<_> = (0..count).collect();
        for first in (0..count.saturating_sub(2)).step_by(2) {
            origins.swap(first + 1, middle.of(first, count - 1));
        }
        let mut ranks = vec![0; count];
        for (rank, origin) in (0..).zip(origins) {
            ranks[origin] = rank;
        }
        ranks
    })
}

/// The values rise to the middle, and then fall.
pub fn organ_pipe() -> Pattern {
    Pattern::new(|slot| spread(slot, 2 * slot.index.min(slot.count - 1 - slot.index)))
}

/// Spreads a column's values over their range, in the order that `ranks` gives for their number.
fn by_ranks(ranks: impl Fn(usize) -> Vec<i64> + Send + Sync + 'static) -> Pattern {
    listed(move |slot| {
        ranks(slot.count as usize).into_iter().map(|rank| spread(slot, rank)).collect()
    })
}
