//! Adds up what a program's processes use, on a system that reports a process only while it lives.

use std::collections::HashMap;
use std::time::Duration;

use super::Snapshot;
use crate::units::Bytes;

/// What one process is doing at one moment.
#[derive(Clone, Copy, Default)]
pub struct ProcessSample {
    pub id: u32,
    pub cpu: Duration,
    pub resident: Bytes,
    /// The most memory that the process has ever held.
    pub peak: Bytes,
    pub is_runnable: bool,
}

/// The running totals of one program.
#[derive(Default)]
pub struct Tally {
    /// The CPU time of every process that has been seen, including those that have since ended.
    cpu_by_process: HashMap<u32, Duration>,
}

impl Tally {
    /// Takes a sample of each living process, and returns the totals for the whole program.
    pub(super) fn add(&mut self, samples: impl IntoIterator<Item = ProcessSample>) -> Snapshot {
        let mut is_runnable = false;
        let mut total_resident = Bytes(0);
        let mut largest_peak = Bytes(0);
        for sample in samples {
            let cpu = self.cpu_by_process.entry(sample.id).or_default();
            *cpu = sample.cpu.max(*cpu);
            is_runnable |= sample.is_runnable;
            total_resident = total_resident + sample.resident;
            largest_peak = largest_peak.max(sample.peak);
        }
        Snapshot {
            cpu: self.cpu_by_process.values().sum(),
            resident: total_resident.max(largest_peak),
            stack: Bytes(0),
            is_runnable,
        }
    }
}

/// Converts a reading of a clock that counts `ticks_per_second`.
pub fn ticks_to_duration(ticks: u64, ticks_per_second: u64) -> Duration {
    let nanos = u128::from(ticks) * 1_000_000_000 / u128::from(ticks_per_second.max(1));
    Duration::from_nanos(nanos as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(id: u32, cpu_millis: u64, resident_mib: u64) -> ProcessSample {
        ProcessSample {
            id,
            cpu: Duration::from_millis(cpu_millis),
            resident: Bytes::mib(resident_mib),
            ..ProcessSample::default()
        }
    }

    #[test]
    fn a_process_that_has_ended_keeps_its_time_but_not_its_memory() {
        let mut tally = Tally::default();
        let busy = ProcessSample { is_runnable: true, ..sample(2, 300, 20) };
        let both = tally.add([sample(1, 10, 5), busy]);
        assert_eq!(both.cpu.as_millis(), 310);
        assert_eq!(both.resident, Bytes::mib(25));
        assert!(both.is_runnable);

        let one = tally.add([sample(1, 20, 5)]);
        assert_eq!(one.cpu.as_millis(), 320);
        assert_eq!(one.resident, Bytes::mib(5));
        assert!(!one.is_runnable);
    }

    #[test]
    fn a_peak_between_two_samples_counts() {
        let freed = ProcessSample { peak: Bytes::mib(300), ..sample(1, 0, 5) };
        assert_eq!(Tally::default().add([freed]).resident, Bytes::mib(300));
    }

    #[test]
    fn ticks_are_converted_at_each_clocks_rate() {
        let apple_silicon = 24_000_000;
        let intel = 1_000_000_000;
        let windows = 10_000_000;
        for rate in [apple_silicon, intel, windows] {
            let ticks = 3600 * rate + rate / 2;
            assert_eq!(ticks_to_duration(ticks, rate), Duration::from_millis(3_600_500));
        }
    }
}
