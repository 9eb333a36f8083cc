//! The flow of `judge verify`: checks a problem's inputs and validators, and a package's answers and
//! example submissions. What cannot be checked is listed as skipped, and the last check counts all.

mod answers;
mod data;
mod examples;

use std::path::Path;

use anyhow::Result;

use crate::event::{Check, Event, Events, Tally};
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

    let mut verifier =
        Verifier { session: &session, problem: &problem, status: None, tally: Tally::default() };
    for message in problem.package.iter().flat_map(|package| &package.unverified) {
        verifier.skip(message);
    }
    // A program that does not build spoils only the checks that need it.
    for check in [Verifier::check_data, Verifier::check_answers] {
        if let Err(error) = check(&mut verifier) {
            verifier.give_up(error)?;
        }
    }
    verifier.check_examples();
    if problem.package.is_some() || verifier.tally.skipped > 0 {
        verifier.send(Check::Summary(verifier.tally));
    }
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
    tally: Tally,
}

impl Verifier<'_> {
    fn send(&mut self, check: Check) {
        self.status = self.status.max(check.status());
        self.count(&check);
        // A check that was cut short says nothing about the problem.
        if !self.session.is_cancelled() {
            self.session.events.send(Event::CheckFinished { status: check.status(), check });
        }
    }

    fn count(&mut self, check: &Check) {
        let tally = &mut self.tally;
        match check {
            Check::Example(example) => {
                tally.run += 1;
                if example.unexpected.is_some() {
                    tally.unexpected += 1;
                } else if !example.has_expectation {
                    tally.without_expectation += 1;
                }
            }
            Check::Skipped { solution: Some(_), .. } => tally.skipped += 1,
            Check::Skipped { solution: None, .. } => tally.other_skipped += 1,
            Check::Files { wrong, .. } if !wrong.is_empty() => tally.other_failed += 1,
            Check::Files { .. } | Check::Margin { .. } | Check::Summary(_) => {}
        }
    }

    fn skip(&mut self, message: impl Into<String>) {
        self.send(Check::Skipped { message: message.into(), solution: None });
    }

    fn skip_example(&mut self, path: &Path, reason: &str) {
        let message = format!("{}: {reason}", path_text(path));
        self.send(Check::Skipped { message, solution: Some(path.into()) });
    }

    /// Reports the error that ended one check. Only a package has other checks to go on with.
    fn give_up(&mut self, error: anyhow::Error) -> Result<()> {
        if self.problem.package.is_none() || self.session.is_cancelled() {
            return Err(error);
        }
        self.session.events.error(&error);
        self.status = Some(Status::Broken);
        self.tally.other_failed += 1;
        Ok(())
    }
}
