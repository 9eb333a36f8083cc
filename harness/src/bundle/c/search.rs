//! Finds the header that an `#include` names, if it is one that has to be inlined.
//!
//! The folders are searched in the compiler's order. Those with the standard headers are left out,
//! because the judge has its own.

use std::path::{Path, PathBuf};

use crate::compile::inputs::mentions::Mentions;
use crate::compile::{JudgeSetup, paths};
use crate::files::Root;
use crate::message::lossy_path;
use crate::source::Source;
use crate::sys;

/// A folder that has one of these headers belongs to the compiler or to the C library.
const STANDARD_HEADERS: [&str; 4] = ["cstdio", "stdio.h", "stddef.h", "bits/c++config.h"];
/// The libraries that people install among the system's headers, and that are looked for there.
const OFTEN_INSTALLED: [&str; 2] = ["atcoder", "boost"];
/// The flag for a folder that is searched only for `#include "…"`.
const QUOTE_FLAG: &str = "-iquote";

/// The places in which one solution's headers are looked for.
pub struct HeaderSearch<'a> {
    root: &'a Root,
    /// The user's folders in the order of the search, each with the flag that names such a folder.
    folders: Vec<(&'static str, PathBuf)>,
    /// The judge's setup, which says which libraries it has.
    setup: &'a JudgeSetup,
}

impl<'a> HeaderSearch<'a> {
    /// Takes the folders from the `flags` and the environment with which `source` is built here.
    pub fn new(root: &'a Root, source: &Source, flags: &Mentions, setup: &'a JudgeSetup) -> Self {
        let is_c = source.path.extension().is_some_and(|extension| extension == "c");
        let language_variable = if is_c { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" };
        let flags_and_variables = [
            (QUOTE_FLAG, None),
            ("-I", Some("CPATH")),
            ("-isystem", Some(language_variable)),
            ("-idirafter", None),
        ];

        let mut folders = Vec::new();
        for (flag, variable) in flags_and_variables {
            let mut named: Vec<_> = flags.values_of(flag).map(|folder| root.join(folder)).collect();
            if let Some(variable) = variable {
                named.extend(folders_in_variable(root, variable, source));
            }
            named.retain(|folder| flag == QUOTE_FLAG || !is_standard_folder(root, folder));
            folders.extend(named.into_iter().map(|folder| (flag, folder)));
        }
        Self { root, folders, setup }
    }

    /// The flags that make a compiler search the user's folders.
    pub fn flags(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (flag, folder) in &self.folders {
            let folder = lossy_path(paths::from_root(self.root, folder));
            // The order is the same with `-I`, and the output does not then mark the user's headers
            // as the system's.
            let flag = if *flag == "-isystem" { "-I" } else { flag };
            words.push(flag.to_owned());
            words.push(if folder.is_empty() { ".".into() } else { folder });
        }
        words
    }

    /// Finds the header for a `directive` in `including_file`, whose `argument` is `"name"` or
    /// `<name>`. If there is none to inline, the directive is left for the judge's compiler.
    pub fn find(&self, including_file: &Path, directive: &str, argument: &str) -> Option<PathBuf> {
        let name = header_name(argument)?;
        let library = name.split('/').next()?;
        let is_quoted = argument.starts_with('"');

        let mut folders: Vec<&Path> = Vec::new();
        for (flag, folder) in &self.folders {
            if is_quoted || *flag != QUOTE_FLAG {
                folders.push(folder);
            }
        }
        if directive == "include_next" {
            // The search goes on after the folder in which the including file was found.
            let own = folders.iter().position(|folder| including_file.starts_with(folder));
            folders.drain(..own.map_or(0, |own| own + 1));
        } else if is_quoted && let Some(beside) = including_file.parent() {
            folders.insert(0, beside);
        }
        if !self.judge_has(library) {
            folders.push(Path::new(sys::LOCAL_HEADERS));
            if OFTEN_INSTALLED.contains(&library) {
                folders.push(Path::new(sys::SYSTEM_HEADERS));
            }
        }
        folders.into_iter().map(|folder| folder.join(name)).find(|header| header.is_file())
    }

    /// Replaces `__has_include(HEADER)` with `1` wherever the header is one of the user's. The test
    /// would be false on the judge, although the header's text is in the bundle.
    pub fn resolve_has_include(&self, including_file: &Path, code: &[u8]) -> Vec<u8> {
        const OPERATOR: &str = "__has_include";
        let Ok(code) = str::from_utf8(code) else { return code.to_owned() };
        let mut parts = code.split(OPERATOR);
        let mut resolved = parts.next().unwrap_or_default().to_owned();
        for after_operator in parts {
            if let Some(after_bracket) = after_operator.trim_start().strip_prefix('(')
                && let Some((header, rest)) = after_bracket.split_once(')')
                && self.find(including_file, "include", header.trim()).is_some()
            {
                resolved += "1";
                resolved += rest;
            } else {
                resolved += OPERATOR;
                resolved += after_operator;
            }
        }
        resolved.into()
    }

    /// Whether the judge has the library whose headers are in a folder of this name. `bits/` is
    /// part of GCC, though people who use another compiler install a copy of `bits/stdc++.h`.
    fn judge_has(&self, library: &str) -> bool {
        let is_published = library == "boost";
        library == "bits" || self.setup.has(library, is_published)
    }
}

/// The name in an `#include`'s `argument`, unless a macro has to be expanded to get it.
pub fn header_name(argument: &str) -> Option<&str> {
    argument.strip_prefix(['"', '<'])?.split(['"', '>']).next()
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
