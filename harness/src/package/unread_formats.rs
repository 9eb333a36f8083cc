//! Recognises the formats of package that the harness knows of, and does not read.
//!
//! Their cases often look like loose ones. To judge them as such would drop the limits, the checker
//! and the points without a word.

use std::path::Path;

use anyhow::Result;

use super::{Audit, Package, Request};
use crate::files::text::read_document;
use crate::message::fault_at;

/// A format, and how a folder in it is told.
struct UnreadFormat {
    name: &'static str,
    /// The file that describes the problem.
    file: &'static str,
    /// If the file's name is a common one, its text must have one of these.
    words: &'static [&'static str],
}

const fn format(
    name: &'static str,
    file: &'static str,
    words: &'static [&'static str],
) -> UnreadFormat {
    UnreadFormat { name, file, words }
}

const FORMATS: &[UnreadFormat] = &[
    format("Terry", "task.yaml", &["max_score"]),
    format("UOJ", "problem.conf", &["n_tests", "use_builtin"]),
    format("Hydro", "testdata/config.yaml", &[]),
    format("Hydro", "config.yaml", &["subtasks:", "checker_type:", "cases:"]),
    format("Sinol", "config.yml", &["sinol_", "time_limit", "scores:"]),
    format("Luogu", "config.yml", &["timeLimit", "subtaskId"]),
    format("SYZOJ", "data.yml", &["subtasks:", "inputFile:"]),
    format("QDUOJ", "info", &["\"test_cases\""]),
    format("Pisek", "config", &["[task]"]),
    format("Rime", "PROBLEM", &["problem("]),
    format("rbx", "problem.rbx.yml", &[]),
    format("tcframe", "spec.cpp", &["tcframe"]),
    format("ejudge", "problem.cfg", &["[problem]"]),
    format("BOCA", "description/problem.info", &[]),
];

/// Whether `folder` holds a package in one of these formats.
pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Refuses the package. If the user has given it a time limit, they have taken over its settings,
/// and its cases are then found as those of a plain problem are.
pub fn read(request: &Request, audit: &Audit) -> Result<Package> {
    let Some(format) = format_of(request.folder) else { return Ok(Package::default()) };
    let file = request.folder.join(format.file);
    let cause = format!("the {} format is not read", format.name);
    if request.own.time_limit.is_none() {
        let help = "to judge its cases as a plain problem, without its checker and its points, \
                    set `time_limit` in a problem.toml beside it";
        return Err(fault_at(file, cause, help));
    }
    audit.warn(file, format!("{cause}, so its limits, its checker and its points do not count"));
    Ok(Package::default())
}

fn format_of(folder: &Path) -> Option<&'static UnreadFormat> {
    FORMATS.iter().find(|format| {
        let file = folder.join(format.file);
        let has_word = |text: String| format.words.iter().any(|word| text.contains(word));
        file.is_file() && (format.words.is_empty() || read_document(&file).is_ok_and(has_word))
    })
}
