//! Which files a program in the sandbox can read.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Error, Result};

use super::{index, layout, path_text};
use crate::case::Case;
use crate::files::{CACHE, Listing, PROBLEMS, Root, SOLUTIONS, entries, has_other_extension};
use crate::message::fault_at;
use crate::process::{Access, environment};
use crate::source::Source;
use crate::sys;

/// In the home folder: where version managers keep toolchains, and nothing secret.
const TOOLCHAIN_FOLDERS: &str = ".rustup .pyenv .sdkman/candidates .asdf .rbenv .ghcup .opam .local/share/mise .local/share/uv/python .local/lib";
const TOOLCHAIN_VARIABLES: &str = "RUSTUP_HOME PYENV_ROOT JAVA_HOME GOROOT DOTNET_ROOT LD_LIBRARY_PATH LIBRARY_PATH \
    CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH PYTHONPATH CLASSPATH NODE_PATH";
/// Beside a `bin` folder.
const TOOLCHAIN_PARTS: [&str; 6] = ["lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
const HEADER_EXTENSIONS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tcc"];

/// Decides what the confined programs of one workspace may reach. The paths that it gives have no
/// links in them.
pub struct Sandbox {
    root: Root,
    /// The user's home folder, without links.
    home: OnceLock<Option<PathBuf>>,
    /// What every program may read.
    public: OnceLock<Vec<PathBuf>>,
}

impl Sandbox {
    pub fn new(root: &Root) -> Self {
        Self { root: root.clone(), home: OnceLock::new(), public: OnceLock::new() }
    }

    /// The system and the toolchains. They follow from the user's environment alone, since a
    /// stranger may have written the settings.
    fn find_public(&self) -> Vec<PathBuf> {
        let system = sys::SHARED_WITH_SANDBOX
            .split_whitespace()
            .flat_map(|pattern| glob::glob(pattern).into_iter().flatten().flatten());
        let managed = self.home().into_iter().flat_map(|home| {
            TOOLCHAIN_FOLDERS.split_whitespace().map(move |folder| home.join(folder))
        });
        let stated = TOOLCHAIN_VARIABLES.split_whitespace().flat_map(environment::paths_in);
        let on_path = environment::paths_in("PATH")
            .into_iter()
            .filter(|folder| folder.is_absolute())
            .flat_map(|folder| self.toolchains_in(folder));
        let mut found = BTreeSet::new();
        for path in
            system.chain(managed).chain(stated).chain(on_path).filter(|path| path.is_absolute())
        {
            self.add_public_parts(&path, &mut found);
        }
        let mut outermost: Vec<_> = found.into_iter().collect();
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        outermost
    }

    /// The real path that a path into the workspace would have if none of its parts were a link.
    fn without_links(&self, path: &Path) -> PathBuf {
        self.root.real().join(self.root.relative(path).unwrap_or(path))
    }

    /// With what every program may read.
    pub fn access(&self, readable: Vec<PathBuf>, writable: Vec<PathBuf>) -> Access {
        Access {
            readable: self
                .public
                .get_or_init(|| self.find_public())
                .iter()
                .cloned()
                .chain(readable)
                .map(Into::into)
                .collect(),
            writable: writable
                .into_iter()
                .chain([sys::EMPTY_FILE.into()])
                .map(Into::into)
                .collect(),
            listable: Vec::new(),
        }
    }

    /// What of the workspace a compiler may read: the source, shared code, and what its command names.
    /// No case is among that, and no other solution.
    pub fn for_compiling<'a>(
        &self,
        source: &Source,
        named: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<PathBuf> {
        let own = source.all_files().filter_map(|file| file.canonicalize().ok());
        let beside = self
            .root
            .ancestors(&source.path)
            .skip(1)
            .flat_map(|folder| entries(self.root.absolute().join(folder)));
        let is_library = |path: &PathBuf| is_header(path) || self.is_shared_code(path);
        let mut found: Vec<_> =
            beside.filter_map(|path| self.inside(&path)).filter(is_library).collect();
        for path in named.into_iter().filter_map(|path| self.inside(path)) {
            if path.is_dir() {
                let files =
                    Listing::of(&path, |_| false).map(|listing| listing.files).unwrap_or_default();
                found.extend(
                    files
                        .iter()
                        .filter_map(|file| self.inside(&file.path))
                        .filter(|file| is_header(file)),
                );
            } else if self.may_be_named(source, &path) {
                found.push(path);
            }
        }
        own.chain(found).chain(self.shared_code()).collect()
    }

    /// What stands in the root beside the problems and the solutions: folders, and a toolchain's files.
    pub fn shared_code(&self) -> Vec<PathBuf> {
        let is_wanted = |path: &PathBuf| {
            path.is_dir()
                || path
                    .file_prefix()
                    .is_some_and(|name| name == "rust-toolchain" || name == "Cargo")
        };
        entries(self.root.absolute())
            .iter()
            .filter_map(|path| self.inside(path))
            .filter(|path| self.is_shared_code(path) && is_wanted(path))
            .collect()
    }

    /// The harness reads a source on the program's behalf, so a link could hand it a secret.
    pub fn check_source(&self, source: &Source) -> Result<()> {
        let is_ours = |file: &Path| {
            file.canonicalize()
                .is_ok_and(|real| real.starts_with(self.without_links(&self.root.submissions())))
        };
        for file in source.all_files().filter(|file| file.exists() && !is_ours(file)) {
            let real = self.inside(file).ok_or_else(|| refusal(file, "the workspace"))?;
            let is_others = real != self.without_links(file)
                && (self.is_case(&real)
                    || file.starts_with(self.root.solutions()) && !self.is_shared_code(&real));
            if is_others {
                return Err(fault_at(
                    file,
                    "the sandbox refuses a link to a case or to another program",
                    "put a copy in its place",
                ));
            }
        }
        Ok(())
    }

    /// Elsewhere, a case could be a secret, or be where programs can read it.
    pub fn check_cases(&self, cases: &[Case]) -> Result<()> {
        // A problem's archive is unpacked into the cache.
        let homes = [PROBLEMS, CACHE].map(|name| self.root.real().join(name));
        let is_inside = |path: &Path| {
            self.inside(path).is_some_and(|real| homes.iter().any(|home| real.starts_with(home)))
        };
        let mut folders = HashSet::new();
        for case in cases {
            let extra = case
                .options
                .files
                .iter()
                .map(|folder| Listing::of(folder, |_| false))
                .collect::<Result<Vec<_>>>()?;
            let extra = extra.iter().flat_map(|listing| &listing.files).map(|file| &file.path);
            for file in case.answer.iter().chain([&case.input]).chain(extra) {
                // Resolving a path is slow, and a plain file is where its folder is.
                let must_resolve =
                    folders.insert(file.parent().map(Path::to_owned)) || file.is_symlink();
                let resolved = [file.as_path()].into_iter().chain(file.parent());
                if must_resolve
                    && resolved.filter(|path| path.exists()).any(|path| !is_inside(path))
                {
                    return Err(refusal(file, &format!("{PROBLEMS}/")));
                }
            }
        }
        Ok(())
    }

    /// Its real path, if that is in the workspace and not hidden.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let within = real.strip_prefix(self.root.real()).ok()?;
        let is_hidden = within.iter().any(|part| part.to_string_lossy().starts_with('.'));
        // In a workspace that is the home folder, anything else may be private.
        let is_private = self.home().is_some_and(|home| home.starts_with(self.root.real()))
            && !within.starts_with(PROBLEMS)
            && !within.starts_with(SOLUTIONS);
        (!is_hidden && !is_private).then_some(real)
    }

    /// A command can name shared files, and those of its own problem that are not cases.
    fn may_be_named(&self, source: &Source, real: &Path) -> bool {
        let Ok(within) = real.strip_prefix(self.root.real()) else { return false };
        let submitted =
            source.path.strip_prefix(self.root.submissions()).ok().and_then(Path::parent);
        let home = match source.path.strip_prefix(self.root.solutions()).ok().or(submitted) {
            Some(name) => Path::new(PROBLEMS)
                .join(index::id_in(&self.root, &name.with_extension("").to_string_lossy())),
            None => self.root.relative(source.folder()).unwrap_or(source.folder()).to_owned(),
        };
        let is_own = within.starts_with(&home)
            || within.parent().is_some_and(|folder| home.starts_with(folder));
        if within.starts_with(PROBLEMS) {
            is_own && !self.is_case(real)
        } else {
            !within.starts_with(SOLUTIONS) || self.is_shared_code(real)
        }
    }

    fn is_case(&self, real: &Path) -> bool {
        real.strip_prefix(self.root.real().join(PROBLEMS))
            .is_ok_and(|name| !is_header(real) && layout::looks_like_case(&path_text(name)))
    }

    fn is_shared_code(&self, real: &Path) -> bool {
        let mut parts =
            real.strip_prefix(self.root.real()).into_iter().flatten().map(OsStr::to_string_lossy);
        match parts.next().as_deref() {
            None | Some(PROBLEMS | CACHE) => false,
            Some(SOLUTIONS) => parts.any(|part| part.starts_with('_')),
            Some(_) => {
                real.is_dir()
                    || !has_other_extension(&real.to_string_lossy())
                    || real.extension().is_some_and(|extension| extension == "toml")
            }
        }
    }

    /// A folder of `PATH`, and the installations that it or the links in it belong to.
    fn toolchains_in(&self, folder: PathBuf) -> Vec<PathBuf> {
        // The system's own hold thousands of links, to places that are shared anyway.
        let is_the_systems = ["bin", "sbin"].iter().any(|name| folder.ends_with(name))
            && folder.components().count() <= 3
            && self.home().is_none_or(|home| !folder.starts_with(home));
        let may_follow_links = !is_the_systems && !folder.starts_with(self.root.real());
        let links = may_follow_links
            .then(|| entries(&folder))
            .into_iter()
            .flatten()
            .filter(|path| path.is_symlink());
        let targets = links.filter_map(|link| link.canonicalize().ok());
        let mut found = vec![folder.clone()];
        for program in targets.chain([folder.join("any")]) {
            let prefix =
                program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
            found.extend(
                prefix.into_iter().flat_map(|prefix| TOOLCHAIN_PARTS.map(|part| prefix.join(part))),
            );
            found.push(program);
        }
        found
    }

    /// All of a path but the workspace and the home folder, should it hold them.
    fn add_public_parts(&self, path: &Path, found: &mut BTreeSet<PathBuf>) {
        let Ok(real) = path.canonicalize() else { return };
        let private = [Some(self.root.real()), self.home()];
        if private.iter().flatten().any(|private| private.starts_with(&real)) {
            if !private.contains(&Some(real.as_path())) {
                entries(&real)
                    .iter()
                    .filter(|inner| !inner.is_symlink())
                    .for_each(|inner| self.add_public_parts(inner, found));
            }
        } else if real.starts_with(self.root.real()) {
            found.extend(self.is_shared_code(&real).then_some(real));
        } else if !path.starts_with(self.root.real()) {
            found.insert(real);
        }
    }

    fn home(&self) -> Option<&Path> {
        self.home.get_or_init(|| std::env::home_dir()?.canonicalize().ok()).as_deref()
    }
}

fn refusal(file: &Path, place: &str) -> Error {
    fault_at(
        file,
        format!("the sandbox refuses a link that leads out of {place}"),
        "put a copy in its place",
    )
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|own| HEADER_EXTENSIONS.iter().any(|known| own == *known))
        && path.is_file()
}
