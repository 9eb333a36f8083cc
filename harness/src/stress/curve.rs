//! Fits a power to measurements at growing sizes. Nothing here has side effects.

use crate::event::Trend;

/// Fewer points than this lie on any curve.
const FEWEST_POINTS: usize = 3;
/// Points this many times below the last are left out, since cheaper work still shows in them.
const WIDEST_SPAN: f64 = 10.0;
/// The largest standard error at which an exponent is given.
const MOST_ERROR: f64 = 0.08;

/// How far the measurements of one quantity can be trusted.
#[derive(Clone, Copy)]
pub struct Precision {
    /// Less growth than this cannot be told from noise.
    pub floor: f64,
    /// The smallest readings may be too high by up to this.
    pub excess: f64,
}

/// `points` are sizes, rising, with what each cost. What the cheapest cost is taken as fixed.
pub fn fit(points: &[(f64, f64)], precision: Precision, maximum: f64) -> Trend {
    let least = points.iter().map(|&(_, cost)| cost).fold(f64::INFINITY, f64::min);
    let floor = precision.floor.max(least / 2.0);
    let clear: Vec<_> = points.iter().rev().take_while(|(_, cost)| cost - least >= floor).collect();
    let Some(growth) = clear.first().map(|(_, cost)| cost - least) else { return Trend::TooSmall };
    if clear.len() < FEWEST_POINTS {
        return if growth < floor * WIDEST_SPAN { Trend::TooSmall } else { Trend::Unclear };
    }
    let near = clear.iter().take_while(|(_, cost)| (cost - least) * WIDEST_SPAN >= growth).count();
    let fitted = &clear[..near.max(FEWEST_POINTS + 1).min(clear.len())];
    let fixed_costs = (0..=8).map(|eighths| least - precision.excess * f64::from(eighths) / 8.0);
    let fits = fixed_costs.map(|fixed| power(fitted, fixed.max(0.0), maximum));
    let best = fits.filter(|(error, _)| *error <= MOST_ERROR).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Trend::Unclear, |(_, trend)| trend)
}

/// By least squares on the logarithms. Also gives the exponent's standard error.
fn power(points: &[&(f64, f64)], fixed: f64, maximum: f64) -> (f64, Trend) {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        let terms =
            points.iter().map(|(size, cost)| of((size / maximum).ln(), (cost - fixed).ln()));
        terms.sum::<f64>() / points.len() as f64
    };
    let (middle_x, middle_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let spread = mean(&|x, _| (x - middle_x).powi(2));
    let exponent = (mean(&|x, y| (x - middle_x) * (y - middle_y)) / spread).max(0.0);
    let curve = |x: f64| middle_y + exponent * (x - middle_x);
    let error = (mean(&|x, y| (y - curve(x)).powi(2)) / spread / (points.len() - 2) as f64).sqrt();
    (error, Trend::Power { exponent, at_maximum: fixed + curve(0.0).exp() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PRECISION: Precision = Precision { floor: 0.01, excess: 0.0 };

    fn measured(cost: impl Fn(usize, f64) -> f64) -> Vec<(f64, f64)> {
        let sizes = (0..20).map(|step| 2_f64.powf(step as f64 / 2.0));
        sizes.enumerate().map(|(step, size)| (size, cost(step, size))).collect()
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
