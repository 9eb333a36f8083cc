//! Changes keys in a problem's own settings, and leaves the rest of the file as it is.

use std::path::PathBuf;

use anyhow::Result;

use super::edit;
use crate::files::text::read_document;
use crate::settings::Layer;
use crate::sys::Readers;
use crate::workspace::Problem;

/// Gives each key a value, which is TOML text, and returns the path of the file. Nothing is written
/// if a value is not one that its key can have.
pub fn set_keys(problem: &Problem, keys: &[(&str, String)]) -> Result<PathBuf> {
    edit_own_settings(problem, |text| {
        let mut text = text.unwrap_or_default().to_owned();
        // A new key goes at the top, where it is in no table. So the last is put there first.
        for (key, value) in keys.iter().rev() {
            let span = toml_edit::Document::parse(&text)?.get(key).and_then(toml_edit::Item::span);
            match span {
                Some(span) => text.replace_range(span, value),
                None => text.insert_str(0, &format!("{key} = {value}\n")),
            }
        }
        problem.settings.clone().apply(&Layer::parse(&text, &problem.settings_file)?)?;
        Ok(text)
    })
}

/// Changes the settings file that is for this problem alone, and returns its path.
pub(super) fn edit_own_settings(
    problem: &Problem,
    change: impl FnOnce(Option<&str>) -> Result<String>,
) -> Result<PathBuf> {
    let mut file = problem.settings_file.clone();
    let mut inherited = None;
    // Loose problems may share a `problem.toml`, but not what is set here. Their own file then replaces it.
    if let Some(loose) = &problem.loose
        && !loose.has_folder_to_itself()
        && file != loose.own_file("toml")
    {
        inherited = Some(read_document(&file)?);
        file = loose.own_file("toml");
    }
    let base = problem.entry.root().path();
    edit(base, &file, Readers::Usual, |text| change(text.or(inherited.as_deref())))?;
    Ok(file)
}
