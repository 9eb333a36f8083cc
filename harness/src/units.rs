//! Sizes, times and counts, and how they are written in a message.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A size in bytes. It is displayed in the largest unit that fits, such as `1.5 KiB` or `256 MiB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;
const GIB: u64 = 1024 * MIB;

impl Bytes {
    /// A size of `count` kibibytes.
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    /// A size of `count` mebibytes.
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// A size of `count` gibibytes.
    pub const fn gib(count: u64) -> Self {
        Self(count << 30)
    }

    /// The size in kibibytes, rounded down.
    pub const fn as_kib(self) -> u64 {
        self.0 / KIB
    }

    /// The size in mebibytes, rounded down.
    pub const fn as_mib(self) -> u64 {
        self.0 / MIB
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
        let (unit, unit_size) = match self.0 {
            0..KIB => ("B", 1),
            KIB..MIB => ("KiB", KIB),
            MIB..GIB => ("MiB", MIB),
            GIB.. => ("GiB", GIB),
        };
        let exact = self.0 as f64 / unit_size as f64;
        // Only an amount of one digit gets a decimal place.
        let amount = if exact < 10.0 { (exact * 10.0).round() / 10.0 } else { exact.round() };
        f.pad(&format!("{amount} {unit}"))
    }
}

/// Writes a time as `12 ms` or `1.31 s`. It rounds up, so that a time which is just over a limit
/// never looks equal to that limit.
pub fn time(duration: Duration) -> String {
    let milliseconds = duration.as_micros().div_ceil(1000);
    if milliseconds < 1000 {
        return format!("{milliseconds} ms");
    }
    let hundredths = milliseconds.div_ceil(10);
    format!("{} s", hundredths as f64 / 100.0)
}

/// Writes a number with a noun whose plural takes an `s`: `1 case` or `2 cases`.
pub fn count(amount: usize, noun: &str) -> String {
    let ending = if amount == 1 { "" } else { "s" };
    format!("{amount} {noun}{ending}")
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
