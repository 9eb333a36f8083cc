//! Lets rustc reuse its work on a solution from one edit to the next. Most of a build goes into the
//! standard library's generic code, which an edit seldom changes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use crate::cache::{self, Digest};
use crate::compile::family::Compile;
use crate::compile::{Builder, Recipe};
use crate::files::entries;
use crate::process::{Exit, Run};
use crate::sys::Stamp;

/// This folder of the cache has one folder for each [`IncrementalCache`].
const FOLDER: &str = "incremental";
/// How many solutions keep a cache, of about 5 MB each. No request builds more than this many
/// incrementally, since a first build is slower that way.
const KEPT: usize = 8;

/// How many of a request's builds have asked to be incremental.
#[derive(Default)]
pub struct IncrementalCount(AtomicUsize);

/// Builds incrementally into `folder`. Returns `None` if the build has to be made from scratch.
pub fn build(
    builder: &Builder,
    recipe: &Recipe,
    folder: &Path,
    compile: Compile,
) -> Result<Option<Run>> {
    let IncrementalCount(count) = &builder.families.rust.incremental_count;
    if count.fetch_add(1, Relaxed) >= KEPT {
        return Ok(None);
    }
    let Some(cache) = IncrementalCache::open(builder, recipe) else { return Ok(None) };
    let output = builder.root.absolute().join(cache.output());
    let mut command = recipe.compile_command(builder.root.absolute(), &output);
    command.push(cache.flag());
    let run = compile(&output, command)?;
    if may_be_due_to_cache(&run) || cache.finish(folder).is_err() {
        return Ok(None);
    }
    Ok(Some(run))
}

/// Whether rustc crashed, or failed in a way that a damaged cache could explain.
fn may_be_due_to_cache(run: &Run) -> bool {
    const SIGNS: [&str; 3] = ["internal compiler error", "incremental", "linking with"];
    let text = String::from_utf8_lossy(&run.stderr);
    let has_sign = SIGNS.iter().any(|sign| text.contains(sign));
    let has_crashed = !matches!(run.exit, Exit::Code(0 | 1));
    run.stopped.is_none() && (has_sign || has_crashed)
}

/// What rustc remembers of one solution. Only one build has it at a time.
struct IncrementalCache {
    folder: PathBuf,
    lock: File,
}

impl IncrementalCache {
    /// Returns `None` if another build has the cache, or if it cannot be made.
    fn open(builder: &Builder, recipe: &Recipe) -> Option<Self> {
        let source = recipe.source.path.to_str()?;
        let key = Digest::of(&(source, &recipe.compile, recipe.toolchain.identity));
        let all_caches = builder.root.cache().join(FOLDER);
        let folder = all_caches.join(key.to_string());
        let is_new = !folder.exists();
        fs::create_dir_all(&folder).ok()?;
        let opened = Self::lock(folder).ok()?;
        if is_new {
            remove_oldest(&all_caches);
        }
        // rustc would link a damaged object file without a look.
        if cache::load(&opened.record()) != Some(opened.digest_of_stamps()) {
            let _ = fs::remove_dir_all(opened.state());
        }
        let _ = fs::remove_dir_all(opened.output());
        fs::create_dir(opened.output()).ok()?;
        Some(opened)
    }

    fn lock(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    /// The folder in which rustc keeps its work.
    fn state(&self) -> PathBuf {
        self.folder.join("state")
    }

    /// The file that holds [`Self::digest_of_stamps`] as the last build left it.
    fn record(&self) -> PathBuf {
        self.folder.join("record")
    }

    /// The folder to build into. It is always the same, because rustc starts over whenever the path
    /// of its output changes.
    fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    fn flag(&self) -> OsString {
        format!("-Cincremental={}", self.state().display()).into()
    }

    /// Notes how rustc has left its work, and moves the output to the folder `build`.
    fn finish(self, build: &Path) -> io::Result<()> {
        cache::save(&self.record(), &self.digest_of_stamps())?;
        for file in entries(self.output()) {
            fs::rename(&file, build.join(file.file_name().unwrap_or_default()))?;
        }
        Ok(())
    }

    fn digest_of_stamps(&self) -> Digest {
        let files = walkdir::WalkDir::new(self.state()).sort_by_file_name().into_iter().flatten();
        let stamps: Vec<_> = files.map(|file| Stamp::of(file.path()).ok()).collect();
        Digest::of(&stamps)
    }

    fn remove(self) {
        let _ = fs::remove_dir_all(self.state());
        // Windows cannot remove a folder that has an open file in it.
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}

/// Removes all but the newest caches, except for those that are in use.
fn remove_oldest(all_caches: &Path) {
    // A folder that is being emptied looks new, so a second thread would remove another in its place.
    static REMOVING: Mutex<()> = Mutex::new(());
    let _alone = REMOVING.lock();
    let mut folders = entries(all_caches);
    folders.sort_by_cached_key(|folder| folder.metadata().and_then(|found| found.modified()).ok());
    for folder in folders.into_iter().rev().skip(KEPT) {
        if let Ok(unused) = IncrementalCache::lock(folder) {
            unused.remove();
        }
    }
}
