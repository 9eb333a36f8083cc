//! Chooses the shared files that are copied beside a Python program, so that it imports them just
//! as it would with `_lib` on `PYTHONPATH`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::imports::{self, Imported};
use super::origins::{Origin, Origins};
use crate::compile::family::{Module, Role, SourceRequest};
use crate::compile::{IncludeStack, inputs};
use crate::files::entries;

/// The files to copy beside the request's source. Each keeps its bytes, and so its encoding.
pub fn find(request: &SourceRequest) -> Result<Vec<Module>> {
    let mut imported = imports::find(request, None)?;
    let mut watched = std::mem::take(&mut imported.looked_for);
    let mut copies = BTreeMap::new();
    if imported.computed_import.is_some() || imported.looks_for_files() {
        for copy in all_shared_files(request, &imported, &mut watched) {
            copies.entry(copy.name.clone()).or_insert(copy);
        }
    }
    for (name, module) in &imported.modules {
        if let Some(copy) = copy_of(name, module, &imported) {
            copies.insert(copy.name.clone(), copy);
        }
    }
    request.builder.note_files(request.source, watched);
    Ok(copies.into_values().collect())
}

/// The file to copy for an imported module. A namespace package needs none, unless its folder
/// would otherwise not be made.
fn copy_of(name: &str, module: &imports::Module, imported: &Imported) -> Option<Module> {
    let path = name.replace('.', "/");
    let file_name =
        if module.is_package() { format!("{path}/__init__.py") } else { format!("{path}.py") };
    let original = match &module.location.file {
        Some(file) => file,
        None if has_inner_module(name, imported) => return None,
        None => module.location.folders.first()?,
    };
    Some(Module {
        original: original.clone(),
        name: file_name.into(),
        content: module.content.clone(),
        role: if module.is_certain { Role::Imported } else { Role::Source },
    })
}

fn has_inner_module(package: &str, imported: &Imported) -> bool {
    let prefix = format!("{package}.");
    let mut from_prefix = imported.modules.range(prefix.clone()..);
    from_prefix.next().is_some_and(|(name, _)| name.starts_with(&prefix))
}

/// Every shared file that a program could reach by a computed name or path, the nearest first. The
/// files and their folders are added to `watched`.
fn all_shared_files(
    request: &SourceRequest,
    imported: &Imported,
    watched: &mut impl Extend<PathBuf>,
) -> Vec<Module> {
    let origins = Origins::new(request, None);
    let may_read_data = imported.looks_for_files();
    let is_wanted =
        |file: &Path| may_read_data || file.extension().is_some_and(|extension| extension == "py");
    let mut reader = IncludeStack::new(request);
    let mut copies = Vec::new();
    watched.extend(origins.shared.libraries.clone());
    for (root, top) in shared_entries(&origins) {
        let paths = inputs::tree(&top, is_wanted).unwrap_or_default();
        for file in paths.iter().filter(|path| path.is_file() && is_wanted(path)) {
            // A file that cannot be read is left out, since the program is unlikely to need it.
            if let Ok(content) = reader.read(file, &file.as_path().into())
                && let Ok(name) = file.strip_prefix(&root)
            {
                let original = file.clone();
                copies.push(Module { original, name: name.into(), content, role: Role::Spare });
            }
        }
        watched.extend(paths);
    }
    copies
}

/// The files and folders at the top of the shared code, each after the folder that it is in. Those
/// that would hide one of the interpreter's modules are left out.
fn shared_entries(origins: &Origins) -> Vec<(PathBuf, PathBuf)> {
    let mut found = Vec::new();
    // Every folder that is searched at all is searched for a name that starts with `_`.
    for root in origins.shared.roots_for("_") {
        for path in entries(root) {
            let name = path.file_prefix().unwrap_or_default().to_string_lossy();
            if !origins.shared.roots_for(&name).any(|searched| searched == root) {
                continue;
            }
            let is_module = path.is_dir() || path.extension().is_some_and(|own| own == "py");
            if !is_module || matches!(origins.of(&name), Origin::Workspace(_)) {
                found.push((root.clone(), path));
            }
        }
    }
    found
}
