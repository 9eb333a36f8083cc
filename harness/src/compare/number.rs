//! Reads tokens as numbers, and compares those within a tolerance.

use serde::Serialize;

/// How far a number may be from the expected one. It passes if it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tolerance {
    /// The largest difference that is allowed.
    pub absolute: f64,
    /// The largest difference that is allowed, as a fraction of the expected number.
    pub relative: f64,
}

impl Tolerance {
    /// The usual tolerance of a statement: "an absolute or relative error of at most `error`".
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }

    /// Whether both tokens are numbers, and `got` is close enough to `expected`.
    pub fn accepts(self, expected: &[u8], got: &[u8]) -> bool {
        let Some(expected) = parse_number(expected) else { return false };
        let Some(got) = parse_number(got) else { return false };
        let error = (got - expected).abs();
        error <= self.absolute || error <= self.relative * expected.abs()
    }
}

/// Reads a token as a number. Rust's parser accepts the same forms as the judges do, apart from
/// `inf`, `nan` and numbers that overflow, so those are refused here.
pub fn parse_number(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok()?;
    let number: f64 = text.parse().ok()?;
    number.is_finite().then_some(number)
}
