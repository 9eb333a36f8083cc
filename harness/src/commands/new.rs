use anyhow::Result;

use crate::report::{self, shown};
use crate::verdict::Status;
use crate::workspace::write::scaffold::NewSolution;
use crate::workspace::{PROBLEMS, Workspace};

/// Start a problem: a solution from the template, and a folder for its cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new ferry
  judge new abc300/a abc300/b --lang cpp
  judge new ferry.greedy      a second solution for `ferry`

To use a template of your own, save it as problems/template.rs (or .cpp, ...).")]
pub struct Args {
    /// ID, or ID.TAG for a further solution
    #[arg(required = true, value_name = "ID")]
    names: Vec<String>,
    /// A language's name or extension [default: the `language` setting]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Replace a solution that exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let plans =
            self.names.iter().map(|name| NewSolution::plan(&workspace, name, self.lang.as_deref()));
        for solution in plans.collect::<Result<Vec<_>>>()? {
            solution.write(self.force)?;
            report::print(format!(
                "created {}; its cases go in {PROBLEMS}/{}/",
                shown(&solution.path),
                shown(&solution.id)
            ))?;
        }
        Ok(Status::Passed)
    }
}
