//! What a build depends on besides its key, and what it made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::command::DEPFILE;
use super::{Builder, Recipe, depfile, inputs, paths};
use crate::cache::Tracked;
use crate::shortcut::Way;
use crate::sys::Stamp;

/// A run of the compiler that has ended.
pub struct Attempt {
    /// The folder that it built into.
    pub folder: PathBuf,
    /// The file system's time when it began.
    pub started: Stamp,
    pub has_failed: bool,
}

/// What the cache stores about one build, in order to tell later whether it can be reused.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The folder that holds what was built.
    pub folder: OsString,
    /// The files that the build may have read, and those that it may have looked for in vain.
    pub read: Tracked,
    /// The user's files that the compiler itself listed as read.
    pub included: Vec<OsString>,
    /// What the program may read when it runs.
    pub read_at_run: Vec<OsString>,
    /// The files that the build wrote.
    made: Tracked,
    pub warnings: String,
    /// Whether the compiler reused earlier work.
    pub way: Way,
    /// The variables that the compiler listed as read, each with the value that it had.
    pub environment: Vec<(String, Option<OsString>)>,
    /// Whether nothing else can have gone into the build. Only a complete record is stored.
    pub is_complete: bool,
}

impl Record {
    /// Finds what an attempt has read and made. The caller fills in the warnings and the way.
    pub fn take(builder: &Builder, recipe: &Recipe, attempt: &Attempt) -> Self {
        let listed = depfile::read(&builder.root, &attempt.folder.join(DEPFILE));
        let listed_files = listed.as_ref().map(|listed| listed.files.as_slice());
        let inputs = inputs::find(builder, recipe, attempt, listed_files);
        let listed = listed.unwrap_or_default();

        let mut included = Vec::new();
        for file in listed.files {
            if inputs.of_build.contains(&file) && !paths::is_system_or_cache(&builder.root, &file) {
                included.push(file.into());
            }
        }
        let mut environment = Vec::new();
        for name in listed.variables {
            let value = std::env::var_os(&name);
            environment.push((name, value));
        }
        Self {
            folder: attempt.folder.clone().into(),
            read: Tracked::take_as_of(inputs.of_build, &attempt.started),
            included,
            read_at_run: inputs.of_run.into_iter().map(Into::into).collect(),
            made: Tracked::take(files_made_in(&attempt.folder)),
            warnings: String::new(),
            way: Way::Plain,
            environment,
            is_complete: !inputs.is_incomplete && recipe.is_unchanged_since(&attempt.started),
        }
    }

    /// Returns the record with today's stamps, or `None` if the build is stale or damaged.
    pub fn recheck(&self) -> Option<Self> {
        if self.environment.iter().any(|(name, value)| std::env::var_os(name) != *value) {
            return None;
        }
        let read = self.read.recheck()?;
        let made = self.made.recheck()?;
        Some(Self { read, made, ..self.clone() })
    }
}

fn files_made_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file() && entry.file_name() != DEPFILE)
        .map(walkdir::DirEntry::into_path)
}
