use anyhow::{Context, Result};

use super::{build_or_report, choose, profile};
use crate::build::BuildSpec;
use crate::judge::Session;
use crate::message::path_text;
use crate::process::{self, Cancel, Exit};
use crate::report::{self, shown};
use crate::verdict::Status;
use crate::workspace::Workspace;

/// Build a solution, and run it on this terminal's stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge run ferry\n  judge run ferry --checks < big.in")]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Build with overflow checks or sanitizers
    #[arg(long)]
    checks: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let solution = problem.only_solution()?;
        let session = Session::new(None, Cancel::default())?;
        let spec = BuildSpec::local(profile(self.checks));
        let Some(program) = build_or_report(&session, solution, &spec)? else {
            return Ok(Status::Failed);
        };
        let limits = problem.settings.allowance(&solution.language).limits();
        let scratch = session.builder.cache.scratch()?;
        let folder = if problem.settings.sandbox {
            scratch.empty_folder("work")?
        } else {
            workspace.location.start.clone()
        };
        let job = program.job(&folder, Vec::<String>::new(), limits);
        match process::run_on_terminal(&job).with_context(|| path_text(&solution.path))? {
            Exit::Code(0) => Ok(Status::Passed),
            exit => {
                report::note(format!("{} {exit}", shown(&solution.path)));
                Ok(Status::Failed)
            }
        }
    }
}
