//! What `sorted` and `distinct` compare: the items of a pass, first to last.

use std::fmt;

use super::decimal::{Decimal, MOST_PLACES};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// With the most places, so that integers and reals compare.
    Number(i128),
    /// A long number, after its length.
    Digits(usize, String),
    Text(String),
}

impl Key {
    pub fn number(value: i64, places: u32) -> Self {
        Self::Number(i128::from(value) * 10i128.pow(MOST_PLACES - places))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(units) => Decimal::new(*units, MOST_PLACES).trimmed().fmt(out),
            Self::Digits(_, text) | Self::Text(text) => text.fmt(out),
        }
    }
}

/// Keeps the items that go by, for as long as some pass wants them.
#[derive(Default)]
pub struct Recorder {
    keys: Vec<Key>,
    open: usize,
}

#[derive(Clone, Copy)]
pub struct Mark {
    keys: usize,
    open: usize,
}

impl Recorder {
    pub fn is_on(&self) -> bool {
        self.open > 0
    }

    pub fn push(&mut self, key: impl FnOnce() -> Key) {
        if self.is_on() {
            self.keys.push(key());
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { keys: self.keys.len(), open: self.open }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.keys.truncate(mark.keys);
        self.open = mark.open;
    }

    pub fn start(&mut self) -> Mark {
        let mark = self.mark();
        self.open += 1;
        mark
    }

    pub fn finish(&mut self, start: Mark) -> Vec<Key> {
        self.open = start.open;
        if self.is_on() {
            self.keys[start.keys..].to_vec()
        } else {
            self.keys.split_off(start.keys)
        }
    }
}
