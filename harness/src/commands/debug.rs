use anyhow::Result;

use super::{BuildSpec, Profile, build_or_report, choose};
use crate::judge::terminal;
use crate::process::{Exit, OnInterrupt};
use crate::{Status, report};

/// Open a solution in a debugger, with a case on its stdin
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge debug\n  judge debug ferry --case sample-2\n  judge debug ferry --print"
)]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// The case [default: the first that failed last time, or else the first]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// Only build it, and print the program's path for an editor's debugger
    #[arg(long)]
    print: bool,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let solution = problem.only_solution()?;
        let case = self.case.as_deref().map(|name| problem.only_case(name)).transpose()?;
        let case = case.or_else(|| terminal::case_to_debug(workspace.root(), &problem, solution));
        let session = context.session(&workspace, None)?;
        let Some(program) = build_or_report(&session, solution, &BuildSpec::local(Profile::Debug))?
        else {
            return Ok(Status::Failed);
        };
        if self.print {
            report::print_bytes(&[program.path().as_os_str().as_encoded_bytes(), b"\n"].concat())?;
            return Ok(Status::Passed);
        }
        report::note(case.map_or("there is no case, so stdin is empty".into(), |case| {
            format!("stdin is the case {}", case.name)
        }));
        if problem.interactor.is_some() {
            report::warn(
                "the interactor is not running, so the solution reads the case's input itself",
            );
        }
        let _left_to_debugger = context.interrupt.set_action(OnInterrupt::Ignore);
        let exit = terminal::debug(&session, &problem, &program, case)?;
        Ok(if exit == Exit::Code(0) { Status::Passed } else { Status::Failed })
    }
}
