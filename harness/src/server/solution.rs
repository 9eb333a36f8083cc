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

pub struct Inspection {
    pub problem: Result<Problem>,
    /// The source is still the template that it was made from.
    pub is_untouched: bool,
}

impl Inspection {
    pub fn of(workspace: &Workspace, entry: &Entry) -> Self {
        let is_untouched = |source: &PathBuf| workspace.is_untouched(entry, source);
        Self {
            problem: workspace.load(entry),
            is_untouched: entry.solutions.iter().all(is_untouched),
        }
    }
}

impl Solution {
    /// Finds the solution with this absolute path. A library, a brute force or a note is none.
    pub fn at(path: &Path, policy: SandboxPolicy) -> Result<Self> {
        let folder = path.parent().context("a solution needs an absolute path")?;
        let filters = [lossy_path(path)];
        let location = Location::of_names(folder.to_owned(), &filters, policy)?;
        let workspace = Workspace::scan(&location, &Cancel::default())?;
        let is_this_file = |other: &PathBuf| other.file_name() == path.file_name();
        // A loose file is not selected by a filter, as that fails if its settings have a mistake.
        let mut entries = Vec::new();
        if location.root.is_loose() {
            let source = workspace.solutions_in(folder).into_iter().find(is_this_file);
            entries.extend(source.map(|source| Entry::loose(&location.root, source)));
        } else {
            entries = workspace.select(&filters)?.0;
        }
        match &entries[..] {
            [entry] if matches!(&entry.solutions[..], [only] if is_this_file(only)) => {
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

    /// Fails if the source is gone, since its folder's other cases would then be taken for its own.
    pub fn workspace(&self) -> Result<Workspace> {
        if !self.path.is_file() {
            let help = "bring it back, or choose another problem";
            return Err(fault_at(&self.path, "it has been deleted or renamed", help));
        }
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

    /// Reads the problem, and says whether the source is still its template. Both need the folder
    /// read, which takes a while if it has thousands of cases.
    pub fn inspect(&self) -> Inspection {
        match self.workspace() {
            Ok(workspace) => Inspection::of(&workspace, &self.entry),
            Err(error) => Inspection { problem: Err(error), is_untouched: false },
        }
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
