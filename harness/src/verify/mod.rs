//! The flow of `judge verify`: checks a problem's inputs and validators, and a package's example
//! submissions.

mod data;
mod examples;

use anyhow::Result;

use crate::event::{Check, Event, Events};
use crate::judge::{OpenProblem, Session, choose};
use crate::message::{fault, path_text};
use crate::process::{Cancel, Engine};
use crate::verdict::Status;
use crate::workspace::{Location, Workspace};

/// What to verify.
pub struct Request {
    pub location: Location,
    /// If no problem is named, the user's current one is taken.
    pub problem: Option<String>,
}

/// Sends each check as soon as it is done. It is an error if nothing at all could be checked.
pub fn verify(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
) -> Result<Status> {
    let workspace = Workspace::scan(&request.location, cancel)?;
    let session = Session::new(engine, workspace.root(), events, cancel)?;
    let entry = choose(&workspace, request.problem.as_deref(), events)?;
    events.send(Event::VerifyingStarted { problem: entry.id.clone() });
    let mut problem = session.open(&workspace, &entry)?;
    problem.check_subtasks()?;
    events.warn_of_each(&problem.warnings);
    // A package answers only for its own cases, and not for those that the user has added.
    let packaged_cases = problem.packaged_cases;
    if packaged_cases > 0 {
        problem.cases.truncate(packaged_cases);
    }

    let mut verifier = Verifier { session: &session, problem: &problem, status: None };
    for message in problem.package.iter().flat_map(|package| &package.unverified) {
        verifier.send(Check::Skipped { message: message.clone() });
    }
    verifier.check_data()?;
    verifier.check_examples();
    verifier.status.ok_or_else(|| {
        fault(
            format!(
                "there is nothing to verify in {}",
                path_text(problem.entry.loose_source().unwrap_or(&problem.folder))
            ),
            "add cases, and an `input` shape or a validator.* to check them with; \
             `judge shape --save` writes a shape from the statement",
        )
    })
}

struct Verifier<'a> {
    session: &'a Session,
    problem: &'a OpenProblem,
    /// The worst status so far. It is absent until something has passed or failed.
    status: Option<Status>,
}

impl Verifier<'_> {
    fn send(&mut self, check: Check) {
        self.status = self.status.max(check.status());
        // A check that was cut short says nothing about the problem.
        if !self.session.is_cancelled() {
            self.session.events.send(Event::CheckFinished { status: check.status(), check });
        }
    }
}
