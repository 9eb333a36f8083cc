//! Notices saves, and tells which problems they affect.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::is_litter;
use crate::workspace::{Entry, PROBLEMS, SOLUTIONS};

/// A save can be several steps, such as a write and two renames. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);

pub struct Changes {
    root: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// Files outside the usual places that went into a program, and the problems that use each.
    included: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Changes {
    /// Watches folders, not files, so that replacing a file does not lose it.
    pub fn watch(root: &Path) -> Result<Self> {
        let (sender, events) = channel();
        let mut watcher = RecommendedWatcher::new(
            sender,
            Config::default().with_event_kinds(EventKindMask::CORE),
        )?;
        for folder in [PROBLEMS, SOLUTIONS] {
            watcher
                .watch(&root.join(folder), RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {folder}/"))?;
        }
        Ok(Self { root: root.to_owned(), watcher, events, included: BTreeMap::new() })
    }

    pub fn include(&mut self, problem: &str, file: &Path) {
        let Ok(file) = file.canonicalize() else { return };
        let is_watched =
            [PROBLEMS, SOLUTIONS].iter().any(|folder| file.starts_with(self.root.join(folder)));
        if let Some(folder) =
            file.parent().filter(|_| !is_watched && !self.included.contains_key(&file))
        {
            let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        self.included.entry(file).or_default().insert(problem.into());
    }

    /// The absolute paths that the next save touches. Empty if there is none in time.
    pub fn next(&self, mut patience: Duration) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        while let Ok(event) = self.events.recv_timeout(patience) {
            match event {
                Ok(event) if !event.need_rescan() => {
                    paths.extend(event.paths.into_iter().filter(|path| self.matters(path)))
                }
                // Events were lost, so anything may have changed.
                _ => paths.extend([self.root.join(PROBLEMS)]),
            }
            patience = QUIET;
        }
        paths
    }

    fn matters(&self, path: &Path) -> bool {
        let is_litter = |part: Component| {
            is_litter(&part.as_os_str().to_string_lossy()) || part.as_os_str() == "target"
        };
        let within = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|path| path.starts_with(PROBLEMS) || path.starts_with(SOLUTIONS));
        self.included.contains_key(path)
            || within.is_some_and(|path| !path.components().any(is_litter))
    }

    /// What is left of `entry` to test after these paths have changed.
    pub fn affected(&self, entry: &Entry, changed: &BTreeSet<PathBuf>) -> Option<Entry> {
        let folder = self.root.join(entry.folder());
        let affects_all = |path: &PathBuf| {
            let scope =
                if path.ends_with("defaults.toml") { path.parent().unwrap_or(path) } else { path };
            path.starts_with(&folder)
                || folder.starts_with(scope)
                || *path == self.root.join(SOLUTIONS).join("Cargo.toml")
                || self.included.get(path).is_some_and(|problems| problems.contains(&entry.id))
        };
        if changed.iter().any(affects_all) {
            return Some(entry.clone());
        }
        let is_changed = |solution: &&PathBuf| {
            changed.iter().any(|path| self.root.join(solution).starts_with(path))
        };
        let solutions: Vec<_> = entry.solutions.iter().filter(is_changed).cloned().collect();
        (!solutions.is_empty()).then(|| Entry { solutions, ..entry.clone() })
    }
}
