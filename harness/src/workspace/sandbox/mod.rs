//! Which files a program in the sandbox can read.
//!
//! This module decides, and `process/` enforces. A confined program must not read the user's
//! secrets, a case's answer, or another solution. A stranger may have made the workspace's links,
//! so every decision is about a *real* path: an absolute one with all links resolved.

mod public;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Error, Result};

use super::{index, layout};
use crate::case::Case;
use crate::files::{CACHE, Listing, PROBLEMS, Root, SOLUTIONS, entries, has_non_data_extension};
use crate::message::{fault_at, path_text};
use crate::process::Access;
use crate::source::Source;
use crate::sys;

const HEADER_EXTENSIONS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc"];

/// Decides what the confined programs of one workspace may reach. The paths that it gives are real.
pub struct Sandbox {
    root: Root,
    /// The real path of the user's home folder.
    home: OnceLock<Option<PathBuf>>,
    /// What every program may read: the system and the toolchains.
    public: OnceLock<Vec<PathBuf>>,
}

impl Sandbox {
    pub fn new(root: &Root) -> Self {
        Self { root: root.clone(), home: OnceLock::new(), public: OnceLock::new() }
    }

    /// Access to the given paths, and to what every program may read and write.
    pub fn access(&self, readable: Vec<PathBuf>, mut writable: Vec<PathBuf>) -> Access {
        let public = self.public.get_or_init(|| self.find_public_paths());
        writable.push(sys::EMPTY_FILE.into());
        Access {
            readable: public.iter().cloned().chain(readable).map(Into::into).collect(),
            writable: writable.into_iter().map(Into::into).collect(),
            listable: Vec::new(),
        }
    }

    /// The parts of the workspace that a compiler may read: the source, the headers and shared code
    /// in the folders above it, and what the compiler's command names. No case is among those, and
    /// no other solution.
    pub fn for_compiling<'a>(
        &self,
        source: &Source,
        named: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<PathBuf> {
        let mut readable: Vec<_> =
            source.all_files().filter_map(|file| file.canonicalize().ok()).collect();
        for folder in self.root.ancestors(&source.path).skip(1) {
            readable.extend(self.libraries_in(folder));
        }
        for path in named {
            let Some(real) = self.visible_path(path) else { continue };
            if real.is_dir() {
                readable.extend(self.headers_below(&real));
            } else if self.command_may_name(source, &real) {
                readable.push(real);
            }
        }
        readable.extend(self.shared_code());
        readable
    }

    /// The headers and the shared code that stand directly in a folder of the workspace.
    fn libraries_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = self.visible_entries(&self.root.absolute().join(folder));
        paths.retain(|real| is_header(real) || self.is_shared_code(real));
        paths
    }

    fn headers_below(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = Listing::of(folder, |_| false).unwrap_or_default();
        let visible = listing.files.iter().filter_map(|file| self.visible_path(&file.path));
        visible.filter(|real| is_header(real)).collect()
    }

    /// What stands in the root beside the problems and the solutions, and may be needed for a
    /// build: folders, and the files of Cargo and rustup.
    pub fn shared_code(&self) -> Vec<PathBuf> {
        let is_toolchain_file = |path: &Path| {
            path.file_prefix().is_some_and(|name| name == "rust-toolchain" || name == "Cargo")
        };
        let mut paths = self.visible_entries(self.root.absolute());
        paths
            .retain(|real| self.is_shared_code(real) && (real.is_dir() || is_toolchain_file(real)));
        paths
    }

    /// Refuses a source with a file that is a link to something which the program may not read. The
    /// harness reads a source on the program's behalf, so such a link could hand it a secret.
    pub fn check_source(&self, source: &Source) -> Result<()> {
        for file in source.all_files() {
            if !file.exists() || self.is_prepared_submission(file) {
                continue;
            }
            let real = self.visible_path(file).ok_or_else(|| leads_out(file, "the workspace"))?;
            let is_linked = real != self.real_path_if_unlinked(file);
            if !is_linked {
                continue;
            }
            let is_solution = self.root.is_loose() || file.starts_with(self.root.solutions());
            if self.is_case(&real) || (is_solution && !self.is_shared_code(&real)) {
                let cause = "the sandbox refuses a link to a case or to another program";
                return Err(fault_at(file, cause, "put a copy in its place"));
            }
        }
        Ok(())
    }

    /// Whether the harness itself wrote this file into the cache, as it does one for an online judge.
    fn is_prepared_submission(&self, file: &Path) -> bool {
        let submissions = match self.root.user_cache() {
            Some(_) => self.root.submissions().canonicalize().unwrap_or(self.root.submissions()),
            None => self.real_path_if_unlinked(&self.root.submissions()),
        };
        file.canonicalize().is_ok_and(|real| real.starts_with(submissions))
    }

    /// Refuses a case with a file that a link leads out of `problems/`. Anywhere else, the file
    /// could be a secret, or could be where programs are allowed to read it.
    pub fn check_cases(&self, cases: &[Case]) -> Result<()> {
        let mut checked_folders = HashSet::new();
        let mut check = |file: &Path| {
            // Resolving a path is slow, and a file that is no link is wherever its folder is.
            let is_in_new_folder = checked_folders.insert(file.parent().map(Path::to_owned));
            if is_in_new_folder || file.is_symlink() { self.check_case_file(file) } else { Ok(()) }
        };
        for case in cases {
            let further_files = match &case.options.files {
                Some(folder) => Listing::of(folder, |_| false)?.files,
                None => Vec::new(),
            };
            if let Some(answer) = &case.answer {
                check(answer)?;
            }
            check(&case.input)?;
            for file in &further_files {
                check(&file.path)?;
            }
        }
        Ok(())
    }

    /// Checks where a case's file really is, and where its folder really is.
    fn check_case_file(&self, file: &Path) -> Result<()> {
        let is_elsewhere = |path: &Path| path.exists() && !self.may_hold_cases(path);
        if is_elsewhere(file) || file.parent().is_some_and(is_elsewhere) {
            let place = if self.root.is_loose() { "this folder" } else { "problems/" };
            return Err(leads_out(file, place));
        }
        Ok(())
    }

    fn may_hold_cases(&self, path: &Path) -> bool {
        // A problem's archive is unpacked into the cache, and so are CPH's cases.
        if let Ok(cache) = self.root.cache().canonicalize()
            && self.root.is_in_cache(path)
        {
            return path.canonicalize().is_ok_and(|real| real.starts_with(cache));
        }
        self.visible_path(path).is_some_and(|real| real.starts_with(self.real_top_of_cases()))
    }

    /// The real path of the folder below which the cases are.
    fn real_top_of_cases(&self) -> PathBuf {
        let real = self.root.real();
        if self.root.is_loose() { real.to_owned() } else { real.join(PROBLEMS) }
    }

    /// Resolves a path. Returns `None` if it leads out of the workspace, or to a part of it that
    /// may be private.
    fn visible_path(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let from_root = real.strip_prefix(self.root.real()).ok()?;
        if from_root.iter().any(|part| part.to_string_lossy().starts_with('.')) {
            return None;
        }
        // If the workspace is or holds the home folder, all but these two folders may be private.
        let holds_home = self.home().is_some_and(|home| home.starts_with(self.root.real()));
        let is_in_workspace = from_root.starts_with(PROBLEMS) || from_root.starts_with(SOLUTIONS);
        if holds_home && !is_in_workspace && !self.root.is_loose() {
            return None;
        }
        Some(real)
    }

    /// The [visible paths](Self::visible_path) of what stands directly in a folder.
    fn visible_entries(&self, folder: &Path) -> Vec<PathBuf> {
        entries(folder).iter().filter_map(|path| self.visible_path(path)).collect()
    }

    /// The real path that a path into the workspace would have if none of its parts were a link.
    fn real_path_if_unlinked(&self, path: &Path) -> PathBuf {
        self.root.real().join(self.root.relative(path).unwrap_or(path))
    }

    /// Whether the command that compiles a source may name this file. It may name shared files, and
    /// any file but a case in the source's own problem or directly in a folder above that.
    fn command_may_name(&self, source: &Source, real: &Path) -> bool {
        let Ok(from_root) = real.strip_prefix(self.root.real()) else { return false };
        if self.root.is_loose() {
            self.is_shared_code(real) || is_header(real)
        } else if from_root.starts_with(PROBLEMS) {
            let own_folder = self.problem_folder_of(source);
            let is_own = from_root.starts_with(&own_folder);
            let is_above = from_root.parent().is_some_and(|folder| own_folder.starts_with(folder));
            (is_own || is_above) && !self.is_case(real)
        } else if from_root.starts_with(SOLUTIONS) {
            self.is_shared_code(real)
        } else {
            true
        }
    }

    /// The folder of the problem that a source belongs to, as a path from the root.
    fn problem_folder_of(&self, source: &Source) -> PathBuf {
        let mut solution_name = source.path.strip_prefix(self.root.solutions()).ok();
        // A file that is prepared for submitting is in a folder that is named after its solution.
        if let Ok(prepared) = source.path.strip_prefix(self.root.submissions()) {
            solution_name = prepared.parent();
        }
        match solution_name {
            Some(name) => {
                let name = name.with_extension("");
                let name = name.to_string_lossy();
                Path::new(PROBLEMS).join(index::id_without_tags(&self.root, &name))
            }
            // Any other source is one of the problem's own programs.
            None => self.root.relative(source.folder()).unwrap_or(source.folder()).to_owned(),
        }
    }

    fn is_case(&self, real: &Path) -> bool {
        let Ok(name) = real.strip_prefix(self.real_top_of_cases()) else { return false };
        !is_header(real) && layout::looks_like_case(&path_text(name))
    }

    /// Whether any program may use this part of the workspace. Under `solutions/` and among
    /// loose files, that is whatever has a `_` at the start of a name.
    /// Beside `problems/` and `solutions/`, it is everything but
    /// documents, archives and the like.
    fn is_shared_code(&self, real: &Path) -> bool {
        let Ok(from_root) = real.strip_prefix(self.root.real()) else { return false };
        let mut parts = from_root.iter().map(OsStr::to_string_lossy);
        if self.root.is_loose() {
            return parts.any(|part| part.starts_with('_'));
        }
        match parts.next().as_deref() {
            None | Some(PROBLEMS | CACHE) => false,
            Some(SOLUTIONS) => parts.any(|part| part.starts_with('_')),
            Some(_) => {
                real.is_dir()
                    || !has_non_data_extension(&real.to_string_lossy())
                    || real.extension().is_some_and(|extension| extension == "toml")
            }
        }
    }

    fn home(&self) -> Option<&Path> {
        self.home.get_or_init(|| std::env::home_dir()?.canonicalize().ok()).as_deref()
    }
}

/// The error for a link that leads out of the place where its file has to be.
fn leads_out(file: &Path, place: &str) -> Error {
    let cause = format!("the sandbox refuses a link that leads out of {place}");
    fault_at(file, cause, "put a copy in its place")
}

fn is_header(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    HEADER_EXTENSIONS.iter().any(|known| extension == *known) && path.is_file()
}
