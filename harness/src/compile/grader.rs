//! Builds a solution together with a problem's grader.
//!
//! A compiler such as C's is simply given the grader's files too. In other languages the grader
//! imports the solution by name, so both are copied into one folder under the names that it
//! expects.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::{self, Module, Role, SourceRequest};
use super::inputs::libraries::is_source;
use crate::files::read_whole;
use crate::settings::Language;
use crate::source::{Grader, Source};

/// A grader's source with one of these stems is the program's main file.
const MAIN_NAMES: [&str; 4] = ["grader", "main", "__main__", "stub"];

/// The main file of a grader that is built from copies, and calls the solution.
pub struct Caller {
    /// The name of the main file's copy.
    pub name: PathBuf,
    /// What the grader expects the solution's file to be called.
    pub solution_stem: String,
}

/// Whether the compiler takes the originals side by side, as C's does.
pub fn is_linked(source: &Source) -> bool {
    let language = &source.language;
    !language.track.is_empty() && language.compile.iter().any(|word| word == "{sources}")
}

/// Adds the grader's sources, and the folder of its headers, to a compile command.
pub fn link(source: &Source, grader: &Grader, compile: &mut Vec<String>) {
    let mut sources = Vec::new();
    for file in &grader.files {
        let is_c = file.extension().is_some_and(|extension| extension == "c");
        if is_c || is_source(file, &source.language) {
            sources.push(file.to_string_lossy().into_owned());
        }
    }
    let after_sources = match compile.iter().position(|word| word == "{sources}") {
        Some(at) => at + 1,
        None => compile.len(),
    };
    compile.splice(after_sources..after_sources, sources);

    let folder = grader.folder.to_string_lossy();
    for flag in &source.language.search {
        compile.push(flag.replace("{source_folder}", &folder));
    }
}

/// Reads the grader's files for copying, and finds the main one if there is one.
pub fn copies(request: &SourceRequest, grader: &Grader) -> Result<(Vec<Module>, Option<Caller>)> {
    let source = request.source;
    request.builder.note_files(source, grader.files.iter().cloned());
    let mut modules = Vec::new();
    for file in &grader.files {
        modules.push(Module {
            original: file.clone(),
            name: file.strip_prefix(&grader.folder).unwrap_or(file).to_owned(),
            content: source.constants.fill(read_whole(file)?),
            role: Role::Source,
        });
    }
    let main = modules.iter().find(|module| is_main(&module.name, &source.language));
    let caller = main.map(|main| Caller {
        name: main.name.clone(),
        solution_stem: solution_stem(request, main, &modules),
    });
    Ok((modules, caller))
}

fn is_main(name: &Path, language: &Language) -> bool {
    let stem = name.file_stem().unwrap_or_default();
    is_source(name, language) && MAIN_NAMES.iter().any(|main| stem.eq_ignore_ascii_case(main))
}

/// Chooses among the names that `main` imports and that none of the grader's own `modules` has. The
/// solution keeps its own name if that is one of them, or if there are none.
fn solution_stem(request: &SourceRequest, main: &Module, modules: &[Module]) -> String {
    let source = request.source;
    let own = source.path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
    let is_the_graders =
        |name: &str| modules.iter().any(|module| module.name.with_extension("") == Path::new(name));
    let mut wanted = family::of(&source.language).layout.names_for_solution(request, &main.content);
    wanted.retain(|name| !is_the_graders(name));
    if wanted.contains(&own) {
        return own;
    }
    wanted.into_iter().next().unwrap_or(own)
}
