use anyhow::Result;

use crate::report;
use crate::verdict::Status;

/// Show the problems, with their cases, limits and solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list ferry --cases")]
pub struct Args {
    /// An id, part of one, a glob, or a path
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Show each case with its files
    #[arg(long)]
    cases: bool,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let (entries, warnings) = workspace.select(&self.filters)?;
        warnings.iter().for_each(report::warn);
        let (mut problems, mut status) = (Vec::new(), Status::Passed);
        for entry in &entries {
            match workspace.load(entry) {
                Ok(problem) => {
                    let faults = problem.cases.iter().filter_map(|case| case.fault.as_ref());
                    problem.warnings.iter().for_each(report::warn);
                    faults.cloned().for_each(report::warn);
                    problems.push(problem);
                }
                Err(error) => {
                    report::error(&error);
                    status = Status::Broken;
                }
            }
        }
        if entries.is_empty() {
            report::note("there are no problems yet; start one with `judge new ID`");
        } else if !problems.is_empty() {
            report::print(report::list::render(&problems, self.cases))?;
        }
        Ok(status)
    }
}
