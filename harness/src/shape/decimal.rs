//! Reals are integers that count the last decimal place, so that nothing is ever rounded.

use std::fmt;

pub const MAX_PLACES: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub units: i128,
    pub places: u32,
}

impl Decimal {
    pub fn new(units: impl Into<i128>, places: u32) -> Self {
        Self { units: units.into(), places }
    }

    /// As in an input: no exponent, no `+`, no leading zero, and digits on both sides of a dot.
    pub fn parse(token: &str) -> Option<Self> {
        let unsigned = token.strip_prefix('-').unwrap_or(token);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let is_plain = !whole.is_empty()
            && (whole == "0" || !whole.starts_with('0'))
            && !unsigned.ends_with('.')
            && token != "-0";
        let units = whole.chars().chain(fraction.chars()).try_fold(0i128, |units, digit| {
            units.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())
        });
        let units = units.filter(|_| is_plain)?;
        Some(Self::new(if unsigned == token { units } else { -units }, fraction.len() as u32))
    }

    /// `None` if it has more places than that, or grows too large.
    pub fn with_places(self, places: u32) -> Option<Self> {
        let factor = 10i128.checked_pow(places.checked_sub(self.places)?)?;
        Some(Self::new(self.units.checked_mul(factor)?, places))
    }

    pub fn trimmed(mut self) -> Self {
        while self.places > 0 && self.units % 10 == 0 {
            self = Self::new(self.units / 10, self.places - 1);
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
        let digits = format!("{:01$}", self.units.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        write!(out, "{}{whole}.{fraction}", if self.units < 0 { "-" } else { "" })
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
        fn what_is_written_is_read_back(units in prop_oneof![-99..99i64, any::<i64>()], places in 0..=MAX_PLACES) {
            let decimal = Decimal::new(units, places);
            prop_assert_eq!(Decimal::parse(&decimal.to_string()), Some(decimal));
        }
    }
}
