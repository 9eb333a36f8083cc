//! Wakes the watcher as soon as something is saved. A save may be missed here, and is then found by
//! the next scan, so this only makes a watch quicker.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{PROBLEMS, SOLUTIONS};
use crate::workspace::Location;

/// A save can be several steps, such as a write and two renames. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
/// A file that is written to without a pause is not waited for any longer than this.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

/// The system's notices of changes in a workspace's problems and solutions.
pub struct ChangeNotifier {
    /// The notices come for as long as this lives. It is absent if the system refused one.
    _watcher: Option<RecommendedWatcher>,
    notices: Receiver<notify::Result<notify::Event>>,
}

impl ChangeNotifier {
    pub fn new(location: &Location) -> Self {
        let (sender, notices) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(sender, config).ok();
        if let Some(watcher) = &mut watcher {
            for (folder, mode) in folders_to_watch(location) {
                let _ = watcher.watch(&location.root.absolute().join(folder), mode);
            }
        }
        Self { _watcher: watcher, notices }
    }

    /// Waits at most this long for a save to begin, and then for it to end. If one came, it returns
    /// the paths that were touched.
    pub fn wait(&self, time: Duration) -> Option<BTreeSet<PathBuf>> {
        let started = Instant::now();
        let Ok(first) = self.notices.recv_timeout(time) else {
            // Without a watcher, the channel is closed and has not waited at all.
            std::thread::sleep(time.saturating_sub(started.elapsed()));
            return None;
        };
        let paths_in = |notice: notify::Result<notify::Event>| notice.unwrap_or_default().paths;
        let mut touched = BTreeSet::from_iter(paths_in(first));
        let saving = Instant::now();
        while saving.elapsed() < LONGEST_SAVE
            && let Ok(notice) = self.notices.recv_timeout(QUIET)
        {
            touched.extend(paths_in(notice));
        }
        Some(touched)
    }
}

/// The folder of a loose file may be the user's home, so the folders in it are left to the scans.
fn folders_to_watch(location: &Location) -> Vec<(PathBuf, RecursiveMode)> {
    if !location.root.is_loose() {
        return vec![
            (PROBLEMS.into(), RecursiveMode::Recursive),
            (SOLUTIONS.into(), RecursiveMode::Recursive),
        ];
    }
    let with_mode = |path: PathBuf| match path.parent() {
        Some(folder) if path.is_file() => (folder.to_owned(), RecursiveMode::NonRecursive),
        _ => (path, RecursiveMode::Recursive),
    };
    location.named_paths().map(with_mode).collect()
}
