//! The jobs that a family can do in its own way, as one trait for each.
//!
//! Each default suits a language of which nothing is known.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::generic;
use crate::cache::Tracked;
use crate::compile::inputs::{BuildFacts, Inputs};
use crate::compile::{BuildSpec, Builder, JudgeSetup, Recipe};
use crate::files::Root;
use crate::process::Run;
use crate::settings::Language;
use crate::shortcut::Way;
use crate::source::Source;

/// Completes a compile command with what the program is linked against.
pub trait Linker {
    /// Adds the libraries that the sources need to `compile`. Returns those that had to be built.
    fn link(
        &self,
        _request: &SourceRequest,
        _compile: &mut Vec<String>,
    ) -> Result<Option<Libraries>> {
        Ok(None)
    }

    /// The flags that the sources need only so that the compiler finds the sources' own files.
    fn flags_for_own_files(&self, _request: &SourceRequest) -> Vec<String> {
        Vec::new()
    }

    /// The word that hands `flag` to the linker, if `compiler` is known to have a way.
    fn pass_to_linker(&self, _compiler: &str, _flag: String) -> Option<String> {
        None
    }
}

/// Decides which files go into a build's folder and what they are called, in a language that is
/// built from copies.
pub trait Layout {
    /// The user's modules that the sources import.
    fn modules(&self, _request: &SourceRequest) -> Result<Vec<Module>> {
        Ok(Vec::new())
    }

    /// The names that a file gives itself, as a class does. The one that it must be saved under
    /// comes first.
    fn declared_names(&self, content: &[u8]) -> Vec<String> {
        generic::declared_names(content)
    }

    /// The modules that one of a grader's files looks for in the grader's folder.
    fn grader_imports(&self, _request: &SourceRequest, file: &Module) -> Vec<GraderImport> {
        generic::grader_imports(file)
    }

    /// The extension that a file must have to be imported, if not every source's will do.
    fn module_extension(&self) -> Option<&'static str> {
        None
    }

    /// Where a program with these files starts, if its text decides that.
    fn entry_point(&self, _sources: &[Vec<u8>]) -> Option<EntryPoint> {
        None
    }
}

/// Knows where a family's tools look for files.
pub trait InputFinder {
    /// Adds the inputs that the commands do not name and the compiler does not list.
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs);
}

/// Makes a build or a start quicker, without changing its result. See [`crate::shortcut`].
pub trait ShortCuts {
    /// Builds into `folder` by calling `compile`, with the recipe's command or a quicker one.
    /// Returns the compiler's run, and which of the two it was.
    fn compile(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<(Run, Way)> {
        let command = recipe.compile_command(builder.root.absolute(), folder);
        Ok((compile(folder, command)?, Way::Plain))
    }

    /// Whether the quicker build gives other machine code, which may be slower or need more memory.
    fn changes_code(&self) -> bool {
        false
    }

    /// All the files that decide which version `tool` is, if they are known. The tool is then asked
    /// for its version only after one of them has changed.
    fn files_behind_version(&self, _root: &Root, _tool: &Path) -> Option<Vec<PathBuf>> {
        None
    }

    /// The words that take the source's place in the `run` command, to make a [`ForkServer`] of it.
    ///
    /// [`ForkServer`]: crate::process::ForkServer
    fn fork_server(&self, _language: &Language) -> Option<[&'static str; 2]> {
        None
    }
}

/// Knows the editions of a language, in which an online judge may differ from the workspace.
pub trait Editions {
    /// The edition that local builds use, if the language has editions and one is stated.
    fn edition(&self, _root: &Root, _language: &Language) -> Result<Option<String>> {
        Ok(None)
    }

    /// Puts into words the part of a judge's set-up that is most likely to break a build.
    fn describe(&self, _setup: &JudgeSetup) -> Option<String> {
        None
    }
}

/// Runs a compile command whose output goes into the given folder.
pub type Compile<'a> = &'a dyn Fn(&Path, Vec<OsString>) -> Result<Run>;

/// A source whose libraries and modules a family is asked to find.
pub struct SourceRequest<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: &'a Language,
    pub spec: &'a BuildSpec,
    /// The contents of the source's files, the main one first.
    pub sources: &'a [Vec<u8>],
}

/// Where a program starts, in a language whose source decides what its file is called and what is
/// run.
pub struct EntryPoint {
    /// What the main file must be called, less its extension.
    pub file_stem: String,
    /// What `{class}` stands for.
    pub class: String,
    /// Whether that class is the public one of its file.
    pub is_public: bool,
}

/// A file that is copied beside a source, and built with it.
#[derive(Clone)]
pub struct Module {
    pub original: PathBuf,
    /// The copy's path within the build's folder.
    pub name: PathBuf,
    pub content: Vec<u8>,
    pub role: Role,
}

/// Which placeholders of the compile command name a [`Module`].
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Role {
    /// It is among the `{sources}`.
    Source,
    /// Every run imports it, so it is among the `{imports}` too.
    Imported,
    /// The command does not name it. The compiler or the program finds it, if it needs it.
    Spare,
}

/// A module that a grader imports, and that may be the solution.
pub struct GraderImport {
    pub name: String,
    /// How much the grader needs it. It is `None` for a package, and for a module that is found
    /// elsewhere, such as a standard one.
    pub need: Option<Need>,
}

/// How much a file depends on one of its imports, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Need {
    /// The import is under a condition, such as `try` or `if`, so the program may do without it.
    Optional,
    /// The import has to work if it is reached, as in a function.
    IfReached,
    /// The import runs whenever its file does.
    Certain,
}

/// What a source is linked against.
pub struct Libraries {
    /// All that went into the libraries, and what came out.
    pub files: Tracked,
    /// The folder in which they were built.
    pub folder: PathBuf,
    /// The name of each library that does not compile, with the compiler's complaint.
    pub broken: Vec<(String, String)>,
}

impl Libraries {
    /// Blames a broken library for a source's complaint, if the source uses one. Only the compiler
    /// can tell that: it then complains of the library's name.
    pub fn explain(&self, complaint: &str) -> Option<String> {
        let is_named = |name: &str| complaint.contains(&format!("`{name}`"));
        let (name, errors) = self.broken.iter().find(|(name, _)| is_named(name))?;
        Some(format!("error: it uses the library `{name}`, which does not compile\n{errors}"))
    }
}
