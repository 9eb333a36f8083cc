//! Brings in a folder or a zip file: one problem's cases, a package, or a contest of either.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cache::Cache;
use crate::case::Case;
use crate::files::PROBLEMS;
use crate::files::archive::Archive;
use crate::files::{Listing, entries};
use crate::message::{clip, fault, fault_at, path_text};
use crate::package;
use crate::process::Cancel;
use crate::settings::Languages;
use crate::workspace::write::Overwrite;
use crate::workspace::write::{CaseFolder, Content, Transaction, check_name, is_taken, slug};
use crate::workspace::{HelperRole, PROBLEM_MARKERS, Workspace, cases, layout};

/// Folders with these names, numbered or not, are parts of a problem and not problems.
const GROUPS: &[&str] = &[
    "case", "data", "example", "group", "hidden", "pretest", "sample", "secret", "subtask", "test",
    "testcase", "testdata", "testset",
];
/// So are these, unless they stand beside folders whose names are neither. The empty one is a number.
const LIKELY_GROUPS: &[&str] = &[
    "",
    "batch",
    "extra",
    "generated",
    "hack",
    "hand",
    "large",
    "main",
    "manual",
    "medium",
    "private",
    "public",
    "random",
    "set",
    "small",
    "system",
];
/// Other tools' files, each of which describes one problem.
const TASK_FILES: [&str; 3] = ["task.yaml", "init.yml", "info.toml"];

#[derive(Default)]
pub struct Imported {
    pub guesses: Vec<String>,
    pub ids: Vec<String>,
    pub warnings: Vec<String>,
}

/// For a contest, `id` is the folder that its problems go in.
pub fn import(
    workspace: &Workspace,
    path: &Path,
    id: Option<&str>,
    overwrite: Overwrite,
    cancel: &Cancel,
) -> Result<Imported> {
    id.map(check_name).transpose()?;
    let archive = (!path.is_dir()).then(|| Archive::open(path)).transpose()?;
    let cache = Cache::open(workspace.root())?;
    let _turn = cache.lock_named("cases")?;
    let scratch = cache.scratch()?;
    let mut folder = path.to_owned();
    let mut name = name_of(path.file_stem().filter(|_| archive.is_some()).or(path.file_name()));
    if let Some(archive) = archive {
        folder = scratch.empty_folder("unpacked")?;
        archive.unpack(&folder, cancel).with_context(|| path_text(path))?;
    }
    let scratch_prefix = format!("{}/", path_text(&folder));
    while let [wrapper] = &entries(&folder)[..]
        && wrapper.is_dir()
        && !wrapper.is_symlink()
        && !is_package(&folder)
        && !layout::looks_like_case(&format!("{}/x", name_of(wrapper.file_name())))
    {
        name = Some(name)
            .filter(|name| !is_generic(name))
            .unwrap_or_else(|| name_of(wrapper.file_name()));
        folder = wrapper.clone();
    }

    let mut importer = Importer {
        workspace,
        languages: &workspace.common_settings()?.languages,
        transaction: Transaction::default(),
        imported: Imported::default(),
        homes: HashSet::new(),
    };
    let contest = id.map(String::from).or((!is_generic(&name)).then(|| slug(&name)));
    importer.add(&folder, &id.map_or_else(|| slug(&name), String::from), contest.as_deref())?;
    let Importer { transaction, mut imported, .. } = importer;
    if imported.ids.is_empty() {
        return Err(fault_at(
            path,
            "there are no cases in it",
            "cases are pairs of files such as 1.in and 1.out",
        ));
    }
    transaction.commit(&cache, overwrite, cancel)?;
    imported
        .warnings
        .iter_mut()
        .for_each(|warning| *warning = warning.replace(&scratch_prefix, ""));
    Ok(imported)
}

struct Importer<'a> {
    workspace: &'a Workspace,
    languages: &'a Languages,
    transaction: Transaction,
    imported: Imported,
    homes: HashSet<String>,
}

impl Importer<'_> {
    fn add(&mut self, folder: &Path, id: &str, contest: Option<&str>) -> Result<()> {
        let id_of = |label: &str| {
            contest.map_or_else(|| slug(label), |contest| format!("{contest}/{}", slug(label)))
        };
        if is_package(folder) {
            return self.add_package(folder, id);
        }
        for package in entries(folder).iter().filter(|inner| is_package(inner)) {
            self.add_package(package, &id_of(&name_of(package.file_name())))?;
        }

        let mut listing = Listing::of(folder, is_package)?;
        let cases = cases::find(&mut listing, self.languages);
        self.imported.warnings.append(&mut listing.warnings);
        if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
            bail!(fault.clone());
        }
        let mut by_label = BTreeMap::<_, Vec<_>>::new();
        for case in &cases {
            let (label, name) = case.name.split_once('/').unwrap_or(("", &case.name));
            by_label.entry(label).or_default().push((name, case));
        }
        let labels: Vec<_> = by_label.keys().copied().collect();
        if labels.len() + self.imported.ids.len() > 1 && self.are_problems(folder, &labels) {
            by_label.into_iter().try_for_each(|(label, cases)| {
                self.add_cases(&folder.join(label), &id_of(label), &cases)
            })
        } else if let [only] = by_label.values().collect::<Vec<_>>()[..] {
            self.add_cases(folder, id, only)
        } else if !cases.is_empty() {
            self.add_cases(
                folder,
                id,
                &cases.iter().map(|case| (case.name.as_str(), case)).collect::<Vec<_>>(),
            )
        } else {
            Ok(())
        }
    }

    /// Whether the folders with these names are problems, and not groups of one. It says what it guessed.
    fn are_problems(&mut self, folder: &Path, labels: &[&str]) -> bool {
        let is_task = |label: &&str| {
            !label.is_empty()
                && TASK_FILES.iter().any(|file| folder.join(label).join(file).is_file())
        };
        if labels.iter().all(is_task) {
            return true;
        }
        let is_sure_group =
            |label: &&str| label.is_empty() || is_among(GROUPS, label) && !is_task(label);
        let are_groups =
            labels.iter().any(is_sure_group) || labels.iter().all(|label| is_group(label));
        let named: Vec<_> = labels
            .iter()
            .filter(|label| !label.is_empty())
            .map(|label| format!("{label}/"))
            .collect();
        if !named.is_empty() {
            let names = clip(&named.join(", "), 80);
            self.imported.guesses.push(match are_groups {
true => format!("took {names} for groups of one problem; if they are problems, import each folder by itself"),
false => format!("took {names} for separate problems; if they are groups of one, copy their folder into {PROBLEMS}/"), });
        }
        !are_groups
    }

    fn add_package(&mut self, folder: &Path, id: &str) -> Result<()> {
        let home = self.home(id)?;
        let listing = Listing::of(folder, |inner| inner.join("CACHEDIR.TAG").exists())?;
        self.imported.warnings.extend(listing.warnings);
        let shared = package::shared_files(folder).into_iter();
        let mut files: Vec<_> =
            shared.map(|file| (home.join(file.file_name().unwrap_or_default()), file)).collect();
        for file in listing.files {
            if let Some(complaint) = file.complaint() {
                bail!(complaint);
            }
            files.push((home.join(file.path.strip_prefix(folder)?), file.path));
        }
        self.replace(&CaseFolder::read(&home, self.languages)?, files);
        // The one hidden file that matters.
        if folder.join(".timelimit").is_file() {
            self.transaction
                .add(home.join(".timelimit"), Content::CopyOf(folder.join(".timelimit")));
        }
        Ok(())
    }

    fn add_cases(&mut self, folder: &Path, id: &str, cases: &[(&str, &Case)]) -> Result<()> {
        let home = self.home(id)?;
        let (existing, mut files) = (CaseFolder::read(&home, self.languages)?, Vec::new());
        for (name, case) in cases {
            // Taking the role out of a path can leave a part that is empty or hidden.
            let name = name.split('/').map(|part| {
                if part.is_empty() || part.starts_with('.') {
                    format!("_{part}")
                } else {
                    part.into()
                }
            });
            let name = name.collect::<Vec<_>>().join("/");
            let (input, answer) = existing.paths(&name);
            files.push((input, case.input.clone()));
            files.extend(case.answer.clone().map(|original| (answer, original)));
        }
        self.replace(&existing, files);
        // Without its checker, a problem would be judged as something that it is not.
        for file in entries(folder).into_iter().filter(|file| file.is_file()) {
            let name = name_of(file.file_name());
            if HelperRole::of_file(&name).is_some() && self.languages.of(&file).is_some()
                || name == "testlib.h"
            {
                self.transaction.add(home.join(name), Content::CopyOf(file));
            }
        }
        if !is_package(&home) && !is_taken(&home.join(PROBLEM_MARKERS[0])) {
            self.transaction
                .add_text(home.join(PROBLEM_MARKERS[0]), "# time_limit = 2\n# memory_limit = 256\n");
        }
        Ok(())
    }

    /// Takes each file's new path with its original, and removes old answers that would be in force.
    fn replace(&mut self, existing: &CaseFolder, files: Vec<(PathBuf, PathBuf)>) {
        let files: BTreeMap<_, _> =
            files.into_iter().map(|(path, original)| (path, Content::CopyOf(original))).collect();
        let paths: Vec<_> = files.keys().cloned().collect();
        let answered = answered(&paths);
        for (input, leftover) in existing.leftovers(&paths) {
            // An input that comes again, unchanged and alone, keeps its answer.
            if answered.contains(&input) || !files.get(&input).is_some_and(|new| new.is_in(&input))
            {
                self.imported.warnings.push(format!(
                    "removed {}, which belonged to the case that was replaced",
                    path_text(&leftover)
                ));
                self.transaction.remove(leftover);
            }
        }
        files.into_iter().for_each(|(path, content)| self.transaction.add(path, content));
    }

    fn home(&mut self, id: &str) -> Result<PathBuf> {
        if !self.homes.insert(id.into()) {
            return Err(fault(
                format!("two problems would both be called `{id}`"),
                "import their folders one at a time, with --as",
            ));
        }
        self.imported.ids.push(id.into());
        Ok(self.workspace.folder_of(id))
    }
}

/// Our own `problem.toml` counts too: such a folder is copied as it is.
fn is_package(folder: &Path) -> bool {
    PROBLEM_MARKERS.iter().any(|marker| folder.join(marker).is_file()) || package::is_package(folder)
}

/// Whether an archive's name says nothing about its problem. A number, such as `1068`, does.
fn is_generic(name: &str) -> bool {
    name.contains(char::is_alphabetic) && is_group(name)
}

fn is_group(name: &str) -> bool {
    is_among(GROUPS, name) || is_among(LIKELY_GROUPS, name)
}

fn is_among(words: &[&str], name: &str) -> bool {
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
    words.contains(&word.strip_suffix('s').filter(|singular| !singular.is_empty()).unwrap_or(word))
}

fn name_of(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The inputs among these that have an answer among them.
fn answered(paths: &[PathBuf]) -> HashSet<&PathBuf> {
    let names: Vec<_> = paths.iter().map(path_text).collect();
    let pairings = layout::pair(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let input = |pairing| match pairing {
        layout::Pairing::Case { input, answer: Some(_), .. } => Some(&paths[input]),
        _ => None,
    };
    pairings.into_iter().filter_map(input).collect()
}
