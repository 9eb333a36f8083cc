//! Finds a CMS task's checker, manager, graders and validators by their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Task;
use super::plan::{DEFAULT_VALIDATOR, Plan};
use crate::case::INPUT_FILE;
use crate::files::entries;
use crate::message::{fault_at, path_text};
use crate::package::yaml::whole_number;
use crate::package::{
    LanguageGrader, PYTHON, Package, Request, communication, path_inside, unsupported,
};
use crate::settings::{Pipes, Protocol};
use crate::source::{Grader, Neighbours, Source, WorkingFile};

/// The files in `gen/` that task-maker puts in a validator's working folder.
const VALIDATOR_DATA: [&str; 3] = ["limiti.yaml", "constraints.yaml", "gen.toml"];

/// Adds the programs that judge a solution to the package.
pub fn read(package: &mut Package, request: &Request, task: &Task) -> Result<()> {
    let judges: Vec<_> =
        ["check", "cor"].iter().flat_map(|name| entries(task.folder.join(name))).collect();
    let in_sol = entries(task.folder.join("sol"));
    if let Some(controller) = with_stem(&judges, &["controller"]).first() {
        return Err(unsupported(controller, "task-maker's interactive controller"));
    }
    package.solution_rules.macro_name = Some("EVAL");

    let Some(manager) = only_program(package, request, &with_stem(&judges, &["manager"]))? else {
        let checkers = with_stem(&judges, &["checker", "correttore"]);
        if let Some(checker) = only_program(package, request, &checkers)? {
            package.checkers.push(checker);
            package.settings.protocol = Some(Protocol::Cms);
        }
        package.graders = read_graders(&with_stem(&in_sol, &["grader"]), request, task);
        return Ok(());
    };
    let stubs = with_stem(&in_sol, &["stub"]);
    let pipes = match task.keys["user_io"].as_str() {
        Some("fifo_io") => Pipes::AsArguments,
        None if !stubs.is_empty() && !task.is_original => Pipes::AsArguments,
        _ => Pipes::AsStreams,
    };
    let processes = whole_number(&task.keys["num_processes"]);
    communication::set_manager(package, manager, processes, pipes, &task.file)?;
    package.graders = read_graders(&stubs, request, task);
    Ok(())
}

/// Loads the program that `files` are the forms of. CMS itself needs only the compiled program, so
/// a task may have that without its source.
fn only_program(package: &Package, request: &Request, files: &[PathBuf]) -> Result<Option<Source>> {
    let sources: Vec<_> =
        files.iter().filter(|file| request.languages.of(file).is_some()).collect();
    match (files, &sources[..]) {
        ([], _) => Ok(None),
        ([compiled, ..], []) => {
            Err(fault_at(compiled, "its source is missing", "put that beside it"))
        }
        (_, [source]) => package.required_program(source, request.languages).map(Some),
        (_, [first, second, ..]) => {
            let cause = format!("{} has the same job", path_text(second));
            Err(fault_at(first, cause, "keep one of them"))
        }
    }
}

/// Sorts the `files` that are called `grader.*` or `stub.*` by their languages.
fn read_graders(files: &[PathBuf], request: &Request, task: &Task) -> Vec<LanguageGrader> {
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
        grader.task_names.extend(task.either_key("name", "nome_breve"));
        graders.push(LanguageGrader { language: language.into(), grader });
    }
    graders
}

/// Adds the validators, and says how each is called for each case.
pub fn read_validators(
    package: &mut Package,
    request: &Request,
    plan: Option<&Plan>,
) -> Result<()> {
    let calls = match plan {
        Some(plan) if plan.is_cases_gen() => declared_validators(package, request, plan)?,
        _ => usual_validator(package, request),
    };
    let mut subtask_of_case = vec![None; package.cases.len()];
    for (index, subtask) in plan.iter().flat_map(|plan| &plan.subtasks).enumerate() {
        for slot in subtask_of_case.iter_mut().take(subtask.cases.end).skip(subtask.cases.start) {
            *slot = Some((index, subtask.name.as_deref().unwrap_or_default()));
        }
    }
    let runs = |validator: &str, subtask: Option<(usize, &str)>| {
        let mut runs: BTreeMap<_, _> =
            calls.values().map(|call| (call.path.clone(), Vec::new())).collect();
        if let Some(call) = calls.get(validator) {
            runs.insert(call.path.clone(), vec![call.arguments_in(subtask)]);
        }
        runs
    };
    package.default_options.validator_runs = runs(DEFAULT_VALIDATOR, None);
    for (index, case) in package.cases.iter_mut().enumerate() {
        let validator = plan.and_then(|plan| plan.case_validators.get(index));
        let validator = validator.map_or(DEFAULT_VALIDATOR, String::as_str);
        Arc::make_mut(&mut case.options).validator_runs = runs(validator, subtask_of_case[index]);
    }
    Ok(())
}

/// How a validator is called.
struct Call {
    path: String,
    /// The names of the variables that are its arguments.
    arguments: Vec<String>,
    /// What `$ST_NUM` is for the first subtask.
    first_number: usize,
}

impl Call {
    const VARIABLES: [&str; 3] = ["INPUT", "ST_NUM", "ST_NAME"];

    fn usual(path: &Path) -> Self {
        let arguments = vec!["INPUT".into(), "ST_NUM".into()];
        Self { path: path_text(path), arguments, first_number: 1 }
    }

    /// The arguments for a case in the subtask with this index and name.
    fn arguments_in(&self, subtask: Option<(usize, &str)>) -> Vec<String> {
        let fill = |word: &String| match word.as_str() {
            "INPUT" => INPUT_FILE.to_owned(),
            "ST_NUM" => subtask.map_or(0, |(index, _)| index + self.first_number).to_string(),
            _ => subtask.map_or("", |(_, name)| name).to_owned(),
        };
        self.arguments.iter().map(fill).collect()
    }
}

/// Loads `gen/validator.*`, which is given the input's path and the number of its subtask.
fn usual_validator(package: &mut Package, request: &Request) -> BTreeMap<String, Call> {
    let mut calls = BTreeMap::new();
    let gen_toml = request.folder.join("gen/gen.toml");
    if gen_toml.exists() {
        package.unverified.push(format!("{}: its validators are not run", path_text(gen_toml)));
        return calls;
    }
    let files = with_stem(&entries(request.folder.join("gen")), &["validator", "valida"]);
    let source = files.iter().find(|file| request.languages.of(file).is_some());
    if let Some(path) = source.or(files.first()) {
        add_validator(package, request, path);
        calls.insert(DEFAULT_VALIDATOR.into(), Call::usual(path));
    }
    calls
}

/// Loads the validators that `cases.gen` declares.
fn declared_validators(
    package: &mut Package,
    request: &Request,
    plan: &Plan,
) -> Result<BTreeMap<String, Call>> {
    let mut calls = BTreeMap::new();
    for (name, words) in BTreeMap::from_iter(&plan.validators) {
        let Some((path, arguments)) = words.split_first() else { continue };
        let path = path_inside(request.folder, path, &plan.file)?;
        let arguments: Vec<_> =
            arguments.iter().map(|word| word.trim_start_matches('$').to_owned()).collect();
        let is_unknown = |name: &&String| !Call::VARIABLES.contains(&name.as_str());
        if let Some(variable) = arguments.iter().find(is_unknown) {
            let reason = format!("it needs the generator's `${variable}`");
            package.unverified.push(format!("{}: {reason}", path_text(&path)));
            continue;
        }
        add_validator(package, request, &path);
        let mut call = Call { first_number: 0, ..Call::usual(&path) };
        if !arguments.is_empty() {
            call.arguments = arguments;
        }
        calls.insert(name.clone(), call);
    }
    Ok(calls)
}

fn add_validator(package: &mut Package, request: &Request, path: &Path) {
    if package.validators.iter().any(|known| known.path == path) {
        return;
    }
    let Some(mut source) = package.optional_program(path, request.languages) else { return };
    let folder = source.folder().to_owned();
    for file in VALIDATOR_DATA.map(|name| folder.join(name)) {
        if file.is_file() {
            source.working_files.push(WorkingFile::within(&folder, &file));
        }
    }
    package.validators.push(source);
}

/// Picks the files whose names, without the extension, are among `stems`.
fn with_stem(files: &[PathBuf], stems: &[&str]) -> Vec<PathBuf> {
    let has_stem = |file: &Path, stem: &str| file.file_stem().is_some_and(|own| own == stem);
    files.iter().filter(|file| stems.iter().any(|stem| has_stem(file, stem))).cloned().collect()
}
