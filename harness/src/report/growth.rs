//! Shows how a solution's time and memory grow with its input.

use std::time::Duration;

use colored::Colorize;

use super::escape;
use crate::event::{Growth, GrowthPoint, Trend};
use crate::units::{Bytes, time};

/// The table shows only this many of the largest sizes.
const MOST_ROWS: usize = 6;
const LONGEST_BAR: f64 = 24.0;

/// Time or memory, with how to write an amount of it.
struct Cost {
    name: &'static str,
    trend: Trend,
    limit: f64,
    format: fn(f64) -> String,
}

pub fn describe(growth: &Growth) -> String {
    let is_flat = growth.time == Trend::TooSmall && growth.memory == Trend::TooSmall;
    let table = if is_flat || growth.points.len() < 2 { String::new() } else { table(growth) };
    format!("{table}\n{}", sentences(growth))
}

/// One line on the time, and one on the memory.
pub fn sentences(growth: &Growth) -> String {
    let time_limit = growth.time_limit.as_secs_f64();
    let time = Cost { name: "time", trend: growth.time, limit: time_limit, format: seconds };
    let memory_limit = growth.memory_limit.0 as f64;
    let memory = Cost { name: "memory", trend: growth.memory, limit: memory_limit, format: bytes };
    format!("{}\n{}", sentence(&time, growth), sentence(&memory, growth))
}

fn sentence(cost: &Cost, growth: &Growth) -> String {
    let Cost { name, trend, limit, format } = *cost;
    let variable = escape(&growth.variable);
    match trend {
        Trend::TooSmall => {
            let maximum = growth.maximum;
            format!("{name} is too small to tell how it grows, with {variable} up to {maximum}")
        }
        Trend::Unclear => format!("{name} is too noisy to tell, or follows no power of {variable}"),
        Trend::Power { exponent, at_maximum } => {
            let amount = format!("about {}", format(at_maximum));
            let amount = if at_maximum > limit { amount.red().bold() } else { amount.normal() };
            format!(
                "{name} grows as {variable}^{exponent:.1}: {amount} at the maximum; the limit is {}",
                format(limit)
            )
        }
    }
}

fn table(growth: &Growth) -> String {
    let rows = &growth.points[growth.points.len().saturating_sub(MOST_ROWS)..];
    let slowest = rows.iter().map(|point| point.cpu).max().unwrap_or_default();
    let mut table = format!("\n{:>10}  {:>8}  {:>9}\n", escape(&growth.variable), "time", "memory");
    for GrowthPoint { size, cpu, memory } in rows {
        let bar = "▇".repeat((LONGEST_BAR * cpu.div_duration_f64(slowest)).ceil() as usize);
        let memory = memory.to_string();
        table += &format!("{size:>10}  {:>8}  {memory:>9}  {}\n", time(*cpu), bar.dimmed());
    }
    table
}

/// A projection is good to only a digit or two, so a long one is rounded.
fn seconds(seconds: f64) -> String {
    match seconds {
        ..10.0 => time(Duration::from_secs_f64(seconds)),
        ..600.0 => format!("{seconds:.0} s"),
        ..36_000.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.0} h", seconds / 3600.0),
    }
}

fn bytes(bytes: f64) -> String {
    Bytes(bytes as u64).to_string()
}
