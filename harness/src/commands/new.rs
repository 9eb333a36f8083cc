//! `judge new`

use anyhow::Result;

use super::Context;
use crate::compile;
use crate::report::{self, escape_path};
use crate::verdict::Status;
use crate::workspace::write::Overwrite;
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::{HelperRole, Workspace};

/// Start a problem: a solution from the template, and a folder for its cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new ferry
  judge new abc300/a abc300/b --lang cpp
  judge new ferry.greedy      a second solution for `ferry`
  judge new ferry --checker --lang py

To use a template of your own, save it as problems/template.rs (or .cpp, ...).")]
pub struct Args {
    /// ID, or ID.TAG for a further solution
    #[arg(required_unless_present_any = ["brute", "checker", "interactor", "generator"], value_name = "ID")]
    names: Vec<String>,
    /// A language's name or extension [default: the `language` setting]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Start the problem's brute force, in place of a solution
    #[arg(long)]
    brute: bool,
    /// Start its checker
    #[arg(long)]
    checker: bool,
    /// Start its interactor
    #[arg(long)]
    interactor: bool,
    /// Start its generator
    #[arg(long)]
    generator: bool,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let roles = self.roles();
        if roles.is_empty() {
            self.start_solutions(context, &workspace)?;
        } else {
            self.start_helpers(context, &workspace, &roles)?;
        }
        Ok(Status::Passed)
    }

    /// The kinds of helper that the flags ask for.
    fn roles(&self) -> Vec<HelperRole> {
        let flags = [
            (HelperRole::Brute, self.brute),
            (HelperRole::Checker, self.checker),
            (HelperRole::Interactor, self.interactor),
            (HelperRole::Generator, self.generator),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(role, _)| role).collect()
    }

    fn start_solutions(&self, context: &Context, workspace: &Workspace) -> Result<()> {
        let mut solutions = Vec::new();
        for name in &self.names {
            solutions.push(NewFile::plan(workspace, name, self.lang.as_deref())?);
        }
        NewFile::write_all(&solutions, workspace.root(), Overwrite::if_forced(self.force))?;
        for solution in solutions {
            let path = escape_path(&solution.path);
            report::print(format!(
                "created {path}; its cases go in {}/",
                escape_path(&solution.folder)
            ))?;
            let settings = workspace.own_settings(&solution.folder)?;
            if let Some(language) = settings.languages.of(&solution.path) {
                compile::prepare(context.engine, workspace.root(), language);
            }
        }
        Ok(())
    }

    fn start_helpers(
        &self,
        context: &Context,
        workspace: &Workspace,
        roles: &[HelperRole],
    ) -> Result<()> {
        let mut names = self.names.clone();
        if names.is_empty() {
            names.push(context.choose(workspace, None)?.id);
        }
        let mut helpers = Vec::new();
        for name in &names {
            for &role in roles {
                helpers.push(NewFile::plan_helper(workspace, name, role, self.lang.as_deref())?);
            }
        }
        NewFile::write_all(&helpers, workspace.root(), Overwrite::if_forced(self.force))?;
        for helper in helpers {
            report::print(format!("created {}", escape_path(&helper.path)))?;
        }
        Ok(())
    }
}
