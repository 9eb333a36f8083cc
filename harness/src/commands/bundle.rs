use anyhow::Result;

use super::choose;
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
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let file = one_file::bundle(&context.session(&workspace, None)?.builder, &problem)?;
        file.warnings.iter().for_each(report::warn);
        report::print_bytes(&file.content)?;
        Ok(Status::Passed)
    }
}
