//! Brings in a folder or a zip file: one problem's cases, a package, or a contest of either.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::archive::Archive;
use crate::cache::Cache;
use crate::case::Case;
use crate::files::{Listing, entries};
use crate::message::{fault, fault_at, path_text};
use crate::process::Interruptible;
use crate::settings::Languages;
use crate::workspace::write::{Content, Draft, check_name, is_taken, slug};
use crate::workspace::{MARKERS, PROBLEMS, Workspace, cases, has_role, layout};

/// Folders with these names, numbered or not, are parts of a problem and not problems.
const GROUPS: &[&str] = &[
    "",
    "batch",
    "case",
    "data",
    "example",
    "extra",
    "generated",
    "group",
    "hack",
    "hand",
    "hidden",
    "large",
    "main",
    "manual",
    "medium",
    "pretest",
    "private",
    "public",
    "random",
    "sample",
    "secret",
    "set",
    "small",
    "subtask",
    "system",
    "test",
    "testcase",
    "testdata",
    "testset",
];

pub struct Imported {
    pub ids: Vec<String>,
    pub warnings: Vec<String>,
}

/// For a contest, `id` is the folder that its problems go in.
pub fn import(
    workspace: &Workspace,
    path: &Path,
    id: Option<&str>,
    force: bool,
) -> Result<Imported> {
    let _interruptible = Interruptible::begin();
    id.map(check_name).transpose()?;
    let archive = (!path.is_dir()).then(|| Archive::open(path)).transpose()?;
    let cache = Cache::open()?;
    let scratch = cache.scratch()?;
    let mut folder = path.to_owned();
    let mut name = name_of(path.file_stem().filter(|_| archive.is_some()).or(path.file_name()));
    if let Some(archive) = archive {
        folder = scratch.empty_folder("unpacked")?;
        archive.unpack(&folder).with_context(|| path_text(path))?;
    }
    let scratch_prefix = format!("{}/", path_text(&folder));
    while let [wrapper] = &entries(&folder)[..]
        && wrapper.is_dir()
        && !wrapper.is_symlink()
        && !layout::looks_like_case(&format!("{}/x", name_of(wrapper.file_name())))
    {
        name = Some(name)
            .filter(|name| !is_generic(name))
            .unwrap_or_else(|| name_of(wrapper.file_name()));
        folder = wrapper.clone();
    }

    let mut importer = Importer {
        languages: &workspace.defaults(Path::new(PROBLEMS))?.languages,
        draft: Draft::default(),
        imported: Imported { ids: Vec::new(), warnings: Vec::new() },
    };
    let contest = id.map(String::from).or((!is_generic(&name)).then(|| slug(&name)));
    importer.add(&folder, &id.map_or_else(|| slug(&name), String::from), contest.as_deref())?;
    let Importer { draft, mut imported, .. } = importer;
    if imported.ids.is_empty() {
        return Err(fault_at(
            path,
            "there are no cases in it",
            "cases are pairs of files such as 1.in and 1.out",
        ));
    }
    draft.commit(&cache, force)?;
    imported
        .warnings
        .iter_mut()
        .for_each(|warning| *warning = warning.replace(&scratch_prefix, ""));
    Ok(imported)
}

struct Importer<'a> {
    languages: &'a Languages,
    draft: Draft,
    imported: Imported,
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
        if by_label.len() + self.imported.ids.len() > 1
            && !by_label.keys().any(|label| is_group(label))
        {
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

    fn add_package(&mut self, folder: &Path, id: &str) -> Result<()> {
        let home = self.home(id)?;
        let listing = Listing::of(folder, |_| false)?;
        self.imported.warnings.extend(listing.warnings);
        for file in listing.files {
            if let Some(complaint) = file.complaint() {
                bail!(complaint);
            }
            self.draft.add(home.join(file.path.strip_prefix(folder)?), Content::CopyOf(file.path));
        }
        // The one hidden file that matters.
        if folder.join(".timelimit").is_file() {
            self.draft.add(home.join(".timelimit"), Content::CopyOf(folder.join(".timelimit")));
        }
        Ok(())
    }

    fn add_cases(&mut self, folder: &Path, id: &str, cases: &[(&str, &Case)]) -> Result<()> {
        let home = self.home(id)?;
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
            self.draft.add(home.join(format!("{name}.in")), Content::CopyOf(case.input.clone()));
            if let Some(answer) = &case.answer {
                self.draft.add(home.join(format!("{name}.out")), Content::CopyOf(answer.clone()));
            }
        }
        // Without its checker, a problem would be judged as something that it is not.
        for file in entries(folder).into_iter().filter(|file| file.is_file()) {
            let name = name_of(file.file_name());
            if has_role(&name) && self.languages.of(&file).is_some() || name == "testlib.h" {
                self.draft.add(home.join(name), Content::CopyOf(file));
            }
        }
        if !is_package(&home) && !is_taken(&home.join(MARKERS[0])) {
            self.draft.add_text(home.join(MARKERS[0]), "# time_limit = 2\n# memory_limit = 256\n");
        }
        Ok(())
    }

    fn home(&mut self, id: &str) -> Result<PathBuf> {
        if self.imported.ids.iter().any(|other| other == id) {
            return Err(fault(
                format!("two problems would both be called `{id}`"),
                "import their folders one at a time, with --as",
            ));
        }
        self.imported.ids.push(id.into());
        Ok(Path::new(PROBLEMS).join(id))
    }
}

/// Our own `problem.toml` counts too: such a folder is copied as it is.
fn is_package(folder: &Path) -> bool {
    MARKERS.iter().any(|marker| folder.join(marker).is_file())
}

/// Whether an archive's name says nothing about its problem. A number, such as `1068`, does.
fn is_generic(name: &str) -> bool {
    name.contains(char::is_alphabetic) && is_group(name)
}

fn is_group(name: &str) -> bool {
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
    GROUPS.contains(&word.strip_suffix('s').filter(|singular| !singular.is_empty()).unwrap_or(word))
}

fn name_of(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
