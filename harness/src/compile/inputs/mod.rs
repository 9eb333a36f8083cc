//! Finds what a build and its program depend on, besides the source and the commands.
//!
//! It errs towards too much. A path that was looked for and absent counts too, since a file that
//! appears there changes the result. Where there is no telling, nothing is cached.

pub mod libraries;
pub mod mentions;
mod reads;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Builder, Recipe, family, paths};
use crate::files::{CACHE, Root};
use crate::files::{entries, is_ignored_file, open_plain, read_whole};
use crate::sys;
use mentions::Mentions;

/// A tree with more files than this is not gone through on every run.
const LARGEST_TREE: usize = 5000;

#[derive(Default)]
pub struct Inputs {
    pub of_build: BTreeSet<PathBuf>,
    /// A change to one of these needs no new build.
    pub of_run: BTreeSet<PathBuf>,
    /// There may be others.
    pub is_incomplete: bool,
}

/// What there is to go by.
pub struct Clues<'a> {
    pub builder: &'a Builder,
    pub recipe: &'a Recipe<'a>,
    /// Where it was built.
    pub folder: &'a Path,
    /// What the compile command mentions, and the scripts that it mentions.
    pub command: Mentions,
    /// What the compiler says that it read.
    pub listed: &'a [PathBuf],
    pub has_failed: bool,
}

/// `listed` is absent if the compiler made no list.
pub fn find(
    builder: &Builder,
    recipe: &Recipe,
    folder: &Path,
    listed: Option<&[PathBuf]>,
    has_failed: bool,
) -> Inputs {
    let (source, language) = (recipe.source, &recipe.source.language);
    let root = &builder.root;
    let mut inputs = Inputs::default();
    let mentions =
        |command| Mentions::in_command(root, command, &recipe.toolchain, source.folder());
    let clues = Clues {
        builder,
        recipe,
        folder,
        command: mentions(&recipe.compile),
        listed: listed.unwrap_or_default(),
        has_failed,
    };
    let is_unknown_compiler =
        language.family.is_none() && !recipe.compile.is_empty() && !language.self_contained;
    inputs.is_incomplete = match listed {
        Some(listed) => !listed.iter().all(|file| file.exists()),
        None => is_unknown_compiler || !language.track.is_empty() && !recipe.compile.is_empty(),
    };
    inputs
        .of_build
        .extend(clues.listed.iter().filter(|file| !paths::is_system_or_cache(root, file)).cloned());
    inputs.add_command(root, &clues.command);
    let run = mentions(&language.run);
    inputs.is_incomplete |= clues.command.is_incomplete || run.is_incomplete;
    inputs
        .of_run
        .extend(run.files.iter().chain(&run.absent).filter(|path| path.is_absolute()).cloned());
    family::of(language).find_inputs(&clues, &run.folders, &mut inputs);
    reads::add(&clues, &run.folders, &mut inputs);

    let included: Vec<_> = inputs
        .of_build
        .iter()
        .filter(|file| libraries::is_source(file, language) || clues.listed.contains(file))
        .filter(|file| !paths::is_system_or_cache(root, file))
        .filter_map(|file| read_whole(file).ok())
        .collect();
    for path in
        recipe.texts().iter().chain(&included).flat_map(|text| mentions::absolute_paths(root, text))
    {
        match tree(&path, |_| true) {
            Some(paths) => inputs.of_run.extend(paths),
            None => inputs.is_incomplete = true,
        }
    }
    inputs.is_incomplete |= inputs.of_build.iter().any(|file| is_thin_archive(file));
    // Nothing will be cached, but `watch` can still look where a library is likely to be.
    if inputs.is_incomplete {
        let folders = builder
            .sandbox
            .shared_code()
            .into_iter()
            .filter(|path| path.is_dir() && !is_build_output(path));
        inputs.of_run.extend(folders.filter_map(|folder| tree(&folder, |_| true)).flatten());
    }
    for paths in [&mut inputs.of_build, &mut inputs.of_run] {
        paths.retain(|path| {
            !source.files.contains(path)
                && !path.strip_prefix(builder.root.absolute()).unwrap_or(path).starts_with(CACHE)
        });
    }
    inputs
}

impl Inputs {
    /// The files that a command names, and the libraries that its flags may lead a linker to.
    pub fn add_command(&mut self, root: &Root, command: &Mentions) {
        self.of_build.extend(command.files.iter().chain(&command.absent).cloned());
        for folder in command
            .values_of("-L")
            .map(|value| root.join(value.rsplit('=').next().unwrap_or(value)))
        {
            let is_library = |path: &PathBuf| {
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("lib"))
            };
            self.of_build.extend(entries(&folder).into_iter().filter(is_library).chain([folder]));
        }
        let folders = [
            paths::in_variable(root, "LIBRARY_PATH"),
            paths::in_variable(root, "LD_LIBRARY_PATH"),
            vec![sys::LOCAL_LIBRARIES.into()],
        ]
        .concat();
        for name in command.values_of("-l").map(|value| value.rsplit('=').next().unwrap_or(value)) {
            for file in
                [format!("lib{name}.a"), format!("lib{name}{}", std::env::consts::DLL_SUFFIX)]
            {
                self.of_build.extend(folders.iter().map(|folder| folder.join(&file)));
            }
        }
    }
}

/// A path, the folders below it, and the files there that `is_wanted`. `None` if they are too many.
pub fn tree(top: &Path, is_wanted: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    if !top.is_dir() {
        return Some(vec![top.to_owned()]);
    }
    let is_kept = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !is_ignored_file(&entry.file_name().to_string_lossy())
                && !is_build_output(entry.path())
    };
    let walk = walkdir::WalkDir::new(top).follow_links(true).into_iter().filter_entry(is_kept);
    let mut all: Vec<_> = walk.flatten().take(LARGEST_TREE + 1).collect();
    (all.len() <= LARGEST_TREE).then(|| {
        all.retain(|entry| entry.file_type().is_dir() || is_wanted(entry.path()));
        all.into_iter().map(walkdir::DirEntry::into_path).collect()
    })
}

fn is_build_output(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// It holds only the names of its members.
fn is_thin_archive(file: &Path) -> bool {
    let mut start = [0; 7];
    file.extension().is_some_and(|extension| extension == "a")
        && open_plain(file)
            .is_ok_and(|(mut file, _)| file.read_exact(&mut start).is_ok() && start == *b"!<thin>")
}
