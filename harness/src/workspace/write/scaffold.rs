//! Makes a new workspace.

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use super::new_file::NewFile;
use super::{Overwrite, Transaction, is_taken, recover};
use crate::files::{SandboxPolicy, read_whole};
use crate::process::Cancel;
use crate::settings::Settings;

/// The files that are the same in every new workspace, each with its content.
const FIXED_FILES: [(&str, &str); 5] = [
    ("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"solutions\"]\n"),
    (".gitignore", "/target\n"),
    ("solutions/Cargo.toml", include_str!("../../../assets/workspace/solutions.toml")),
    ("solutions/.editor/build.rs", include_str!("../../../assets/editor/build.rs")),
    ("solutions/.editor/lib.rs", include_str!("../../../assets/editor/lib.rs")),
];

/// Writes those files of a workspace that `root` lacks. Returns the files that were left alone
/// because they exist with other content.
///
/// The Justfile starts the harness as `program`, and has a recipe for each of the `commands`, which
/// are pairs of a name and a description.
pub fn init(root: &Path, program: &str, commands: &[(String, String)]) -> Result<Vec<PathBuf>> {
    let defaults = default_settings()?;
    let justfile = justfile(program, commands);
    let mut files = FIXED_FILES.to_vec();
    files.push(("problems/defaults.toml", &defaults));
    files.push((justfile_name(root), &justfile));

    recover(root)?;
    let mut transaction = Transaction::default();
    let mut kept = Vec::new();
    for (name, content) in files {
        let path = root.join(name);
        if !is_taken(&path) {
            transaction.add_text(path, content);
        } else if !read_whole(&path).is_ok_and(|existing| existing == content.as_bytes()) {
            kept.push(path);
        }
    }
    transaction.commit(root, Overwrite::No, &Cancel::default())?;
    Ok(kept)
}

/// The text of a new `defaults.toml`. If Rust is not installed, the file names a language that is,
/// so that the user sees that choice and it does not change later.
fn default_settings() -> Result<String> {
    const COMMENTED_OUT: &str = "# language = \"rust\"";
    let text = include_str!("../../../assets/workspace/defaults.toml");
    let settings = Settings::built_in(SandboxPolicy::default());
    let language = &settings.language_for_new(None)?.name;
    if language == "rust" {
        return Ok(text.into());
    }
    // The padding keeps the comment at the end of the line in its column.
    let setting = format!("language = {language:?}");
    let padded = format!("{setting:width$}", width = COMMENTED_OUT.len());
    Ok(text.replace(COMMENTED_OUT, &padded))
}

/// The name of the Justfile that the folder has, or else the usual one. `just` refuses a folder
/// that has two.
fn justfile_name(root: &Path) -> &'static str {
    let other_names = ["justfile", ".justfile"];
    other_names.into_iter().find(|name| root.join(name).exists()).unwrap_or("Justfile")
}

/// The text of a Justfile with a recipe for each command.
fn justfile(program: &str, commands: &[(String, String)]) -> String {
    // `just` runs a recipe in the root, but the user's paths are from where they stand.
    let mut text = String::from(
        "set positional-arguments\n\n\
         here := invocation_directory_native()\n\
         from := if replace(here, justfile_directory(), '') == here { '.' } else { here }\n",
    );
    text += &format!("judge := {program:?} + ' -C ' + quote(from)\n");
    for (name, description) in commands {
        text += &format!("\n# {description}\n");
        text += &format!("{name} *args:\n");
        text += &format!("    @{{{{ judge }}}} {name} \"$@\"\n");
    }
    text
}
