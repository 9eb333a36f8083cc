//! Brings in a folder or a zip file: one problem's cases, a package, a contest of either, or an
//! archive of solutions with their cases.

mod importer;
mod names;
mod solved;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::files::archive::Archive;
use crate::files::entries;
use crate::message::{At, fault_at, path_text};
use crate::package;
use crate::process::Cancel;
use crate::workspace::loose::cph;
use crate::workspace::write::{Overwrite, check_name, slug};
use crate::workspace::{PROBLEM_MARKERS, PROBLEM_SETTINGS, Workspace, layout};
use importer::{Importer, TargetIds};

/// What an import did.
#[derive(Default)]
pub struct Imported {
    /// Notes on whether folders were taken for problems or for groups of cases.
    pub guesses: Vec<String>,
    /// The ids of the problems that were made or added to.
    pub ids: Vec<String>,
    pub warnings: Vec<String>,
}

/// Copies the problems in a folder or a zip file into the workspace, either all of them or none.
///
/// `id` is the id for a single problem, or the folder that a contest's problems go in. By default
/// it is made from the name of `path`.
pub fn import(
    workspace: &Workspace,
    path: &Path,
    id: Option<&str>,
    overwrite: Overwrite,
    cancel: &Cancel,
) -> Result<Imported> {
    if let Some(id) = id {
        check_name(id)?;
    }
    // CPH's folder means nothing without the sources beside it.
    let path = if path.ends_with(cph::FOLDER) { path.parent().unwrap_or(path) } else { path };
    let archive = if path.is_dir() { None } else { Some(Archive::open(path)?) };
    let cache = Cache::open(workspace.root())?;
    let _lock = cache.lock_named("cases")?;
    let scratch = cache.scratch()?;
    let outermost = match archive {
        Some(archive) => {
            let unpacked = scratch.empty_folder("unpacked")?;
            archive.unpack(&unpacked, cancel).with_context(|| path_text(path))?;
            NamedFolder {
                path: unpacked.canonicalize().at(path)?,
                name: lossy_name(path.file_stem()),
            }
        }
        None => NamedFolder { path: path.to_owned(), name: lossy_name(path.file_name()) },
    };
    let outermost_prefix = format!("{}/", path_text(&outermost.path));
    let folder = outermost.without_wrappers();

    let mut importer = Importer::new(workspace)?;
    importer.add_folder(&folder.path, &folder.target_ids(id), cancel)?;
    let (transaction, mut imported) = importer.finish();
    if imported.ids.is_empty() {
        let help = "cases are pairs of files such as 1.in and 1.out";
        return Err(fault_at(path, "there are no cases in it", help));
    }
    transaction.commit(workspace.root().path(), overwrite, cancel)?;
    // Warnings name files as they are within the import, since a temporary path would not help.
    for warning in &mut imported.warnings {
        *warning = warning.replace(&outermost_prefix, "");
    }
    Ok(imported)
}

/// A folder to import, and the name that ids are made from.
struct NamedFolder {
    path: PathBuf,
    name: String,
}

impl NamedFolder {
    /// Goes down through folders that hold nothing but one other folder, as archives often do. The
    /// outermost name that says something about the problem is kept.
    fn without_wrappers(mut self) -> Self {
        while let [inner] = &entries(&self.path)[..] {
            let inner_name = lossy_name(inner.file_name());
            // A folder such as `input/` is part of its cases' names.
            let marks_cases = layout::looks_like_case(&format!("{inner_name}/x"));
            if !inner.is_dir() || inner.is_symlink() || is_package(&self.path) || marks_cases {
                break;
            }
            if names::is_generic(&self.name) {
                self.name = inner_name;
            }
            self.path = inner.clone();
        }
        self
    }

    fn target_ids(&self, given: Option<&str>) -> TargetIds {
        if let Some(id) = given {
            return TargetIds { single: id.into(), contest: Some(id.into()), is_given: true };
        }
        let id = slug(&self.name);
        let contest = if names::is_generic(&self.name) { None } else { Some(id.clone()) };
        TargetIds { single: id, contest, is_given: false }
    }
}

/// Whether a folder is copied as it is. A folder with our own `problem.toml` counts too.
fn is_package(folder: &Path) -> bool {
    PROBLEM_MARKERS.iter().any(|marker| folder.join(marker).is_file())
        || package::is_package(folder)
}

/// Whether a folder counts as a package only because of its `problem.toml`.
fn has_only_our_settings(folder: &Path) -> bool {
    folder.join(PROBLEM_SETTINGS).is_file() && !package::is_package(folder)
}

fn lossy_name(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
