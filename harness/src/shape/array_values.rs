//! The elements of a named array or string, in a form that answers `count(a, x)` at once.

use std::cell::RefCell;
use std::collections::HashMap;

/// The elements that an array has so far.
#[derive(Clone, Default)]
pub struct ArrayValues {
    elements: Vec<i64>,
    /// The tally catches up only when a count is asked for, since most arrays are never counted.
    tally: RefCell<Tally>,
}

/// How often each value occurs among the first `length` elements of an array.
#[derive(Clone, Default)]
struct Tally {
    length: usize,
    counts: HashMap<i64, u64>,
}

impl ArrayValues {
    pub fn new(elements: Vec<i64>) -> Self {
        Self { elements, tally: RefCell::default() }
    }

    pub fn elements(&self) -> &[i64] {
        &self.elements
    }

    pub fn push(&mut self, value: i64) {
        self.elements.push(value);
    }

    /// Keeps only the first `length` elements.
    pub fn truncate(&mut self, length: usize) {
        let tally = self.tally.get_mut();
        while tally.length > length {
            tally.length -= 1;
            tally.counts.entry(self.elements[tally.length]).and_modify(|count| *count -= 1);
        }
        self.elements.truncate(length);
    }

    /// Returns how many elements are equal to `value`.
    pub fn count(&self, value: i128) -> u64 {
        let mut tally = self.tally.borrow_mut();
        for &element in &self.elements[tally.length..] {
            *tally.counts.entry(element).or_default() += 1;
        }
        tally.length = self.elements.len();
        let Ok(value) = i64::try_from(value) else { return 0 };
        tally.counts.get(&value).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_count_is_right_after_any_changes(
            steps in prop::collection::vec((0..4u8, 0..4i64), 0..40),
        ) {
            let mut array = ArrayValues::default();
            for (action, value) in steps {
                match action {
                    0 => array.truncate(array.elements().len().saturating_sub(value as usize)),
                    1 => {
                        let plain = array.elements().iter().filter(|own| **own == value).count();
                        prop_assert_eq!(array.count(value.into()), plain as u64);
                    }
                    _ => array.push(value),
                }
            }
        }
    }
}
