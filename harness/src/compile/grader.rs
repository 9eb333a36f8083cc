//! Builds a solution together with a problem's grader.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::{self, LinkRequest, Module};
use super::inputs::libraries::is_source;
use crate::files::read_whole;
use crate::source::{Grader, Source};

const MAIN_NAMES: [&str; 4] = ["grader", "main", "__main__", "stub"];

/// A grader that is built from copies, and calls the solution.
pub struct Caller {
    /// Of its main file's copy.
    pub name: PathBuf,
    /// What it expects the solution's file to be called.
    pub solution_stem: String,
}

/// Whether the compiler takes the originals side by side, as C's does.
pub fn is_linked(source: &Source) -> bool {
    !source.language.track.is_empty()
        && source.language.compile.iter().any(|word| word == "{sources}")
}

/// Names its sources, and the folder of its headers.
pub fn link(source: &Source, grader: &Grader, compile: &mut Vec<String>) {
    let is_code = |file: &&PathBuf| {
        is_source(file, &source.language) || file.extension().is_some_and(|own| own == "c")
    };
    let sources =
        grader.files.iter().filter(is_code).map(|file| file.to_string_lossy().into_owned());
    let end =
        compile.iter().position(|word| word == "{sources}").map_or(compile.len(), |at| at + 1);
    compile.splice(end..end, sources);
    let folder = grader.folder.to_string_lossy();
    compile
        .extend(source.language.search.iter().map(|flag| flag.replace("{source_folder}", &folder)));
}

pub fn copies(request: &LinkRequest, grader: &Grader) -> Result<(Vec<Module>, Option<Caller>)> {
    let source = request.source;
    let copy = |file: &PathBuf| {
        let name = file.strip_prefix(&grader.folder).unwrap_or(file).to_owned();
        Ok(Module {
            original: file.clone(),
            name,
            content: source.constants.fill(read_whole(file)?),
        })
    };
    request.builder.note_files(source, grader.files.iter().cloned());
    let modules = grader.files.iter().map(copy).collect::<Result<Vec<_>>>()?;
    let is_main = |name: &Path| {
        let stem = name.file_stem().unwrap_or_default();
        is_source(name, &source.language)
            && MAIN_NAMES.iter().any(|main| stem.eq_ignore_ascii_case(main))
    };
    let caller = modules.iter().find(|module| is_main(&module.name)).map(|main| {
        let own = source.path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
        let mut wanted = family::of(&source.language).names_for_solution(request, &main.content);
        wanted.retain(|name| {
            !modules.iter().any(|module| module.name.with_extension("") == Path::new(name))
        });
        let solution_stem =
            if wanted.contains(&own) { own } else { wanted.into_iter().next().unwrap_or(own) };
        Caller { name: main.name.clone(), solution_stem }
    });
    Ok((modules, caller))
}
