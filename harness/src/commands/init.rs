use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

use crate::report::{self, quoted, shown};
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
    pub fn run(self, _: &super::Context) -> Result<Status> {
        for kept in scaffold::init(&self.dir, &program()?, &everyday_commands())? {
            report::note(format!("kept your {}", shown(kept)));
        }
        let root = self.dir.canonicalize().unwrap_or(self.dir);
        report::print(format!(
            "{} is a workspace. There, start a problem with `judge new ID` or `judge listen`.",
            shown(root)
        ))?;
        Ok(Status::Passed)
    }
}

/// How a shell can start this program.
fn program() -> Result<String> {
    Ok(match find_tool("judge") {
        Some(_) => "judge".into(),
        None => quoted(&std::env::current_exe()?.to_string_lossy()),
    })
}

/// Each with its description.
fn everyday_commands() -> Vec<(String, String)> {
    let cli = super::Cli::command();
    let commands = cli
        .get_subcommands()
        .filter(|command| !matches!(command.get_name(), "init" | "completions"));
    let about =
        |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    commands.map(|command| (command.get_name().into(), about(command))).collect()
}
