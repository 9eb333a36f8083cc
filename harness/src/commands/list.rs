//! `judge list`

use anyhow::Result;

use super::Context;
use crate::case::summary_of_faults;
use crate::report;
use crate::report::list::Listed;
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
    pub fn run(self, context: &Context) -> Result<Status> {
        let events = &context.events;
        let workspace = context.workspace(&self.filters)?;
        let (entries, warnings) = workspace.select(&self.filters)?;
        events.warn_of_each(&warnings);
        if entries.is_empty() && !workspace.root().is_loose() {
            events.note("there are no problems yet; start one with `judge new ID`");
        }

        let mut problems = Vec::new();
        let mut status = Status::Passed;
        for entry in &entries {
            match workspace.load_complete(entry) {
                Ok(problem) => {
                    events.warn_of_each(&problem.warnings);
                    // The user's own cases have faults of many kinds, and so get a line each.
                    let (packaged, own) = problem.cases.split_at(problem.packaged_cases);
                    let own_faults = own.iter().filter_map(|case| case.fault.clone());
                    for fault in summary_of_faults(packaged).into_iter().chain(own_faults) {
                        events.warn(fault);
                    }
                    for error in
                        problem.solutions.iter().filter_map(|source| source.ensure_sound().err())
                    {
                        events.error(&error);
                        status = Status::Broken;
                    }
                    problems.push(problem);
                }
                Err(error) => {
                    events.error(&error);
                    status = Status::Broken;
                }
            }
        }
        if !problems.is_empty() {
            let listed = if self.cases { Listed::ProblemsAndCases } else { Listed::Problems };
            report::print(report::list::render(&problems, listed))?;
        }
        Ok(status)
    }
}
