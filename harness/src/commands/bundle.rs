use anyhow::Result;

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
    /// A problem, or one of its solutions
    id: String,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let problem = Workspace::open()?.problem(&self.id)?;
        report::print_bytes(&bundle(problem.only_solution()?)?)?;
        Ok(Status::Passed)
    }
}
