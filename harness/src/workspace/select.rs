//! Turns what the user typed into problems and solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::catalogue::Catalogue;
use super::{Entry, Workspace};
use crate::files::natural_order;
use crate::message::{closest_match, fault};

impl Workspace {
    /// Every problem in natural order, and warnings about files that belong to none.
    pub fn all(&self) -> (Vec<Entry>, Vec<String>) {
        let catalogue = self.catalogue();
        let entries = in_natural_order(catalogue.entries.values().cloned());
        (entries, catalogue.warnings.clone())
    }

    pub(super) fn catalogue(&self) -> &Catalogue {
        self.catalogue.get_or_init(|| Catalogue::of(&self.index))
    }

    /// What any of the filters matches, or [everything](Self::all) if there are none. A filter that
    /// matches nothing is an error, so that a misspelt one does not pass in silence.
    pub fn select(&self, filters: &[String]) -> Result<(Vec<Entry>, Vec<String>)> {
        if self.root().is_loose() {
            return self.select_loose(filters);
        }
        if filters.is_empty() {
            return Ok(self.all());
        }
        let mut found = Vec::new();
        for filter in filters {
            found.extend(self.matching(filter)?);
        }
        Ok((merged(found), Vec::new()))
    }

    /// A note for a filter such as `e`, which other commands take for one problem of the latest
    /// contest, but which selects every id that has an `e` in it.
    pub fn note_on_letter(&self, filter: &str, selected: &[Entry]) -> Option<String> {
        if self.root().is_loose() || selected.len() < 2 || !filter.starts_with(char::is_alphabetic)
        {
            return None;
        }
        let id = self.full_id(filter)?;
        let count = selected.len();
        Some(format!(
            "`{filter}` is a part of {count} ids; to test that one problem, run `judge test {id}`"
        ))
    }

    /// What one filter matches. The filter is read in each of several ways, from the most exact to
    /// the loosest, and the first way that matches anything decides.
    pub(super) fn matching(&self, filter: &str) -> Result<Vec<Entry>> {
        if self.root().is_loose() {
            return self.loose_matching(filter);
        }
        // The commonest filter, a solved problem's id, is answered without making the catalogue.
        if let Some(solutions) = self.index.solutions.get(filter) {
            return Ok(vec![Entry::new(self.root(), filter, solutions.clone())]);
        }
        let catalogue = self.catalogue();
        if let Some(entry) = catalogue.by_id(filter) {
            return Ok(vec![entry.clone()]);
        }
        let mut found = Vec::new();
        for path in self.paths_meant_by(filter) {
            found.extend(catalogue.by_path(&path));
        }
        if found.is_empty() {
            found = catalogue.by_solution_name(filter);
        }
        if found.is_empty() {
            found = catalogue.by_glob(filter);
        }
        if found.is_empty() {
            found = catalogue.by_part_of_id(filter);
        }
        if found.is_empty() {
            found = catalogue.by_short_solution_name(filter);
        }
        if found.is_empty() {
            return Err(no_match(filter, catalogue));
        }
        Ok(merged(found))
    }

    /// The paths into the workspace that a filter names. The filter is read from where the user is
    /// or else from the root, which is how reports print paths.
    fn paths_meant_by(&self, filter: &str) -> Vec<PathBuf> {
        let readings = [self.location.start.join(filter), self.root().absolute().join(filter)];
        let Some(as_typed) = readings.into_iter().find(|path| path.exists()) else {
            return Vec::new();
        };
        // The resolved path is needed if the filter has `..` in it. The path as typed is needed if
        // it goes through a link that leads out of the workspace.
        let mut paths = Vec::new();
        if let Ok(resolved) = as_typed.canonicalize() {
            paths.push(resolved);
        }
        paths.push(as_typed);
        paths.iter().filter_map(|path| self.path_into_workspace(path)).collect()
    }

    /// Spells an absolute path as the catalogue does. Returns `None` if the path may lead out of
    /// the workspace.
    fn path_into_workspace(&self, absolute: &Path) -> Option<PathBuf> {
        let root = self.root();
        let from_root =
            absolute.strip_prefix(root.absolute()).or(absolute.strip_prefix(root.real())).ok()?;
        if from_root.iter().any(|part| part == "..") {
            return None;
        }
        Some(root.join(from_root))
    }
}

fn no_match(filter: &str, catalogue: &Catalogue) -> Error {
    let ids = catalogue.entries.values().map(|entry| entry.id.as_str());
    let help = match closest_match(filter, ids) {
        Some(id) => format!("did you mean `{id}`?"),
        None => "`judge list` shows the problems, and `judge new ID` starts one".into(),
    };
    fault(format!("no problem or solution matches `{filter}`"), help)
}

fn in_natural_order(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| natural_order(&a.id, &b.id));
    entries
}

/// Makes one entry of those for the same problem, with all the solutions that any of them selects.
fn merged(entries: Vec<Entry>) -> Vec<Entry> {
    let mut by_id = BTreeMap::<String, Entry>::new();
    for entry in entries {
        if let Some(known) = by_id.get_mut(&entry.id) {
            known.solutions.extend(entry.solutions);
        } else {
            by_id.insert(entry.id.clone(), entry);
        }
    }
    for entry in by_id.values_mut() {
        entry.solutions.sort();
        entry.solutions.dedup();
    }
    in_natural_order(by_id.into_values())
}
