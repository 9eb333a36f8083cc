//! Turns what the user typed into problems and solutions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::catalogue::Catalogue;
use super::{Entry, Workspace};
use crate::files::natural;
use crate::message::{fault, nearest};

impl Workspace {
    /// Every problem, and warnings about files that belong to none.
    pub fn all(&self) -> (Vec<Entry>, Vec<String>) {
        let catalogue = self.catalogue();
        (in_order(catalogue.entries.values().cloned()), catalogue.warnings.clone())
    }

    pub(super) fn catalogue(&self) -> &Catalogue {
        self.catalogue.get_or_init(|| Catalogue::of(&self.index))
    }

    /// What any of the filters matches, or everything if there are none. A filter that matches
    /// nothing is an error: a misspelt one must not pass in silence.
    pub fn select(&self, filters: &[String]) -> Result<(Vec<Entry>, Vec<String>)> {
        if filters.is_empty() {
            return Ok(self.all());
        }
        let found =
            filters.iter().map(|filter| self.matching(filter)).collect::<Result<Vec<_>>>()?;
        Ok((merged(found.concat()), Vec::new()))
    }

    /// The first reading that matches anything: an id, a path, a file's name, a glob, part of an
    /// id, or that with a tag or an extension.
    pub(super) fn matching(&self, filter: &str) -> Result<Vec<Entry>> {
        if let Some(solutions) = self.index.solved.get(filter) {
            return Ok(vec![Entry::new(self.root(), filter, solutions.clone())]);
        }
        let catalogue = self.catalogue();
        let readings: [&dyn Fn() -> Vec<Entry>; 6] = [
            &|| catalogue.by_id(filter),
            &|| {
                self.paths_meant_by(filter)
                    .iter()
                    .flat_map(|path| catalogue.by_path(path))
                    .collect()
            },
            &|| catalogue.by_solution_name(filter),
            &|| catalogue.by_glob(filter),
            &|| catalogue.by_part_of_id(filter),
            &|| catalogue.by_short_solution_name(filter),
        ];
        if let Some(found) = readings.iter().map(|read| read()).find(|found| !found.is_empty()) {
            return Ok(merged(found));
        }
        let help = match nearest(filter, catalogue.entries.values().map(|entry| entry.id.as_str()))
        {
            Some(id) => format!("did you mean `{}`?", id),
            None => "`judge list` shows the problems, and `judge new ID` starts one".into(),
        };
        Err(fault(format!("no problem or solution matches `{}`", filter), help))
    }

    /// A path is read from where the user is or else, as reports print them, from the root.
    fn paths_meant_by(&self, filter: &str) -> Vec<PathBuf> {
        let (root, start) = (self.root().absolute(), &self.location.start);
        let Some(path) =
            [start.join(filter), root.join(filter)].into_iter().find(|path| path.exists())
        else {
            return Vec::new();
        };
        // As typed, in case it is a link out of the workspace; and resolved, in case it has `..`.
        let spellings = path.canonicalize().into_iter().chain([path]);
        let within = spellings.filter_map(|path| {
            Some(path.strip_prefix(root).or(path.strip_prefix(self.root().real())).ok()?.to_owned())
        });
        within
            .filter(|path| !path.iter().any(|part| part == ".."))
            .map(|path| self.root().join(path))
            .collect()
    }
}

fn in_order(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| natural(&a.id, &b.id));
    entries
}

/// One entry for each problem, in order.
fn merged(entries: Vec<Entry>) -> Vec<Entry> {
    let mut by_id = BTreeMap::<_, Entry>::new();
    for entry in entries {
        by_id
            .entry(entry.id.clone())
            .and_modify(|known| known.solutions.extend(entry.solutions.clone()))
            .or_insert(entry);
    }
    for entry in by_id.values_mut() {
        entry.solutions.sort();
        entry.solutions.dedup();
    }
    in_order(by_id.into_values())
}
