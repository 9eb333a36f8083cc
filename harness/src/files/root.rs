//! Where a workspace is, and how far its files are trusted.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::text::read_document;
use super::user_folders;
use crate::message::{At, fault_at};

/// The folder of a workspace that holds its problems.
pub const PROBLEMS: &str = "problems";
/// The folder of a workspace that holds its solutions.
pub const SOLUTIONS: &str = "solutions";
/// The folder of a workspace that holds its cache.
pub const CACHE: &str = ".judge";
/// The folder of the cache that holds the files which are sent to online judges.
const SUBMISSIONS: &str = "submit";

/// Whether the user has asked for the sandbox, whatever the workspace's settings say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SandboxPolicy {
    /// A program is confined if its problem's settings ask for that.
    #[default]
    FollowSettings,
    /// The workspace is a stranger's. Every program is confined, and no settings are read through
    /// a link that leads out of the workspace.
    Always,
}

/// The top folder of a workspace, or the folder from which some loose files are named.
///
/// Every path into the workspace is made by [`Root::join`], so one process can work on several
/// workspaces at once. Such a path opens the file, and is also how messages and compilers name it.
/// It is relative if the root is the process's own folder, and absolute otherwise.
#[derive(Clone, Debug)]
pub struct Root(Arc<Spellings>);

/// The ways to spell the root's path, and its policy. Clones of a [`Root`] share these.
#[derive(Clone, Debug)]
struct Spellings {
    /// What paths into the workspace start with: either nothing, or the same as `absolute`.
    prefix: PathBuf,
    absolute: PathBuf,
    /// The absolute path with every link resolved.
    real: PathBuf,
    policy: SandboxPolicy,
    /// The absolute path of the cache, if the files are loose. Nothing is written beside those.
    loose_cache: Option<PathBuf>,
}

impl Root {
    /// Makes the root of a workspace at any folder. Paths into it are absolute.
    pub fn at(folder: &Path, policy: SandboxPolicy) -> io::Result<Self> {
        let absolute = std::path::absolute(folder)?;
        let real = absolute.canonicalize()?;
        let prefix = absolute.clone();
        Ok(Self(Arc::new(Spellings { prefix, absolute, real, policy, loose_cache: None })))
    }

    /// Makes the root for loose files in and below a folder. Its cache is in the user's cache folder.
    pub fn of_loose_files(folder: &Path, policy: SandboxPolicy) -> Result<Self> {
        let root = Self::at(folder, policy).at(folder)?;
        let hash = blake3::hash(root.real().as_os_str().as_encoded_bytes());
        let loose_cache = Some(user_folders::cache()?.join(&hash.to_hex()[..12]));
        Ok(Self(Arc::new(Spellings { loose_cache, ..Spellings::clone(&root.0) })))
    }

    /// Whether the files are in no workspace.
    pub fn is_loose(&self) -> bool {
        self.0.loose_cache.is_some()
    }

    /// Makes this root the process's own folder, so that paths into it are as short as the user
    /// would type them. A process can do that for only one workspace.
    pub fn enter(self) -> io::Result<Self> {
        std::env::set_current_dir(self.absolute())?;
        Ok(Self(Arc::new(Spellings { prefix: PathBuf::new(), ..Spellings::clone(&self.0) })))
    }

    /// Makes relative paths lead into the folder that is at the root's path now. A sync tool or
    /// `git` may have put a new folder in place of the one that was entered.
    pub fn follow_replacement(&self) {
        if self.is_entered() {
            let _ = std::env::set_current_dir(self.absolute());
        }
    }

    fn is_entered(&self) -> bool {
        self.0.prefix.as_os_str().is_empty()
    }

    /// Returns the path of a file that is given from the root. An absolute path stays as it is.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.prefix.join(path)
    }

    /// Returns what the paths into the workspace start with. It is empty if the root was entered.
    pub fn path(&self) -> &Path {
        &self.0.prefix
    }

    /// Undoes [`Root::join`]. Returns `None` for a path that does not start at this root.
    pub fn relative<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let rest = path.strip_prefix(&self.0.prefix).ok()?;
        rest.is_relative().then_some(rest)
    }

    /// Lists a path and the folders above it, up to and including the root.
    pub fn ancestors<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors().take_while(|above| above.starts_with(&self.0.prefix))
    }

    /// Returns the root's absolute path, which may lead through links.
    pub fn absolute(&self) -> &Path {
        &self.0.absolute
    }

    /// Returns the root's absolute path with every link resolved.
    pub fn real(&self) -> &Path {
        &self.0.real
    }

    /// Returns whether the user has asked for the sandbox in this workspace.
    pub fn policy(&self) -> SandboxPolicy {
        self.0.policy
    }

    /// Returns the path of the [`PROBLEMS`] folder.
    pub fn problems(&self) -> PathBuf {
        self.join(PROBLEMS)
    }

    /// Returns the path of the [`SOLUTIONS`] folder.
    pub fn solutions(&self) -> PathBuf {
        self.join(SOLUTIONS)
    }

    /// Returns the path of the cache.
    pub fn cache(&self) -> PathBuf {
        self.join(self.cache_from_root())
    }

    /// Returns the path of the cache for a program that runs in the root, as a compiler does.
    pub fn cache_from_root(&self) -> &Path {
        self.0.loose_cache.as_deref().unwrap_or(Path::new(CACHE))
    }

    /// Returns the user's cache folder, if this root's cache is one of those in it.
    pub fn user_cache(&self) -> Option<&Path> {
        self.0.loose_cache.as_deref()?.parent()
    }

    /// Whether a path, which may be absolute, is in the cache or in the user's cache folder around it.
    pub fn is_in_cache(&self, path: &Path) -> bool {
        match self.user_cache() {
            Some(folder) => path.starts_with(folder),
            None => path.strip_prefix(self.absolute()).unwrap_or(path).starts_with(CACHE),
        }
    }

    /// Returns the folder where solutions are made into the files that online judges get.
    pub fn submissions(&self) -> PathBuf {
        self.cache().join(SUBMISSIONS)
    }

    /// Reads a settings file or the like. A stranger's workspace could link to a secret of the
    /// user's, which an error message would then quote, so there such a link is refused.
    pub fn read_document(&self, path: &Path) -> Result<String> {
        if self.policy() == SandboxPolicy::Always && self.leads_out(path) {
            return Err(fault_at(
                path,
                "the sandbox refuses a link that leads out of the workspace",
                "put a copy in its place",
            ));
        }
        read_document(path)
    }

    /// Returns true if a path that starts in the workspace is a link to somewhere else.
    fn leads_out(&self, path: &Path) -> bool {
        self.relative(path).is_some()
            && path.canonicalize().is_ok_and(|real| !real.starts_with(self.real()))
    }
}
