//! Reads a DMOJ problem.
//!
//! `init.yml` lists the cases, whose files are beside it or in an archive. An entry of the list is
//! one case, or a batch of cases that earns its points only as a whole. A key that a case does not
//! set is inherited from its batch, and then from the top of the file.

mod archive;
mod cases;
mod programs;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::yaml::{self, scalar};
use super::{Package, Request, limits, unsupported};
use crate::json::items;
use crate::message::path_text;

/// The keys that change judging in ways that the harness cannot follow. A problem that has one
/// anywhere is refused, since its verdicts here would not be DMOJ's.
const UNSUPPORTED_KEYS: [&str; 6] =
    ["custom_judge", "generator", "generator_args", "communication", "file_io", "symlinks"];
/// The keys that DMOJ lets a case or a batch override, but that here must be the same for all.
const WHOLE_PROBLEM_KEYS: [&str; 3] = ["checker", "interactive", "output_limit_length"];

/// A parsed `init.yml`.
struct InitYml<'a> {
    /// The problem's folder, which the paths in the file start from.
    folder: &'a Path,
    /// The file's own path, for errors.
    file: &'a Path,
    /// The table at the top of the file.
    top: &'a Value,
}

impl<'a> InitYml<'a> {
    /// The entries that are judged before the others, and earn no points.
    fn pretests(&self) -> &'a [Value] {
        items(&self.top["pretest_test_cases"])
    }

    /// All the entries of the list of cases, in the order of judging.
    fn entries(&self) -> impl Iterator<Item = &'a Value> {
        self.pretests().iter().chain(items(&self.top["test_cases"]))
    }
}

/// Whether `folder` holds a DMOJ problem.
pub fn is_package(folder: &Path) -> bool {
    folder.join("init.yml").is_file()
}

/// Reads a DMOJ problem. If its data is in an archive, that is unpacked into the cache.
pub fn read(request: &Request) -> Result<Package> {
    let file = request.folder.join("init.yml");
    let top = yaml::read(request.root, &file)?;
    let init = InitYml { folder: request.folder, file: &file, top: &top };
    refuse_unsupported_keys(&init)?;

    let mut package = Package::default();
    if request.own.time_limit.is_none() {
        let warning = "DMOJ keeps the limits on its site; \
                       set `time_limit` and `memory_limit` in problem.toml";
        package.warnings.push(format!("{}: {warning}", path_text(&file)));
    }
    programs::read(&mut package, &init, request.languages)?;
    if let Some(bytes) = scalar(&top["output_limit_length"]) {
        package.settings.output_limit = Some(limits::size(&bytes, "b", &file)?);
    }

    let unpacked = archive::unpacked_folder(&init, request)?;
    if init.entries().next().is_some() {
        cases::read(&mut package, &init, unpacked.as_deref())?;
        return Ok(package);
    }
    // A problem may list no cases, and leave DMOJ to pair the files by their names.
    if top.get("test_cases").is_some() {
        let warning = "the cases are paired by their names, and their points do not count";
        package.warnings.push(format!("{}: {warning}", path_text(&file)));
    }
    package.unlisted_cases = unpacked;
    Ok(package)
}

fn refuse_unsupported_keys(init: &InitYml) -> Result<()> {
    let mut tables = vec![init.top];
    for entry in init.entries() {
        tables.push(entry);
        tables.extend(items(&entry["batched"]));
    }
    for key in UNSUPPORTED_KEYS {
        if tables.iter().any(|table| !table[key].is_null()) {
            return Err(unsupported(init.file, &format!("`{key}`")));
        }
    }
    for key in WHOLE_PROBLEM_KEYS {
        if tables.iter().any(|table| !table[key].is_null() && table[key] != init.top[key]) {
            return Err(unsupported(init.file, &format!("a `{key}` for only some cases")));
        }
    }
    Ok(())
}
