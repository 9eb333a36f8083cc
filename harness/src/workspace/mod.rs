//! The user's files: finding them, reading them, and all writing of them.
//!
//! A command works in three steps. [`Workspace::scan`] lists the solutions, going by names alone.
//! [`Workspace::select`] or [`Workspace::choose`] turns what the user typed into [`Entry`]s, each a
//! problem's id with some of its solutions. [`Workspace::load`] then reads an entry's settings,
//! cases and programs into a [`Problem`].
//!
//! Files that are in no workspace go through the same steps, with [`loose`] doing the finding.

mod ambiguous;
mod case_index;
pub mod cases;
mod catalogue;
mod current;
mod entry;
mod index;
pub mod layout;
mod load;
mod location;
pub mod loose;
mod problem;
mod role;
pub mod sandbox;
mod select;
mod shard;
pub mod shared_code;
mod similar_names;
mod statement;
mod subtasks;
#[cfg(test)]
mod tests;
pub mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use crate::files::text::read_document;
use crate::files::{Listing, Root, user_folders};
use crate::message::path_text;
use crate::process::Cancel;
use crate::settings::{Layer, Settings};
use catalogue::Catalogue;
pub use entry::Entry;
use index::Index;
pub use location::Location;
pub use problem::Problem;
pub use role::HelperRole;
pub use shard::Shard;
use similar_names::SimilarNames;

/// The file in a problem's folder that holds its own settings.
pub const PROBLEM_SETTINGS: &str = "problem.toml";
/// A file that holds settings for all the problems in and below its folder.
const DEFAULT_SETTINGS: &str = "defaults.toml";
/// A folder that holds one of these files is a problem, even if it has no solution.
pub const PROBLEM_MARKERS: [&str; 3] = [PROBLEM_SETTINGS, "problem.yaml", "problem.xml"];

/// The workspace as it stood when it was scanned.
pub struct Workspace {
    pub location: Location,
    /// Stops the slow parts of reading a problem, such as unpacking its archive.
    cancel: Cancel,
    index: Index,
    /// The catalogue is made on first use, since that walks all of `problems/`.
    catalogue: OnceLock<Catalogue>,
    similar_names: SimilarNames,
    loose_folders: loose::Folders,
    /// What [`Workspace::defaults`] gave for the folders above problems, which many problems share.
    defaults_by_folder: Mutex<HashMap<PathBuf, Settings>>,
}

impl Workspace {
    /// Lists the workspace's solutions. No problem is read yet.
    pub fn scan(location: &Location, cancel: &Cancel) -> Result<Self> {
        write::recover(location.root.path())?;
        let mut workspace = Self {
            location: location.clone(),
            cancel: cancel.clone(),
            index: Index::scan(&location.root)?,
            catalogue: OnceLock::new(),
            similar_names: SimilarNames::default(),
            loose_folders: loose::Folders::default(),
            defaults_by_folder: Mutex::default(),
        };
        for (id, file) in std::mem::take(&mut workspace.index.unlikely_solutions) {
            let settings = workspace.own_settings(&workspace.folder_of(&id));
            if settings.is_ok_and(|settings| settings.languages.of(&file).is_some()) {
                workspace.index.add_solution(id, file);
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

    /// Reads a problem's settings, cases and programs, with the solutions that the entry selects.
    pub fn load(&self, entry: &Entry) -> Result<Problem> {
        let mut problem = load::load_problem(self, entry)?;
        if problem.cases.is_empty()
            && problem.loose.is_none()
            && let Some(hint) = self.why_no_cases(entry)
        {
            problem.warnings.push(hint);
        }
        Ok(problem)
    }

    /// Reads a problem as [`Self::load`] does, but fails if one of its subtasks has no case yet.
    pub fn load_complete(&self, entry: &Entry) -> Result<Problem> {
        let problem = self.load(entry)?;
        problem.check_subtasks()?;
        Ok(problem)
    }

    /// A guess at why a solution has no cases: its name is misspelt, or it is no solution at all.
    fn why_no_cases(&self, entry: &Entry) -> Option<String> {
        let solution = path_text(entry.solutions.first()?);
        if let Some(similar) = self.similar_names.folder_like(entry) {
            let similar = path_text(similar);
            let help = "rename one of them so that they are spelled alike";
            return Some(format!("{solution} nearly matches {similar}; {help}"));
        }
        if !entry.folder().exists() {
            let folder = path_text(entry.folder());
            let help = "if it is not a solution, move it or start its name with `_`";
            return Some(format!("{solution}: there is no {folder}; {help}"));
        }
        None
    }

    /// The settings that all problems start from.
    pub fn common_settings(&self) -> Result<Settings> {
        if self.root().is_loose() {
            return self.remembered_defaults(self.root().path());
        }
        self.defaults(&self.root().problems())
    }

    /// What the `defaults.toml` files add up to, from the user's own and the one in `problems/`
    /// down to `folder`.
    pub fn defaults(&self, folder: &Path) -> Result<Settings> {
        let Some(parent) = self.root().ancestors(folder).nth(1) else {
            let mut settings = Settings::built_in(self.root().policy());
            // The user's own file may well be a link, so it is not read as the workspace's are.
            if let Some(file) = users_defaults().filter(|file| write::is_taken(file)) {
                settings.apply(&Layer::parse(&read_document(&file)?, &file)?)?;
            }
            return Ok(settings);
        };
        let mut settings = self.remembered_defaults(parent)?;
        settings.apply(&Layer::read(self.root(), &folder.join(DEFAULT_SETTINGS))?)?;
        Ok(settings)
    }

    fn remembered_defaults(&self, folder: &Path) -> Result<Settings> {
        let remembered = || self.defaults_by_folder.lock().expect("no thread panics");
        if let Some(settings) = remembered().get(folder) {
            return Ok(settings.clone());
        }
        let settings = self.defaults(folder)?;
        remembered().insert(folder.to_owned(), settings.clone());
        Ok(settings)
    }

    /// A problem's settings without those of its package. This is far cheaper than loading it.
    pub fn own_settings(&self, folder: &Path) -> Result<Settings> {
        let mut settings = self.defaults(folder)?;
        settings.apply(&Layer::read(self.root(), &folder.join(PROBLEM_SETTINGS))?)?;
        Ok(settings)
    }

    /// The same as [`Self::own_settings`], for a problem that may be a loose source's.
    pub fn settings_of(&self, entry: &Entry) -> Result<Settings> {
        match entry.loose_source() {
            Some(source) => self.loose_settings(source),
            None => self.own_settings(&entry.folder()),
        }
    }

    /// The files that say how a problem is judged: its cases, its settings and its programs. Some of
    /// the settings files need not exist.
    pub fn files_of(&self, entry: &Entry) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(users_defaults());
        if let Some(source) = entry.loose_source() {
            files.extend(self.loose_problem(source).files());
            return files;
        }
        let folder = entry.folder();
        let listing = Listing::of(&folder, |_| false).unwrap_or_default();
        files.extend(listing.files.into_iter().map(|file| file.path));
        files.extend(folder.ancestors().map(|above| above.join(DEFAULT_SETTINGS)));
        // A listing leaves hidden files out, and this is the only one that matters.
        files.push(folder.join(".timelimit"));
        files
    }

    /// Whether any solution is named after the problem with this id.
    pub fn has_solution(&self, id: &str) -> bool {
        self.index.solutions.contains_key(id)
    }
}

/// The settings file that is the lowest layer everywhere.
fn users_defaults() -> Option<PathBuf> {
    Some(user_folders::configuration().ok()?.join(DEFAULT_SETTINGS))
}

/// Whether a folder holds a file that makes it a problem, such as `problem.toml`.
fn has_problem_marker(folder: &Path) -> bool {
    PROBLEM_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

/// Whether `text` starts with `prefix`, and the prefix does not end within a word or a number.
/// `2044c` starts with the whole of `2044`, but `music` does not with `musi`.
fn starts_with_whole(text: &str, prefix: &str) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else { return false };
    let splits_word =
        prefix.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
    let splits_number = prefix.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
    !splits_word && !splits_number
}
