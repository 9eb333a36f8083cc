//! Where inputs come from, and how large each run's is. Both depend only on the seed and the run.

use anyhow::Result;
use fastrand::Rng;

use super::Guess;
use crate::cache::Digest;
use crate::compile::{Builder, Program};
use crate::event::StressGoal;
use crate::files::text;
use crate::judge::{Data, HelperCall};
use crate::message::{fault, path_text};
use crate::process::{self, Limits};
use crate::shape::{Sample, Scale, Shape};
use crate::shortcut::{self, Way};
use crate::units::Bytes;
use crate::workspace::HelperRole;
use crate::workspace::Problem;
use std::io::Read;

/// The largest size that a generator is given.
pub const LONGEST: u64 = 1_000_000;
const LARGEST_INPUT: Bytes = Bytes::mib(256);

pub struct Inputs<'a> {
    builder: &'a Builder,
    /// Goes before the shape, since it was written to say what a shape cannot.
    generator: Option<Program>,
    limits: Limits,
    /// The problem takes its inputs byte for byte.
    is_raw: bool,
    pub shape: Option<Shape>,
    /// Where the shape came from, if the problem has neither.
    pub guess: Option<Guess>,
}

pub enum Input {
    Shaped(Sample),
    Generated(Vec<u8>),
}

impl Input {
    pub fn text(&self) -> &[u8] {
        match self {
            Self::Shaped(sample) => &sample.text,
            Self::Generated(text) => text,
        }
    }
}

impl<'a> Inputs<'a> {
    pub fn new(builder: &'a Builder, problem: &Problem, goal: StressGoal) -> Result<Self> {
        let mut shape = problem.settings.shape.as_ref().map(Shape::parse).transpose()?;
        let generator = problem
            .helper(HelperRole::Generator)?
            .map(|source| builder.build_helper(&source))
            .transpose()?;
        let mut guess = None;
        if shape.is_none() && generator.is_none() {
            shape = Some(Shape::parse(&guess.insert(Guess::of(problem)?).shape)?);
            if goal == StressGoal::CheckLimits {
                let help = format!(
                    "run `judge shape {} --save`, and put the statement's bounds into {}",
                    path_text(&problem.id),
                    path_text(problem.folder.join("problem.toml"))
                );
                return Err(fault("--max needs the real bounds, which cases do not show", help));
            }
        }
        let limits =
            Limits::for_data_maker(problem.settings.judging.helper_time_limit, LARGEST_INPUT);
        Ok(Self { builder, generator, limits, is_raw: problem.settings.judging.raw, shape, guess })
    }

    pub fn make(&self, seed: u64, run: u64, size: Scale) -> Result<Input> {
        let seed = Digest::of(&("input", seed, run)).number();
        let generator = match (&self.generator, &self.shape) {
            (Some(generator), _) => generator,
            (None, Some(shape)) => {
                return shape.generate(seed, size, self.builder.cancel()).map(Input::Shaped);
            }
            (None, None) => unreachable!("`new` wants one of them"),
        };
        // The seed fits a C `int`.
        let args = [seed >> 33, size.length.min(size.cap).clamp(1, LONGEST)]
            .map(|number| number.to_string());
        let generate = |way| self.generate(generator, &args, way);
        let text = shortcut::attempt(Way::quick_if(generator.can_fork()), generate, Result::is_ok)?;
        Ok(Input::Generated(text))
    }

    fn generate(&self, program: &Program, args: &[String], way: Way) -> Result<Vec<u8>> {
        let output = process::anonymous_file()?;
        let call = HelperCall {
            output: Some(&output),
            way,
            ..HelperCall::new(program, args, self.limits)
        };
        let run = call.run(self.builder)?;
        let mut text = Data::Open(&process::with_plain_line_ends(output)?).to_vec()?;
        let context = || format!("the generator failed with the arguments {}", args.join(" "));
        if !run.succeeded() {
            return Err(run.failure_of(&program.source.path).context(context()));
        }
        if text.is_empty() {
            return Err(fault("it printed nothing", "a generator writes the input to stdout")
                .context(context()));
        }
        if !self.is_raw {
            // The solution has to get the input just as it will from the case that is saved.
            let printed = std::io::Cursor::new(std::mem::take(&mut text));
            text::clean(printed)?.read_to_end(&mut text)?;
        }
        Ok(text)
    }
}

/// A seed that is short enough to type again.
pub fn random_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

/// Starts tiny and grows, up to `cap`. Large inputs stay rare, because they are slow and most bugs
/// need none.
pub fn size_of(seed: u64, run: u64, cap: Scale) -> Scale {
    let mut rng = Rng::with_seed(Digest::of(&("size", seed, run)).number());
    let longest = if run < 80 { 1 + run / 10 } else { Scale::TINY << (run / 80).min(20) };
    let length = if rng.bool() {
        rng.u64(1..=Scale::TINY)
    } else {
        (Scale::TINY as f64 / rng.f64().powf(1.5)) as u64
    };
    let bits = if rng.bool() { rng.u32(1..=6) } else { rng.u32(7..128) };
    Scale::new(
        length.min(longest).min(cap.length).min(LONGEST),
        bits.min(1 + (run / 2).min(63) as u32).min(cap.bits),
    )
}

/// The cap after the brute force was too slow at this size. `None` if it can go no lower.
pub fn lowered(cap: Scale, slow: Scale) -> Option<Scale> {
    match slow {
        Scale { length, .. } if length > Scale::TINY => Some(Scale { length: length / 2, ..cap }),
        Scale { bits, .. } if bits > 4 => Some(Scale { bits: bits * 2 / 3, ..cap }),
        Scale { length, .. } if length > 1 => Some(Scale { length: length - 1, ..cap }),
        _ => None,
    }
}
