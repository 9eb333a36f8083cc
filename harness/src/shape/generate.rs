//! Draws a shape until an input comes of it.

use anyhow::Result;
use fastrand::Rng;

use super::Scale;
use super::chance::Chance;
use super::draw::Pen;
use super::{MAX_VALUES, Node, Sample, Shape, ShapeError};
use crate::process::Cancel;

/// Earlier values can leave no room for later ones, as n = 1 does for `l: 1..n`.
const ATTEMPTS: usize = 1000;

impl Shape {
    pub fn generate(&self, seed: u64, size: Scale, cancel: &Cancel) -> Result<Sample> {
        let (mut rng, mut wasted) = (Rng::with_seed(seed), 0);
        for attempt in 0.. {
            // A shape may have no input as small as was asked for.
            let size = Scale {
                length: size.length.saturating_add(attempt as u64 / 10),
                bits: (size.bits + attempt as u32 / 10).min(64),
                cap: size.cap.saturating_add(attempt as u64 / 10),
                ..size
            };
            let mut pen = Pen::new(
                self,
                Some(Chance::new(rng.fork(), size, self.sites, attempt >= 3)),
                cancel,
            );
            match pen.block(&self.body, None) {
                Ok(choices) => return Ok(pen.sample(choices)),
                Err(error) => {
                    wasted += pen.effort();
                    let is_hopeless = size.is_full() && pen.values > MAX_VALUES && attempt >= 2;
                    let most_waste = if attempt < 10 { 10 * MAX_VALUES } else { MAX_VALUES / 2 };
                    if attempt == ATTEMPTS || wasted > most_waste || is_hopeless || cancel.is_set()
                    {
                        return Err(ShapeError {
                            cause: format!("cannot make an input: {}", error.cause),
                            ..error
                        }
                        .in_file(&self.file));
                    }
                }
            }
        }
        unreachable!("the attempts are counted")
    }

    /// The valid input that is nearest to these choices, if there is one.
    pub fn regenerate(&self, hints: &Node, cancel: &Cancel) -> Option<Sample> {
        let mut pen = Pen::new(self, None, cancel);
        let choices = pen.block(&self.body, Some(hints)).ok()?;
        Some(pen.sample(choices))
    }
}
