//! The command line. Each command has a file, which parses, calls and prints.

mod add;
mod bundle;
mod context;
mod debug;
mod generate;
mod import;
mod init;
mod list;
mod listen;
mod login;
mod new;
mod run;
mod shape;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::cache;
use crate::compile::{BuildSpec, Built, Profile, Program, does_not_compile};
use crate::files::SandboxPolicy;
use crate::judge::Session;
use crate::process::{Interrupt, OnInterrupt};
use crate::report::{self, Progress, shown};
use crate::source::Source;
use crate::verdict::Status;
use crate::workspace::{Entry, Workspace};
use context::Context;

/// Test, stress and submit single-file competitive-programming solutions.
#[derive(Parser)]
#[command(name = "judge", bin_name = "judge", version, after_help = AFTER_HELP)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    directory: Option<PathBuf>,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: ColorChoice,
    /// Confine every program and compiler: no answers, secrets or network
    #[arg(long, global = true, help_heading = "Global options")]
    sandbox: bool,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  judge init contest        start a workspace
  judge listen              fetch problems with Competitive Companion
  judge test 2044a          judge one problem
  judge stress 2044a        search for an input that it fails on
  judge submit 2044a        check it as the judge would, and send it

Exit codes:
  0 passed   1 a solution failed or was not checked   2 not the solution's fault   130 interrupted";

#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Run(run::Args),
    Debug(debug::Args),
    Watch(watch::Args),
    List(list::Args),
    Init(init::Args),
    New(new::Args),
    Add(add::Args),
    Import(import::Args),
    Listen(listen::Args),
    Verify(verify::Args),
    Stress(stress::Args),
    Gen(generate::Args),
    Shape(shape::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
    Login(login::Args),
    /// Delete the cache, .judge/
    Clean,
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(judge completions bash)\n  judge completions fish > ~/.config/fish/completions/judge.fish"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self, interrupt: &Interrupt) -> Result<Status> {
        let policy =
            if self.sandbox { SandboxPolicy::Always } else { SandboxPolicy::FollowSettings };
        let context = &Context { interrupt, policy };
        let _winds_up = interrupt.set_action(match self.command {
            Command::Listen(_) | Command::Login(_) | Command::Add(_) => OnInterrupt::Exit,
            _ => OnInterrupt::Cancel,
        });
        if self.color != ColorChoice::Auto {
            colored::control::set_override(self.color == ColorChoice::Always);
        }
        if let Some(directory) = &self.directory {
            std::env::set_current_dir(directory)
                .with_context(|| format!("-C {}", shown(directory)))?;
        }
        match self.command {
            Command::Test(args) => args.run(context),
            Command::Run(args) => args.run(context),
            Command::Debug(args) => args.run(context),
            Command::Watch(args) => args.run(context),
            Command::List(args) => args.run(context),
            Command::Init(args) => args.run(context),
            Command::New(args) => args.run(context),
            Command::Add(args) => args.run(context),
            Command::Import(args) => args.run(context),
            Command::Listen(args) => args.run(context),
            Command::Verify(args) => args.run(context),
            Command::Stress(args) => args.run(context),
            Command::Gen(args) => args.run(context),
            Command::Shape(args) => args.run(context),
            Command::Bundle(args) => args.run(context),
            Command::Submit(args) => args.run(context),
            Command::Login(args) => args.run(context),
            Command::Clean => {
                cache::clean(&context.enter_workspace()?.root).map(|()| Status::Passed)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judge", &mut script);
                report::print_bytes(&script).map(|()| Status::Passed)
            }
        }
    }
}

/// What the flag `--checks` asks for.
fn profile(has_checks: bool) -> Profile {
    if has_checks { Profile::Checked } else { Profile::Optimised }
}

/// For a command that has no other report. `None` after a compile error, which it has printed.
fn build_or_report(
    session: &Session,
    solution: &Source,
    spec: &BuildSpec,
) -> Result<Option<Program>> {
    let progress = Progress::start();
    progress.say(|| "building".into());
    match session.builder.build(solution, spec)? {
        Built::Ready(program) => Ok(Some(*program)),
        Built::Rejected(complaint) => {
            drop(progress);
            report::error(does_not_compile(solution, &complaint));
            Ok(None)
        }
    }
}

/// The one problem that a command works on. If that took any guessing, it says which it took.
fn choose(workspace: &Workspace, id: Option<&str>) -> Result<Entry> {
    let choice = workspace.choose(id)?;
    if let Some(reason) = choice.reason {
        let only = choice.entry.solutions.first().filter(|_| choice.entry.solutions.len() == 1);
        report::note(format!(
            "using {}, {reason}",
            choice.entry.label_of(only.map(PathBuf::as_path))
        ));
    }
    Ok(choice.entry)
}
