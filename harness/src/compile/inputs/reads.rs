//! Follows a language's `reads`: the places where its tools look without being told to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::libraries::{self, ModuleSearch};
use super::{Clues, Inputs, mentions};
use crate::compile::paths;
use crate::files::Root;

/// What a line that loads other code says, in some language.
const LOADING_WORDS: [&str; 7] = ["require", "import", "load", "include", "$LOAD_PATH", "$:", "{$"];

pub fn add(clues: &Clues, run_folders: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
    let language = &clues.recipe.source.language;
    if language.reads.is_empty() {
        return;
    }
    let places = language.reads.iter().flat_map(|entry| places(entry, &clues.builder.root));
    let (mut folders, files): (Vec<_>, Vec<_>) = places.partition(|path| path.is_dir());
    inputs.of_build.extend(files);
    folders.extend(clues.command.folders.iter().chain(run_folders).cloned());
    let search = ModuleSearch {
        root: &clues.builder.root,
        language,
        folders: folders.into_iter().filter(|folder| folder.parent().is_some()).collect(),
        compiled: None,
        names: |text| [libraries::words(text), names_in_quotes(text)].concat(),
        hides_imports: loads_by_path,
        is_managed: |folder| folder.join(".package-lock.json").exists(),
    };
    search.run(&clues.recipe.contents, inputs);
}

/// An entry starts from the workspace's root, `~`, a variable, or `...` for the root and all above it.
fn places(entry: &str, root: &Root) -> Vec<PathBuf> {
    let (start, rest) = entry.split_once('/').unwrap_or((entry, ""));
    let bases = match start {
        "..." => root.absolute().ancestors().map(Path::to_owned).collect(),
        "~" => std::env::home_dir().into_iter().collect(),
        _ if start.starts_with('$') => paths::in_variable(root, &start[1..]),
        _ => return matches(root.join(""), entry),
    };
    bases.into_iter().flat_map(|base| matches(base, rest)).collect()
}

/// A path without `*` is kept even if it is absent, as a file may appear there.
fn matches(base: PathBuf, pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains('*') {
        return vec![if pattern.is_empty() { base } else { base.join(pattern) }];
    }
    paths::matching(&base, pattern)
}

/// Such a name need not be one word, as in `require("my-graph/flow.js")`.
fn names_in_quotes(text: &str) -> Vec<&str> {
    mentions::literals(text.as_bytes()).filter_map(|name| name.split(['/', '.']).next()).collect()
}

/// A module that is loaded so may leave out its extension, and may load its neighbours in turn.
fn loads_by_path(source: &str) -> bool {
    let is_path = |word: &str| {
        word.starts_with("../")
            || word.starts_with("~/")
            || word.strip_prefix('/').is_some_and(|rest| {
                rest.split_once('/').is_some_and(|(top, _)| {
                    !["", "dev"].contains(&top) && Path::new("/").join(top).is_dir()
                })
            })
    };
    let mut lines =
        source.lines().filter(|line| LOADING_WORDS.iter().any(|word| line.contains(word)));
    lines.any(|line| line.split(['"', '\'', '`', ' ']).any(is_path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_that_is_loaded_by_its_path_cannot_be_traced() {
        for line in ["require '/usr/mine/graph'", "const g = require(\"../graph\")", "{$I ~/g.inc}"]
        {
            assert!(loads_by_path(line), "{line}");
        }
        for line in ["require('fs').readFileSync('/dev/stdin')", "import std; // a/b", "puts '../'"]
        {
            assert!(!loads_by_path(line), "{line}");
        }
    }
}
