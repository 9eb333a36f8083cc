//! Builds a solution together with a problem's grader.
//!
//! A compiler such as C's is simply given the grader's files too, which `linked` finds. In other
//! languages the grader imports the solution by name, so both are copied into one folder.
//! `solution_name` works out the name that the grader expects, and `neighbours` finds the grader's
//! own modules.

mod c_outline;
mod linked;
mod neighbours;
mod solution_name;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::{self, Module, Role, SourceRequest};
use super::inputs::libraries::is_source;
use crate::files::{or_here, read_whole};
use crate::settings::Language;
use crate::source::{Grader, Source};
use neighbours::Neighbourhood;

/// A grader's source with one of these stems is the program's main file.
const MAIN_NAMES: [&str; 4] = ["grader", "main", "__main__", "stub"];

/// The main file of a grader that is built from copies, and calls the solution.
pub struct Caller {
    /// The name of the main file's copy.
    pub name: PathBuf,
    /// What the grader expects the solution's file to be called.
    pub solution_name: PathBuf,
}

/// Whether the compiler takes the originals side by side, as C's does.
pub fn is_linked(source: &Source) -> bool {
    let language = &source.language;
    !language.track.is_empty() && language.compile.iter().any(|word| word == "{sources}")
}

/// Adds the grader's sources, and the folder of its headers, to a compile command. Returns the
/// files beside the grader that the compiler has to read.
pub fn link(
    request: &SourceRequest,
    grader: &Grader,
    compile: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let found = linked::find(request, grader);
    let needed = [&found.sources[..], &found.included].concat();
    check_links(request, &needed)?;

    let mut sources = Vec::new();
    for file in grader.files.iter().chain(&found.sources) {
        if linked::is_compiled(file, request.language) {
            sources.push(file.to_string_lossy().into_owned());
        }
    }
    let after_sources = match compile.iter().position(|word| word == "{sources}") {
        Some(at) => at + 1,
        None => compile.len(),
    };
    compile.splice(after_sources..after_sources, sources);

    let folder = or_here(&grader.folder).to_string_lossy();
    for flag in &request.language.search {
        compile.push(flag.replace("{source_folder}", &folder));
    }
    Ok(needed)
}

/// Reads the grader's files and its own modules for copying, and finds the main file if there is
/// one. If the compiler has to look for modules, `compile` gets the flags for that.
pub fn copies(
    request: &SourceRequest,
    grader: &Grader,
    compile: &mut Vec<String>,
) -> Result<(Vec<Module>, Option<Caller>)> {
    request.builder.note_files(request.source, grader.files.iter().cloned());
    let mut modules = Vec::new();
    for file in &grader.files {
        modules.push(read_module(request, grader, file, Role::Source)?);
    }
    let Some(main) = modules.iter().find(|module| is_main(&module.name, request.language)) else {
        return Ok((modules, None));
    };
    let neighbourhood = Neighbourhood::of(request, grader);
    let stem = solution_name::choose(request, grader, main, &modules, &neighbourhood)?;
    let caller =
        Caller { name: main.name.clone(), solution_name: file_name(request, stem.as_deref()) };

    // If the grader is not known to call the solution, a module beside it might be run instead.
    if let Some(stem) = stem {
        let own_modules = neighbourhood.used_by(&modules, &stem)?;
        if !own_modules.is_empty() && !compile.is_empty() {
            compile.extend_from_slice(&request.language.search);
        }
        modules.extend(own_modules);
    }
    Ok((modules, Some(caller)))
}

/// Whether a grader's file with this name is its main one.
pub fn is_main(name: &Path, language: &Language) -> bool {
    let stem = name.file_stem().unwrap_or_default();
    is_source(name, language) && MAIN_NAMES.iter().any(|main| stem.eq_ignore_ascii_case(main))
}

/// The name of the solution's copy. The solution keeps its own stem if no other was chosen.
fn file_name(request: &SourceRequest, stem: Option<&str>) -> PathBuf {
    let path = &request.source.path;
    let own_stem = path.file_prefix().unwrap_or_default();
    let name = stem.map_or(Path::new(own_stem), Path::new);
    match family::of(request.language).layout.module_extension() {
        Some(extension) => name.with_extension(extension),
        None => name.with_extension(path.extension().unwrap_or_default()),
    }
}

fn read_module(
    request: &SourceRequest,
    grader: &Grader,
    file: &Path,
    role: Role,
) -> Result<Module> {
    Ok(Module {
        original: file.to_owned(),
        name: file.strip_prefix(&grader.folder).unwrap_or(file).to_owned(),
        content: request.source.constants.fill(read_whole(file)?),
        role,
    })
}

/// Holds further files of a confined program to the sandbox's rules for links.
fn check_links(request: &SourceRequest, files: &[PathBuf]) -> Result<()> {
    if !request.language.is_confined {
        return Ok(());
    }
    let with_files = Source { companions: files.to_vec(), ..request.source.clone() };
    request.builder.sandbox.check_source(&with_files)
}
