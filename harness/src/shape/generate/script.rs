//! Generates inputs from a list of all their choices.
//!
//! That serves two ends. Counting through the lists, as an odometer does, gives every input of a small
//! shape. And the list that the validator notes as it reads an input gives that input's tree of choices.

use std::collections::HashSet;

use super::generator::Generator;
use crate::process::Cancel;
use crate::shape::Shape;
use crate::shape::interval::Bounds;
use crate::shape::sample::Sample;

/// A shape is small if it has at most this many lists of choices, valid or not.
const MOST_SCRIPTS: u64 = 60_000;
/// Nor may all its inputs together have more values than this.
const MOST_EFFORT: usize = 1_000_000;

/// The choices of one input, in the order in which the generator makes them.
pub struct Script {
    values: Vec<i64>,
    /// The least value that each choice so far could have had.
    lows: Vec<i64>,
    /// The product of the numbers of values that the choices so far could have had.
    combinations: u64,
    max_combinations: u64,
}

impl Script {
    fn new(values: Vec<i64>, max_combinations: u64) -> Self {
        Self { values, lows: Vec::new(), combinations: 1, max_combinations }
    }

    /// Makes the next choice. Past the end of the list, it takes the greatest value, so that the first
    /// input of a large shape already shows that there are too many.
    pub fn choose(&mut self, bounds: Bounds) -> i64 {
        let index = self.lows.len();
        self.lows.push(bounds.low);
        self.combinations = self.combinations.saturating_mul(bounds.size() as u64);
        if index == self.values.len() {
            self.values.push(bounds.high);
        }
        bounds.clamp(self.values[index])
    }

    pub fn has_too_many_combinations(&self) -> bool {
        self.combinations > self.max_combinations
    }

    /// Returns the start of the next list, in which the last choice that can go lower does so.
    fn next(mut self) -> Option<Self> {
        let index = (0..self.lows.len()).rfind(|&index| self.values[index] > self.lows[index])?;
        self.values.truncate(index + 1);
        self.values[index] -= 1;
        Some(Self::new(self.values, self.max_combinations))
    }
}

impl Shape {
    /// Lists every input of the shape once, or returns `None` if there are too many.
    pub fn all_inputs(&self, cancel: &Cancel) -> Option<Vec<Sample>> {
        let mut inputs = Vec::new();
        let mut texts = HashSet::new();
        let mut script = Script::new(Vec::new(), MOST_SCRIPTS);
        let mut effort = 0;
        for _ in 0..MOST_SCRIPTS {
            let mut generator = Generator::new(self, None, cancel);
            generator.script = Some(script);
            let choices = generator.block(&self.body, None);
            effort += generator.effort();
            if effort > MOST_EFFORT || generator.reason_to_stop().is_some() {
                return None;
            }
            let followed = generator.script.take()?;
            if let Ok(choices) = choices
                && texts.insert(generator.text.clone())
            {
                inputs.push(generator.into_sample(choices));
            }
            match followed.next() {
                Some(next) => script = next,
                None => return Some(inputs),
            }
        }
        None
    }

    /// Finds the choices that make an input, so that it can be mutated. Returns `None` if the input is
    /// not valid, or if the shape has hidden values, which an input does not show.
    pub fn read(&self, text: &[u8], cancel: &Cancel) -> Option<Sample> {
        let mut generator = Generator::new(self, None, cancel);
        generator.script = Some(Script::new(self.choices_in(text)?, u64::MAX));
        generator.whole_input(None)
    }
}
