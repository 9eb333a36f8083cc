//! Adds up what a program's processes use, on a system that tells of each one only while it lives.

use std::collections::HashMap;
use std::time::Duration;

use super::Snapshot;
use crate::units::Bytes;

/// One process, at one moment.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub id: u32,
    pub cpu: Duration,
    pub resident: Bytes,
    /// The most that it has ever held.
    pub peak: Bytes,
    pub is_runnable: bool,
}

#[derive(Default)]
pub struct Tally {
    /// By process, with those that have ended.
    cpu: HashMap<u32, Duration>,
}

impl Tally {
    pub(super) fn add(&mut self, readings: impl IntoIterator<Item = Reading>) -> Snapshot {
        let (mut snapshot, mut peak) = (Snapshot::default(), Bytes(0));
        for reading in readings {
            let earlier = self.cpu.entry(reading.id).or_default();
            snapshot.runnable |= reading.is_runnable;
            *earlier = reading.cpu.max(*earlier);
            snapshot.resident = snapshot.resident + reading.resident;
            peak = peak.max(reading.peak);
        }
        Snapshot { cpu: self.cpu.values().sum(), resident: snapshot.resident.max(peak), ..snapshot }
    }
}

/// For a clock that counts `per_second` ticks.
pub fn duration_of(ticks: u64, per_second: u64) -> Duration {
    Duration::from_nanos((u128::from(ticks) * 1_000_000_000 / u128::from(per_second.max(1))) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(id: u32, millis: u64, mib: u64) -> Reading {
        Reading {
            id,
            cpu: Duration::from_millis(millis),
            resident: Bytes::mib(mib),
            ..Reading::default()
        }
    }

    #[test]
    fn a_process_that_has_ended_keeps_its_time_but_not_its_memory() {
        let mut tally = Tally::default();
        let both =
            tally.add([reading(1, 10, 5), Reading { is_runnable: true, ..reading(2, 300, 20) }]);
        assert_eq!(
            (both.cpu.as_millis(), both.resident, both.runnable),
            (310, Bytes::mib(25), true)
        );
        let one = tally.add([reading(1, 20, 5)]);
        assert_eq!((one.cpu.as_millis(), one.resident, one.runnable), (320, Bytes::mib(5), false));
    }

    #[test]
    fn a_peak_between_two_samples_counts() {
        let freed = Reading { peak: Bytes::mib(300), ..reading(1, 0, 5) };
        assert_eq!(Tally::default().add([freed]).resident, Bytes::mib(300));
    }

    #[test]
    fn ticks_are_converted_at_each_clocks_rate() {
        let (apple_silicon, intel, windows) = (24_000_000, 1_000_000_000, 10_000_000);
        for rate in [apple_silicon, intel, windows] {
            assert_eq!(duration_of(3600 * rate + rate / 2, rate), Duration::from_millis(3_600_500));
        }
    }
}
