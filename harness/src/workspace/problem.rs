//! A problem, read whole: its settings, solutions, cases and programs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::sandbox::Sandbox;
use super::{Entry, MARKERS, Workspace, ambiguous, cases, layout, subtasks};
use crate::case::{Case, CaseOptions, TIMING_MARK};
use crate::files::{Listed, Listing, has_other_extension};
use crate::message::{fault, path_text};
use crate::package::{self, Package};
use crate::scoring::Grading;
use crate::settings::{Layer, Settings};
use crate::source::{Grader, Source};
use crate::units::count;
use crate::workspace::HelperRole;

#[derive(Clone)]
pub struct Problem {
    pub id: String,
    pub folder: PathBuf,
    pub settings: Settings,
    pub solutions: Vec<Source>,
    pub cases: Vec<Case>,
    /// How many of those, at the start, are a package's own.
    pub packaged_cases: usize,
    pub grading: Option<Grading>,
    /// For a case that is not one of a package's own, so that it is judged as those are.
    pub default_options: Arc<CaseOptions>,
    /// All must accept. Only a package can have several.
    pub checkers: Vec<Source>,
    pub interactor: Option<Source>,
    pub package: Option<Arc<Package>>,
    pub warnings: Vec<String>,
    pub entry: Entry,
    /// Its `checker.*`, `brute.*` and the like.
    programs: Vec<PathBuf>,
}

impl Problem {
    pub(super) fn load(workspace: &Workspace, entry: &Entry) -> Result<Self> {
        let folder = entry.folder();
        let mut settings = workspace.defaults(&folder)?;
        let own = Layer::read(workspace.root(), &folder.join("problem.toml"))?;
        // A package's programs may be in a language that `problem.toml` defines.
        settings.apply(&own)?;
        let mut package = package::read(&package::Request {
            root: workspace.root(),
            folder: &folder,
            own: &own,
            languages: &settings.languages,
            cancel: &workspace.cancel,
        })?;
        if let Some(package) = &package {
            settings.apply(&package.settings)?;
            settings.apply(&own)?;
        }

        let is_foreign = |inner: &Path| {
            workspace.is_solved(inner)
                || MARKERS.iter().any(|marker| inner.join(marker).exists())
                || package.as_ref().is_some_and(|package| package.owns(&folder, inner))
        };
        let mut listing = Listing::of(&folder, is_foreign)?;
        let mut cases =
            package.as_mut().map(|package| std::mem::take(&mut package.cases)).unwrap_or_default();
        let taken: HashSet<_> =
            cases.iter().flat_map(|case| case.answer.iter().chain([&case.input])).collect();
        listing.files.retain(|file| !taken.contains(&file.path));
        if let Some(folder) = package.as_ref().and_then(|package| package.unlisted_cases.as_ref()) {
            cases = cases::find(&mut Listing::of(folder, |_| false)?, &settings.languages);
        }
        let packaged_cases = cases.len();
        let default_options = Arc::new(
            package.as_ref().map(|package| package.default_options.clone()).unwrap_or_default(),
        );
        let loose = cases::find(&mut listing, &settings.languages).into_iter();
        let for_timing =
            Arc::new(CaseOptions { is_for_timing: true, ..(*default_options).clone() });
        let is_for_timing =
            |case: &Case| case.answer.is_none() && case.input.with_extension(TIMING_MARK).exists();
        cases.extend(loose.map(|case| Case {
            options: if is_for_timing(&case) { &for_timing } else { &default_options }.clone(),
            ..case
        }));
        if settings.sandbox {
            Sandbox::new(workspace.root()).check_cases(&cases)?;
        }
        let packaged = package.as_ref().and_then(|package| package.grading.as_ref());
        let grading = subtasks::grading(&settings, packaged, &mut cases, &folder.join(MARKERS[0]))?;
        let programs = listing.files.into_iter().filter(|Listed { name, path, .. }| {
            let is_data = || {
                has_other_extension(name) || layout::looks_like_case(name) || name.ends_with(".txt")
            };
            // One that no language claims is still meant as a program, and must not be passed over.
            HelperRole::of_file(name).is_some()
                && (settings.languages.of(path).is_some() || !is_data())
        });

        let mut problem = Self {
            id: entry.id.clone(),
            programs: programs.map(|file| file.path).collect(),
            warnings: listing.warnings,
            solutions: Vec::new(),
            checkers: Vec::new(),
            interactor: None,
            folder,
            settings,
            cases,
            packaged_cases,
            grading,
            default_options,
            package: package.map(Arc::new),
            entry: entry.clone(),
        };
        problem.find_solutions(entry)?;
        problem.find_referees()?;
        Ok(problem)
    }

    fn find_solutions(&mut self, entry: &Entry) -> Result<()> {
        for path in &entry.solutions {
            if let Some(reason) = ambiguous::reason_to_skip(path, entry, &self.settings.languages) {
                self.warnings.push(format!("{}: not judged, as {reason}", path_text(path)));
                continue;
            }
            match self.settings.languages.of(path) {
                Some(language) => self.solutions.push(self.graded(Source::solution(path.clone(), language.clone()))?),
                None => self.warnings.push(format!(
                    "{}: not judged, as no language has this extension; add a [languages.NAME] table to problems/defaults.toml",
                    path_text(path)
                )),
            }
        }
        Ok(())
    }

    /// With the problem's grader for its language, if it has one.
    fn graded(&self, source: Source) -> Result<Source> {
        if !self.settings.grader {
            return Ok(match &self.package {
                Some(package) => package.graded(source),
                None => source,
            });
        }
        let extensions = source
            .path
            .extension()
            .into_iter()
            .chain(source.language.extensions.iter().map(OsStr::new));
        let mut files =
            extensions.map(|extension| self.folder.join("grader").with_extension(extension));
        let missing = || {
            let cause =
                format!("`grader = true`, but there is no grader for {}", path_text(&source.path));
            let wanted = self
                .folder
                .join("grader")
                .with_extension(source.path.extension().unwrap_or_default());
            fault(cause, format!("save it as {}", path_text(wanted)))
        };
        let files = vec![files.find(|file| file.is_file()).ok_or_else(missing)?];
        Ok(source.with_grader(Some(Grader { folder: self.folder.clone(), files })))
    }

    fn find_referees(&mut self) -> Result<()> {
        self.checkers.extend(self.helper(HelperRole::Checker)?);
        self.interactor = self.helper(HelperRole::Interactor)?;
        if let Some(package) = &self.package {
            self.warnings.extend(package.warnings.iter().cloned());
            self.interactor = self.interactor.take().or(package.interactor.clone());
            // The package knows how its own is built, even where that is called `checker.*`.
            let is_packaged =
                |own: &Source| package.checkers.iter().any(|other| other.path == own.path);
            if self.checkers.iter().all(is_packaged) {
                self.checkers = package.checkers.clone();
            }
        }
        Ok(())
    }

    /// The program `ROLE.*` in the problem's folder.
    pub fn helper(&self, role: HelperRole) -> Result<Option<Source>> {
        let is_named = |file: &&PathBuf| file.file_stem().is_some_and(|stem| stem == role.name());
        match self.programs.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [file] => {
                let source = Source::helper(file, &self.settings.languages)?;
                // A brute force is written as a solution is, unless its language has no grader.
                let alone = Source::solution(source.path.clone(), source.language.clone());
                let graded = (role == HelperRole::Brute).then(|| self.graded(alone).ok()).flatten();
                Ok(Some(graded.filter(|graded| graded.grader.is_some()).unwrap_or(source)))
            }
            ref several => {
                let mut names: Vec<_> = several.iter().map(path_text).collect();
                names.sort();
                Err(fault(format!("more than one {role}: {}", names.join(", ")), "keep one"))
            }
        }
    }

    /// The same problem, for judging other programs.
    pub fn with_solutions(&self, solutions: Vec<Source>) -> Self {
        Self { solutions, warnings: Vec::new(), ..self.clone() }
    }

    pub fn validators(&self) -> Result<Vec<Source>> {
        let packaged = self.package.iter().flat_map(|package| package.validators.clone());
        Ok(self.helper(HelperRole::Validator)?.into_iter().chain(packaged).collect())
    }

    /// A case's whole name, or else a glob for it or for its last part.
    pub fn select_cases(&self, filter: Option<&str>) -> Vec<&Case> {
        let Some(filter) = filter else { return self.cases.iter().collect() };
        if let Some(case) = self.cases.iter().find(|case| case.name == filter) {
            return vec![case];
        }
        let Ok(glob) = glob::Pattern::new(filter) else { return Vec::new() };
        self.cases.iter().filter(|case| case.matches(&glob)).collect()
    }

    pub fn only_case(&self, filter: &str) -> Result<&Case> {
        match self.select_cases(Some(filter))[..] {
            [case] => Ok(case),
            ref several => {
                let choices =
                    if several.is_empty() { self.select_cases(None) } else { several.to_vec() };
                let names: Vec<_> =
                    choices.iter().take(12).map(|case| case.name.as_str()).collect();
                let help = if names.is_empty() {
                    "add one with `judge add`".into()
                } else {
                    format!("name one, such as: {}", names.join(", "))
                };
                Err(fault(
                    format!("`{filter}` matches {} of `{}`", count(several.len(), "case"), self.id),
                    help,
                ))
            }
        }
    }

    /// For the commands that work on one solution.
    pub fn only_solution(&self) -> Result<&Source> {
        match &self.solutions[..] {
            [solution] => Ok(solution),
            [] => Err(fault(
                format!("`{}` has no solution", path_text(&self.id)),
                format!("start one with `judge new {}`", path_text(&self.id)),
            )),
            several => {
                let paths: Vec<_> =
                    several.iter().map(|solution| path_text(&solution.path)).collect();
                Err(fault(
                    format!("`{}` has several solutions", path_text(&self.id)),
                    format!("name one: {}", paths.join(", ")),
                ))
            }
        }
    }
}
