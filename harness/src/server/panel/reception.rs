//! Starts new problems: those that Competitive Companion sends, and those that the user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Panel;
use crate::compile;
use crate::event::{Arrival, NoticeKind};
use crate::import::companion::{self, Task};
use crate::import::listener::Listener;
use crate::message::{Diagnostic, lossy_path};
use crate::process::Cancel;
use crate::server::note::Note;
use crate::units::count;
use crate::workspace::Workspace;
use crate::workspace::write::Overwrite;
use crate::workspace::write::scaffold::NewFile;

/// Problems that come within this time of each other are one contest, of which the first is shown.
const SAME_BATCH: Duration = Duration::from_secs(3);

/// Receives problems in the background.
pub fn receive(panel: &Arc<Panel>, listener: Listener) {
    let tasks = listener.tasks();
    let panel = panel.clone();
    thread::spawn(move || {
        let mut last_arrival: Option<Instant> = None;
        for task in tasks {
            let is_first = last_arrival.is_none_or(|last| last.elapsed() > SAME_BATCH);
            let received = task.and_then(|task| panel.save_received(&task));
            let shown =
                received.and_then(|path| if is_first { panel.turn_to(&path) } else { Ok(()) });
            match shown {
                Ok(()) => last_arrival = Some(Instant::now()),
                Err(error) => panel.tell(Note::error(&error)),
            }
        }
    });
}

impl Panel {
    /// The folder that gets new problems.
    pub(super) fn folder(&self) -> PathBuf {
        self.location
            .root
            .absolute()
            .join(self.location.first_named_folder())
            .components()
            .collect()
    }

    /// Saves a problem, and returns the path of its solution.
    fn save_received(&self, task: &Task) -> Result<PathBuf> {
        let language = self.language_for_new(&self.scan()?)?;
        let Arrival { id, is_known, samples, solution, notes } =
            companion::receive_new(&self.location, task, Some(&language))?;
        let path = match solution {
            Some(path) => path,
            None => {
                let entry = self.scan()?.choose(Some(&id))?.entry;
                entry.solutions.first().cloned().unwrap_or_default()
            }
        };
        self.catalogue.add(&path);

        let title = task.title();
        let news = if is_known {
            format!("{title} is here already")
        } else {
            format!("Received {title}, with {}", count(samples, "sample"))
        };
        self.tell(Note::new(NoticeKind::Note, news));
        for note in notes {
            self.tell(Note::new(NoticeKind::Warning, Diagnostic::new(note).during(title)));
        }
        Ok(path)
    }

    /// Starts a solution from the template, and returns its path.
    pub(super) fn new_problem(&self, name: &str) -> Result<String> {
        let workspace = self.scan()?;
        let settings = workspace.common_settings()?;
        let mut name = name.trim().to_owned();
        if settings.languages.of(name.as_ref()).is_none() {
            let language = settings.languages.named(&self.language_for_new(&workspace)?)?;
            name = format!("{name}.{}", language.usual_extension());
        }
        let root = workspace.root();
        if let Some(inner) = root.relative(&self.folder()).filter(|inner| inner.iter().count() > 0)
        {
            name = format!("{}/{name}", lossy_path(inner));
        }
        let new = NewFile::plan(&workspace, &name, None)?;
        NewFile::write_all(std::slice::from_ref(&new), root, Overwrite::No)?;
        self.catalogue.add(&new.path);
        self.turn_to(&new.path)?;
        Ok(lossy_path(&new.path))
    }

    /// Shows a new solution, in the editor too, and starts what will make its first build quicker.
    fn turn_to(&self, path: &Path) -> Result<()> {
        let solution = self.hub.solution_at(path)?;
        self.hub.show(&solution);
        self.open_in_editor(path, None);
        if let Some(source) = solution.load()?.solutions.first() {
            compile::prepare(
                self.hub.engine(),
                &solution.workspace()?,
                &source.language,
                Some(path),
            );
        }
        Ok(())
    }

    /// The language that the user has asked for, or else the one that they are writing in.
    fn language_for_new(&self, workspace: &Workspace) -> Result<String> {
        let settings = workspace.common_settings()?;
        let current = self.hub.board().current.clone();
        if self.language.is_none()
            && settings.language.is_none()
            && let Some(in_use) = current.or(self.catalogue.saved_last()?)
            && let Some(language) = settings.languages.of(&in_use)
        {
            return Ok(language.name.clone());
        }
        Ok(settings.language_for_new(self.language.as_deref())?.name.clone())
    }

    fn scan(&self) -> Result<Workspace> {
        Workspace::scan(&self.location, &Cancel::default())
    }
}
