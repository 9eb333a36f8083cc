//! Reads the solutions of a TPS task, and the verdicts that are expected of them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::subtasks::Subtask;
use crate::files::{entries, has_non_data_extension};
use crate::package::expectation::{FAILURES, Part, Rule};
use crate::package::yaml::{self, pairs, scalar};
use crate::package::{Package, Request, file_name, path_inside};
use crate::verdict::Verdict::*;

/// Adds every solution to the package as an example, or notes why it is skipped.
pub fn read(package: &mut Package, request: &Request, subtasks: &[Subtask]) -> Result<()> {
    // An export has a folder for each verdict.
    for folder in entries(request.folder.join("solutions")) {
        if !folder.is_dir() {
            package.skip_example(&folder, "it is in no folder that names a verdict");
        }
        let verdict = file_name(&folder);
        for file in entries(&folder) {
            add(package, request, &file, &verdict, rule_for(&verdict).map(|rule| vec![rule]));
        }
    }

    let folder = request.folder.join("solution");
    let file = request.folder.join("solutions.json");
    let table = if file.exists() { yaml::read_json(request.root, &file)? } else { Value::Null };
    for (name, entry) in pairs(&table) {
        let verdict = scalar(&entry["verdict"]).unwrap_or_default();
        let path = path_inside(&folder, name, &file)?;
        add(package, request, &path, &verdict, rules_for(&verdict, entry, subtasks));
    }
    for path in entries(&folder) {
        let name = file_name(&path);
        if table[&name].is_null() && !has_non_data_extension(&name) {
            package.skip_example(&path, "solutions.json does not list it");
        }
    }
    Ok(())
}

fn add(
    package: &mut Package,
    request: &Request,
    path: &Path,
    verdict: &str,
    rules: Result<Vec<Rule>, String>,
) {
    match rules {
        Err(reason) => package.skip_example(path, reason),
        Ok(rules) => {
            if let Some(source) = package.optional_solution(path, request.languages) {
                package.add_example(source, verdict, rules);
            }
        }
    }
}

/// The rules for an `entry` of `solutions.json`. Its `verdict` holds for the subtasks that its
/// `except` gives no other.
fn rules_for(verdict: &str, entry: &Value, subtasks: &[Subtask]) -> Result<Vec<Rule>, String> {
    let mut keys = pairs(entry).map(|(key, _)| key.as_str());
    if let Some(key) = keys.find(|key| !matches!(*key, "verdict" | "except")) {
        return Err(format!("solutions.json has the unknown key `{key}` for it"));
    }
    let main_rule = rule_for(verdict)?;
    let exceptions = &entry["except"];
    if pairs(exceptions).next().is_none() {
        return Ok(vec![main_rule]);
    }

    let mut rules = Vec::new();
    for (name, verdict) in pairs(exceptions) {
        let Some(subtask) = subtasks.iter().find(|subtask| subtask.name == *name) else {
            return Err(format!("its `except` has `{name}`, which is no subtask"));
        };
        let rule = rule_for(&scalar(verdict).unwrap_or_default())?;
        rules.push(rule.limited_to(Part::listed(name, subtask.cases.clone())));
    }
    let others = subtasks.iter().filter(|subtask| exceptions[&subtask.name].is_null());
    let other_cases: HashSet<_> = others.flat_map(|subtask| subtask.cases.clone()).collect();
    if !other_cases.is_empty() {
        rules.push(main_rule.limited_to(Part::listed("the other subtasks", other_cases)));
    }
    Ok(rules)
}

/// The rule that one of TPS's verdicts stands for. A failure has to happen on some case, and says
/// nothing of the others.
fn rule_for(verdict: &str) -> Result<Rule, String> {
    // TPS's own tools cannot tell a lack of memory from a crash.
    let required: &[_] = match verdict {
        "model_solution" | "correct" => return Ok(Rule::all_accepted()),
        "incorrect" | "protocol_violation" => &[WrongAnswer],
        "time_limit" => &[TimeLimit],
        "memory_limit" | "runtime_error" => &[RuntimeError, MemoryLimit],
        "time_limit_and_runtime_error" => &[TimeLimit, RuntimeError, MemoryLimit],
        // Setters use these two for any solution that gets less than the full score.
        "failed" | "partially_correct" => &[&[PartlyCorrect], FAILURES].concat(),
        other => return Err(format!("its expected verdict `{other}` is not known")),
    };
    Ok(Rule::somewhere(required))
}
