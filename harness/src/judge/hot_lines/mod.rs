//! Finds the lines of a solution that take its time, by sampling one run.
//!
//! Each sample goes to the innermost line on the stack that is the user's own. So a library's time
//! goes to the line that called it, whether or not the compiler inlined the call.

mod cures;
mod native;
mod python;
mod symbols;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Referee;
use crate::cache::Scratch;
use crate::case::Case;
use crate::compile::{BuildSpec, Profile, Program, Sampler, Sampling, family};
use crate::event::HotLine;
use crate::files::Root;
use crate::files::text::read_clean;
use crate::message::{At, fault};
use crate::process::{Exit, Limits, Run};
use crate::settings::Language;
use crate::units::Bytes;
use crate::verdict::Allowance;
use symbols::OwnFiles;

/// A run with less CPU time than this is mostly the program's start.
const LEAST_TIME: Duration = Duration::from_millis(50);
/// Fewer samples than this say nothing.
const LEAST_SAMPLES: usize = 10;
/// A Python program writes its own samples, so its files must be allowed to grow this large.
const ROOM_FOR_SAMPLES: Bytes = Bytes::mib(64);
const SAMPLES_FOLDER: &str = "samples";
const SAMPLES_FILE: &str = "stacks";

/// The build to sample. It takes no short cut, since those change the code or the files' names.
pub fn build_spec() -> BuildSpec {
    BuildSpec::local(Profile::Sampled).plain()
}

/// How a language's programs are sampled. The error says why they cannot be.
pub fn sampler_for(language: &Language) -> Result<Sampler> {
    let name = &language.name;
    let Some(sampler) = family::of(language).sampler else {
        let cause = format!("there is no profiler for {name}");
        return Err(fault(cause, "C, C++, Rust and Python can be profiled"));
    };
    if sampler == Sampler::Tracer && !native::IS_SUPPORTED {
        return Err(fault(
            format!("{name} can be profiled only on Linux, on x86-64 or ARM64"),
            "use WSL or a container, or open the program in Instruments or Visual Studio",
        ));
    }
    if sampler != Sampler::Tracer && Sampling::place_of_script(language).is_none() {
        return Err(fault(
            format!("the command that runs {name} has no place for the profiler"),
            format!("make {{source}} a word of its own in `run` in [languages.{name}]"),
        ));
    }
    Ok(sampler)
}

/// A finished run, whose samples have not been read yet.
pub struct SampledRun<'a> {
    pub run: Run,
    program: Program,
    root: &'a Root,
    sampling: Sampling,
    /// The samples' file lasts as long as this does.
    _scratch: Scratch<'a>,
}

/// Where a run's time went.
pub struct HotLines {
    pub samples: usize,
    /// The hottest line is first. There are none if the run was too short.
    pub lines: Vec<HotLine>,
    pub is_too_short: bool,
}

/// A line of one of the user's files.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Line {
    file: PathBuf,
    number: usize,
}

/// One look at the running program.
struct Sample {
    /// The share of the time that the sample stands for, in any unit.
    weight: f64,
    /// The user's innermost line, if the stack has one.
    line: Option<Line>,
    /// The library functions that were running below that line, if they are known.
    calls: Vec<String>,
}

impl<'a> SampledRun<'a> {
    /// Runs a program that was built with [`build_spec`] on a case, and stops it after
    /// `allowed.time`. Its output is not checked, so only the first of several passes is run.
    pub fn new(
        referee: &Referee<'a>,
        program: &Program,
        case: &Case,
        allowed: &Allowance,
    ) -> Result<Self> {
        let sampler = sampler_for(&program.source.language)?;
        let sampled = Self::with_sampler(referee, program, case, allowed, sampler)?;
        // The signal may catch the interpreter in the middle of a call, and crash it.
        let has_crashed =
            sampled.run.stopped.is_none() && matches!(sampled.run.exit, Exit::Crash(_));
        if has_crashed && sampler == Sampler::PythonSignal {
            return Self::with_sampler(referee, program, case, allowed, Sampler::PythonThread);
        }
        Ok(sampled)
    }

    fn with_sampler(
        referee: &Referee<'a>,
        program: &Program,
        case: &Case,
        allowed: &Allowance,
        sampler: Sampler,
    ) -> Result<Self> {
        let scratch = referee.builder.cache.scratch()?;
        let file = scratch.empty_folder(SAMPLES_FOLDER)?.join(SAMPLES_FILE);
        fs::write(&file, "").at(&file)?;
        let sampling = Sampling { sampler, file };
        let program = program.clone().sampled(sampling.clone());

        let usual = allowed.limits();
        let file_size = usual.file_size.max(ROOM_FOR_SAMPLES);
        let limits = Limits { cpu: allowed.time, file_size, ..usual };
        let runner = referee.runner(referee.data_of(case))?;
        let run = runner.solution(&program, referee.interactor.as_ref(), limits)?.run().clone();
        Ok(Self { run, program, root: &referee.builder.root, sampling, _scratch: scratch })
    }

    /// Reads the samples, and adds them up by line.
    pub fn hot_lines(&self) -> Result<HotLines> {
        let recorded = fs::read(&self.sampling.file).at(&self.sampling.file)?;
        let samples = match self.sampling.sampler {
            Sampler::Tracer => native::samples(&recorded, &OwnFiles::of(&self.program, self.root))?,
            Sampler::PythonSignal | Sampler::PythonThread => {
                python::samples(&recorded, &self.program)
            }
        };
        let is_too_short = self.run.usage.cpu < LEAST_TIME || samples.len() < LEAST_SAMPLES;
        let lines = if is_too_short { Vec::new() } else { self.add_up(&samples) };
        Ok(HotLines { samples: samples.len(), lines, is_too_short })
    }

    fn add_up(&self, samples: &[Sample]) -> Vec<HotLine> {
        let mut by_line: HashMap<&Line, Vec<&Sample>> = HashMap::new();
        for sample in samples {
            if let Some(line) = &sample.line {
                by_line.entry(line).or_default().push(sample);
            }
        }

        let total = weight_of(samples);
        let mut sources = HashMap::new();
        let mut lines = Vec::new();
        for (line, samples) in by_line {
            let source = sources.entry(&line.file).or_insert_with(|| {
                String::from_utf8_lossy(&read_clean(&line.file).unwrap_or_default()).into_owned()
            });
            let text = source.lines().nth(line.number - 1).unwrap_or_default().trim();
            let share = weight_of(samples.iter().copied()) / total;
            let cure = match self.sampling.sampler {
                _ if share < cures::LEAST_SHARE => None,
                Sampler::Tracer => cures::for_calls(&samples, source),
                Sampler::PythonSignal | Sampler::PythonThread => {
                    cures::for_python(text, source, share)
                }
            };
            let file = line.file.clone();
            lines.push(HotLine { file, line: line.number, share, text: text.to_owned(), cure });
        }
        lines.sort_by(|a, b| {
            b.share.total_cmp(&a.share).then_with(|| (&a.file, a.line).cmp(&(&b.file, b.line)))
        });
        lines
    }
}

fn weight_of<'s>(samples: impl IntoIterator<Item = &'s Sample>) -> f64 {
    samples.into_iter().map(|sample| sample.weight).sum()
}
