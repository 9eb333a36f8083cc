//! `judge stress`

use std::num::{NonZeroU16, NonZeroU64};

use anyhow::Result;

use super::counts::at_least_one;
use super::reporting::StreamFormat;
use super::{Context, flags_of, profile};
use crate::event::StressGoal;
use crate::report::Reporter;
use crate::settings::Seconds;
use crate::stress;
use crate::verdict::Status;
use crate::workspace::Location;

/// Search for a failing input, shrink it, and save it as a case
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  judge stress ferry                 against problems/ferry/brute.*, for 10 s
  judge stress ferry --against slow  against solutions/ferry.slow.*
  judge stress ferry --seed 7 --runs 5000
  judge stress ferry --max           the large inputs that hackers use, and how the time grows
  judge stress ferry --max --time 30         then search for slower ones
  judge stress ferry --max --against other   compare the answers at that size too

Inputs come from a generator.*, the statement, a guess from the cases, or a shape in problem.toml:
  input = \"\"\"
  n: 1..=2e5, k: 1..=n
  [-1e9..=1e9; n]
  \"\"\"")]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Take the answers from this solution, in place of brute.*
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Repeats an earlier search [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = at_least_one::<NonZeroU64>)]
    runs: Option<NonZeroU64>,
    /// Stop after this many seconds [default: 10, unless --runs or --max is given]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<Seconds>,
    /// Look for a large input that breaks a limit, and report time, memory and their growth
    #[arg(long)]
    max: bool,
    /// Build the solution with overflow checks or sanitizers
    #[arg(long)]
    checks: bool,
    /// Build as `submit` does: with the judge's flags, and without LOCAL
    #[arg(long)]
    as_judge: bool,
    /// Do not rebuild a failing solution to look for the cause
    #[arg(long)]
    no_diagnose: bool,
    /// How many inputs are tried at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = at_least_one::<NonZeroU16>)]
    pub jobs: Option<NonZeroU16>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: StreamFormat,
}

/// Unlike a time limit, a bare number here is always in seconds, however large.
fn parse_seconds(text: &str) -> Result<Seconds> {
    format!("{}s", text.trim_end_matches('s')).parse()
}

/// What the key for stress testing does in `judge watch`.
pub fn with_defaults(context: &Context, location: Location, id: Option<String>) -> Result<Status> {
    Args { id, ..Args::default() }.run_at(context, location)
}

/// What the key for `stress --max` does in `judge watch`.
pub fn largest_inputs(context: &Context, location: Location, id: Option<String>) -> Result<Status> {
    Args { id, max: true, ..Args::default() }.run_at(context, location)
}

impl Args {
    pub fn reporter(&self) -> Box<dyn Reporter> {
        let mut flags = Vec::new();
        if self.checks {
            flags.push("--checks".into());
        }
        if self.as_judge {
            flags.push("--as-judge".into());
        }
        self.format.reporter(flags)
    }

    pub fn run(self, context: &Context) -> Result<Status> {
        let location = context.enter_for_one(self.id.as_deref())?;
        self.run_at(context, location)
    }

    fn run_at(self, context: &Context, location: Location) -> Result<Status> {
        let request = stress::Request {
            location,
            problem: self.id,
            against: self.against,
            goal: if self.max { StressGoal::CheckLimits } else { StressGoal::FindFailure },
            profile: profile(self.checks),
            flags_of: flags_of(self.as_judge),
            seed: self.seed,
            runs: self.runs,
            time: self.time.map(Into::into),
            jobs: self.jobs,
            diagnose: !self.no_diagnose,
        };
        stress::stress(context.engine, &request, &context.events, context.cancel())
    }
}
