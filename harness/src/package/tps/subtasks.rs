//! Reads a TPS task's cases, its subtasks and their validators.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::{Task, keys};
use crate::case::Case;
use crate::files::{entries, natural_order};
use crate::message::{fault_at, path_text};
use crate::package::yaml::{self, number, pairs, scalar, whole_number, words};
use crate::package::{Audit, Package, Request, listed_case, path_inside};
use crate::scoring::{Grading, Group, Member};

const HELP_TO_GENERATE: &str = "generate the task's cases first, with `tps gen`";
/// The points of a task that has no subtasks.
const USUAL_TOTAL: f64 = 100.0;
/// How many decimal places CMS keeps of a TPS task's score, unless the task says.
const USUAL_DECIMAL_PLACES: usize = 2;

pub struct Subtask {
    pub name: String,
    points: f64,
    /// The names of its cases. A case may be in several subtasks.
    pub cases: Vec<String>,
    /// The command lines of the validators that its cases must pass.
    validators: Vec<String>,
}

/// Adds the cases, their groups and their validators to the package.
pub fn read(
    package: &mut Package,
    request: &Request,
    task: &Task,
    audit: &Audit,
) -> Result<Vec<Subtask>> {
    let tests = task.folder.join("tests");
    let mut names = BTreeSet::new();
    for file in entries(&tests) {
        if file.extension().is_some_and(|extension| extension == "in") {
            names.insert(stem_of(&file));
        }
    }
    if names.is_empty() {
        return Err(fault_at(tests, "there are no cases in it", HELP_TO_GENERATE));
    }

    let index_file = task.folder.join("subtasks.json");
    let mut global_validators = Vec::new();
    let subtasks = if index_file.is_file() {
        let index = yaml::read_json(request.root, &index_file)?;
        audit.check(&index_file, &index, &keys::SUBTASKS_JSON)?;
        global_validators = lines(&index["global_validators"]);
        in_index(request, &index, &index_file, audit)?
    } else {
        in_own_files(request, audit)?
    };
    names.extend(subtasks.iter().flat_map(|subtask| subtask.cases.iter().cloned()));

    // A manager that judges alone is not given an answer.
    let has_answers = package.interactor.is_none() || !package.checkers.is_empty();
    for name in names {
        let input = path_inside(&tests, &format!("{name}.in"), &task.file)?;
        let answer = has_answers.then(|| tests.join(format!("{name}.out")));
        package.cases.push(listed_case(name, input, answer, HELP_TO_GENERATE));
    }
    package.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    package.grading = Some(grading(task, &subtasks, &package.cases));
    add_validators(package, request, &subtasks, &global_validators)?;
    Ok(subtasks)
}

/// Reads the subtasks of `subtasks.json`. Each line of `tests/mapping` puts a case in one of them.
fn in_index(request: &Request, index: &Value, file: &Path, audit: &Audit) -> Result<Vec<Subtask>> {
    let mut entries: Vec<_> = pairs(&index["subtasks"]).collect();
    entries.sort_by_key(|(_, entry)| whole_number(&entry["index"]));
    let mut subtasks = Vec::new();
    let mut positions = HashMap::new();
    for (name, entry) in entries {
        positions.insert(name.as_str(), subtasks.len());
        let mut subtask = Subtask::read(name, entry, file, audit)?;
        let for_each = lines(&index["subtask_sensitive_validators"]);
        subtask.validators.extend(for_each.iter().map(|line| line.replace("{subtask}", name)));
        subtasks.push(subtask);
    }

    let mapping = request.folder.join("tests/mapping");
    if !mapping.is_file() {
        let cause = "it is missing, so the cases are in no subtasks";
        return Err(fault_at(mapping, cause, HELP_TO_GENERATE));
    }
    for line in request.root.read_document(&mapping)?.lines() {
        let (name, case) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [name, case] => (name, case),
            _ => ("", ""),
        };
        let Some(&position) = positions.get(name) else {
            let cause = format!("`{line}` is not a subtask and a case");
            return Err(fault_at(mapping, cause, HELP_TO_GENERATE));
        };
        subtasks[position].cases.push(case.into());
    }
    Ok(subtasks)
}

/// Reads the subtasks of an export, which has files such as `subtasks/01-small.json`.
fn in_own_files(request: &Request, audit: &Audit) -> Result<Vec<Subtask>> {
    let mut subtasks = Vec::new();
    for file in entries(request.folder.join("subtasks")) {
        let stem = stem_of(&file);
        let name = match stem.split_once('-') {
            Some((number, name)) if number.parse::<usize>().is_ok() => name,
            _ => &stem,
        };
        subtasks.push(Subtask::read(name, &yaml::read_json(request.root, &file)?, &file, audit)?);
    }
    Ok(subtasks)
}

impl Subtask {
    fn read(name: &str, entry: &Value, file: &Path, audit: &Audit) -> Result<Self> {
        audit.check(file, entry, &keys::SUBTASK)?;
        let Some(points) = number(&entry["score"]) else {
            return Err(fault_at(file, format!("the subtask `{name}` has no `score`"), "add it"));
        };
        let cases = words(&entry["testcases"]);
        Ok(Self { name: name.into(), points, cases, validators: lines(&entry["validators"]) })
    }
}

fn grading(task: &Task, subtasks: &[Subtask], cases: &[Case]) -> Grading {
    let group =
        |own: &Subtask| Member::Group(Group::subtask(&own.name, own.points, own.cases.clone()));
    let mut root = if subtasks.is_empty() {
        Group::shared("", USUAL_TOTAL, cases.iter().map(|case| case.name.clone()).collect())
    } else {
        Group::of("", subtasks.iter().map(group))
    };
    let stated_places = whole_number(&task.keys["score_precision"]);
    root.decimal_places = Some(stated_places.unwrap_or(USUAL_DECIMAL_PLACES));
    Grading { root, has_points: true }
}

/// Adds the validators. A case has to pass the `global` ones, and those of all its subtasks.
fn add_validators(
    package: &mut Package,
    request: &Request,
    subtasks: &[Subtask],
    global: &[String],
) -> Result<()> {
    let folder = request.folder.join("validator");
    let mut lines_of_case = HashMap::<&str, BTreeSet<&String>>::new();
    for subtask in subtasks {
        for case in &subtask.cases {
            lines_of_case.entry(case).or_default().extend(&subtask.validators);
        }
    }
    let mut calls = BTreeMap::<&String, (PathBuf, Vec<String>)>::new();
    for line in subtasks.iter().flat_map(|subtask| &subtask.validators).chain(global) {
        let mut words = line.split_whitespace().map(String::from);
        let name = words.next().unwrap_or_default();
        let path = path_inside(&folder, &name, &request.folder.join("subtasks.json"))?;
        calls.insert(line, (path, words.collect()));
    }
    let paths: BTreeSet<_> = calls.values().map(|(path, _)| path).collect();
    for path in &paths {
        let validator = package.optional_program(path, request.languages);
        package.validators.extend(validator);
    }

    let runs = |own_lines: Option<&BTreeSet<&String>>| {
        let mut runs: BTreeMap<_, _> =
            paths.iter().map(|path| (path_text(path), Vec::new())).collect();
        for line in own_lines.into_iter().flatten().copied().chain(global) {
            let (path, arguments) = &calls[line];
            runs.entry(path_text(path)).or_default().push(arguments.clone());
        }
        runs
    };
    package.default_options.validator_runs = runs(None);
    for case in &mut package.cases {
        Arc::make_mut(&mut case.options).validator_runs = runs(lines_of_case.get(&*case.name));
    }
    Ok(())
}

/// Reads a list of texts, each of which may have spaces in it.
fn lines(list: &Value) -> Vec<String> {
    match scalar(list) {
        Some(only) => vec![only],
        None => words(list),
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
