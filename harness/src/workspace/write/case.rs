//! Adds cases to a problem. A case is replaced whole, whatever layout its old files were in.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Overwrite;
use super::{Content, Transaction, already_exists, check_name, is_taken};
use crate::cache::Cache;
use crate::case::{Case, TIMING_MARK};
use crate::files::{Listing, has_other_extension};
use crate::process::Cancel;
use crate::settings::Languages;
use crate::workspace::layout::{self, Pairing};
use crate::workspace::{Problem, cases, path_text};

pub struct NewCase {
    pub input: Content,
    pub answer: Option<Content>,
    pub is_for_timing: bool,
}

#[derive(Clone, Copy)]
pub enum CaseName<'a> {
    /// This prefix, and the number after the highest in use.
    Numbered(&'a str),
    Given {
        name: &'a str,
        overwrite: Overwrite,
    },
}

/// Chooses the name last and under a lock, so that two commands at once take two numbers.
pub fn add_case(cache: &Cache, problem: &Problem, name: CaseName, new: NewCase) -> Result<Case> {
    let _turn = cache.lock_named("cases")?;
    let folder = CaseFolder::of(problem)?;
    let overwrite = match name {
        CaseName::Given { overwrite, .. } => overwrite,
        CaseName::Numbered(_) => Overwrite::No,
    };
    let name = folder.choose(name)?;
    let (input, answer) = folder.paths(&name);
    let mut transaction = Transaction::default();
    let answer = new.answer.map(|content| {
        transaction.add(answer.clone(), content);
        answer
    });
    transaction.add(input.clone(), new.input);
    let written: Vec<_> = answer.iter().chain([&input]).cloned().collect();
    for (_, leftover) in folder.leftovers(&written) {
        transaction.remove(leftover);
    }
    let mark = input.with_extension(TIMING_MARK);
    if new.is_for_timing {
        transaction.add_text(mark, "");
    } else if overwrite == Overwrite::Yes {
        transaction.remove(mark);
    }
    // A search that the user has interrupted still saves what it has found.
    transaction.commit(cache, overwrite, &Cancel::default())?;
    Ok(Case { name, input, answer, fault: None, options: problem.default_options.clone() })
}

/// What a problem's folder holds now.
pub struct CaseFolder {
    path: PathBuf,
    /// Those that could be part of a case, by their paths within it.
    files: Vec<String>,
    cases: HashMap<String, Case>,
}

impl CaseFolder {
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut folder = Self::read(&problem.folder, &problem.settings.languages)?;
        // A package has its own names for its cases.
        folder.cases.extend(problem.cases.iter().map(|case| (case.name.clone(), case.clone())));
        Ok(folder)
    }

    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        let mut listing = Listing::of(path, |_| false)?;
        let cases = cases::find(&mut listing, languages)
            .into_iter()
            .map(|case| (case.name.clone(), case))
            .collect();
        let files = listing.files.into_iter().filter(|file| cases::may_be_data(file, languages));
        Ok(Self { path: path.to_owned(), files: files.map(|file| file.name).collect(), cases })
    }

    /// An error if the name is unusable, or is in use and may not be replaced.
    pub fn choose(&self, name: CaseName) -> Result<String> {
        match name {
            CaseName::Numbered(prefix) => {
                let used = self
                    .cases
                    .keys()
                    .filter_map(|name| name.strip_prefix(prefix)?.parse::<u32>().ok());
                let mut names = (u64::from(used.max().unwrap_or(0)) + 1..)
                    .map(|number| format!("{prefix}{number}"));
                Ok(names.find(|name| self.obstacle(name).is_none()).expect("some number is free"))
            }
            CaseName::Given { name, overwrite } => {
                let name = name.strip_suffix(".in").unwrap_or(name);
                check_name(name)?;
                match self.obstacle(name) {
                    Some(path) if overwrite == Overwrite::No => Err(already_exists(&path)),
                    _ => Ok(name.into()),
                }
            }
        }
    }

    /// For the input and the answer. A case that has this name already keeps its files' names.
    pub fn paths(&self, name: &str) -> (PathBuf, PathBuf) {
        let (existing, usual) =
            (self.cases.get(name), |extension| self.path.join(format!("{name}.{extension}")));
        let input = existing.map_or_else(|| usual("in"), |case| case.input.clone());
        let beside =
            input.extension().is_some_and(|own| own == "in").then(|| input.with_extension("out"));
        let answer = existing.and_then(|case| case.answer.clone()).or(beside);
        (input, answer.unwrap_or_else(|| usual("out")))
    }

    /// The old files that would be taken for part of a new case, each after that case's input.
    pub fn leftovers(&self, new: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
        let new: BTreeSet<_> = new
            .iter()
            .filter_map(|path| path.strip_prefix(&self.path).ok())
            .map(path_text)
            .filter(|name| !has_other_extension(name))
            .collect();
        let old = self.files.iter().filter(|name| !new.contains(*name));
        let mut names: Vec<_> = new.iter().chain(old).map(String::as_str).collect();
        let mut leftovers = Vec::new();
        // Removing one answer can bring another into force.
        while names.len() > new.len() {
            let mut found = BTreeSet::new();
            for pairing in layout::pair(&names) {
                let files = match pairing {
                    Pairing::Case { input, answer, .. } => {
                        [input].into_iter().chain(answer).collect()
                    }
                    Pairing::Ambiguous { files, .. } => files,
                    Pairing::AnswerAlone(_) => continue,
                };
                let Some(&own) = files.iter().find(|&&file| file < new.len()) else { continue };
                for old in files.into_iter().filter(|&file| file >= new.len()) {
                    found.insert(names[old]);
                    leftovers.push((self.path.join(names[own]), self.path.join(names[old])));
                }
            }
            if found.is_empty() {
                break;
            }
            names.retain(|name| !found.contains(name));
        }
        leftovers
    }

    fn obstacle(&self, name: &str) -> Option<PathBuf> {
        let (input, answer) = self.paths(name);
        let taken = [&input, &answer].into_iter().find(|path| is_taken(path)).cloned();
        taken.or_else(|| Some(self.leftovers(&[input]).pop()?.1))
    }
}
