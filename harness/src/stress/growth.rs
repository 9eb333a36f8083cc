//! Measures how a solution's time and memory grow, by running it on ever larger inputs of one kind.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::curve::{Point, Precision, fit};
use super::hacks::Hacks;
use super::inputs::Input;
use super::sizes::LONGEST;
use super::tester::{InputResult, Pass};
use super::{Findings, Tester};
use crate::event::{Growth, GrowthPoint, Trend};
use crate::process::Usage;
use crate::shape::InputSize;
use crate::units::Bytes;

/// The number of steps up to the maximum size. Each multiplies the size by the square root of 2, so
/// the first size is 1 / 65,536 of the maximum.
const STEPS: i32 = 32;
/// A run that takes this much longer than the first is clear of the noise. A larger input would only
/// keep the user waiting.
const LONG_ENOUGH: Duration = Duration::from_millis(700);
/// A time below this cannot be told from noise.
const LEAST_TIME: Duration = Duration::from_millis(8);
const TIME_PRECISION: Precision = Precision { floor: LEAST_TIME.as_secs_f64(), excess: 0.0 };
/// Memory has an excess because a small program's peak is that of the process which started it.
const MEMORY_PRECISION: Precision =
    Precision { floor: Bytes::mib(6).0 as f64, excess: Bytes::mib(4).0 as f64 };

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 8;
/// Once the fewest rounds are done, no new one starts after this time.
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(6);

/// What the solution used at one size.
struct Measurement {
    /// The size that was asked for, from which the input can be made again.
    requested: InputSize,
    size: u64,
    /// The first run's usage, with the least CPU time of any run.
    usage: Usage,
}

/// Measures the solution on smaller inputs of the kind that did worst at the maximum size, and fits
/// a trend to its time and its memory.
pub fn growth(tester: &Tester, hacks: &Hacks, findings: &Findings) -> Result<Growth> {
    let make_input = |requested: InputSize| hacks.input(findings.worst_run, requested);
    let largest = make_input(InputSize::MAXIMUM)?;
    let maximum = size_of(&largest);
    let (variable, longest) = match (&largest, tester.inputs.shape()) {
        (Input::Shaped(sample), Some(shape)) => (shape.name_of(sample.longest), maximum),
        _ => ("bytes", LONGEST),
    };
    drop(largest);

    let started = Instant::now();
    let mut measurements = measure_each_size(tester, &make_input, longest)?;
    repeat_measurements(tester, &make_input, &mut measurements, started)?;

    let mut points = Vec::new();
    for Measurement { size, usage, .. } in &measurements {
        points.push(GrowthPoint { size: *size, cpu: usage.cpu, memory: usage.memory });
    }
    let worst = &findings.worst;
    Ok(Growth {
        variable: variable.into(),
        time: trend(Resource::Time, &measurements, worst, maximum),
        memory: trend(Resource::Memory, &measurements, worst, maximum),
        maximum,
        points,
        time_limit: tester.allowed.time,
        memory_limit: tester.allowed.memory,
    })
}

/// A quantity whose growth is fitted.
#[derive(Clone, Copy)]
enum Resource {
    Time,
    Memory,
}

impl Resource {
    /// How much of the resource a run used, in seconds or in bytes.
    fn cost(self, usage: &Usage) -> f64 {
        match self {
            Self::Time => usage.cpu.as_secs_f64(),
            Self::Memory => usage.memory.0 as f64,
        }
    }

    fn precision(self) -> Precision {
        match self {
            Self::Time => TIME_PRECISION,
            Self::Memory => MEMORY_PRECISION,
        }
    }
}

/// Fits a trend to the use of one resource. `worst` is what the search saw at the size `maximum`.
fn trend(resource: Resource, measurements: &[Measurement], worst: &Usage, maximum: u64) -> Trend {
    let precision = resource.precision();
    let mut points = Vec::new();
    for Measurement { size, usage, .. } in measurements {
        points.push(Point { size: *size as f64, cost: resource.cost(usage) });
    }
    // If the search saw a far higher cost, the smaller inputs have lost what made it so.
    let is_refuted = |cost: f64| resource.cost(worst) > 4.0 * (cost + precision.floor);
    match fit(&points, precision, maximum as f64) {
        Trend::TooSmall if points.last().is_none_or(|last| is_refuted(last.cost)) => Trend::Unclear,
        Trend::Power { at_maximum, .. } if is_refuted(at_maximum) => Trend::Unclear,
        trend => trend,
    }
}

/// The size of an input: its greatest length if a shape made it, and otherwise its bytes. A
/// generator clamps the size that it is given, so only its output shows which size it used.
fn size_of(input: &Input) -> u64 {
    match input {
        Input::Shaped(sample) => sample.longest.value.unsigned_abs(),
        Input::Generated(text) => text.len() as u64,
    }
}

/// Runs the solution once at each size up to `longest`. Stops after a slow run, or at a failure.
fn measure_each_size(
    tester: &Tester,
    make_input: &impl Fn(InputSize) -> Result<Input>,
    longest: u64,
) -> Result<Vec<Measurement>> {
    let mut measurements: Vec<Measurement> = Vec::new();
    for step in -STEPS..=0 {
        let share = 2_f64.powf(f64::from(step) / 2.0);
        let cap = (longest as f64 * share).round() as u64;
        let requested = InputSize { cap, share, ..InputSize::MAXIMUM };
        // A shape may have no input this small.
        let Ok(input) = make_input(requested) else { continue };
        let size = size_of(&input);
        let previous_size = measurements.last().map_or(0, |previous| previous.size);
        if size <= previous_size {
            continue;
        }
        let InputResult::Passed(Pass { usage, .. }) = tester.measure(input.text())? else { break };
        measurements.push(Measurement { requested, size, usage });
        if usage.cpu >= measurements[0].usage.cpu + LONG_ENOUGH {
            break;
        }
    }
    Ok(measurements)
}

/// Runs every size several more times, and keeps each one's least time, since noise only ever adds
/// time. Noise also comes in bursts, so each round goes through all the sizes in turn.
fn repeat_measurements(
    tester: &Tester,
    make_input: &impl Fn(InputSize) -> Result<Input>,
    measurements: &mut [Measurement],
    started: Instant,
) -> Result<()> {
    for rounds_done in 1..MOST_ROUNDS {
        let are_all_quick = measurements.iter().all(|each| each.usage.cpu < LEAST_TIME);
        let is_out_of_time = rounds_done >= FEWEST_ROUNDS && started.elapsed() > TIME_FOR_ROUNDS;
        if are_all_quick || is_out_of_time {
            break;
        }
        for measurement in measurements.iter_mut() {
            let input = make_input(measurement.requested)?;
            if let InputResult::Passed(Pass { usage, .. }) = tester.measure(input.text())? {
                measurement.usage.cpu = measurement.usage.cpu.min(usage.cpu);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAXIMUM: u64 = 200_000;

    fn taking(seconds: f64) -> Usage {
        Usage { cpu: Duration::from_secs_f64(seconds), ..Usage::default() }
    }

    /// The trend of a time that is proportional to the size, and is `at_maximum` seconds at the maximum,
    /// if the search's slowest run took `worst` seconds.
    fn trend_of_linear_time(at_maximum: f64, worst: f64) -> Trend {
        let mut measurements = Vec::new();
        for halvings in (0..16).rev() {
            let size = MAXIMUM >> halvings;
            let usage = taking(at_maximum * size as f64 / MAXIMUM as f64);
            measurements.push(Measurement { requested: InputSize::MAXIMUM, size, usage });
        }
        trend(Resource::Time, &measurements, &taking(worst), MAXIMUM)
    }

    #[test]
    fn a_power_that_the_worst_run_refutes_is_unclear() {
        let Trend::Power { exponent, .. } = trend_of_linear_time(0.4, 1.5) else {
            panic!("a run that is under four times as slow refutes nothing");
        };
        assert!((exponent - 1.0).abs() < 0.01, "{exponent}");
        assert!(trend_of_linear_time(0.4, 1.7) == Trend::Unclear);
    }

    #[test]
    fn a_time_is_not_called_too_small_after_a_slow_run() {
        assert!(trend_of_linear_time(0.002, 0.01) == Trend::TooSmall);
        assert!(trend_of_linear_time(0.002, 3.0) == Trend::Unclear);
        assert!(trend(Resource::Time, &[], &taking(3.0), MAXIMUM) == Trend::Unclear);
    }
}
