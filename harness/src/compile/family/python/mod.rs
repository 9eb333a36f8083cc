//! Python, whose modules are found by reading the `import` statements of a source.

mod copies;
pub mod encoding;
mod import_syntax;
pub mod imports;
mod interpreter;
mod locations;
pub mod origins;
mod package_path;
pub mod statements;

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Family, GraderImport, InputFinder, Layout, Module, ShortCuts, SourceRequest, generic};
use crate::compile::Sampler;
use crate::compile::grader;
use crate::compile::inputs::libraries::{self, ModuleSearch};
use crate::compile::inputs::{BuildFacts, Inputs};
use crate::process::environment;
use crate::settings::Language;
use interpreter::Interpreter;

/// A source with one of these may load modules that its `import` statements do not name.
const DYNAMIC_IMPORTS: [&str; 7] =
    ["sys.path", "importlib", "pkgutil", "__import__", "runpy", "addsitedir", "import path"];
/// The interpreter does this by itself when it starts.
const IMPORTS_AT_START: &[u8] = b"import sitecustomize, usercustomize";

pub(super) const FAMILY: Family = Family {
    sampler: Some(Sampler::PythonSignal),
    judge_environment: &[("PYTHONPATH", "")],
    layout: &Python,
    inputs: &Python,
    short_cuts: &Python,
    ..generic::FAMILY
};

struct Python;

impl Layout for Python {
    fn modules(&self, request: &SourceRequest) -> Result<Vec<Module>> {
        copies::find(request)
    }

    fn declared_names(&self, _: &[u8]) -> Vec<String> {
        Vec::new()
    }

    fn grader_imports(&self, request: &SourceRequest, file: &Module) -> Vec<GraderImport> {
        let text = encoding::decode(request, &file.content).text;
        let statements = if grader::is_main(&file.name, request.language) {
            statements::split(&text)
        } else {
            statements::split_module(&text)
        };
        let interpreter = Interpreter::ask(request.builder, request.language);
        let mut found = Vec::new();
        for import in import_syntax::imports(&statements) {
            let name = import.module.split('.').next().unwrap_or_default();
            if !locations::is_name(name) {
                continue;
            }
            let is_elsewhere =
                name == "__main__" || interpreter.is_standard(name) || interpreter.installs(name);
            let may_be_solution = name == import.module && !is_elsewhere;
            let need = may_be_solution.then_some(import.need);
            found.push(GraderImport { name: name.into(), need });
        }
        found
    }

    fn module_extension(&self) -> Option<&'static str> {
        Some("py")
    }
}

impl InputFinder for Python {
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        let language = facts.language();
        let mut folders = BTreeSet::from_iter(environment::paths_in("PYTHONPATH"));
        if let Some(stated) = language.environment.get("PYTHONPATH") {
            folders.extend(std::env::split_paths(stated));
        }
        folders.extend(facts.run.folders.iter().cloned());
        folders.extend(Interpreter::ask(facts.builder, language).folders());
        // A program runs in an empty folder, where a relative path leads to no module.
        let folders = folders.into_iter().filter(|folder| folder.is_absolute()).collect();

        let search = ModuleSearch {
            names: imported_names,
            hides_imports: may_hide_imports,
            is_managed: interpreter::is_managed,
            ..ModuleSearch::new(facts.root(), language, folders)
        };
        let mut texts = facts.recipe.texts();
        texts.push(IMPORTS_AT_START.to_vec());
        search.run(&texts, inputs);
    }
}

impl ShortCuts for Python {
    fn fork_server(&self, language: &Language) -> Option<[&'static str; 2]> {
        interpreter::name(language)?;
        Some(["-c", include_str!("../../../../assets/fork_server.py")])
    }
}

/// Whether a source may load a module whose name is not among its [`imported_names`].
fn may_hide_imports(source: &str) -> bool {
    let is_respelled =
        |line: &str| line.contains("import") && import_syntax::normalised(line) != line;
    DYNAMIC_IMPORTS.iter().any(|sign| source.contains(sign)) || source.lines().any(is_respelled)
}

/// The words of each line that has `import` in it, and of the lines that continue it.
fn imported_names(source: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut is_continued = false;
    for line in source.lines() {
        if is_continued || line.contains("import") {
            names.extend(libraries::words(line));
            is_continued = line.ends_with('\\');
        }
    }
    names
}
