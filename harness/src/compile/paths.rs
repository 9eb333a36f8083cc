//! Translates between the harness's paths and a compiler's.
//!
//! A compiler runs in the workspace's root, so a relative path in its command, its environment or
//! its output starts there. The harness may be in any folder. It therefore passes each such path
//! through [`Root::join`] before it opens, stamps or stores it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::files::Root;
use crate::process::environment;
use crate::sys;

/// The shortest way to name a path to a compiler. It undoes [`Root::join`].
pub fn from_root<'a>(root: &Root, path: &'a Path) -> &'a Path {
    root.relative(path).unwrap_or(path)
}

/// The files or folders that a compiler finds through a variable such as `CPATH`.
pub fn in_variable(root: &Root, name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    environment::paths_in(name).into_iter().map(|path| root.join(path)).collect()
}

/// The paths that match a pattern such as `lib/*.h`. A relative pattern starts from `base`, whose
/// own name is taken literally.
pub fn matching(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let base = PathBuf::from(glob::Pattern::escape(&base.to_string_lossy()));
    match glob::glob(&base.join(pattern).to_string_lossy()) {
        Ok(matches) => matches.flatten().collect(),
        Err(_) => Vec::new(),
    }
}

/// Whether a file belongs to the system or to the cache, and so is not edited by the user.
///
/// The system's headers go with the compiler's version, and are too many to check on each run.
pub fn is_system_or_cache(root: &Root, file: &Path) -> bool {
    root.is_in_cache(file) || (root.relative(file).is_none() && sys::is_system_file(file))
}

/// Whether a path is [the system's or the cache's](is_system_or_cache), or is not stored anywhere,
/// as `/dev/stdin` is not.
pub fn is_the_machines(root: &Root, path: &Path) -> bool {
    let spelled = from_root(root, path);
    is_system_or_cache(root, path)
        || sys::VIRTUAL_FOLDERS.iter().any(|folder| spelled.starts_with(folder))
}
