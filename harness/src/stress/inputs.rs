//! Finds what a problem's random inputs come from, and makes one of a given size.
//!
//! An input depends only on the seed, the run's number and the size, so any can be made again.

use std::io::{Cursor, Read};

use anyhow::{Error, Result};

use super::Guess;
use super::constants::constants_in;
use super::guessed::read_samples;
use super::sizes::LONGEST;
use crate::cache::Digest;
use crate::compile::{BuildSpec, Builder, Program};
use crate::event::StressGoal;
use crate::files::{read_whole, text};
use crate::judge::{Data, HelperCall};
use crate::message::{Diagnostic, fault, path_text};
use crate::process::{self, Limits};
use crate::shape::{InputSize, Reach, Sample, Shape, guess};
use crate::shortcut::{self, Way};
use crate::units::Bytes;
use crate::workspace::{HelperRole, Problem};

/// The most that a generator may print.
const LARGEST_INPUT: Bytes = Bytes::mib(256);

/// The source of a problem's random inputs: its generator, its shape, or a guessed shape.
pub struct Inputs<'a> {
    builder: &'a Builder,
    /// A generator is preferred to the shape, since it was written to say what a shape cannot.
    generator: Option<Program>,
    /// The limits under which the generator runs.
    limits: Limits,
    /// Whether the problem takes its inputs byte for byte, with no cleaning of their text.
    is_raw: bool,
    /// The problem's own shape, or the guessed one. A guess from the cases is followed by ever wider
    /// versions of it, which a long search goes on to.
    pub shapes: Vec<(Reach, Shape)>,
    /// The guess that the shapes came from, if the problem has neither a shape nor a generator.
    pub guess: Option<Guess>,
    /// The problem's small inputs.
    pub samples: Vec<String>,
    /// The numbers in the solution's source, in rising order.
    pub constants: Vec<i64>,
}

/// One random input.
pub enum Input {
    /// An input made from a shape, with the choices that let it be shrunk.
    Shaped(Sample),
    /// The output of a generator.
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

    /// The input with its choices, if a shape has made it.
    pub fn sample(&self) -> Option<&Sample> {
        match self {
            Self::Shaped(sample) => Some(sample),
            Self::Generated(_) => None,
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
            shapes: Vec::new(),
            guess: None,
            samples: read_samples(problem),
            constants: Vec::new(),
        };
        if let Some(snippet) = &problem.settings.shape {
            inputs.shapes.push((Reach::Samples, Shape::parse(snippet)?));
        }
        if let Some(source) = problem.helper(HelperRole::Generator)? {
            inputs.generator =
                Some(builder.build_or_fail(&source, &BuildSpec::helper().started_often())?);
        }
        if inputs.shapes.is_empty() && inputs.generator.is_none() {
            let guess = Guess::of(problem)?;
            inputs.shapes.push((Reach::Samples, Shape::parse(&guess.shape)?));
            inputs.samples.clone_from(&guess.samples);
            if goal == StressGoal::CheckLimits && !guess.has_real_bounds() {
                return Err(unknown_bounds_error(problem, &guess));
            }
            if !guess.has_real_bounds() {
                inputs.shapes.extend(wider_shapes(&guess)?);
            }
            inputs.guess = Some(guess);
        }
        if let Some(solution) = problem.solutions.first() {
            let source = read_whole(&solution.files[0]).unwrap_or_default();
            inputs.constants = constants_in(&String::from_utf8_lossy(&source));
        }
        Ok(inputs)
    }

    /// The problem's own shape, or the narrowest guess.
    pub fn shape(&self) -> Option<&Shape> {
        self.shapes.first().map(|(_, shape)| shape)
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// Whether some of the inputs may well be invalid.
    pub fn is_in_doubt(&self) -> bool {
        self.guess.as_ref().is_some_and(Guess::is_in_doubt)
    }

    /// The seed of the plain input for one run of the search with this `seed`.
    pub fn seed_of_run(seed: u64, run: u64) -> u64 {
        Digest::of(&("input", seed, run)).number()
    }

    /// Makes the input of the given size for run number `run` of the search with this `seed`.
    pub fn make(&self, seed: u64, run: u64, size: InputSize) -> Result<Input> {
        let input_seed = Self::seed_of_run(seed, run);
        if let Some(generator) = &self.generator {
            let text = self.generate(generator, input_seed, size)?;
            return Ok(Input::Generated(text));
        }
        let shape = self.shape().expect("`new` finds a generator or a shape");
        let sample = shape.generate(input_seed, size, self.builder.cancel())?;
        Ok(Input::Shaped(sample))
    }

    /// What has to be allowed, beyond what the cases show, for this input to be valid.
    pub fn assumption_behind(&self, input: &[u8]) -> Option<&'static str> {
        let accepts = |shape: &Shape| matches!(shape.validate(input), Ok(None));
        let (reach, _) = self.shapes.iter().find(|(_, shape)| accepts(shape))?;
        reach.assumption()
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
fn wider_shapes(narrowest: &Guess) -> Result<Vec<(Reach, Shape)>> {
    let mut snippet = narrowest.shape.clone();
    let mut shapes = Vec::new();
    for reach in [Reach::Near, Reach::Far] {
        if let Some(text) = guess(&narrowest.samples, reach).filter(|text| *text != snippet.text) {
            snippet.text = text;
            shapes.push((reach, Shape::parse(&snippet)?));
        }
    }
    Ok(shapes)
}

/// Makes the error for a search at the maximum size, when the shape is only a guess. It says why the
/// problem's statement has given no shape, if there is a statement.
fn unknown_bounds_error(problem: &Problem, guess: &Guess) -> Error {
    let help = format!(
        "run `judge shape {} --save`, and put the statement's bounds into {}",
        path_text(&problem.id),
        path_text(&problem.settings_file)
    );
    let mut error = Diagnostic::new("--max needs the real bounds, which cases do not show");
    for warning in guess.warnings() {
        error = error.details(&warning.to_string());
    }
    error.help(help).into()
}

/// Picks a seed that is short enough to type again.
pub fn random_seed() -> u64 {
    fastrand::u64(..1_000_000)
}
