//! Checks a problem itself: its inputs, and a package's example submissions.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::schedule::{self, Observer, Options};
use super::{CaseData, Session, SolutionResult, Validators};
use crate::Status;
use crate::build::is_installed;
use crate::case::Case;
use crate::message::{Diagnostic, fault, path_text};
use crate::package::Example;
use crate::verdict::{Ruling, Verdict};
use crate::workspace::Problem;

pub enum Check {
    Inputs {
        total: usize,
        invalid: Vec<(PathBuf, Diagnostic)>,
    },
    Example(ExampleCheck),
    /// What could not be checked, and why.
    Skipped(String),
}

pub struct ExampleCheck {
    pub path: PathBuf,
    pub promise: String,
    pub status: Status,
    pub verdict: Verdict,
    /// The first result that the promise does not allow, with its case's name.
    pub surprise: Option<(Option<String>, Ruling)>,
}

pub fn verify(session: &Session, problem: &Problem, observer: Observer) -> Result<Vec<Check>> {
    let unverified = problem.package.iter().flat_map(|package| package.unverified.clone());
    let mut checks: Vec<_> = unverified.map(Check::Skipped).collect();
    checks.extend(check_inputs(session, problem)?);
    checks.extend(check_examples(session, problem, observer));
    Ok(checks)
}

/// An error if nothing at all was checked.
pub fn status(problem: &Problem, checks: &[Check]) -> Result<Status> {
    checks.iter().filter_map(Check::status).max().ok_or_else(|| {
        fault(
            format!("there is nothing to verify in {}", path_text(&problem.folder)),
            "add cases, and an `input` shape or a validator.* to check them with",
        )
    })
}

impl Check {
    /// `None` if it was skipped.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Inputs { invalid, .. } if invalid.is_empty() => Some(Status::Passed),
            Self::Inputs { .. } => Some(Status::Failed),
            Self::Example(example) => Some(example.status),
            Self::Skipped(_) => None,
        }
    }
}

fn check_inputs(session: &Session, problem: &Problem) -> Result<Option<Check>> {
    let validators = Validators::new(session, problem)?;
    if validators.is_empty() || problem.cases.is_empty() {
        return Ok(None);
    }
    let objection = |case: &Case| match &case.fault {
        Some(fault) => Ok(Some(fault.clone())),
        None => {
            validators.objection(CaseData::of(case, &problem.settings.judging).input, &case.options)
        }
    };
    let objections = session
        .pool
        .install(|| problem.cases.par_iter().map(objection).collect::<Result<Vec<_>>>())?;
    let invalid = problem
        .cases
        .iter()
        .zip(objections)
        .filter_map(|(case, objection)| Some((case.input.clone(), objection?)));
    Ok(Some(Check::Inputs { total: problem.cases.len(), invalid: invalid.collect() }))
}

fn check_examples(session: &Session, problem: &Problem, observer: Observer) -> Vec<Check> {
    let examples = problem.package.iter().flat_map(|package| &package.examples);
    let (examples, skipped): (Vec<_>, Vec<_>) =
        examples.partition(|example| is_installed(&example.source.language));
    let skipped = skipped.iter().map(|Example { source, .. }| {
        Check::Skipped(format!(
            "{}: {} is not installed",
            path_text(&source.path),
            source.language.name
        ))
    });
    let sources = examples.iter().map(|example| example.source.clone()).collect();
    let problems = [problem.with_solutions(sources).into()];
    let results = schedule::test(session, &problems, &Options::for_examples(), observer);
    let checked = examples
        .iter()
        .zip(&results.solutions)
        .map(|(example, result)| check_example(example, result));
    skipped.chain(checked).collect()
}

fn check_example(example: &Example, solution: &SolutionResult) -> Check {
    let verdicts: Vec<_> = solution.results.iter().map(|result| result.verdict).collect();
    let surprise = solution.failures().find(|result| !example.allows(result.verdict));
    Check::Example(ExampleCheck {
        path: example.source.path.clone(),
        promise: example.promise.clone(),
        status: example.status(&verdicts),
        verdict: solution.verdict().unwrap_or(Verdict::Accepted),
        surprise: surprise.map(|result| {
            (
                result.case.map(|case| case.name.clone()),
                Ruling::new(result.verdict, result.message.clone()),
            )
        }),
    })
}
