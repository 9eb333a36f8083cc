//! What a build depends on besides its key, and what it made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::command::DEPFILE;
use super::{Builder, Recipe, depfile, inputs, paths};
use crate::cache::Tracked;
use crate::sys::Stamp;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub folder: OsString,
    pub read: Tracked,
    /// Of those, the ones that the compiler listed.
    pub included: Vec<OsString>,
    /// What the program may read when it runs.
    pub read_at_run: Vec<OsString>,
    made: Tracked,
    pub warnings: String,
    /// The variables that the compiler listed.
    pub environment: Vec<(String, Option<OsString>)>,
    /// Nothing else can have gone into the build.
    pub is_complete: bool,
}

impl Record {
    /// Of a build in `folder` that began at `started`.
    pub fn take(
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        started: &Stamp,
        has_failed: bool,
    ) -> Self {
        let listed = depfile::read(&builder.root, &folder.join(DEPFILE));
        let inputs = inputs::find(
            builder,
            recipe,
            folder,
            listed.as_ref().map(|listed| &listed.files[..]),
            has_failed,
        );
        let listed = listed.unwrap_or_default();
        let is_included = |file: &PathBuf| {
            inputs.of_build.contains(file) && !paths::is_system_or_cache(&builder.root, file)
        };
        let made = walkdir::WalkDir::new(folder).into_iter().flatten();
        let made = made.filter(|entry| entry.file_type().is_file() && entry.file_name() != DEPFILE);
        Self {
            folder: folder.into(),
            warnings: String::new(),
            included: listed.files.into_iter().filter(is_included).map(Into::into).collect(),
            read: Tracked::take_as_of(inputs.of_build, started),
            read_at_run: inputs.of_run.into_iter().map(Into::into).collect(),
            made: Tracked::take(made.map(walkdir::DirEntry::into_path)),
            environment: listed
                .variables
                .into_iter()
                .map(|name| (name.clone(), std::env::var_os(name)))
                .collect(),
            is_complete: !inputs.is_incomplete && recipe.is_unchanged_since(started),
        }
    }

    /// With today's stamps, or `None` if the build is stale or damaged.
    pub fn recheck(&self) -> Option<Self> {
        self.environment
            .iter()
            .all(|(name, value)| std::env::var_os(name) == *value)
            .then_some(())?;
        Some(Self { read: self.read.recheck()?, made: self.made.recheck()?, ..self.clone() })
    }
}
