//! Times a solution at growing sizes, on one kind of input.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::curve::{Precision, fit};
use super::inputs::{Input, LONGEST};
use super::tester::{InputResult, Pass};
use super::{Findings, Tester};
use crate::event::{Growth, GrowthPoint, Trend};
use crate::process::Usage;
use crate::shape::Scale;
use crate::units::Bytes;

/// Each size is the last one times the square root of 2, so these start at 1 / 65,536.
const STEPS: i32 = 32;
/// A run this long is clear of the noise, and the next would only keep the user waiting.
const LONG_ENOUGH: Duration = Duration::from_millis(700);
const LEAST_TIME: Duration = Duration::from_millis(8);
const OF_TIME: Precision = Precision { floor: LEAST_TIME.as_secs_f64(), excess: 0.0 };
/// A small program's peak is that of the process which started it.
const OF_MEMORY: Precision =
    Precision { floor: Bytes::mib(6).0 as f64, excess: Bytes::mib(4).0 as f64 };
/// Noise only ever adds time and comes in spells, so all sizes are run in turn, again and again.
const ROUNDS: RangeInclusive<usize> = 3..=8;
const TIME_FOR_ROUNDS: Duration = Duration::from_secs(6);

/// The inputs are smaller ones of the kind that did worst at the maximum size.
pub fn growth(tester: &Tester, seed: u64, findings: &Findings) -> Result<Growth> {
    let run = findings.worst_run;
    let worst = findings.worst;
    let largest = tester.inputs.make(seed, run, Scale::MAXIMUM)?;
    let maximum = size_of(&largest);
    let (variable, longest) = match (&largest, &tester.inputs.shape) {
        (Input::Shaped(sample), Some(shape)) => (shape.name_of(sample.longest), maximum),
        _ => ("bytes", LONGEST),
    };
    drop(largest);

    let points = measure(tester, |scale| tester.inputs.make(seed, run, scale), longest)?;
    let trend = |cost: fn(&Usage) -> f64, precision: Precision| {
        let costs: Vec<_> = points.iter().map(|(size, used)| (*size as f64, cost(used))).collect();
        let has_leapt =
            costs.last().is_none_or(|(_, last)| cost(&worst) > 4.0 * (last + precision.floor));
        match fit(&costs, precision, maximum as f64) {
            Trend::TooSmall if has_leapt => Trend::Unclear,
            trend => trend,
        }
    };
    Ok(Growth {
        variable: variable.into(),
        time: trend(|usage| usage.cpu.as_secs_f64(), OF_TIME),
        memory: trend(|usage| usage.memory.0 as f64, OF_MEMORY),
        maximum,
        points: points
            .into_iter()
            .map(|(size, Usage { cpu, memory, .. })| GrowthPoint { size, cpu, memory })
            .collect(),
        time_limit: tester.allowed.time,
        memory_limit: tester.allowed.memory,
    })
}

/// A generator clamps the size that it is given, so only its output shows what it made of it.
fn size_of(input: &Input) -> u64 {
    match input {
        Input::Shaped(sample) => sample.longest.value.unsigned_abs(),
        Input::Generated(text) => text.len() as u64,
    }
}

/// Each size with its fastest run, up to one that is slow or fails.
fn measure(
    tester: &Tester,
    make: impl Fn(Scale) -> Result<Input>,
    longest: u64,
) -> Result<Vec<(u64, Usage)>> {
    let started = Instant::now();
    let (mut scales, mut points) = (Vec::new(), Vec::<(u64, Usage)>::new());
    for step in -STEPS..=0 {
        let share = 2_f64.powf(f64::from(step) / 2.0);
        let scale = Scale { cap: (longest as f64 * share).round() as u64, share, ..Scale::MAXIMUM };
        // A shape may have no input this small.
        let Ok(input) = make(scale) else { continue };
        if points.last().map_or(0, |&(last, _)| last) >= size_of(&input) {
            continue;
        }
        let InputResult::Passed(Pass { usage, .. }) = tester.run(input.text())? else { break };
        scales.push(scale);
        points.push((size_of(&input), usage));
        if usage.cpu >= points[0].1.cpu + LONG_ENOUGH {
            break;
        }
    }
    for round in 1..*ROUNDS.end() {
        let is_quick = points.iter().all(|(_, usage)| usage.cpu < LEAST_TIME);
        if is_quick || round >= *ROUNDS.start() && started.elapsed() > TIME_FOR_ROUNDS {
            break;
        }
        for (&scale, (_, least)) in scales.iter().zip(&mut points) {
            if let InputResult::Passed(Pass { usage, .. }) = tester.run(make(scale)?.text())? {
                least.cpu = least.cpu.min(usage.cpu);
            }
        }
    }
    Ok(points)
}
