//! The harness's folders in the user's home, which serve every workspace.
//!
//! They follow the XDG convention on every system, as git's and many other tools' do.

use std::path::PathBuf;

use anyhow::{Context, Result};

pub fn home() -> Result<PathBuf> {
    std::env::home_dir()
        .filter(|home| home.is_absolute())
        .context("cannot find your home folder; set HOME")
}

/// The folder with the user's own settings, templates and tokens.
pub fn configuration() -> Result<PathBuf> {
    own_folder_in("XDG_CONFIG_HOME", ".config")
}

/// The folder with the caches of files that are in no workspace.
pub fn cache() -> Result<PathBuf> {
    own_folder_in("XDG_CACHE_HOME", ".cache")
}

fn own_folder_in(variable: &str, usual_name: &str) -> Result<PathBuf> {
    let parent = match std::env::var_os(variable).map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => home()?.join(usual_name),
    };
    Ok(parent.join("judge"))
}
