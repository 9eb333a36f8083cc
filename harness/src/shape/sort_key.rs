//! What `sorted` and `distinct` compare.
//!
//! An iteration may hold any items, even other repetitions. To compare two iterations, each item
//! that is written or read during one is recorded as a key, and the lists of keys are compared.

use std::fmt;

use super::decimal::{Decimal, MAX_PLACES};

/// One item, in a form that compares as a problem statement would expect.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SortKey {
    /// A number scaled to `MAX_PLACES`, so that integers and reals can be compared.
    Number(i128),
    /// A long number. Its length comes first, so that 9 is less than 10.
    Digits(usize, String),
    Text(String),
}

impl SortKey {
    /// Makes the key of the number `value / 10^places`.
    pub fn number(value: i64, places: u32) -> Self {
        Self::Number(i128::from(value) * 10i128.pow(MAX_PLACES - places))
    }
}

impl fmt::Display for SortKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(units) => Decimal::new(*units, MAX_PLACES).trimmed().fmt(out),
            Self::Digits(_, text) | Self::Text(text) => text.fmt(out),
        }
    }
}

/// Collects the keys of the items between a `start` and its `finish`. Recordings can nest.
#[derive(Default)]
pub struct KeyRecorder {
    keys: Vec<SortKey>,
    open_recordings: usize,
}

/// An earlier state of a `KeyRecorder`.
#[derive(Clone, Copy)]
pub struct RecorderMark {
    key_count: usize,
    open_recordings: usize,
}

impl KeyRecorder {
    /// Returns whether any iteration wants the keys of the items that come now.
    pub fn is_recording(&self) -> bool {
        self.open_recordings > 0
    }

    /// Records an item. Its key may need an allocation, so it is made only if it is wanted.
    pub fn push(&mut self, key: impl FnOnce() -> SortKey) {
        if self.is_recording() {
            self.keys.push(key());
        }
    }

    /// Returns the present state, for `rewind`.
    pub fn mark(&self) -> RecorderMark {
        RecorderMark { key_count: self.keys.len(), open_recordings: self.open_recordings }
    }

    /// Forgets everything since the mark.
    pub fn rewind(&mut self, mark: RecorderMark) {
        self.keys.truncate(mark.key_count);
        self.open_recordings = mark.open_recordings;
    }

    /// Starts a recording. Pass the result to `finish`.
    pub fn start(&mut self) -> RecorderMark {
        let mark = self.mark();
        self.open_recordings += 1;
        mark
    }

    /// Ends a recording and returns its keys. An outer recording keeps them too.
    pub fn finish(&mut self, start: RecorderMark) -> Vec<SortKey> {
        self.open_recordings = start.open_recordings;
        if self.is_recording() {
            self.keys[start.key_count..].to_vec()
        } else {
            self.keys.split_off(start.key_count)
        }
    }
}
