//! Lists the files that decide which compiler `rustc` is. While they stay the same, so does its
//! version.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::files::{Root, entries};
use crate::process::environment;
use crate::sys;

/// The files with which a folder chooses a toolchain for all that is below it.
const OVERRIDE_FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];

/// The files that decide what `rustc` is when it runs in `root`. Returns `None` if they are not
/// known, as when it is neither rustup's proxy nor a compiler itself.
pub fn deciding_files(root: &Root, rustc: &Path) -> Option<Vec<PathBuf>> {
    let real = rustc.canonicalize().ok()?;
    let rustup = real.with_file_name(format!("rustup{EXE_SUFFIX}"));
    let is_proxy = sys::is_same_file(&File::open(&real).ok()?, &rustup);
    if is_proxy {
        return files_behind_proxy(root);
    }
    let toolchain = real.parent()?.parent()?;
    let files = files_of_toolchain(toolchain)?;
    files.contains(&real).then_some(files)
}

/// The files by which rustup chooses a toolchain, and those of every toolchain that it could
/// choose.
fn files_behind_proxy(root: &Root) -> Option<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in root.absolute().ancestors() {
        files.extend(OVERRIDE_FILES.map(|name| folder.join(name)));
    }
    // A toolchain that is given by its path can be anywhere.
    let is_given_by_path = files.iter().any(|file| names_a_path(file))
        || path_in("RUSTUP_TOOLCHAIN").is_some_and(Path::is_absolute);
    if is_given_by_path {
        return None;
    }

    let home = match path_in("RUSTUP_HOME") {
        Some(home) => root.join(home),
        None => std::env::home_dir()?.join(".rustup"),
    };
    files.push(home.join("settings.toml"));
    files.push(home.join("toolchains"));
    for toolchain in entries(home.join("toolchains")) {
        files.extend(files_of_toolchain(&toolchain)?);
    }
    Some(files)
}

fn path_in(variable: &str) -> Option<&'static Path> {
    environment::inherited().get(OsStr::new(variable)).map(Path::new)
}

fn names_a_path(override_file: &Path) -> bool {
    fs::read_to_string(override_file).is_ok_and(|text| text.contains("path") || text.contains('/'))
}

/// What changes when the toolchain in `folder` is updated, or `None` if the folder holds none.
fn files_of_toolchain(folder: &Path) -> Option<Vec<PathBuf>> {
    let libraries = folder.join("lib/rustlib");
    if !libraries.is_dir() {
        return None;
    }
    let compiler = folder.join("bin").join(format!("rustc{EXE_SUFFIX}"));
    Some(vec![compiler, folder.join("lib"), libraries])
}
