//! Python.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Family;
use super::libraries::ModuleSearch;
use crate::build::inputs::{Clues, Inputs, libraries};
use crate::build::tool::Tool;
use crate::process::environment;

/// Prints where modules are looked for, apart from the standard library. An editable install may
/// add its folder through a table, and not to the path.
const FOLDERS_QUERY: &str = "
import os, site, sys
own = os.path.dirname(os.__file__)
tables = [getattr(m, 'MAPPING', {}) for name, m in sys.modules.items() if name.startswith('__editable__')]
for folder in sys.path[1:] + [site.getusersitepackages()] + [os.path.dirname(p) for t in tables for p in t.values()]:
    if not folder.startswith(own) or folder.endswith('-packages'):
        print(folder)
";
const DYNAMIC_IMPORTS: [&str; 6] =
    ["sys.path", "importlib", "__import__", "runpy", "addsitedir", "import path"];

pub struct Python;

impl Family for Python {
    fn find_inputs(&self, clues: &Clues, run_folders: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        let language = &clues.recipe.source.language;
        let stated =
            language.environment.get("PYTHONPATH").into_iter().flat_map(std::env::split_paths);
        let folders = environment::paths_in("PYTHONPATH")
            .into_iter()
            .chain(stated)
            .chain(run_folders.iter().cloned());
        let folders: BTreeSet<_> = folders
            .chain(interpreters_folders(clues))
            .filter(|folder| folder.is_absolute())
            .collect();
        let search = ModuleSearch {
            language,
            folders: folders.into_iter().collect(),
            compiled: None,
            names: imported_names,
            hides_imports: |source| DYNAMIC_IMPORTS.iter().any(|sign| source.contains(sign)),
            is_managed: |folder| folder.to_string_lossy().ends_with("-packages"),
        };
        let at_start = b"import sitecustomize, usercustomize".to_vec();
        search.run(&[&clues.recipe.contents[..], &[at_start]].concat(), inputs);
    }
}

/// None if the language runs through something that is not an interpreter.
fn interpreters_folders(clues: &Clues) -> Vec<PathBuf> {
    let (language, toolchain) = (&clues.recipe.source.language, &clues.recipe.toolchain);
    let ask = || {
        let name =
            language.run.first().filter(|name| name.contains("python") || name.contains("pypy"))?;
        let argv = vec![toolchain.path_of(name)?, "-Bc".into(), FOLDERS_QUERY.into()];
        let run = Tool::new(language, argv).run(clues.builder).ok()?;
        Some(String::from_utf8_lossy(&run.stderr).lines().map(PathBuf::from).collect())
    };
    toolchain.module_folders.get_or_init(|| ask().unwrap_or_default()).clone()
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
