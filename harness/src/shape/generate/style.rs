//! Generates an input that is aimed at something: at patterns in some columns, or at holding many
//! tests.

use fastrand::Rng;

use super::generator::{Generated, Generator, Hint, OpenLoop};
use super::pattern::{Pattern, Slot};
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
    /// The columns that follow a pattern. If a column comes twice, the first counts.
    pub pins: Vec<(Column, Pattern)>,
    /// How many tests the input holds. The size then applies to each of them.
    pub tests: Option<u64>,
}

impl Style {
    /// Returns the pattern that a column is pinned to, if any.
    pub fn pattern_of(&self, column: Column) -> Option<&Pattern> {
        self.pins.iter().find(|(pinned, _)| *pinned == column).map(|(_, pattern)| pattern)
    }
}

/// Where a value stands in the innermost repetition or string.
#[derive(Clone, Copy)]
pub struct Place {
    pub index: usize,
    pub count: usize,
    pub row: usize,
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
    /// Returns the value that the style dictates for a column here, if it pins that column.
    pub fn pinned(&mut self, column: Column, place: Place, bounds: Bounds) -> Option<i64> {
        let random = self.random.as_mut()?;
        let pattern = random.style.pattern_of(column)?;
        let mut slot = Slot {
            index: place.index as i64,
            count: place.count as i64,
            row: place.row as i64,
            low: bounds.low,
            high: bounds.high,
            rng: &mut random.rng,
        };
        Some(pattern.value(&mut slot))
    }

    pub fn is_pinned(&self, column: Column) -> bool {
        self.random.as_ref().is_some_and(|random| random.style.pattern_of(column).is_some())
    }

    /// Returns the place of the current iteration.
    pub fn place(&self) -> Place {
        let index_of = |open: &OpenLoop| open.count.saturating_sub(open.remaining + 1);
        let mut loops = self.loops.iter().rev();
        let innermost = loops.next();
        Place {
            index: innermost.map_or(0, index_of),
            count: innermost.map_or(1, |open| open.count),
            row: loops.next().map_or(0, index_of),
        }
    }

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
