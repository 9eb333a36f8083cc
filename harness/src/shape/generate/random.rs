//! Random choices that favour bounds, repeats and narrow ranges, which is where bugs show.
//!
//! Uniform values from `1..=1e9` would hardly ever be equal, or touch a bound. So each site of the
//! shape gets a `Distribution` for the whole of one input: in one, all its values lie near the
//! upper bound; in the next, they are all tiny.
//!
//! The growth of a solution's time is measured on full-sized inputs under several caps, and those
//! must differ only in size. What decides their character therefore goes through `choose_stably`.

use fastrand::Rng;

use super::style::Style;
use super::sums::SumSplit;
use crate::shape::InputSize;
use crate::shape::ast::SiteId;
use crate::shape::interval::Bounds;

/// A full-sized input has its greatest lengths for this many attempts. If they have not fitted
/// together by then, lengths become random.
const ATTEMPTS_AT_MAXIMUM: usize = 3;
/// The key for `choose_stably` of the choice of square inputs, which belongs to no site.
const SQUARE_KEY: usize = usize::MAX / 2;

/// The source of the random values in one input.
pub struct RandomChoices {
    pub rng: Rng,
    pub size: InputSize,
    pub style: Style,
    /// The bits of the size, or fewer in one test of many.
    bits: u32,
    /// How long a length may be: the size's length, divided by the outer lengths in force.
    pub length_budget: u64,
    pub sum_split: SumSplit,
    /// The seed of `choose_stably`.
    stable_seed: u64,
    /// How many attempts at this input have failed before.
    attempt: usize,
    /// The distribution of each site, once it has been used.
    distributions: Vec<Option<Distribution>>,
}

/// What a length counts, which decides how it is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum LengthKind {
    /// It counts things that have no lengths of their own.
    Inner,
    /// It counts things that have lengths, as the number of tests does.
    Outer,
    /// It is an outer length, and some `sum` is in force.
    OuterUnderSum,
}

/// How the values of one site are spread over their range.
#[derive(Clone, Copy)]
enum Distribution {
    Uniform,
    /// Within `radius` of the point that lies `fraction` of the way from the least to the greatest.
    Near {
        fraction: f64,
        radius: i64,
    },
    /// Within `radius` of the simplest value.
    NearSimplest {
        radius: i64,
    },
    /// Only the least, the greatest and the simplest value.
    Extremes,
    /// Every number of digits is equally likely.
    AnyMagnitude,
    /// Each value has a distribution of its own.
    Mixed,
}

impl RandomChoices {
    /// Makes the choices for one attempt, counted from 0, at a shape with this many sites.
    pub fn new(mut rng: Rng, size: InputSize, sites: usize, attempt: usize) -> Self {
        let sum_split = if rng.bool() { SumSplit::Even } else { SumSplit::Greedy };
        let stable_seed = rng.get_seed();
        Self {
            rng,
            size,
            style: Style::default(),
            bits: size.bits,
            length_budget: size.length,
            sum_split,
            stable_seed,
            attempt,
            distributions: vec![None; sites],
        }
    }

    /// Gives the next test distributions of its own, and often smaller values than the size allows.
    pub fn start_test(&mut self) {
        const FEW_BITS: u32 = 6;
        self.distributions.fill(None);
        self.bits = self.size.bits;
        if !self.size.is_full() && self.rng.bool() {
            self.bits = self.bits.min(self.rng.u32(1..=FEW_BITS));
        }
    }

    /// Narrows the range of a length to what the budget allows.
    pub fn within_budget(&self, bounds: Bounds) -> Bounds {
        let budget = bounds.low.max(0).saturating_add_unsigned(self.length_budget);
        Bounds { low: bounds.low, high: bounds.high.min(budget).max(bounds.low) }
    }

    /// Chooses a length, unless a style has `pinned` it. An outer length leaves less of the budget for
    /// those within it.
    pub fn length(&mut self, bounds: Bounds, kind: LengthKind, pinned: Option<i64>) -> i64 {
        let Bounds { low, high: longest } = self.within_budget(bounds);
        let is_outer = kind != LengthKind::Inner;
        // Under a sum, many small tests and a single large one are both of the maximum size.
        let must_be_longest = self.size.is_full()
            && kind != LengthKind::OuterUnderSum
            && self.attempt < ATTEMPTS_AT_MAXIMUM;

        let roll = self.rng.u8(..4);
        let mut length = if let Some(pinned) = pinned {
            pinned
        } else if must_be_longest || roll == 0 {
            longest
        } else if is_outer && roll == 1 {
            low
        } else if is_outer && roll == 2 {
            low.saturating_add_unsigned(any_magnitude(&mut self.rng, longest.abs_diff(low)))
        } else {
            self.rng.i64(low..=longest)
        };
        if kind == LengthKind::OuterUnderSum && self.size.share < 1.0 {
            length = (length as f64 * self.size.share) as i64;
        }
        let cap = i64::try_from(self.size.cap).unwrap_or(i64::MAX);
        length = length.min(cap).max(low);

        if is_outer && !self.size.is_full() {
            let least_budget = self.length_budget.min(InputSize::TINY);
            let budget_for_each = self.length_budget / length.max(1) as u64;
            self.length_budget = budget_for_each.max(least_budget);
        }
        length
    }

    /// Narrows a range to the bits that the size allows.
    pub fn within_size(&self, bounds: Bounds) -> Bounds {
        let simplest = bounds.simplest();
        let max_distance = 1u64.checked_shl(self.bits).unwrap_or(u64::MAX);
        Bounds {
            low: bounds.low.max(simplest.saturating_sub_unsigned(max_distance)),
            high: bounds.high.min(simplest.saturating_add_unsigned(max_distance)),
        }
    }

    /// Chooses an integer by its site's distribution, within the bits that the size allows.
    pub fn value(&mut self, site: SiteId, bounds: Bounds) -> i64 {
        let narrowed = self.within_size(bounds);
        let distribution = match self.distributions[site] {
            Some(distribution) => distribution,
            None => self.choose_stably(site, Distribution::random),
        };
        self.distributions[site] = Some(distribution);
        distribution.sample(&mut self.rng, narrowed)
    }

    /// Chooses a number with so many decimal places, in units of the last. Some sites get rounder
    /// numbers, since those are often equal, and are easy to read.
    pub fn decimal(&mut self, site: SiteId, bounds: Bounds, places: u32) -> i64 {
        if places == 0 {
            return self.value(site, bounds);
        }
        let trailing_zeros = self.choose_stably(second_key(site), |rng| {
            let options = [0, places, rng.u32(..=places)];
            options[rng.usize(..options.len())]
        });
        let step = 10i64.pow(trailing_zeros);
        let low_rounded_up =
            bounds.low.div_euclid(step) + i64::from(bounds.low.rem_euclid(step) > 0);
        let multiples = Bounds { low: low_rounded_up, high: bounds.high.div_euclid(step) };
        if multiples.low <= multiples.high {
            self.value(site, multiples) * step
        } else {
            self.value(site, bounds)
        }
    }

    /// Decides whether a lone value is to be its greatest. Work often grows with such a value, as
    /// it does with a capacity, so three full-sized inputs in four have the greatest.
    pub fn wants_greatest(&mut self, site: SiteId) -> bool {
        self.size.is_full() && self.choose_stably(second_key(site), |rng| rng.u8(..4)) > 0
    }

    /// Decides whether two lengths with a bounded product are to be equal, as they are in one
    /// full-sized input in three. The first would otherwise always take the whole product.
    pub fn wants_square(&mut self) -> bool {
        self.size.is_full() && self.choose_stably(SQUARE_KEY, |rng| rng.u8(..3)) == 0
    }

    /// Puts one array in ten into rising order, and another into falling order.
    pub fn sometimes_sort(&mut self, site: SiteId, values: &mut [i64]) {
        match self.choose_stably(second_key(site), |rng| rng.u8(..10)) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
    }

    /// Makes a random choice. At full size, it depends only on the seed and the key, and not on how
    /// many values came before. The key is usually a site.
    pub fn choose_stably<T>(&mut self, key: usize, choose: impl FnOnce(&mut Rng) -> T) -> T {
        if self.size.is_full() {
            let mut rng = Rng::with_seed(self.stable_seed ^ key as u64).fork();
            choose(&mut rng)
        } else {
            choose(&mut self.rng)
        }
    }
}

/// Returns another key for a site, for the choices that are independent of its distribution.
fn second_key(site: SiteId) -> usize {
    !site
}

impl Distribution {
    fn random(rng: &mut Rng) -> Self {
        const RADII: [i64; 7] = [0, 1, 1, 2, 3, 10, 100];
        let radius = RADII[rng.usize(..RADII.len())];
        match rng.u8(..11) {
            0 => Self::Near { fraction: 0.0, radius },
            1 => Self::Near { fraction: 1.0, radius },
            2 => Self::Near { fraction: rng.f64(), radius },
            3 => Self::NearSimplest { radius: radius + 1 },
            4 => Self::Extremes,
            5 => Self::AnyMagnitude,
            6 => Self::Mixed,
            _ => Self::Uniform,
        }
    }

    fn sample(self, rng: &mut Rng, bounds: Bounds) -> i64 {
        let Bounds { low, high } = bounds;
        let simplest = bounds.simplest();
        match self {
            Self::Uniform => rng.i64(low..=high),
            Self::Near { fraction, radius } => {
                let offset = (high.abs_diff(low) as f64 * fraction) as u64;
                near(rng, low.saturating_add_unsigned(offset), radius, bounds)
            }
            Self::NearSimplest { radius } => near(rng, simplest, radius, bounds),
            Self::Extremes => {
                let extreme = [low, high, simplest][rng.usize(..3)];
                near(rng, extreme, 0, bounds)
            }
            Self::AnyMagnitude => {
                let goes_down = simplest == high || (simplest != low && rng.bool());
                let value = if goes_down {
                    simplest.saturating_sub_unsigned(any_magnitude(rng, simplest.abs_diff(low)))
                } else {
                    simplest.saturating_add_unsigned(any_magnitude(rng, high.abs_diff(simplest)))
                };
                near(rng, value, 0, bounds)
            }
            Self::Mixed => Self::random(rng).sample(rng, bounds),
        }
    }
}

/// Returns an allowed value within `radius` of `centre`. It takes a random number even if the
/// radius is 0, so leaving out such a call would change what every seed gives.
fn near(rng: &mut Rng, centre: i64, radius: i64, bounds: Bounds) -> i64 {
    let centre = bounds.clamp(centre);
    let low = centre.saturating_sub(radius).max(bounds.low);
    let high = centre.saturating_add(radius).min(bounds.high);
    rng.i64(low..=high)
}

/// Returns a number up to `max`, with every number of digits about as likely as any other.
pub fn any_magnitude(rng: &mut Rng, max: u64) -> u64 {
    let top_bit = max.checked_ilog2().unwrap_or(0);
    let shift = rng.u32(..=top_bit);
    rng.u64(..=max >> shift)
}
