use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;

use super::choose;
use super::test::print_report;
use crate::judge::Session;
use crate::judge::schedule::{Detail, Event, load_one};
use crate::message::{fault, path_text};
use crate::process::OnInterrupt;
use crate::report::failure::Failure;
use crate::report::human::Report;
use crate::report::{self, Progress, escape, shown};
use crate::settings::ClientKind;
use crate::submit::clients::{self, Client};
use crate::submit::{Route, SubmitCheck, browser, output};
use crate::verdict::Status;
use crate::workspace::{Problem, Workspace};

/// Check a solution as its online judge would, then send it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge submit ferry
  judge submit ferry.dp.cpp --dry-run

Exit codes:
  0 accepted, or handed to the browser   1 failed here, or rejected   2 not sent, or fate unknown")]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Send without asking
    #[arg(short, long)]
    yes: bool,
    /// Do everything but send; uses no network
    #[arg(long)]
    dry_run: bool,
    /// For Hacker Cup: the input that you downloaded [default: the newest]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Go on even if the checks fail
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let session = context.session(&workspace, None)?;
        let problem = load_one(&session, &workspace, &choose(&workspace, self.id.as_deref())?)?;
        let route = Route::of(workspace.root(), &problem, &problem.only_solution()?.language)?;
        let (check, status) = check_locally(session, &problem, &route)?;
        if context.cancel().is_set() || status != Status::Passed && !self.force {
            report::note("nothing was sent; --force would send it anyway");
            return Ok(status);
        }
        report::print(format!("\n{}", report::submit::summary(&route, &check)))?;
        route.warnings.iter().for_each(report::warn);
        if route.judge.client == ClientKind::Output {
            return self.make_upload(context, &workspace, &problem, &route, &check);
        }
        clients::check_route(&route)?;
        if self.dry_run {
            report::note("a dry run, so nothing was sent");
            return Ok(Status::Passed);
        }

        let _ends_at_once = context.interrupt.set_action(OnInterrupt::Exit);
        let client = clients::for_route(&route)?;
        if !self.yes && !std::io::stdin().is_terminal() {
            return Err(fault("nothing was sent, as there is no terminal to ask on", "add --yes"));
        }
        if !self.yes
            && !report::ask(if client.is_some() {
                "Submit?"
            } else {
                "Copy it and open the submit page?"
            })?
        {
            report::note("nothing was sent");
            return Ok(Status::Broken);
        }
        match client {
            Some(mut client) => send(&mut *client, &route, check),
            None => {
                let handover = browser::hand_over(&route, &check.file.source.path)?;
                report::print(format!("\n{}", report::submit::handover(&handover, &route)))?;
                Ok(Status::Passed)
            }
        }
    }

    /// Nothing is sent, so nothing is asked.
    fn make_upload(
        &self,
        context: &super::Context,
        workspace: &Workspace,
        problem: &Problem,
        route: &Route,
        check: &SubmitCheck,
    ) -> Result<Status> {
        let start = &workspace.location.start;
        let input = self
            .input
            .as_ref()
            .map_or_else(|| output::find_download(problem, start), |file| Ok(start.join(file)))?;
        let (session, progress) = (context.session(workspace, None)?, Progress::start());
        progress.say(|| format!("running on {}", shown(&input)));
        let upload = output::make(&session, problem, check, input.clone())?;
        drop(progress);
        match upload {
            Ok(upload) => {
                report::print(report::submit::upload(&upload, route)).map(|()| Status::Passed)
            }
            Err(outcome) => {
                report::print(format!("\n{}", Failure::of_outcome(&path_text(input), &outcome)))
                    .map(|()| Status::Failed)
            }
        }
    }
}

/// Ends the session, so that Ctrl-C at the prompt exits at once.
fn check_locally(
    session: Session,
    problem: &Problem,
    route: &Route,
) -> Result<(SubmitCheck, Status)> {
    let progress = Progress::start();
    progress.say(|| format!("building as {} does", route.judge.name));
    let check = SubmitCheck::run(&session, problem, route)?;
    let results = check.test(&session, &|event: Event| progress.follow(event));
    drop(progress);
    print_report(&Report { detail: Detail::Brief, flags: &[] }, &results, None)?;
    check.errors.iter().cloned().for_each(report::error);
    let status = check.status(&results);
    Ok((check, status))
}

fn send(client: &mut dyn Client, route: &Route, check: SubmitCheck) -> Result<Status> {
    let progress = Progress::start();
    progress.say(|| "sending".into());
    let receipt = client.send(&check.into_submission())?;
    progress.aside(|| report::print(format!("submitted: {}", escape(&receipt.link))))?;
    let standing =
        clients::follow(client, &receipt, route.wait, |text| progress.say(|| text.into()))?;
    drop(progress);
    report::print(report::submit::standing(&standing))?;
    Ok(standing.status())
}
