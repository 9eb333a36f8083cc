//! Sizes, times and counts, and how they read in a message.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn gib(count: u64) -> Self {
        Self(count << 30)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl std::ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, shift) = match self.0.checked_ilog2().unwrap_or(0) {
            0..10 => ("B", 0),
            10..20 => ("KiB", 10),
            20..30 => ("MiB", 20),
            _ => ("GiB", 30),
        };
        let amount = self.0 as f64 / (1u64 << shift) as f64;
        let amount = if amount < 10.0 { (amount * 10.0).round() / 10.0 } else { amount.round() };
        f.pad(&format!("{amount} {unit}"))
    }
}

/// `12 ms` or `1.31 s`.
pub fn time(duration: Duration) -> String {
    match duration.as_micros().div_ceil(1000) {
        millis @ ..1000 => format!("{millis} ms"),
        millis => format!("{} s", millis.div_ceil(10) as f64 / 100.0),
    }
}

/// `1 case` or `2 cases`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_use_the_largest_unit_that_fits() {
        let shown = [0, 1023, 1536, 256 << 20, 4 << 30].map(|size| Bytes(size).to_string());
        assert_eq!(shown, ["0 B", "1023 B", "1.5 KiB", "256 MiB", "4 GiB"]);
    }

    #[test]
    fn a_time_over_a_limit_never_reads_as_the_limit() {
        let shown = [700, 1_000_000, 1_000_001].map(|micros| time(Duration::from_micros(micros)));
        assert_eq!(shown, ["1 ms", "1 s", "1.01 s"]);
    }
}
