//! The user's files: finding them, reading them, and all writing of them.
//!
//! The harness works from the workspace's root, so every path here is relative to that.

pub mod cases;
mod catalogue;
mod current;
mod doubtful;
mod index;
pub mod layout;
mod problem;
pub mod sandbox;
mod select;
mod shard;
pub mod shared_code;
mod subtasks;
pub mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};

use crate::message::{At, fault, path_text};
use crate::settings::{Layer, Settings};
use catalogue::Catalogue;
pub use index::Entry;
use index::{Index, Spellings};
pub use problem::{Problem, has_role};
pub use shard::Shard;

pub const PROBLEMS: &str = "problems";
pub const SOLUTIONS: &str = "solutions";
/// Each of these makes its folder a problem.
pub const MARKERS: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];

/// Where the workspace is, and where the user is.
#[derive(Clone)]
pub struct Location {
    pub root: PathBuf,
    pub start: PathBuf,
}

impl Location {
    /// Finds the root above the current folder, and makes it the current folder.
    pub fn enter() -> Result<Self> {
        let start = std::env::current_dir().context("cannot tell the current folder")?;
        let is_root =
            |folder: &&Path| folder.join(PROBLEMS).is_dir() && folder.join(SOLUTIONS).is_dir();
        let root = start.ancestors().find(is_root).map(Path::to_owned).ok_or_else(|| {
            let cause = format!(
                "no folder with `{PROBLEMS}/` and `{SOLUTIONS}/` at or above {}",
                path_text(&start)
            );
            fault(cause, "make a workspace with `judge init`, or point to one with -C")
        })?;
        std::env::set_current_dir(&root).at(&root)?;
        Ok(Self { root, start })
    }
}

/// The workspace as it stood when it was scanned.
pub struct Workspace {
    pub location: Location,
    index: Index,
    catalogue: OnceLock<Catalogue>,
    spellings: Spellings,
    defaults: Mutex<HashMap<PathBuf, Settings>>,
}

impl Workspace {
    pub fn open() -> Result<Self> {
        Self::scan(Location::enter()?)
    }

    pub fn scan(location: Location) -> Result<Self> {
        let mut workspace = Self {
            location,
            index: Index::scan()?,
            catalogue: OnceLock::new(),
            spellings: Spellings::default(),
            defaults: Mutex::default(),
        };
        for (id, file) in std::mem::take(&mut workspace.index.doubtful) {
            let settings = workspace.own_settings(&Path::new(PROBLEMS).join(&id));
            if settings.is_ok_and(|settings| settings.languages.of(&file).is_some()) {
                let solutions = workspace.index.solved.entry(id).or_default();
                solutions.push(file);
                solutions.sort();
            }
        }
        Ok(workspace)
    }

    pub fn load(&self, entry: &Entry) -> Result<Problem> {
        let mut problem = Problem::load(self, entry)?;
        if problem.cases.is_empty() {
            problem
                .warnings
                .extend(self.spellings.near_miss(entry).or_else(|| index::stray(entry)));
        }
        Ok(problem)
    }

    /// What the `defaults.toml` files in and above a folder add up to.
    pub fn defaults(&self, folder: &Path) -> Result<Settings> {
        let known = || self.defaults.lock().expect("no thread panics");
        let mut settings = match folder.parent() {
            None => return Ok(Settings::built_in()),
            Some(parent) => {
                let cached = known().get(parent).cloned();
                match cached {
                    Some(settings) => settings,
                    None => {
                        let settings = self.defaults(parent)?;
                        known().insert(parent.to_owned(), settings.clone());
                        settings
                    }
                }
            }
        };
        settings.apply(&Layer::read(&folder.join("defaults.toml"))?)?;
        Ok(settings)
    }

    /// A problem's settings without a package's, which is far cheaper than loading it.
    pub fn own_settings(&self, folder: &Path) -> Result<Settings> {
        let mut settings = self.defaults(folder)?;
        settings.apply(&Layer::read(&folder.join("problem.toml"))?)?;
        Ok(settings)
    }

    pub fn has_solution(&self, id: &str) -> bool {
        self.index.solved.contains_key(id)
    }

    fn is_solved(&self, folder: &Path) -> bool {
        index::id_of(folder).is_some_and(|id| self.has_solution(&id))
    }
}
