//! Makes the inputs of a stress search, and chooses how large each run's input is.
//!
//! Both depend only on the seed and the run's number, so any input can be made again.

use std::io::{Cursor, Read};

use anyhow::{Error, Result};
use fastrand::Rng;

use super::guessed::read_samples;
use super::{Guess, variation};
use crate::cache::Digest;
use crate::compile::{BuildSpec, Builder, Program};
use crate::event::StressGoal;
use crate::files::{read_whole, text};
use crate::judge::{Data, HelperCall};
use crate::message::{fault, path_text};
use crate::process::{self, Limits};
use crate::shape::{InputSize, Reach, Sample, Shape, guess};
use crate::shortcut::{self, Way};
use crate::units::Bytes;
use crate::workspace::{HelperRole, Problem};

/// The largest size that a generator is given.
pub const LONGEST: u64 = 1_000_000;
/// The most that a generator may print.
const LARGEST_INPUT: Bytes = Bytes::mib(256);
/// The limit on lengths doubles after this many runs.
const RUNS_PER_DOUBLING: u64 = 80;

/// The first runs have only plain random inputs, which find most bugs and are the easiest to read.
const PLAIN_RUNS: u64 = 100;
/// One run in this many has a length of any magnitude.
const RUNS_PER_LONG_INPUT: u64 = 7;
/// A guess is widened by one more step after each this many runs.
const RUNS_PER_WIDENING: u64 = 400;

/// The source of a problem's random inputs: its generator, its shape, or a guessed shape.
pub struct Inputs<'a> {
    builder: &'a Builder,
    /// A generator is preferred to the shape, since it was written to say what a shape cannot.
    generator: Option<Program>,
    /// The limits under which the generator runs.
    limits: Limits,
    /// Whether the problem takes its inputs byte for byte, with no cleaning of their text.
    is_raw: bool,
    /// The problem's own shape, or the guessed one.
    pub shape: Option<Shape>,
    /// The guess that `shape` came from, if the problem has neither a shape nor a generator.
    pub guess: Option<Guess>,
    /// Ever wider versions of a guess from the cases, which a long search goes on to.
    wider_shapes: Vec<(Reach, Shape)>,
    samples: Vec<String>,
    /// The large numbers in the solution's source.
    constants: Vec<i64>,
}

/// One random input.
pub enum Input {
    /// An input made from a shape, with the choices that let it be shrunk.
    Shaped(Sample),
    /// The output of a generator, or a sample that has been changed.
    Generated(Vec<u8>),
}

impl Input {
    /// The bytes that a solution is given.
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Shaped(sample) => &sample.text,
            Self::Generated(text) => text,
        }
    }
}

impl<'a> Inputs<'a> {
    /// Parses the problem's shape and builds its generator. If it has neither, a shape is guessed.
    pub fn new(builder: &'a Builder, problem: &Problem, goal: StressGoal) -> Result<Self> {
        let judging = &problem.settings.judging;
        let mut inputs = Self {
            builder,
            generator: None,
            limits: Limits::for_data_maker(judging.helper_time_limit, LARGEST_INPUT),
            is_raw: judging.raw,
            shape: None,
            guess: None,
            wider_shapes: Vec::new(),
            samples: read_samples(problem),
            constants: Vec::new(),
        };
        if let Some(snippet) = &problem.settings.shape {
            inputs.shape = Some(Shape::parse(snippet)?);
        }
        if let Some(source) = problem.helper(HelperRole::Generator)? {
            inputs.generator =
                Some(builder.build_or_fail(&source, &BuildSpec::helper().started_often())?);
        }
        if inputs.shape.is_none() && inputs.generator.is_none() {
            let guess = Guess::of(problem)?;
            inputs.shape = Some(Shape::parse(&guess.shape)?);
            if goal == StressGoal::CheckLimits && !guess.has_real_bounds() {
                return Err(unknown_bounds_error(problem));
            }
            if !guess.has_real_bounds() {
                inputs.wider_shapes = wider_shapes(&inputs.samples, &guess)?;
            }
            inputs.guess = Some(guess);
        }
        if let Some(solution) = problem.solutions.first() {
            let source = read_whole(&solution.files[0]).unwrap_or_default();
            inputs.constants = variation::constants_in(&String::from_utf8_lossy(&source));
        }
        Ok(inputs)
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// Whether some of the inputs may well be invalid.
    pub fn is_in_doubt(&self) -> bool {
        self.guess.as_ref().is_some_and(Guess::is_in_doubt)
    }

    /// Makes the input of the given size for run number `run` of the search with this `seed`.
    pub fn make(&self, seed: u64, run: u64, size: InputSize) -> Result<Input> {
        let input_seed = Digest::of(&("input", seed, run)).number();
        if let Some(generator) = &self.generator {
            let text = self.generate(generator, input_seed, size)?;
            return Ok(Input::Generated(text));
        }
        let shape = self.shape.as_ref().expect("`new` finds a generator or a shape");
        let sample = shape.generate(input_seed, size, self.builder.cancel())?;
        Ok(Input::Shaped(sample))
    }

    /// The shape that run number `run` of a search for a failure takes its input from, and its reach.
    pub fn shape_for_run(&self, run: u64) -> Option<(Reach, &Shape)> {
        let widenings = self.wider_shapes.len().min((run / RUNS_PER_WIDENING) as usize);
        // The narrower shapes go on taking their turns, since their inputs are likelier to be valid.
        match (run as usize % (widenings + 1)).checked_sub(1) {
            Some(index) => self.wider_shapes.get(index).map(|(reach, shape)| (*reach, shape)),
            None => Some((Reach::Samples, self.shape.as_ref()?)),
        }
    }

    /// Makes the input for one run of a search for a failure. About half are [`variation`]s, unless
    /// the `cap` keeps values small, which those do not.
    pub fn make_for_search(
        &self,
        seed: u64,
        run: u64,
        size: InputSize,
        cap: InputSize,
    ) -> Result<Input> {
        let shape = self.shape_for_run(run).filter(|_| run >= PLAIN_RUNS && !self.has_generator());
        let Some((_, shape)) = shape else { return self.make(seed, run, size) };
        let cancel = self.builder.cancel();
        let mut rng = Rng::with_seed(Digest::of(&("variation", seed, run)).number());
        let plain = shape.generate(rng.u64(..), size, cancel)?;
        let varied = match rng.u8(..8) {
            _ if cap.bits < u64::BITS => None,
            0 | 1 => variation::at_bounds(shape, &plain, &mut rng, cancel).map(Input::Shaped),
            2 => variation::near_constant(shape, &plain, &self.constants, &mut rng, cancel)
                .map(Input::Shaped),
            3 => variation::changed_sample(shape, &self.samples, &mut rng).map(Input::Generated),
            _ => None,
        };
        Ok(varied.unwrap_or(Input::Shaped(plain)))
    }

    /// Gets an input from the generator, whose two arguments are a seed and a size.
    fn generate(&self, generator: &Program, seed: u64, size: InputSize) -> Result<Vec<u8>> {
        // The seed is cut to 31 bits, so that it fits a C `int`.
        let short_seed = seed >> 33;
        let length = size.length.min(size.cap).clamp(1, LONGEST);
        let args = [short_seed.to_string(), length.to_string()];
        let run = |way| self.run_generator(generator, &args, way);
        shortcut::attempt(Way::quick_if(generator.has_short_cut()), run, Result::is_ok)
    }

    /// Runs the generator once, and returns what it printed.
    fn run_generator(&self, generator: &Program, args: &[String], way: Way) -> Result<Vec<u8>> {
        let output = process::anonymous_file()?;
        let call = HelperCall {
            output: Some(&output),
            way,
            ..HelperCall::new(generator, args, self.limits)
        };
        let run = call.run(self.builder)?;
        let output = process::with_plain_line_ends(output)?;
        let printed = Data::Open(&output).to_vec()?;

        let context = || format!("the generator failed with the arguments {}", args.join(" "));
        if !run.succeeded() {
            return Err(run.failure_of(&generator.source.path).context(context()));
        }
        generator.check_threads(&run).map_err(|error| error.context(context()))?;
        if printed.is_empty() {
            let error = fault("it printed nothing", "a generator writes the input to stdout");
            return Err(error.context(context()));
        }
        if self.is_raw {
            return Ok(printed);
        }
        // The solution has to get the input just as it will from the case that is saved.
        let mut cleaned = Vec::new();
        text::clean(Cursor::new(printed))?.read_to_end(&mut cleaned)?;
        Ok(cleaned)
    }
}

/// The versions of a guess that go beyond the samples, each of which differs from the one before.
fn wider_shapes(samples: &[String], narrowest: &Guess) -> Result<Vec<(Reach, Shape)>> {
    let mut snippet = narrowest.shape.clone();
    let mut shapes = Vec::new();
    for reach in [Reach::Near, Reach::Far] {
        if let Some(text) = guess(samples, reach).filter(|text| *text != snippet.text) {
            snippet.text = text;
            shapes.push((reach, Shape::parse(&snippet)?));
        }
    }
    Ok(shapes)
}

/// Makes the error for a search at the maximum size, when the shape is only a guess.
fn unknown_bounds_error(problem: &Problem) -> Error {
    let help = format!(
        "run `judge shape {} --save`, and put the statement's bounds into {}",
        path_text(&problem.id),
        path_text(&problem.settings_file)
    );
    fault("--max needs the real bounds, which cases do not show", help)
}

/// Picks a seed that is short enough to type again.
pub fn random_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

/// Chooses the size of the input for run number `run`. Sizes start tiny and grow, up to `cap`. Large
/// inputs stay rare, because they are slow and most bugs do not need one.
pub fn size_for_run(seed: u64, run: u64, cap: InputSize) -> InputSize {
    let mut rng = Rng::with_seed(Digest::of(&("size", seed, run)).number());
    // Half of the lengths are tiny. The others follow a power law, so a few are very large.
    let length = if rng.bool() {
        rng.u64(1..=InputSize::TINY)
    } else {
        (InputSize::TINY as f64 / rng.f64().powf(1.5)) as u64
    };
    let bits = if rng.bool() { rng.u32(1..=6) } else { rng.u32(7..128) };
    // Some bugs need nearly the greatest size, which the power law all but never reaches.
    let length = if run % RUNS_PER_LONG_INPUT == RUNS_PER_LONG_INPUT - 1 && run > PLAIN_RUNS {
        InputSize::TINY << rng.u32(..=12)
    } else {
        length
    };

    // The first runs are kept small whatever was drawn, so that the first failure is easy to read.
    let longest_so_far = match run / RUNS_PER_DOUBLING {
        0 => 1 + run / 10,
        doublings => InputSize::TINY << doublings.min(20),
    };
    let most_bits_so_far = 1 + (run / 2).min(63) as u32;

    let length = length.min(longest_so_far).min(cap.length).min(LONGEST);
    let bits = bits.min(most_bits_so_far).min(cap.bits);
    InputSize::new(length, bits)
}

/// Lowers `cap` after the brute force was too slow at the size `slow`. Lengths are halved until they
/// are tiny, then values are made smaller, and then lengths go down by one. Returns `None` if the cap
/// can go no lower.
pub fn lowered(cap: InputSize, slow: InputSize) -> Option<InputSize> {
    if slow.length > InputSize::TINY {
        Some(InputSize { length: slow.length / 2, ..cap })
    } else if slow.bits > 4 {
        Some(InputSize { bits: slow.bits * 2 / 3, ..cap })
    } else if cap.bits == u64::BITS {
        // The input may have been a variation, whose values were large whatever its size says.
        Some(InputSize { bits: u64::BITS - 1, ..cap })
    } else if slow.length > 1 {
        Some(InputSize { length: slow.length - 1, ..cap })
    } else {
        None
    }
}
