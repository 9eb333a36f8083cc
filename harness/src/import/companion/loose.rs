//! Saves a received problem as loose files: `NAME.cpp`, `NAME.toml`, and its samples in `NAME/`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::identity::{Identity, ORIGIN_FILE};
use super::{Task, samples};
use crate::event::Arrival;
use crate::files::entries;
use crate::files::text::read_document;
use crate::message::{lossy_path, path_text};
use crate::package::companion::settings_for;
use crate::process::Cancel;
use crate::workspace::Workspace;
use crate::workspace::loose::cph;
use crate::workspace::write::template::{Placeholders, Template};
use crate::workspace::write::{Overwrite, Transaction};

/// Saves a problem in the folder that the user has named. No existing file is replaced.
pub fn receive(workspace: &Workspace, task: &Task, language: Option<&str>) -> Result<Arrival> {
    let folder = workspace.location.first_named_folder();
    if let Some(source) = source_in_cph(workspace, &folder, task) {
        let id = lossy_path(&source);
        return Ok(Arrival { id, is_known: true, samples: 0, solution: None, notes: Vec::new() });
    }
    let common = workspace.common_settings()?;
    let judges = common.judges();
    let identity = Identity::of(task, &judges);
    let (name, is_known) = choose_name(&folder, &identity);
    let cases_folder = folder.join(&name);

    let mut transaction = Transaction::default();
    let is_solution = |file: &PathBuf| {
        file.file_stem().is_some_and(|stem| *stem == *name) && common.languages.of(file).is_some()
    };
    let mut solution = None;
    let source = match entries(&folder).into_iter().find(is_solution) {
        Some(source) => source,
        None => {
            let language = common.language_for_new(language)?;
            let source = folder.join(format!("{name}.{}", language.usual_extension()));
            let template = Template::for_solution(workspace.root(), &folder, language)?;
            let url = task.url();
            let values = Placeholders { id: &name, name: Some(task.title()), url: url.as_deref() };
            transaction.add_text(source.clone(), template.filled(&values));
            solution = Some(source.clone());
            source
        }
    };

    let id = lossy_path(&source);
    let mut arrival = Arrival { id, is_known, samples: 0, solution, notes: Vec::new() };
    if !is_known {
        let settings = settings_for(task, &judges)?;
        arrival.notes = settings.notes;
        let usual_name = identity.short_name();
        if name != usual_name {
            arrival.notes.push(format!(
                "other files here have the name `{usual_name}`, and are left as they are; \
                 if you have begun this problem there, move your source to {}",
                path_text(&source)
            ));
        }
        transaction.add_text(folder.join(format!("{name}.toml")), settings.text);
        transaction.add_text(cases_folder.join(ORIGIN_FILE), identity.origin + "\n");
        samples::add_samples(&cases_folder, &[], task, &mut transaction, &mut arrival);
    }
    transaction.commit(workspace.root().path(), Overwrite::No, &Cancel::default())?;
    Ok(arrival)
}

/// The source that CPH has started for this problem in a folder, if it is still there.
fn source_in_cph(workspace: &Workspace, folder: &Path, task: &Task) -> Option<PathBuf> {
    let index = cph::Index::of(folder);
    let names = index.sources_for(workspace.root(), &task.url()?);
    names.into_iter().map(|name| folder.join(name)).filter(|source| source.is_file()).min()
}

/// The name that the problem has in this folder, and whether it has been received before. A new one
/// gets a name that nothing else starts with, so that it cannot inherit another problem's cases.
fn choose_name(folder: &Path, identity: &Identity) -> (String, bool) {
    let present = entries(folder);
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let has_origin = |path: &&PathBuf| {
        read_document(&path.join(ORIGIN_FILE)).is_ok_and(|text| text.trim() == identity.origin)
    };
    if let Some(known) = present.iter().find(has_origin) {
        return (name_of(known), true);
    }

    let taken: Vec<_> = present.iter().map(|path| name_of(path).to_lowercase()).collect();
    let is_free = |name: &str| !taken.iter().any(|other| other.split('.').next() == Some(name));
    let mut name = identity.short_name().to_owned();
    let mut number = 1;
    while !is_free(&name) {
        number += 1;
        name = format!("{}-{number}", identity.short_name());
    }
    (name, false)
}
