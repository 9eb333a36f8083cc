//! Tasks in the format that CMS loads, and task-maker builds: `task.yaml`, `input/` and `output/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::expectation::Rule;
use super::limits::NO_TIME_LIMIT;
use super::yaml::{self, is_true, items, number, scalar};
use super::{LanguageGrader, Package, listed_case, unsupported};
use crate::compare::Mode;
use crate::files::Root;
use crate::files::{MOST_FILES, entries};
use crate::message::{fault_at, path_text};
use crate::package::Request;
use crate::scoring::{Grading, Group, Member};
use crate::settings::{FileName, Layer, Protocol};
use crate::source::{Grader, Source};

const FOLDERS: [&str; 9] =
    ["att", "check", "cor", "gen", "input", "output", "sol", "statement", "testo"];

pub fn is_package(folder: &Path) -> bool {
    folder.join("task.yaml").is_file()
        && ["input", "gen"].iter().any(|name| folder.join(name).is_dir())
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, languages, .. } = *request;
    let file = folder.join("task.yaml");
    let yaml = yaml::read(root, &file)?;
    // Older tasks have their keys in Italian.
    let key = |names: &[&str]| names.iter().find_map(|name| scalar(&yaml[name]));
    let mut package = Package { folders: FOLDERS.map(String::from).into(), ..Package::default() };
    let is_output_only = is_true(&yaml["output_only"]);
    let named_file = |key, default: &str| {
        let name = yaml
            .get(key)
            .map_or(Some(default.into()), scalar)
            .filter(|name| !name.is_empty() && !is_output_only);
        name.map(FileName::try_from).transpose().with_context(|| path_text(&file))
    };
    package.settings = Layer {
        name: key(&["title", "nome"]),
        time_limit: match key(&["time_limit", "timeout"]) {
            _ if is_output_only => Some(NO_TIME_LIMIT),
            seconds => seconds
                .map(|seconds| crate::package::limits::time_limit(&seconds, "s", &file))
                .transpose()?,
        },
        memory_limit: key(&["memory_limit", "memlimit"])
            .map(|size| crate::package::limits::memory_limit(&size, "MiB", &file))
            .transpose()?,
        compare: Some(Mode::Tokens),
        input_file: named_file("infile", "input.txt")?,
        output_file: named_file("outfile", "output.txt")?,
        ..Layer::default()
    };

    let programs: Vec<_> =
        ["check", "cor", "sol"].iter().flat_map(|name| entries(folder.join(name))).collect();
    let named = |stems: &'static [&str]| {
        programs.iter().filter(|file| {
            stems.iter().any(|stem| file.file_stem().is_some_and(|own| own == *stem))
        })
    };
    if let Some(manager) = named(&["manager"]).next() {
        return Err(unsupported(manager, "a communication task's manager"));
    }
    if let Some(any) = named(&["checker", "correttore"]).next() {
        let source =
            named(&["checker", "correttore"]).find_map(|file| Source::helper(file, languages).ok());
        package.checkers.push(
            source.ok_or_else(|| fault_at(any, "its source is missing", "put that beside it"))?,
        );
        package.settings.protocol = Some(Protocol::Cms);
    }
    for file in named(&["grader"]) {
        let language =
            languages.of(file).map_or("", |language| &language.name).replace("python", "python3");
        package.graders.push(LanguageGrader {
            language,
            grader: Grader { folder: folder.join("sol"), files: vec![file.clone()] },
        });
    }
    for file in named(&["solution", "soluzione"]) {
        if let Some(source) = package.optional_program(file, languages) {
            package.add_example(source, "solution", vec![Rule::new(&[], &[])]);
        }
    }

    let path = |role: &str, index: usize| folder.join(role).join(format!("{role}{index}.txt"));
    let present = (0..).take_while(|&index| path("input", index).exists()).count();
    let count =
        present.max(yaml["n_input"].as_u64().unwrap_or(0).min(MOST_FILES as u64) as usize).max(1);
    let case = |index: usize| {
        listed_case(
            index.to_string(),
            path("input", index),
            Some(path("output", index)),
            "generate the task's files first, as with task-maker",
        )
    };
    package.cases = (0..count).map(case).collect();
    package.grading =
        Some(Grading { root: groups(root, &mut package, folder, &yaml)?, has_points: true });
    Ok(package)
}

fn groups(root: &Root, package: &mut Package, folder: &Path, yaml: &Value) -> Result<Group> {
    let (file, names) =
        (folder.join("task.yaml"), package.cases.iter().map(|case| case.name.clone()));
    let (kind, parameters) =
        (yaml["score_type"].as_str().unwrap_or("GroupMin"), &yaml["score_type_parameters"]);
    let mut sizes = Vec::new();
    for subtask in items(parameters) {
        let size = number(&subtask[0]).zip(subtask[1].as_u64().map(|count| count as usize));
        sizes.push(
            size.ok_or_else(|| unsupported(&file, "choosing a subtask's cases by a pattern"))?,
        );
    }
    match kind {
        "GroupMin" | "Sum" => {}
        "GroupMul" => package.warnings.push(format!(
            "{}: a subtask gets its lowest case score here, not their product",
            path_text(&file)
        )),
        other => return Err(unsupported(&file, &format!("the score type `{other}`"))),
    }
    if sizes.is_empty() && kind != "Sum" {
        sizes = subtasks_in(root, folder.join("gen/GEN"))?;
    }
    if sizes.is_empty() {
        let total = number(parameters)
            .map(|each| each * names.len() as f64)
            .or(number(&yaml["total_value"]));
        return Ok(Group::shared("", total.unwrap_or(100.0), names.collect()));
    }
    if sizes.iter().map(|(_, count)| count).sum::<usize>() != names.len() {
        let cause = format!("its subtasks do not add up to its {} cases", names.len());
        return Err(fault_at(&file, cause, "generate the task's files again"));
    }
    let mut names = names;
    let subtask = |(number, (points, count))| {
        Member::Group(Group::subtask(
            &format!("subtask{number}"),
            points,
            names.by_ref().take(count),
        ))
    };
    Ok(Group::of("", (1..).zip(sizes).map(subtask)))
}

/// The points and the number of cases of each. `#ST: 20` starts one, and a line or a `#COPY:` is a case.
fn subtasks_in(root: &Root, file: PathBuf) -> Result<Vec<(f64, usize)>> {
    let (text, mut subtasks) =
        (if file.exists() { root.read_document(&file)? } else { String::new() }, Vec::new());
    let mut has_any = false;
    for line in text.lines() {
        let (case, comment) =
            line.split_once('#').map_or((line, ""), |(case, comment)| (case, comment.trim()));
        if let Some(points) =
            comment.strip_prefix("ST:").and_then(|points| points.trim().parse().ok())
        {
            subtasks.push((points, 0));
            has_any = true;
        } else if !case.trim().is_empty() || comment.starts_with("COPY:") {
            match subtasks.last_mut() {
                Some((_, count)) => *count += 1,
                None => subtasks.push((0.0, 1)),
            }
        }
    }
    Ok(if has_any { subtasks } else { Vec::new() })
}
