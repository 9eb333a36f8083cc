//! The panel's server and the language server, each through its protocol. The tests in
//! `harness/editors/tests` go through a real browser and real editors.

mod access;
mod cases;
mod editor;
mod language_server;
pub mod page;
mod panel;
mod submitting;

use crate::submit::with_desktop;
use crate::support::{Workspace, programs};

/// A folder that is no workspace, with a solution `a.dash` that prints its input, and one case.
fn loose_files() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .remove("problems")
        .remove("solutions")
        .write("../home/.config/judge/defaults.toml", programs::shell())
        .write("a.dash", "cat")
        .write("a.1.in", "1\n")
        .write("a.1.out", "1\n");
    with_desktop(&workspace);
    workspace
}
