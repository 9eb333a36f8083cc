//! Edits, renames and deletes a case that exists.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::revision::{Revision, Snapshot, changed_meanwhile};
use super::text_format::SavedText;
use super::{CaseFolder, CaseName, Overwrite, check_name, is_taken};
use crate::cache::Digest;
use crate::case::{Case, TIMING_MARK};
use crate::files::read_whole;
use crate::files::text::read_document;
use crate::message::{Diagnostic, fault, fault_at, path_text};
use crate::process::Cancel;
use crate::sys::Stamp;
use crate::units::Bytes;
use crate::workspace::loose::cph;
use crate::workspace::{Problem, Workspace};

/// A file of up to this size is read whole. A larger one is told by its stamp, and is only copied.
const LARGEST_READ: Bytes = Bytes::mib(1);

/// What to do with a case.
pub enum CaseEdit {
    /// A text that is absent stays as it is. A blank answer leaves the case with none.
    Rewrite {
        input: Option<String>,
        answer: Option<String>,
    },
    /// The answer becomes this output.
    TakeAnswer(Snapshot),
    Rename(String),
    Delete,
}

/// An edit that has been made.
pub struct Edited {
    pub revision: Revision,
    /// The name that the case has now, unless it is gone.
    pub name: Option<String>,
}

/// A word that differs once one of the case's files has changed.
pub fn version_of(case: &Case) -> String {
    let mut versions = Vec::new();
    for file in own_files(case) {
        let is_small = file.metadata().is_ok_and(|file| file.len() <= LARGEST_READ.0);
        versions.push(if is_small {
            Digest::of(&read_whole(file).ok())
        } else {
            Digest::of(&Stamp::of(file).ok())
        });
    }
    Digest::of(&versions).to_string()
}

fn own_files(case: &Case) -> impl Iterator<Item = &PathBuf> {
    std::iter::once(&case.input).chain(&case.answer)
}

/// Why a case cannot be edited, if it cannot.
pub fn why_read_only(problem: &Problem, case: &Case) -> Option<&'static str> {
    let packaged = &problem.cases[..problem.packaged_cases];
    if packaged.iter().any(|other| other.name == case.name) {
        Some("it is part of the problem's package")
    } else if case.fault.is_some() {
        Some("it is not clear which its files are")
    } else if own_files(case).chain(&case.kept_in).any(|file| file.is_symlink()) {
        Some("one of its files is a link")
    } else {
        None
    }
}

/// Makes an edit, provided that the case's files are still at the [version](version_of) given.
pub fn edit_case(
    workspace: &Workspace,
    problem: &Problem,
    case: &Case,
    version: &str,
    edit: &CaseEdit,
) -> Result<Edited> {
    if let Some(reason) = why_read_only(problem, case) {
        let cause = format!("`{}` cannot be changed here, as {reason}", case.name);
        return Err(fault(cause, "make a copy of it, and change that"));
    }
    let mut revision = Revision::default();
    let mut name = Some(case.name.clone());
    match (&case.kept_in, edit) {
        (Some(file), _) => plan_in_cph(&mut revision, file, case, edit)?,
        (None, CaseEdit::Rewrite { input, answer }) => {
            if let Some(input) = input {
                rewrite(&mut revision, &case.input, input)?;
            }
            match answer {
                Some(answer) if answer.trim().is_empty() => {
                    revision.replace(&answer_path(problem, case)?, None)?;
                }
                Some(answer) => rewrite(&mut revision, &answer_path(problem, case)?, answer)?,
                None => {}
            }
        }
        (None, CaseEdit::TakeAnswer(output)) => {
            let path = answer_path(problem, case)?;
            match text_for(&path, output) {
                Some(text) if !problem.settings.judging.raw => {
                    rewrite(&mut revision, &path, &text)?
                }
                _ => revision.replace(&path, Some(output.clone()))?,
            }
        }
        (None, CaseEdit::Rename(new)) => name = Some(rename(&mut revision, problem, case, new)?),
        (None, CaseEdit::Delete) => remove(&mut revision, case)?,
    }
    if matches!(edit, CaseEdit::Delete) {
        name = None;
    }

    // The revision has seen the files by now, and will notice any later change by itself.
    let now = load_again(workspace, problem)?;
    let is_unchanged = |other: &Case| other.name == case.name && version_of(other) == version;
    if !now.cases.iter().any(is_unchanged) {
        return Err(changed_meanwhile(case.kept_in.as_ref().unwrap_or(&case.input)));
    }
    let base = workspace.root().path();
    revision.apply(base)?;
    if let Some(name) = &name
        && case.kept_in.is_none()
        && let Err(error) = check_found(workspace, problem, name, wants_answer(case, edit))
    {
        revision.undo(base)?;
        return Err(error);
    }
    Ok(Edited { revision, name })
}

fn load_again(workspace: &Workspace, problem: &Problem) -> Result<Problem> {
    Workspace::scan(&workspace.location, &Cancel::default())?.load(&problem.entry)
}

/// Whether the case is meant to have an answer after the edit.
fn wants_answer(case: &Case, edit: &CaseEdit) -> bool {
    match edit {
        CaseEdit::Rewrite { answer: Some(answer), .. } => !answer.trim().is_empty(),
        CaseEdit::TakeAnswer(_) => true,
        _ => case.answer.is_some(),
    }
}

/// Fails unless the files are found as the case that was meant. Cases are found by their names, and
/// a new name may mean something else, or leave a subtask empty.
fn check_found(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    wants_answer: bool,
) -> Result<()> {
    let now = load_again(workspace, problem)?;
    let is_meant = |case: &Case| case.name == name && case.answer.is_some() == wants_answer;
    let keeps_subtasks = now.unfilled_subtask.is_none() || problem.unfilled_subtask.is_some();
    if now.cases.iter().any(is_meant) && keeps_subtasks {
        return Ok(());
    }
    let cause =
        format!("the files would not be found as the case `{name}`, so nothing was changed");
    Err(fault(cause, "rename the case to something plain, such as `big` or `7`"))
}

/// The file that has the case's answer, or else a free path for one.
fn answer_path(problem: &Problem, case: &Case) -> Result<PathBuf> {
    let path = CaseFolder::of(problem)?.paths(&case.name).answer;
    if case.answer.is_none() && is_taken(&path) {
        return Err(fault_at(path, "it is in the way of the answer", "move or delete it"));
    }
    Ok(path)
}

/// An output as text, if both it and the answer that it replaces are small texts. Only then is it worth
/// saving it in the way that the answer was saved.
fn text_for(answer: &Path, output: &Snapshot) -> Option<String> {
    let is_small = answer.metadata().ok()?.len().max(output.size().ok()?) <= LARGEST_READ.0;
    let is_text = is_small && read_document(answer).is_ok();
    if is_text { output.text().ok() } else { None }
}

/// Plans to give a file this text. It keeps its encoding and its line ends.
fn rewrite(revision: &mut Revision, file: &Path, text: &str) -> Result<()> {
    let bytes = if is_taken(file) {
        SavedText::of(&read_whole(file)?).edited(&read_document(file)?, text)
    } else {
        SavedText::of(b"").edited("", text)
    };
    revision.replace(file, Some(Snapshot::of(&bytes[..])?))
}

fn remove(revision: &mut Revision, case: &Case) -> Result<()> {
    for file in own_files(case) {
        revision.replace(file, None)?;
    }
    revision.replace(&case.input.with_extension(TIMING_MARK), None)
}

/// Returns the name that the case gets. Beside a loose source, that starts with the source's own.
fn rename(revision: &mut Revision, problem: &Problem, case: &Case, new: &str) -> Result<String> {
    let folder = CaseFolder::of(problem)?;
    if problem.cases.iter().any(|other| other.name == new) {
        return Err(fault(format!("there is a case `{new}` already"), "choose another name"));
    }
    check_name(new)?;
    let name = folder.choose(CaseName::Given { name: new, overwrite: Overwrite::No });
    let name = name.map_err(|error| Diagnostic::from(&error).help("choose another name"))?;
    let paths = folder.paths(&name);
    remove(revision, case)?;
    revision.create(&paths.input, Snapshot::of_file(&case.input)?);
    if let Some(answer) = &case.answer {
        revision.create(&paths.answer, Snapshot::of_file(answer)?);
    }
    let mark = case.input.with_extension(TIMING_MARK);
    if is_taken(&mark) {
        revision.create(&paths.input.with_extension(TIMING_MARK), Snapshot::of_file(&mark)?);
    }
    Ok(name)
}

/// Plans an edit of a case that CPH keeps. Everything else in its file stays, so CPH still reads it.
fn plan_in_cph(revision: &mut Revision, file: &Path, case: &Case, edit: &CaseEdit) -> Result<()> {
    let text = read_document(file)?;
    let mut task: Value = serde_json::from_str(&text)?;
    let index = cph::index_of(case, &serde_json::from_str(&text)?);
    let (Some(index), Some(tests)) = (index, task["tests"].as_array_mut()) else {
        return Err(changed_meanwhile(file));
    };
    match edit {
        CaseEdit::Rewrite { input, answer } => {
            for (key, text) in [("input", input), ("output", answer)] {
                if let Some(text) = text {
                    tests[index][key] = text.as_str().into();
                }
            }
        }
        CaseEdit::TakeAnswer(output) => tests[index]["output"] = output.text()?.into(),
        CaseEdit::Rename(_) => {
            let cause = format!("CPH's cases in {} have no names of their own", path_text(file));
            return Err(fault(cause, "make a copy under the new name, and delete this one"));
        }
        CaseEdit::Delete => {
            tests.remove(index);
        }
    }
    revision.replace(file, Some(Snapshot::of(task.to_string().as_bytes())?))
}
