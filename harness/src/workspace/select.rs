//! Turns what the user typed into problems and solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Entry, Problem, SOLUTIONS, Workspace};
use crate::files::natural;
use crate::message::{fault, nearest};

/// One way to read a filter. It is asked about a solution, or about a problem as a whole.
type Reading<'a> = &'a dyn Fn(&Entry, Option<&Path>) -> bool;

impl Workspace {
    /// Every problem, and warnings about files that belong to none.
    pub fn all(&self) -> (Vec<Entry>, Vec<String>) {
        let (unsolved, mut warnings) = self.index.unsolved();
        warnings.extend(self.index.warnings.iter().cloned());
        let solved =
            self.index.solved.iter().map(|(id, solutions)| Entry::new(id, solutions.clone()));
        (in_order(solved.chain(unsolved.iter().map(|id| Entry::new(id, Vec::new())))), warnings)
    }

    /// What any of the filters matches, or everything if there are none. A filter that matches
    /// nothing is an error: a misspelt one must not pass in silence.
    pub fn select(&self, filters: &[String]) -> Result<(Vec<Entry>, Vec<String>)> {
        if filters.is_empty() {
            return Ok(self.all());
        }
        let mut selected = BTreeMap::new();
        for filter in filters {
            for entry in self.matching(filter)? {
                let solutions =
                    &mut selected.entry(entry.id.clone()).or_insert(entry.clone()).solutions;
                solutions.extend(entry.solutions);
                solutions.sort();
                solutions.dedup();
            }
        }
        Ok((in_order(selected.into_values()), Vec::new()))
    }

    pub fn select_one(&self, filter: &str) -> Result<Entry> {
        <[Entry; 1]>::try_from(self.matching(filter)?).map(|[entry]| entry).map_err(|several| {
            let ids: Vec<_> = several.iter().take(8).map(|entry| entry.id.as_str()).collect();
            fault(
                format!("`{}` matches {} problems", filter, several.len()),
                format!("name one, such as: {}", ids.join(", ")),
            )
        })
    }

    pub fn problem(&self, filter: &str) -> Result<Problem> {
        self.load(&self.select_one(filter)?)
    }

    /// The first reading that matches anything: an id, a path, a file's name, a glob, part of an id.
    fn matching(&self, filter: &str) -> Result<Vec<Entry>> {
        if let Some(solutions) = self.index.solved.get(filter) {
            return Ok(vec![Entry::new(filter, solutions.clone())]);
        }
        let (all, _) = self.all();
        let paths = self.paths_meant_by(filter);
        let glob = glob::Pattern::new(filter).ok();
        let part = filter.to_lowercase();
        let solution_name = Path::new(SOLUTIONS).join(filter);
        let is_inside = |path: &PathBuf, entry: &Entry| path.starts_with(entry.folder());
        let owner = |path| {
            all.iter().filter(|entry| is_inside(path, entry)).max_by_key(|entry| entry.id.len())
        };
        let owners: Vec<_> = paths.iter().filter_map(owner).map(|entry| &entry.id).collect();

        let readings: [Reading; 5] = [
            &|entry, _| entry.id == filter,
            &|entry, solution| {
                let is_below = |path: &PathBuf| {
                    entry.folder().starts_with(path)
                        || solution.is_some_and(|s| s.starts_with(path))
                };
                owners.contains(&&entry.id) || paths.iter().any(is_below)
            },
            &|_, solution| {
                solution
                    .is_some_and(|s| s == solution_name || s.with_extension("") == solution_name)
            },
            &|entry, solution| {
                let paths =
                    solution.into_iter().flat_map(|s| [s, s.strip_prefix(SOLUTIONS).unwrap_or(s)]);
                let folder = entry.folder();
                glob.as_ref().is_some_and(|glob| {
                    paths.chain([entry.id.as_ref(), &*folder]).any(|path| glob.matches_path(path))
                })
            },
            &|entry, _| entry.id.to_lowercase().contains(&part),
        ];
        for matches in readings {
            let narrowed = all.iter().filter_map(|entry| {
                let solutions: Vec<_> =
                    entry.solutions.iter().filter(|s| matches(entry, Some(s))).cloned().collect();
                (!solutions.is_empty() || matches(entry, None))
                    .then(|| Entry { solutions, ..entry.clone() })
            });
            let narrowed: Vec<_> = narrowed.collect();
            if !narrowed.is_empty() {
                return Ok(narrowed);
            }
        }
        let help = match nearest(filter, all.iter().map(|entry| entry.id.as_str())) {
            Some(id) => format!("did you mean `{}`?", id),
            None => "`judge list` shows the problems, and `judge new ID` starts one".into(),
        };
        Err(fault(format!("no problem or solution matches `{}`", filter), help))
    }

    /// A path is read from where the user is or else, as reports print them, from the root.
    fn paths_meant_by(&self, filter: &str) -> Vec<PathBuf> {
        let (root, start) = (&self.location.root, &self.location.start);
        let Some(path) =
            [start.join(filter), root.join(filter)].into_iter().find(|path| path.exists())
        else {
            return Vec::new();
        };
        // As typed, in case it is a link out of the workspace; and resolved, in case it has `..`.
        let spellings = path.canonicalize().into_iter().chain([path]);
        let within = spellings.filter_map(|path| Some(path.strip_prefix(root).ok()?.to_owned()));
        within.filter(|path| !path.iter().any(|part| part == "..")).collect()
    }
}

fn in_order(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| natural(&a.id, &b.id));
    entries
}
