//! Every problem and solution, arranged so that thousands of names can be looked up quickly.
//!
//! Each `by_` method is one way to read a filter. A match on a problem selects all of its
//! solutions, and a match on a solution selects only that one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Entry, Index};
use crate::files::{PROBLEMS, Root, SOLUTIONS};
use crate::sys::path_bytes;

/// The problems that have a solution, together with those that have none.
pub struct Catalogue {
    root: Root,
    /// Every problem, by its folder.
    pub entries: BTreeMap<PathBuf, Entry>,
    /// The folder of each solution's problem, by the solution's path.
    folder_by_solution: BTreeMap<PathBuf, PathBuf>,
    /// Each problem's id in lower case, with the problem's folder.
    lower_case_ids: Vec<(String, PathBuf)>,
    /// Warnings about files that belong to no problem.
    pub warnings: Vec<String>,
}

impl Catalogue {
    /// Completes the index with the problems that have no solution.
    pub fn of(index: &Index) -> Self {
        let root = &index.root;
        let unsolved = index.find_unsolved();
        let mut warnings = unsolved.warnings;
        warnings.extend(index.warnings.iter().cloned());

        let mut entries = BTreeMap::new();
        for (id, solutions) in &index.solutions {
            let entry = Entry::new(root, id, solutions.clone());
            entries.insert(entry.folder(), entry);
        }
        for id in &unsolved.ids {
            let entry = Entry::new(root, id, Vec::new());
            entries.insert(entry.folder(), entry);
        }

        let mut folder_by_solution = BTreeMap::new();
        let mut lower_case_ids = Vec::new();
        for (folder, entry) in &entries {
            lower_case_ids.push((entry.id.to_lowercase(), folder.clone()));
            for solution in &entry.solutions {
                folder_by_solution.insert(solution.clone(), folder.clone());
            }
        }
        Self { root: root.clone(), entries, folder_by_solution, lower_case_ids, warnings }
    }

    /// The problem that has exactly this id.
    pub fn by_id(&self, id: &str) -> Option<&Entry> {
        // Paths compare equal in spite of a trailing `/`, so the id is compared too.
        self.entries.get(&self.root.problems().join(id)).filter(|entry| entry.id == id)
    }

    /// The problem whose folder is this path, or is the nearest above it.
    pub fn containing(&self, path: &Path) -> Option<&Entry> {
        self.root.ancestors(path).find_map(|folder| self.entries.get(folder))
    }

    /// The problems and solutions at or below a path, and the problem that the path is inside.
    pub fn by_path(&self, path: &Path) -> Vec<Entry> {
        let mut found = Vec::new();
        for (_folder, entry) in at_or_below(&self.entries, path) {
            found.push(entry.clone());
        }
        if let Some(entry) = self.containing(path) {
            found.push(entry.clone());
        }
        for (solution, _folder) in at_or_below(&self.folder_by_solution, path) {
            found.push(self.only(solution));
        }
        found
    }

    /// The solutions that have this path within `solutions/`, with or without their extension.
    pub fn by_solution_name(&self, name: &str) -> Vec<Entry> {
        let wanted = self.root.solutions().join(name);
        let mut found = Vec::new();
        for (solution, _folder) in self.folder_by_solution.range(wanted.clone()..) {
            if !path_bytes(solution).starts_with(&path_bytes(&wanted)) {
                break;
            }
            if *solution == wanted || solution.with_extension("") == wanted {
                found.push(self.only(solution));
            }
        }
        found
    }

    /// The problems and solutions whose paths match a glob. The glob may start at the root, or
    /// within `problems/` or `solutions/`.
    pub fn by_glob(&self, filter: &str) -> Vec<Entry> {
        if !filter.contains(['*', '?', '[']) {
            return Vec::new();
        }
        let Ok(glob) = glob::Pattern::new(filter) else { return Vec::new() };
        let matches = |path: &Path, top_folder: &str| {
            let path = self.root.relative(path).unwrap_or(path);
            glob.matches_path(path)
                || path.strip_prefix(top_folder).is_ok_and(|name| glob.matches_path(name))
        };
        let mut found = Vec::new();
        for (folder, entry) in &self.entries {
            if matches(folder, PROBLEMS) {
                found.push(entry.clone());
            }
        }
        for solution in self.folder_by_solution.keys() {
            if matches(solution, SOLUTIONS) {
                found.push(self.only(solution));
            }
        }
        found
    }

    /// The problems whose ids contain this text, in any letter case.
    pub fn by_part_of_id(&self, part: &str) -> Vec<Entry> {
        let part = part.to_lowercase();
        let matching = self.lower_case_ids.iter().filter(|(id, _)| id.contains(&part));
        matching.map(|(_, folder)| self.entries[folder].clone()).collect()
    }

    /// The solutions that are named by part of an id and a tag, an extension or both. `118d.slow`,
    /// `118d.py` and `118d.slow.py` all name `codeforces/118d.slow.py`.
    pub fn by_short_solution_name(&self, name: &str) -> Vec<Entry> {
        let Some((part_of_id, ending)) = name.split_once('.') else { return Vec::new() };
        let mut found = Vec::new();
        for entry in self.by_part_of_id(part_of_id) {
            for solution in self.solutions_with_ending(&entry, ending) {
                found.push(self.only(solution));
            }
        }
        found
    }

    /// The problem's solutions whose tag, or whose whole name after the id, is `ending`. Only if
    /// there is none is `ending` taken for the extension of a solution that has a tag.
    fn solutions_with_ending<'a>(&self, entry: &'a Entry, ending: &str) -> Vec<&'a Path> {
        let mut exact = Vec::new();
        let mut by_extension = Vec::new();
        for solution in &entry.solutions {
            let Some(own_ending) = self.name_after_id(solution, &entry.id) else { continue };
            let (tag, extension) = own_ending.rsplit_once('.').unzip();
            if own_ending == ending || tag == Some(ending) {
                exact.push(solution.as_path());
            } else if extension == Some(ending) {
                by_extension.push(solution.as_path());
            }
        }
        if exact.is_empty() { by_extension } else { exact }
    }

    /// The `slow.py` of `solutions/ID.slow.py`.
    fn name_after_id<'a>(&self, solution: &'a Path, id: &str) -> Option<&'a str> {
        let path = self.root.relative(solution)?.to_str()?;
        path.get(SOLUTIONS.len() + "/".len() + id.len() + ".".len()..)
    }

    /// The solution's problem, with only that solution selected.
    fn only(&self, solution: &Path) -> Entry {
        let folder = &self.folder_by_solution[solution];
        self.entries[folder].with_solutions(vec![solution.to_owned()])
    }
}

/// The items of a map whose paths are `top` or lie below it.
fn at_or_below<'a, T>(
    map: &'a BTreeMap<PathBuf, T>,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range(top.to_owned()..).take_while(move |(path, _)| path.starts_with(top))
}
