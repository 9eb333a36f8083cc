//! Runs a solution for the user to watch, with no limits but its stack and with no verdict.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::hints::io::MissingOutput;
use super::result_cache;
use super::runner::prepare_folder;
use super::{CaseData, Data, Session};
use crate::cache::Slot;
use crate::case::Case;
use crate::compile::Program;
use crate::files::{Root, open_written};
use crate::message::{At, path_text};
use crate::process::{self, Exit};
use crate::source::Source;
use crate::workspace::Problem;

/// The file from which a debugger feeds the program's stdin. The usual `freopen` asks for it too.
const INPUT_FOR_DEBUGGER: &str = "input.txt";

/// How a run on the terminal ended.
pub struct TerminalRun {
    pub exit: Exit,
    /// The problem's `output_file`, if the solution wrote it in a temporary folder.
    pub output_file: Option<File>,
    /// What to do if the solution seems to have used files in place of the terminal.
    pub hint: Option<String>,
}

/// Runs a program on a case or, if there is none, on the harness's own stdin. `start` is the folder
/// from which the user started the harness.
pub fn run(
    session: &Session,
    problem: &Problem,
    program: &Program,
    case: Option<&Case>,
    start: &Path,
) -> Result<TerminalRun> {
    let settings = &problem.settings.judging;
    let cache = &session.builder.cache;
    let scratch = cache.scratch()?;
    let options = case.map_or(&problem.default_options, |case| &case.options);
    let input = case.map(|case| CaseData::of(case, settings, session.cancel()).input);

    let is_in_place = case.is_none() && can_run_in(start, problem);
    let folder = if is_in_place {
        start.to_owned()
    } else {
        prepare_folder(&scratch, &program.source, options)?
    };
    if !is_in_place && let Some(name) = &settings.input_file {
        let path = folder.join(name);
        match input {
            Some(input) => input.copy_to(&path)?,
            None => {
                let typed = cache.temporary_copy(io::stdin())?;
                Data::Open(&typed).copy_to(&path)?;
            }
        }
    }

    let stdin = input.map(|input| input.private_copy(cache)).transpose()?;
    let arguments = if case.is_some() { &options.solution_args[..] } else { &[] };
    let limits = problem.settings.allowance(&program.source.language).limits();
    let job = program.job(&folder, arguments, limits);
    let exit = process::run_on_terminal(&job, stdin, session.cancel())
        .with_context(|| path_text(&program.source.path))?;

    let output_file = match &settings.output_file {
        Some(name) if !is_in_place => open_written(&folder.join(name)),
        _ => None,
    };
    let is_loose = session.root().is_loose();
    let unseen = MissingOutput { settings, program, files_left: &[], has_printed: false, is_loose };
    Ok(TerminalRun { exit, output_file, hint: unseen.hint_on_redirection(&folder) })
}

/// Whether a run that has no case can take the user's own folder as its working folder.
fn can_run_in(folder: &Path, problem: &Problem) -> bool {
    // A user who keeps the problem's input file in that folder means that file to be read.
    let input_file = problem.settings.judging.input_file.as_ref();
    let lacks_input_file = input_file.is_some_and(|name| !folder.join(name).exists());
    !lacks_input_file && !problem.settings.sandbox
}

/// Starts the language's debugger on a program. The input is empty if there is no case.
pub fn debug(
    session: &Session,
    problem: &Problem,
    program: &Program,
    case: Option<&Case>,
) -> Result<Exit> {
    let scratch = session.builder.cache.scratch()?;
    let options = case.map_or(&problem.default_options, |case| &case.options);
    let folder = prepare_folder(&scratch, &program.source, options)?;
    copy_input(session, problem, case, &folder)?;

    let limits = problem.settings.allowance(&program.source.language).limits();
    let job = program.debugger_job(&folder, INPUT_FOR_DEBUGGER, &options.solution_args, limits)?;
    process::run_on_terminal(&job, None, session.cancel())
}

/// Makes a working folder for an editor's own debugger, which stays until the solution is next
/// debugged. Returns the path of the input in it.
pub fn lay_out_for_editor(
    session: &Session,
    problem: &Problem,
    solution: &Source,
    case: Option<&Case>,
) -> Result<PathBuf> {
    let scratch = session.builder.cache.scratch()?;
    let options = case.map_or(&problem.default_options, |case| &case.options);
    let prepared = prepare_folder(&scratch, solution, options)?;
    copy_input(session, problem, case, &prepared)?;

    let folder = Slot::of(session.root(), &solution.path).path("debugging");
    let _ = fs::remove_dir_all(&folder);
    fs::rename(&prepared, &folder).at(&folder)?;
    Ok(folder.join(INPUT_FOR_DEBUGGER))
}

/// Puts a case's input where a debugger and the problem's settings expect it.
fn copy_input(
    session: &Session,
    problem: &Problem,
    case: Option<&Case>,
    folder: &Path,
) -> Result<()> {
    let settings = &problem.settings.judging;
    let input = match case {
        Some(case) => CaseData::of(case, settings, session.cancel()).input,
        None => Data::EMPTY,
    };
    if let Some(name) = &settings.input_file {
        input.copy_to(&folder.join(name))?;
    }
    input.copy_to(&folder.join(INPUT_FOR_DEBUGGER))
}

/// The first case that the solution failed when it was last tested, or else the first of all.
pub fn case_to_debug<'a>(root: &Root, problem: &'a Problem, solution: &Source) -> Option<&'a Case> {
    let failures = result_cache::latest_failures(root, &solution.path);
    let first_failed = problem.cases.iter().find(|case| failures.contains(&case.name));
    first_failed.or(problem.cases.first())
}
