//! Finds the problems of loose files: sources that are in no workspace, and are tested where they are.
//!
//! Each source is a problem of its own, whose id is the source's path. [`folder`] lists what is near
//! it, [`owners`] says which of that is named for it, and [`problem`] gathers its share. Nothing is
//! ever taken from above the source's own folder.

pub mod cph;
mod folder;
mod owners;
mod problem;
mod spellings;
mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use super::location::resolved;
use super::{Entry, PROBLEM_SETTINGS, Workspace};
use crate::files::{Listing, entries, natural_order, or_here};
use crate::message::{fault, fault_at, path_text};
use crate::package::companion;
use crate::settings::{Languages, Layer, Settings};
use crate::units::count;
use cph::CphFile;
use folder::Folder;
pub use problem::LooseProblem;
pub(super) use problem::listed;

/// The folders that have been read, since one may hold thousands of sources.
#[derive(Default)]
pub(super) struct Folders(Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<Folder>>>>>);

/// The solutions at or below a path, by whether they have cases.
#[derive(Default)]
pub struct Survey {
    pub with_cases: Vec<PathBuf>,
    pub without_cases: Vec<PathBuf>,
    /// How many of those without cases stand near some that could be theirs.
    doubtful: usize,
}

impl Workspace {
    /// The files of the problem that a loose source solves.
    pub fn loose_problem(&self, source: &Path) -> LooseProblem {
        let folder = self.read_folder(source.parent().unwrap_or(source));
        let cph_index = &folder.cph_index;
        let mut problem = LooseProblem::of(source, folder.clone());
        let mut cph_files = cph_index.files_for(source);
        // CPH knows only the file that it was opened on, but `a.slow.py` needs those cases too.
        if cph_files.is_empty() && !cph_index.is_empty() {
            let mut of_others = problem.other_solutions().map(|other| cph_index.files_for(other));
            cph_files = of_others.find(|files| !files.is_empty()).unwrap_or_default();
        }
        problem.cph_files = cph_files.to_vec();
        problem
    }

    fn read_folder(&self, path: &Path) -> Arc<Folder> {
        let cell = {
            let mut folders = self.loose_folders.0.lock().expect("no thread panics");
            folders.entry(path.to_owned()).or_default().clone()
        };
        let read = || {
            let absolute = self.root().absolute().join(path);
            let name = absolute.file_name().unwrap_or_default().to_string_lossy();
            Arc::new(Folder::read(path, &name, &self.languages_in(path)))
        };
        cell.get_or_init(read).clone()
    }

    /// The languages of a folder's sources. A mistake in the settings is reported on loading.
    fn languages_in(&self, folder: &Path) -> Languages {
        let settings = self.settings_with(&folder.join(PROBLEM_SETTINGS));
        match settings.or_else(|_| self.common_settings()) {
            Ok(settings) => settings.languages,
            Err(_) => Languages::built_in(),
        }
    }

    /// The user's own defaults, overridden by one file.
    fn settings_with(&self, file: &Path) -> Result<Settings> {
        let mut settings = self.common_settings()?;
        settings.apply(&Layer::read(self.root(), file)?)?;
        Ok(settings)
    }

    /// A loose source's settings without those from CPH, which has to be read for them.
    pub(super) fn loose_settings(&self, source: &Path) -> Result<Settings> {
        self.settings_with(&self.loose_problem(source).settings_file())
    }

    /// CPH's file for a problem, with the settings that follow from it.
    pub(super) fn cph_file_of(&self, problem: &LooseProblem) -> Result<Option<(CphFile, Layer)>> {
        let Some(file) = CphFile::choose(self.root(), &problem.source, &problem.cph_files)? else {
            return Ok(None);
        };
        let judges = self.common_settings()?.judges();
        let text = companion::settings_for(&file.task, &judges)?.text;
        let layer = Layer::parse(&text, &file.path)?;
        Ok(Some((file, layer)))
    }

    /// The paths that a filter names, as the root spells them. It is an error if there is nothing there.
    fn loose_paths(&self, filter: &str) -> Result<Vec<PathBuf>> {
        let as_typed = self.location.start.join(filter);
        let mut paths = self.solutions_called(&as_typed);
        if paths.is_empty() {
            paths.extend(self.spelled_from_root(&as_typed));
        }
        if paths.is_empty() {
            return Err(fault(format!("there is no file `{filter}`"), "give a source file's path"));
        }
        Ok(paths)
    }

    /// Spells an absolute path as the root does, if it exists below the root.
    fn spelled_from_root(&self, path: &Path) -> Option<PathBuf> {
        Some(self.root().join(resolved(path)?.strip_prefix(self.root().real()).ok()?))
    }

    /// The solutions directly in the folder with this absolute path.
    pub fn solutions_in(&self, folder: &Path) -> Vec<PathBuf> {
        match self.spelled_from_root(folder) {
            Some(folder) => self.read_folder(&folder).solutions.clone(),
            None => Vec::new(),
        }
    }

    /// The solutions that an absolute path names without their extension. `2044a` names `2044a.cpp`
    /// even if there is a folder `2044a/`, unless that has solutions of its own.
    pub(super) fn solutions_called(&self, path: &Path) -> Vec<PathBuf> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Vec::new();
        };
        let is_called =
            |file: &PathBuf| file.file_stem() == Some(name) && file.extension().is_some();
        // Reading a folder's problems takes a while, and few paths have such a namesake.
        let is_plainly_meant = path.is_file() || path == self.location.start;
        if is_plainly_meant || !entries(folder).iter().any(is_called) {
            return Vec::new();
        }
        let inner =
            self.spelled_from_root(path).and_then(|inner| self.solutions_below(&inner).ok());
        if inner.is_some_and(|solutions| !solutions.is_empty()) {
            return Vec::new();
        }
        self.solutions_in(folder).into_iter().filter(is_called).collect()
    }

    /// Every solution that a filter names, with or without cases.
    pub(super) fn loose_matching(&self, filter: &str) -> Result<Vec<Entry>> {
        let paths = self.loose_paths(filter)?;
        let path = &paths[0];
        if !or_here(path).is_dir() {
            return paths.into_iter().map(|path| self.named_source(path)).collect();
        }
        let solutions = self.solutions_below(path)?;
        if solutions.is_empty() {
            let help = "name a source file, or a folder that has some";
            return Err(fault_at(or_here(path), "there are no solutions in this folder", help));
        }
        Ok(solutions.into_iter().map(|source| Entry::loose(self.root(), source)).collect())
    }

    /// What the filters name, for judging. A folder stands for those of its solutions that have cases,
    /// and the rest are counted in a warning.
    pub(super) fn select_loose(&self, filters: &[String]) -> Result<(Vec<Entry>, Vec<String>)> {
        let mut paths = Vec::new();
        for filter in filters {
            paths.extend(self.loose_paths(filter)?);
        }
        if filters.is_empty() {
            paths.extend(self.location.named_paths());
        }

        let mut entries = Vec::new();
        let mut warnings = Vec::new();
        for path in paths {
            if !or_here(&path).is_dir() {
                entries.push(self.named_source(path)?);
                continue;
            }
            let survey = self.survey(&path)?;
            warnings.extend(survey.warning());
            let with_cases = survey.with_cases.into_iter();
            entries.extend(with_cases.map(|source| Entry::loose(self.root(), source)));
        }
        entries.sort_by(|a, b| natural_order(&a.id, &b.id));
        entries.dedup_by(|a, b| a.solutions == b.solutions);
        Ok((entries, warnings))
    }

    fn named_source(&self, file: PathBuf) -> Result<Entry> {
        if self.loose_settings(&file)?.languages.of(&file).is_none() {
            let help = "name a source file, or add a [languages.NAME] table to your defaults.toml";
            return Err(fault_at(&file, "no language has this extension", help));
        }
        Ok(Entry::loose(self.root(), file))
    }

    /// Finds out which of the solutions below a folder have cases.
    pub fn survey(&self, folder: &Path) -> Result<Survey> {
        let solutions = self.solutions_below(folder)?;
        let problems: Vec<_> =
            solutions.par_iter().map(|source| self.loose_problem(source)).collect();
        let mut survey = Survey::default();
        for problem in problems {
            if problem.has_judgeable_case() || self.has_cph_answers(&problem) {
                survey.with_cases.push(problem.source);
            } else {
                survey.doubtful += usize::from(!problem.doubtful_cases().is_empty());
                survey.without_cases.push(problem.source);
            }
        }
        Ok(survey)
    }

    /// A file that cannot be read counts, so that its fault is reported.
    fn has_cph_answers(&self, problem: &LooseProblem) -> bool {
        match CphFile::choose(self.root(), &problem.source, &problem.cph_files) {
            Ok(Some(file)) => file.samples().iter().any(|own| file.task.answer_of(own).is_some()),
            Ok(None) => false,
            Err(_) => true,
        }
    }

    /// The solutions in and below a folder, without those in the folders of libraries and build tools.
    pub fn solutions_below(&self, top: &Path) -> Result<Vec<PathBuf>> {
        let is_skipped = |folder: &Path| {
            let name = folder.file_name().unwrap_or_default();
            let is_marked =
                ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists());
            is_marked || name == "node_modules" || name == "_lib"
        };
        // A mistake in the user's defaults would hide the sources of the languages that they add.
        self.common_settings()?;
        let listing = Listing::of(or_here(top), is_skipped)?;
        let mut folders = vec![top.to_owned()];
        for file in &listing.files {
            let from_top = file.path.strip_prefix(or_here(top)).unwrap_or(&file.path);
            folders.extend(from_top.parent().map(|folder| top.join(folder).components().collect()));
        }
        folders.sort();
        folders.dedup();

        let solutions_in = |folder: &PathBuf| self.read_folder(folder).solutions.clone();
        Ok(folders.par_iter().flat_map(solutions_in).collect())
    }
}

impl Survey {
    /// The one line that counts the sources with no cases.
    fn warning(&self) -> Option<String> {
        let first = path_text(self.without_cases.first()?);
        let mut line = format!("{} with no cases", count(self.without_cases.len(), "source"));
        if self.doubtful > 0 {
            line += &format!(" ({} near cases that could be another's)", self.doubtful);
        }
        Some(format!("{line}, such as {first}; test one by its name to see where cases go"))
    }
}
