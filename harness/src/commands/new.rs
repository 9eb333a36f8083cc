//! `judge new`

use std::path::Path;

use anyhow::Result;

use super::{Context, shape, statement};
use crate::cache::Cache;
use crate::compile;
use crate::message::{Diagnostic, fault, path_text};
use crate::report::{self, escape_path};
use crate::statement::Statement;
use crate::stress::Guess;
use crate::units::count;
use crate::verdict::Status;
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::write::{Overwrite, add_first_settings, add_samples, add_statement};
use crate::workspace::{Entry, HelperRole, Workspace};

/// Start a problem: a solution from the template, and a folder for its cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new ferry
  judge new abc300/a abc300/b --lang cpp
  judge new ferry --paste     with the samples and limits of the statement that you have copied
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
    #[command(flatten)]
    statement: statement::Flags,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let roles = self.roles();
        let statement = self.statement.read(context)?;
        if statement.is_some() && (self.names.len() != 1 || !roles.is_empty()) {
            let help = "name one new solution, or use `judge shape` for a problem that exists";
            return Err(fault("a statement goes with one new problem", help));
        }
        // A helper may be for a loose source, which exists. A new solution's name leads nowhere yet.
        let location = if roles.is_empty() {
            context.enter_workspace_or_here()?
        } else {
            let sources = self.names.iter().filter(|name| Path::new(name).is_file());
            context.enter(&sources.cloned().collect::<Vec<_>>())?
        };
        let workspace = Workspace::scan(&location, context.cancel())?;
        if roles.is_empty() {
            let solutions = self.start_solutions(context, &workspace)?;
            if let Some(text) = &statement {
                let workspace = Workspace::scan(&location, context.cancel())?;
                self.fill_in(context, &workspace, &solutions[0], text)?;
            }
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

    fn start_solutions(&self, context: &Context, workspace: &Workspace) -> Result<Vec<NewFile>> {
        let mut solutions = Vec::new();
        for name in &self.names {
            solutions.push(NewFile::plan(workspace, name, self.lang.as_deref())?);
        }
        NewFile::write_all(&solutions, workspace.root(), Overwrite::if_forced(self.force))?;
        for solution in &solutions {
            let path = escape_path(&solution.path);
            let settings = if workspace.root().is_loose() {
                let input = escape_path(solution.path.with_extension("1.in"));
                report::print(format!("created {path}; its cases go beside it, as {input}"))?;
                workspace.common_settings()?
            } else {
                let folder = escape_path(&solution.folder);
                report::print(format!("created {path}; its cases go in {folder}/"))?;
                workspace.own_settings(&solution.folder)?
            };
            if let Some(language) = settings.languages.of(&solution.path) {
                compile::prepare(context.engine, workspace, language, Some(&solution.path));
            }
        }
        Ok(solutions)
    }

    /// Gives a new solution's problem its statement, and the samples and the limits in that.
    fn fill_in(
        &self,
        context: &Context,
        workspace: &Workspace,
        solution: &NewFile,
        text: &str,
    ) -> Result<()> {
        let entry = if workspace.root().is_loose() {
            Entry::loose(workspace.root(), solution.path.clone())
        } else {
            workspace.entry(&solution.id)
        };
        let problem = workspace.load(&entry)?;
        let overwrite = Overwrite::if_forced(self.force);
        let file = add_statement(&problem, text, self.statement.file(), overwrite)?;
        let statement = Statement::parse(text);
        let samples = add_samples(&Cache::open(workspace.root())?, &problem, &statement)?;
        report::print(format!("created {} and {}", escape_path(file), count(samples, "sample")))?;

        let settings = statement.settings();
        let settings_file = path_text(&problem.settings_file);
        if settings.is_empty() {
            context.events.note("no limits were found in the statement, so the defaults apply");
        } else if add_first_settings(&problem, &settings)? {
            let listed = settings.trim_end().replace('\n', ", ");
            report::print(format!("created {}: {listed}", escape_path(&problem.settings_file)))?;
        } else {
            let cause =
                format!("{settings_file} is left as it is; the statement has these limits:");
            context.events.note(Diagnostic::new(cause).quoting(settings.trim_end()));
        }

        match Guess::of(&problem) {
            Ok(guess) => shape::show(context, &guess)?,
            // The problem is ready for all but a stress test, so this is no failure.
            Err(error) => context.events.warn(Diagnostic::from(&error)),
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
