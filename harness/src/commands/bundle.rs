use anyhow::Result;

use super::choose;
use crate::compile::Builder;
use crate::process::Cancel;
use crate::report;
use crate::submit::one_file;
use crate::verdict::Status;
use crate::workspace::Workspace;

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
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let file = one_file::bundle(&Builder::new(Cancel::default())?, &problem)?;
        file.warnings.iter().for_each(report::warn);
        report::print_bytes(&file.content)?;
        Ok(Status::Passed)
    }
}
