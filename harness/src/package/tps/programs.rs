//! Finds a TPS task's checker, manager and graders.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Kind, Task};
use crate::files::entries;
use crate::files::text::read_document;
use crate::message::fault_at;
use crate::package::yaml::{flag, scalar, whole_number};
use crate::package::{LanguageGrader, PYTHON, Package, Request, communication};
use crate::settings::{Languages, Pipes, Protocol};
use crate::source::{Grader, Source};

/// The keys that turn a language off, each with the harness's name for it.
const LANGUAGE_KEYS: [(&str, &str); 4] = [
    ("cpp_enabled", "cpp"),
    ("java_enabled", "java"),
    ("pascal_enabled", "pascal"),
    ("python_enabled", PYTHON),
];

/// Adds the programs that judge a solution to the package.
pub fn read(package: &mut Package, request: &Request, task: &Task) -> Result<()> {
    let languages = request.languages;
    let grader_folder = task.folder.join(if task.is_export { "graders" } else { "grader" });
    package.solution_rules.macro_name = Some("EVAL");
    let has_grader = match &task.parameters.compilation {
        Some(compilation) => compilation != "alone",
        None => flag(&task.keys["has_grader"]).unwrap_or(task.kind != Kind::OutputOnly),
    };
    if has_grader {
        package.graders = read_graders(task, &grader_folder, languages);
        if package.graders.is_empty() {
            let help = "put it there, or set `has_grader` to false in problem.json";
            return Err(fault_at(grader_folder, "the task's grader is missing", help));
        }
        package.solution_rules.needs_grader = true;
    }

    let has_manager = flag(&task.keys["has_manager"]).unwrap_or(task.kind == Kind::Communication);
    if has_manager {
        let manager = required(package, &grader_folder, "manager", languages)?;
        let processes = task.parameters.processes.or(whole_number(&task.keys["num_processes"]));
        let pipes = pipes(task, &package.graders);
        communication::set_manager(package, manager, processes, pipes, &task.file)?;
    }

    let checker_folder = task.folder.join("checker");
    // An export has a checker only for a task with no manager, since CMS runs none after that. The
    // first version of TPS had no key for the checker, and ran one in every task.
    let is_usual = checker_folder.exists() && !(task.is_export && has_manager);
    if flag(&task.keys["has_checker"]).unwrap_or(is_usual) {
        package.checkers.push(required(package, &checker_folder, "checker", languages)?);
        package.settings.protocol = Some(Protocol::Cms);
    }
    Ok(())
}

/// The source in `folder` whose name, without its extension, is `stem`.
fn program_in(folder: &Path, stem: &str, languages: &Languages) -> Option<PathBuf> {
    let is_wanted = |file: &PathBuf| {
        file.file_stem().is_some_and(|own| own == stem) && languages.of(file).is_some()
    };
    entries(folder).into_iter().find(is_wanted)
}

fn required(package: &Package, folder: &Path, stem: &str, languages: &Languages) -> Result<Source> {
    match program_in(folder, stem, languages) {
        Some(path) => package.required_program(&path, languages),
        None => Err(fault_at(folder, format!("the task's {stem} is missing"), "put it there")),
    }
}

/// Finds the grader of each language, with the headers and the libraries that stand beside it.
fn read_graders(task: &Task, grader_folder: &Path, languages: &Languages) -> Vec<LanguageGrader> {
    let stated_name = scalar(&task.keys["grader_name"]);
    let names = stated_name.as_deref().into_iter().chain(["grader", "stub"]);
    let mut folders = vec![grader_folder.to_owned()];
    folders.extend(entries(grader_folder).into_iter().filter(|path| path.is_dir()));

    let mut graders = Vec::<LanguageGrader>::new();
    for name in names {
        for file in folders.iter().flat_map(entries) {
            let Some(language) = languages.of(&file) else { continue };
            let language = if language.name == "python" { PYTHON } else { &language.name };
            let is_new = graders.iter().all(|known| known.language != language);
            if file.file_stem().is_some_and(|stem| stem == name)
                && is_new
                && !is_disabled(task, language)
            {
                graders.push(LanguageGrader {
                    language: language.into(),
                    grader: grader_of(task, file),
                });
            }
        }
    }
    graders
}

fn is_disabled(task: &Task, language: &str) -> bool {
    let mut keys = LANGUAGE_KEYS.iter().filter(|(_, own)| *own == language);
    keys.any(|(key, _)| flag(&task.keys[key]) == Some(false))
}

fn grader_of(task: &Task, main_file: PathBuf) -> Grader {
    let folder = main_file.parent().unwrap_or(task.folder).to_owned();
    let stem = main_file.file_stem().unwrap_or_default().to_string_lossy();
    let mut library = main_file.with_file_name(format!("{stem}lib"));
    library.set_extension(main_file.extension().unwrap_or_default());

    let mut files = vec![main_file.clone()];
    if library.is_file() {
        files.push(library);
    }
    let mut grader = Grader::of_files(folder, files);
    grader.task_names.extend(["code", "name"].iter().filter_map(|key| scalar(&task.keys[key])));
    grader
}

/// How the solution's processes get their pipes.
///
/// That has changed over the years, and few tasks state it. A stub that is given the paths of its
/// pipes opens its second argument, which a stub that uses the standard streams never has.
fn pipes(task: &Task, graders: &[LanguageGrader]) -> Pipes {
    let opens_second_argument = |file: &PathBuf| {
        let text = read_document(file).unwrap_or_default();
        let uses = ["argv[2]", "args[1]"];
        text.lines().any(|line| {
            !line.trim_start().starts_with("//") && uses.iter().any(|own| line.contains(own))
        })
    };
    let stated = task.parameters.user_io.clone().or(scalar(&task.keys["user_io"]));
    let mut stubs = graders.iter().flat_map(|own| &own.grader.files);
    match stated.as_deref() {
        Some("fifo_io") => Pipes::AsArguments,
        None if stubs.any(opens_second_argument) => Pipes::AsArguments,
        _ => Pipes::AsStreams,
    }
}
