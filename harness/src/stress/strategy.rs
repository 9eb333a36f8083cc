//! Chooses the input for each run of a search for a failure.
//!
//! The first runs have plain random inputs. After those, several techniques take turns. An input depends
//! only on the seed, the run's number, its ticket and the cap, so the search can be repeated.

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;

use super::constants::near_constant;
use super::hacks;
use super::inputs::{Input, Inputs};
use super::schedule::{Schedule, Ticket};
use super::sizes::{self, NO_CAP};
use super::sweep::{self, Step};
use crate::cache::Digest;
use crate::process::Cancel;
use crate::shape::{Extent, InputSize, Pattern, Sample, Shape, Style};

/// The first runs have only tiny random inputs, since many solutions fail on nearly any.
const PLAIN_RUNS: u64 = 4;
const SMALL_GENERATED_RUNS: u64 = 100;
/// A guess is widened by one more step after each this many runs.
const RUNS_PER_WIDENING: u64 = 150;
/// How many inputs a run draws, at most, to find one that has not been tried.
const MOST_DRAWS: usize = 8;
/// The inputs of a small shape are tried in the order of this many random draws, and then the rest.
const ORDERING_DRAWS: u64 = 500;

/// Where inputs are filled with tests, one run in this many is left to the other techniques.
const RUNS_PER_UNFILLED: u64 = 4;
const TESTS_IN_FILLED_INPUT: std::ops::RangeInclusive<u64> = 500..=1500;
/// A shape that allows fewer tests than this is not worth filling.
const FEWEST_TESTS_TO_FILL: u64 = 30;

/// A way to make an input.
#[derive(Clone, Copy)]
enum Technique {
    Plain,
    /// The input is the next step of the sweep.
    Sweep,
    /// The input is a sample or an earlier input, changed a little.
    Mutation,
    /// Some columns are at their bounds.
    Bounds,
    /// Some values are near a constant of the solution's source.
    Constant,
    Large,
    /// The input holds many small tests.
    Filled,
}

/// The order in which the techniques take turns. Every `TURNS_PER_SWEEP`-th is the sweep.
const TURNS: [Technique; 12] = {
    use Technique::*;
    [
        Sweep, Mutation, Plain, Large, Sweep, Mutation, Plain, Constant, Sweep, Mutation, Plain,
        Bounds,
    ]
};
const TURNS_PER_SWEEP: u64 = 4;

/// One run's input.
pub struct Trial {
    pub input: Input,
    /// The index among `Inputs::shapes` of the shape that made it.
    pub shape_index: usize,
    /// How large it is or, for a generator's, how large it was asked to be.
    pub extent: Extent,
}

pub struct Strategy<'a> {
    inputs: &'a Inputs<'a>,
    seed: u64,
    cancel: &'a Cancel,
    /// The shape, and any wider versions of it. There is none if a generator makes the inputs.
    sources: Vec<Source<'a>>,
    /// Every input of a small shape, in the order in which they are tried.
    listed: Option<Vec<Sample>>,
    cap: Extent,
}

/// A shape, with what the techniques need for it.
struct Source<'a> {
    shape: &'a Shape,
    sweep: Vec<Step>,
    /// The kinds of input that hackers use.
    hacks: Vec<Style>,
    /// The problem's small cases.
    samples: Vec<Sample>,
    is_worth_filling: bool,
}

impl Trial {
    /// Makes the trial of an input that the generator or the first shape has made for this size.
    pub fn of(inputs: &Inputs, input: Input, size: InputSize) -> Self {
        let extent = match (input.sample(), inputs.shape()) {
            (Some(sample), Some(shape)) => shape.extent_of(sample),
            _ => Extent { tests: 1, length: size.length, bits: 0 },
        };
        Self { input, shape_index: 0, extent }
    }
}

impl<'a> Strategy<'a> {
    pub fn new(inputs: &'a Inputs<'a>, seed: u64, cancel: &'a Cancel) -> Self {
        let mut strategy =
            Self { inputs, seed, cancel, sources: Vec::new(), listed: None, cap: NO_CAP };
        if !inputs.has_generator() {
            for (_, shape) in &inputs.shapes {
                strategy.sources.push(Source::new(shape, &inputs.samples, cancel));
            }
        }
        if let [only] = &strategy.sources[..] {
            let all = only.shape.all_inputs(cancel).filter(|all| !all.is_empty());
            strategy.listed = all.map(|all| strategy.in_order_of_interest(all));
        }
        strategy
    }

    /// Returns how many inputs there are, if they are being tried one by one.
    pub fn listed_inputs(&self) -> Option<u64> {
        self.listed.as_ref().map(|listed| listed.len() as u64)
    }

    pub fn cap(&self) -> Extent {
        self.cap
    }

    /// Keeps the later inputs within a cap, which gives up trying them all.
    pub fn set_cap(&mut self, cap: Extent) {
        self.cap = cap;
        self.listed = None;
    }

    pub fn trial(&self, ticket: &Ticket, schedule: &Schedule) -> Result<Trial> {
        let run = ticket.run;
        if let Some(listed) = &self.listed {
            return Ok(self.trial_of(0, listed[run as usize].clone()));
        }
        let mut rng = Rng::with_seed(Digest::of(&("technique", self.seed, run)).number());
        let mut index = self.source_for(run, &mut rng);
        let Some(source) = self.sources.get(index) else { return self.generated(run, &mut rng) };
        if run < PLAIN_RUNS {
            return self.plain(run);
        }
        let (mut technique, turn) = source.technique_for(run);

        for draw in 1..MOST_DRAWS {
            if let Some(trial) = self.draw(index, technique, turn, ticket, &mut rng)
                && !schedule.has_passed(ticket, trial.input.text())
            {
                return Ok(trial);
            }
            technique = TURNS[rng.usize(..TURNS.len())];
            // A guess that keeps repeating itself is widened ahead of its time.
            if draw > MOST_DRAWS / 2 {
                index = (index + 1).min(self.sources.len() - 1);
            }
        }
        self.plain(run)
    }

    /// Makes the plain input that only the seed and the run's number decide.
    fn plain(&self, run: u64) -> Result<Trial> {
        let size = sizes::size_for_run(self.seed, run, self.cap);
        Ok(Trial::of(self.inputs, self.inputs.make(self.seed, run, size)?, size))
    }

    /// Asks the generator for an input, which is now and then a large one.
    fn generated(&self, run: u64, rng: &mut Rng) -> Result<Trial> {
        let technique = TURNS[run as usize % TURNS.len()];
        // A generator's inputs cannot be shrunk, so they are kept small for longer.
        if run < SMALL_GENERATED_RUNS || !matches!(technique, Technique::Large) {
            return self.plain(run);
        }
        let size = sizes::large_size(sizes::cap_so_far(run - SMALL_GENERATED_RUNS, self.cap), rng);
        Ok(Trial::of(self.inputs, self.inputs.make(self.seed, run, size)?, size))
    }

    /// Chooses among the shapes that have had their turn to start. The narrower ones are never
    /// dropped, since their inputs are likelier to be valid.
    fn source_for(&self, run: u64, rng: &mut Rng) -> usize {
        let widest = (run / RUNS_PER_WIDENING) as usize;
        rng.usize(..=widest.min(self.sources.len().saturating_sub(1)))
    }

    /// Makes an input by one technique. Returns `None` if that has none to give within the cap.
    fn draw(
        &self,
        mut index: usize,
        technique: Technique,
        turn: u64,
        ticket: &Ticket,
        rng: &mut Rng,
    ) -> Option<Trial> {
        let Source { shape, sweep, hacks, samples, .. } = &self.sources[index];
        let cancel = self.cancel;
        let cap = sizes::cap_so_far(ticket.run, self.cap);
        let size = sizes::usual_size(cap, rng);
        let seed = rng.u64(..);
        let in_style = |size, style: &Style| shape.generate_in_style(seed, size, style, cancel);
        let sample = match technique {
            Technique::Plain => in_style(size, &Style::default()),
            Technique::Sweep => {
                let step = &sweep[(turn / TURNS_PER_SWEEP) as usize % sweep.len()];
                in_style(sizes::capped(step.length, u64::BITS, cap), &step.style)
            }
            Technique::Bounds => {
                let style = Style { pins: sweep::random_pins(shape, rng), tests: None };
                in_style(sizes::capped(size.length, u64::BITS, cap), &style)
            }
            Technique::Large if self.sources[index].is_turn_for_largest(turn) => {
                let lengths = shape.columns().into_iter().filter(|column| column.is_length());
                let pins = lengths.map(|column| (column, Pattern::greatest())).collect();
                in_style(sizes::capped(cap.length, size.bits, cap), &Style { pins, tests: Some(1) })
            }
            Technique::Large => {
                let mut style = match rng.u8(..3) {
                    0 => Style { pins: sweep::random_pins(shape, rng), tests: None },
                    1 => rng.choice(hacks).cloned().unwrap_or_default(),
                    _ => Style::default(),
                };
                // Many tests would share the length between them, and filling tries those anyway.
                style.tests = Some(1);
                in_style(sizes::large_size(cap, rng), &style)
            }
            Technique::Filled => {
                let tests = rng.u64(TESTS_IN_FILLED_INPUT).min(cap.tests);
                let size = InputSize { length: size.length.min(2 * InputSize::TINY), ..size };
                in_style(size, &Style { pins: Vec::new(), tests: Some(tests) })
            }
            Technique::Constant => {
                let plain = in_style(size, &Style::default())?;
                near_constant(shape, &plain, &self.inputs.constants, rng, cancel)
            }
            Technique::Mutation => {
                let mut parent = rng.choice(samples);
                if let Some(earlier) = &ticket.parent
                    && (parent.is_none() || rng.bool())
                {
                    parent = earlier.input.sample();
                    index = earlier.shape_index;
                }
                let shape = self.sources[index].shape;
                let size = sizes::capped(InputSize::TINY, size.bits, cap);
                let donor = shape.generate_in_style(seed, size, &Style::default(), cancel)?;
                shape.mutate(parent.unwrap_or(&donor), &donor, &self.inputs.constants, rng, cancel)
            }
        };
        let trial = self.trial_of(index, sample?);
        // A length may be past the cap by its lower bound, but an edit pays no heed to the cap at all.
        let is_edited = matches!(technique, Technique::Mutation | Technique::Constant);
        (!is_edited || sizes::is_within(trial.extent, cap)).then_some(trial)
    }

    fn trial_of(&self, shape_index: usize, sample: Sample) -> Trial {
        let extent = self.sources[shape_index].shape.extent_of(&sample);
        Trial { input: Input::Shaped(sample), shape_index, extent }
    }

    /// Orders all the inputs of a shape. A slow solution may not get through them, so those that
    /// random draws favour come first, and the others follow in a random order.
    fn in_order_of_interest(&self, mut all: Vec<Sample>) -> Vec<Sample> {
        Rng::with_seed(self.seed).shuffle(&mut all);
        let mut ordered = Vec::new();
        for run in 0..ORDERING_DRAWS {
            let Ok(Trial { input: Input::Shaped(sample), .. }) = self.plain(run) else {
                break;
            };
            ordered.push(sample);
        }
        ordered.append(&mut all);
        let mut texts = HashSet::new();
        ordered.retain(|sample| texts.insert(sample.text.clone()));
        ordered
    }
}

impl<'a> Source<'a> {
    fn new(shape: &'a Shape, samples: &[String], cancel: &Cancel) -> Self {
        let read = |sample: &String| shape.read(sample.as_bytes(), cancel);
        let filled = Style { pins: Vec::new(), tests: Some(FEWEST_TESTS_TO_FILL) };
        let is_worth_filling = shape.has_tests()
            && shape
                .generate_in_style(0, InputSize::new(1, 1), &filled, cancel)
                .is_some_and(|sample| shape.extent_of(&sample).tests >= FEWEST_TESTS_TO_FILL);
        Self {
            shape,
            sweep: sweep::steps(shape),
            hacks: hacks::styles_for(shape),
            samples: samples.iter().filter_map(read).collect(),
            is_worth_filling,
        }
    }

    /// Returns whether a large input is to be as large as it can be. That is slow, so it is in only about
    /// one run in a hundred.
    fn is_turn_for_largest(&self, turn: u64) -> bool {
        let rounds = if self.is_worth_filling { 2 } else { 8 };
        (turn / TURNS.len() as u64).is_multiple_of(rounds)
    }

    /// Returns the technique for a run after the plain ones, and how many turns have come before it.
    fn technique_for(&self, run: u64) -> (Technique, u64) {
        let mut turn = run - PLAIN_RUNS;
        if self.is_worth_filling {
            if turn % RUNS_PER_UNFILLED != RUNS_PER_UNFILLED - 1 {
                return (Technique::Filled, turn);
            }
            turn /= RUNS_PER_UNFILLED;
        }
        (TURNS[turn as usize % TURNS.len()], turn)
    }
}
