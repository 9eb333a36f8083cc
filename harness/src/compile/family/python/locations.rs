//! Works out which file a module's name leads to, by the interpreter's own rules.

use std::path::{Path, PathBuf};

use super::interpreter::is_managed;
use crate::files::entries;

/// Where a module or a package is.
#[derive(Clone)]
pub struct Location {
    /// The file with its code. A namespace package has none.
    pub file: Option<PathBuf>,
    /// The folders that hold a package's modules. A namespace package may have several, and a
    /// module that is no package has none.
    pub folders: Vec<PathBuf>,
}

/// Looks in `folders` for one part of a dotted name. The first folder that has code under that name
/// wins. If none has, all the folders of that name make up a namespace package.
pub fn locate(folders: &[PathBuf], name: &str) -> Option<Location> {
    let mut portions = Vec::new();
    for folder in folders {
        let [package_file, module_file] = possible_files(folder, name);
        if package_file.is_file() {
            return Some(Location { file: Some(package_file), folders: vec![folder.join(name)] });
        }
        if module_file.is_file() {
            return Some(Location { file: Some(module_file), folders: Vec::new() });
        }
        if folder.join(name).is_dir() {
            portions.push(folder.join(name));
        }
    }
    if portions.is_empty() {
        return None;
    }
    Some(Location { file: None, folders: portions })
}

/// The files in a folder that could hold a module's code, in the order in which Python tries them.
pub fn possible_files(folder: &Path, name: &str) -> [PathBuf; 2] {
    [folder.join(name).join("__init__.py"), folder.join(format!("{name}.py"))]
}

/// Whether a word can be one part of a module's name. A path, for example, cannot.
pub fn is_name(word: &str) -> bool {
    !word.is_empty()
        && word.chars().all(|c| !c.is_ascii() || c.is_alphanumeric() || "_-".contains(c))
}

/// Resolves the leading dots of a module's name, in a file of `package`. The result is empty if
/// they lead out of every package.
pub fn absolute_name(module: &str, package: &str) -> String {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    if dots == 0 {
        return name.into();
    }
    // One dot is the package itself, and each further dot goes up by one.
    let mut parts: Vec<_> = package.split('.').filter(|part| !part.is_empty()).collect();
    parts.truncate(parts.len().saturating_sub(dots - 1));
    if !parts.is_empty() && !name.is_empty() {
        parts.push(name);
    }
    parts.join(".")
}

/// Whether a folder has a top-level module of this name.
pub fn has_module(root: &Path, name: &str) -> bool {
    root.join(name).is_dir()
        || has_code(root, name)
        || (is_managed(root) && has_compiled_code(root, name))
}

/// Whether a folder has a top-level module of this name that is not a namespace package.
pub fn has_code(root: &Path, name: &str) -> bool {
    possible_files(root, name).iter().any(|file| file.is_file())
}

/// Whether a top-level module is an extension module, or a package that has one in it.
pub fn has_compiled_code(root: &Path, name: &str) -> bool {
    let is_compiled = |file: &Path| file.extension().is_some_and(|own| own == "so" || own == "pyd");
    let has_name = |file: &Path| file.file_prefix().is_some_and(|own| own == name);
    if entries(root).iter().any(|file| has_name(file) && is_compiled(file)) {
        return true;
    }
    let mut in_package = walkdir::WalkDir::new(root.join(name)).into_iter().flatten();
    in_package.any(|entry| is_compiled(entry.path()))
}
