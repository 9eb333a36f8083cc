//! Makes problems out of what Competitive Companion sends, and out of CPH's copies of that.

mod identity;
mod site;
mod task;

use std::path::Path;

use anyhow::Result;

use crate::address::Address;
use crate::cache::{Cache, Digest};
use crate::event::Arrival;
use crate::files::read_whole;
use crate::files::text::read_document;
use crate::message::fault_at;
use crate::process::Cancel;
use crate::workspace::write::Overwrite;
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::write::template::Placeholders;
use crate::workspace::write::{Transaction, check_name, slug};
use crate::workspace::{Location, Workspace};
use identity::{Identity, ORIGIN};
pub use task::Task;

/// What to start the problem's solution from, if it has none.
#[derive(Clone, Copy)]
enum Solution<'a> {
    Template(Option<&'a str>),
    CopyOf(&'a Path),
}

pub fn import_cph(workspace: &Workspace, file: &Path, id: Option<&str>) -> Result<Arrival> {
    let task: Task = serde_json::from_str(&read_document(file)?).map_err(|error| {
        fault_at(file, format!("{}", error), "give a .prob file as CPH wrote it")
    })?;
    // The recorded path may be stale or another machine's, so only its last part is trusted.
    let name = task.src_path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    let source = file.ancestors().nth(2).zip(name).map(|(folder, name)| folder.join(name));
    let languages = workspace.common_settings()?.languages;
    let source = source.filter(|source| source.is_file() && languages.of(source).is_some());
    receive(
        workspace,
        &task,
        id,
        source.as_deref().map_or(Solution::Template(None), Solution::CopyOf),
    )
}

/// In the workspace as it is now, with a solution from the template.
pub fn receive_new(location: &Location, task: &Task, language: Option<&str>) -> Result<Arrival> {
    receive(
        &Workspace::scan(location, &Cancel::default())?,
        task,
        None,
        Solution::Template(language),
    )
}

fn receive(
    workspace: &Workspace,
    task: &Task,
    id: Option<&str>,
    solution: Solution,
) -> Result<Arrival> {
    id.map(check_name).transpose()?;
    let judges = workspace.common_settings()?.judges();
    let address = task.url().and_then(|url| Address::parse(url).ok());
    let by_group = || {
        judges.iter().find(|judge| {
            task.group
                .as_ref()
                .is_some_and(|group| slug(group.split(" - ").next().unwrap_or(group)) == judge.name)
        })
    };
    let judge = address.as_ref().and_then(|address| address.judge(&judges)).or_else(by_group);
    let mut notes = Vec::new();
    let settings = task.settings(judge, &mut notes)?;

    let identity = Identity::of(task, &judges);
    let id = id.map_or_else(|| identity.place(workspace, &judges), String::from);
    let folder = workspace.folder_of(&id);
    let is_known = identity.is_received_in(workspace, &folder, &judges);
    let mut arrival = Arrival { id, is_known, samples: 0, solution: None, notes: Vec::new() };
    let mut transaction = Transaction::default();
    if !is_known {
        arrival.notes = notes;
        for (name, text) in [(ORIGIN, identity.origin + "\n"), ("problem.toml", settings)] {
            if !folder.join(name).exists() {
                transaction.add_text(folder.join(name), text);
            }
        }
        add_samples(workspace, task, &mut transaction, &mut arrival)?;
    }
    if !workspace.has_solution(&arrival.id) {
        let new = match solution {
            Solution::Template(language) => {
                let new = NewFile::plan(workspace, &arrival.id, language)?;
                let facts = Placeholders { id: &arrival.id, name: Some(task.title()), url: task.url() };
                NewFile { content: new.template.filled(&facts), ..new }
            }
            Solution::CopyOf(source) => {
                let new = NewFile::plan(
                    workspace,
                    &arrival.id,
                    source.extension().and_then(|extension| extension.to_str()),
                )?;
                NewFile { content: read_whole(source)?, ..new }
            }
        };
        transaction.add_text(new.path.clone(), new.content);
        arrival.solution = Some(new.path);
    }
    transaction.commit(&Cache::open(workspace.root())?, Overwrite::No, &Cancel::default())?;
    Ok(arrival)
}

fn add_samples(
    workspace: &Workspace,
    task: &Task,
    transaction: &mut Transaction,
    arrival: &mut Arrival,
) -> Result<()> {
    let entry = workspace.entry(&arrival.id);
    let (folder, existing) = (entry.folder(), workspace.load(&entry)?.cases);
    let is_free = |name: &String| {
        ["in", "out", "ans", "interaction"]
            .iter()
            .all(|ext| !folder.join(format!("{name}.{ext}")).exists())
    };
    let mut names = (1..).map(|number| format!("sample-{number}")).filter(is_free);
    let is_interactive = task.interactive == Some(true);

    for sample in task.tests.iter().flatten() {
        let [input, output] =
            [&sample.input, &sample.output].map(|text| text.as_deref().unwrap_or_default());
        let is_stored = existing
            .iter()
            .any(|case| read_whole(&case.input).is_ok_and(|stored| stored == input.as_bytes()));
        if is_stored || input.is_empty() && output.is_empty() {
            continue;
        }
        let name = names.next().unwrap_or_default();
        if is_interactive {
            let marked = |sign: char, text: &str| {
                text.lines().map(|line| format!("{sign}{line}\n")).collect::<String>()
            };
            transaction.add_text(
                folder.join(format!("{name}.interaction")),
                marked('<', input) + &marked('>', output),
            );
            continue;
        }
        transaction.add_text(folder.join(format!("{name}.in")), input);
        // In CPH, a blank answer is one that the user has not filled in.
        if sample.output.is_some() && !(output.is_empty() && task.src_path.is_some()) {
            transaction.add_text(folder.join(format!("{name}.out")), output);
        }
        arrival.samples += 1;
    }
    if is_interactive {
        arrival.notes.push("interactive: its samples are transcripts, not cases; to test it, add an interactor.* and inputs".into());
    } else if arrival.samples == 0 && existing.is_empty() {
        arrival.notes.push("it came with no samples; add cases with `judge add`".into());
    }
    Ok(())
}
