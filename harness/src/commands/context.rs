//! What every command starts from: the global options, and Ctrl-C.

use std::num::NonZeroU16;

use anyhow::{Context as _, Result};

use crate::files::SandboxPolicy;
use crate::judge::Session;
use crate::message::At;
use crate::process::{Cancel, Engine, Interrupt};
use crate::workspace::{Location, Workspace};

pub struct Context<'a> {
    pub interrupt: &'a Interrupt,
    pub policy: SandboxPolicy,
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

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::scan(&self.enter_workspace()?, self.cancel())
    }

    pub fn session(&self, workspace: &Workspace, jobs: Option<NonZeroU16>) -> Result<Session> {
        Session::new(&Engine::new(jobs), workspace.root(), self.cancel())
    }
}
