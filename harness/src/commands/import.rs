//! `judge import`

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use crate::case::summary_of_faults;
use crate::event::Event;
use crate::import::companion;
use crate::import::folder::import;
use crate::message::At;
use crate::report::{self, escape};
use crate::units::count;
use crate::verdict::Status;
use crate::workspace::Workspace;
use crate::workspace::write::Overwrite;

/// Bring in a folder or zip of cases, a package, an archive of solutions, or a CPH file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge import ~/Downloads/tests.zip --as cses/1068
  judge import samples.zip --as nwerc       makes nwerc/a, nwerc/b, ...
  judge import .cph/.ferry.cpp_1f3c.prob")]
pub struct Args {
    /// A folder, a zip file or a .prob file
    path: PathBuf,
    /// The problem's id, or the folder for a contest's problems
    #[arg(long = "as", value_name = "ID")]
    id: Option<String>,
    /// Replace files that exist with other content
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace(&[])?;
        let path = workspace.location.start.join(&self.path).canonicalize().at(&self.path)?;
        let id = self.id.as_deref();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "prob") {
            let arrival = companion::import_cph(&workspace, &path, id)?;
            context.events.send(Event::ProblemReceived(arrival));
            return Ok(Status::Passed);
        }

        let overwrite = Overwrite::if_forced(self.force);
        let imported = import(&workspace, &path, id, overwrite, context.cancel())?;
        context.events.warn_of_each(&imported.warnings);
        for guess in &imported.guesses {
            context.events.note(guess);
        }
        let with_new_problems = Workspace::scan(&workspace.location, context.cancel())?;
        for id in &imported.ids {
            describe(context, &with_new_problems, id)?;
        }
        Ok(Status::Passed)
    }
}

/// Says what an imported problem holds, and what to do next.
fn describe(context: &Context, workspace: &Workspace, id: &str) -> Result<()> {
    let problem = match workspace.load_complete(&workspace.entry(id)) {
        Ok(problem) => problem,
        Err(error) => {
            context.events.warn(&error.context(format!("{id} is imported, but cannot be judged")));
            return Ok(());
        }
    };
    if let Some(package) = &problem.package {
        context.events.warn_of_each(&package.warnings);
    }
    if let Some(fault) = summary_of_faults(&problem.cases) {
        context.events.warn(fault);
    }
    let command = if workspace.has_solution(id) { "test" } else { "new" };
    let next = report::command_line(command, id, &[]);
    report::print(format!("{}: {}; next, `{next}`", escape(id), count(problem.cases.len(), "case")))
}
