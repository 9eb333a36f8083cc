//! Makes problems out of what Competitive Companion sends, and out of the copies of that which the
//! editor extension CPH keeps.

mod identity;
mod loose;
mod samples;
mod site;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::event::Arrival;
use crate::files::read_whole;
use crate::files::text::read_document;
use crate::message::path_text;
pub use crate::package::companion::Task;
use crate::package::companion::settings_for;
use crate::process::Cancel;
use crate::settings::Languages;
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::write::template::Placeholders;
use crate::workspace::write::{Content, Overwrite, Transaction, check_name};
use crate::workspace::{Location, PROBLEM_SETTINGS, Workspace};
use identity::{Identity, ORIGIN_FILE};

/// What a problem's first solution is made from.
#[derive(Clone, Copy)]
enum FirstSolution<'a> {
    /// The template of this language, or of the default one.
    Template {
        language: Option<&'a str>,
    },
    CopyOf(&'a Path),
}

/// Imports one of CPH's `.prob` files, with the source that it belongs to if that is found.
pub fn import_cph(workspace: &Workspace, file: &Path, id: Option<&str>) -> Result<Arrival> {
    let task = Task::read(workspace.root(), file)?;
    let source = cph_source(&task, file, &workspace.common_settings()?.languages);
    let solution = match &source {
        Some(source) => FirstSolution::CopyOf(source),
        None => FirstSolution::Template { language: None },
    };
    receive(workspace, &task, id, solution)
}

/// Finds the source that a `.prob` file belongs to, beside the `.cph` folder that holds the file.
fn cph_source(task: &Task, file: &Path, languages: &Languages) -> Option<PathBuf> {
    // The recorded path may be stale or another machine's, so only its last part is trusted.
    let name = task.src_path.as_deref()?.rsplit(['/', '\\']).next()?;
    let cph_folder = file.parent()?;
    let source = cph_folder.parent()?.join(name);
    let is_usable = source.is_file() && languages.of(&source).is_some();
    is_usable.then_some(source)
}

/// Saves a problem that has just been sent, with a solution from the template. The workspace is
/// scanned afresh, since a listener may have been running for hours.
pub fn receive_new(location: &Location, task: &Task, language: Option<&str>) -> Result<Arrival> {
    let workspace = Workspace::scan(location, &Cancel::default())?;
    if workspace.root().is_loose() {
        return loose::receive(&workspace, task, language);
    }
    receive(&workspace, task, None, FirstSolution::Template { language })
}

/// Saves a problem under the given id, or else under one that follows from its address or its
/// title. No existing file is replaced.
fn receive(
    workspace: &Workspace,
    task: &Task,
    id: Option<&str>,
    solution: FirstSolution,
) -> Result<Arrival> {
    if let Some(id) = id {
        check_name(id)?;
    }
    let judges = workspace.common_settings()?.judges();
    let id = match id {
        Some(id) => id.to_owned(),
        None => Identity::of(task, &judges).choose_id(workspace, &judges),
    };
    let mut transaction = Transaction::default();
    let mut arrival = plan_problem(workspace, task, &id, &mut transaction)?;
    if !workspace.has_solution(&arrival.id) {
        let new = plan_solution(workspace, task, &arrival.id, solution)?;
        transaction.add_text(new.path.clone(), new.content);
        arrival.solution = Some(new.path);
    }
    transaction.commit(workspace.root().path(), Overwrite::No, &Cancel::default())?;
    Ok(arrival)
}

/// Plans the settings and the samples of a problem, unless it has been received under this id before.
pub(super) fn plan_problem(
    workspace: &Workspace,
    task: &Task,
    id: &str,
    transaction: &mut Transaction,
) -> Result<Arrival> {
    let judges = workspace.common_settings()?.judges();
    let settings = settings_for(task, &judges)?;
    let identity = Identity::of(task, &judges);
    let folder = workspace.folder_of(id);
    let is_known = identity.was_received_in(workspace, &folder, &judges);

    let mut arrival =
        Arrival { id: id.into(), is_known, samples: 0, solution: None, notes: Vec::new() };
    if is_known {
        return Ok(arrival);
    }
    arrival.notes = settings.notes;
    arrival.notes.extend(note_on_unused_settings(&settings.text, &folder, transaction));
    for (name, text) in [(ORIGIN_FILE, identity.origin + "\n"), (PROBLEM_SETTINGS, settings.text)] {
        if transaction.is_free(&folder.join(name)) {
            transaction.add_text(folder.join(name), text);
        }
    }
    let existing = workspace.load(&workspace.entry(id))?.cases;
    samples::add_samples(&folder, &existing, task, transaction, &mut arrival);
    Ok(arrival)
}

/// A note that names the received settings which the problem's own file lacks, or has with other
/// values. That file may be in its folder already, or be the copy that was planned last.
fn note_on_unused_settings(received: &str, folder: &Path, planned: &Transaction) -> Option<String> {
    let target = folder.join(PROBLEM_SETTINGS);
    let file = match planned.files().last() {
        Some((path, Content::CopyOf(original))) if *path == target => original,
        _ => &target,
    };
    let own: toml::Table = read_document(file).ok()?.parse().ok()?;
    let mut unused = Vec::new();
    for (key, value) in received.parse::<toml::Table>().ok()? {
        if !own.get(&key).is_some_and(|own| is_same_value(own, &value)) {
            unused.push(format!("`{key} = {value}`"));
        }
    }
    if unused.is_empty() {
        return None;
    }
    let target = path_text(&target);
    Some(format!("{target} keeps your settings; to use the problem's, set {}", unused.join(", ")))
}

/// Whether two settings are equal, as `2` and `2.0` are.
fn is_same_value(a: &toml::Value, b: &toml::Value) -> bool {
    let number = |value: &toml::Value| value.as_float().or(value.as_integer().map(|n| n as f64));
    a == b || (number(a).is_some() && number(a) == number(b))
}

/// The id that follows from a problem's address, if that can be read.
pub(super) fn id_from_address(workspace: &Workspace, task: &Task) -> Result<Option<String>> {
    let judges = workspace.common_settings()?.judges();
    Ok(Identity::of(task, &judges).id_from_address(workspace, &judges))
}

fn plan_solution(
    workspace: &Workspace,
    task: &Task,
    id: &str,
    solution: FirstSolution,
) -> Result<NewFile> {
    match solution {
        FirstSolution::Template { language } => {
            let mut new = NewFile::plan(workspace, id, language)?;
            // The problem's settings are not saved yet, so the plan did not know its title and
            // address.
            let url = task.url();
            let values = Placeholders { id, name: Some(task.title()), url: url.as_deref() };
            new.content = new.template.filled(&values);
            Ok(new)
        }
        FirstSolution::CopyOf(source) => {
            let extension = source.extension().and_then(|extension| extension.to_str());
            let mut new = NewFile::plan(workspace, id, extension)?;
            new.content = read_whole(source)?;
            Ok(new)
        }
    }
}
