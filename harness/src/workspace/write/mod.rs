//! All writing of users' files.
//!
//! Every write is a [`Transaction`], and so goes through the [`journal`]. A transaction is made
//! whole or not at all, even if the harness is killed, and it replaces nothing unless the user asks
//! for that. [`edit`] is the transaction for a file that the user has written in too.

mod case;
pub mod case_edit;
mod content;
mod edit;
mod journal;
mod names;
mod new_file;
mod revision;
pub mod scaffold;
mod settings;
mod shape;
mod statement;
pub mod template;
mod text_format;
mod transaction;

use std::path::Path;

use anyhow::Error;

use crate::message::{fault, path_text};
pub use case::{CaseFolder, CaseName, NewCase, add_case};
pub use content::Content;
pub use edit::edit;
pub use journal::recover;
pub use names::{check_name, slug};
pub use revision::{Revision, Snapshot};
pub use settings::set_keys;
pub use shape::{add_shape, replace_shape, shape_setting};
pub use statement::{add_first_settings, add_samples, add_statement};
pub use transaction::Transaction;

/// Whether a write may replace a file that exists.
#[derive(Clone, Copy, PartialEq)]
pub enum Overwrite {
    No,
    Yes,
}

impl Overwrite {
    /// What the flag `--force` asks for.
    pub fn if_forced(force: bool) -> Self {
        if force { Self::Yes } else { Self::No }
    }
}

/// Whether anything has this path. Unlike with [`Path::exists`], a dangling link counts.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn already_exists(path: &Path) -> Error {
    let cause = format!("{} already exists", path_text(path));
    fault(cause, "choose another name, or replace it with --force")
}
