//! `judge profile`

use anyhow::Result;

use super::reporting::StreamFormat;
use super::{Context, flags_of};
use crate::profile;
use crate::report::Reporter;
use crate::settings::Seconds;
use crate::verdict::Status;
use crate::workspace::Location;

/// Show the lines of a solution that take the time
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  judge profile\n  judge profile ferry --case big\n  judge profile a.cpp --time 10\n\nIt works for C, C++, Rust and Python."
)]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// The case [default: the slowest]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// Stop the program after this many CPU seconds [default: twice the time limit]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    time: Option<Seconds>,
    /// Build as `submit` does: with the judge's flags, and without LOCAL
    #[arg(long)]
    as_judge: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: StreamFormat,
}

/// What the key for profiling does in `judge watch`.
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
        let request = profile::Request {
            location,
            problem: self.id,
            case: self.case,
            flags_of: flags_of(self.as_judge),
            time: self.time.map(Into::into),
        };
        profile::profile(context.engine, &request, &context.events, context.cancel())
    }
}
