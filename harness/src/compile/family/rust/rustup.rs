//! The files that decide which compiler `rustc` is. While they stay the same, so does its version.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::files::{Root, entries};
use crate::process::environment;
use crate::sys;

/// `None` if it is neither rustup's proxy nor a compiler itself.
pub fn deciding_files(root: &Root, rustc: &Path) -> Option<Vec<PathBuf>> {
    let real = rustc.canonicalize().ok()?;
    let rustup = real.with_file_name(format!("rustup{EXE_SUFFIX}"));
    if !sys::is_same_file(&File::open(&real).ok()?, &rustup) {
        return files_of_toolchain(real.parent()?.parent()?).filter(|files| files.contains(&real));
    }
    let variable = |name: &str| environment::inherited().get(OsStr::new(name)).map(PathBuf::from);
    let home = variable("RUSTUP_HOME")
        .map(|home| root.join(home))
        .or_else(|| Some(std::env::home_dir()?.join(".rustup")))?;
    let pins = root
        .absolute()
        .ancestors()
        .flat_map(|folder| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
    let mut files: Vec<_> = pins.collect();
    // A toolchain that is given by its path can be anywhere.
    let names_path =
        |pin| fs::read_to_string(pin).is_ok_and(|text| text.contains("path") || text.contains('/'));
    if files.iter().any(names_path)
        || variable("RUSTUP_TOOLCHAIN").is_some_and(|name| name.is_absolute())
    {
        return None;
    }
    files.extend([home.join("settings.toml"), home.join("toolchains")]);
    for toolchain in entries(home.join("toolchains")) {
        files.extend(files_of_toolchain(&toolchain)?);
    }
    Some(files)
}

fn files_of_toolchain(folder: &Path) -> Option<Vec<PathBuf>> {
    let libraries = folder.join("lib/rustlib");
    let compiler = folder.join("bin").join(format!("rustc{EXE_SUFFIX}"));
    libraries.is_dir().then(|| vec![compiler, folder.join("lib"), libraries])
}
