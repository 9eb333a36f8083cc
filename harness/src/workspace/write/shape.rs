//! Adds a shape to a problem's settings.

use std::path::PathBuf;

use anyhow::Result;

use super::edit;
use crate::files::text::read_document;
use crate::message::{Place, fault_at};
use crate::sys::Readers;
use crate::workspace::Problem;

/// Puts a shape at the top of the problem's settings file, and returns that file's path.
///
/// `setting` is TOML text: the key `input` with its value, and any comments above it. At the top,
/// the key is in no table whatever follows, so the rest of the file can stay exactly as it is.
pub fn add_shape(problem: &Problem, setting: &str) -> Result<PathBuf> {
    if let Some(shape) = &problem.settings.shape {
        let place = Place::line(&shape.file, shape.line);
        return Err(fault_at(place, "there is a shape already", "remove it to save a guess"));
    }
    let mut file = problem.settings_file.clone();
    let mut inherited = None;
    // Loose problems may share a `problem.toml`, but not a shape. Their own file then replaces it.
    if let Some(loose) = &problem.loose
        && !loose.has_folder_to_itself()
        && file != loose.own_file("toml")
    {
        inherited = Some(read_document(&file)?);
        file = loose.own_file("toml");
    }
    edit(problem.entry.root().path(), &file, Readers::Usual, |text| {
        match text.or(inherited.as_deref()) {
            Some(text) => Ok(format!("{setting}\n{text}")),
            None => Ok(setting.into()),
        }
    })?;
    Ok(file)
}
