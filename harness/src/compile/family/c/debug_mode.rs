//! Keeps the debug mode of GCC's library from changing a program's complexity.
//!
//! A checked build finds a few headers of ours before the library's own. Each includes the header
//! that it stands in front of, and says at its top what it changes.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::compile::family::Compile;
use crate::compile::{Builder, Profile, Recipe, usable_from};
use crate::message::At;
use crate::process::Run;

/// The folder of a build into which the headers are written.
const FOLDER: &str = "judge-checks";
const DEBUG_HEADER: &str = include_str!("../../../../assets/checks/debug.h");
const PB_DS_HEADER: &str = include_str!("../../../../assets/checks/pb_ds.h");
/// The headers in `ext/pb_ds` that solutions include.
const PB_DS_NAMES: [&str; 7] = [
    "assoc_container",
    "detail/standard_policies",
    "hash_policy",
    "list_update_policy",
    "priority_queue",
    "tree_policy",
    "trie_policy",
];

/// Whether this is a checked build that may have the library in its debug mode. A lightly checked
/// one has that if the source itself asks for it.
pub fn is_used_by(recipe: &Recipe) -> bool {
    matches!(recipe.spec.profile, Profile::Checked | Profile::LightlyChecked)
        && recipe.compile.iter().any(|word| word.contains("_GLIBCXX_DEBUG"))
}

/// Builds into `folder` with our headers. They rely on the library's inner names, so a build that
/// fails in one of them is repeated without.
pub fn compile(builder: &Builder, recipe: &Recipe, folder: &Path, compile: Compile) -> Result<Run> {
    let headers = folder.join(FOLDER);
    write(&headers.join("debug/debug.h"), DEBUG_HEADER)?;
    for name in PB_DS_NAMES {
        let name = format!("ext/pb_ds/{name}.hpp");
        write(&headers.join(&name), &PB_DS_HEADER.replace("<HEADER>", &format!("<{name}>")))?;
    }

    let headers = usable_from(builder.root.absolute(), &headers);
    let command = recipe.compile_command(builder.root.absolute(), folder);
    let flags = [OsString::from("-isystem"), headers.into()];
    let run = compile(folder, [command.as_slice(), &flags].concat())?;
    let is_about_ours = memchr::memmem::find(&run.stderr, FOLDER.as_bytes()).is_some();
    if !run.succeeded() && is_about_ours {
        return compile(folder, command);
    }
    Ok(run)
}

fn write(file: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file)).at(file)?;
    fs::write(file, text).at(file)
}
