//! Saves a statement with its problem, and the samples and limits that it holds.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{CaseName, Content, NewCase, Overwrite, Transaction, add_case, is_taken};
use crate::cache::Cache;
use crate::files::text::read_clean;
use crate::message::{fault, path_text};
use crate::process::Cancel;
use crate::statement::Statement;
use crate::workspace::Problem;
use crate::workspace::statement::EXTENSIONS;

/// Saves a statement that came from `origin`, or from no file, and returns its new path.
pub fn add_statement(
    problem: &Problem,
    text: &str,
    origin: Option<&Path>,
    overwrite: Overwrite,
) -> Result<PathBuf> {
    let given = origin.and_then(Path::extension).unwrap_or_default();
    let known = EXTENSIONS.into_iter().find(|extension| given.eq_ignore_ascii_case(extension));
    let path = problem.own_statement(known.unwrap_or("txt"));
    let mut earlier = Vec::from(EXTENSIONS.map(|extension| problem.own_statement(extension)));
    earlier.retain(|file| is_taken(file));

    let mut transaction = Transaction::default();
    if let Some(first) = earlier.first() {
        if read_clean(first).is_ok_and(|saved| saved == text.as_bytes()) {
            return Ok(first.clone());
        }
        if overwrite == Overwrite::No {
            let cause = format!("the problem has another statement in {}", path_text(first));
            return Err(fault(cause, "add --force to replace it"));
        }
    }
    // One with another extension could be read in place of the new one.
    for file in earlier.into_iter().filter(|file| *file != path) {
        transaction.remove(file);
    }
    transaction.add_text(path.clone(), text);
    transaction.commit(problem.entry.root().path(), overwrite, &Cancel::default())?;
    Ok(path)
}

/// Saves those of a statement's samples that are not cases yet, and returns how many that was.
pub fn add_samples(cache: &Cache, problem: &Problem, statement: &Statement) -> Result<usize> {
    let mut added = 0;
    for sample in statement.samples() {
        let has_input = |file: &Path| {
            let is_small =
                file.metadata().is_ok_and(|file| file.len() <= 4 * sample.input.len() as u64);
            is_small && read_clean(file).is_ok_and(|input| input == sample.input.as_bytes())
        };
        if problem.cases.iter().any(|case| has_input(&case.input)) {
            continue;
        }
        let case = NewCase {
            input: Content::Bytes(sample.input.clone().into()),
            answer: sample.answer.clone().map(|answer| Content::Bytes(answer.into())),
            is_for_timing: false,
        };
        add_case(cache, problem, CaseName::Numbered("sample-"), case)?;
        added += 1;
    }
    Ok(added)
}

/// Gives a problem these settings, unless it has a file of settings. Returns whether it got them.
pub fn add_first_settings(problem: &Problem, settings: &str) -> Result<bool> {
    if is_taken(&problem.settings_file) {
        return Ok(false);
    }
    let mut transaction = Transaction::default();
    transaction.add_text(problem.settings_file.clone(), settings);
    transaction.commit(problem.entry.root().path(), Overwrite::No, &Cancel::default())?;
    Ok(true)
}
