//! Files that enter the workspace together or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Overwrite;
use super::is_taken;
use crate::cache::Cache;
use crate::compare::{Mode, Rules, compare};
use crate::files::{create_new, open_plain};
use crate::message::{At, fault, path_text};
use crate::process::Cancel;
use crate::sys;

#[derive(Default)]
pub struct Transaction {
    files: Vec<(PathBuf, Content)>,
    /// Files that must go when those come.
    removals: Vec<PathBuf>,
}

pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
    Open(File),
}

impl Transaction {
    pub fn add(&mut self, path: PathBuf, content: Content) {
        self.files.push((path, content));
    }

    pub fn add_text(&mut self, path: PathBuf, text: impl Into<Vec<u8>>) {
        self.add(path, Content::Bytes(text.into()));
    }

    pub fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Everything is first written aside. Then each new folder moves into place with one rename.
    /// A file that is already there with the same content is left as it is. `cancel` has an
    /// effect only until the first file has moved.
    pub fn commit(mut self, cache: &Cache, overwrite: Overwrite, cancel: &Cancel) -> Result<()> {
        self.files.retain(|(path, content)| !content.is_in(path));
        let mut displaced: Vec<_> =
            self.files.iter().map(|(path, _)| path).chain(&self.removals).collect();
        displaced.retain(|path| is_taken(path));
        if let Some(path) =
            displaced.iter().find(|path| overwrite == Overwrite::No || path.is_dir())
        {
            let help =
                "nothing was written; choose another name, or replace what differs with --force";
            return Err(fault(
                format!("{} already exists, with other content", path_text(path)),
                help,
            ));
        }

        let mut stages = Stages { cache, folders: Vec::new() };
        let mut moves = Vec::new();
        for (path, content) in &self.files {
            cancel.check()?;
            let newcomer = path
                .ancestors()
                .take_while(|above| !above.as_os_str().is_empty() && !is_taken(above))
                .last()
                .unwrap_or(path);
            let stage = stages.for_moving_to(newcomer)?;
            let staged = |path| stage.join(cache.root().relative(path).unwrap_or(path));
            content
                .write(&staged(path))
                .with_context(|| format!("nothing was written: {}", path_text(path)))?;
            moves.push((staged(newcomer), newcomer.to_owned()));
        }
        moves.sort();
        moves.dedup();
        // All that is old goes first, so that no moment has a new input with an old answer.
        let mut aside = Vec::new();
        for (number, path) in displaced.into_iter().enumerate() {
            aside.push((
                path.clone(),
                stages.for_moving_to(path)?.join(format!("replaced-{number}")),
            ));
        }
        move_all(&[aside, moves].concat(), &stages)
    }
}

/// Renames each file in turn. If one rename fails, those before it are undone.
fn move_all(moves: &[(PathBuf, PathBuf)], stages: &Stages) -> Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            for (from, to) in moves[..done].iter().rev() {
                let _ = fs::rename(to, from);
            }
            let users_file = if stages.holds(to) { from } else { to };
            return Err(error).at(users_file);
        }
    }
    Ok(())
}

/// A rename cannot cross file systems, so each that is written to has a staging folder.
struct Stages<'a> {
    cache: &'a Cache,
    folders: Vec<(u64, TempDir)>,
}

impl Stages<'_> {
    fn holds(&self, path: &Path) -> bool {
        self.folders.iter().any(|(_, stage)| path.starts_with(stage.path()))
    }

    fn for_moving_to(&mut self, path: &Path) -> Result<PathBuf> {
        let parent = path.parent().unwrap_or(path);
        let device = sys::file_system_of(parent).at(parent)?;
        if let Some((_, stage)) = self.folders.iter().find(|(known, _)| *known == device) {
            return Ok(stage.path().to_owned());
        }
        // What a kill leaves in the cache is cleared away later.
        let scratch = self.cache.scratch_folder();
        let home =
            if sys::file_system_of(scratch).at(scratch)? == device { scratch } else { parent };
        self.folders.push((device, TempDir::new_in(home).at(home)?));
        self.for_moving_to(path)
    }
}

impl Content {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::CopyOf(original) => Box::new(open_plain(original)?.0),
            Self::Open(file) => {
                (&*file).rewind()?;
                Box::new(file)
            }
        })
    }

    pub fn is_in(&self, path: &Path) -> bool {
        let exact = Rules { mode: Mode::Exact, ..Rules::default() };
        let comparison = open_plain(path)
            .and_then(|(existing, size)| Ok(compare(existing, self.open()?, &exact, size.0)?));
        comparison.is_ok_and(|comparison| comparison.is_equal())
    }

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
