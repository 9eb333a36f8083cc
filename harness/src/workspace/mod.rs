//! The user's files: finding them, reading them, and all writing of them.

mod ambiguous;
pub mod cases;
mod catalogue;
mod current;
mod index;
pub mod layout;
mod problem;
mod role;
pub mod sandbox;
mod select;
mod shard;
pub mod shared_code;
mod subtasks;
pub mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use crate::files::{PROBLEMS, Root, SOLUTIONS, SandboxPolicy};
use crate::message::{At, fault, path_text};
use crate::process::Cancel;
use crate::settings::{Layer, Settings};
use catalogue::Catalogue;
pub use index::Entry;
use index::{Index, Spellings};
pub use problem::Problem;
pub use role::HelperRole;
pub use shard::Shard;

/// Each of these makes its folder a problem.
pub const MARKERS: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];

/// Where a workspace is, and where the user is.
#[derive(Clone)]
pub struct Location {
    pub root: Root,
    /// The absolute folder from which the paths that the user gives are read.
    pub start: PathBuf,
}

impl Location {
    /// Finds the workspace that holds the folder `start`, which has to be absolute.
    pub fn find(start: PathBuf, policy: SandboxPolicy) -> Result<Self> {
        let is_root =
            |folder: &&Path| folder.join(PROBLEMS).is_dir() && folder.join(SOLUTIONS).is_dir();
        let Some(folder) = start.ancestors().find(is_root) else {
            let cause = format!(
                "no folder with `{PROBLEMS}/` and `{SOLUTIONS}/` at or above {}",
                path_text(&start)
            );
            return Err(fault(
                cause,
                "make a workspace with `judge init`, or point to one with -C",
            ));
        };
        let root = Root::at(folder, policy).at(folder)?;
        Ok(Self { root, start })
    }
}

/// The workspace as it stood when it was scanned.
pub struct Workspace {
    pub location: Location,
    /// Stops the slow parts of reading a problem, such as unpacking its archive.
    cancel: Cancel,
    index: Index,
    catalogue: OnceLock<Catalogue>,
    spellings: Spellings,
    defaults: Mutex<HashMap<PathBuf, Settings>>,
}

impl Workspace {
    pub fn scan(location: &Location, cancel: &Cancel) -> Result<Self> {
        let mut workspace = Self {
            location: location.clone(),
            cancel: cancel.clone(),
            index: Index::scan(&location.root)?,
            catalogue: OnceLock::new(),
            spellings: Spellings::default(),
            defaults: Mutex::default(),
        };
        for (id, file) in std::mem::take(&mut workspace.index.doubtful) {
            let settings = workspace.own_settings(&workspace.folder_of(&id));
            if settings.is_ok_and(|settings| settings.languages.of(&file).is_some()) {
                let solutions = workspace.index.solved.entry(id).or_default();
                solutions.push(file);
                solutions.sort();
            }
        }
        Ok(workspace)
    }

    pub fn root(&self) -> &Root {
        &self.location.root
    }

    /// The folder that the problem with this id has, or would have.
    pub fn folder_of(&self, id: &str) -> PathBuf {
        self.root().problems().join(id)
    }

    /// The problem with this id, with none of its solutions selected.
    pub fn entry(&self, id: &str) -> Entry {
        Entry::new(self.root(), id, Vec::new())
    }

    /// The settings that all problems start from.
    pub fn common_settings(&self) -> Result<Settings> {
        self.defaults(&self.root().problems())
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
        let mut settings = match self.root().ancestors(folder).nth(1) {
            None => return Ok(Settings::built_in(self.root().policy())),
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
        settings.apply(&Layer::read(self.root(), &folder.join("defaults.toml"))?)?;
        Ok(settings)
    }

    /// A problem's settings without a package's, which is far cheaper than loading it.
    pub fn own_settings(&self, folder: &Path) -> Result<Settings> {
        let mut settings = self.defaults(folder)?;
        settings.apply(&Layer::read(self.root(), &folder.join("problem.toml"))?)?;
        Ok(settings)
    }

    pub fn has_solution(&self, id: &str) -> bool {
        self.index.solved.contains_key(id)
    }

    fn is_solved(&self, folder: &Path) -> bool {
        index::id_of(self.root(), folder).is_some_and(|id| self.has_solution(&id))
    }
}
