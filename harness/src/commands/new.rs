use anyhow::Result;

use super::choose;
use crate::compile;
use crate::files::PROBLEMS;
use crate::process::Engine;
use crate::report::{self, shown};
use crate::verdict::Status;
use crate::workspace::HelperRole;
use crate::workspace::Workspace;
use crate::workspace::write::Overwrite;
use crate::workspace::write::scaffold::NewFile;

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
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let roles = [
            (HelperRole::Brute, self.brute),
            (HelperRole::Checker, self.checker),
            (HelperRole::Interactor, self.interactor),
            (HelperRole::Generator, self.generator),
        ];
        let roles: Vec<_> =
            roles.into_iter().filter_map(|(role, is_wanted)| is_wanted.then_some(role)).collect();
        if !roles.is_empty() {
            return self.start_helpers(&workspace, &roles);
        }
        let plans =
            self.names.iter().map(|name| NewFile::plan(&workspace, name, self.lang.as_deref()));
        for solution in plans.collect::<Result<Vec<_>>>()? {
            solution.write(Overwrite::if_forced(self.force))?;
            report::print(format!(
                "created {}; its cases go in {PROBLEMS}/{}/",
                shown(&solution.path),
                shown(&solution.id)
            ))?;
            let settings = workspace.own_settings(&solution.folder)?;
            settings.languages.of(&solution.path).inspect(|language| {
                compile::prepare(&Engine::new(None), workspace.root(), language)
            });
        }
        Ok(Status::Passed)
    }

    fn start_helpers(&self, workspace: &Workspace, roles: &[HelperRole]) -> Result<Status> {
        let names = if self.names.is_empty() {
            vec![choose(workspace, None)?.id]
        } else {
            self.names.clone()
        };
        let plans = names.iter().flat_map(|name| {
            roles
                .iter()
                .map(move |role| NewFile::plan_helper(workspace, name, *role, self.lang.as_deref()))
        });
        for helper in plans.collect::<Result<Vec<_>>>()? {
            helper.write(Overwrite::if_forced(self.force))?;
            report::print(format!("created {}", shown(&helper.path)))?;
        }
        Ok(Status::Passed)
    }
}
