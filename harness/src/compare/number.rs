//! Tokens as numbers.

use serde::Serialize;

/// A number passes if it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    /// As a fraction of the expected number.
    pub relative: f64,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }

    pub fn accepts(self, expected: &[u8], got: &[u8]) -> bool {
        let (Some(expected), Some(got)) = (number(expected), number(got)) else { return false };
        let error = (got - expected).abs();
        error <= self.absolute || error <= self.relative * expected.abs()
    }
}

/// Rust's grammar is the judges', once `inf`, `nan` and overflow are ruled out.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
