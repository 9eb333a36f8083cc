//! Finds the user's headers where the compiler does.

use std::path::{Path, PathBuf};

use crate::compile::inputs::mentions::Mentions;
use crate::compile::{JudgeSetup, depfile};
use crate::process::environment;
use crate::source::Source;
use crate::sys;

/// A folder with one of these is the compiler's own.
const STANDARD_HEADERS: [&str; 4] = ["cstdio", "stdio.h", "stddef.h", "bits/c++config.h"];
/// Libraries that people install among the system's headers.
const OFTEN_INSTALLED: [&str; 2] = ["atcoder", "boost"];

pub struct Search<'a> {
    /// Only for `#include "…"`.
    for_quotes: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    setup: &'a JudgeSetup,
}

impl<'a> Search<'a> {
    pub fn new(source: &Source, flags: &Mentions, setup: &'a JudgeSetup) -> Self {
        let flagged = |flag| flags.values_of(flag).map(PathBuf::from).collect::<Vec<_>>();
        let variable = |name| match source.language.environment.get(name) {
            Some(value) => std::env::split_paths(value).collect(),
            None => environment::paths_in(name),
        };
        let is_c = source.path.extension().is_some_and(|extension| extension == "c");
        let own = variable(if is_c { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" });
        let mut folders =
            [flagged("-I"), variable("CPATH"), flagged("-isystem"), own, flagged("-idirafter")]
                .concat();
        folders.retain(|folder| {
            !depfile::is_the_systems(folder)
                && !STANDARD_HEADERS.iter().any(|name| folder.join(name).exists())
        });
        Self { for_quotes: flagged("-iquote"), folders, setup }
    }

    /// `argument` starts with `"` or `<`. A header that is not found is left for the judge.
    pub fn find(&self, from: &Path, argument: &str) -> Option<PathBuf> {
        let name = argument.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let library = name.split('/').next()?;
        let near = from.parent().into_iter().chain(self.for_quotes.iter().map(PathBuf::as_path));
        let near = near.filter(|_| argument.starts_with('"'));
        let installed = [
            Some(sys::LOCAL_HEADERS),
            OFTEN_INSTALLED.contains(&library).then_some(sys::SYSTEM_HEADERS),
        ];
        let is_the_judges = self.setup.has(library, library == "boost") || library == "bits";
        let installed = installed.into_iter().flatten().filter(|_| !is_the_judges).map(Path::new);
        let folders = near.chain(self.folders.iter().map(PathBuf::as_path)).chain(installed);
        folders.map(|folder| folder.join(name)).find(|header| header.is_file())
    }
}
