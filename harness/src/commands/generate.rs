use anyhow::{Context, Result};

use super::choose;
use crate::report;
use crate::shape::Scale;
use crate::stress::Inputs;
use crate::verdict::Status;

/// Small enough to read.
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
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let session = context.session(&workspace, None)?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let inputs = Inputs::new(&session.builder, &problem, self.max)?;
        inputs.guess.iter().for_each(report::stress::guessed);

        let cap = self.size.unwrap_or(if self.max { u64::MAX } else { DEFAULT_SIZE });
        let size = Scale { cap, ..if self.max { Scale::MAXIMUM } else { Scale::new(cap, 64) } };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        let input = inputs.make(seed, 0, size).with_context(|| format!("with --seed {seed}"))?;
        if self.seed.is_none() {
            report::note(format!("made with --seed {seed}"));
        }
        report::print_bytes(input.text()).map(|()| Status::Passed)
    }
}
