//! Works out which problems a folder holds, and plans the copying of their files.

mod archive;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Imported, has_only_our_settings, is_package, lossy_name, names, solved};
use crate::case::Case;
use crate::files::{Listing, PROBLEMS, Root, entries};
use crate::message::{clip, fault, path_text};
use crate::package;
use crate::process::Cancel;
use crate::settings::Languages;
use crate::workspace::layout::{self, Pairing};
use crate::workspace::write::{CaseFolder, Content, Transaction, is_taken, slug};
use crate::workspace::{HelperRole, PROBLEM_SETTINGS, Workspace, cases};

/// Other tools' files, each of which describes one problem.
const TASK_FILES: [&str; 3] = ["task.yaml", "init.yml", "info.toml"];
/// The `problem.toml` of a problem that came as bare cases.
const NEW_SETTINGS: &str = "# time_limit = 2\n# memory_limit = 256\n";

/// The ids that imported problems get.
pub struct TargetIds {
    /// The id to use if the folder is one problem.
    pub single: String,
    /// The folder that the problems go in if there are several. `None` stands for `problems/`
    /// itself.
    pub contest: Option<String>,
    /// Whether the user has chosen these, so that a problem's address has no say.
    pub is_given: bool,
}

impl TargetIds {
    /// The id for the contest's problem that is in a folder with this name.
    fn in_contest(&self, name: &str) -> String {
        self.below_contest(&slug(name))
    }

    fn below_contest(&self, id: &str) -> String {
        match &self.contest {
            Some(contest) => format!("{contest}/{id}"),
            None => id.to_owned(),
        }
    }
}

/// A case that was found, and the name that it gets in its problem.
struct NamedCase<'a> {
    name: &'a str,
    case: &'a Case,
}

/// The files to copy into one problem, by their new paths.
type Copies = BTreeMap<PathBuf, Content>;

/// Collects the changes of one import.
pub struct Importer<'a> {
    workspace: &'a Workspace,
    languages: Languages,
    transaction: Transaction,
    imported: Imported,
    used_ids: HashSet<String>,
}

impl<'a> Importer<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self {
            workspace,
            languages: workspace.common_settings()?.languages,
            transaction: Transaction::default(),
            imported: Imported::default(),
            used_ids: HashSet::new(),
        })
    }

    /// The changes to commit, and what they amount to.
    pub fn finish(mut self) -> (Transaction, Imported) {
        for (path, content) in self.transaction.files() {
            self.imported.warnings.extend(self.warning_of_displaced(path, content));
        }
        (self.transaction, self.imported)
    }

    /// A warning that a new file takes the place of a program or of settings. Unlike a case, those
    /// may be the user's own work.
    fn warning_of_displaced(&self, path: &Path, content: &Content) -> Option<String> {
        let name = lossy_name(path.file_name());
        if name != PROBLEM_SETTINGS && self.languages.of(path).is_none() {
            return None;
        }
        if is_taken(path) {
            let warning = format!("replaced {}, which had other content", path_text(path));
            return (!content.is_in(path)).then_some(warning);
        }
        let role = HelperRole::of_file(&name)?;
        let is_rival = |file: &PathBuf| {
            HelperRole::of_file(&lossy_name(file.file_name())) == Some(role)
                && self.languages.of(file).is_some()
        };
        let rival = entries(path.parent()?).into_iter().find(is_rival)?;
        Some(format!("added {} beside {}; remove one of them", path_text(path), path_text(rival)))
    }

    /// Plans to import a folder that is a package, or that holds packages, solved problems or bare
    /// cases.
    pub fn add_folder(&mut self, folder: &Path, ids: &TargetIds, cancel: &Cancel) -> Result<()> {
        if is_package(folder) && !has_only_our_settings(folder) {
            return self.add_package(folder, &ids.single);
        }
        let (solved, sources_left_out) = solved::find(folder, cancel)?;
        let solved_in = |place: &Path| -> Vec<_> {
            solved.iter().filter(|problem| problem.loose.folder.path == place).collect()
        };
        if is_package(folder) && solved_in(folder).len() <= 1 {
            for problem in solved_in(folder) {
                self.add_solutions(problem, &ids.single);
            }
            return self.add_package(folder, &ids.single);
        }
        for inner in entries(folder) {
            if is_package(&inner) && solved_in(&inner).is_empty() {
                self.add_package(&inner, &ids.in_contest(&lossy_name(inner.file_name())))?;
            }
        }
        let mut listing = Listing::of(folder, is_package)?;
        let mut cases = cases::find(&mut listing, &self.languages);
        self.imported.warnings.append(&mut listing.warnings);

        self.imported.warnings.extend(sources_left_out);
        match &solved[..] {
            [] => {}
            // One problem's cases are read in the same way, with or without a solution among them.
            [only]
                if only.task.is_none()
                    && only.loose.folder.path == folder
                    && only.loose.has_folder_to_itself()
                    && !cases.iter().any(|case| only.loose.seems_anothers(&case.name)) =>
            {
                self.add_solutions(only, &ids.single);
            }
            _ => cases = self.add_solved(folder, &solved, cases, ids)?,
        }
        if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
            bail!(fault.clone());
        }
        self.add_loose_cases(folder, &cases, ids)
    }

    /// Plans to import cases that are in no package, as one problem or as one for each subfolder.
    fn add_loose_cases(&mut self, folder: &Path, cases: &[Case], ids: &TargetIds) -> Result<()> {
        // The cases that stand directly in the folder come under the empty name.
        let mut by_subfolder = BTreeMap::<&str, Vec<NamedCase>>::new();
        for case in cases {
            let (subfolder, name) = case.name.split_once('/').unwrap_or(("", &case.name));
            by_subfolder.entry(subfolder).or_default().push(NamedCase { name, case });
        }
        let subfolders: Vec<_> = by_subfolder.keys().copied().collect();
        let may_be_contest = subfolders.len() + self.imported.ids.len() > 1;

        if may_be_contest && self.are_problems(folder, &subfolders) {
            for (subfolder, cases) in &by_subfolder {
                self.add_cases(&folder.join(subfolder), &ids.in_contest(subfolder), cases)?;
            }
        } else if let [only] = subfolders[..] {
            // The one subfolder tells no cases apart, so it is left out of their names.
            self.add_cases(folder, &ids.single, &by_subfolder[only])?;
        } else if !cases.is_empty() {
            let whole_names: Vec<_> =
                cases.iter().map(|case| NamedCase { name: &case.name, case }).collect();
            self.add_cases(folder, &ids.single, &whole_names)?;
        }
        Ok(())
    }

    /// Whether the subfolders are separate problems, and not groups of one problem's cases. If that
    /// has to be guessed from their names, a note for the user says so.
    fn are_problems(&mut self, folder: &Path, subfolders: &[&str]) -> bool {
        let has_task_file = |name: &str| {
            !name.is_empty() && TASK_FILES.iter().any(|file| folder.join(name).join(file).is_file())
        };
        if subfolders.iter().all(|name| has_task_file(name)) {
            return true;
        }
        let is_surely_group =
            |name: &str| name.is_empty() || (names::is_surely_group(name) && !has_task_file(name));
        let are_groups = subfolders.iter().any(|name| is_surely_group(name))
            || subfolders.iter().all(|name| names::may_be_group(name));

        let named = subfolders.iter().filter(|name| !name.is_empty());
        let named: Vec<_> = named.map(|name| format!("{name}/")).collect();
        if !named.is_empty() {
            let list = clip(&named.join(", "), 80);
            let guess = if are_groups {
                format!(
                    "took {list} for groups of one problem; \
                     if they are problems, import each folder by itself"
                )
            } else {
                format!(
                    "took {list} for separate problems; \
                     if they are groups of one, copy their folder into {PROBLEMS}/"
                )
            };
            self.imported.guesses.push(guess);
        }
        !are_groups
    }

    /// Plans to copy a whole package, with the files that it shares with the rest of its contest.
    fn add_package(&mut self, folder: &Path, id: &str) -> Result<()> {
        let target = self.claim_folder(id)?;
        let listing = Listing::of(folder, |inner| inner.join("CACHEDIR.TAG").exists())?;
        self.imported.warnings.extend(listing.warnings);

        let mut copies = Copies::new();
        for file in package::shared_files(folder) {
            copies.insert(target.join(file.file_name().unwrap_or_default()), Content::CopyOf(file));
        }
        for file in listing.files {
            if let Some(fault) = file.fault
                && package::is_only_for_people(&file.name)
            {
                self.imported
                    .warnings
                    .push(format!("{}: left out, as it {fault}", path_text(&file.path)));
                continue;
            }
            if let Some(complaint) = file.complaint() {
                bail!(complaint);
            }
            copies.insert(target.join(file.path.strip_prefix(folder)?), Content::CopyOf(file.path));
        }
        self.add_copies(&CaseFolder::read(&target, &self.languages)?, copies);

        // Hidden files are not listed, and this is the only one that matters.
        let time_limit = folder.join(".timelimit");
        if time_limit.is_file() {
            self.transaction.add(target.join(".timelimit"), Content::CopyOf(time_limit));
        }
        Ok(())
    }

    /// Plans to copy cases into one problem, with the helper programs that stand in `folder`.
    fn add_cases(&mut self, folder: &Path, id: &str, cases: &[NamedCase]) -> Result<()> {
        let target = self.claim_folder(id)?;
        self.add_helpers(folder, &target);
        self.copy_cases(&target, cases)
    }

    /// Plans to copy cases into a problem's folder, and to give it a settings file if it has none.
    fn copy_cases(&mut self, target: &Path, cases: &[NamedCase]) -> Result<()> {
        let existing = CaseFolder::read(target, &self.languages)?;
        let mut copies = Copies::new();
        for NamedCase { name, case } in cases {
            let paths = existing.paths(&visible_name(name));
            copies.insert(paths.input, Content::CopyOf(case.input.clone()));
            if let Some(answer) = &case.answer {
                copies.insert(paths.answer, Content::CopyOf(answer.clone()));
            }
        }
        self.add_copies(&existing, copies);

        let settings_file = target.join(PROBLEM_SETTINGS);
        if !is_package(target) && self.transaction.is_free(&settings_file) {
            self.transaction.add_text(settings_file, NEW_SETTINGS);
        }
        Ok(())
    }

    /// Plans to copy the checker and the other helpers. A problem that lost its checker would
    /// reject right answers.
    fn add_helpers(&mut self, folder: &Path, target: &Path) {
        for file in entries(folder) {
            let name = lossy_name(file.file_name());
            let is_helper =
                HelperRole::of_file(&name).is_some() && self.languages.of(&file).is_some();
            if (is_helper || name == "testlib.h") && file.is_file() {
                self.transaction.add(target.join(name), Content::CopyOf(file));
            }
        }
    }

    /// Plans the copies, and the removal of old files that would be taken for part of the new
    /// cases.
    fn add_copies(&mut self, existing: &CaseFolder, copies: Copies) {
        let paths: Vec<_> = copies.keys().cloned().collect();
        let answered = inputs_with_answers(self.workspace.root(), &paths);
        for leftover in existing.leftovers(&paths) {
            // An input that comes again, unchanged and without an answer, keeps its old answer.
            let input = &leftover.new_file;
            if !answered.contains(input) && copies.get(input).is_some_and(|new| new.is_in(input)) {
                continue;
            }
            let old_file = path_text(&leftover.old_file);
            let warning =
                format!("removed {old_file}, which belonged to the case that was replaced");
            self.imported.warnings.push(warning);
            self.transaction.remove(leftover.old_file);
        }
        for (path, content) in copies {
            self.transaction.add(path, content);
        }
    }

    /// Records that a problem is imported, and returns its folder. An id can be claimed only once.
    fn claim_folder(&mut self, id: &str) -> Result<PathBuf> {
        if !self.used_ids.insert(id.into()) {
            let cause = format!("two problems would both be called `{id}`");
            return Err(fault(cause, "import their folders one at a time, with --as"));
        }
        self.imported.ids.push(id.into());
        Ok(self.workspace.folder_of(id))
    }
}

/// Puts `_` before each part of a case's name that is empty or starts with a dot. Such a part can
/// be left when the word for "input" is taken out of a path, and would hide the case.
fn visible_name(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split('/') {
        let prefix = if part.is_empty() || part.starts_with('.') { "_" } else { "" };
        parts.push(format!("{prefix}{part}"));
    }
    parts.join("/")
}

/// The inputs among these files whose answers are among them too.
fn inputs_with_answers<'a>(root: &Root, paths: &'a [PathBuf]) -> HashSet<&'a PathBuf> {
    // A folder above the root may be called `output`, and must not count as part of a case's name.
    let from_root = paths.iter().map(|path| root.relative(path).unwrap_or(path));
    let names: Vec<_> = from_root.map(path_text).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let mut inputs = HashSet::new();
    for pairing in layout::pair(&names) {
        if let Pairing::Case { input, answer: Some(_), .. } = pairing {
            inputs.insert(&paths[input]);
        }
    }
    inputs
}
