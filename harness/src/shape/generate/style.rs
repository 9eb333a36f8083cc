//! Generates an input that is aimed at something: at the bounds of some columns, or at holding many
//! tests.

use fastrand::Rng;

use super::generator::{Generated, Generator, Hint};
use super::random::RandomChoices;
use crate::process::Cancel;
use crate::shape::ast::{Block, Number, Repetition, SumKind};
use crate::shape::columns::Column;
use crate::shape::expr::Expr;
use crate::shape::interval::Bounds;
use crate::shape::sample::{Node, Sample};
use crate::shape::{InputSize, Shape};

/// A style may ask for what the shape does not allow, so it is soon given up.
const ATTEMPTS: usize = 3;

/// What an input is to have, as far as its shape and its size allow.
#[derive(Clone, Default)]
pub struct Style {
    /// The columns whose values are all at one end of their range.
    pub pins: Vec<(Column, End)>,
    /// How many tests the input holds. The size then applies to each of them.
    pub tests: Option<u64>,
}

/// One end of a range.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Least,
    Greatest,
}

impl Style {
    /// Returns the end of these bounds that a column is pinned to, if any.
    pub(super) fn pinned(&self, column: Column, bounds: Bounds) -> Option<i64> {
        match self.pins.iter().find(|(pinned, _)| *pinned == column)? {
            (_, End::Least) => Some(bounds.low),
            (_, End::Greatest) => Some(bounds.high),
        }
    }
}

impl Shape {
    /// Generates a random input in a style, unless that turns out hard to meet.
    pub fn generate_in_style(
        &self,
        seed: u64,
        size: InputSize,
        style: &Style,
        cancel: &Cancel,
    ) -> Option<Sample> {
        let mut rng = Rng::with_seed(seed);
        (0..ATTEMPTS).find_map(|attempt| {
            let mut random = RandomChoices::new(rng.fork(), size, self.sites, attempt);
            random.style = style.clone();
            Generator::new(self, Some(random), cancel).whole_input(None)
        })
    }

    /// Returns how many tests of about this length the sums over all tests have room for.
    fn room_for_tests(&self, length: u64) -> u64 {
        let mut room = u64::MAX;
        for sum in self.body.sums.iter().filter(|sum| sum.kind == SumKind::AtMost) {
            let Some(Ok(limit)) = sum.limit.constant() else { continue };
            let factors = sum.term.variables().len() as u32;
            let term = length.max(1).saturating_pow(factors);
            room = room.min(u64::try_from(limit).unwrap_or(u64::MAX) / term);
        }
        room.max(1)
    }
}

impl<'a> Generator<'a> {
    /// Returns the number of tests that the style asks for, if this number counts the tests.
    pub fn wanted_tests(&self, number: &Number, bounds: Bounds) -> Option<i64> {
        let random = self.random.as_ref()?;
        let wanted = random.style.tests?;
        if !number.variables.contains(&self.shape.test_count()?) {
            return None;
        }
        let tests = wanted.min(self.shape.room_for_tests(random.size.length));
        Some(bounds.clamp(i64::try_from(tests).unwrap_or(i64::MAX)))
    }

    /// Returns whether this repetition is that of the tests, and the style sets their number.
    pub fn is_filling(&self, repetition: &Repetition) -> bool {
        let has_count = self.random.as_ref().is_some_and(|random| random.style.tests.is_some());
        let counts_tests = |count| repetition.count.low == Expr::Variable(count);
        has_count && self.loops.is_empty() && self.shape.test_count().is_some_and(counts_tests)
    }

    /// Writes one of many tests. Each has a character of its own, and one that fails is retried alone.
    pub fn independent_test(&mut self, test: &'a Block, hint: Hint) -> Generated<Node> {
        self.retry(0, |generator| {
            if let Some(random) = &mut generator.random {
                random.start_test();
            }
            // A test that starts afresh needs no perturbing.
            generator.failures = 0;
            generator.block(test, hint)
        })
    }
}
