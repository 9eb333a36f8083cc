//! Every problem and solution, arranged so that thousands of names can be looked up quickly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Entry, Index};
use crate::files::{PROBLEMS, Root, SOLUTIONS};
use crate::sys::path_bytes;

pub struct Catalogue {
    root: Root,
    /// By folder.
    pub entries: BTreeMap<PathBuf, Entry>,
    /// Each solution, with its problem's folder.
    solutions: BTreeMap<PathBuf, PathBuf>,
    /// Each id in lower case, with its folder.
    lower_case_ids: Vec<(String, PathBuf)>,
    pub warnings: Vec<String>,
}

impl Catalogue {
    pub fn of(index: &Index) -> Self {
        let (unsolved, mut warnings) = index.unsolved();
        warnings.extend(index.warnings.iter().cloned());
        let solved = index
            .solved
            .iter()
            .map(|(id, solutions)| Entry::new(&index.root, id, solutions.clone()));
        let all = solved.chain(unsolved.iter().map(|id| Entry::new(&index.root, id, Vec::new())));
        let entries: BTreeMap<_, _> = all.map(|entry| (entry.folder(), entry)).collect();
        let solutions = entries.iter().flat_map(|(folder, entry)| {
            entry.solutions.iter().map(|solution| (solution.clone(), folder.clone()))
        });
        Self {
            root: index.root.clone(),
            solutions: solutions.collect(),
            lower_case_ids: entries
                .iter()
                .map(|(folder, entry)| (entry.id.to_lowercase(), folder.clone()))
                .collect(),
            entries,
            warnings,
        }
    }

    pub fn by_id(&self, id: &str) -> Vec<Entry> {
        self.entries
            .get(&self.root.problems().join(id))
            .filter(|entry| entry.id == id)
            .cloned()
            .into_iter()
            .collect()
    }

    /// What is at or below the path, and the problem that it is inside.
    pub fn by_path(&self, path: &Path) -> Vec<Entry> {
        let owner = path.ancestors().find_map(|folder| self.entries.get(folder));
        let problems = below(&self.entries, path).map(|(_, entry)| entry).chain(owner).cloned();
        problems
            .chain(below(&self.solutions, path).map(|(solution, _)| self.only(solution)))
            .collect()
    }

    /// With or without its extension.
    pub fn by_solution_name(&self, name: &str) -> Vec<Entry> {
        let name = self.root.solutions().join(name);
        let starts_alike =
            |solution: &&PathBuf| path_bytes(solution).starts_with(&path_bytes(&name));
        let candidates = self
            .solutions
            .range(name.clone()..)
            .map(|(solution, _)| solution)
            .take_while(starts_alike);
        candidates
            .filter(|solution| **solution == name || solution.with_extension("") == name)
            .map(|solution| self.only(solution))
            .collect()
    }

    pub fn by_glob(&self, filter: &str) -> Vec<Entry> {
        let glob = glob::Pattern::new(filter).ok().filter(|_| filter.contains(['*', '?', '[']));
        let Some(glob) = glob else { return Vec::new() };
        let matches = |path: &Path, top: &str| {
            let path = self.root.relative(path).unwrap_or(path);
            glob.matches_path(path)
                || path.strip_prefix(top).is_ok_and(|name| glob.matches_path(name))
        };
        let problems = self.entries.iter().filter(|(folder, _)| matches(folder, PROBLEMS));
        let solutions = self.solutions.keys().filter(|solution| matches(solution, SOLUTIONS));
        problems
            .map(|(_, entry)| entry.clone())
            .chain(solutions.map(|solution| self.only(solution)))
            .collect()
    }

    pub fn by_part_of_id(&self, part: &str) -> Vec<Entry> {
        let part = part.to_lowercase();
        let matching = self.lower_case_ids.iter().filter(|(id, _)| id.contains(&part));
        matching.map(|(_, folder)| self.entries[folder].clone()).collect()
    }

    /// Such as `118d.py` or `118d.slow`, for `codeforces/118d.slow.py`.
    pub fn by_short_solution_name(&self, name: &str) -> Vec<Entry> {
        let Some((part, ending)) = name.split_once('.') else { return Vec::new() };
        let mut found = Vec::new();
        for entry in self.by_part_of_id(part) {
            let rest = |solution: &Path| {
                Some(
                    self.root
                        .relative(solution)?
                        .to_str()?
                        .get(SOLUTIONS.len() + entry.id.len() + 2..)?
                        .to_owned(),
                )
            };
            let tests: [&dyn Fn(&str) -> bool; 2] = [
                &|rest| {
                    rest == ending || rest.rsplit_once('.').is_some_and(|(tag, _)| tag == ending)
                },
                &|rest| rest.rsplit('.').next() == Some(ending),
            ];
            let passing = |test: &&dyn Fn(&str) -> bool| {
                entry
                    .solutions
                    .iter()
                    .filter(|solution| rest(solution).is_some_and(|rest| test(&rest)))
                    .collect::<Vec<_>>()
            };
            let best = tests.iter().map(passing).find(|solutions| !solutions.is_empty());
            found.extend(best.into_iter().flatten().map(|solution| self.only(solution)));
        }
        found
    }

    /// The solution's problem, without its other solutions.
    fn only(&self, solution: &Path) -> Entry {
        self.entries[&self.solutions[solution]].with_solutions(vec![solution.to_owned()])
    }
}

fn below<'a, T>(
    map: &'a BTreeMap<PathBuf, T>,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range(top.to_owned()..).take_while(move |(path, _)| path.starts_with(top))
}
