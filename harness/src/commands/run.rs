use anyhow::Result;

use super::test::print_report;
use super::{build_or_report, choose, profile};
use crate::case::Case;
use crate::compile::BuildSpec;
use crate::judge::schedule::{self, Detail, Options};
use crate::judge::{Data, Session, terminal};
use crate::process::Exit;
use crate::report::human::Report;
use crate::report::{self, shown};
use crate::verdict::Status;
use crate::workspace::Problem;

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
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        let solution = problem.only_solution()?;
        let session = context.session(&workspace, None)?;
        let spec = BuildSpec::local(profile(self.checks));
        let case = self.case.as_deref().map(|name| problem.only_case(name)).transpose()?;
        if let Some(case) = case.filter(|_| problem.interactor.is_some()) {
            return show_dialogue(&session, &problem, case, spec);
        }
        let Some(program) = build_or_report(&session, solution, &spec)? else {
            return Ok(Status::Failed);
        };
        let ended = terminal::run(&session, &problem, &program, case, &workspace.location.start)?;
        if let Some(file) = &ended.output_file {
            report::print_bytes(&Data::Open(file).to_vec()?)?;
        }
        match ended.exit {
            Exit::Code(0) => Ok(Status::Passed),
            exit => {
                report::note(format!("{} {exit}", shown(&solution.path)));
                Ok(Status::Failed)
            }
        }
    }
}

/// An interactive case's input is for the interactor, so the two have to run together.
fn show_dialogue(
    session: &Session,
    problem: &Problem,
    case: &Case,
    spec: BuildSpec,
) -> Result<Status> {
    let options =
        Options { case: Some(case.name.clone()), detail: Detail::Full, spec, ..Options::default() };
    let problems = [problem.clone().into()];
    let results = schedule::test(session, &problems, &options, &|_| {});
    print_report(&Report { detail: Detail::Full, flags: &[] }, &results, None)?;
    Ok(results.status())
}
