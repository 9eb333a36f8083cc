//! What every command starts from: the global options, Ctrl-C, and the sink for its events.

use anyhow::{Context as _, Result};

use crate::event::Events;
use crate::files::SandboxPolicy;
use crate::judge::{Session, choose};
use crate::message::At;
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

    /// Finds the workspace that the user stands in. The command line serves only that one, so it
    /// enters it, and reports then name files from the root.
    pub fn enter_workspace(&self) -> Result<Location> {
        let start = std::env::current_dir().context("cannot tell the current folder")?;
        let Location { root, start } = Location::find(start, self.policy)?;
        Ok(Location { root: root.enter().at(&start)?, start })
    }

    /// Enters the workspace, and looks at what is in it.
    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::scan(&self.enter_workspace()?, self.cancel())
    }

    /// The one problem that a command works on.
    pub fn choose(&self, workspace: &Workspace, id: Option<&str>) -> Result<Entry> {
        choose(workspace, id, &self.events)
    }

    pub fn session(&self, workspace: &Workspace) -> Result<Session> {
        Session::new(self.engine, workspace.root(), &self.events, self.cancel())
    }
}
