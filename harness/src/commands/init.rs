//! `judge init`

use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Context};
use crate::message::path_text;
use crate::report::{self, escape_path, shell_quoted};
use crate::sys::find_tool;
use crate::verdict::Status;
use crate::workspace::write::scaffold;

/// Start a workspace
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge init\n  judge init ~/contests")]
pub struct Args {
    /// Files that are already there are kept
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        for kept in scaffold::init(&self.dir, &program()?, &everyday_commands())? {
            context.events.note(format!("kept your {}", path_text(kept)));
        }
        let root = self.dir.canonicalize().unwrap_or(self.dir);
        report::print(format!(
            "{} is a workspace. There, start a problem with `judge new ID` or `judge listen`.",
            escape_path(root)
        ))?;
        Ok(Status::Passed)
    }
}

/// How a shell can start this program.
fn program() -> Result<String> {
    match find_tool("judge") {
        Some(_) => Ok("judge".into()),
        None => Ok(shell_quoted(&std::env::current_exe()?.to_string_lossy())),
    }
}

/// The name and the description of each command that is used inside a workspace.
fn everyday_commands() -> Vec<(String, String)> {
    let mut commands = Vec::new();
    for command in Cli::command().get_subcommands() {
        if !matches!(command.get_name(), "init" | "completions") {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            commands.push((command.get_name().into(), about));
        }
    }
    commands
}
