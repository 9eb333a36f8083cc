//! What every confined program may read: the system's files and the toolchains.
//!
//! These paths follow from the user's environment alone, and never from settings, which a stranger
//! may have written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Sandbox;
use crate::files::entries;
use crate::process::environment;
use crate::sys;

/// Folders within the home folder where version managers keep toolchains, and nothing secret.
const TOOLCHAIN_FOLDERS: [&str; 10] = [
    ".rustup",
    ".pyenv",
    ".sdkman/candidates",
    ".asdf",
    ".rbenv",
    ".ghcup",
    ".opam",
    ".local/share/mise",
    ".local/share/uv/python",
    ".local/lib",
];
/// Environment variables that name toolchains or their libraries.
const TOOLCHAIN_VARIABLES: [&str; 13] = [
    "RUSTUP_HOME",
    "PYENV_ROOT",
    "JAVA_HOME",
    "GOROOT",
    "DOTNET_ROOT",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "PYTHONPATH",
    "CLASSPATH",
    "NODE_PATH",
];
/// What an installed toolchain has beside its `bin` folder.
const TOOLCHAIN_PARTS: [&str; 6] = ["lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];

impl Sandbox {
    /// The real paths that every program may read. None of them lies within another.
    pub(super) fn find_public_paths(&self) -> Vec<PathBuf> {
        let mut public = BTreeSet::new();
        for path in self.system_and_toolchain_paths() {
            if path.is_absolute() {
                self.add_public_parts(&path, &mut public);
            }
        }
        // The set is sorted, so a path comes directly before those within it.
        let mut outermost: Vec<_> = public.into_iter().collect();
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        outermost
    }

    /// The paths that programs may need. They need not exist, and may hold private folders.
    fn system_and_toolchain_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for pattern in sys::SHARED_WITH_SANDBOX.split_whitespace() {
            if let Ok(matches) = glob::glob(pattern) {
                paths.extend(matches.filter_map(Result::ok));
            }
        }
        if let Some(home) = self.home() {
            paths.extend(TOOLCHAIN_FOLDERS.map(|folder| home.join(folder)));
        }
        for variable in TOOLCHAIN_VARIABLES {
            paths.extend(environment::paths_in(variable));
        }
        for folder in environment::paths_in("PATH") {
            if folder.is_absolute() {
                paths.extend(self.toolchains_in(&folder));
            }
        }
        paths
    }

    /// A folder of `PATH`, and the installations that it and the links in it belong to.
    fn toolchains_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut found = vec![folder.to_owned()];
        found.extend(parts_beside_bin(folder));
        // The system's own folders hold thousands of links, to places that are public anyway. Links
        // in the workspace may be a stranger's.
        if self.is_system_bin(folder) || folder.starts_with(self.root.real()) {
            return found;
        }
        for path in entries(folder) {
            if path.is_symlink()
                && let Ok(program) = path.canonicalize()
            {
                if let Some(program_folder) = program.parent() {
                    found.extend(parts_beside_bin(program_folder));
                }
                found.push(program);
            }
        }
        found
    }

    /// Whether a folder is one of the system's folders for programs, going by its name and depth.
    fn is_system_bin(&self, folder: &Path) -> bool {
        let is_bin = folder.ends_with("bin") || folder.ends_with("sbin");
        let is_in_home = self.home().is_some_and(|home| folder.starts_with(home));
        is_bin && folder.components().count() <= 3 && !is_in_home
    }

    /// Adds a path to the public ones, but leaves out the home folder and the workspace.
    fn add_public_parts(&self, path: &Path, public: &mut BTreeSet<PathBuf>) {
        let Ok(real) = path.canonicalize() else { return };
        let workspace = self.root.real();
        if real == workspace || self.home() == Some(&real) {
            return;
        }
        let holds_home = self.home().is_some_and(|home| home.starts_with(&real));
        if holds_home || workspace.starts_with(&real) {
            // Only the rest of this folder is public, so each thing in it is looked at by itself.
            for inner in entries(&real) {
                if !inner.is_symlink() {
                    self.add_public_parts(&inner, public);
                }
            }
        } else if real.starts_with(workspace) {
            if self.is_shared_code(&real) {
                public.insert(real);
            }
        } else if !path.starts_with(workspace) {
            // A link from the workspace to somewhere else does not make that place public.
            public.insert(real);
        }
    }
}

/// The rest of the toolchain that a folder belongs to, if that folder is called `bin`.
fn parts_beside_bin(folder: &Path) -> Vec<PathBuf> {
    match folder.parent() {
        Some(prefix) if folder.ends_with("bin") => {
            TOOLCHAIN_PARTS.iter().map(|part| prefix.join(part)).collect()
        }
        _ => Vec::new(),
    }
}
