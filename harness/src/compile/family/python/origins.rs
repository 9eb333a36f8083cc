//! Decides where a top-level module comes from: the interpreter, the workspace or the grader.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::interpreter::{Interpreter, is_managed};
use super::locations::{has_code, has_compiled_code, has_module, possible_files};
use crate::compile::JudgeSetup;
use crate::compile::family::SourceRequest;
use crate::compile::inputs::mentions;
use crate::process::environment;
use crate::source::{Grader, Neighbours};
use crate::workspace::shared_code::SharedCode;

/// Where a top-level module comes from.
#[derive(Clone)]
pub enum Origin {
    /// The program finds it with no help, so it need not go with the solution.
    Provided,
    /// It is in these folders of the workspace's shared code, the nearest first.
    Workspace(Vec<PathBuf>),
    /// It is in these folders of the interpreter's, and the judge lacks it.
    Installed(Vec<PathBuf>),
    Unavailable(Obstacle),
}

/// Why a module cannot go with a solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Absent,
    /// It is installed here and the judge lacks it, but it is not all Python source.
    Compiled,
    /// It is on `PYTHONPATH` under a standard module's name, so the standard modules use it too.
    HidesStandard,
}

/// The places that one source's modules may come from.
pub struct Origins<'a> {
    request: &'a SourceRequest<'a>,
    judge: Option<&'a JudgeSetup>,
    pub shared: SharedCode,
    /// The folders that the source may add to `sys.path`. They matter only for a judge.
    added_folders: Vec<PathBuf>,
    /// Asking the interpreter is slow, and most solutions do not need it.
    interpreter: OnceCell<Interpreter>,
}

impl<'a> Origins<'a> {
    pub fn new(request: &'a SourceRequest<'a>, judge: Option<&'a JudgeSetup>) -> Self {
        let root = &request.builder.root;
        let mut added_folders = Vec::new();
        for text in request.sources {
            if judge.is_some() && memchr::memmem::find(text, b"sys.path").is_some() {
                added_folders.extend(mentions::absolute_paths(root, text));
            }
        }
        let shared = SharedCode::near(root, &request.source.path);
        Self { request, judge, shared, added_folders, interpreter: OnceCell::new() }
    }

    /// The workspace's files that decide where a top-level module comes from.
    pub fn deciding_files(&self, top: &str) -> Vec<PathBuf> {
        self.shared.roots_for(top).flat_map(|root| possible_files(root, top)).collect()
    }

    pub fn of(&self, top: &str) -> Origin {
        let roots = self.shared.roots_for(top);
        let in_workspace: Vec<_> = roots.filter(|root| has_module(root, top)).cloned().collect();
        let is_nothing_to_copy = in_workspace.is_empty() && self.judge.is_none();
        if is_nothing_to_copy || top == "__main__" || self.is_the_graders(top) {
            return Origin::Provided;
        }
        if self.interpreter().is_standard(top) {
            if self.judge.is_some() && self.hides_standard_module(top) {
                return Origin::Unavailable(Obstacle::HidesStandard);
            }
            return Origin::Provided;
        }

        let folders = self.added_folders.iter().cloned().chain(self.interpreter().folders());
        let installed: Vec<_> =
            folders.filter(|folder| has_module(folder, top) && !self.is_shared(folder)).collect();
        // A bare folder is a package only if no other folder has code under its name.
        let is_code_in_workspace = in_workspace.iter().any(|root| has_code(root, top));
        let is_code = |folder: &&PathBuf| has_code(folder, top) || !folder.join(top).is_dir();
        let with_code = installed.iter().find(is_code);
        let chosen = if is_code_in_workspace { with_code } else { with_code.or(installed.first()) };
        let Some(folder) = chosen else {
            if in_workspace.is_empty() {
                return Origin::Unavailable(Obstacle::Absent);
            }
            return Origin::Workspace(in_workspace);
        };
        if self.judge.is_none_or(|judge| judge.has(top, is_managed(folder))) {
            Origin::Provided
        } else if has_compiled_code(folder, top) {
            Origin::Unavailable(Obstacle::Compiled)
        } else {
            Origin::Installed(installed)
        }
    }

    /// Whether a computed import could load a module of the user's that the judge lacks.
    pub fn has_own_modules(&self) -> bool {
        let has_python = |folder: &PathBuf| {
            let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
            files.any(|file| file.path().extension().is_some_and(|extension| extension == "py"))
        };
        self.shared.libraries.iter().chain(&self.python_path()).any(has_python)
    }

    fn interpreter(&self) -> &Interpreter {
        let SourceRequest { builder, language, .. } = self.request;
        self.interpreter.get_or_init(|| Interpreter::ask(builder, language))
    }

    /// Whether the problem's grader brings this module along, both here and on the judge.
    fn is_the_graders(&self, top: &str) -> bool {
        let Some(grader) = &self.request.source.grader else { return false };
        let may_use_any = grader.neighbours != Neighbours::Unused && !Grader::is_other_program(top);
        let mut files = possible_files(&grader.folder, top).into_iter();
        files.any(|file| grader.files.contains(&file) || (may_use_any && file.is_file()))
    }

    /// Whether a folder of the interpreter's is a `_lib`. `PYTHONPATH` may name that by a relative
    /// path, which leads nowhere from the folder that a program runs in.
    fn is_shared(&self, folder: &Path) -> bool {
        let Ok(real) = folder.canonicalize() else { return false };
        self.shared.libraries.iter().any(|own| own.canonicalize().is_ok_and(|own| own == real))
    }

    fn hides_standard_module(&self, top: &str) -> bool {
        self.python_path().iter().any(|folder| has_code(folder, top))
    }

    /// The folders that a running program searches before the standard ones.
    fn python_path(&self) -> Vec<PathBuf> {
        let mut folders = match self.request.language.environment.get("PYTHONPATH") {
            Some(stated) => std::env::split_paths(stated).collect(),
            None => environment::paths_in("PYTHONPATH"),
        };
        folders.retain(|folder| folder.is_absolute());
        folders
    }
}
