//! Numbers as a picture needs them: exact, comparable whatever their places, and short.

use crate::message::clip;
use crate::shape::{Decimal, MAX_PLACES, Value};

/// A number in units of the last decimal place that a shape can have. A float would not tell
/// 10^18 from its neighbours.
pub type Exact = i128;

pub const ONE: Exact = 10i128.pow(MAX_PLACES);
/// A word is cut to this many characters, which any 64-bit integer fits into.
const LONGEST_LABEL: usize = 21;

pub fn exact(value: &Value) -> Option<Exact> {
    Some(value.number?.with_places(MAX_PLACES)?.units)
}

pub fn integer(value: &Value) -> Option<i64> {
    let number = value.number.filter(|number| number.places == 0)?;
    number.units.try_into().ok()
}

/// Writes a number with no digit lost. A large round one is written as a shape would, as in `2e9`.
pub fn number_text(number: Exact) -> String {
    const LEAST_ZEROS: usize = 6;
    let text = Decimal::new(number, MAX_PLACES).trimmed().to_string();
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if zeros >= LEAST_ZEROS { format!("{digits}e{zeros}") } else { text }
}

/// The text that stands for a value in a picture.
pub fn label(value: &Value) -> String {
    match exact(value) {
        Some(number) => number_text(number),
        None => clip(&value.text, LONGEST_LABEL),
    }
}

/// The least and the greatest of some numbers, or two zeros if there is none.
pub fn extremes(numbers: impl IntoIterator<Item = Exact>) -> (Exact, Exact) {
    let pairs = numbers.into_iter().map(|number| (number, number));
    pairs.reduce(|(low, high), (next, _)| (low.min(next), high.max(next))).unwrap_or_default()
}
