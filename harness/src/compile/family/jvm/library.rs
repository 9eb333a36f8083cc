//! Finds the user's Java files that a solution names, and those that they do.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::pieces::tokens;
use crate::compile::IncludeStack;
use crate::compile::family::LinkRequest;
use crate::compile::inputs;
use crate::process::environment;
use crate::workspace::shared_code::SharedCode;

pub struct JavaFile {
    pub path: PathBuf,
    pub text: String,
    /// With a dot at its end, unless it is empty.
    pub package: String,
    /// As written after `import` and `static`.
    pub imports: Vec<String>,
}

impl JavaFile {
    pub fn new(path: &Path, content: &[u8]) -> Self {
        let text = String::from_utf8_lossy(content).trim_start_matches('\u{feff}').to_owned();
        let (mut package, mut imports) = (String::new(), Vec::new());
        for statement in tokens(&text).split(|token| *token == ";") {
            match statement {
                ["package", name] => package = format!("{name}."),
                ["import", "static", name @ ..] | ["import", name @ ..] => {
                    imports.push(name.concat())
                }
                _ => {}
            }
        }
        Self { path: path.into(), text, package, imports }
    }

    /// The full names of the classes that it may take from other files.
    fn named_classes(&self) -> BTreeSet<String> {
        let tokens = tokens(&self.text);
        let declarations = tokens
            .windows(2)
            .filter(|pair| ["class", "interface", "enum", "record"].contains(&pair[0]));
        let imported = self.imports.iter().filter_map(|import| import.rsplit('.').next());
        let taken: BTreeSet<_> = declarations.map(|pair| pair[1]).chain(imported).collect();
        let open = self
            .imports
            .iter()
            .filter_map(|import| import.strip_suffix('*'))
            .chain([&*self.package]);
        let open: Vec<_> = open.filter(|package| !is_standard(package)).collect();
        let mut names = BTreeSet::new();
        for token in tokens.iter().filter(|token| {
            token.starts_with(|c: char| c.is_alphabetic() || c == '_') && !is_standard(token)
        }) {
            let mut prefixes = prefixes(token);
            let simple = prefixes.next().filter(|name| !taken.contains(name));
            names.extend(
                simple
                    .iter()
                    .flat_map(|name| open.iter().map(move |package| format!("{package}{name}"))),
            );
            names.extend(prefixes.map(String::from));
        }
        names
    }
}

/// `a`, `a.b` and `a.b.c` for the last.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(at, _)| &name[..at]).chain([name])
}

pub fn is_standard(name: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun."].iter().any(|start| name.starts_with(start))
}

/// By the full names of their classes. `roots` are searched by package, as the compiler does.
pub fn find(request: &LinkRequest, roots: &[PathBuf]) -> Result<BTreeMap<String, JavaFile>> {
    let (source, mut found) = (request.source, BTreeMap::new());
    if !is_java(&source.files[0]) {
        return Ok(found);
    }
    let roots: Vec<_> = roots.iter().map(|root| request.builder.root.join(root)).collect();
    let shared = SharedCode::near(&request.builder.root, &source.path);
    // In `_lib`, a file's own `package` line counts, whatever its folder is called.
    let trees = shared.libraries.iter().filter_map(|folder| inputs::tree(folder, is_java));
    let in_libraries: BTreeSet<_> = trees.flatten().collect();
    let mut watched = Vec::from_iter(in_libraries.iter().filter(|path| !path.is_file()).cloned());
    let mut trail = LazyCell::new(|| IncludeStack::new(request));
    let own = request.sources.iter().map(|content| JavaFile::new(&source.path, content));
    let mut unread: Vec<_> = own.flat_map(|file| file.named_classes()).collect();
    let mut seen = BTreeSet::new();
    while let Some(name) = unread.pop() {
        let file_name = format!("{}.java", name.rsplit('.').next().unwrap_or_default());
        let is_own =
            source.files.iter().chain(&source.companions).any(|file| file.ends_with(&file_name));
        if is_own && source.files.len() + source.companions.len() > 1 || !seen.insert(name.clone())
        {
            continue;
        }
        let by_package = shared
            .roots_for(&name)
            .chain(&roots)
            .map(|root| root.join(name.replace('.', "/")).with_extension("java"));
        let by_name = in_libraries.iter().filter(|file| file.ends_with(&file_name)).cloned();
        for path in by_name.chain(by_package).filter(|path| path.is_file()) {
            watched.push(path.clone());
            let file = JavaFile::new(&path, &trail.read(&path, &source.path.as_path().into())?);
            if format!("{}{file_name}", file.package) == format!("{name}.java") {
                unread.extend(file.named_classes());
                found.insert(name.clone(), file);
                break;
            }
        }
    }
    request.builder.note_files(source, watched);
    Ok(found)
}

/// Where the compiler looks with no help from us.
pub fn class_path() -> Vec<PathBuf> {
    environment::paths_in("CLASSPATH").into_iter().chain([".".into()]).collect()
}

pub fn is_java(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "java")
}
