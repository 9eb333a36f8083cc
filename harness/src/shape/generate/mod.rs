//! Generates inputs of a shape.
//!
//! A `Generator` walks the shape once from top to bottom, writing the input and recording each
//! choice in a tree (see `sample`). Each value is settled in three steps:
//!
//! 1. It gets a *preferred* value. That is random for a new input (`random`). When the shrinker has
//!    an input made again, it is the *hint* at the same place in an earlier tree. A `style` can
//!    pin it to a `pattern`, and a `script` can dictate it.
//! 2. If the part that it belongs to has already broken a rule, the value is perturbed (`retry`).
//! 3. It is moved as little as will keep every `sum` within reach (`sums`).
//!
//! Rules that cannot be met by construction, such as `where` and `distinct`, are met by trying
//! again, at two levels. A line or an iteration that fails is undone and retried on the spot. If
//! that does not help, the fault may lie with an earlier value, so `Shape::generate` starts afresh.
//!
//! A seed must always give the same input, so the order in which random numbers are taken is part
//! of this module's behaviour.

mod generator;
mod graph_builder;
mod graphs;
mod letter_counts;
mod lines;
mod numbers;
mod pattern;
mod random;
mod repetition;
mod retry;
mod script;
mod style;
mod sums;

use anyhow::Result;
use fastrand::Rng;

use super::sample::{Node, Sample};
use super::{InputSize, MAX_VALUES, Shape};
use crate::process::Cancel;
use generator::Generator;
pub use pattern::{Pattern, Slot};
use random::RandomChoices;
pub use style::Style;

/// How often to start afresh. Earlier values can leave no room for later ones, as n = 1 does for
/// `l: 1..n`.
const MAX_RESTARTS: usize = 1000;

impl Shape {
    /// Generates a random input. The same seed and size always give the same one.
    pub fn generate(&self, seed: u64, size: InputSize, cancel: &Cancel) -> Result<Sample> {
        let mut rng = Rng::with_seed(seed);
        let mut wasted_effort = 0;
        let mut attempt = 0;
        loop {
            let size = enlarged(size, attempt);
            let random = RandomChoices::new(rng.fork(), size, self.sites, attempt);
            let mut generator = Generator::new(self, Some(random), cancel);
            let mut error = match generator.block(&self.body, None) {
                Ok(choices) => return Ok(generator.into_sample(choices)),
                Err(error) => error,
            };

            wasted_effort += generator.effort();
            let maximum_is_too_large =
                size.is_full() && generator.value_count > MAX_VALUES && attempt >= 2;
            if attempt == MAX_RESTARTS
                || wasted_effort > max_wasted_effort(attempt)
                || maximum_is_too_large
                || cancel.is_set()
            {
                error.cause = format!("cannot make an input: {}", error.cause);
                return Err(error.in_file(&self.file));
            }
            attempt += 1;
        }
    }

    /// Generates the valid input that is nearest to these choices, if it can find one.
    pub fn regenerate(&self, hints: &Node, cancel: &Cancel) -> Option<Sample> {
        Generator::new(self, None, cancel).whole_input(Some(hints))
    }
}

/// Raises the size by one for every ten attempts that have failed, since a shape may have no input
/// as small as was asked for.
fn enlarged(size: InputSize, attempt: usize) -> InputSize {
    let extra = attempt / 10;
    InputSize {
        length: size.length.saturating_add(extra as u64),
        bits: (size.bits + extra as u32).min(64),
        cap: size.cap.saturating_add(extra as u64),
        ..size
    }
}

/// Returns how much work the failed attempts may have cost in all. A large input gets about ten
/// attempts, and only small ones get more.
fn max_wasted_effort(attempt: usize) -> usize {
    if attempt < 10 { 10 * MAX_VALUES } else { MAX_VALUES / 2 }
}
