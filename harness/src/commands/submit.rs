//! `judge submit`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::reporting::StreamFormat;
use super::{Context, stdin};
use crate::message::fault;
use crate::report::Reporter;
use crate::submit::{self, Question};
use crate::verdict::Status;
use crate::workspace::Location;

/// Check a solution as its online judge would, then send it
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  judge submit ferry
  judge submit ferry.dp.cpp --dry-run

Exit codes:
  0 accepted, or handed to the browser   1 failed here, or rejected   2 not sent, or fate unknown")]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Send without asking
    #[arg(short, long)]
    yes: bool,
    /// Do everything but send; uses no network
    #[arg(long)]
    dry_run: bool,
    /// For Hacker Cup: the input that you downloaded [default: the newest]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Go on even if the checks fail
    #[arg(long)]
    force: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: StreamFormat,
}

/// What the key for submitting does in `judge watch`.
pub fn with_defaults(context: &Context, location: Location, id: Option<String>) -> Result<Status> {
    Args { id, ..Args::default() }.run_at(context, location)
}

impl Args {
    pub fn reporter(&self) -> Box<dyn Reporter> {
        self.format.reporter(Vec::new())
    }

    pub fn run(self, context: &Context) -> Result<Status> {
        let location = context.enter_for_one(self.id.as_deref())?;
        self.run_at(context, location)
    }

    fn run_at(self, context: &Context, location: Location) -> Result<Status> {
        let request = submit::Request {
            location,
            problem: self.id,
            is_dry_run: self.dry_run,
            is_forced: self.force,
            input: self.input,
        };
        let mut confirm = |question| if self.yes { Ok(true) } else { ask(context, question) };
        submit::submit(context.engine, &request, &context.events, context.cancel(), &mut confirm)
    }
}

fn ask(context: &Context, question: Question) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Err(fault("nothing was sent, as there is no terminal to ask on", "add --yes"));
    }
    stdin::confirm(context.interrupt, question.words())
}
