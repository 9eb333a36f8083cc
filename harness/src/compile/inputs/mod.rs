//! Finds what a build and its program depend on, besides the source and the commands.
//!
//! The search errs towards too much. A path that was looked for and absent counts too, since a file
//! that appears there changes the result. Where there is no telling, the inputs are marked as
//! incomplete, and nothing is cached.

pub mod libraries;
mod literals;
pub mod mentions;
mod reads;

use std::collections::BTreeSet;
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use super::record::Attempt;
use super::{Builder, Recipe, family, paths, toolchain};
use crate::files::{Root, entries, is_ignored_file, read_whole};
use crate::settings::Language;
use crate::sys;
use mentions::Mentions;

/// A tree with more entries than this is too large to go through on every run.
const LARGEST_TREE: usize = 5000;

/// The files and folders that a program depends on.
#[derive(Default)]
pub struct Inputs {
    /// A change to one of these calls for a new build.
    pub of_build: BTreeSet<PathBuf>,
    /// A change to one of these calls for a new run, but not for a new build.
    pub of_run: BTreeSet<PathBuf>,
    /// Whether there may be others.
    pub is_incomplete: bool,
}

/// What is known about a build that has ended, from which its inputs are worked out.
pub struct BuildFacts<'a> {
    pub builder: &'a Builder,
    pub recipe: &'a Recipe<'a>,
    pub attempt: &'a Attempt,
    /// The paths that the compile command names.
    pub compile: Mentions,
    /// The paths that the run command names.
    pub run: Mentions,
    /// The files that the compiler says it read.
    pub listed: &'a [PathBuf],
}

impl BuildFacts<'_> {
    pub fn root(&self) -> &Root {
        &self.builder.root
    }

    pub fn language(&self) -> &Language {
        &self.recipe.source.language
    }

    /// The folders that either command names. A tool may look for modules in any of them.
    pub fn named_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.compile.folders.iter().chain(&self.run.folders).cloned()
    }
}

/// Finds the inputs of an attempt at a recipe. `listed` is `None` if the compiler wrote no list.
pub fn find(
    builder: &Builder,
    recipe: &Recipe,
    attempt: &Attempt,
    listed: Option<&[PathBuf]>,
) -> Inputs {
    let root = &builder.root;
    let source = recipe.source;
    let mentions_in =
        |command| Mentions::in_command(root, command, &recipe.toolchain, source.folder());
    let facts = BuildFacts {
        builder,
        recipe,
        attempt,
        compile: mentions_in(&recipe.compile),
        run: mentions_in(&source.language.run),
        listed: listed.unwrap_or_default(),
    };

    let mut inputs = Inputs::default();
    inputs.add_listed(root, recipe, listed);
    inputs.add_commands(&facts);
    family::of(&source.language).inputs.find_inputs(&facts, &mut inputs);
    reads::add(&facts, &mut inputs);
    inputs.add_paths_in_code(&facts);
    inputs.is_incomplete |= inputs.of_build.iter().any(|file| is_thin_archive(file));
    if inputs.is_incomplete {
        inputs.add_shared_code(builder);
    }

    // The key covers the source's own files, and the cache is the harness's own.
    let is_input = |path: &PathBuf| !source.files.contains(path) && !root.is_in_cache(path);
    inputs.of_build.retain(is_input);
    inputs.of_run.retain(is_input);
    inputs
}

impl Inputs {
    /// Adds a file, or a folder with all that is below it, to the build's inputs.
    pub fn add_tree(&mut self, top: &Path) {
        match tree(top, |_| true) {
            Some(paths) => self.of_build.extend(paths),
            None => self.is_incomplete = true,
        }
    }

    /// Adds the user's files from the compiler's own list.
    fn add_listed(&mut self, root: &Root, recipe: &Recipe, listed: Option<&[PathBuf]>) {
        let Some(listed) = listed else {
            let language = &recipe.source.language;
            let is_unknown_compiler = language.family.is_none() && !language.self_contained;
            let should_have_listed = !language.track.is_empty();
            self.is_incomplete |=
                !recipe.compile.is_empty() && (is_unknown_compiler || should_have_listed);
            return;
        };
        // A file that does not exist shows that the list was misread.
        self.is_incomplete |= !listed.iter().all(|file| file.exists());
        let users_files = listed.iter().filter(|file| !paths::is_system_or_cache(root, file));
        self.of_build.extend(users_files.cloned());
    }

    /// Adds the files that the compile command and the run command name.
    fn add_commands(&mut self, facts: &BuildFacts) {
        let BuildFacts { compile, run, .. } = facts;
        self.is_incomplete |= compile.is_incomplete || run.is_incomplete;
        self.of_build.extend(compile.files.iter().chain(&compile.absent).cloned());
        self.add_linked_libraries(facts.root(), compile);
        // A program runs in an empty folder, where a relative path leads to nothing of the user's.
        let named_by_run = run.files.iter().chain(&run.absent);
        self.of_run.extend(named_by_run.filter(|path| path.is_absolute()).cloned());
    }

    /// Adds the libraries that a command's `-L` and `-l` flags may lead a linker to.
    fn add_linked_libraries(&mut self, root: &Root, command: &Mentions) {
        for value in command.values_of("-L") {
            let folder = root.join(without_kind(value));
            for file in entries(&folder) {
                if file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("lib")) {
                    self.of_build.insert(file);
                }
            }
            self.of_build.insert(folder);
        }

        let mut folders = paths::in_variable(root, "LIBRARY_PATH");
        folders.extend(paths::in_variable(root, "LD_LIBRARY_PATH"));
        folders.push(sys::LOCAL_LIBRARIES.into());
        for name in command.values_of("-l").map(without_kind) {
            for folder in &folders {
                self.of_build.insert(folder.join(format!("lib{name}.a")));
                self.of_build.insert(folder.join(format!("lib{name}{DLL_SUFFIX}")));
            }
        }
    }

    /// Adds the files that the source, or code that it includes, names by an absolute path. The
    /// program may read them when it runs.
    fn add_paths_in_code(&mut self, facts: &BuildFacts) {
        let mut texts = facts.recipe.texts();
        for file in &self.of_build {
            let is_code =
                libraries::is_source(file, facts.language()) || facts.listed.contains(file);
            if is_code
                && !paths::is_system_or_cache(facts.root(), file)
                && let Ok(text) = read_whole(file)
            {
                texts.push(text);
            }
        }
        for text in &texts {
            for path in mentions::absolute_paths(facts.root(), text) {
                match tree(&path, |_| true) {
                    Some(paths) => self.of_run.extend(paths),
                    None => self.is_incomplete = true,
                }
            }
        }
    }

    /// Adds the folders in which a library is likely to be. Nothing is cached when the inputs are
    /// incomplete, but `watch` can still look there.
    fn add_shared_code(&mut self, builder: &Builder) {
        for path in builder.sandbox.shared_code() {
            if path.is_dir() && !is_build_output(&path) {
                self.of_run.extend(tree(&path, |_| true).unwrap_or_default());
            }
        }
    }
}

/// Drops the kind that rustc allows before a linker flag's value, as in `-L native=lib`.
fn without_kind(value: &str) -> &str {
    value.rsplit('=').next().unwrap_or(value)
}

/// Lists a path, the folders below it, and the files there for which `is_wanted` holds. Returns
/// `None` if the tree is too large.
pub fn tree(top: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    if !top.is_dir() {
        return Some(vec![top.to_owned()]);
    }
    let is_skipped = |entry: &walkdir::DirEntry| {
        is_ignored_file(&entry.file_name().to_string_lossy()) || is_build_output(entry.path())
    };
    let mut found: Vec<_> = walkdir::WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
        .flatten()
        .take(LARGEST_TREE + 1)
        .collect();
    if found.len() > LARGEST_TREE {
        return None;
    }
    found.retain(|entry| entry.file_type().is_dir() || is_wanted(entry.path()));
    Some(found.into_iter().map(walkdir::DirEntry::into_path).collect())
}

/// Whether a folder has the tag with which Cargo and other tools mark their output.
fn is_build_output(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// A thin archive holds only the names of its members, so they can change while it does not.
fn is_thin_archive(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "a")
        && toolchain::starts_with(file, b"!<thin>")
}
