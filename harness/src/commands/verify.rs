use anyhow::Result;

use super::choose;
use crate::judge::schedule::{Event, load_one};
use crate::judge::verify;
use crate::report::{self, Progress};
use crate::verdict::Status;

/// Check a problem itself: its inputs, and a package's example submissions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge verify ferry\n\nInputs are checked against the `input` shape and by the validators."
)]
pub struct Args {
    /// The problem [default: the one you are in, or saved last]
    id: Option<String>,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let session = context.session(&workspace, None)?;
        let progress = Progress::start();
        progress.say(|| "checking the inputs".into());
        let problem = load_one(&session, &workspace, &choose(&workspace, self.id.as_deref())?)?;
        progress.aside(|| problem.warnings.iter().for_each(report::warn));
        let print = |check: &_| progress.aside(|| report::print(report::verify::render(check)));
        verify::verify(&session, &problem, &|event: Event| progress.follow(event), &print)
    }
}
