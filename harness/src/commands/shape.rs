//! `judge shape`

use anyhow::Result;

use super::Context;
use crate::message::path_text;
use crate::report::{self, escape_lines};
use crate::stress::Guess;
use crate::units::count;
use crate::verdict::Status;
use crate::workspace::write::add_shape;

/// Guess the input's shape from the cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge shape ferry
  judge shape ferry --save     then put the statement's bounds into problem.toml")]
pub struct Args {
    /// A problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// Write it into problem.toml, unless the problem has a shape
    #[arg(long)]
    save: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace(self.id.as_slice())?;
        let problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        let guess = Guess::of(&problem)?;
        report::print(escape_lines(guess.setting().trim_end()))?;
        context.events.note(format!("this is a guess from {}", count(guess.samples, "case")));
        if self.save {
            let remark = "# A guess from the cases. Put in the statement's bounds.";
            let file = add_shape(&problem, &format!("{remark}\n{}", guess.setting()))?;
            context.events.note(format!("saved in {}", path_text(file)));
        }
        Ok(Status::Passed)
    }
}
