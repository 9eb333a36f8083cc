use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

use crate::build::find_executable;
use crate::report::{self, quoted, shown};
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
    pub fn run(self) -> Result<Status> {
        for kept in scaffold::init(&self.dir, &justfile()?)? {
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

/// A recipe for each everyday command.
fn justfile() -> Result<String> {
    let judge = match find_executable("judge") {
        Some(_) => "judge".into(),
        None => quoted(&std::env::current_exe()?.to_string_lossy()),
    };
    // `just` runs a recipe in the root, but the user's paths are from where they stand.
    let mut text = String::from(
        "set positional-arguments\n\n\
         here := invocation_directory()\n\
         from := if replace(here, justfile_directory(), '') == here { '.' } else { here }\n",
    );
    text += &format!("judge := {judge:?} + ' -C ' + quote(from)\n");
    for command in super::Cli::command()
        .get_subcommands()
        .filter(|command| !matches!(command.get_name(), "init" | "completions"))
    {
        let (name, about) =
            (command.get_name(), command.get_about().map(ToString::to_string).unwrap_or_default());
        text += &format!("\n# {about}\n{name} *args:\n    @{{{{ judge }}}} {name} \"$@\"\n");
    }
    Ok(text)
}
