//! Runs a solution for the user to watch, with no limits but its stack and with no verdict.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use super::result_cache;
use super::runner::prepare_folder;
use super::{CaseData, Data, Session};
use crate::case::Case;
use crate::compile::Program;
use crate::files::{Root, open_written};
use crate::message::path_text;
use crate::process::{self, Exit};
use crate::source::Source;
use crate::workspace::Problem;

/// Also what the usual `freopen` asks for.
const INPUT_FOR_DEBUGGER: &str = "input.txt";

pub struct Ended {
    pub exit: Exit,
    /// The problem's `output_file`, if the solution wrote it.
    pub output_file: Option<File>,
}

/// Without a case, the input is the harness's own stdin. `start` is where the user stands.
pub fn run(
    session: &Session,
    problem: &Problem,
    program: &Program,
    case: Option<&Case>,
    start: &Path,
) -> Result<Ended> {
    let (settings, cache) = (&problem.settings.judging, &session.builder.cache);
    let (scratch, options) =
        (cache.scratch()?, case.map_or(&problem.default_options, |case| &case.options));
    let input = case.map(|case| CaseData::of(case, settings, session.builder.cancel()).input);
    // A user who keeps the problem's input file where they stand means that one.
    let lacks_input_file =
        settings.input_file.as_ref().is_some_and(|name| !start.join(name).exists());
    let is_in_place = case.is_none() && !lacks_input_file && !problem.settings.sandbox;
    let folder = if is_in_place { start.to_owned() } else { prepare_folder(&scratch, options)? };
    match (settings.input_file.as_ref().filter(|_| !is_in_place), input) {
        (Some(name), Some(input)) => input.copy_to(&folder.join(name))?,
        (Some(name), None) => {
            Data::Open(&cache.temporary_copy(io::stdin())?).copy_to(&folder.join(name))?
        }
        (None, _) => {}
    }
    let stdin = input.map(|input| input.private_copy(cache)).transpose()?;
    let arguments = if case.is_some() { &options.solution_args[..] } else { &[] };
    let job = program.job(
        &folder,
        arguments,
        problem.settings.allowance(&program.source.language).limits(),
    );
    let exit = process::run_on_terminal(&job, stdin, session.builder.cancel())
        .with_context(|| path_text(&program.source.path))?;
    let output_file = settings
        .output_file
        .as_ref()
        .filter(|_| !is_in_place)
        .and_then(|name| open_written(&folder.join(name)));
    Ok(Ended { exit, output_file })
}

pub fn debug(
    session: &Session,
    problem: &Problem,
    program: &Program,
    case: Option<&Case>,
) -> Result<Exit> {
    let (settings, scratch) = (&problem.settings.judging, session.builder.cache.scratch()?);
    let folder =
        prepare_folder(&scratch, case.map_or(&problem.default_options, |case| &case.options))?;
    let input = case.map_or(Data::Bytes(&[]), |case| {
        CaseData::of(case, settings, session.builder.cancel()).input
    });
    for name in settings.input_file.iter().map(AsRef::as_ref).chain([Path::new(INPUT_FOR_DEBUGGER)])
    {
        input.copy_to(&folder.join(name))?;
    }
    let job = program.debugger_job(
        &folder,
        INPUT_FOR_DEBUGGER,
        problem.settings.allowance(&program.source.language).limits(),
    )?;
    process::run_on_terminal(&job, None, session.builder.cancel())
}

/// The first case that the solution failed when it was last tested, or else the first of all.
pub fn case_to_debug<'a>(root: &Root, problem: &'a Problem, solution: &Source) -> Option<&'a Case> {
    let failures = result_cache::latest_failures(root, &solution.path);
    problem.cases.iter().find(|case| failures.contains(&case.name)).or(problem.cases.first())
}
