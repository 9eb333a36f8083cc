//! Reads a problem from Library Checker's repository.
//!
//! `info.toml` describes the problem. The repository holds no cases: its script `generate.py`
//! writes them to `in/` and `out/`. The checker and the verifier are testlib programs, and take
//! their headers from the repository's `common/`, which is outside the problem's folder.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::expectation::Rule;
use super::{Package, Request, limits, listed_case};
use crate::case::Case;
use crate::files::text::read_document;
use crate::files::{entries, natural_order};
use crate::message::fault_at;
use crate::settings::{Languages, Protocol, parse_toml};
use crate::source::{Grader, Source};
use crate::verdict::Verdict::{self, *};

const FOLDERS: &[&str] = &["gen", "grader", "in", "out", "sol"];
const HELP_TO_GENERATE: &str = "run the repository's `generate.py -p NAME` first";
/// How many folders are searched for the shared headers: the problem's own, and those above it.
const LEVELS_SEARCHED: usize = 4;

/// The keys of `info.toml` that matter for judging.
#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    /// The time limit in seconds.
    timelimit: f64,
    #[serde(default)]
    solutions: Vec<Solution>,
}

/// A `[[solutions]]` table of `info.toml`, which describes one file in `sol/`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    /// The verdict that some case must get: `WA`, `RE` or `TLE`.
    expect: Option<String>,
    allow_tle: bool,
    allow_wa: bool,
    allow_re: bool,
    /// Whether the solution is only a function, to be built with the files in `grader/`.
    function: bool,
}

impl Solution {
    /// The rule that the solution's results must meet.
    fn rule(&self) -> Rule {
        let required: &[Verdict] = match self.expect.as_deref() {
            Some("WA") => &[WrongAnswer],
            Some("RE") => &[RuntimeError, MemoryLimit],
            Some("TLE") => &[TimeLimit],
            _ => &[],
        };
        let mut allowed = Vec::new();
        if self.allow_tle {
            allowed.push(TimeLimit);
        }
        if self.allow_wa {
            allowed.push(WrongAnswer);
        }
        if self.allow_re {
            allowed.push(RuntimeError);
        }
        Rule::new(required, &allowed)
    }
}

/// Whether `folder` holds a Library Checker problem. The name `info.toml` alone is too common to
/// tell, so the file must also mention the time limit.
pub fn is_package(folder: &Path) -> bool {
    read_document(&folder.join("info.toml")).is_ok_and(|text| text.contains("timelimit"))
}

/// Lists the headers in the repository's `common/`, which an import has to copy along with the
/// problem. The list is empty if `folder` is no Library Checker problem.
pub fn shared_files(folder: &Path) -> Vec<PathBuf> {
    let Some(common) = common_folder(folder) else {
        return Vec::new();
    };
    if !is_package(folder) {
        return Vec::new();
    }
    entries(common).into_iter().filter(|path| path.is_file()).collect()
}

/// Reads a Library Checker problem whose cases have been generated.
pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, languages, .. } = *request;
    let file = folder.join("info.toml");
    let info: Info = parse_toml(&root.read_document(&file)?, &file)?;

    let mut package = Package::with_folders(FOLDERS);
    let settings = &mut package.settings;
    settings.name = info.title;
    settings.time_limit = Some(limits::time_limit(&info.timelimit.to_string(), "s", &file)?);
    settings.memory_limit = Some(limits::memory_limit("1024", "MiB", &file)?);
    settings.protocol = Some(Protocol::Testlib);
    package.cases = read_cases(folder)?;

    let flags = include_flags(folder);
    let load = |name: &str| program(&folder.join(name), &flags, languages);
    package.checkers.extend(load("checker.cpp"));
    package.validators.extend(load("verifier.cpp"));

    // Every problem has the model solution `correct.cpp`, which `info.toml` does not list.
    let mut solutions = info.solutions;
    solutions.insert(0, Solution { name: "correct.cpp".into(), ..Solution::default() });
    for solution in solutions {
        let Some(source) = load(&format!("sol/{}", solution.name)) else { continue };
        let expectation = solution.expect.as_deref().unwrap_or("AC");
        let example = package.add_example(source, expectation, vec![solution.rule()]);
        if solution.function {
            let folder = folder.join("grader");
            let files = entries(&folder);
            example.source.grader = Some(Grader::of_files(folder, files));
        }
    }
    Ok(package)
}

/// Pairs each `in/NAME.in` with `out/NAME.out`.
fn read_cases(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for input in entries(folder.join("in")) {
        if input.extension().is_none_or(|extension| extension != "in") {
            continue;
        }
        let name = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let answer = folder.join("out").join(format!("{name}.out"));
        cases.push(listed_case(name, input, Some(answer), HELP_TO_GENERATE));
    }
    if cases.is_empty() {
        return Err(fault_at(folder.join("in"), "there are no cases in it", HELP_TO_GENERATE));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Finds the nearest folder that has `testlib.h`. Returns `None` if there is none, or if it is the
/// problem's own folder.
fn common_folder(folder: &Path) -> Option<PathBuf> {
    let levels = folder.ancestors().take(LEVELS_SEARCHED);
    let mut candidates = levels.flat_map(|level| [level.join("common"), level.to_owned()]);
    let common = candidates.find(|candidate| candidate.join("testlib.h").is_file())?;
    (common != folder).then_some(common)
}

/// The compiler's flags for finding the problem's own headers and the shared ones.
fn include_flags(folder: &Path) -> Vec<String> {
    let flag = |folder: &Path| format!("-I{}", Path::new(".").join(folder).display());
    let mut flags = vec![flag(folder)];
    if let Some(common) = common_folder(folder) {
        flags.push(flag(&common));
    }
    flags
}

/// Loads one of the problem's programs. Returns `None` if it is absent or in no known language.
fn program(path: &Path, include_flags: &[String], languages: &Languages) -> Option<Source> {
    let mut source = Source::helper(path, languages).ok()?;
    if !source.path.is_file() {
        return None;
    }
    let searches_for_headers = !source.language.search.is_empty();
    if searches_for_headers {
        source.flags = include_flags.to_vec();
    }
    Some(source)
}
