//! Finds the sources beside a C or C++ grader that have to be linked with it.
//!
//! Sample solutions, model solutions and generators may stand there too. So a source is linked only
//! if something needs it, and if it defines no function that the program has already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::c_outline::Outline;
use super::is_main;
use crate::compile::family::SourceRequest;
use crate::compile::inputs::libraries::is_source;
use crate::files::{entries, read_whole};
use crate::settings::Language;
use crate::source::{Grader, Neighbours};

/// No more included files than this are read for one program, in case links make a cycle.
const MOST_FILES: usize = 2000;

/// The files in a grader's folder that a build needs, besides the grader's stated ones.
#[derive(Default)]
pub struct Linked {
    /// The sources to give to the compiler.
    pub sources: Vec<PathBuf>,
    /// The files that the grader's own sources include.
    pub included: Vec<PathBuf>,
}

/// Whether a grader's file is one to give to the compiler. A C++ program may have parts in C.
pub fn is_compiled(file: &Path, language: &Language) -> bool {
    is_source(file, language) || file.extension().is_some_and(|extension| extension == "c")
}

pub fn find(request: &SourceRequest, grader: &Grader) -> Linked {
    if grader.neighbours == Neighbours::Unused {
        return Linked::default();
    }
    let mut of_grader = Files::reached_from(&grader.files, grader);
    let of_solution = Files::reached_from(&request.source.files, grader);
    let mut sources = Vec::new();
    let mut program = Files::default();
    program.add(&of_grader);
    program.add(&of_solution);
    loop {
        let next = next_sources(request, grader, &program);
        if next.is_empty() {
            break;
        }
        let added = Files::reached_from(&next, grader);
        of_grader.add(&added);
        program.add(&added);
        sources.extend(next);
    }
    // If nothing calls the solution, the sources that were found would be judged in its place.
    if !of_grader.outline.needs(&of_solution.outline) {
        sources.clear();
    }
    let is_in_folder = |file: &PathBuf| file.starts_with(&grader.folder);
    Linked { sources, included: of_grader.paths.into_iter().filter(is_in_folder).collect() }
}

/// The sources that the `program` lacks. Those whose headers it includes come before any other.
fn next_sources(request: &SourceRequest, grader: &Grader, program: &Files) -> Vec<PathBuf> {
    let headers: BTreeSet<_> = program.paths.iter().map(|file| file.with_extension("")).collect();
    let mut with_header = Vec::new();
    let mut without_header = Vec::new();
    for file in candidates(request, grader, program) {
        let has_header = headers.contains(&file.with_extension(""));
        // Among solutions, only a header shows that a source is something else.
        if !has_header && grader.neighbours == Neighbours::ModulesAndSolutions {
            continue;
        }
        let outline = Outline::of(&read_whole(&file).unwrap_or_default());
        if outline.defined.contains("main")
            || !outline.defined.is_disjoint(&program.outline.defined)
        {
            continue;
        }
        if has_header {
            with_header.push(file);
        } else if program.outline.needs(&outline) {
            without_header.push(file);
        }
    }
    if with_header.is_empty() { without_header } else { with_header }
}

/// The other sources that stand beside the grader, or beside a header of its that is included.
fn candidates(request: &SourceRequest, grader: &Grader, program: &Files) -> Vec<PathBuf> {
    let language = request.language;
    let mut folders: BTreeSet<_> = program.paths.iter().filter_map(|file| file.parent()).collect();
    folders.retain(|folder| folder.starts_with(&grader.folder));
    let mut files: Vec<_> = folders.into_iter().flat_map(entries).collect();
    files.retain(|file| is_compiled(file, language));
    // A module may come in both C and C++, and then the solution's own language is taken.
    files.sort_by_key(|file| (file.with_extension(""), !is_source(file, language)));
    files.dedup_by_key(|file| file.with_extension(""));
    files.retain(|file| {
        let stem = file.file_prefix().unwrap_or_default().to_string_lossy();
        let is_solution = grader.neighbours == Neighbours::ModulesAndSolutions
            && grader.task_names.iter().any(|name| *name == stem);
        let is_program = is_solution || Grader::is_other_program(&stem) || is_main(file, language);
        !is_program && !program.paths.contains(file)
    });
    files
}

/// Some sources, with the user's files that they include.
#[derive(Default)]
struct Files {
    paths: BTreeSet<PathBuf>,
    outline: Outline,
}

impl Files {
    fn reached_from(sources: &[PathBuf], grader: &Grader) -> Self {
        let mut files = Self::default();
        let mut unread = sources.to_vec();
        while let Some(file) = unread.pop() {
            if files.paths.len() >= MOST_FILES || !files.paths.insert(file.clone()) {
                continue;
            }
            let outline = Outline::of(&read_whole(&file).unwrap_or_default());
            for name in outline.includes.iter().filter(|name| !name.contains("..")) {
                let places = [file.with_file_name(name), grader.folder.join(name)];
                unread.extend(places.into_iter().find(|place| place.is_file()));
            }
            files.outline.add(&outline);
        }
        files
    }

    fn add(&mut self, other: &Self) {
        self.paths.extend(other.paths.iter().cloned());
        self.outline.add(&other.outline);
    }
}
