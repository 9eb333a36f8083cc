//! Adds a shape to a problem's settings.

use std::path::PathBuf;

use anyhow::Result;

use super::Overwrite;
use super::{create, is_taken};
use crate::files::read_whole;
use crate::message::{At, Place, fault_at};
use crate::workspace::Problem;

/// `setting` goes first, where no table can claim it. Returns the file.
pub fn add_shape(problem: &Problem, setting: &str) -> Result<PathBuf> {
    if let Some(shape) = &problem.settings.shape {
        let place = Place::line(&shape.file, shape.line);
        return Err(fault_at(place, "there is a shape already", "remove it to save a guess"));
    }
    let file = problem.folder.join("problem.toml");
    if !is_taken(&file) {
        create(&file, setting.as_bytes(), Overwrite::No)?;
        return Ok(file);
    }
    let old = read_whole(&file)?;
    let old = old.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&old);
    // A link stays a link.
    create(
        &file.canonicalize().at(&file)?,
        &[setting.as_bytes(), b"\n", old].concat(),
        Overwrite::Yes,
    )?;
    Ok(file)
}
