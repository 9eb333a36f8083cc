use anyhow::Result;

use super::choose;
use crate::build::bundle::bundle;
use crate::report;
use crate::verdict::Status;
use crate::workspace::Workspace;

/// Print a solution as one file, with its local modules and headers inlined
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge bundle ferry > ferry.rs\n  judge bundle ferry.dp.cpp | wl-copy"
)]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        report::print_bytes(&bundle(problem.only_solution()?)?)?;
        Ok(Status::Passed)
    }
}
