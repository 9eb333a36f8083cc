//! Gathers the files of the problem that one loose source solves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{Folder, lower_stem, stem};
use super::owners::Owner;
use super::spellings::spelling_in;
use super::words;
use crate::case::{Case, TIMING_MARK};
use crate::files::natural_order;
use crate::message::{Diagnostic, clip, path_text};
use crate::settings::Languages;
use crate::workspace::{HelperRole, PROBLEM_SETTINGS};

/// A source outside any workspace, and what its folder holds for it.
#[derive(Clone)]
pub struct LooseProblem {
    pub source: PathBuf,
    pub folder: Arc<Folder>,
    /// What the names of the problem's files start with, as the source spells it.
    pub name: String,
    /// The cases that are files. Those that CPH keeps are not among them.
    pub cases: Vec<Case>,
    /// The files in which CPH keeps the cases of this problem's sources.
    pub cph_files: Vec<PathBuf>,
    key: String,
    /// The cases that were left out because they seem to be named for another problem.
    passed_over: Vec<Case>,
}

impl LooseProblem {
    pub(super) fn of(source: &Path, folder: Arc<Folder>) -> Self {
        let owners = &folder.owners;
        let stem = stem(source);
        let key = owners.key_of_source(&stem);
        let name = spelling_in(&stem, &key).unwrap_or(&key).to_owned();

        let mut cases = Vec::new();
        for key in owners.keys_like(&key) {
            cases.extend_from_slice(folder.cases_of(&Owner::Named(key.into())));
        }
        let mut passed_over = Vec::new();
        if owners.is_only_problem(&key) {
            let has_named_cases = !cases.is_empty();
            let is_absent =
                |case: &Case| owners.is_for_absent_problem(&case.name, &key, has_named_cases);
            let mut unnamed = folder.cases_of(&Owner::Unnamed).to_vec();
            passed_over.extend(unnamed.extract_if(.., |case| is_absent(case)));
            // A lone `input.txt` is where the user pastes things, and no case beside real ones.
            if cases.iter().chain(&unnamed).any(|case| case.answer.is_some()) {
                unnamed.retain(|case| case.answer.is_some() || !is_scratch_input(case));
            }
            cases.append(&mut unnamed);
        }
        cases.sort_by(|a, b| natural_order(&a.name, &b.name));
        Self { source: source.into(), folder, name, cases, cph_files: Vec::new(), key, passed_over }
    }

    /// The same problem, as its folder stands now.
    pub fn read_again(&self, languages: &Languages) -> Self {
        let folder = Folder::read(&self.folder.path, self.folder.owners.folder_name(), languages);
        Self::of(&self.source, Arc::new(folder))
    }

    /// The solutions beside this one that solve the same problem.
    pub fn other_solutions(&self) -> impl Iterator<Item = &PathBuf> {
        let owners = &self.folder.owners;
        let keys = owners.keys_like(&self.key);
        let is_alike =
            move |other: &Path| keys.contains(&owners.key_of_source(&stem(other)).as_str());
        self.folder.solutions.iter().filter(move |other| **other != self.source && is_alike(other))
    }

    /// Whether the source is named as a tool is, such as `testing_tool.py`. It then counts as a
    /// solution only for want of another.
    pub fn has_name_of_tool(&self) -> bool {
        words::is_tool(&lower_stem(&self.source))
            && self.cph_files.is_empty()
            && self.has_folder_to_itself()
    }

    /// Whether the folder is for this problem alone.
    pub fn has_folder_to_itself(&self) -> bool {
        self.folder.owners.is_only_problem(&self.key)
    }

    /// Whether the folder's name is the problem's. It is not if the source and its cases have a name
    /// of their own, as those of a contest's one solved problem have.
    pub fn is_known_by_folder(&self) -> bool {
        let has_own_name =
            self.has_named_cases() && !self.folder.owners.stands_for_folder(&self.key);
        self.has_folder_to_itself() && !has_own_name
    }

    fn has_named_cases(&self) -> bool {
        !self.folder.cases_of(&Owner::Named(self.key.clone())).is_empty()
    }

    /// Whether a case with this name, from the problem's folder, seems to be for another problem.
    pub fn seems_anothers(&self, case: &str) -> bool {
        let owners = &self.folder.owners;
        owners.of_case(case) == Owner::Unnamed
            && owners.is_for_absent_problem(case, &self.key, self.has_named_cases())
    }

    /// The path of the problem's own file `NAME.ENDING`, which need not exist.
    pub fn own_file(&self, ending: &str) -> PathBuf {
        let existing = self.folder.file_called(&format!("{}.{ending}", self.key));
        existing
            .cloned()
            .unwrap_or_else(|| self.folder.path.join(format!("{}.{ending}", self.name)))
    }

    /// The file that has the problem's settings, or else the one to create for them.
    pub fn settings_file(&self) -> PathBuf {
        let own = self.own_file("toml");
        match self.folder.file_called(PROBLEM_SETTINGS) {
            Some(common) if own.symlink_metadata().is_err() => common.clone(),
            _ => own,
        }
    }

    /// The helper programs. `a.brute.py` goes before `brute.py`, and a source does not help itself.
    pub fn helpers(&self) -> Vec<PathBuf> {
        let mut helpers = Vec::new();
        for role in HelperRole::ALL {
            let own = self.folder.helpers_called(&format!("{}.{role}", self.key));
            let chosen = if own.is_empty() { self.folder.helpers_called(role.name()) } else { own };
            helpers.extend(chosen.iter().filter(|helper| **helper != self.source).cloned());
        }
        helpers
    }

    /// A warning that the helper in this role may be meant for another of the folder's problems.
    pub fn warning_of_shared_helper(&self, role: HelperRole) -> Option<String> {
        let shared = self.folder.helpers_called(role.name()).first()?;
        if self.has_folder_to_itself() || !self.helpers().contains(shared) {
            return None;
        }
        let name = shared.file_name()?.to_string_lossy();
        Some(format!(
            "{} is named for no problem, and is used for {}; \
             if it is for just one, give it a name such as {}.{name}",
            path_text(shared),
            path_text(&self.source),
            self.name
        ))
    }

    /// All the problem's files but its solutions.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files =
            [self.helpers(), self.cph_files.clone(), vec![self.settings_file()]].concat();
        for case in &self.cases {
            files.push(case.input.clone());
            files.extend(case.answer.clone());
        }
        files
    }

    /// Whether there is a case on which the source could get a verdict.
    pub(super) fn has_judgeable_case(&self) -> bool {
        let is_judgeable = |case: &Case| {
            case.answer.is_some()
                || case.fault.is_some()
                || case.input.with_extension(TIMING_MARK).exists()
        };
        let judges = |helper: &PathBuf| {
            [HelperRole::Checker, HelperRole::Interactor].iter().any(|role| role.is_role_of(helper))
        };
        self.cases.iter().any(is_judgeable)
            || (!self.cases.is_empty() && self.helpers().iter().any(judges))
    }

    /// What the name of a new case starts with. The case goes into the folder that has the others,
    /// or else beside the source.
    pub fn prefix_of_new_cases(&self) -> String {
        let beside = format!("{}.", self.name);
        let Some(case) = self.cases.last() else { return beside };
        let Some((subfolder, _)) = case.name.rsplit_once('/') else { return beside };
        // In a layout such as `tests/in/1`, the name does not say where the files are.
        if case.input.parent() != Some(&self.folder.path.join(subfolder)) {
            return beside;
        }
        let is_shared = subfolder.to_lowercase().split('/').all(words::is_any_folder_of_cases);
        let is_named = self.folder.owners.of_case(&case.name) != Owner::Unnamed;
        if is_shared && is_named {
            format!("{subfolder}/{beside}")
        } else {
            format!("{subfolder}/")
        }
    }

    /// The cases near the source that may be its own, but that are not taken for that.
    pub(super) fn doubtful_cases(&self) -> Vec<&Case> {
        if self.has_folder_to_itself() {
            return self.passed_over.iter().collect();
        }
        let mut doubtful = Vec::from_iter(self.folder.cases_of(&Owner::Unnamed));
        for other in self.folder.owners.keys_spelled_like(&self.key) {
            doubtful.extend(self.folder.cases_of(&Owner::Named(other.clone())));
        }
        doubtful.retain(|case| case.answer.is_some());
        doubtful
    }

    /// A warning about the cases that were left out although the problem has the folder to itself.
    pub fn warning_of_passed_over(&self) -> Option<String> {
        if self.passed_over.is_empty() || self.cases.is_empty() {
            return None;
        }
        Some(format!(
            "{}: not run, as the name seems to be another problem's; if it is for {}, \
             start the name with `{}.`",
            listed(self.passed_over.iter().map(|case| &case.input)),
            path_text(&self.source),
            self.name
        ))
    }

    /// Says where cases were looked for, and how to give the source some.
    pub fn why_no_cases(&self) -> Diagnostic {
        let source = path_text(&self.source);
        let near = |ending: &str| path_text(self.folder.path.join(ending.replace('@', &self.name)));
        let doubtful = self.doubtful_cases();
        if doubtful.is_empty() {
            let places = ["@.in", "@.1.in", "@/", "tests/@/", "test/", "samples/", ".cph/"];
            return Diagnostic::new("no cases were found")
                .details(&format!("looked for {} and the like", places.map(near).join(", ")))
                .help(format!(
                    "save an input as {} and its answer as {}, or paste them into `judge add {source}`",
                    near("@.1.in"),
                    near("@.1.out")
                ));
        }
        let cases = listed(doubtful.iter().map(|case| &case.input));
        let cause = if self.has_folder_to_itself() {
            format!("no cases, since {cases} would be another problem's")
        } else {
            let solutions = listed(self.folder.solutions.iter());
            format!("cannot tell which of {solutions} these cases are for: {cases}")
        };
        Diagnostic::new(cause).help(format!(
            "to use them for {source}, move them into {}, or start their names with `{}.`",
            near("@/"),
            self.name
        ))
    }
}

/// Whether a case's name has no number, and is only a word such as `input`.
fn is_scratch_input(case: &Case) -> bool {
    !case.name.contains(|c: char| c == '/' || c.is_ascii_digit())
}

/// The first few of some paths.
pub(in crate::workspace) fn listed<'a>(
    paths: impl ExactSizeIterator<Item = &'a PathBuf>,
) -> String {
    const SHOWN: usize = 4;
    let others = paths.len().saturating_sub(SHOWN);
    let shown: Vec<_> =
        paths.take(SHOWN).map(|path| clip(&path_text(path), 80).to_string()).collect();
    match others {
        0 => shown.join(", "),
        _ => format!("{} and {others} more", shown.join(", ")),
    }
}
