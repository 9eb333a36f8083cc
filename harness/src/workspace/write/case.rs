//! Adds cases to a problem. A case is replaced whole, whatever layout its old files were in.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Content, Overwrite, Transaction, already_exists, check_name, is_taken};
use crate::cache::Cache;
use crate::case::{Case, TIMING_MARK};
use crate::files::{Listing, has_non_data_extension};
use crate::message::path_text;
use crate::process::Cancel;
use crate::settings::Languages;
use crate::workspace::layout::{self, Pairing};
use crate::workspace::{Problem, cases};

/// The content of a case that is to be saved.
pub struct NewCase {
    pub input: Content,
    pub answer: Option<Content>,
    /// Whether to mark the case as one that is only timed.
    pub is_for_timing: bool,
}

/// What to call a new case.
#[derive(Clone, Copy)]
pub enum CaseName<'a> {
    /// This prefix, followed by the number after the highest that is in use.
    Numbered(&'a str),
    /// A name that the user gave, which may be that of an existing case.
    Given { name: &'a str, overwrite: Overwrite },
}

/// Saves a case in the problem's folder, and returns it.
pub fn add_case(cache: &Cache, problem: &Problem, name: CaseName, new: NewCase) -> Result<Case> {
    // The name is chosen under a lock, so that two commands at once take two different numbers.
    let _lock = cache.lock_named("cases")?;
    let folder = CaseFolder::of(problem)?;
    let overwrite = match name {
        CaseName::Given { overwrite, .. } => overwrite,
        CaseName::Numbered(_) => Overwrite::No,
    };
    let name = folder.choose(name)?;
    let paths = folder.paths(&name);

    let mut transaction = Transaction::default();
    let mut written = vec![paths.input.clone()];
    let mut answer = None;
    if let Some(content) = new.answer {
        transaction.add(paths.answer.clone(), content);
        written.push(paths.answer.clone());
        answer = Some(paths.answer);
    }
    transaction.add(paths.input.clone(), new.input);
    for leftover in folder.leftovers(&written) {
        transaction.remove(leftover.old_file);
    }
    let timing_mark = paths.input.with_extension(TIMING_MARK);
    if new.is_for_timing {
        transaction.add_text(timing_mark, "");
    } else if overwrite == Overwrite::Yes {
        transaction.remove(timing_mark);
    }
    // This cannot be cancelled, so that a search which the user interrupts still saves its find.
    transaction.commit(cache.root().path(), overwrite, &Cancel::default())?;

    let options = problem.default_options.clone();
    Ok(Case { name, input: paths.input, answer, options, ..Case::default() })
}

/// The cases that a problem's folder holds now, read in order to add others.
pub struct CaseFolder {
    path: PathBuf,
    /// The files that could be part of a case, by their paths within the folder.
    data_files: Vec<String>,
    cases_by_name: HashMap<String, Case>,
    /// What the name of a new case has to start with, in a folder that other problems may share.
    prefix: String,
}

/// Where the files of a case go.
pub struct CasePaths {
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// An old file that would be taken for part of a new case, such as `1.ans` beside a new `1.in`.
pub struct Leftover {
    pub old_file: PathBuf,
    /// The new file that it would be paired with. This is the new case's input, if that is written.
    pub new_file: PathBuf,
}

impl CaseFolder {
    /// Reads the folder of a problem that has been loaded.
    pub fn of(problem: &Problem) -> Result<Self> {
        if let Some(loose) = &problem.loose {
            // The folder is read again, since another command may have added a case meanwhile.
            let now = loose.read_again(&problem.settings.languages);
            let own_cases = now.cases.iter().map(|case| (case.name.clone(), case.clone()));
            return Ok(Self {
                path: problem.folder.clone(),
                data_files: now.folder.data_files.clone(),
                cases_by_name: own_cases.collect(),
                prefix: now.prefix_of_new_cases(),
            });
        }
        let mut folder = Self::read(&problem.folder, &problem.settings.languages)?;
        // A package has its own names for its cases.
        for case in &problem.cases {
            folder.cases_by_name.insert(case.name.clone(), case.clone());
        }
        Ok(folder)
    }

    /// Reads any folder, which need not exist yet.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        let mut listing = Listing::of(path, |_| false)?;
        let cases = cases::find(&mut listing, languages);
        let cases_by_name = cases.into_iter().map(|case| (case.name.clone(), case)).collect();
        listing.files.retain(|file| cases::may_be_data(file, languages));
        let data_files = listing.files.into_iter().map(|file| file.name).collect();
        Ok(Self { path: path.to_owned(), data_files, cases_by_name, prefix: String::new() })
    }

    /// The name for a new case. It is an error if a given name is unusable, or is in use and may
    /// not be replaced.
    pub fn choose(&self, name: CaseName) -> Result<String> {
        let (name, overwrite) = match name {
            CaseName::Numbered(prefix) => {
                return Ok(self.next_numbered(&(self.prefix.clone() + prefix)));
            }
            CaseName::Given { name, overwrite } => (name, overwrite),
        };
        let name = name.strip_suffix(".in").unwrap_or(name);
        check_name(name)?;
        let is_whole = name.starts_with(&self.prefix) || self.cases_by_name.contains_key(name);
        let name = if is_whole { name.to_owned() } else { self.prefix.clone() + name };
        if overwrite == Overwrite::No
            && let Some(path) = self.file_using_name(&name)
        {
            return Err(already_exists(&path));
        }
        Ok(name)
    }

    fn next_numbered(&self, prefix: &str) -> String {
        let number_of = |name: &String| name.strip_prefix(prefix)?.parse::<u32>().ok();
        let highest = self.cases_by_name.keys().filter_map(number_of).max().unwrap_or(0);
        let mut number = u64::from(highest);
        loop {
            number += 1;
            let name = format!("{prefix}{number}");
            if self.file_using_name(&name).is_none() {
                return name;
            }
        }
    }

    /// An existing file that a new case with this name would replace, or be mixed up with.
    fn file_using_name(&self, name: &str) -> Option<PathBuf> {
        let CasePaths { input, answer } = self.paths(name);
        if is_taken(&input) {
            return Some(input);
        }
        if is_taken(&answer) {
            return Some(answer);
        }
        // A stray mark would make the new case pass whatever is printed.
        let timing_mark = input.with_extension(TIMING_MARK);
        if is_taken(&timing_mark) {
            return Some(timing_mark);
        }
        self.leftovers(&[input]).pop().map(|leftover| leftover.old_file)
    }

    /// The paths for the case with this name. They are `NAME.in` and `NAME.out`, unless the case
    /// exists and its files have other names.
    pub fn paths(&self, name: &str) -> CasePaths {
        let usual = |extension| self.path.join(format!("{name}.{extension}"));
        let existing = self.cases_by_name.get(name);
        let input = existing.map_or_else(|| usual("in"), |case| case.input.clone());
        let answer = if let Some(answer) = existing.and_then(|case| case.answer.clone()) {
            answer
        } else if input.extension().is_some_and(|extension| extension == "in") {
            input.with_extension("out")
        } else {
            usual("out")
        };
        CasePaths { input, answer }
    }

    /// The old files that would be taken for part of a case which is made of these new files.
    pub fn leftovers(&self, new_files: &[PathBuf]) -> Vec<Leftover> {
        let new_names: BTreeSet<String> = new_files
            .iter()
            .filter_map(|path| path.strip_prefix(&self.path).ok())
            .map(path_text)
            .filter(|name| !has_non_data_extension(name))
            .collect();
        let old_names = self.data_files.iter().filter(|name| !new_names.contains(*name));
        // The new names come first, so an index tells whether a file is new.
        let mut names: Vec<&str> = new_names.iter().chain(old_names).map(String::as_str).collect();
        let is_new = |index: usize| index < new_names.len();

        let mut leftovers = Vec::new();
        // Once one old answer is gone, another may be paired in its place, so the pairing is
        // repeated.
        while names.len() > new_names.len() {
            let mut found = BTreeSet::new();
            for pairing in layout::pair(&names) {
                let files = files_of_case(pairing);
                let Some(&new) = files.iter().find(|&&file| is_new(file)) else { continue };
                for old in files.into_iter().filter(|&file| !is_new(file)) {
                    found.insert(names[old]);
                    leftovers.push(Leftover {
                        old_file: self.path.join(names[old]),
                        new_file: self.path.join(names[new]),
                    });
                }
            }
            if found.is_empty() {
                break;
            }
            names.retain(|name| !found.contains(name));
        }
        leftovers
    }
}

/// The indices of the files in a pairing, with the input first. An answer alone makes no case.
fn files_of_case(pairing: Pairing) -> Vec<usize> {
    match pairing {
        Pairing::Case { input, answer: Some(answer), .. } => vec![input, answer],
        Pairing::Case { input, answer: None, .. } => vec![input],
        Pairing::Ambiguous { files, .. } => files,
        Pairing::AnswerAlone(_) => Vec::new(),
    }
}
