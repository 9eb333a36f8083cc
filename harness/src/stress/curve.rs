//! Fits a power to measurements at growing sizes. Nothing here has side effects.
//!
//! The model is `cost = fixed + factor * size ^ exponent`. The smallest measurement is taken as the
//! fixed cost of starting the program, and is subtracted. What remains is a straight line on
//! logarithmic axes, and the exponent is its slope.

use crate::event::Trend;

/// Fewer points than this lie on some curve whatever they are, so they show nothing.
const FEWEST_POINTS: usize = 3;
/// Points that cost this many times less than the last are left out of the fit, since work that
/// grows more slowly still shows in them.
const WIDEST_SPAN: f64 = 10.0;
/// The largest standard error with which an exponent is still reported.
const MOST_ERROR: f64 = 0.08;
/// The range in which the fixed cost may lie is searched in this many equal steps.
const FIXED_COST_STEPS: u32 = 8;

/// The time or the memory that a solution used on an input of some size.
#[derive(Clone, Copy)]
pub struct Point {
    pub size: f64,
    pub cost: f64,
}

/// How far the measurements of one quantity can be trusted.
#[derive(Clone, Copy)]
pub struct Precision {
    /// A rise in cost that is smaller than this cannot be told from noise.
    pub floor: f64,
    /// The smallest measurements may be too high by up to this much.
    pub excess: f64,
}

/// A power that was fitted to some points.
struct PowerFit {
    exponent: f64,
    /// The standard error of the exponent.
    error: f64,
    /// The cost that the power predicts at the maximum size.
    at_maximum: f64,
}

/// Finds how the cost grows, and predicts it at the size `maximum`. `points` are in order of size.
pub fn fit(points: &[Point], precision: Precision, maximum: f64) -> Trend {
    let least = points.iter().map(|point| point.cost).fold(f64::INFINITY, f64::min);
    let rise = |point: &Point| point.cost - least;
    let floor = precision.floor.max(least / 2.0);

    // These are the points that stand clear of the noise, from the largest size down.
    let clear: Vec<Point> =
        points.iter().rev().copied().take_while(|point| rise(point) >= floor).collect();
    let Some(last_rise) = clear.first().map(rise) else { return Trend::TooSmall };
    if clear.len() < FEWEST_POINTS {
        return if last_rise < floor * WIDEST_SPAN { Trend::TooSmall } else { Trend::Unclear };
    }
    let within_span =
        clear.iter().take_while(|point| rise(point) * WIDEST_SPAN >= last_rise).count();
    let fitted_count = within_span.max(FEWEST_POINTS + 1).min(clear.len());

    // The fixed cost may be below the least measurement, so the one that fits best is taken.
    let mut best: Option<PowerFit> = None;
    for step in 0..=FIXED_COST_STEPS {
        let excess = precision.excess * f64::from(step) / f64::from(FIXED_COST_STEPS);
        let fixed_cost = (least - excess).max(0.0);
        let power = fit_power(&clear[..fitted_count], fixed_cost, maximum);
        if power.error <= MOST_ERROR && best.as_ref().is_none_or(|best| power.error < best.error) {
            best = Some(power);
        }
    }
    match best {
        Some(PowerFit { exponent, at_maximum, .. }) => Trend::Power { exponent, at_maximum },
        None => Trend::Unclear,
    }
}

/// Fits a power to the costs above `fixed_cost`, by least squares on the logarithms.
fn fit_power(points: &[Point], fixed_cost: f64, maximum: f64) -> PowerFit {
    // Sizes are relative to the maximum, so `x` is 0 there.
    let logarithms: Vec<(f64, f64)> = points
        .iter()
        .map(|point| ((point.size / maximum).ln(), (point.cost - fixed_cost).ln()))
        .collect();
    let mean_x = mean(&logarithms, |x, _| x);
    let mean_y = mean(&logarithms, |_, y| y);
    let variance = mean(&logarithms, |x, _| (x - mean_x).powi(2));
    let covariance = mean(&logarithms, |x, y| (x - mean_x) * (y - mean_y));
    let exponent = (covariance / variance).max(0.0);

    let line = |x: f64| mean_y + exponent * (x - mean_x);
    let squared_residual = mean(&logarithms, |x, y| (y - line(x)).powi(2));
    let degrees_of_freedom = (points.len() - 2) as f64;
    PowerFit {
        exponent,
        error: (squared_residual / variance / degrees_of_freedom).sqrt(),
        at_maximum: fixed_cost + line(0.0).exp(),
    }
}

/// The mean of `term(x, y)` over the pairs.
fn mean(pairs: &[(f64, f64)], term: impl Fn(f64, f64) -> f64) -> f64 {
    let sum: f64 = pairs.iter().map(|&(x, y)| term(x, y)).sum();
    sum / pairs.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PRECISION: Precision = Precision { floor: 0.01, excess: 0.0 };

    fn measured(cost: impl Fn(usize, f64) -> f64) -> Vec<Point> {
        let sizes = (0..20).map(|step| 2_f64.powf(step as f64 / 2.0));
        sizes.enumerate().map(|(step, size)| Point { size, cost: cost(step, size) }).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_power_is_found_under_a_fixed_cost_and_some_noise(
            power in 1.0..3.0f64,
            fixed in 0.0..0.05,
            noise in prop::collection::vec(0.98..1.02, 20),
        ) {
            let cost = |size: f64| fixed + (size / 1000.0).powf(power);
            let trend = fit(&measured(|step, size| cost(size) * noise[step]), PRECISION, 4000.0);
            let Trend::Power { exponent, at_maximum } = trend else { panic!("{trend:?}") };
            prop_assert!((exponent - power).abs() < 0.2);
            prop_assert!((0.5..2.0).contains(&(at_maximum / cost(4000.0))));
        }
    }

    #[test]
    fn no_power_is_claimed_without_evidence() {
        let trend = |cost: fn(usize, f64) -> f64| fit(&measured(cost), PRECISION, 4000.0);
        assert_eq!(trend(|_, size| 0.05 + size / 1e6), Trend::TooSmall);
        assert_eq!(trend(|step, size| size / [1000.0, 2000.0][step % 2]), Trend::Unclear);
        assert_eq!(trend(|_, size| (size / 30.0).exp2() / 1e7), Trend::Unclear);
        assert_eq!(fit(&[], PRECISION, 4000.0), Trend::TooSmall);
    }
}
