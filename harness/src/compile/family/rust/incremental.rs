//! Lets rustc reuse its work on a solution from one edit to the next. Most of a build goes into the
//! standard library's generic code, which an edit seldom changes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::{self, Digest};
use crate::compile::{Builder, Recipe};
use crate::files::entries;
use crate::process::{Exit, Run};
use crate::sys::Stamp;

const FOLDER: &str = ".judge/incremental";
/// Each takes about 5 MB. No command starts more, since a first build is slower this way.
const KEPT: usize = 8;

/// How many builds of this command have asked for a [`State`].
#[derive(Default)]
pub struct Started(AtomicUsize);

/// What rustc remembers of one solution. Only one build has it at a time.
pub struct State {
    folder: PathBuf,
    _lock: File,
}

impl State {
    pub fn take(builder: &Builder, recipe: &Recipe) -> Option<Self> {
        if builder.incremental.0.fetch_add(1, Relaxed) >= KEPT {
            return None;
        }
        let key =
            Digest::of(&(recipe.source.path.to_str()?, &recipe.compile, recipe.toolchain.identity));
        let folder = builder.root.join(FOLDER).join(key.to_string());
        let is_new = !folder.exists();
        fs::create_dir_all(&folder).ok()?;
        let state = Self::lock(folder).ok()?;
        if is_new {
            remove_oldest(&builder.root.join(FOLDER));
        }
        // rustc would link a damaged object file without a look.
        if cache::load(&state.folder.join("record")) != Some(state.stamps()) {
            let _ = fs::remove_dir_all(state.folder.join("state"));
        }
        let _ = fs::remove_dir_all(state.output());
        fs::create_dir(state.output()).ok().map(|()| state)
    }

    fn lock(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    fn into_folder(self) -> PathBuf {
        self.folder
    }

    /// rustc starts over whenever the path of its output changes.
    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    pub fn flag(&self) -> OsString {
        format!("-Cincremental={}", self.folder.join("state").display()).into()
    }

    /// Moves the output to `build`. Fails if the run has to be made again without this state.
    pub fn finish(self, run: &Run, build: &Path) -> io::Result<()> {
        let text = String::from_utf8_lossy(&run.stderr);
        let is_suspect = ["internal compiler error", "incremental", "linking with"]
            .iter()
            .any(|sign| text.contains(sign));
        if run.stopped.is_none() && (is_suspect || !matches!(run.exit, Exit::Code(0 | 1))) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        cache::save(&self.folder.join("record"), &self.stamps())?;
        entries(self.output())
            .iter()
            .try_for_each(|file| fs::rename(file, build.join(file.file_name().unwrap_or_default())))
    }

    fn stamps(&self) -> Digest {
        let files = walkdir::WalkDir::new(self.folder.join("state")).sort_by_file_name();
        let stamps = files.into_iter().flatten().map(|file| Stamp::of(file.path()).ok());
        Digest::of(&stamps.collect::<Vec<_>>())
    }
}

fn remove_oldest(states: &Path) {
    let mut folders = entries(states);
    folders.sort_by_cached_key(|folder| folder.metadata().and_then(|found| found.modified()).ok());
    for unused in folders.into_iter().rev().skip(KEPT).flat_map(State::lock) {
        // On Windows, a folder cannot be removed round an open file.
        let _ = fs::remove_dir_all(unused.folder.join("state"));
        let _ = fs::remove_dir_all(unused.into_folder());
    }
}
