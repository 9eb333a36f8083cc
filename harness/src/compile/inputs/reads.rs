//! Follows a language's `reads`: the places where its tools look without being told to.

use std::path::{Path, PathBuf};

use super::libraries::{self, ModuleSearch};
use super::{BuildFacts, Inputs, mentions};
use crate::compile::paths;
use crate::files::Root;

/// A line that loads other code has one of these, in one language or another.
const LOADING_WORDS: [&str; 7] = ["require", "import", "load", "include", "$LOAD_PATH", "$:", "{$"];

/// Adds each file that `reads` names, and the modules that the source may take from each folder.
pub fn add(facts: &BuildFacts, inputs: &mut Inputs) {
    let reads = &facts.language().reads;
    if reads.is_empty() {
        return;
    }
    let mut folders = Vec::new();
    for place in reads.iter().flat_map(|entry| places(entry, facts.root())) {
        if place.is_dir() {
            folders.push(place);
        } else {
            inputs.of_build.insert(place);
        }
    }
    folders.extend(facts.named_folders());
    // A lone `/` in a command is no folder of modules.
    folders.retain(|folder| folder.parent().is_some());
    let search = ModuleSearch {
        names: words_and_quoted_names,
        hides_imports: loads_by_path,
        is_managed: |folder| folder.join(".package-lock.json").exists(),
        ..ModuleSearch::new(facts.root(), facts.language(), folders)
    };
    search.run(&facts.recipe.contents, inputs);
}

/// The paths that one entry of `reads` stands for. An entry starts from the workspace's root, from
/// `~`, from a variable, or from `...`, which means the root and every folder above it.
fn places(entry: &str, root: &Root) -> Vec<PathBuf> {
    let (start, rest) = entry.split_once('/').unwrap_or((entry, ""));
    let bases = match start {
        "..." => root.absolute().ancestors().map(Path::to_owned).collect(),
        "~" => std::env::home_dir().into_iter().collect(),
        _ if start.starts_with('$') => paths::in_variable(root, &start[1..]),
        _ => return expand(root.join(""), entry),
    };
    bases.into_iter().flat_map(|base| expand(base, rest)).collect()
}

/// The paths below `base` that match a pattern. A path without `*` is kept even if it is absent,
/// since a file may appear there.
fn expand(base: PathBuf, pattern: &str) -> Vec<PathBuf> {
    if pattern.contains('*') {
        paths::matching(&base, pattern)
    } else if pattern.is_empty() {
        vec![base]
    } else {
        vec![base.join(pattern)]
    }
}

/// A module's name need not be one word if it is quoted, as in `require("my-graph/flow.js")`.
fn words_and_quoted_names(source: &str) -> Vec<&str> {
    let mut names = libraries::words(source);
    for literal in mentions::literals(source.as_bytes()) {
        names.extend(literal.split(['/', '.']).next());
    }
    names
}

/// Whether a source loads code by its path. Such a path may leave out its extension, and the module
/// may load its neighbours in turn, so it cannot be traced.
fn loads_by_path(source: &str) -> bool {
    source
        .lines()
        .filter(|line| LOADING_WORDS.iter().any(|word| line.contains(word)))
        .any(|line| line.split(['"', '\'', '`', ' ']).any(leads_out_of_build))
}

/// Whether a word is a path that may lead from the build's folder to a file of the user's.
fn leads_out_of_build(word: &str) -> bool {
    if word.starts_with("../") || word.starts_with("~/") {
        return true;
    }
    let Some(rest) = word.strip_prefix('/') else { return false };
    let Some((top, _)) = rest.split_once('/') else { return false };
    // `//` starts a comment, and `/dev/stdin` is not code.
    !["", "dev"].contains(&top) && Path::new("/").join(top).is_dir()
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
