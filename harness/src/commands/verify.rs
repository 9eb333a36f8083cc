//! `judge verify`

use std::num::NonZeroU16;

use anyhow::Result;

use super::Context;
use super::counts::at_least_one;
use super::reporting::StreamFormat;
use crate::report::Reporter;
use crate::verdict::Status;
use crate::verify;

/// Check a problem itself: its inputs, and a package's example submissions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge verify ferry\n\nInputs are checked against the `input` shape and by the validators."
)]
pub struct Args {
    /// The problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = at_least_one::<NonZeroU16>)]
    pub jobs: Option<NonZeroU16>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: StreamFormat,
}

impl Args {
    pub fn reporter(&self) -> Box<dyn Reporter> {
        self.format.reporter(Vec::new())
    }

    pub fn run(self, context: &Context) -> Result<Status> {
        let request =
            verify::Request { location: context.enter(self.id.as_slice())?, problem: self.id };
        verify::verify(context.engine, &request, &context.events, context.cancel())
    }
}
