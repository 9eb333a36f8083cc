//! Parses the flags that count something, such as `--runs` and `--jobs`.

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

/// Parses a count into one of the `NonZero` types, whose own errors speak of Rust's types.
pub fn at_least_one<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "it is too large",
        _ => "give a whole number that is at least 1, or leave the flag out",
    })
}
