//! Random choices that favour bounds, repeats and narrow ranges, where bugs live.

use fastrand::Rng;

use super::{NumberKind, Scale};

/// How all the values of one range in the shape are spread, within one input.
#[derive(Clone, Copy)]
enum Style {
    Uniform,
    /// Within `width` of the point that lies `position` of the way along.
    Near {
        position: f64,
        width: i64,
    },
    NearGoal {
        width: i64,
    },
    Extremes,
    AnyMagnitude,
    Mixed,
}

pub struct Chance {
    pub rng: Rng,
    pub size: Scale,
    /// Decides what kind a full-sized input is, so that one kind can be made at several sizes.
    kind: u64,
    /// The largest lengths have not fitted together so far.
    is_retry: bool,
    styles: Vec<Option<Style>>,
    /// What is left of the size's length, now that outer lengths have had their share.
    pub room: u64,
    /// The terms of a sum get equal shares of its limit, in place of the first taking all.
    pub shares: bool,
}

impl Chance {
    pub fn new(mut rng: Rng, size: Scale, sites: usize, is_retry: bool) -> Self {
        Self {
            shares: rng.bool(),
            kind: rng.get_seed(),
            rng,
            size,
            is_retry,
            styles: vec![None; sites],
            room: size.length,
        }
    }

    pub fn length(&mut self, low: i64, high: i64, kind: NumberKind, has_sums: bool) -> i64 {
        let is_outer = kind == NumberKind::OuterLength;
        let top = high.min(low.max(0).saturating_add_unsigned(self.room)).max(low);
        // Under a sum, many small tests and a single large one are both of the maximum size.
        let is_fixed = self.size.is_full() && !(is_outer && has_sums);
        let mut length = match self.rng.u8(..4) {
            _ if is_fixed && !self.is_retry => top,
            0 => top,
            1 if is_outer => low,
            2 if is_outer => {
                low.saturating_add_unsigned(any_magnitude(&mut self.rng, top.abs_diff(low)))
            }
            _ => self.rng.i64(low..=top),
        };
        if is_outer && has_sums && self.size.share < 1.0 {
            length = (length as f64 * self.size.share) as i64;
        }
        let length = length.min(self.size.cap.try_into().unwrap_or(i64::MAX)).max(low);
        if is_outer && !self.size.is_full() {
            self.room = (self.room / length.max(1) as u64).max(self.room.min(Scale::TINY));
        }
        length
    }

    pub fn value(&mut self, site: usize, low: i64, high: i64) -> i64 {
        let simplest = 0.clamp(low, high);
        let reach = 1u64.checked_shl(self.size.bits).unwrap_or(u64::MAX);
        let (low, high) = (
            low.max(simplest.saturating_sub_unsigned(reach)),
            high.min(simplest.saturating_add_unsigned(reach)),
        );
        let mut style = self.styles[site].unwrap_or_else(|| self.for_kind(site, Style::random));
        self.styles[site] = Some(style);
        let rng = &mut self.rng;
        loop {
            let (centre, width) = match style {
                Style::Uniform => return rng.i64(low..=high),
                Style::Near { position, width } => (
                    low.saturating_add_unsigned((high.abs_diff(low) as f64 * position) as u64),
                    width,
                ),
                Style::NearGoal { width } => (simplest, width),
                Style::Extremes => ([low, high, simplest][rng.usize(..3)], 0),
                Style::AnyMagnitude if simplest == high || simplest != low && rng.bool() => (
                    simplest.saturating_sub_unsigned(any_magnitude(rng, simplest.abs_diff(low))),
                    0,
                ),
                Style::AnyMagnitude => (
                    simplest.saturating_add_unsigned(any_magnitude(rng, high.abs_diff(simplest))),
                    0,
                ),
                Style::Mixed => {
                    style = Style::random(rng);
                    continue;
                }
            };
            let centre = centre.clamp(low, high);
            return rng.i64(
                centre.saturating_sub(width).max(low)..=centre.saturating_add(width).min(high),
            );
        }
    }

    /// A value in units of a decimal place. Often a rounder one, since those tie and are easy to read.
    pub fn decimal(&mut self, site: usize, low: i64, high: i64, places: u32) -> i64 {
        if places == 0 {
            return self.value(site, low, high);
        }
        let dropped = self.for_kind(!site, |rng| [0, places, rng.u32(..=places)][rng.usize(..3)]);
        let step = 10i64.pow(dropped);
        let least = low.div_euclid(step) + i64::from(low.rem_euclid(step) > 0);
        match high.div_euclid(step) {
            most if least <= most => self.value(site, least, most) * step,
            _ => self.value(site, low, high),
        }
    }

    /// Work often grows with a value, such as a capacity, so full inputs mostly have its greatest.
    pub fn wants_greatest(&mut self, site: usize) -> bool {
        self.size.is_full() && self.for_kind(!site, |rng| rng.u8(..4)) > 0
    }

    /// Where only a product of lengths is bounded, the first would otherwise always take it all.
    pub fn wants_square(&mut self) -> bool {
        self.size.is_full() && self.for_kind(usize::MAX / 2, |rng| rng.u8(..3)) == 0
    }

    /// At full size, the same choice for a site whatever was drawn before it.
    pub fn for_kind<T>(&mut self, site: usize, choose: impl FnOnce(&mut Rng) -> T) -> T {
        match self.size.is_full() {
            true => choose(&mut Rng::with_seed(self.kind ^ site as u64).fork()),
            false => choose(&mut self.rng),
        }
    }

    /// Now and then puts an array in rising or falling order.
    pub fn arrange(&mut self, site: usize, values: &mut [i64]) {
        match self.for_kind(!site, |rng| rng.u8(..10)) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
    }
}

impl Style {
    fn random(rng: &mut Rng) -> Self {
        let width = [0, 1, 1, 2, 3, 10, 100][rng.usize(..7)];
        match rng.u8(..11) {
            0 => Self::Near { position: 0.0, width },
            1 => Self::Near { position: 1.0, width },
            2 => Self::Near { position: rng.f64(), width },
            3 => Self::NearGoal { width: width + 1 },
            4 => Self::Extremes,
            5 => Self::AnyMagnitude,
            6 => Self::Mixed,
            _ => Self::Uniform,
        }
    }
}

/// Up to `most`, with every number of digits as likely as any other.
pub fn any_magnitude(rng: &mut Rng, most: u64) -> u64 {
    let shift = rng.u32(..=most.checked_ilog2().unwrap_or(0));
    rng.u64(..=most >> shift)
}
