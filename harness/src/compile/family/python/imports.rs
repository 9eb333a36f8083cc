//! Finds the modules that a solution imports, and those that they do.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::interpreter::{Interpreter, is_managed};
use super::statements::{self, Import};
use crate::compile::IncludeStack;
use crate::compile::JudgeSetup;
use crate::compile::family::LinkRequest;
use crate::compile::inputs::{libraries, mentions};
use crate::files::entries;
use crate::message::{Place, text_of};
use crate::workspace::shared_code::SharedCode;

pub struct Module {
    /// The folder that its name starts from.
    pub root: PathBuf,
    /// A package may have none.
    pub file: Option<PathBuf>,
    pub is_package: bool,
    pub text: String,
}

/// An import that the program cannot do without, and that is not among the modules.
pub struct Missing {
    pub name: String,
    pub place: Place,
    /// It is there, but not as Python source.
    pub is_compiled: bool,
}

#[derive(Default)]
pub struct Imported {
    pub modules: BTreeMap<String, Module>,
    pub missing: Vec<Missing>,
    /// In the workspace, whether or not they were there.
    pub looked_for: Vec<PathBuf>,
}

/// For a judge, the modules that the interpreter finds by itself are among them, unless the judge has them.
pub fn find(request: &LinkRequest, judge: Option<&JudgeSetup>) -> Result<Imported> {
    let source = request.source;
    let interpreter = LazyCell::new(|| Interpreter::ask(request.builder, request.language));
    let (shared, mut trail) = (
        SharedCode::near(&request.builder.root, &source.path),
        LazyCell::new(|| IncludeStack::new(request)),
    );
    let added = request
        .sources
        .iter()
        .filter(|text| judge.is_some() && memchr::memmem::find(text, b"sys.path").is_some());
    let added: Vec<_> =
        added.flat_map(|text| mentions::absolute_paths(&request.builder.root, text)).collect();

    let mut found = Imported::default();
    let own =
        request.sources.iter().map(|text| (source.path.clone(), String::new(), text_of(text)));
    let mut unread: Vec<_> = own.collect();
    while let Some((importer, package, text)) = unread.pop() {
        for import in statements::imports(&statements::split(&text)) {
            let (name, place) =
                (absolute(&import.module, &package), Place::line(&importer, import.line));
            let top = name.split('.').next().unwrap_or_default();
            let in_workspace =
                shared.roots_for(top).find(|root| has_module(root, top, &mut found.looked_for));
            if top.is_empty()
                || in_workspace.is_none() && judge.is_none()
                || interpreter.is_standard(top)
            {
                continue;
            }
            let mut others = added.iter().cloned().chain(interpreter.folders());
            let (root, is_interpreters) =
                match others.find(|root| has_module(root, top, &mut Vec::new())) {
                    Some(root) if judge.is_none_or(|judge| judge.has(top, is_managed(&root))) => {
                        continue;
                    }
                    Some(root) => (Some(root), true),
                    None => (in_workspace.cloned(), false),
                };
            let Some(root) =
                root.clone().filter(|root| !is_interpreters || !has_compiled_code(root, top))
            else {
                let missing = Missing { name: top.into(), place, is_compiled: root.is_some() };
                found.missing.extend((!import.is_optional).then_some(missing));
                continue;
            };
            for name in candidates(&name, &import, &root) {
                let base = root.join(name.replace('.', "/"));
                let files = [base.join("__init__.py"), base.with_extension("py")];
                found.looked_for.extend_from_slice(if is_interpreters { &[] } else { &files });
                let file = files.into_iter().find(|file| file.is_file());
                if found.modules.contains_key(&name) || file.is_none() && !base.is_dir() {
                    continue;
                }
                let is_package = file.as_ref().is_none_or(|file| file.ends_with("__init__.py"));
                let content = file.as_ref().map(|file| trail.read(file, &place)).transpose()?;
                let text = String::from_utf8_lossy(&content.unwrap_or_default())
                    .trim_start_matches('\u{feff}')
                    .to_owned();
                let package = if is_package {
                    &name
                } else {
                    name.rsplit_once('.').map_or("", |(package, _)| package)
                };
                unread.extend(file.clone().map(|file| (file, package.into(), text.clone())));
                found.modules.insert(name, Module { root: root.clone(), file, is_package, text });
            }
        }
    }
    Ok(found)
}

/// `package` is that of the file with the import.
fn absolute(module: &str, package: &str) -> String {
    let name = module.trim_start_matches('.');
    let Some(up) = (module.len() - name.len()).checked_sub(1) else { return name.into() };
    let parts: Vec<_> = package.split('.').filter(|part| !part.is_empty()).collect();
    match &parts[..parts.len().saturating_sub(up)] {
        [] => String::new(),
        above => [above, &[name]].concat().join(".").trim_end_matches('.').into(),
    }
}

/// The module, the packages that it is in, and the modules that the import may take from it.
fn candidates(module: &str, import: &Import, root: &Path) -> Vec<String> {
    let packages = module.match_indices('.').map(|(at, _)| &module[..at]).chain([module]);
    let mut names = import.names.clone();
    // `__all__` says which those are.
    if names == ["*"] {
        let init = std::fs::read(root.join(module.replace('.', "/")).join("__init__.py"))
            .unwrap_or_default();
        names = mentions::literals(&init).flat_map(libraries::words).map(String::from).collect();
    }
    packages.map(String::from).chain(names.iter().map(|name| format!("{module}.{name}"))).collect()
}

fn has_module(root: &Path, name: &str, looked_for: &mut Vec<PathBuf>) -> bool {
    let (folder, file) = (root.join(name), root.join(name).with_extension("py"));
    let is_there =
        folder.is_dir() || file.is_file() || is_managed(root) && has_compiled_code(root, name);
    looked_for.extend([file, folder.join("__init__.py")]);
    is_there
}

fn has_compiled_code(root: &Path, name: &str) -> bool {
    let is_compiled = |file: &Path| file.extension().is_some_and(|own| own == "so" || own == "pyd");
    let alone =
        entries(root).into_iter().filter(|file| file.file_prefix().is_some_and(|own| own == name));
    let within = walkdir::WalkDir::new(root.join(name))
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    alone.chain(within).any(|file| is_compiled(&file))
}
