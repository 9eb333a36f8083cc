//! A source file that a front end has named, and the way to its problem.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::SandboxPolicy;
use crate::message::{fault_at, lossy_path};
use crate::process::Cancel;
use crate::workspace::{Entry, Location, Problem, Workspace};

/// A solution, in a workspace or not.
#[derive(Clone)]
pub struct Solution {
    /// The absolute path, which is how front ends and the board know the solution.
    pub path: PathBuf,
    pub location: Location,
    entry: Entry,
}

impl Solution {
    /// Finds the solution with this absolute path. A library, a brute force or a note is none.
    pub fn at(path: &Path, policy: SandboxPolicy) -> Result<Self> {
        let folder = path.parent().context("a solution needs an absolute path")?;
        let filters = [lossy_path(path)];
        let location = Location::of_names(folder.to_owned(), &filters, policy)?;
        let workspace = Workspace::scan(&location, &Cancel::default())?;
        let (entries, _warnings) = workspace.select(&filters)?;
        let is_this_file = |other: &PathBuf| other.file_name() == path.file_name();
        let is_helper =
            location.root.is_loose() && !workspace.solutions_in(folder).iter().any(is_this_file);
        match &entries[..] {
            [entry]
                if !is_helper && matches!(&entry.solutions[..], [only] if is_this_file(only)) =>
            {
                Ok(Self { path: path.to_owned(), location, entry: entry.clone() })
            }
            _ => Err(fault_at(path, "it is not a solution", "open a solution's own source")),
        }
    }

    /// The filter that selects the solution in a request.
    pub fn filter(&self) -> String {
        lossy_path(&self.path)
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::scan(&self.location, &Cancel::default())
    }

    /// Reads the solution's problem as it is now.
    pub fn load(&self) -> Result<Problem> {
        self.workspace()?.load(&self.entry)
    }

    /// The problem's cases, settings and programs.
    pub fn files(&self) -> Vec<PathBuf> {
        self.workspace().map(|workspace| workspace.files_of(&self.entry)).unwrap_or_default()
    }

    /// Whether the source is still the template that it was made from.
    pub fn is_untouched(&self) -> bool {
        self.workspace().is_ok_and(|workspace| workspace.is_untouched(&self.entry, &self.path))
    }

    /// Whether a place in a message is in this solution's own source.
    pub fn is_file(&self, file: &Path) -> bool {
        file == self.path || self.entry.solutions.iter().any(|own| own == file)
    }

    /// Spells the paths in a message from the root, as a terminal in that folder would. A server may
    /// serve several roots, so it enters none, and the flows give it absolute paths.
    pub fn shorten(&self, text: &str) -> String {
        let root = lossy_path(self.location.root.absolute());
        if root.ends_with('/') { text.to_owned() } else { text.replace(&format!("{root}/"), "") }
    }
}
