//! `judge run`

use anyhow::Result;

use super::{Context, flags_of, profile};
use crate::case::Case;
use crate::compile::BuildSpec;
use crate::event::{Detail, Subject};
use crate::judge::{Data, OpenProblem, Session, schedule, terminal};
use crate::message::path_text;
use crate::process::Exit;
use crate::report;
use crate::testing::{self, Round};
use crate::verdict::Status;

/// Build a solution, and run it on this terminal's stdin and stdout
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge run ferry\n  judge run --case sample-1\n  judge run ferry --checks < big.in"
)]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Run it on this case's input, with all of its output shown
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// Build with overflow checks or sanitizers
    #[arg(long)]
    checks: bool,
    /// Build as `submit` does: with the judge's flags, and without LOCAL
    #[arg(long)]
    as_judge: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace_for_one(self.id.as_deref())?;
        let mut problem = workspace.load(&context.choose(&workspace, self.id.as_deref())?)?;
        flags_of(self.as_judge).apply_to(&mut problem);
        let solution = problem.only_solution()?;
        let session = context.session(&workspace)?;
        let spec = BuildSpec::local(profile(self.checks)).for_single_run(&solution.language);
        let case = self.case.as_deref().map(|name| problem.only_case(name)).transpose()?;
        if let Some(case) = case
            && problem.interactor.is_some()
        {
            let mut problem = session.open(&workspace, &problem.entry)?;
            flags_of(self.as_judge).apply_to(&mut problem);
            // One dialogue can be shown, whatever the subtasks still lack.
            problem.unfilled_subtask = None;
            return Ok(show_dialogue(&session, problem, case, spec));
        }

        let subject = Subject::new(&problem, &solution.path);
        let Some(program) = session.build_solution(&subject, solution, &spec)? else {
            return Ok(Status::Failed);
        };
        let ended = terminal::run(&session, &problem, &program, case, &workspace.location.start)?;
        if let Some(file) = &ended.output_file {
            report::print_bytes(&Data::Open(file).to_vec()?)?;
        }
        if let Some(hint) = &ended.hint {
            context.events.note(format!("{}: {hint}", path_text(&solution.path)));
        }
        if ended.exit != Exit::Code(0) {
            context.events.note(format!("{} {}", path_text(&solution.path), ended.exit));
            return Ok(Status::Failed);
        }
        Ok(Status::Passed)
    }
}

/// An interactive case's input is for the interactor, so the two have to run together, as in a test.
fn show_dialogue(session: &Session, problem: OpenProblem, case: &Case, spec: BuildSpec) -> Status {
    let schedule = schedule::Options {
        case: Some(case.name.clone()),
        detail: Detail::Full,
        spec,
        ..schedule::Options::default()
    };
    Round::test_one(session, problem, &testing::Options { schedule, ..testing::Options::default() })
}
