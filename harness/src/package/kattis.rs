//! The Kattis/ICPC format: legacy, 2023-07 and 2025-09. Packages mix the versions' file names, so
//! either is accepted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Example, FAILURES, Package, Promise, TimeRule, kattis_data, unsupported};
use crate::files::text::read_document;
use crate::files::{entries, has_other_extension};
use crate::message::{fault_at, path_text};
use crate::settings::{Languages, Layer, Protocol};
use crate::source::Source;
use crate::verdict::Verdict::*;
use crate::verdict::Verdict::{self};

const FOLDERS: &[&str] = &[
    "answer_validators",
    "attachments",
    "data",
    "generators",
    "graders",
    "include",
    "input_format_validators",
    "input_validators",
    "input_visualizer",
    "output_validator",
    "output_validators",
    "output_visualizer",
    "problem_slide",
    "problem_statement",
    "solution",
    "statement",
    "static_validator",
    "submissions",
];

pub fn read(folder: &Path, own: &Layer, languages: &Languages) -> Result<Package> {
    let file = folder.join("problem.yaml");
    let yaml = read_yaml(&file)?;
    let is_legacy = match &*scalar(&yaml["problem_format_version"]).unwrap_or_default() {
        "" | "legacy" | "legacy-icpc" => true,
        "2023-07-draft" | "2023-07" | "2025-09" => false,
        other => return Err(unsupported(&file, &format!("format version `{}`", other))),
    };
    let traits = [words(&yaml["type"]), words(&yaml["validation"])].concat();
    refuse_unsupported(folder, &file, &traits)?;
    let has_trait = |name: &str| traits.iter().any(|word| word == name);

    let mut package = Package {
        folders: FOLDERS.iter().map(|&name| name.into()).collect(),
        ..Package::default()
    };
    read_limits(&mut package, folder, &yaml["limits"], is_legacy)?;
    if own.time_limit.is_some() {
        package.time_rule = None;
    }
    package.settings.name = scalar(&yaml["name"]).or_else(|| scalar(&yaml["name"]["en"]));
    package.settings.protocol = Some(Protocol::Kattis);

    let constants: Vec<_> =
        yaml["constants"].as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
    let is_custom = has_trait("custom") || has_trait("interactive");
    if is_custom || !is_legacy {
        package.checkers = output_validators(folder)
            .iter()
            .map(|path| Source::helper(path, languages))
            .collect::<Result<_>>()?;
    }
    if let Some(checker) =
        package.checkers.iter().find(|checker| uses_constants(checker, &constants))
    {
        return Err(unsupported(&checker.path, "substituting `constants`"));
    }
    if is_custom && package.checkers.is_empty() {
        return Err(fault_at(
            &file,
            "calls for an output validator, but there is none",
            "put it in output_validator/",
        ));
    }

    let flags = words(&yaml["validator_flags"]);
    (package.cases, package.default_options) = kattis_data::cases(
        &folder.join("data"),
        &flags,
        package.checkers.is_empty().then_some(own),
        &mut package.warnings,
    )?;
    if has_trait("interactive") {
        package.interactor = package.checkers.drain(..).next();
    }
    read_validators_and_examples(&mut package, folder, languages, &constants, is_legacy);
    Ok(package)
}

fn refuse_unsupported(folder: &Path, file: &Path, traits: &[String]) -> Result<()> {
    for word in traits {
        match word.as_str() {
            "pass-fail" | "default" | "custom" | "interactive" => {}
            "scoring" | "score" => return Err(unsupported(file, "scoring")),
            other => return Err(unsupported(file, &format!("`{}`", other))),
        }
    }
    for (name, feature) in [
        ("include", "adding files to submissions"),
        ("graders", "a custom grader"),
        ("static_validator", "static validation"),
    ] {
        if !entries(folder.join(name)).is_empty() {
            return Err(unsupported(&folder.join(name), feature));
        }
    }
    Ok(())
}

fn read_limits(
    package: &mut Package,
    folder: &Path,
    limits: &Value,
    is_legacy: bool,
) -> Result<()> {
    let file = folder.join("problem.yaml");
    let limit = |key: &str| scalar(&limits[key]);
    let settings = &mut package.settings;
    settings.memory_limit =
        Some(super::memory_limit(&limit("memory").unwrap_or("2048".into()), "MiB", &file)?);
    settings.helper_time_limit =
        Some(super::time_limit(&limit("validation_time").unwrap_or("60".into()), "s", &file)?);
    settings.output_limit =
        limit("output").map(|amount| super::size(&amount, "MiB", &file)).transpose()?;

    let (ini, plain) = (folder.join("domjudge-problem.ini"), folder.join(".timelimit"));
    let optional = |file: &Path| file.exists().then(|| read_document(file)).transpose();
    let in_ini = optional(&ini)?.and_then(|text| {
        let value = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == "timelimit")?
            .1;
        Some(value.trim().trim_matches(['"', '\'']).to_owned())
    });
    let stated = [(limit("time_limit"), &file), (in_ini, &ini), (optional(&plain)?, &plain)];
    match stated.into_iter().find_map(|(seconds, file)| Some((seconds?, file))) {
        Some((seconds, file)) => {
            settings.time_limit = Some(super::time_limit(seconds.trim(), "s", file)?)
        }
        None => {
            let positive = |value: &Value| value.as_f64().filter(|&number| number > 0.0);
            let multiplier = positive(&limits["time_multiplier"])
                .or(positive(&limits["time_multipliers"]["ac_to_time_limit"]));
            package.time_rule = Some(TimeRule {
                multiplier: multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
                resolution: positive(&limits["time_resolution"]).unwrap_or(1.0),
            });
        }
    }
    Ok(())
}

fn output_validators(folder: &Path) -> Vec<PathBuf> {
    let own_folder = folder.join("output_validator");
    match &entries(&own_folder)[..] {
        [] => programs(&folder.join("output_validators")),
        [inner] if inner.is_dir() => vec![inner.clone()],
        _ => vec![own_folder],
    }
}

fn programs(folder: &Path) -> Vec<PathBuf> {
    let is_program =
        |path: &PathBuf| path.is_dir() || !has_other_extension(&path.to_string_lossy());
    entries(folder).into_iter().filter(is_program).collect()
}

fn read_validators_and_examples(
    package: &mut Package,
    folder: &Path,
    languages: &Languages,
    constants: &[String],
    is_legacy: bool,
) {
    let program = |package: &mut Package, path: &Path| {
        let source = package.optional_program(path, languages)?;
        if uses_constants(&source, constants) {
            package.unverified.push(format!(
                "{}: substituting `constants` is not supported yet",
                path_text(path)
            ));
            return None;
        }
        Some(source)
    };
    for path in ["input_validators", "input_format_validators"]
        .iter()
        .flat_map(|name| programs(&folder.join(name)))
    {
        let validator = program(package, &path);
        package.validators.extend(validator);
    }
    for group in entries(folder.join("submissions")).iter().filter(|path| path.is_dir()) {
        let promise = group.file_name().unwrap_or_default().to_string_lossy();
        let Some(verdicts) = promised(&promise, is_legacy) else {
            package.unverified.push(format!(
                "{}: the verdict that this folder stands for is not supported",
                path_text(group)
            ));
            continue;
        };
        for path in programs(group) {
            let example =
                program(package, &path).map(|source| Example::new(source, &promise, verdicts));
            package.examples.extend(example);
        }
    }
    for name in [
        "submissions/submissions.yaml",
        "data/invalid_input",
        "data/invalid_output",
        "data/valid_output",
    ] {
        if folder.join(name).exists() {
            package.unverified.push(format!("{}: not supported yet", path_text(folder.join(name))));
        }
    }
}

/// The format has no verdict for memory or output: its tools report those as a run-time error.
fn promised(folder: &str, is_legacy: bool) -> Option<Promise> {
    const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];
    Some(match folder {
        "accepted" => (&[], &[]),
        "wrong_answer" => (&[WrongAnswer], &[]),
        "time_limit_exceeded" => (&[TimeLimit], if is_legacy { &[WrongAnswer] } else { &[] }),
        "run_time_error" => (CRASHES, if is_legacy { FAILURES } else { &[] }),
        "rejected" => (FAILURES, &[]),
        "brute_force" => (&[TimeLimit, RuntimeError, MemoryLimit, OutputLimit], &[]),
        _ => return None,
    })
}

fn uses_constants(source: &Source, constants: &[String]) -> bool {
    constants.iter().any(|name| {
        let mentions = |text: String| {
            text.contains(&format!("{{{{{name}}}}}")) || text.contains(&format!("{{{{{name}."))
        };
        source.files.iter().any(|file| read_document(file).is_ok_and(mentions))
    })
}

pub(super) fn read_yaml(file: &Path) -> Result<Value> {
    let text = read_document(file)?;
    if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        return Ok(Value::Null);
    }
    // Otherwise an argument such as `yes` would arrive as `true`.
    let options = serde_saphyr::options! { strict_booleans: true };
    let cause = match serde_saphyr::from_str_with_options(&text, options) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => return Ok(yaml),
        Ok(_) => "expected keys and values".to_owned(),
        Err(error) => error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned(),
    };
    Err(fault_at(file, cause, "fix the YAML"))
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list, or a string split at whitespace.
pub(super) fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(scalar).collect(),
        other => scalar(other).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}
