//! Writes a shape into a problem's settings.

use std::path::PathBuf;

use anyhow::Result;

use super::revision::changed_meanwhile;
use super::settings::{edit_own_settings, set_keys};
use crate::message::{Place, fault_at};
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
    edit_own_settings(problem, |text| match text {
        Some(text) => Ok(format!("{setting}\n{text}")),
        None => Ok(setting.into()),
    })
}

/// Gives the problem a shape, in place of `old`, which is the one that it is known to have.
pub fn replace_shape(problem: &Problem, old: Option<&str>, new: &str) -> Result<PathBuf> {
    if problem.settings.shape.as_ref().map(|shape| shape.text.as_str()) != old {
        return Err(changed_meanwhile(&problem.settings_file));
    }
    let setting = shape_setting(new);
    let value = setting.trim_start_matches("input = ").trim_end();
    set_keys(problem, &[("input", value.to_owned())])
}

/// The key `input` with a shape as its value.
pub fn shape_setting(shape: &str) -> String {
    let fits_quotes =
        !shape.contains("'''") && !shape.contains(|c: char| c.is_control() && c != '\n');
    if fits_quotes {
        format!("input = '''\n{}\n'''\n", shape.trim_end())
    } else {
        format!("input = {}\n", toml_edit::Value::from(shape))
    }
}
