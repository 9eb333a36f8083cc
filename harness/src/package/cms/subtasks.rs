//! Works out how a CMS task is scored, from `task.yaml` or else from the plan of its cases.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Error, Result};
use fancy_regex::Regex;
use serde_json::Value;

use super::plan::Plan;
use super::{Task, keys};
use crate::case::Case;
use crate::files::text::read_document;
use crate::json::items;
use crate::message::{clip, fault_at};
use crate::package::yaml::{number, scalar, whole_number, words};
use crate::package::{Audit, unsupported};
use crate::scoring::{Combine, Grading, Group, Member, Worth};
use crate::units::count;

/// The points of a whole task that does not state them.
const USUAL_TOTAL: f64 = 100.0;

pub struct Scoring {
    /// How the cases of one subtask add up.
    method: Method,
    pub subtasks: Vec<Subtask>,
    /// Whether the one subtask only stands for the whole task, which has none.
    is_undivided: bool,
}

pub struct Subtask {
    /// The name by which the task's solutions refer to it.
    pub name: Option<String>,
    points: f64,
    /// The numbers of its cases, with those of the subtasks that it depends on.
    pub cases: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Lowest,
    Product,
    /// Each case has an equal share of the points.
    Shares,
}

/// Reads the scoring of a task that has `case_count` cases.
///
/// CMS lets `task.yaml` override the plan only if it has the score type, its parameters and the
/// number of cases. task-maker has names of its own for two types, which need no parameters.
pub fn read(task: &Task, plan: Option<&Plan>, case_count: usize, audit: &Audit) -> Result<Scoring> {
    let score_type = scalar(&task.keys["score_type"]);
    let parameters = &task.keys["score_type_parameters"];
    let method = match score_type.as_deref() {
        None | Some("GroupMin" | "min") => Method::Lowest,
        Some("GroupMul") => Method::Product,
        Some("Sum" | "sum") => Method::Shares,
        Some(other) => return Err(unsupported(&task.file, &format!("the score type `{other}`"))),
    };
    let has_count = !task.keys["n_input"].is_null();
    let is_complete = score_type.is_some() && has_count;
    // CMS cannot load a task with neither a plan nor a count, so its keys are taken as they stand.
    if !parameters.is_null() && (is_complete || (plan.is_none() && !has_count)) {
        let mut scoring = from_parameters(task, method, case_count, audit)?;
        name_subtasks(&mut scoring.subtasks, task, plan);
        return Ok(scoring);
    }

    let is_for_task_maker =
        task.is_original || matches!(score_type.as_deref(), Some("min" | "sum"));
    let stated_method = (is_for_task_maker && score_type.is_some()).then_some(method);
    let scoring = match plan {
        Some(plan) if !plan.subtasks.is_empty() => Scoring {
            method: stated_method.unwrap_or(Method::Lowest),
            subtasks: from_plan(plan, case_count)?,
            is_undivided: false,
        },
        _ => {
            let total = number(&task.keys["total_value"]).unwrap_or(USUAL_TOTAL);
            Scoring::undivided(stated_method.unwrap_or(Method::Shares), total, case_count)
        }
    };
    if !parameters.is_null() || (score_type.is_some() && scoring.method != method) {
        let warning = "as on CMS, `score_type` and `score_type_parameters` do not count \
                       unless both of them and `n_input` are there";
        audit.warn(&task.file, warning);
    }
    Ok(scoring)
}

impl Scoring {
    fn undivided(method: Method, points: f64, case_count: usize) -> Self {
        let whole = Subtask { name: None, points, cases: (0..case_count).collect() };
        Self { method, subtasks: vec![whole], is_undivided: true }
    }

    pub fn grading(&self, task: &Task, cases: &[Case]) -> Grading {
        let mut groups = Vec::new();
        for (index, subtask) in self.subtasks.iter().enumerate() {
            let name =
                if self.is_undivided { String::new() } else { format!("subtask{}", index + 1) };
            let case_names = subtask.cases.iter().map(|&number| cases[number].name.clone());
            groups.push(match self.method {
                Method::Lowest => Group::subtask(&name, subtask.points, case_names),
                Method::Shares => Group::shared(&name, subtask.points, case_names.collect()),
                Method::Product => Group {
                    combine: Combine::Product { points: subtask.points },
                    ..Group::of(
                        &name,
                        case_names.map(|case| Member::Case(case, Worth::points(1.0))),
                    )
                },
            });
        }
        let mut root = if self.is_undivided {
            groups.remove(0)
        } else {
            Group::of("", groups.into_iter().map(Member::Group))
        };
        root.decimal_places = whole_number(&task.keys["score_precision"]);
        Grading { root, has_points: true }
    }
}

/// Reads `score_type_parameters`, which are the points of each case or else a list of subtasks.
fn from_parameters(
    task: &Task,
    method: Method,
    case_count: usize,
    audit: &Audit,
) -> Result<Scoring> {
    let written = &task.keys["score_type_parameters"];
    // Older versions of CMS took the parameters as a string of JSON.
    let decoded = written.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let parameters = decoded.as_ref().unwrap_or(written);
    if let Some(points_per_case) = number(parameters)
        && (method == Method::Shares || task.keys["score_type"].is_null())
    {
        let total = points_per_case * case_count as f64;
        return Ok(Scoring::undivided(Method::Shares, total, case_count));
    }
    if items(parameters).is_empty() {
        return Err(unreadable(task, parameters));
    }

    let mut selector = CaseSelector::new(task, case_count);
    let mut subtasks = Vec::new();
    for entry in items(parameters) {
        let (points, cases) = if entry.is_object() {
            audit.check(&task.file, entry, &keys::SUBTASK)?;
            (&entry["max_score"], &entry["testcases"])
        } else {
            (&entry[0], &entry[1])
        };
        let points = number(points).ok_or_else(|| unreadable(task, entry))?;
        subtasks.push(Subtask { name: None, points, cases: selector.select(cases)? });
    }
    if selector.counted != 0 && selector.counted != case_count {
        return Err(wrong_count(&task.file, selector.counted, case_count));
    }
    Ok(Scoring { method, subtasks, is_undivided: false })
}

/// Finds the cases that the subtasks in `score_type_parameters` stand for.
struct CaseSelector<'a> {
    task: &'a Task<'a>,
    /// CMS's name for each case, such as `007`, with its number. They are in the order of the names.
    cases: Vec<(String, usize)>,
    /// How many cases the subtasks so far have asked for by a count.
    counted: usize,
}

impl<'a> CaseSelector<'a> {
    fn new(task: &'a Task, case_count: usize) -> Self {
        let mut cases: Vec<_> =
            (0..case_count).map(|index| (format!("{index:03}"), index)).collect();
        cases.sort();
        Self { task, cases, counted: 0 }
    }

    /// `stated` is a count of the next cases, a list of names, or a regular expression for names.
    fn select(&mut self, stated: &Value) -> Result<Vec<usize>> {
        if stated.is_array() {
            return self.named(words(stated));
        }
        let text = scalar(stated).ok_or_else(|| unreadable(self.task, stated))?;
        let is_name =
            |part: &str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_digit());
        match whole_number(stated) {
            Some(count) if stated.is_number() => {
                let next = self.cases.iter().skip(self.counted).take(count);
                let numbers = next.map(|(_, number)| *number).collect();
                self.counted = self.counted.saturating_add(count);
                Ok(numbers)
            }
            _ if text.split('|').all(is_name) => self.named(text.split('|')),
            _ => self.matching(&text),
        }
    }

    fn named(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<usize>> {
        let mut numbers = Vec::new();
        for name in names {
            match name.as_ref().parse() {
                Ok(number) if number < self.cases.len() => numbers.push(number),
                _ => return Err(self.no_such_case(name.as_ref())),
            }
        }
        Ok(numbers)
    }

    fn matching(&self, pattern: &str) -> Result<Vec<usize>> {
        let regex = Regex::new(&format!("^(?:{pattern})"))
            .map_err(|_| unreadable(self.task, &pattern.into()))?;
        let matching = self.cases.iter().filter(|(name, _)| regex.is_match(name).unwrap_or(false));
        let numbers: Vec<_> = matching.map(|(_, number)| *number).collect();
        if numbers.is_empty() { Err(self.no_such_case(pattern)) } else { Ok(numbers) }
    }

    fn no_such_case(&self, name: &str) -> Error {
        let cause = format!("`score_type_parameters` has `{}`, which is no case", clip(name, 60));
        fault_at(&self.task.file, cause, "generate the task's files again")
    }
}

/// Makes the subtasks of a plan. As in task-maker, each has the cases of all that it depends on.
fn from_plan(plan: &Plan, case_count: usize) -> Result<Vec<Subtask>> {
    if plan.case_count() != case_count {
        return Err(wrong_count(&plan.file, plan.case_count(), case_count));
    }
    let mut indices = HashMap::new();
    for (index, planned) in plan.subtasks.iter().enumerate() {
        indices.extend(planned.name.as_deref().map(|name| (name, index)));
    }
    let mut subtasks = Vec::new();
    for (index, planned) in plan.subtasks.iter().enumerate() {
        let included = with_dependencies(plan, &indices, index)?;
        let cases = included.iter().flat_map(|&other| plan.subtasks[other].cases.clone()).collect();
        subtasks.push(Subtask { name: planned.name.clone(), points: planned.points, cases });
    }
    Ok(subtasks)
}

/// The index `start`, and those of all the subtasks that this one depends on, directly or not.
/// `indices` has the index of each subtask that has a name.
fn with_dependencies(
    plan: &Plan,
    indices: &HashMap<&str, usize>,
    start: usize,
) -> Result<BTreeSet<usize>> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        if !reached.insert(index) {
            continue;
        }
        for name in &plan.subtasks[index].dependencies {
            if name == "*" {
                return Ok((0..plan.subtasks.len()).collect());
            }
            let Some(&other) = indices.get(name.as_str()) else {
                let cause = format!("`STDEP` has `{name}`, which is no subtask");
                return Err(fault_at(&plan.file, cause, "correct the name"));
            };
            pending.push(other);
        }
    }
    Ok(reached)
}

/// Gives the subtasks in `task.yaml` the names that they have in the file that it was made from.
fn name_subtasks(subtasks: &mut [Subtask], task: &Task, plan: Option<&Plan>) {
    let names = match plan {
        Some(plan) => plan.subtasks.iter().map(|subtask| subtask.name.clone()).collect(),
        None => names_in_gen_toml(task).unwrap_or_default(),
    };
    if names.len() == subtasks.len() {
        for (subtask, name) in subtasks.iter_mut().zip(names) {
            subtask.name = name;
        }
    }
}

fn names_in_gen_toml(task: &Task) -> Option<Vec<Option<String>>> {
    let text = read_document(&task.folder.join("gen/gen.toml")).ok()?;
    let document: toml_edit::DocumentMut = text.parse().ok()?;
    let subtasks = document.get("subtask")?.as_table_like()?;
    Some(subtasks.iter().map(|(name, _)| Some(name.to_owned())).collect())
}

fn unreadable(task: &Task, part: &Value) -> Error {
    let text = clip(&scalar(part).unwrap_or_else(|| part.to_string()), 60);
    let help = "write a subtask as [points, number of cases], or the points of each case for `Sum`";
    fault_at(&task.file, format!("cannot read `{text}` in `score_type_parameters`"), help)
}

fn wrong_count(file: &Path, in_subtasks: usize, in_task: usize) -> Error {
    let cause =
        format!("its subtasks have {}, and the task has {in_task}", count(in_subtasks, "case"));
    fault_at(file, cause, "generate the task's files again")
}
