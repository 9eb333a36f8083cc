//! The command line. Each command has a file, which parses its arguments, makes one request of a flow,
//! and chooses the reporter that gets the events.

mod add;
mod bundle;
#[cfg(test)]
mod concurrency_tests;
mod context;
mod counts;
mod debug;
mod generate;
mod import;
mod init;
mod list;
mod listen;
mod login;
mod lsp;
mod new;
mod profile;
mod reporting;
mod run;
mod shape;
mod statement;
mod stdin;
mod stress;
mod submit;
mod test;
mod ui;
mod verify;
mod view;
mod watch;

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::cache;
use crate::compile::Profile;
use crate::files::SandboxPolicy;
use crate::judge::FlagsOf;
use crate::message::{Diagnostic, path_text};
use crate::process::{Engine, Interrupt, OnInterrupt};
use crate::report::{self, JsonLines, Reporter, Terminal};
use crate::verdict::Status;
use context::Context;

/// Test, stress and submit single-file competitive-programming solutions.
#[derive(Parser)]
#[command(name = "judge", bin_name = "judge", version, after_help = AFTER_HELP)]
struct Cli {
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
  judge test a.cpp          judge a file on the cases beside it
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
    Profile(profile::Args),
    View(view::Args),
    Watch(watch::Args),
    Ui(ui::Args),
    Lsp(lsp::Args),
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
    /// Delete the cache: the workspace's .judge/, and that of all loose files
    Clean,
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(judge completions bash)\n  judge completions fish > ~/.config/fish/completions/judge.fish"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Does what the process's arguments ask for.
pub fn run(interrupt: &Interrupt) -> Status {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return refuse_arguments(&error, interrupt),
    };
    if cli.color != ColorChoice::Auto {
        colored::control::set_override(cli.color == ColorChoice::Always);
    }
    let _action = interrupt.set_action(cli.command.on_interrupt());
    let engine = &Engine::new(cli.command.jobs());
    let policy = if cli.sandbox { SandboxPolicy::Always } else { SandboxPolicy::FollowSettings };
    reporting::run(cli.command.reporter(), interrupt.token(), |events| {
        interrupt.token().check()?;
        if let Some(directory) = &cli.directory {
            std::env::set_current_dir(directory)
                .with_context(|| format!("-C {}", path_text(directory)))?;
        }
        cli.command.run(&Context { interrupt, policy, engine, events })
    })
}

/// Prints the help, the version or a mistake in the arguments. A reader of JSON lines is promised a
/// last event whatever happens, so it gets a mistake in that form.
fn refuse_arguments(error: &clap::Error, interrupt: &Interrupt) -> Status {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let wants_json_lines = arguments.iter().any(|word| word == "--format=jsonl")
        || arguments.windows(2).any(|pair| pair == ["--format", "jsonl"]);
    if !error.use_stderr() || !wants_json_lines {
        error.exit();
    }
    let text = error.to_string();
    let mistake = Diagnostic::from_lines(text.trim_start_matches("error: "));
    reporting::run(Box::new(JsonLines), interrupt.token(), |_| Err(mistake.into()))
}

impl Command {
    fn on_interrupt(&self) -> OnInterrupt {
        match self {
            // These build nothing, and either end quickly or wait in a way that cannot be given up.
            Self::List(_) | Self::Shape(_) | Self::Listen(_) | Self::Login(_) => OnInterrupt::Exit,
            _ => OnInterrupt::Cancel,
        }
    }

    /// How many programs the user allows at once, if they have said.
    fn jobs(&self) -> Option<NonZeroU16> {
        match self {
            Self::Test(args) => args.jobs(),
            Self::Watch(args) => args.jobs(),
            Self::Stress(args) => args.jobs,
            Self::Verify(args) => args.jobs,
            _ => None,
        }
    }

    fn reporter(&self) -> Box<dyn Reporter> {
        match self {
            Self::Test(args) => args.reporter(),
            Self::Watch(args) => args.reporter(),
            Self::Stress(args) => args.reporter(),
            Self::Verify(args) => args.reporter(),
            Self::Profile(args) => args.reporter(),
            Self::Submit(args) => args.reporter(),
            _ => Box::new(Terminal::new(Vec::new())),
        }
    }

    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Test(args) => args.run(context),
            Self::Run(args) => args.run(context),
            Self::Debug(args) => args.run(context),
            Self::Profile(args) => args.run(context),
            Self::View(args) => args.run(context),
            Self::Watch(args) => args.run(context),
            Self::Ui(args) => args.run(context),
            Self::Lsp(args) => args.run(context),
            Self::List(args) => args.run(context),
            Self::Init(args) => args.run(context),
            Self::New(args) => args.run(context),
            Self::Add(args) => args.run(context),
            Self::Import(args) => args.run(context),
            Self::Listen(args) => args.run(context),
            Self::Verify(args) => args.run(context),
            Self::Stress(args) => args.run(context),
            Self::Gen(args) => args.run(context),
            Self::Shape(args) => args.run(context),
            Self::Bundle(args) => args.run(context),
            Self::Submit(args) => args.run(context),
            Self::Login(args) => args.run(context),
            Self::Clean => {
                cache::clean(&context.enter_workspace_or_here()?.root)?;
                Ok(Status::Passed)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
                report::print_bytes(&script)?;
                Ok(Status::Passed)
            }
        }
    }
}

/// The build that the flag `--checks` asks for.
fn profile(has_checks: bool) -> Profile {
    if has_checks { Profile::Checked } else { Profile::Optimised }
}

/// Whose flags the flag `--as-judge` asks for.
fn flags_of(is_as_judge: bool) -> FlagsOf {
    if is_as_judge { FlagsOf::Judge } else { FlagsOf::User }
}
