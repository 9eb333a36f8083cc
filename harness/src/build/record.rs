//! What a build depends on besides its key, and what it made.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::command::DEPFILE;
use super::depfile;
use crate::cache::Tracked;
use crate::source::Source;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub folder: OsString,
    pub read: Tracked,
    made: Tracked,
    /// The variables that the compiler read.
    pub environment: Vec<(String, Option<OsString>)>,
}

impl Record {
    pub fn take(folder: &Path, source: &Source) -> std::io::Result<Self> {
        let listed = depfile::read(&folder.join(DEPFILE));
        let read = listed
            .files
            .into_iter()
            .filter(|file| !source.files.contains(file) && !depfile::is_the_systems(file));
        let made = walkdir::WalkDir::new(folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let made =
            made.filter(|entry| entry.file_name() != DEPFILE).map(walkdir::DirEntry::into_path);
        let environment = listed
            .variables
            .into_iter()
            .map(|name| (name.clone(), std::env::var_os(name)))
            .collect();
        Ok(Self {
            folder: folder.into(),
            read: Tracked::take(read)?,
            made: Tracked::take(made)?,
            environment,
        })
    }

    /// With today's stamps, or `None` if the build is stale or damaged.
    pub fn recheck(&self) -> Option<Self> {
        let environment = self.environment.clone();
        environment.iter().all(|(name, value)| std::env::var_os(name) == *value).then_some(())?;
        Some(Self {
            folder: self.folder.clone(),
            read: self.read.recheck()?,
            made: self.made.recheck()?,
            environment,
        })
    }
}
