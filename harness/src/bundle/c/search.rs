//! Finds the header that an `#include` names, if it is one that has to be inlined.
//!
//! The folders are searched in the compiler's order. Those with the standard headers are left out,
//! because the judge has its own.

use std::path::{Path, PathBuf};

use crate::compile::inputs::mentions::Mentions;
use crate::compile::{JudgeSetup, paths};
use crate::files::Root;
use crate::source::Source;
use crate::sys;

/// A folder that has one of these headers belongs to the compiler or to the C library.
const STANDARD_HEADERS: [&str; 4] = ["cstdio", "stdio.h", "stddef.h", "bits/c++config.h"];
/// The libraries that people install among the system's headers, and that are looked for there.
const OFTEN_INSTALLED: [&str; 2] = ["atcoder", "boost"];

/// The places in which one solution's headers are looked for.
pub struct HeaderSearch<'a> {
    /// The folders that are searched only for `#include "…"`.
    quote_folders: Vec<PathBuf>,
    /// The folders that are searched for both forms of `#include`.
    folders: Vec<PathBuf>,
    /// The judge's setup, which says which libraries it has.
    setup: &'a JudgeSetup,
}

impl<'a> HeaderSearch<'a> {
    /// Takes the folders from the `flags` and the environment with which `source` is built here.
    pub fn new(root: &Root, source: &Source, flags: &Mentions, setup: &'a JudgeSetup) -> Self {
        let after_flag = |flag| flags.values_of(flag).map(|folder| root.join(folder));
        let is_c = source.path.extension().is_some_and(|extension| extension == "c");
        let language_variable = if is_c { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" };

        let mut folders = Vec::new();
        folders.extend(after_flag("-I"));
        folders.extend(folders_in_variable(root, "CPATH", source));
        folders.extend(after_flag("-isystem"));
        folders.extend(folders_in_variable(root, language_variable, source));
        folders.extend(after_flag("-idirafter"));
        folders.retain(|folder| !is_standard_folder(root, folder));
        Self { quote_folders: after_flag("-iquote").collect(), folders, setup }
    }

    /// Finds the header for an `#include` in `including_file`, whose `argument` is `"name"` or
    /// `<name>`. If there is none to inline, the `#include` is left for the judge's compiler.
    pub fn find(&self, including_file: &Path, argument: &str) -> Option<PathBuf> {
        let name = argument.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let library = name.split('/').next()?;

        let mut folders: Vec<&Path> = Vec::new();
        if argument.starts_with('"') {
            folders.extend(including_file.parent());
            folders.extend(self.quote_folders.iter().map(PathBuf::as_path));
        }
        folders.extend(self.folders.iter().map(PathBuf::as_path));
        if !self.judge_has(library) {
            folders.push(Path::new(sys::LOCAL_HEADERS));
            if OFTEN_INSTALLED.contains(&library) {
                folders.push(Path::new(sys::SYSTEM_HEADERS));
            }
        }
        folders.into_iter().map(|folder| folder.join(name)).find(|header| header.is_file())
    }

    /// Whether the judge has the library whose headers are in a folder of this name. `bits/` is
    /// part of GCC, though people who use another compiler install a copy of `bits/stdc++.h`.
    fn judge_has(&self, library: &str) -> bool {
        let is_published = library == "boost";
        library == "bits" || self.setup.has(library, is_published)
    }
}

/// The folders in an environment variable, which the language's settings may set in place of the
/// real environment.
fn folders_in_variable(root: &Root, name: &'static str, source: &Source) -> Vec<PathBuf> {
    match source.language.environment.get(name) {
        Some(value) => std::env::split_paths(value).map(|folder| root.join(folder)).collect(),
        None => paths::in_variable(root, name),
    }
}

fn is_standard_folder(root: &Root, folder: &Path) -> bool {
    paths::is_system_or_cache(root, folder)
        || STANDARD_HEADERS.iter().any(|name| folder.join(name).exists())
}
