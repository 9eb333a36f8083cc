//! `judge shape`

use anyhow::Result;

use super::{Context, statement};
use crate::message::path_text;
use crate::report::{self, escape_lines};
use crate::stress::Guess;
use crate::verdict::Status;
use crate::workspace::write::{Overwrite, add_shape, add_statement};

/// Work out the input's shape from the statement, or else from the cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge shape ferry --paste    read the statement that you have copied, and keep it
  judge shape ferry
  judge shape ferry --save     then correct it in problem.toml")]
pub struct Args {
    /// A problem [default: the one you are in, or saved last]
    id: Option<String>,
    #[command(flatten)]
    statement: statement::Flags,
    /// Replace the statement that the problem has
    #[arg(long, requires = "statement_flags")]
    force: bool,
    /// Write it into problem.toml, unless the problem has a shape
    #[arg(long)]
    save: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let statement = self.statement.read(context)?;
        let workspace = context.workspace_for_one(self.id.as_deref())?;
        let problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        if let Some(text) = &statement {
            let overwrite = Overwrite::if_forced(self.force);
            let file = add_statement(&problem, text, self.statement.file(), overwrite)?;
            context.events.note(format!("the statement is kept in {}", path_text(file)));
            if let Some(written) = &problem.settings.shape {
                let file = path_text(&written.file);
                context.events.warn(format!("the shape in {file} goes before the statement's"));
            }
        }
        let guess = Guess::of(&problem)?;
        show(context, &guess)?;
        if self.save {
            let remark = if guess.has_real_bounds() {
                "# This was read from the statement."
            } else {
                "# A guess from the cases. Put in the statement's bounds."
            };
            let file = add_shape(&problem, &format!("{remark}\n{}", guess.setting()))?;
            context.events.note(format!("saved in {}", path_text(file)));
        }
        Ok(Status::Passed)
    }
}

/// Prints a shape, with where it is from and what it leaves out.
pub fn show(context: &Context, guess: &Guess) -> Result<()> {
    report::print(escape_lines(guess.setting().trim_end()))?;
    context.events.note(format!("this is {}", guess.origin()));
    for warning in guess.warnings() {
        context.events.warn(warning);
    }
    Ok(())
}
