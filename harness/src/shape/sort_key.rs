//! What `sorted` and `distinct` compare: the items of a pass, first to last.

use std::fmt;

use super::decimal::{Decimal, MAX_PLACES};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SortKey {
    /// With the most places, so that integers and reals compare.
    Number(i128),
    /// A long number, after its length.
    Digits(usize, String),
    Text(String),
}

impl SortKey {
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

/// Keeps the items that go by, for as long as some pass wants them.
#[derive(Default)]
pub struct KeyRecorder {
    keys: Vec<SortKey>,
    open: usize,
}

#[derive(Clone, Copy)]
pub struct RecorderMark {
    keys: usize,
    open: usize,
}

impl KeyRecorder {
    pub fn is_recording(&self) -> bool {
        self.open > 0
    }

    pub fn push(&mut self, key: impl FnOnce() -> SortKey) {
        if self.is_recording() {
            self.keys.push(key());
        }
    }

    pub fn mark(&self) -> RecorderMark {
        RecorderMark { keys: self.keys.len(), open: self.open }
    }

    pub fn rewind(&mut self, mark: RecorderMark) {
        self.keys.truncate(mark.keys);
        self.open = mark.open;
    }

    pub fn start(&mut self) -> RecorderMark {
        let mark = self.mark();
        self.open += 1;
        mark
    }

    pub fn finish(&mut self, start: RecorderMark) -> Vec<SortKey> {
        self.open = start.open;
        if self.is_recording() {
            self.keys[start.keys..].to_vec()
        } else {
            self.keys.split_off(start.keys)
        }
    }
}
