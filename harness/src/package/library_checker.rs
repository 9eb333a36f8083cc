//! Reads a problem from Library Checker's repository.
//!
//! `info.toml` describes the problem. The repository holds no cases: its script `generate.py`
//! writes them to `in/` and `out/`. The checker and the verifier are testlib programs, and take
//! their headers from the repository's `common/`, which is outside the problem's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::audit::Form;
use super::expectation::{FAILURES, Rule};
use super::{Audit, Package, Request, file_name, limits, listed_case, path_inside};
use crate::case::Case;
use crate::files::text::read_document;
use crate::files::{MOST_FILES, entries, natural_order};
use crate::message::fault_at;
use crate::settings::{Protocol, parse_toml};
use crate::source::{Grader, Source};
use crate::verdict::Verdict::{self, *};

const FOLDERS: &[&str] = &["gen", "grader", "in", "out", "sol"];
const MODEL_SOLUTION: &str = "correct.cpp";
const HELP_TO_GENERATE: &str = "run the repository's `generate.py -p NAME` first";
/// How many folders are searched for the shared headers: the problem's own, and those above it.
const LEVELS_SEARCHED: usize = 4;

/// All the keys of `info.toml`.
const INFO_TOML: Form = Form::OpenTable(&[
    ("timelimit", Form::Number),
    ("tests", Form::Each(&Form::Table(&[("name", Form::Text), ("number", Form::Count)]))),
    ("solutions", Form::Read),
    ("checker", Form::Text),
    ("verifier", Form::Text),
    ("title", Form::Harmless),
    ("forum", Form::Harmless),
    // The repository's script writes these into `params.h`, which the programs include.
    ("params", Form::Harmless),
]);

/// The keys of `info.toml` that matter for judging.
#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    /// The time limit in seconds.
    timelimit: f64,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    tests: Vec<Generator>,
    checker: Option<String>,
    verifier: Option<String>,
}

/// A `[[tests]]` table of `info.toml`, which describes one file in `gen/`.
#[derive(Deserialize)]
struct Generator {
    name: PathBuf,
    /// How many cases it makes.
    number: usize,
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
    /// An older way to say that some case must fail.
    wrong: bool,
    #[serde(flatten)]
    unknown_keys: toml::Table,
}

impl Solution {
    /// The rule that the solution's results must meet, or else why there is none.
    fn rule(&self) -> Result<Rule, String> {
        if let Some(key) = self.unknown_keys.keys().next() {
            return Err(format!("info.toml has the unknown key `{key}` for it"));
        }
        let required: &[Verdict] = match self.expect.as_deref() {
            None if self.wrong => FAILURES,
            None | Some("AC") => &[],
            Some("WA") => &[WrongAnswer],
            Some("RE") => &[RuntimeError, MemoryLimit],
            Some("TLE") => &[TimeLimit],
            Some(other) => return Err(format!("its expected verdict `{other}` is not known")),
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
        Ok(Rule::new(required, &allowed))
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
pub fn read(request: &Request, audit: &Audit) -> Result<Package> {
    let Request { root, folder, languages, .. } = *request;
    let file = folder.join("info.toml");
    let text = root.read_document(&file)?;
    audit.check(&file, &parse_toml(&text, &file)?, &INFO_TOML)?;
    let info: Info = parse_toml(&text, &file)?;

    let mut package = Package::with_folders(FOLDERS);
    let settings = &mut package.settings;
    settings.name = info.title.clone();
    settings.time_limit = Some(limits::time_limit(&info.timelimit.to_string(), "s", &file)?);
    settings.memory_limit = Some(limits::memory_limit("1024", "MiB", &file)?);
    settings.protocol = Some(Protocol::Testlib);
    package.cases = read_cases(folder, &info.tests)?;

    let flags = include_flags(folder);
    let checker = path_inside(folder, info.checker.as_deref().unwrap_or("checker.cpp"), &file)?;
    if !checker.is_file() {
        return Err(fault_at(checker, "the problem's checker is missing", "copy it there"));
    }
    package.checkers.push(with_flags(package.required_program(&checker, languages)?, &flags));
    let verifier = path_inside(folder, info.verifier.as_deref().unwrap_or("verifier.cpp"), &file)?;
    if let Some(source) = package.optional_program(&verifier, languages) {
        package.validators.push(with_flags(source, &flags));
    }
    read_solutions(&mut package, request, info.solutions, &flags)?;
    Ok(package)
}

fn read_solutions(
    package: &mut Package,
    request: &Request,
    mut solutions: Vec<Solution>,
    flags: &[String],
) -> Result<()> {
    let Request { folder, languages, .. } = *request;
    // Every problem has the model solution `correct.cpp`, which `info.toml` need not list.
    if solutions.iter().all(|solution| solution.name != MODEL_SOLUTION) {
        solutions.insert(0, Solution { name: MODEL_SOLUTION.into(), ..Solution::default() });
    }
    for solution in &solutions {
        let path = path_inside(&folder.join("sol"), &solution.name, &folder.join("info.toml"))?;
        let rule = match solution.rule() {
            Ok(rule) => rule,
            Err(reason) => {
                package.skip_example(&path, reason);
                continue;
            }
        };
        let Some(source) = package.optional_solution(&path, languages) else { continue };
        let usual_name = if solution.wrong { "wrong" } else { "AC" };
        let expectation = solution.expect.as_deref().unwrap_or(usual_name);
        let example = package.add_example(with_flags(source, flags), expectation, vec![rule]);
        if solution.function {
            let folder = folder.join("grader");
            let files = entries(&folder);
            example.source.grader = Some(Grader::of_files(folder, files));
        }
    }
    for file in entries(folder.join("sol")) {
        let is_listed = solutions.iter().any(|solution| solution.name == file_name(&file));
        if !is_listed && languages.of(&file).is_some() {
            package.skip_example(&file, "info.toml does not list it");
        }
    }
    Ok(())
}

/// Pairs each `in/NAME.in` with `out/NAME.out`. A case that one of the `generators` should have made
/// is listed too, so that it is reported as missing.
fn read_cases(folder: &Path, generators: &[Generator]) -> Result<Vec<Case>> {
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut names = BTreeSet::new();
    for input in entries(folder.join("in")) {
        if input.extension().is_some_and(|extension| extension == "in") {
            names.insert(stem(&input));
        }
    }
    if names.is_empty() {
        return Err(fault_at(folder.join("in"), "there are no cases in it", HELP_TO_GENERATE));
    }
    for Generator { name, number } in generators {
        let room = MOST_FILES.saturating_sub(names.len());
        names.extend((0..*number).take(room).map(|index| format!("{}_{index:02}", stem(name))));
    }

    let mut cases = Vec::new();
    for name in names {
        let input = folder.join("in").join(format!("{name}.in"));
        let answer = folder.join("out").join(format!("{name}.out"));
        cases.push(listed_case(name, input, Some(answer), HELP_TO_GENERATE));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Finds the nearest folder that has `testlib.h`. Returns `None` if there is none, or if it is the
/// problem's own folder. A problem that is a link has the headers above the link's target.
fn common_folder(folder: &Path) -> Option<PathBuf> {
    let search = |start: &Path| {
        let levels = start.ancestors().take(LEVELS_SEARCHED);
        let mut candidates = levels.flat_map(|level| [level.join("common"), level.to_owned()]);
        candidates.find(|candidate| candidate.join("testlib.h").is_file())
    };
    let common = search(folder).or_else(|| search(&dunce::canonicalize(folder).ok()?))?;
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

/// Gives one of the problem's programs the flags that find its headers, if its language has any.
fn with_flags(mut source: Source, include_flags: &[String]) -> Source {
    if !source.language.search.is_empty() {
        source.flags = include_flags.to_vec();
    }
    source
}
