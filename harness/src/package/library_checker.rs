//! Library Checker's problems: `info.toml`, with the `in/` and `out/` that its script generates.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::expectation::Rule;
use super::{Package, listed_case};
use crate::files::text::read_document;
use crate::files::{entries, natural};
use crate::message::fault_at;
use crate::package::Request;
use crate::settings::{Protocol, parse_toml};
use crate::source::{Grader, Source};
use crate::verdict::Verdict::*;

const FOLDERS: [&str; 5] = ["gen", "grader", "in", "out", "sol"];
const GENERATE: &str = "run the repository's `generate.py -p NAME` first";

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    #[serde(default)]
    solutions: Vec<Solution>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_tle: bool,
    allow_wa: bool,
    allow_re: bool,
    /// It is built with the files in `grader/`.
    function: bool,
}

pub fn is_package(folder: &Path) -> bool {
    read_document(&folder.join("info.toml")).is_ok_and(|text| text.contains("timelimit"))
}

/// The headers that its programs take from the repository's `common/`.
pub fn shared_files(folder: &Path) -> Vec<PathBuf> {
    let common = common_folder(folder).filter(|_| is_package(folder));
    common.into_iter().flat_map(entries).filter(|file| file.is_file()).collect()
}

fn common_folder(folder: &Path) -> Option<PathBuf> {
    let mut near =
        folder.ancestors().take(4).flat_map(|above| [above.join("common"), above.into()]);
    near.find(|near| near.join("testlib.h").is_file()).filter(|common| common != folder)
}

pub fn read(request: &Request) -> Result<Package> {
    let Request { root, folder, languages, .. } = *request;
    let file = folder.join("info.toml");
    let info: Info = parse_toml(&root.read_document(&file)?, &file)?;
    let mut package = Package { folders: FOLDERS.map(String::from).into(), ..Package::default() };
    package.settings.name = info.title;
    package.settings.time_limit =
        Some(crate::package::limits::time_limit(&info.timelimit.to_string(), "s", &file)?);
    package.settings.memory_limit =
        Some(crate::package::limits::memory_limit("1024", "MiB", &file)?);
    package.settings.protocol = Some(Protocol::Testlib);

    for input in entries(folder.join("in"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|own| own == "in"))
    {
        let name = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let answer = folder.join("out").join(format!("{name}.out"));
        package.cases.push(listed_case(name, input, Some(answer), GENERATE));
    }
    if package.cases.is_empty() {
        return Err(fault_at(folder.join("in"), "there are no cases in it", GENERATE));
    }
    package.cases.sort_by(|a, b| natural(&a.name, &b.name));

    let search = [Some(folder.to_owned()), common_folder(folder)].into_iter().flatten();
    let flags: Vec<_> =
        search.map(|folder| format!("-I{}", Path::new(".").join(folder).display())).collect();
    let program = |name: &str| {
        let source = Source::helper(&folder.join(name), languages)
            .ok()
            .filter(|source| source.path.is_file())?;
        Some(Source {
            flags: if source.language.search.is_empty() { Vec::new() } else { flags.clone() },
            ..source
        })
    };
    package.checkers.extend(program("checker.cpp"));
    package.validators.extend(program("verifier.cpp"));
    for solution in [Solution { name: "correct.cpp".into(), ..Solution::default() }]
        .iter()
        .chain(&info.solutions)
    {
        let required: &[_] = match solution.expect.as_deref() {
            Some("WA") => &[WrongAnswer],
            Some("RE") => &[RuntimeError, MemoryLimit],
            Some("TLE") => &[TimeLimit],
            _ => &[],
        };
        let allowed = [
            (solution.allow_tle, TimeLimit),
            (solution.allow_wa, WrongAnswer),
            (solution.allow_re, RuntimeError),
        ];
        let allowed: Vec<_> = allowed
            .into_iter()
            .filter(|(is_allowed, _)| *is_allowed)
            .map(|(_, verdict)| verdict)
            .collect();
        let Some(source) = program(&format!("sol/{}", solution.name)) else { continue };
        let example = package.add_example(
            source,
            solution.expect.as_deref().unwrap_or("AC"),
            vec![Rule::new(required, &allowed)],
        );
        let grader = folder.join("grader");
        example.source.grader =
            solution.function.then(|| Grader { files: entries(&grader), folder: grader });
    }
    Ok(package)
}
