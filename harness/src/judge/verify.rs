//! Checks a problem itself: its inputs, its validators, and a package's example submissions.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::schedule::{self, Observer, Options};
use super::{CaseData, Data, Referee, Session, SolutionResult, Validators};
use crate::case::Case;
use crate::message::{Diagnostic, fault, path_text};
use crate::package::{Example, Observed, ValidatorTest, Violation};
use crate::scoring::Grade;
use crate::verdict::{Ruling, Status, Verdict};
use crate::workspace::Problem;

pub enum Check {
    /// Files that should each be as `wanted` says, such as "valid".
    Files {
        noun: &'static str,
        wanted: &'static str,
        total: usize,
        wrong: Vec<(PathBuf, Diagnostic)>,
    },
    Example(Box<ExampleCheck>),
    /// How the examples' worst times compare with the limit.
    Margin {
        limit: Duration,
        slowest_accepted: Option<Duration>,
        fastest_too_slow: Option<Duration>,
    },
    /// What could not be checked, and why.
    Skipped(String),
}

pub struct ExampleCheck {
    pub path: PathBuf,
    pub expectation: String,
    pub status: Status,
    pub verdict: Verdict,
    pub points: Option<Grade>,
    pub worst_time: Option<Duration>,
    pub violation: Option<Finding>,
}

pub enum Finding {
    /// The first result that the expectation does not allow, with its case's name.
    Surprise(Option<String>, Ruling),
    Other(String),
}

impl Check {
    /// `None` if it checked nothing.
    pub fn status(&self) -> Option<Status> {
        match self {
            Self::Files { wrong, .. } if wrong.is_empty() => Some(Status::Passed),
            Self::Files { .. } => Some(Status::Failed),
            Self::Example(example) => Some(example.status),
            Self::Margin { .. } | Self::Skipped(_) => None,
        }
    }
}

/// Hands each check to `report` as soon as it is done. An error if nothing at all was checked.
pub fn verify(
    session: &Session,
    problem: &Problem,
    observer: Observer,
    report: &dyn Fn(&Check) -> Result<()>,
) -> Result<Status> {
    let mut problem = problem.clone();
    if problem.packaged_cases > 0 {
        problem.cases.truncate(problem.packaged_cases);
    }
    let mut status = None;
    let mut add = |check: Check| {
        status = status.max(check.status());
        if session.is_cancelled() { Ok(()) } else { report(&check) }
    };
    problem
        .package
        .iter()
        .flat_map(|package| package.unverified.clone())
        .map(Check::Skipped)
        .try_for_each(&mut add)?;
    check_data(session, &problem, &mut add)?;
    check_examples(session, &problem, observer, &mut add)?;
    status.ok_or_else(|| {
        fault(
            format!("there is nothing to verify in {}", path_text(&problem.folder)),
            "add cases, and an `input` shape or a validator.* to check them with",
        )
    })
}

fn check_data(
    session: &Session,
    problem: &Problem,
    add: &mut dyn FnMut(Check) -> Result<()>,
) -> Result<()> {
    let (validators, settings) = (Validators::new(session, problem)?, &problem.settings.judging);
    let objection = |case: &Case| match &case.fault {
        Some(fault) => Ok(Some(fault.clone())),
        None => validators
            .objection(CaseData::of(case, settings, session.builder.cancel()).input, &case.options),
    };
    if !validators.is_empty() && !problem.cases.is_empty() {
        let objections = session
            .pool
            .install(|| problem.cases.par_iter().map(objection).collect::<Result<Vec<_>>>())?;
        let wrong = problem
            .cases
            .iter()
            .zip(objections)
            .filter_map(|(case, objection)| Some((case.input.clone(), objection?)));
        add(Check::Files {
            noun: "input",
            wanted: "valid",
            total: problem.cases.len(),
            wrong: wrong.collect(),
        })?;
    }

    // A blank at the end of a line may be the very thing that is wrong.
    let raw = |path| Data::Stored { path, raw: true, cancel: session.builder.cancel() };
    for (noun, has_output, is_valid) in [
        ("invalid input", false, false),
        ("invalid output", true, false),
        ("valid output", true, true),
    ] {
        let tests = problem.package.iter().flat_map(|package| &package.validator_tests);
        let tests: Vec<_> = tests
            .filter(|test| (test.output.is_some(), test.is_valid) == (has_output, is_valid))
            .collect();
        if tests.is_empty() {
            continue;
        }
        let can_run =
            if has_output { problem.interactor.is_none() } else { !validators.is_empty() };
        if !can_run {
            add(Check::Skipped(format!("{noun}s: there is no validator that can be run on them")))?;
            continue;
        }
        let referee = Referee::new(session, problem)?;
        let mut wrong = Vec::new();
        for ValidatorTest { case, output, .. } in &tests {
            let objection = match output {
                None => validators.objection(raw(&case.input), &case.options)?,
                Some(output) => match referee
                    .check(CaseData::of(case, settings, session.builder.cancel()), raw(output))?
                {
                    Ruling { verdict: Verdict::JudgeError, message, .. } => {
                        wrong.push((output.clone(), message));
                        continue;
                    }
                    ruling => (!ruling.verdict.is_valid()).then_some(ruling.message),
                },
            };
            if objection.is_none() != is_valid {
                wrong.push((
                    output.as_ref().unwrap_or(&case.input).clone(),
                    objection.unwrap_or("it is accepted".into()),
                ));
            }
        }
        add(Check::Files {
            noun,
            wanted: if is_valid { "accepted" } else { "refused" },
            total: tests.len(),
            wrong,
        })?;
    }
    Ok(())
}

fn check_examples(
    session: &Session,
    problem: &Problem,
    observer: Observer,
    add: &mut dyn FnMut(Check) -> Result<()>,
) -> Result<()> {
    let (mut accepted, mut too_slow) = (Vec::new(), Vec::new());
    for example in problem
        .package
        .iter()
        .flat_map(|package| &package.examples)
        .take_while(|_| !session.is_cancelled())
    {
        let source = &example.source;
        if !session.builder.can_build(&source.language) {
            add(Check::Skipped(format!(
                "{}: {} is not installed",
                path_text(&source.path),
                source.language.name
            )))?;
            continue;
        }
        let problems = [problem.with_solutions(vec![source.clone()]).into()];
        let results = schedule::test(session, &problems, &Options::for_examples(), observer);
        let check = check_example(example, &results.solutions[0]);
        let time = check.worst_time.map(|time| time.div_f64(source.language.time_factor));
        accepted.extend(
            time.filter(|_| check.verdict == Verdict::Accepted && check.violation.is_none()),
        );
        // One that only waits takes no time worth comparing.
        let has_waited = |time: &Duration| {
            check.violation.is_none() && *time < problem.settings.judging.time_limit
        };
        too_slow.extend(time.filter(|time| example.must_be_too_slow() && !has_waited(time)));
        add(Check::Example(Box::new(check)))?;
    }
    let (slowest_accepted, fastest_too_slow) =
        (accepted.into_iter().max(), too_slow.into_iter().min());
    let margin = Check::Margin {
        limit: problem.settings.judging.time_limit,
        slowest_accepted,
        fastest_too_slow,
    };
    slowest_accepted.or(fastest_too_slow).map_or(Ok(()), |_| add(margin))
}

fn check_example(example: &Example, solution: &SolutionResult) -> ExampleCheck {
    let observed = solution.results.iter().map(|result| Observed {
        case: result.case.map(|case| case.name.as_str()),
        verdict: result.verdict,
        message: result.message.to_string(),
    });
    let observed: Vec<_> = observed.collect();
    let violation =
        example.violation(&observed, solution.grade.as_ref()).map(|violation| match violation {
            Violation::Surprise(index) => {
                let result = &solution.results[index];
                Finding::Surprise(
                    observed[index].case.map(String::from),
                    Ruling::new(result.verdict, result.message.clone()),
                )
            }
            Violation::Other(text) => Finding::Other(text),
        });
    ExampleCheck {
        path: example.source.path.clone(),
        expectation: example.expectation.clone(),
        status: match &violation {
            None => Status::Passed,
            Some(Finding::Surprise(_, ruling)) if ruling.verdict == Verdict::JudgeError => {
                Status::Broken
            }
            Some(_) => Status::Failed,
        },
        verdict: solution.verdict().unwrap_or(Verdict::Accepted),
        points: solution.points().cloned(),
        worst_time: solution
            .results
            .iter()
            .filter_map(|result| result.usage)
            .map(|usage| usage.cpu)
            .max(),
        violation,
    }
}
