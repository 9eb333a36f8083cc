//! Patterns, which dictate the values of a column.

use std::sync::Arc;

use fastrand::Rng;

/// A rule that gives each value of a column. The generator moves a value that the shape does not allow
/// to the nearest that it does, so no pattern can make an input invalid.
#[derive(Clone)]
pub struct Pattern(Arc<dyn Fn(&mut Slot) -> i64 + Send + Sync>);

/// The place of the value that a pattern is asked for.
pub struct Slot<'a> {
    /// Its position in the innermost array, string or run of rows, from 0.
    pub index: i64,
    /// How many positions that has.
    pub count: i64,
    /// The position of that array or string among its own rows, from 0.
    pub row: i64,
    /// The least value that is allowed here. A letter or an alternative is given by its index.
    pub low: i64,
    pub high: i64,
    pub rng: &'a mut Rng,
}

impl Pattern {
    pub fn new(rule: impl Fn(&mut Slot) -> i64 + Send + Sync + 'static) -> Self {
        Self(Arc::new(rule))
    }

    pub fn least() -> Self {
        Self::new(|slot| slot.low)
    }

    pub fn greatest() -> Self {
        Self::new(|slot| slot.high)
    }

    /// Returns the value for a slot, within the slot's bounds.
    pub fn value(&self, slot: &mut Slot) -> i64 {
        (self.0)(slot).clamp(slot.low, slot.high)
    }
}
