//! DMOJ's problems: `init.yml`, with the data beside it or in an archive.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::limits::size;
use super::yaml::{self, items, number, scalar, words};
use super::{LanguageGrader, Package, listed_case, path_inside, unsupported};
use crate::cache::{Cache, Digest, Slot};
use crate::case::{Case, CaseOptions};
use crate::compare::{Mode, Tolerance};
use crate::files::archive::Archive;
use crate::files::entries;
use crate::message::{At, path_text};
use crate::package::Request;
use crate::scoring::{Grading, Group, Member, ScoreScale};
use crate::settings::{Languages, Protocol, ToleranceSetting};
use crate::source::{Grader, Source};
use crate::sys::Stamp;

/// With one of these anywhere, no verdict of ours would be DMOJ's.
const UNSUPPORTED: [&str; 6] =
    ["custom_judge", "generator", "generator_args", "communication", "file_io", "symlinks"];
const OF_WHOLE_PROBLEM: [&str; 3] = ["checker", "interactive", "output_limit_length"];

pub fn is_package(folder: &Path) -> bool {
    folder.join("init.yml").is_file()
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, own, languages, .. } = *request;
    let file = folder.join("init.yml");
    let yaml = yaml::read(root, &file)?;
    let listed = [items(&yaml["pretest_test_cases"]), items(&yaml["test_cases"])].concat();
    let within = || listed.iter().flat_map(|entry| items(&entry["batched"]).iter().chain([entry]));
    if let Some(key) =
        UNSUPPORTED.iter().find(|key| within().chain([&yaml]).any(|entry| !entry[key].is_null()))
    {
        return Err(unsupported(&file, &format!("`{key}`")));
    }
    if let Some(key) = OF_WHOLE_PROBLEM
        .iter()
        .find(|key| within().any(|entry| !entry[key].is_null() && entry[key] != yaml[key]))
    {
        return Err(unsupported(&file, &format!("a `{key}` for only some cases")));
    }
    let mut package = Package::default();
    if own.time_limit.is_none() {
        package.warnings.push(format!("{}: DMOJ keeps the limits on its site; set `time_limit` and `memory_limit` in problem.toml", path_text(&file)));
    }
    read_programs(&mut package, folder, &yaml, languages)?;
    package.settings.output_limit =
        scalar(&yaml["output_limit_length"]).map(|bytes| size(&bytes, "b", &file)).transpose()?;

    let archive =
        scalar(&yaml["archive"]).map(|name| path_inside(folder, &name, &file)).transpose()?;
    let unpacked = archive
        .filter(|archive| archive.exists())
        .map(|archive| unpacked(request, &archive))
        .transpose()?;
    if listed.is_empty() {
        package.warnings.extend(yaml.get("test_cases").map(|_| {
            format!(
                "{}: the cases are paired by their names, and their points do not count",
                path_text(&file)
            )
        }));
        package.unlisted_cases = unpacked;
        return Ok(package);
    }
    let gives_points = package.settings.protocol == Some(Protocol::Testlib);
    let pretests = items(&yaml["pretest_test_cases"]).len();
    let (mut groups, mut batches) = (Vec::new(), 0);
    for (index, entry) in listed.iter().enumerate() {
        let points = number(&entry["points"]).or(number(&yaml["points"]));
        let points = points.filter(|_| index >= pretests).unwrap_or(0.0);
        let mut add = |case: &Value| {
            let name =
                |key: &str| [case, entry, &yaml].iter().find_map(|table| scalar(&table[key]));
            let path = |name: &str| {
                let beside = path_inside(folder, name, &file)?;
                let data = unpacked.as_ref().filter(|_| !beside.exists());
                anyhow::Ok(data.map_or(beside, |data| data.join(name)))
            };
            let input = name("in").ok_or_else(|| unsupported(&file, "a case with no `in`"))?;
            let mut case = listed_case(
                input.strip_suffix(".in").unwrap_or(&input).to_owned(),
                path(&input)?,
                name("out").as_deref().map(path).transpose()?,
                "put the problem's archive beside init.yml",
            );
            if gives_points {
                case.options = Arc::new(CaseOptions {
                    scale: ScoreScale::OutOf(points),
                    ..CaseOptions::default()
                });
            }
            anyhow::Ok(add_once(&mut package.cases, case))
        };
        groups.push(match entry["batched"].as_array() {
            None => Group::subtask("", points, [add(entry)?]),
            Some(cases) => {
                batches += 1;
                let cases = cases.iter().map(add).collect::<Result<Vec<_>>>()?;
                let needs = words(&entry["dependencies"])
                    .iter()
                    .map(|number| format!("batch{number}"))
                    .collect();
                Group { needs, ..Group::subtask(&format!("batch{batches}"), points, cases) }
            }
        });
        groups[index].max = Some(points);
    }
    stop_after_failures_without_points(&mut groups);
    let root = Group::of("", groups.into_iter().map(Member::Group));
    package.grading = Some(Grading { root, has_points: true });
    Ok(package)
}

/// Gives the name under which it is listed. One input may be there with several answers.
fn add_once(cases: &mut Vec<Case>, mut case: Case) -> String {
    let with_its_input = || cases.iter().filter(|known| known.input == case.input);
    if let Some(same) = with_its_input()
        .find(|known| known.answer == case.answer && known.options.scale == case.options.scale)
    {
        return same.name.clone();
    }
    let (stem, mut uses) = (case.name.clone(), 1);
    while cases.iter().any(|known| known.name == case.name) {
        uses += 1;
        case.name = format!("{stem}~{uses}");
    }
    let name = case.name.clone();
    cases.push(case);
    name
}

/// DMOJ judges nothing after a failure in a case or a batch that is worth no points.
fn stop_after_failures_without_points(groups: &mut [Group]) {
    let is_free = |group: &Group| group.max == Some(0.0);
    let end = groups.iter().rposition(|group| !is_free(group)).map_or(0, |last| last + 1);
    let mut gate = None;
    for (index, group) in groups[..end].iter_mut().enumerate() {
        group.needs.extend(gate.clone());
        if is_free(group) {
            if group.name.is_empty() {
                group.name = format!("case{}", index + 1);
            }
            gate = Some(group.name.clone());
        }
    }
}

fn read_programs(
    package: &mut Package,
    folder: &Path,
    yaml: &Value,
    languages: &Languages,
) -> Result<()> {
    let file = folder.join("init.yml");
    let (settings, checker) = (&mut package.settings, &yaml["checker"]);
    let mut program = |table: &Value, kinds: &[&str]| {
        let kind = table["type"].as_str().unwrap_or("default");
        if !kinds.contains(&kind) {
            return Err(unsupported(&file, &format!("a program of the type `{kind}`")));
        }
        settings.protocol = Some(if kind == "cms" { Protocol::Cms } else { Protocol::Testlib });
        let files = words(&table["files"]);
        let main = files
            .iter()
            .find(|name| languages.of(name.as_ref()).is_some())
            .map_or("", String::as_str);
        Source::helper(&path_inside(folder, main, &file)?, languages)
    };
    if !yaml["interactive"].is_null() {
        package.interactor = Some(program(&yaml["interactive"], &["testlib"])?);
    }
    let name = scalar(checker).or_else(|| scalar(&checker["name"])).unwrap_or("standard".into());
    let error = 10_f64.powf(-number(&checker["args"]["precision"]).unwrap_or(6.0));
    let kind = checker["args"]["error_mode"].as_str().unwrap_or(&name);
    let (mode, tolerance) = match (&*name, kind) {
        ("standard", _) => (Mode::Tokens, None),
        ("floats" | "floatsabs", "absolute" | "floatsabs") => {
            (Mode::Tokens, Some(Tolerance { absolute: error, relative: 0.0 }))
        }
        ("floats" | "floatsrel", "relative" | "floatsrel") => {
            (Mode::Tokens, Some(Tolerance { absolute: 0.0, relative: error }))
        }
        ("floats", _) => (Mode::Tokens, Some(Tolerance::either(error))),
        ("identical", _) => (Mode::Exact, None),
        ("rstripped", _) => (Mode::Lines, None),
        ("sorted", _) if checker["args"]["split_on"] == "whitespace" => {
            return Err(unsupported(&file, "`split_on: whitespace`"));
        }
        ("sorted", _) => (Mode::UnorderedRows, None),
        ("bridged", _) => {
            package.checkers.push(program(&checker["args"], &["default", "testlib", "cms"])?);
            (Mode::Tokens, None)
        }
        _ => return Err(unsupported(&file, &format!("the checker `{name}`"))),
    };
    (settings.compare, settings.tolerance) = (Some(mode), Some(ToleranceSetting(tolerance)));
    if let Some(entry) = scalar(&yaml["signature_grader"]["entry"]) {
        let grader =
            Grader { folder: folder.into(), files: vec![path_inside(folder, &entry, &file)?] };
        package.graders.extend(
            ["c", "cpp"].map(|language| LanguageGrader {
                language: language.into(),
                grader: grader.clone(),
            }),
        );
    }
    Ok(())
}

/// The folder in the cache that holds an archive's files.
fn unpacked(request: &Request, archive: &Path) -> Result<PathBuf> {
    // Opening the cache marks it as made here. Whoever opens one without that mark empties it.
    let _cache = Cache::open(request.root)?;
    let slot = Slot::of(request.root, archive);
    let folder =
        slot.path("unpacked").join(Digest::of(&Stamp::of(archive).at(archive)?).to_string());
    if !folder.exists() {
        slot.save("archive", &()).at(&folder)?;
        entries(slot.path("unpacked")).iter().for_each(|stale| _ = fs::remove_dir_all(stale));
        // Another run may be looking, so the folder appears only once it is whole.
        let draft = tempfile::tempdir_in(slot.path("")).at(&folder)?;
        Archive::open(archive)?
            .unpack(draft.path(), request.cancel)
            .with_context(|| path_text(archive))?;
        let moved = fs::create_dir_all(slot.path("unpacked"))
            .and_then(|()| fs::rename(draft.path(), &folder));
        moved.or_else(|error| folder.exists().then_some(()).ok_or(error)).at(&folder)?;
    }
    Ok(folder)
}
