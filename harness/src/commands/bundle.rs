//! `judge bundle`

use anyhow::Result;

use super::Context;
use crate::report;
use crate::submit::one_file;
use crate::verdict::Status;

/// Print a solution as one file, with the parts of your libraries that it uses
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge bundle ferry > ferry.rs\n  judge bundle ferry.dp.cpp | wl-copy"
)]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace_for_one(self.id.as_deref())?;
        let problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        let file = one_file::bundle(&context.session(&workspace)?.builder, &problem)?;
        context.events.warn_of_each(&file.warnings);
        report::print_bytes(&file.content)?;
        Ok(Status::Passed)
    }
}
