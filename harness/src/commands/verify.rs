use std::io::BufReader;

use anyhow::Result;
use rayon::prelude::*;

use crate::build::is_installed;
use crate::case::Case;
use crate::judge::schedule::{self, Event, Options};
use crate::judge::{CaseData, Session, Validators};
use crate::message::{Diagnostic, fault};
use crate::process::Cancel;
use crate::report::verify::{self, Check};
use crate::report::{self, Progress, escape, shown};
use crate::shape::Shape;
use crate::source::Source;
use crate::verdict::Status;
use crate::workspace::{Problem, Workspace};

/// Check a problem itself: its inputs, and a package's example submissions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge verify ferry\n\nInputs are checked against the `input` shape and by the validators."
)]
pub struct Args {
    /// The problem
    id: String,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut problem = Workspace::open()?.problem(&self.id)?;
        let session = Session::new(None, Cancel::default())?;
        let progress = Progress::start();
        progress.say(|| "checking the inputs".into());
        schedule::settle_time_limit(&session, &mut problem);

        let mut checks = Vec::from_iter(
            problem
                .package
                .iter()
                .flat_map(|package| package.unverified.clone())
                .map(Check::Skipped),
        );
        check_inputs(&session, &problem, &mut checks)?;
        check_examples(&session, &problem, &progress, &mut checks);
        drop(progress);
        problem.warnings.iter().for_each(report::warn);
        if !checks.is_empty() && !session.is_cancelled() {
            report::print(verify::render(&checks))?;
        }
        checks.iter().filter_map(Check::status).max().ok_or_else(|| {
            fault(
                format!("there is nothing to verify in {}", shown(&problem.folder)),
                "it takes cases, and an `input` shape or a validator.*",
            )
        })
    }
}

fn check_inputs(session: &Session, problem: &Problem, checks: &mut Vec<Check>) -> Result<()> {
    let shape = problem.settings.shape.as_ref().map(Shape::parse).transpose()?;
    let sources = problem.validators()?;
    if shape.is_none() && sources.is_empty() || problem.cases.is_empty() {
        return Ok(());
    }
    let validators = Validators::new(session, &problem.settings.judging, &sources)?;
    let objection = |case: &Case| {
        if case.fault.is_some() {
            return Ok(case.fault.clone());
        }
        let input = CaseData::of(case, &problem.settings.judging).input;
        match shape
            .as_ref()
            .map(|shape| anyhow::Ok(shape.check(BufReader::new(input.read()?.0))?))
            .transpose()?
            .flatten()
        {
            None => validators.objection(input, &case.options),
            objection => Ok(objection.map(Diagnostic::from)),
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
    checks.push(Check::Inputs { total: problem.cases.len(), invalid: invalid.collect() });
    Ok(())
}

fn check_examples(
    session: &Session,
    problem: &Problem,
    progress: &Progress,
    checks: &mut Vec<Check>,
) {
    let examples = problem.package.iter().flat_map(|package| &package.examples);
    let (examples, skipped): (Vec<_>, Vec<_>) =
        examples.partition(|example| is_installed(&example.source.language));
    for Source { path, language, .. } in skipped.iter().map(|example| &example.source) {
        checks.push(Check::Skipped(format!(
            "{}: {} is not installed",
            shown(path),
            escape(&language.name)
        )));
    }
    let problems = [problem
        .with_solutions(examples.iter().map(|example| example.source.clone()).collect())
        .into()];
    let results = schedule::test(session, &problems, &Options::for_examples(), &|event: Event| {
        progress.follow(event)
    });
    checks.extend(
        examples
            .iter()
            .zip(&results.solutions)
            .map(|(example, judged)| Check::of_example(example, judged)),
    );
}
