//! Guesses at the files that a Rust source pulls in, for when the compiler has not said.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::compile::family::{GraderImport, Need};
use crate::compile::inputs::{Inputs, mentions};
use crate::files::read_whole;

/// No more files than this are read for one source.
const MOST_FILES: usize = 5000;

/// Adds every place where a module or an included file of `sources` could be to `inputs`.
pub fn guess(sources: &[PathBuf], inputs: &mut Inputs) {
    let mut unread = sources.to_vec();
    let mut seen = HashSet::new();
    while let Some(file) = unread.pop() {
        let is_code = file.extension().is_some_and(|extension| extension == "rs");
        if is_code
            && seen.len() < MOST_FILES
            && let Ok(real) = file.canonicalize()
            && seen.insert(real)
            && let Ok(text) = read_whole(&file)
        {
            for line in String::from_utf8_lossy(&text).lines() {
                unread.extend(places_named_by(line, &file));
            }
        }
        inputs.of_build.insert(file);
    }
}

/// The files that one line of `file` may pull in, by `#[path]`, `include!` or `mod`.
fn places_named_by(line: &str, file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().unwrap_or(file);
    let mut places = Vec::new();
    if line.contains("path") || line.contains("include") {
        for name in mentions::literals(line.as_bytes()) {
            let path = folder.join(name);
            if !name.trim().is_empty() && !path.is_dir() {
                places.push(path);
            }
        }
    }
    for name in declared_in(line) {
        // The modules of `a.rs` are beside it if it is the crate's root, and else in `a/`.
        for base in [folder, &file.with_extension("")] {
            places.push(base.join(format!("{name}.rs")));
            places.push(base.join(name).join("mod.rs"));
        }
    }
    places
}

/// The modules that a grader's main file declares without a body.
pub fn grader_imports(text: &str) -> Vec<GraderImport> {
    let code: Vec<_> = text.lines().map(|line| line.split("//").next().unwrap_or(line)).collect();
    let mut imports = Vec::new();
    for item in code.join(" ").split_inclusive([';', '}']) {
        let need = if item.contains("#[path") {
            None
        } else if item.contains("#[cfg") {
            Some(Need::Optional)
        } else {
            Some(Need::Certain)
        };
        let is_name = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let names = declared_in(item).filter(is_name);
        imports.extend(names.map(|name| GraderImport { name: name.into(), need }));
    }
    imports
}

/// The `x` of each `mod x;` on a line.
fn declared_in(line: &str) -> impl Iterator<Item = &str> {
    line.split("mod ").skip(1).filter_map(|rest| {
        let (name, _) = rest.split_once(';')?;
        Some(name.trim())
    })
}
