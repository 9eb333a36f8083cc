//! The Kattis/ICPC format: legacy, 2023-07 and 2025-09. Packages mix the versions' file names, so
//! either is accepted.

mod data;
mod groups;
mod submissions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::limits::NO_TIME_LIMIT;
use super::yaml::{self, scalar, words};
use super::{LanguageGrader, Package, TimeRule, unsupported};
use crate::files::Root;
use crate::files::{Listing, entries, has_other_extension};
use crate::message::{fault_at, path_text};
use crate::package::Request;
use crate::settings::{Languages, Passes, Protocol};
use crate::source::{Constants, Grader, Source};

const TRAITS: [&str; 8] = [
    "pass-fail",
    "default",
    "custom",
    "interactive",
    "scoring",
    "score",
    "multi-pass",
    "submit-answer",
];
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

/// What `problem.yaml` says of how the problem is judged.
struct Kind {
    is_legacy: bool,
    /// The words of `type` and `validation`.
    traits: Vec<String>,
    /// Lower scores are better.
    minimises: bool,
}

impl Kind {
    fn is(&self, name: &str) -> bool {
        self.traits.iter().any(|word| word == name)
    }

    fn has_points(&self) -> bool {
        self.is("scoring") || self.is("score")
    }
}

pub fn is_package(folder: &std::path::Path) -> bool {
    folder.join("problem.yaml").exists()
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, own, languages, .. } = *request;
    let file = folder.join("problem.yaml");
    let yaml = yaml::read(root, &file)?;
    let is_legacy = match &*scalar(&yaml["problem_format_version"]).unwrap_or_default() {
        "" | "legacy" | "legacy-icpc" => true,
        "2023-07-draft" | "2023-07" | "2025-09" => false,
        other => return Err(unsupported(&file, &format!("format version `{}`", other))),
    };
    let traits = [words(&yaml["type"]), words(&yaml["validation"])].concat();
    if let Some(unknown) = traits.iter().find(|word| !TRAITS.contains(&word.as_str())) {
        return Err(unsupported(&file, &format!("`{unknown}`")));
    }
    let minimises =
        [&yaml["grading"], &yaml["scoring"]].iter().any(|table| table["objective"] == "min");
    let kind = Kind { is_legacy, traits, minimises };

    let mut package = Package {
        folders: FOLDERS.iter().map(|&name| name.into()).collect(),
        constants: constants(&yaml["constants"]),
        graders: included_files(folder)?,
        ..Package::default()
    };
    read_limits(root, &mut package, folder, &yaml["limits"], is_legacy)?;
    if kind.is("submit-answer") {
        package.settings.time_limit = Some(NO_TIME_LIMIT);
    }
    if own.time_limit.is_some() || kind.is("submit-answer") {
        package.time_rule = None;
    }
    package.settings.name = scalar(&yaml["name"]).or_else(|| scalar(&yaml["name"]["en"]));
    package.settings.protocol = Some(Protocol::Kattis);
    let passes = yaml["limits"]["validation_passes"].as_u64().unwrap_or(2).min(10_000) as usize;
    package.settings.passes = Some(Passes::AsAsked(if kind.is("multi-pass") { passes } else { 1 }));

    let is_custom = ["custom", "interactive", "multi-pass"].iter().any(|name| kind.is(name));
    if is_custom || !is_legacy {
        let validators = output_validators(folder);
        package.checkers = validators
            .iter()
            .map(|path| package.required_program(path, languages))
            .collect::<Result<_>>()?;
    }
    if is_custom && package.checkers.is_empty() {
        return Err(fault_at(
            &file,
            "calls for an output validator, but there is none",
            "put it in output_validator/",
        ));
    }
    let custom_grader = programs(&folder.join("graders")).into_iter().next();
    package.custom_grader =
        custom_grader.map(|path| package.required_program(&path, languages)).transpose()?;
    if !entries(folder.join("static_validator")).is_empty() {
        package.warnings.push(format!(
            "{}: not run, so neither its verdict nor its points count here",
            path_text(folder.join("static_validator"))
        ));
    }

    data::read(
        &mut package,
        &folder.join("data"),
        &kind,
        &words(&yaml["validator_flags"]),
        request,
    )?;
    if kind.is("interactive") {
        package.interactor = package.checkers.drain(..).next();
    }
    read_input_validators(&mut package, folder, languages);
    submissions::read(&mut package, &folder.join("submissions"), &kind, request)?;
    Ok(package)
}

fn read_limits(
    root: &Root,
    package: &mut Package,
    folder: &Path,
    limits: &Value,
    is_legacy: bool,
) -> Result<()> {
    let file = folder.join("problem.yaml");
    let limit = |key: &str| scalar(&limits[key]);
    let settings = &mut package.settings;
    settings.memory_limit = Some(crate::package::limits::memory_limit(
        &limit("memory").unwrap_or("2048".into()),
        "MiB",
        &file,
    )?);
    settings.helper_time_limit = Some(crate::package::limits::time_limit(
        &limit("validation_time").unwrap_or("60".into()),
        "s",
        &file,
    )?);
    settings.output_limit = limit("output")
        .map(|amount| crate::package::limits::size(&amount, "MiB", &file))
        .transpose()?;

    let (ini, plain) = (folder.join("domjudge-problem.ini"), folder.join(".timelimit"));
    let optional = |file: &Path| file.exists().then(|| root.read_document(file)).transpose();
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
            settings.time_limit =
                Some(crate::package::limits::time_limit(seconds.trim(), "s", file)?)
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

fn read_input_validators(package: &mut Package, folder: &Path, languages: &Languages) {
    let folders = ["input_validators", "input_format_validators"];
    for path in folders.iter().flat_map(|name| programs(&folder.join(name))) {
        if path.extension().is_none_or(|extension| extension != "ctd") {
            let validator = package.optional_program(&path, languages);
            package.validators.extend(validator);
            continue;
        }
        let mut tools =
            ["checktestdata", "pyctd"].into_iter().filter_map(|name| languages.named(name).ok());
        match tools.find(|tool| tool.missing_tool().is_none()) {
            Some(tool) => {
                let source = Source::solution(path, tool.clone());
                package.validators.push(package.with_constants(source));
            }
            None => package.unverified.push(format!(
                "{}: neither `checktestdata` nor `pyctd` is installed",
                path_text(path)
            )),
        }
    }
}

/// Each is a value, or a table of `value` and its variants.
fn constants(yaml: &Value) -> Constants {
    let mut all = BTreeMap::new();
    for (name, value) in yaml.as_object().into_iter().flatten() {
        let plain = scalar(value).or_else(|| scalar(&value["value"]));
        all.extend(plain.iter().flat_map(|plain| {
            [name.clone(), format!("{name}.value")].map(|name| (name, plain.clone()))
        }));
        let variants = value.as_object().into_iter().flatten();
        all.extend(
            variants
                .filter_map(|(variant, value)| Some((format!("{name}.{variant}"), scalar(value)?))),
        );
    }
    Constants(all)
}

/// What `include/` has for each language.
fn included_files(folder: &Path) -> Result<Vec<LanguageGrader>> {
    let grader = |folder: PathBuf| {
        let mut files: Vec<_> =
            Listing::of(&folder, |_| false)?.files.into_iter().map(|file| file.path).collect();
        files.sort();
        Ok(LanguageGrader { language: super::file_name(&folder), grader: Grader { folder, files } })
    };
    entries(folder.join("include")).into_iter().filter(|path| path.is_dir()).map(grader).collect()
}
