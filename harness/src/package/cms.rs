//! Reads a task in the format that CMS loads and that task-maker builds.
//!
//! `task.yaml` has the limits. The cases are `input/input0.txt` with `output/output0.txt`, and so
//! on. Programs are known by their names, such as `check/checker.cpp`. The format comes from the
//! Italian olympiad, so older tasks have Italian names for their keys and their files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::expectation::Rule;
use super::limits::{self, NO_TIME_LIMIT};
use super::yaml::{self, is_true, number, scalar};
use super::{LanguageGrader, PYTHON, Package, Request, listed_case, unsupported};
use crate::case::Case;
use crate::compare::Mode;
use crate::files::{MOST_FILES, entries};
use crate::json::items;
use crate::message::{fault_at, path_text};
use crate::scoring::{Grading, Group, Member};
use crate::settings::{FileName, Layer, Protocol};
use crate::source::{Grader, Neighbours, Source};

const FOLDERS: &[&str] =
    &["att", "check", "cor", "gen", "input", "output", "sol", "statement", "testo"];

/// A subtask as CMS describes it. Its cases are the next `case_count` of the task's.
struct Subtask {
    points: f64,
    case_count: usize,
}

/// Whether `folder` holds a CMS task, with its cases or with the means to generate them.
pub fn is_package(folder: &Path) -> bool {
    folder.join("task.yaml").is_file()
        && (folder.join("input").is_dir() || folder.join("gen").is_dir())
}

/// Reads a CMS task.
pub fn read(request: &Request) -> Result<Package> {
    let file = request.folder.join("task.yaml");
    let task = yaml::read(request.root, &file)?;

    let mut package = Package::with_folders(FOLDERS);
    package.settings = read_settings(&task, &file)?;
    read_programs(&mut package, request, &task)?;
    package.cases = read_cases(request.folder, &task);
    let root = read_groups(&mut package, request, &task)?;
    package.grading = Some(Grading { root, has_points: true });
    Ok(package)
}

fn read_settings(task: &Value, file: &Path) -> Result<Layer> {
    let either_key = |key: &str, old_key: &str| scalar(&task[key]).or(scalar(&task[old_key]));
    let is_output_only = is_true(&task["output_only"]);

    let mut settings = Layer {
        name: either_key("title", "nome"),
        compare: Some(Mode::Tokens),
        ..Layer::default()
    };
    if is_output_only {
        settings.time_limit = Some(NO_TIME_LIMIT);
    } else if let Some(seconds) = either_key("time_limit", "timeout") {
        settings.time_limit = Some(limits::time_limit(&seconds, "s", file)?);
    }
    if let Some(mebibytes) = either_key("memory_limit", "memlimit") {
        settings.memory_limit = Some(limits::memory_limit(&mebibytes, "MiB", file)?);
    }
    if !is_output_only {
        settings.input_file = data_file(task.get("infile"), "input.txt", file)?;
        settings.output_file = data_file(task.get("outfile"), "output.txt", file)?;
    }
    Ok(settings)
}

/// The file that a solution reads or writes, or `None` for a standard stream. A task that does not
/// say uses the `default` file. To get a standard stream, it has to state an empty name.
fn data_file(stated: Option<&Value>, default: &str, file: &Path) -> Result<Option<FileName>> {
    let name = match stated {
        Some(value) => scalar(value).unwrap_or_default(),
        None => default.to_owned(),
    };
    if name.is_empty() {
        return Ok(None);
    }
    FileName::try_from(name).map(Some).with_context(|| path_text(file))
}

/// Finds the checker, the graders and the model solution by their names.
fn read_programs(package: &mut Package, request: &Request, task: &Value) -> Result<()> {
    let Request { folder, languages, .. } = *request;
    let files: Vec<PathBuf> =
        ["check", "cor", "sol"].iter().flat_map(|name| entries(folder.join(name))).collect();

    if let Some(manager) = with_stem(&files, &["manager"]).first() {
        return Err(unsupported(manager, "a communication task's manager"));
    }

    // CMS itself needs only the compiled checker, so a task may have that without its source.
    let checkers = with_stem(&files, &["checker", "correttore"]);
    if let Some(first) = checkers.first() {
        let source = checkers.iter().find_map(|file| Source::helper(file, languages).ok());
        let Some(source) = source else {
            return Err(fault_at(first, "its source is missing", "put that beside it"));
        };
        package.checkers.push(source);
        package.settings.protocol = Some(Protocol::Cms);
    }

    package.graders = read_graders(&with_stem(&files, &["grader"]), request, task);

    for file in with_stem(&files, &Grader::SOLUTION_NAMES) {
        if let Some(source) = package.optional_solution(&file, languages) {
            package.add_example(source, "solution", vec![Rule::all_accepted()]);
        }
    }
    Ok(())
}

/// Sorts the `files` that are called `grader.*` by their languages.
fn read_graders(files: &[PathBuf], request: &Request, task: &Value) -> Vec<LanguageGrader> {
    let mut sources = Vec::new();
    let mut headers = Vec::new();
    for file in files {
        match request.languages.of(file).map(|language| language.name.as_str()) {
            Some("python") => sources.push((PYTHON, file)),
            Some(language) => sources.push((language, file)),
            // A `grader.h` alone still has to be found by a solution that includes it.
            None if file.extension().is_some_and(|extension| extension == "h") => {
                headers.extend([("c", file), ("cpp", file)]);
            }
            None => {}
        }
    }
    let mut graders = Vec::new();
    for (language, file) in sources.into_iter().chain(headers) {
        let mut grader = Grader::of_files(request.folder.join("sol"), vec![file.clone()])
            .with_neighbours(Neighbours::ModulesAndSolutions, request.folder);
        grader.task_names.extend(scalar(&task["name"]).or(scalar(&task["nome_breve"])));
        graders.push(LanguageGrader { language: language.into(), grader });
    }
    graders
}

/// Picks the files whose names, without the extension, are among `stems`.
fn with_stem(files: &[PathBuf], stems: &[&str]) -> Vec<PathBuf> {
    let has_stem = |file: &Path, stem: &str| file.file_stem().is_some_and(|own| own == stem);
    files.iter().filter(|file| stems.iter().any(|stem| has_stem(file, stem))).cloned().collect()
}

/// Lists the cases. There is always one, and there are at least as many as `n_input` says, so that
/// files which have not been generated are reported as missing.
fn read_cases(folder: &Path, task: &Value) -> Vec<Case> {
    let input = |index: usize| folder.join("input").join(format!("input{index}.txt"));
    let answer = |index: usize| folder.join("output").join(format!("output{index}.txt"));

    let present_count = (0..).take_while(|&index| input(index).exists()).count();
    let stated_count = task["n_input"].as_u64().unwrap_or(0).min(MOST_FILES as u64) as usize;
    let count = present_count.max(stated_count).max(1);

    let help = "generate the task's files first, as with task-maker";
    let case =
        |index: usize| listed_case(index.to_string(), input(index), Some(answer(index)), help);
    (0..count).map(case).collect()
}

/// Groups the package's cases as the task's score type says.
fn read_groups(package: &mut Package, request: &Request, task: &Value) -> Result<Group> {
    let file = request.folder.join("task.yaml");
    // The parameters are a list of subtasks, or else the points of each case.
    let parameters = &task["score_type_parameters"];
    let mut subtasks = listed_subtasks(parameters, &file)?;

    let score_type = task["score_type"].as_str().unwrap_or("GroupMin");
    match score_type {
        "GroupMin" | "Sum" => {}
        "GroupMul" => package.warnings.push(format!(
            "{}: a subtask gets its lowest case score here, not their product",
            path_text(&file)
        )),
        other => return Err(unsupported(&file, &format!("the score type `{other}`"))),
    }
    let gen_file = request.folder.join("gen/GEN");
    if subtasks.is_empty() && score_type != "Sum" && gen_file.exists() {
        subtasks = subtasks_in_gen_file(&request.root.read_document(&gen_file)?);
    }

    let names: Vec<String> = package.cases.iter().map(|case| case.name.clone()).collect();
    if subtasks.is_empty() {
        let total = match number(parameters) {
            Some(points_per_case) => points_per_case * names.len() as f64,
            None => number(&task["total_value"]).unwrap_or(100.0),
        };
        return Ok(Group::shared("", total, names));
    }
    divide_into_subtasks(names, &subtasks, &file)
}

/// Gives each subtask its share of the cases, in order.
fn divide_into_subtasks(names: Vec<String>, subtasks: &[Subtask], file: &Path) -> Result<Group> {
    let expected_count: usize = subtasks.iter().map(|subtask| subtask.case_count).sum();
    if expected_count != names.len() {
        let cause = format!("its subtasks do not add up to its {} cases", names.len());
        return Err(fault_at(file, cause, "generate the task's files again"));
    }
    let mut remaining = names.into_iter();
    let mut members = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        let name = format!("subtask{}", index + 1);
        let cases = remaining.by_ref().take(subtask.case_count);
        members.push(Member::Group(Group::subtask(&name, subtask.points, cases)));
    }
    Ok(Group::of("", members))
}

/// Reads the subtasks in `score_type_parameters`, each of which is `[points, number of cases]`. CMS
/// also allows a pattern for the cases' names in place of the number.
fn listed_subtasks(parameters: &Value, file: &Path) -> Result<Vec<Subtask>> {
    let mut subtasks = Vec::new();
    for pair in items(parameters) {
        let (Some(points), Some(count)) = (number(&pair[0]), pair[1].as_u64()) else {
            return Err(unsupported(file, "choosing a subtask's cases by a pattern"));
        };
        subtasks.push(Subtask { points, case_count: count as usize });
    }
    Ok(subtasks)
}

/// Reads the subtasks from the `text` of `gen/GEN`, the list of the cases to generate.
///
/// The comment `#ST: 20` starts a subtask of 20 points. A case is either a line of arguments for
/// the generator, or a `#COPY:` comment. A file with no `#ST:` has no subtasks.
fn subtasks_in_gen_file(text: &str) -> Vec<Subtask> {
    let mut subtasks = Vec::new();
    let mut declares_subtasks = false;
    for line in text.lines() {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let comment = comment.trim();
        if let Some(points) = comment.strip_prefix("ST:")
            && let Ok(points) = points.trim().parse()
        {
            subtasks.push(Subtask { points, case_count: 0 });
            declares_subtasks = true;
        } else if !arguments.trim().is_empty() || comment.starts_with("COPY:") {
            match subtasks.last_mut() {
                Some(subtask) => subtask.case_count += 1,
                // The cases before the first `#ST:` form a subtask with no points.
                None => subtasks.push(Subtask { points: 0.0, case_count: 1 }),
            }
        }
    }
    if declares_subtasks { subtasks } else { Vec::new() }
}
