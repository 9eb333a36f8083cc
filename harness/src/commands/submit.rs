use std::io::IsTerminal;

use anyhow::Result;
use colored::Colorize;

use crate::judge::Session;
use crate::judge::schedule::{Event, load_one};
use crate::message::{At, fault};
use crate::process::{Cancel, interrupted};
use crate::report::failure::field;
use crate::report::human::Report;
use crate::report::{self, Progress, escape, escape_lines, shown};
use crate::submit::clients::{self, Client, Standing, Submission};
use crate::submit::{Route, SubmitCheck, browser};
use crate::units::Bytes;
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
    /// A problem, or one of its solutions
    id: String,
    /// Send without asking
    #[arg(short, long)]
    yes: bool,
    /// Do everything but send; uses no network
    #[arg(long)]
    dry_run: bool,
    /// Go on even if the checks fail
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let session = Session::new(None, Cancel::default())?;
        let problem = load_one(&session, &workspace, &self.id)?;
        let route = Route::of(&problem, &problem.only_solution()?.language)?;
        let (check, status) = check_locally(session, &problem, &route)?;
        if interrupted() || status != Status::Passed && !self.force {
            report::note("nothing was sent; --force would send it anyway");
            return Ok(status);
        }
        report::print(format!("\n{}", summary(&route, &check).join("\n")))?;
        route.warnings.iter().for_each(report::warn);
        if self.dry_run {
            report::note("a dry run, so nothing was sent");
            return Ok(Status::Passed);
        }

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
            None => hand_over(&route, &check),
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
    let check = SubmitCheck::run(&session, problem, &route.judge)?;
    let results = check.test(&session, &|event: Event| progress.follow(event));
    drop(progress);
    Report { verbose: false, flags: &[], likely_cause: &|_| None }.print(&results)?;
    check.errors.iter().for_each(report::error);
    let status = check.status(&results);
    Ok((check, status))
}

fn summary(route: &Route, check: &SubmitCheck) -> Vec<String> {
    let site = route.site.as_ref().map(|site| format!(" at {}", site.origin())).unwrap_or_default();
    let contest =
        route.contest.as_ref().map(|contest| format!(" in {contest}")).unwrap_or_default();
    let language = route.language.as_ref().unwrap_or(&check.source.language.name);
    let file = format!(
        "{} ({language}, {})",
        shown(&check.source.path),
        Bytes(check.content.len() as u64)
    );
    let rows = [
        ("judge", format!("{}{site}", route.judge.name)),
        ("problem", format!("{}{contest}", route.problem)),
        ("file", file),
    ];
    rows.into_iter().flat_map(|(label, text)| field(label, [escape(text)])).collect()
}

fn send(client: &mut dyn Client, route: &Route, check: SubmitCheck) -> Result<Status> {
    let SubmitCheck { source, content, main_class, .. } = check;
    let file_name = source.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let progress = Progress::start();
    progress.say(|| "sending".into());
    let receipt = client.send(&Submission { file_name, content, main_class })?;
    progress.aside(|| report::print(format!("submitted: {}", escape(&receipt.link))))?;
    let standing =
        clients::follow(client, &receipt, route.wait, |text| progress.say(|| text.into()))?;
    drop(progress);
    let (verdict, status) = match standing {
        Standing::Accepted(text) => (escape_lines(text).green(), Status::Passed),
        Standing::Rejected(text) => (escape_lines(text).red(), Status::Failed),
        Standing::Undecided(text) | Standing::Pending(text) => {
            (escape_lines(text).magenta(), Status::Broken)
        }
    };
    report::print(verdict)?;
    Ok(status)
}

fn hand_over(route: &Route, check: &SubmitCheck) -> Result<Status> {
    let (page, file) = (route.site()?.submit_page(&route.judge), &check.source.path);
    let copied = if browser::copy_to_clipboard(file) {
        "copied to the clipboard"
    } else {
        "no clipboard was found; upload it"
    };
    let opened = if browser::open(&page) {
        "opened in your browser"
    } else {
        "no browser was found; open it"
    };
    let file = shown(std::path::absolute(file).at(file)?);
    let lines = [
        field("file", [format!("{file} ({copied})")]),
        field("page", [format!("{} ({opened})", escape(page))]),
    ];
    let reminder =
        "Not submitted yet: paste it, choose the problem and the language, and press the button."
            .bold();
    report::print(format!("\n{}\n{reminder}", lines.concat().join("\n")))?;
    Ok(Status::Passed)
}
