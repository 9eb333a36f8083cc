//! What every command starts from: the global options, Ctrl-C, and the sink for its events.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use crate::event::Events;
use crate::files::SandboxPolicy;
use crate::judge::{Session, choose};
use crate::message::path_text;
use crate::process::{Cancel, Engine, Interrupt};
use crate::workspace::{Entry, Location, Workspace};

pub struct Context<'a> {
    pub interrupt: &'a Interrupt,
    pub policy: SandboxPolicy,
    /// The process's job slots, of which there are as many as `--jobs` says.
    pub engine: &'a Engine,
    /// These go to the reporter that `--format` has chosen.
    pub events: Events,
}

impl Context<'_> {
    /// The token that Ctrl-C sets.
    pub fn cancel(&self) -> &Cancel {
        self.interrupt.token()
    }

    /// Finds the workspace or the loose files that the names lead to, or with no names the workspace
    /// that the user stands in. The command line serves only that one place, so it enters it.
    pub fn enter(&self, names: &[String]) -> Result<Location> {
        Location::of_names(current_folder()?, names, self.policy)?.entered()
    }

    /// Enters the workspace that the user stands in, or else takes their folder as one of loose files.
    pub fn enter_workspace_or_here(&self) -> Result<Location> {
        Location::workspace_or_here(current_folder()?, self.policy)?.entered()
    }

    /// Finds the place that a name leads to, or else the workspace or the folder that the user stands
    /// in. It is not entered, so all paths into it are absolute.
    pub fn locate(&self, name: Option<&str>) -> Result<Location> {
        match name {
            Some(name) => Location::of_names(current_folder()?, &[name.to_owned()], self.policy),
            None => Location::workspace_or_here(current_folder()?, self.policy),
        }
    }

    /// Enters the place of the one problem that a command works on. With no name and no workspace,
    /// that is the one solution in the user's folder.
    pub fn enter_for_one(&self, id: Option<&str>) -> Result<Location> {
        if let Some(id) = id {
            return self.enter(&[id.to_owned()]);
        }
        let location =
            Location::workspace_or_only_solution(current_folder()?, self.policy)?.entered()?;
        if let Some(solution) = location.named_paths().next() {
            self.events.note(format!("using {}, the only solution here", path_text(solution)));
        }
        Ok(location)
    }

    /// [Enters](Self::enter_for_one) the place of one problem, and looks at what is in it.
    pub fn workspace_for_one(&self, id: Option<&str>) -> Result<Workspace> {
        Workspace::scan(&self.enter_for_one(id)?, self.cancel())
    }

    /// Enters a folder that the user has named for new files.
    pub fn enter_folder(&self, name: &str) -> Result<Location> {
        Location::of_folder(current_folder()?, name, self.policy)?.entered()
    }

    /// [Enters](Self::enter) the place that the names lead to, and looks at what is in it.
    pub fn workspace(&self, names: &[String]) -> Result<Workspace> {
        Workspace::scan(&self.enter(names)?, self.cancel())
    }

    /// The one problem that a command works on.
    pub fn choose(&self, workspace: &Workspace, id: Option<&str>) -> Result<Entry> {
        choose(workspace, id, &self.events)
    }

    pub fn session(&self, workspace: &Workspace) -> Result<Session> {
        Session::new(self.engine, workspace.root(), &self.events, self.cancel())
    }
}

fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell the current folder")
}
