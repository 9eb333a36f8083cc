use std::path::PathBuf;

use anyhow::Result;

use crate::import::companion;
use crate::import::folder::import;
use crate::message::At;
use crate::report::{self, escape};
use crate::units::count;
use crate::verdict::Status;
use crate::workspace::Workspace;
use crate::workspace::write::Overwrite;

/// Bring in a folder or zip of cases, a package, a contest's samples, or a CPH file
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
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let path = workspace.location.start.join(&self.path).canonicalize().at(&self.path)?;
        if path.is_file() && path.extension().is_some_and(|extension| extension == "prob") {
            report::arrival(&companion::import_cph(&workspace, &path, self.id.as_deref())?)?;
            return Ok(Status::Passed);
        }
        let imported = import(
            &workspace,
            &path,
            self.id.as_deref(),
            Overwrite::if_forced(self.force),
            context.cancel(),
        )?;
        imported.warnings.iter().for_each(report::warn);
        imported.guesses.iter().for_each(report::note);
        let workspace = Workspace::scan(&workspace.location, context.cancel())?;
        for id in &imported.ids {
            let next = report::command_line(
                if workspace.has_solution(id) { "test" } else { "new" },
                id,
                &[],
            );
            match workspace.load(&workspace.entry(id)) {
                Ok(problem) => report::print(format!(
                    "{}: {}; next, `{next}`",
                    escape(id),
                    count(problem.cases.len(), "case")
                ))?,
                Err(error) => {
                    report::warn(&error.context(format!("{id} is imported, but cannot be judged")))
                }
            }
        }
        Ok(Status::Passed)
    }
}
