//! The flow of `judge submit`: checks a solution as its online judge would, and sends it there.

pub mod browser;
mod check;
pub mod clients;
mod codeforces;
pub mod credentials;
mod http;
mod in_browser;
mod judgement;
mod language;
pub mod login;
mod main_class;
pub mod one_file;
mod route;
mod send;
mod standard;
mod upload;

use std::path::PathBuf;

use anyhow::Result;

use crate::event::{Event, Events};
use crate::judge::{Session, as_judge, choose, diagnose};
use crate::process::{Cancel, Engine};
use crate::settings::ClientKind;
use crate::verdict::Status;
use crate::workspace::{Location, Workspace};
use check::SubmitCheck;
use in_browser::InBrowser;
pub use route::Route;

/// What to submit, and how far to go.
pub struct Request {
    pub location: Location,
    /// A problem or one of its solutions. If this is absent, the user's current one is taken.
    pub problem: Option<String>,
    /// Everything is done but the sending, and the network is not used.
    pub is_dry_run: bool,
    /// The file is sent even if it fails the checks.
    pub is_forced: bool,
    /// The input that the user has downloaded, for a judge that takes the output as a file.
    pub input: Option<PathBuf>,
}

/// What the user has to agree to before anything leaves the machine.
#[derive(Clone, Copy)]
pub enum Question {
    /// Send the file to the judge?
    Send,
    /// Give the file to the browser extension, which submits it without asking again?
    SendThroughExtension,
    /// Copy the file to the clipboard, and open the judge's page? This is also asked, as a second
    /// question, after a file that waited for the extension has been withdrawn.
    HandOver,
}

impl Question {
    /// The question as it is put to the user.
    pub fn words(self) -> &'static str {
        match self {
            Self::Send => "Submit?",
            Self::SendThroughExtension => "Submit through cph-submit?",
            Self::HandOver => "Copy it and open the submit page?",
        }
    }
}

pub fn submit(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
    confirm: &mut dyn FnMut(Question) -> Result<bool>,
) -> Result<Status> {
    let workspace = Workspace::scan(&request.location, cancel)?;
    let session = Session::new(engine, workspace.root(), events, cancel)?;
    let entry = choose(&workspace, request.problem.as_deref(), events)?;
    let problem = session.open(&workspace, &entry)?;
    let mut route = Route::of(workspace.root(), &problem, &problem.only_solution()?.language)?;

    let check = SubmitCheck::run(&session, &problem, &route)?;
    if check.status == Status::Passed {
        let solution = as_judge(&problem.settings, problem.only_solution()?);
        diagnose::warn_of_hidden_bug(&session, &problem, &solution, &problem.select_cases(None));
    }
    if cancel.is_set() {
        events.note("nothing was sent");
        return Ok(Status::Interrupted);
    }
    if check.status != Status::Passed && !request.is_forced {
        events.note("nothing was sent; --force would send it anyway");
        return Ok(check.status);
    }
    route.language.rename_for_standard(&route.judge, &check.file.setup);
    events.send(Event::SubmissionReady(Box::new(check.summary(&route))));
    events.warn_of_each(&route.warnings);
    if route.judge.client == ClientKind::Output {
        return upload::prepare(&session, &problem, &route, &check, request);
    }
    if request.input.is_some() {
        events.warn(format!("--input is ignored, because {} takes source code", route.judge.name));
    }
    // The user may take long to answer, and an open cache would keep `judge clean` out meanwhile.
    drop(session);

    clients::check_route(&route)?;
    let in_browser = InBrowser::plan(&route, &check, events)?;
    if request.is_dry_run {
        events.note("a dry run, so nothing was sent");
        return Ok(Status::Passed);
    }
    if let Some(in_browser) = in_browser {
        return in_browser.submit(cancel, confirm);
    }
    // Missing credentials should come out before the question.
    clients::for_route(&route)?;
    if !confirm(Question::Send)? {
        return Ok(declined(events));
    }
    cancel.check()?;
    let judgement = send::send(route, check.submission(), events, cancel)?;
    Ok(judgement.report(&check, events))
}

/// Ends the flow after the user has said no.
fn declined(events: &Events) -> Status {
    events.note("nothing was sent");
    Status::Broken
}
