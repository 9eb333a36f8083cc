//! The family of a language of which nothing is known beyond its row in the language table.

use std::ffi::OsStr;

use super::{Editions, Family, InputFinder, Layout, Linker, ShortCuts, c, rust};
use crate::compile::inputs::libraries::{self, ModuleSearch};
use crate::compile::inputs::{BuildFacts, Inputs, mentions};
use crate::compile::paths;
use crate::process::environment;

/// These variables are named like search paths for modules, but are none.
const OTHER_PATH_VARIABLES: [&str; 4] = ["PATH", "LD_LIBRARY_PATH", "MANPATH", "INFOPATH"];

pub const FAMILY: Family = Family {
    local_flags: &[],
    judge_environment: &[],
    backtrace_environment: &[],
    stderr_boilerplate: None,
    // A language that the user has added may well be built by one of these compilers.
    report_readers: &[rust::REPORT_READERS, c::REPORT_READERS],
    advice: |_, _| None,
    linker: &Generic,
    layout: &Generic,
    inputs: &Generic,
    short_cuts: &Generic,
    editions: &Generic,
};

struct Generic;

impl Linker for Generic {}
impl Layout for Generic {}
impl ShortCuts for Generic {}
impl Editions for Generic {}

impl InputFinder for Generic {
    /// Unless the compiler has listed what it read, this looks for modules in the folders that the
    /// commands name, and in those of every variable that is named like a search path.
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        if !facts.listed.is_empty() {
            return;
        }
        let mut folders: Vec<_> = facts.named_folders().collect();
        for name in environment::inherited().keys().filter(|name| is_search_path(name)) {
            folders.extend(paths::in_variable(facts.root(), name));
        }
        // A lone `/` in a command is no folder of modules.
        folders.retain(|folder| folder.parent().is_some());
        let search = ModuleSearch::new(facts.root(), facts.language(), folders);
        search.run(&facts.recipe.contents, inputs);
    }
}

fn is_search_path(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    (name.ends_with("PATH") || name.ends_with("LIB")) && !OTHER_PATH_VARIABLES.contains(&&*name)
}

/// Guesses what a grader calls the solution. The first guess is the unit or module that the
/// solution declares, as in Pascal and Haskell. The others are what the grader loads from `./`.
pub fn names_for_solution(solution: &[u8], grader: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for line in String::from_utf8_lossy(solution).lines() {
        if let ["unit" | "module", name, ..] = libraries::words(line)[..] {
            names.push(name.to_owned());
            break;
        }
    }
    for literal in mentions::literals(grader) {
        if let Some(file) = literal.strip_prefix("./") {
            let stem = file.split('.').next().unwrap_or(file);
            names.push(stem.to_owned());
        }
    }
    names
}
