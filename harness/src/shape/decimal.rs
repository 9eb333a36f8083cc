//! Fixed-point numbers. A real is kept as an integer count of its last decimal place, so nothing is
//! ever rounded, and the code for integers serves reals too.

use std::fmt;

/// The most decimal places of a real. One more would not let 1.0 fit into an `i64`.
pub const MAX_PLACES: u32 = 18;

/// The number `units / 10^places`. For example, 1.50 has 150 units and 2 places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub units: i128,
    pub places: u32,
}

impl Decimal {
    pub fn new(units: impl Into<i128>, places: u32) -> Self {
        Self { units: units.into(), places }
    }

    /// Parses a number as an input must write it: with no exponent, no `+`, no leading zero, and
    /// digits on both sides of any dot.
    pub fn parse(token: &str) -> Option<Self> {
        let unsigned = token.strip_prefix('-').unwrap_or(token);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let has_leading_zero = whole != "0" && whole.starts_with('0');
        if whole.is_empty() || has_leading_zero || unsigned.ends_with('.') || token == "-0" {
            return None;
        }
        let mut units = 0i128;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = digit.to_digit(10)?;
            units = units.checked_mul(10)?.checked_add(digit.into())?;
        }
        if token.starts_with('-') {
            units = -units;
        }
        Some(Self::new(units, fraction.len() as u32))
    }

    /// Pads the number with zeros up to this many places. Returns `None` if it already has more,
    /// or would overflow.
    pub fn with_places(self, places: u32) -> Option<Self> {
        let added_places = places.checked_sub(self.places)?;
        let factor = 10i128.checked_pow(added_places)?;
        Some(Self::new(self.units.checked_mul(factor)?, places))
    }

    /// Drops the zeros at the end of the fraction.
    pub fn trimmed(mut self) -> Self {
        while self.places > 0 && self.units % 10 == 0 {
            self.units /= 10;
            self.places -= 1;
        }
        self
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.places == 0 {
            return self.units.fmt(out);
        }
        let places = self.places as usize;
        let digits = format!("{:0width$}", self.units.unsigned_abs(), width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.units < 0 { "-" } else { "" };
        write!(out, "{sign}{whole}.{fraction}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_plain_numbers_are_read() {
        for token in ["", "-", "-0", "01", "+1", "1.", ".5", "1e3", "1.2.3", "--1", "1_0"] {
            assert_eq!(Decimal::parse(token), None, "{token}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn what_is_written_is_read_back(
            units in prop_oneof![-99..99i64, any::<i64>()],
            places in 0..=MAX_PLACES,
        ) {
            let decimal = Decimal::new(units, places);
            prop_assert_eq!(Decimal::parse(&decimal.to_string()), Some(decimal));
        }
    }
}
