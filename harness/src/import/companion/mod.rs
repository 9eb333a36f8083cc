//! Makes problems out of what Competitive Companion sends, and out of the copies of that which the
//! editor extension CPH keeps.

mod identity;
mod samples;
mod settings;
mod site;
mod task;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::address::Address;
use crate::event::Arrival;
use crate::files::read_whole;
use crate::files::text::read_document;
use crate::message::fault_at;
use crate::process::Cancel;
use crate::settings::{Languages, OnlineJudge};
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::write::template::Placeholders;
use crate::workspace::write::{Overwrite, Transaction, check_name, slug};
use crate::workspace::{Location, PROBLEM_SETTINGS, Workspace};
use identity::{Identity, ORIGIN_FILE};
pub use task::Task;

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
    let task: Task = serde_json::from_str(&read_document(file)?)
        .map_err(|error| fault_at(file, error, "give a .prob file as CPH wrote it"))?;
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
    let settings = settings::for_task(task, judge_of(task, &judges))?;
    let identity = Identity::of(task, &judges);
    let id = match id {
        Some(id) => id.to_owned(),
        None => identity.choose_id(workspace, &judges),
    };
    let folder = workspace.folder_of(&id);
    let is_known = identity.was_received_in(workspace, &folder, &judges);

    let mut arrival = Arrival { id, is_known, samples: 0, solution: None, notes: Vec::new() };
    let mut transaction = Transaction::default();
    if !is_known {
        arrival.notes = settings.notes;
        let files = [(ORIGIN_FILE, identity.origin + "\n"), (PROBLEM_SETTINGS, settings.text)];
        for (name, text) in files {
            if !folder.join(name).exists() {
                transaction.add_text(folder.join(name), text);
            }
        }
        samples::add_samples(workspace, task, &mut transaction, &mut arrival)?;
    }
    if !workspace.has_solution(&arrival.id) {
        let new = plan_solution(workspace, task, &arrival.id, solution)?;
        transaction.add_text(new.path.clone(), new.content);
        arrival.solution = Some(new.path);
    }
    transaction.commit(workspace.root().path(), Overwrite::No, &Cancel::default())?;
    Ok(arrival)
}

/// The judge that a problem is from, going by its address or else by the name of its group.
fn judge_of<'a>(task: &Task, judges: &'a [OnlineJudge]) -> Option<&'a OnlineJudge> {
    if let Some(url) = task.url()
        && let Ok(address) = Address::parse(url)
        && let Some(judge) = address.judge(judges)
    {
        return Some(judge);
    }
    // A group reads "Judge" or "Judge - Contest".
    let judge_name = slug(task.group.as_deref()?.split(" - ").next()?);
    judges.iter().find(|judge| judge.name == judge_name)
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
            let values = Placeholders { id, name: Some(task.title()), url: task.url() };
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
