//! Files that enter the workspace together or not at all.
//!
//! The new files are first written to a staging folder. Only renames follow: the files that are
//! replaced move out of the way, and the new ones move in. If a rename fails, the others are
//! undone.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Overwrite, is_taken};
use crate::cache::Cache;
use crate::compare::{Mode, Rules, compare};
use crate::files::{Root, create_new, open_plain};
use crate::message::{At, fault, path_text};
use crate::process::Cancel;
use crate::sys;

/// A list of changes to the user's files. Nothing is touched until [`Transaction::commit`].
#[derive(Default)]
pub struct Transaction {
    files: Vec<(PathBuf, Content)>,
    removals: Vec<PathBuf>,
}

/// What a new file is to hold.
pub enum Content {
    Bytes(Vec<u8>),
    /// The content of another file. If that file is executable, so is the copy.
    CopyOf(PathBuf),
    /// The whole content of an open file, wherever its cursor is.
    Open(File),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rename {
    from: PathBuf,
    to: PathBuf,
}

impl Transaction {
    /// Plans to write a file.
    pub fn add(&mut self, path: PathBuf, content: Content) {
        self.files.push((path, content));
    }

    /// Plans to write a file whose content is in memory.
    pub fn add_text(&mut self, path: PathBuf, text: impl Into<Vec<u8>>) {
        self.add(path, Content::Bytes(text.into()));
    }

    /// Plans to remove a file, if it exists. That counts as overwriting it.
    pub fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Makes all the changes, or none of them. A file that already has its new content is left as
    /// it is. `cancel` has an effect only until the first file has moved.
    pub fn commit(mut self, cache: &Cache, overwrite: Overwrite, cancel: &Cancel) -> Result<()> {
        self.files.retain(|(path, content)| !content.is_in(path));
        let displaced = self.displaced_files(overwrite)?;
        let mut staging = Staging { cache, folders: Vec::new() };
        let arrivals = self.stage_files(&mut staging, cancel)?;

        // All that is old goes first, so that there is never a new input with an old answer.
        let mut renames = Vec::new();
        for (number, path) in displaced.into_iter().enumerate() {
            let aside = staging.folder_for(path)?.join(format!("replaced-{number}"));
            renames.push(Rename { from: path.clone(), to: aside });
        }
        renames.extend(arrivals);
        rename_all(&renames, &staging)
    }

    /// The existing files that have to go. It is an error if one of them may not.
    fn displaced_files(&self, overwrite: Overwrite) -> Result<Vec<&PathBuf>> {
        let written = self.files.iter().map(|(path, _content)| path);
        let displaced: Vec<_> =
            written.chain(&self.removals).filter(|path| is_taken(path)).collect();
        for path in &displaced {
            // A folder is never replaced, not even with --force.
            if overwrite == Overwrite::No || path.is_dir() {
                let cause = format!("{} already exists, with other content", path_text(path));
                let help = "nothing was written; \
                    choose another name, or replace what differs with --force";
                return Err(fault(cause, help));
            }
        }
        Ok(displaced)
    }

    /// Writes the new files to the staging folders, and returns the renames that will put them in
    /// place. A new folder moves with all its files in one rename.
    fn stage_files(&self, staging: &mut Staging, cancel: &Cancel) -> Result<Vec<Rename>> {
        let mut renames = Vec::new();
        for (path, content) in &self.files {
            cancel.check()?;
            let outermost = outermost_new_part(path);
            let stage = staging.folder_for(outermost)?;
            let staged = |path| staged_path(&stage, staging.cache.root(), path);
            content
                .write(&staged(path))
                .with_context(|| format!("nothing was written: {}", path_text(path)))?;
            renames.push(Rename { from: staged(outermost), to: outermost.to_owned() });
        }
        renames.sort();
        renames.dedup();
        Ok(renames)
    }
}

/// Where a file waits within a staging folder. The result stays inside that folder even for a path
/// that is absolute and does not start at the root.
fn staged_path(stage: &Path, root: &Root, path: &Path) -> PathBuf {
    let mut staged = stage.to_owned();
    for part in root.relative(path).unwrap_or(path).components() {
        if let Component::Normal(name) = part {
            staged.push(name);
        }
    }
    staged
}

/// The outermost folder above a file that does not exist yet, or the file itself if they all do.
fn outermost_new_part(file: &Path) -> &Path {
    let is_new = |path: &&Path| !path.as_os_str().is_empty() && !is_taken(path);
    file.ancestors().take_while(is_new).last().unwrap_or(file)
}

/// Makes each rename in turn. If one fails, those before it are undone.
fn rename_all(renames: &[Rename], staging: &Staging) -> Result<()> {
    for (done, rename) in renames.iter().enumerate() {
        if let Err(error) = fs::rename(&rename.from, &rename.to) {
            for earlier in renames[..done].iter().rev() {
                let _ = fs::rename(&earlier.to, &earlier.from);
            }
            let users_file = if staging.holds(&rename.to) { &rename.from } else { &rename.to };
            return Err(error).at(users_file);
        }
    }
    Ok(())
}

/// The temporary folders of one commit. A rename cannot cross file systems, so each file system
/// that is written to has a folder of its own.
struct Staging<'a> {
    cache: &'a Cache,
    folders: Vec<StagingFolder>,
}

struct StagingFolder {
    file_system: u64,
    folder: TempDir,
}

impl Staging<'_> {
    fn holds(&self, path: &Path) -> bool {
        self.folders.iter().any(|stage| path.starts_with(stage.folder.path()))
    }

    /// A staging folder from which a file can be renamed to `path`. It is made on first use.
    fn folder_for(&mut self, path: &Path) -> Result<PathBuf> {
        let parent = path.parent().unwrap_or(path);
        let file_system = sys::file_system_of(parent).at(parent)?;
        if let Some(stage) = self.folders.iter().find(|stage| stage.file_system == file_system) {
            return Ok(stage.folder.path().to_owned());
        }
        // The cache is the better place, since what a killed process leaves there is cleared away.
        let scratch = self.cache.scratch_folder();
        let can_use_cache = sys::file_system_of(scratch).at(scratch)? == file_system;
        let place = if can_use_cache { scratch } else { parent };
        let folder = TempDir::new_in(place).at(place)?;
        let folder_path = folder.path().to_owned();
        self.folders.push(StagingFolder { file_system, folder });
        Ok(folder_path)
    }
}

impl Content {
    /// Whether the file at `path` has exactly this content.
    pub fn is_in(&self, path: &Path) -> bool {
        let Ok((existing, size)) = open_plain(path) else { return false };
        let Ok(new) = self.open() else { return false };
        let exact = Rules { mode: Mode::Exact, ..Rules::default() };
        compare(existing, new, &exact, size.0).is_ok_and(|comparison| comparison.is_equal())
    }

    fn open(&self) -> Result<Box<dyn Read + '_>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(bytes.as_slice())),
            Self::CopyOf(original) => {
                let (file, _size) = open_plain(original)?;
                Ok(Box::new(file))
            }
            Self::Open(file) => {
                let mut file: &File = file;
                file.rewind()?;
                Ok(Box::new(file))
            }
        }
    }

    /// Writes the content to a file that does not exist yet.
    fn write(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = create_new(path)?;
        io::copy(&mut self.open()?, &mut file)?;
        if let Self::CopyOf(original) = self
            && sys::is_executable(&original.metadata()?)
        {
            sys::make_executable(&file)?;
        }
        Ok(())
    }
}
