//! Looks for a slower input, or one that takes more memory, by changing the recipes of the worst so far.
//!
//! A recipe can be made at any size. So changes are tried at a small size where the full one is slow, and
//! only those that cost more there are run in full.

use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;

use super::graphs::{self, Form};
use super::patterns::{
    but_last, counting, counting_down, falling, halves, magnitude, midway, mostly, nth, periodic,
    rising, uniform,
};
use super::{Recipe, sorting};
use crate::process::Usage;
use crate::shape::{InputSize, Outline, Pattern, Shape};
use crate::stress::findings::Measured;
use crate::stress::tester::{InputResult, Tester};

/// An input that costs at least this much, or is at least this large, is searched from at a small size.
const SLOW: Duration = Duration::from_millis(150);
const LARGE_BYTES: usize = 1_000_000;
/// The share of the full size that is small. A quadratic cost of a second still shows at it.
const SMALL_SHARE: f64 = 0.125;
/// A change is an improvement if it raises the cost by this factor, which is above the usual noise.
const CLEAR_GAIN: f64 = 1.2;
/// How many changes are tried on one recipe before another is chosen.
const CHANGES_PER_ROUND: usize = 12;
const FORMS: [Form; 8] = [
    graphs::path,
    graphs::star,
    graphs::caterpillar,
    graphs::broom,
    graphs::binary_tree,
    graphs::ladder,
    graphs::hub,
    graphs::narrow_grid,
];

/// What a round tries to raise.
#[derive(Clone, Copy)]
pub enum Cost {
    Time,
    Memory,
}

impl Cost {
    pub fn of(self, usage: &Usage) -> f64 {
        /// Below this, a time is mostly that of starting the program.
        const NOISE: Duration = Duration::from_millis(3);
        match self {
            Self::Time => (usage.cpu + NOISE).as_secs_f64(),
            Self::Memory => usage.memory.0 as f64,
        }
    }
}

pub struct Climb<'a> {
    pub tester: &'a Tester<'a>,
    pub shape: &'a Shape,
    pub outline: &'a Outline,
    pub cost: Cost,
    pub rng: &'a mut Rng,
}

impl Climb<'_> {
    /// Returns a recipe that is worth running at the full size, if one round of changes to this one
    /// finds any. `start` is what this one has cost at that size.
    pub fn round(
        &mut self,
        recipe: &Recipe,
        start: &Measured,
        may_go_on: impl Fn() -> bool,
    ) -> Result<Option<Recipe>> {
        if start.usage.cpu < SLOW && start.bytes < LARGE_BYTES {
            return Ok(Some(self.changed(recipe)));
        }
        let cap = (start.length as f64 * SMALL_SHARE) as u64;
        // An exponential cost shows only at the full length, which is then short anyway.
        if cap < InputSize::TINY.pow(2) {
            return Ok(Some(self.changed(recipe)));
        }
        let size = InputSize { cap, share: SMALL_SHARE, ..InputSize::MAXIMUM };
        let Some(mut to_beat) = self.measure(recipe, size)? else { return Ok(None) };
        let mut best = None;
        for _ in 0..CHANGES_PER_ROUND {
            if !may_go_on() || to_beat.is_infinite() {
                break;
            }
            let changed = self.changed(best.as_ref().unwrap_or(recipe));
            let is_gain = |cost: &f64| *cost > to_beat * CLEAR_GAIN;
            // Noise only ever adds time, so a gain has to show twice.
            if self.measure(&changed, size)?.as_ref().is_some_and(is_gain)
                && let Some(cost) = self.measure(&changed, size)?.filter(is_gain)
            {
                to_beat = cost;
                best = Some(changed);
            }
        }
        Ok(best)
    }

    /// Returns what a recipe costs at a size, if it makes an input. A failure costs more than any pass.
    fn measure(&self, recipe: &Recipe, size: InputSize) -> Result<Option<f64>> {
        let cancel = self.tester.session.cancel();
        let Some(input) = self.shape.generate_in_style(recipe.seed, size, &recipe.style, cancel)
        else {
            return Ok(None);
        };
        Ok(match self.tester.measure(&input.text)? {
            InputResult::Passed(pass) => Some(self.cost.of(&pass.usage)),
            // Such a crash must not draw the search towards invalid inputs.
            InputResult::DoubtfulCrash => None,
            _ => Some(f64::INFINITY),
        })
    }

    /// Gives one or two columns of a recipe other patterns, or its graph another form.
    fn changed(&mut self, recipe: &Recipe) -> Recipe {
        let Outline { lengths, lone_values, values, pairs, letters, kinds, .. } = self.outline;
        let rng = &mut *self.rng;
        // The empty change draws the columns that are not pinned anew.
        let mut changes = vec![Vec::new()];
        for &column in values {
            changes.push(vec![(column, value_pattern(rng))]);
        }
        for &(column, count) in letters.iter().chain(kinds) {
            changes.push(vec![(column, choice_pattern(count, rng))]);
        }
        for &column in lengths.iter().chain(lone_values) {
            changes.push(vec![(column, single_pattern(rng))]);
        }
        for &pair in pairs {
            changes.push(graphs::pins(pair, FORMS[rng.usize(..FORMS.len())]));
        }
        rng.shuffle(&mut changes);
        changes.truncate(rng.usize(1..=2));
        let pins = changes.concat();

        let mut changed = Recipe { is_changed: true, ..recipe.clone() };
        if pins.is_empty() {
            changed.seed = self.rng.u64(..);
        }
        changed.style.pins.retain(|(old, _)| pins.iter().all(|(new, _)| new != old));
        changed.style.pins.extend(pins);
        changed
    }
}

fn single_pattern(rng: &mut Rng) -> Pattern {
    match rng.u8(..5) {
        0 => Pattern::least(),
        1 => Pattern::greatest(),
        2 => midway(),
        3 => nth(rng.usize(1..=3)),
        _ => magnitude(rng.f64()),
    }
}

fn value_pattern(rng: &mut Rng) -> Pattern {
    let share = rng.f64();
    let top = magnitude(share);
    match rng.u8(..14) {
        0..=2 => single_pattern(rng),
        3 => uniform(),
        4 => Pattern::new(move |slot| {
            let top = top.value(slot);
            slot.rng.i64(slot.low.max(0).min(top)..=top)
        }),
        5 => rising(),
        6 => falling(),
        7 => counting(rng.i64(1..=2)),
        8 => counting_down(rng.i64(0..=1)),
        9 => periodic(rng.i64(2..=3)),
        10 => sorting::organ_pipe(),
        11 => mostly(single_pattern(rng), 1 << rng.u32(2..12)),
        12 => but_last(single_pattern(rng)),
        _ => halves(value_pattern(rng), value_pattern(rng)),
    }
}

fn choice_pattern(count: usize, rng: &mut Rng) -> Pattern {
    let usual = nth(rng.usize(..count));
    match rng.u8(..7) {
        0 => usual,
        1 => uniform(),
        2 | 3 => mostly(usual, 1 << rng.u32(1..12)),
        4 => periodic(rng.i64(2..=count.max(2) as i64)),
        5 => but_last(usual),
        _ => halves(choice_pattern(count, rng), choice_pattern(count, rng)),
    }
}
