//! Files that enter the workspace together or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::is_taken;
use crate::cache::{Cache, Digest};
use crate::compare::{Mode, Rules, compare};
use crate::message::{At, fault, path_text};
use crate::process::{Interruptible, interrupted};
use crate::sys;

#[derive(Default)]
pub struct Draft {
    /// By their paths from the workspace's root.
    files: Vec<(PathBuf, Content)>,
}

pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Draft {
    pub fn add(&mut self, path: PathBuf, content: Content) {
        self.files.push((path, content));
    }

    pub fn add_text(&mut self, path: PathBuf, text: impl Into<Vec<u8>>) {
        self.add(path, Content::Bytes(text.into()));
    }

    /// Everything is first written aside. Then each new folder moves into place with one rename.
    /// A file that is already there with the same content is left as it is.
    pub fn commit(mut self, cache: &Cache, force: bool) -> Result<()> {
        let _interruptible = Interruptible::begin();
        self.files.retain(|(path, content)| !content.is_in(path));
        if let Some((path, _)) =
            self.files.iter().find(|(path, _)| is_taken(path) && (!force || path.is_dir()))
        {
            let help = "nothing was written; choose another id with --as, or replace what differs with --force";
            return Err(fault(
                format!("{} already exists, with other content", path_text(path)),
                help,
            ));
        }

        let mut stages = Stages { cache, folders: Vec::new() };
        let mut moves = Vec::new();
        for (path, content) in &self.files {
            ensure!(!interrupted(), "interrupted");
            let newcomer = path
                .ancestors()
                .take_while(|above| !above.as_os_str().is_empty() && !is_taken(above))
                .last()
                .unwrap_or(path);
            let stage = stages.for_moving_to(newcomer)?;
            content.write(&stage.join(path)).at(path)?;
            moves.push((stage.join(newcomer), newcomer));
        }
        moves.sort();
        moves.dedup();
        move_all(&moves)
    }
}

/// If one fails, those before it are undone.
fn move_all(moves: &[(PathBuf, &Path)]) -> Result<()> {
    let mut done: Vec<(PathBuf, PathBuf)> = Vec::new();
    for (staged, path) in moves {
        let replaced =
            staged.with_file_name(format!(".replaced-{}", Digest::of(&path.as_os_str())));
        let steps = is_taken(path)
            .then(|| (path.to_path_buf(), replaced))
            .into_iter()
            .chain([(staged.clone(), path.to_path_buf())]);
        for (from, to) in steps {
            if let Err(error) = fs::rename(&from, &to) {
                done.iter().rev().for_each(|(from, to)| _ = fs::rename(to, from));
                return Err(error).at(path);
            }
            done.push((from, to));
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
    fn is_in(&self, path: &Path) -> bool {
        let exact = Rules { mode: Mode::Exact, ..Rules::default() };
        let comparison = File::open(path).and_then(|existing| match self {
            Self::Bytes(bytes) => compare(existing, &bytes[..], &exact, u64::MAX),
            Self::CopyOf(original) => compare(existing, File::open(original)?, &exact, u64::MAX),
        });
        comparison.is_ok_and(|comparison| comparison.is_equal())
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::create_new(path)?;
        match self {
            Self::Bytes(bytes) => io::Write::write_all(&mut file, bytes),
            Self::CopyOf(original) => {
                let mut original = File::open(original)?;
                io::copy(&mut original, &mut file)?;
                if sys::is_executable(&original.metadata()?) {
                    sys::make_executable(&file)?;
                }
                Ok(())
            }
        }
    }
}
