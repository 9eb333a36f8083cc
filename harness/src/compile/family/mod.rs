//! What the language table cannot say as data, in a folder for each family of languages. No code
//! elsewhere tells one language from another.

mod c;
mod go;
pub mod jvm;
mod kotlin;
pub mod python;
pub mod rust;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::libraries::ModuleSearch;
use super::inputs::{Clues, Inputs, libraries, mentions};
use super::{BuildSpec, Builder, JudgeSetup, Recipe, paths};
use crate::cache::Tracked;
use crate::files::Root;
use crate::process::{Run, environment};
use crate::settings::{FamilyName, Language};
use crate::source::Source;
pub use c::precompile;
pub use rust::{crates, incremental};

/// Runs the compiler with its output in this folder, and with these further flags.
pub type Compile<'a> = &'a dyn Fn(&Path, &[OsString]) -> Result<Run>;

/// How a checked build's report starts, and how to put what follows into words.
pub type ReportReader = (&'static str, fn(&str) -> Option<String>);

/// For a language in which the source decides what its file is called and what is run.
pub struct EntryPoint {
    pub file_stem: String,
    /// What `{class}` stands for.
    pub class: String,
    /// Whether that class is the public one of its file.
    pub is_public: bool,
}

/// Each method's default suits a language of which nothing is known.
pub trait Family {
    /// Flags, each with a value, that a user may have put in `compile` and that no judge has.
    fn local_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Adds the libraries that the sources need to `compile`.
    fn link(
        &self,
        _request: &LinkRequest,
        _compile: &mut Vec<String>,
    ) -> Result<Option<Libraries>> {
        Ok(None)
    }

    /// The word that hands this flag to the linker, if `compiler` is known to have a way.
    fn for_linker(&self, _compiler: &str, _flag: String) -> Option<String> {
        None
    }

    /// The user's modules that the sources import, for a language that is built from copies.
    fn modules(&self, _request: &LinkRequest) -> Result<Vec<Module>> {
        Ok(Vec::new())
    }

    /// The names under which a grader's main file may look for the solution, the likeliest first.
    fn names_for_solution(&self, request: &LinkRequest, grader: &[u8]) -> Vec<String> {
        let solution = String::from_utf8_lossy(&request.sources[0]);
        let declared = solution.lines().filter_map(|line| match libraries::words(line)[..] {
            ["unit" | "module", name, ..] => Some(name),
            _ => None,
        });
        let required = mentions::literals(grader)
            .filter_map(|path| path.strip_prefix("./")?.split('.').next());
        declared.take(1).chain(required).map(String::from).collect()
    }

    /// Adds what the commands do not name and the compiler does not list. `run_folders` are the
    /// folders that the `run` command names.
    fn find_inputs(&self, clues: &Clues, run_folders: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        let language = &clues.recipe.source.language;
        let is_search_path = |name: &&OsString| {
            let name = name.to_string_lossy();
            (name.ends_with("PATH") || name.ends_with("LIB"))
                && !["PATH", "LD_LIBRARY_PATH", "MANPATH", "INFOPATH"].contains(&&*name)
        };
        let variables = environment::inherited()
            .keys()
            .filter(is_search_path)
            .flat_map(|name| paths::in_variable(&clues.builder.root, name));
        let folders = clues.command.folders.iter().chain(run_folders).cloned().chain(variables);
        let search = ModuleSearch {
            root: &clues.builder.root,
            language,
            folders: folders.filter(|folder| folder.parent().is_some()).collect(),
            compiled: None,
            names: libraries::words,
            hides_imports: |_| false,
            is_managed: |_| false,
        };
        if clues.listed.is_empty() {
            search.run(&clues.recipe.contents, inputs);
        }
    }

    fn entry_point(&self, _sources: &[Vec<u8>]) -> Option<EntryPoint> {
        None
    }

    fn may_be_incremental(&self, _recipe: &Recipe) -> bool {
        false
    }

    /// Builds into `folder`, with flags that only make that faster.
    fn compile(
        &self,
        _builder: &Builder,
        _recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<Run> {
        compile(folder, &[])
    }

    /// All that decides which version this tool is, if that is known. It is then asked only once.
    fn files_behind_version(&self, _root: &Root, _tool: &Path) -> Option<Vec<PathBuf>> {
        None
    }

    /// What takes the source's place in the `run` command, to make a [`ForkServer`] of it.
    ///
    /// [`ForkServer`]: crate::process::ForkServer
    fn fork_server(&self, _language: &Language) -> Option<[&'static str; 2]> {
        None
    }

    /// Settings for the variables through which its tools would find the user's libraries.
    fn judge_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The edition of the language that local builds use, if it has editions.
    fn edition(&self, _root: &Root, _language: &Language) -> Result<Option<String>> {
        Ok(None)
    }

    /// The part of a judge's set-up that is most likely to break a build, in words.
    fn describe(&self, _setup: &JudgeSetup) -> Option<String> {
        None
    }

    /// The way out of a compile error that is not the source's own.
    fn advice(&self, _source: &Source, _complaint: &str) -> Option<String> {
        None
    }

    /// In the order in which to try them.
    fn report_readers(&self) -> Vec<ReportReader> {
        [rust::Rust.report_readers(), c::C.report_readers()].concat()
    }

    fn backtrace_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn tidy_stderr(&self, stderr: Vec<u8>) -> Vec<u8> {
        stderr
    }
}

pub struct LinkRequest<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: &'a Language,
    pub spec: &'a BuildSpec,
    pub sources: &'a [Vec<u8>],
}

/// A file that is copied beside a source, and built with it.
pub struct Module {
    pub original: PathBuf,
    /// Of the copy, within the build's folder.
    pub name: PathBuf,
    pub content: Vec<u8>,
}

/// What a source is linked against.
pub struct Libraries {
    /// All that went into them, and what came out.
    pub files: Tracked,
    /// Where they were built.
    pub folder: PathBuf,
    /// The names of those that do not compile, each with the compiler's words.
    pub broken: Vec<(String, String)>,
}

impl Libraries {
    /// Only the compiler can tell whether a source uses a library: it complains of the name.
    pub fn explain(&self, complaint: &str) -> Option<String> {
        let (name, errors) =
            self.broken.iter().find(|(name, _)| complaint.contains(&format!("`{name}`")))?;
        Some(format!("error: it uses the library `{name}`, which does not compile\n{errors}"))
    }
}

struct Plain;

impl Family for Plain {}

pub fn of(language: &Language) -> &'static dyn Family {
    match language.family {
        Some(FamilyName::Rust) => &rust::Rust,
        Some(FamilyName::C) => &c::C,
        Some(FamilyName::Jvm) => &jvm::Jvm,
        Some(FamilyName::Python) => &python::Python,
        Some(FamilyName::Go) => &go::Go,
        Some(FamilyName::Kotlin) => &kotlin::Kotlin,
        None => &Plain,
    }
}
