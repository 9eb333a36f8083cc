//! `judge debug`

use anyhow::Result;

use super::Context;
use crate::compile::{BuildSpec, Profile};
use crate::event::Subject;
use crate::judge::terminal;
use crate::process::{Exit, OnInterrupt};
use crate::report;
use crate::verdict::Status;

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
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace_for_one(self.id.as_deref())?;
        let problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        let solution = problem.only_solution()?;
        let case = match &self.case {
            Some(name) => Some(problem.only_case(name)?),
            None => terminal::case_to_debug(workspace.root(), &problem, solution),
        };
        let session = context.session(&workspace)?;
        let subject = Subject::new(&problem, &solution.path);
        let spec = BuildSpec::local(Profile::Debug);
        let Some(program) = session.build_solution(&subject, solution, &spec)? else {
            return Ok(Status::Failed);
        };
        if self.print {
            report::print_bytes(&[program.path().as_os_str().as_encoded_bytes(), b"\n"].concat())?;
            return Ok(Status::Passed);
        }

        let events = &context.events;
        match case {
            Some(case) => events.note(format!("stdin is the case {}", case.name)),
            None => events.note("there is no case, so stdin is empty"),
        }
        if problem.interactor.is_some() {
            events.warn(
                "the interactor is not running, so the solution reads the case's input itself",
            );
        }
        let _left_to_debugger = context.interrupt.set_action(OnInterrupt::Ignore);
        let exit = terminal::debug(&session, &problem, &program, case)?;
        Ok(if exit == Exit::Code(0) { Status::Passed } else { Status::Failed })
    }
}
