//! Python.

pub mod imports;
mod interpreter;
pub mod statements;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::libraries::ModuleSearch;
use super::{Family, LinkRequest, Module};
use crate::compile::inputs::{Clues, Inputs, libraries};
use crate::process::environment;
use crate::settings::Language;
use interpreter::Interpreter;

const DYNAMIC_IMPORTS: [&str; 6] =
    ["sys.path", "importlib", "__import__", "runpy", "addsitedir", "import path"];

pub struct Python;

impl Family for Python {
    fn modules(&self, request: &LinkRequest) -> Result<Vec<Module>> {
        let imported = imports::find(request, None)?;
        request.builder.note_files(request.source, imported.looked_for);
        let copy = |module: imports::Module| {
            let original = module.file?;
            let name = original.strip_prefix(module.root).ok()?.to_owned();
            Some(Module { original, name, content: module.text.into() })
        };
        Ok(imported.modules.into_values().filter_map(copy).collect())
    }

    fn names_for_solution(&self, request: &LinkRequest, grader: &[u8]) -> Vec<String> {
        let (text, interpreter) =
            (String::from_utf8_lossy(grader), Interpreter::ask(request.builder, request.language));
        let is_installed =
            |name: &str| interpreter.folders().any(|folder| folder.join(name).is_dir());
        let imported =
            statements::imports(&statements::split(&text)).into_iter().map(|import| import.module);
        imported
            .filter(|name| {
                !name.contains('.') && !interpreter.is_standard(name) && !is_installed(name)
            })
            .collect()
    }

    fn fork_server(&self, language: &Language) -> Option<[&'static str; 2]> {
        interpreter::name(language)?;
        Some(["-c", include_str!("../../../../assets/fork_server.py")])
    }

    fn judge_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("PYTHONPATH", "")]
    }

    fn find_inputs(&self, clues: &Clues, run_folders: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        let language = &clues.recipe.source.language;
        let stated =
            language.environment.get("PYTHONPATH").into_iter().flat_map(std::env::split_paths);
        let folders = environment::paths_in("PYTHONPATH")
            .into_iter()
            .chain(stated)
            .chain(run_folders.iter().cloned());
        let folders: BTreeSet<_> = folders
            .chain(Interpreter::ask(clues.builder, language).folders())
            .filter(|folder| folder.is_absolute())
            .collect();
        let search = ModuleSearch {
            root: &clues.builder.root,
            language,
            folders: folders.into_iter().collect(),
            compiled: None,
            names: imported_names,
            hides_imports: |source| DYNAMIC_IMPORTS.iter().any(|sign| source.contains(sign)),
            is_managed: interpreter::is_managed,
        };
        let at_start = b"import sitecustomize, usercustomize".to_vec();
        search.run(&[clues.recipe.texts(), vec![at_start]].concat(), inputs);
    }
}

fn imported_names(source: &str) -> Vec<&str> {
    let mut is_continued = false;
    let mut is_import = |line: &&str| {
        let is_import = is_continued || line.contains("import");
        is_continued = is_import && line.ends_with('\\');
        is_import
    };
    source.lines().filter(&mut is_import).flat_map(libraries::words).collect()
}
