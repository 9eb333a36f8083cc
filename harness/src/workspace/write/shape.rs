//! Adds a shape to a problem's settings.

use std::path::PathBuf;

use anyhow::{Context, Result};
use toml_edit::DocumentMut;

use super::text_format::TextFormat;
use super::{Overwrite, create, is_taken};
use crate::files::read_whole;
use crate::message::{At, Place, fault_at};
use crate::settings::parse_for_editing;
use crate::workspace::{PROBLEM_SETTINGS, Problem};

/// The key under which a settings file gives the shape.
const SHAPE_KEY: &str = "input";

/// Puts a shape at the top of the problem's `problem.toml`, and returns that file's path.
///
/// `setting` is TOML text: the key `input` with its value, and any comments above it. A file that
/// exists keeps its comments, its encoding and its line ends.
pub fn add_shape(problem: &Problem, setting: &str) -> Result<PathBuf> {
    if let Some(shape) = &problem.settings.shape {
        let place = Place::line(&shape.file, shape.line);
        return Err(fault_at(place, "there is a shape already", "remove it to save a guess"));
    }
    let file = problem.folder.join(PROBLEM_SETTINGS);
    if !is_taken(&file) {
        create(&file, setting.as_bytes(), Overwrite::No)?;
        return Ok(file);
    }

    let text = problem.entry.root().read_document(&file)?;
    let format = TextFormat::of(&read_whole(&file)?);
    let mut document = parse_for_editing(&text, &file)?;
    insert_first(&mut document, setting)?;
    // If the file is a link, its target is replaced, so that the link stays.
    let target = file.canonicalize().at(&file)?;
    create(&target, &format.encode(&document.to_string()), Overwrite::Yes)?;
    Ok(file)
}

/// Makes the shape the document's first key, with an empty line after it.
fn insert_first(document: &mut DocumentMut, setting: &str) -> Result<()> {
    let mut addition: DocumentMut = setting.parse()?;
    let (key, mut shape) = addition.remove_entry(SHAPE_KEY).context("the setting has no shape")?;
    if let Some(value) = shape.as_value_mut() {
        value.decor_mut().set_suffix("\n");
    }
    document.insert_formatted(&key, shape);
    // The sort is stable, so the other keys keep their order.
    let rank = |key: &toml_edit::Key| if key.get() == SHAPE_KEY { 0 } else { 1 };
    document.sort_values_by(|left, _, right, _| rank(left).cmp(&rank(right)));
    Ok(())
}
