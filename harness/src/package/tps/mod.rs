//! Reads a task of TPS, the system in which the IOI's tasks are prepared.
//!
//! The IOI publishes a task in one of two layouts, and both have a `problem.json`:
//!
//! | | The task's repository | Its export for CMS |
//! |---|---|---|
//! | Subtasks | `subtasks.json` and `tests/mapping` | `subtasks/NAME.json` |
//! | Graders | `grader/LANGUAGE/` | `graders/` |
//! | Solutions | `solution/` and `solutions.json` | `solutions/VERDICT/` |
//! | Memory limit | MiB | bytes |
//!
//! A task is judged as CMS judges it at the contest.

mod keys;
mod programs;
mod solutions;
mod subtasks;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::limits::{self, NO_TIME_LIMIT};
use super::yaml::{self, scalar, whole_number};
use super::{Audit, Package, Request, unsupported};
use crate::compare::Mode;
use crate::files::text::read_document;
use crate::message::path_text;
use crate::settings::{FileName, Layer};

const FOLDERS: &[&str] = &[
    "attachments",
    "checker",
    "editorial",
    "gen",
    "grader",
    "graders",
    "logs",
    "public",
    "sandbox",
    "scripts",
    "solution",
    "solutions",
    "statement",
    "statements",
    "subtasks",
    "tests",
    "validator",
];

/// A parsed `problem.json`.
struct Task<'a> {
    folder: &'a Path,
    /// The file's own path, for errors.
    file: PathBuf,
    keys: Value,
    kind: Kind,
    /// Whether the task is an export for CMS.
    is_export: bool,
    parameters: Parameters,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Batch,
    Communication,
    OutputOnly,
}

/// What the parameters of CMS's type of task say, where they say anything.
#[derive(Default)]
struct Parameters {
    /// Whether a solution is built `alone`, or else with a grader or a stub.
    compilation: Option<String>,
    input_file: Option<String>,
    output_file: Option<String>,
    processes: Option<usize>,
    user_io: Option<String>,
}

/// Whether `folder` holds a TPS task. Other tools have a `problem.json` too.
pub fn is_package(folder: &Path) -> bool {
    let file = folder.join("problem.json");
    let names_type = |text: String| {
        let types = ["\"Batch\"", "\"Communication\"", "\"OutputOnly\"", "\"TwoSteps\""];
        text.contains("\"task_type\"") || types.iter().any(|name| text.contains(name))
    };
    file.is_file()
        && (folder.join("subtasks.json").is_file() || read_document(&file).is_ok_and(names_type))
}

/// Reads a TPS task whose cases have been generated.
pub fn read(request: &Request, audit: &Audit) -> Result<Package> {
    let task = Task::read(request, audit)?;
    let mut package = Package::with_folders(FOLDERS);
    package.settings = read_settings(&task)?;
    programs::read(&mut package, request, &task)?;
    let subtasks = subtasks::read(&mut package, request, &task, audit)?;
    solutions::read(&mut package, request, &subtasks)?;
    Ok(package)
}

impl<'a> Task<'a> {
    fn read(request: &Request<'a>, audit: &Audit) -> Result<Self> {
        let folder = request.folder;
        let file = folder.join("problem.json");
        let keys = yaml::read_json(request.root, &file)?;
        audit.check(&file, &keys, &keys::PROBLEM_JSON)?;

        let is_export = !keys["task_type"].is_null();
        let stated_type = scalar(&keys["task_type"]).or(scalar(&keys["type"]));
        let stated_type = stated_type.unwrap_or("Batch".into());
        let kind = match stated_type.to_lowercase().as_str() {
            "batch" => Kind::Batch,
            "communication" => Kind::Communication,
            "outputonly" => Kind::OutputOnly,
            _ => return Err(unsupported(&file, &format!("the type of task `{stated_type}`"))),
        };
        let parameters = Parameters::read(&keys, kind, &file, audit)?;
        Ok(Self { folder, file, keys, kind, is_export, parameters })
    }
}

impl Parameters {
    /// The parameters are a table, or the list that CMS itself keeps. Either may be in a string.
    fn read(keys: &Value, kind: Kind, file: &Path, audit: &Audit) -> Result<Self> {
        let names = ["task_type_params", "task_type_parameters", "type_params"];
        let written = names.iter().map(|name| &keys[name]).find(|value| !value.is_null());
        let Some(written) = written.filter(|value| *value != "") else {
            return Ok(Self::default());
        };
        let decoded = written.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let stated = decoded.as_ref().unwrap_or(written);
        if !stated.is_array() {
            audit.check(file, stated, &keys::TYPE_PARAMETERS)?;
            let get = |name: &str| &stated[format!("task_type_parameters_{name}")];
            return Ok(Self {
                compilation: scalar(get("Batch_compilation")),
                input_file: scalar(get("Batch_io_0_inputfile")),
                output_file: scalar(get("Batch_io_1_outputfile")),
                processes: whole_number(get("Communication_num_processes")),
                user_io: None,
            });
        }
        Ok(match kind {
            Kind::Batch => Self {
                compilation: scalar(&stated[0]),
                input_file: scalar(&stated[1][0]),
                output_file: scalar(&stated[1][1]),
                ..Self::default()
            },
            Kind::Communication => Self {
                processes: whole_number(&stated[0]),
                compilation: scalar(&stated[1]),
                user_io: scalar(&stated[2]),
                ..Self::default()
            },
            Kind::OutputOnly => Self::default(),
        })
    }
}

fn read_settings(task: &Task) -> Result<Layer> {
    let Task { keys, file, parameters, .. } = task;
    let data_file = |name: &Option<String>| {
        let name = name.clone().filter(|name| !name.is_empty());
        name.map(FileName::try_from).transpose().with_context(|| path_text(file))
    };
    let mut settings = Layer {
        name: scalar(&keys["title"]).or(scalar(&keys["name"])),
        compare: Some(Mode::TokenLines),
        input_file: data_file(&parameters.input_file)?,
        output_file: data_file(&parameters.output_file)?,
        ..Layer::default()
    };
    if task.kind == Kind::OutputOnly {
        settings.time_limit = Some(NO_TIME_LIMIT);
    } else if let Some(seconds) = scalar(&keys["time_limit"]) {
        settings.time_limit = Some(limits::time_limit(&seconds, "s", file)?);
    }
    if let Some(memory) = scalar(&keys["memory_limit"]) {
        let unit = if task.is_export { "B" } else { "MiB" };
        settings.memory_limit = Some(limits::memory_limit(&memory, unit, file)?);
    }
    Ok(settings)
}
