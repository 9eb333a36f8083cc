//! `judge gen`

use anyhow::{Context as _, Result};

use super::Context;
use crate::event::StressGoal;
use crate::report;
use crate::shape::InputSize;
use crate::stress::{Inputs, random_seed};
use crate::verdict::Status;

/// An input of this size is small enough to read.
const DEFAULT_SIZE: u64 = 10;

/// Print one generated input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen ferry --seed 7 --size 5
  judge gen ferry --max | judge run ferry")]
pub struct Args {
    /// A problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// Repeats an earlier input [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cap lengths and counts, as far as their bounds allow [default: 10, unless --max is given]
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// Make lengths and counts as large as they can be
    #[arg(long)]
    max: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace_for_one(self.id.as_deref())?;
        let session = context.session(&workspace)?;
        let problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        let goal = if self.max { StressGoal::CheckLimits } else { StressGoal::FindFailure };
        let inputs = Inputs::new(&session.builder, &problem, goal)?;
        if let Some(guess) = &inputs.guess {
            guess.announce(&context.events);
        }

        let seed = self.seed.unwrap_or_else(random_seed);
        let input =
            inputs.make(seed, 0, self.size()).with_context(|| format!("with --seed {seed}"))?;
        if self.seed.is_none() {
            context.events.note(format!("made with --seed {seed}"));
        }
        report::print_bytes(input.text())?;
        Ok(Status::Passed)
    }

    fn size(&self) -> InputSize {
        if self.max {
            return InputSize { cap: self.size.unwrap_or(u64::MAX), ..InputSize::MAXIMUM };
        }
        let cap = self.size.unwrap_or(DEFAULT_SIZE);
        InputSize { cap, ..InputSize::new(cap, u64::BITS) }
    }
}
