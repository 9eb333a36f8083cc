//! Reads a [`Problem`] from its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::sandbox::Sandbox;
use super::{Entry, HelperRole, PROBLEM_SETTINGS, Problem, Workspace};
use super::{ambiguous, cases, has_problem_marker, layout, subtasks};
use crate::case::{Case, CaseOptions, TIMING_MARK};
use crate::files::{Listed, Listing, has_non_data_extension};
use crate::message::path_text;
use crate::package::{self, Package};
use crate::settings::{Languages, Layer, Settings};
use crate::source::Source;

/// Reads the problem that an entry names: first its settings and its package, then its cases, and
/// last its programs.
pub fn load_problem(workspace: &Workspace, entry: &Entry) -> Result<Problem> {
    let folder = entry.folder();
    let (settings, mut package) = read_settings_and_package(workspace, &folder)?;
    let languages = &settings.languages;
    let mut listing = list_own_files(workspace, &folder, package.as_ref())?;

    let mut cases = Vec::new();
    let mut default_options = CaseOptions::default();
    if let Some(package) = &mut package {
        cases = take_packaged_cases(package, &mut listing, languages)?;
        default_options = package.default_options.clone();
    }
    let default_options = Arc::new(default_options);
    let packaged_cases = cases.len();
    cases.extend(find_own_cases(&mut listing, languages, &default_options));
    if settings.sandbox {
        Sandbox::new(workspace.root()).check_cases(&cases)?;
    }
    let packaged_grading = package.as_ref().and_then(|package| package.grading.as_ref());
    let settings_file = folder.join(PROBLEM_SETTINGS);
    let grouping = subtasks::group_cases(&settings, packaged_grading, &mut cases, &settings_file)?;

    let mut problem = Problem {
        id: entry.id.clone(),
        helper_files: helper_files(listing.files, languages),
        warnings: listing.warnings,
        solutions: Vec::new(),
        checkers: Vec::new(),
        interactor: None,
        folder,
        settings,
        cases,
        packaged_cases,
        grading: grouping.grading,
        unfilled_subtask: grouping.unfilled_subtask,
        default_options,
        package: package.map(Arc::new),
        entry: entry.clone(),
    };
    add_solutions(&mut problem, entry);
    add_checkers_and_interactor(&mut problem)?;
    Ok(problem)
}

/// The problem's settings with all their layers, and the package that the folder holds, if any.
fn read_settings_and_package(
    workspace: &Workspace,
    folder: &Path,
) -> Result<(Settings, Option<Package>)> {
    let mut settings = workspace.defaults(folder)?;
    let own = Layer::read(workspace.root(), &folder.join(PROBLEM_SETTINGS))?;
    // `problem.toml` is applied before the package is read, since it may define the language of the
    // package's programs. It is applied again afterwards, to override the package's settings.
    settings.apply(&own)?;
    let package = package::read(&package::Request {
        root: workspace.root(),
        folder,
        own: &own,
        languages: &settings.languages,
        cancel: &workspace.cancel,
    })?;
    if let Some(package) = &package {
        settings.apply(&package.settings)?;
        settings.apply(&own)?;
    }
    Ok((settings, package))
}

/// Lists the problem's folder, without other problems in it and without the package's own folders.
fn list_own_files(
    workspace: &Workspace,
    folder: &Path,
    package: Option<&Package>,
) -> Result<Listing> {
    Listing::of(folder, |inner| {
        workspace.index.is_solved(inner)
            || has_problem_marker(inner)
            || package.is_some_and(|package| package.owns(folder, inner))
    })
}

/// Moves the cases out of a package, and takes their files off the listing so that they are not
/// found a second time.
fn take_packaged_cases(
    package: &mut Package,
    listing: &mut Listing,
    languages: &Languages,
) -> Result<Vec<Case>> {
    let cases = std::mem::take(&mut package.cases);
    let mut case_files = HashSet::new();
    for case in &cases {
        case_files.insert(&case.input);
        if let Some(answer) = &case.answer {
            case_files.insert(answer);
        }
    }
    listing.files.retain(|file| !case_files.contains(&file.path));

    // Some packages name only a folder, in which the cases are paired up by name.
    match &package.unlisted_cases {
        Some(folder) => Ok(cases::find(&mut Listing::of(folder, |_| false)?, languages)),
        None => Ok(cases),
    }
}

/// The cases that are pairs of files in the problem's folder, and are no part of a package.
fn find_own_cases(
    listing: &mut Listing,
    languages: &Languages,
    options: &Arc<CaseOptions>,
) -> Vec<Case> {
    let timing_options = Arc::new(CaseOptions { is_for_timing: true, ..(**options).clone() });
    let mut cases = cases::find(listing, languages);
    for case in &mut cases {
        let is_for_timing =
            case.answer.is_none() && case.input.with_extension(TIMING_MARK).exists();
        case.options = if is_for_timing { timing_options.clone() } else { options.clone() };
    }
    cases
}

/// The files that are meant as a checker, a brute force or another helper.
fn helper_files(files: Vec<Listed>, languages: &Languages) -> Vec<PathBuf> {
    let mut helpers = Vec::new();
    for Listed { name, path, .. } in files {
        if HelperRole::of_file(&name).is_none() {
            continue;
        }
        // A `checker.xyz` in no known language is kept too. It causes an error later, which is
        // better than judging without it.
        let is_data = has_non_data_extension(&name)
            || layout::looks_like_case(&name)
            || name.ends_with(".txt");
        if languages.of(&path).is_some() || !is_data {
            helpers.push(path);
        }
    }
    helpers
}

/// Adds each of the entry's solutions to the problem, or a warning that says why it is not judged.
fn add_solutions(problem: &mut Problem, entry: &Entry) {
    const NO_LANGUAGE: &str = "no language has this extension; \
        add a [languages.NAME] table to problems/defaults.toml";
    let not_judged = |path, reason: &str| format!("{}: not judged, as {reason}", path_text(path));
    let languages = &problem.settings.languages;
    for path in &entry.solutions {
        if let Some(reason) = ambiguous::reason_to_skip(path, entry, languages) {
            problem.warnings.push(not_judged(path, &reason));
        } else if let Some(language) = languages.of(path) {
            let solution = problem.add_grader(Source::solution(path.clone(), language.clone()));
            problem.solutions.push(solution);
        } else {
            problem.warnings.push(not_judged(path, NO_LANGUAGE));
        }
    }
}

/// The user's own `checker.*` and `interactor.*` take the place of a package's.
fn add_checkers_and_interactor(problem: &mut Problem) -> Result<()> {
    if let Some(checker) = problem.helper(HelperRole::Checker)? {
        problem.checkers.push(checker);
    }
    problem.interactor = problem.helper(HelperRole::Interactor)?;

    let Some(package) = &problem.package else { return Ok(()) };
    problem.warnings.extend(package.warnings.iter().cloned());
    if problem.interactor.is_none() {
        problem.interactor = package.interactor.clone();
    }
    // A package knows how its checker is built, even if that is a file called `checker.*`.
    let is_packaged = |own: &Source| package.checkers.iter().any(|other| other.path == own.path);
    if problem.checkers.iter().all(is_packaged) {
        problem.checkers = package.checkers.clone();
    }
    Ok(())
}
