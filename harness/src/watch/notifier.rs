//! Wakes the watcher as soon as something is saved. A save may be missed here, and is then found by
//! the next scan, so this only makes a watch quicker.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{PROBLEMS, SOLUTIONS};
use crate::sys::{SYSTEM, System};
use crate::workspace::Location;

/// A save can be several steps, such as a write and two renames. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(8);
/// A file that is written to without a pause is not waited for any longer than this.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

/// macOS needs an open file for each watched one, and allows about 10,000. So there, a folder that
/// holds more than this is left to the scans.
const MOST_WATCHED_ON_MACOS: usize = 2000;

/// The system's notices of changes in a workspace's problems and solutions.
pub struct ChangeNotifier {
    /// The notices come for as long as this lives. It is absent if the system refused one.
    watcher: Option<RecommendedWatcher>,
    notices: Receiver<notify::Result<notify::Event>>,
}

impl ChangeNotifier {
    pub fn new(location: &Location) -> Self {
        let (sender, notices) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(sender, config).ok();
        let mut notifier = Self { watcher, notices };
        for (folder, mode) in folders_to_watch(location) {
            let folder = location.root.absolute().join(folder);
            if can_afford(&folder, mode, SYSTEM)
                && let Some(watcher) = &mut notifier.watcher
                && let Err(error) = watcher.watch(&folder, mode)
            {
                notifier.take_in_error(&error, SYSTEM);
            }
        }
        notifier
    }

    /// Drops a watcher that has run out of open files, as one can on macOS. It would keep all that it
    /// has, and then nothing else could be opened.
    fn take_in_error(&mut self, error: &notify::Error, system: System) {
        if system == System::MacOs && matches!(error.kind, ErrorKind::MaxFilesWatch) {
            self.watcher = None;
        }
    }

    /// Waits at most this long for a notice, and returns the paths that it names.
    fn receive(&mut self, time: Duration) -> Option<Vec<PathBuf>> {
        let notice = self.notices.recv_timeout(time).ok()?;
        if let Err(error) = &notice {
            self.take_in_error(error, SYSTEM);
        }
        Some(notice.unwrap_or_default().paths)
    }

    /// Waits at most this long for a save to begin, and then for it to end. If one came, it returns
    /// the paths that were touched.
    pub fn wait(&mut self, time: Duration) -> Option<BTreeSet<PathBuf>> {
        let started = Instant::now();
        let Some(first) = self.receive(time) else {
            // Without a watcher, the channel is closed and has not waited at all.
            std::thread::sleep(time.saturating_sub(started.elapsed()));
            return None;
        };
        let mut touched = BTreeSet::from_iter(first);
        let saving = Instant::now();
        while saving.elapsed() < LONGEST_SAVE
            && let Some(paths) = self.receive(QUIET)
        {
            touched.extend(paths);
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

/// Whether a folder can be watched without taking too many of the process's open files.
fn can_afford(folder: &Path, mode: RecursiveMode, system: System) -> bool {
    if system != System::MacOs || mode == RecursiveMode::NonRecursive {
        return true;
    }
    walkdir::WalkDir::new(folder).into_iter().nth(MOST_WATCHED_ON_MACOS).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watcher_is_dropped_when_it_runs_out_of_files_but_not_when_one_is_gone() {
        let (sender, notices) = channel();
        let watcher = RecommendedWatcher::new(sender, Config::default()).unwrap();
        let mut notifier = ChangeNotifier { watcher: Some(watcher), notices };
        for (kind, is_kept) in [(ErrorKind::PathNotFound, true), (ErrorKind::MaxFilesWatch, false)]
        {
            notifier.take_in_error(&notify::Error::new(kind), System::MacOs);
            assert_eq!(notifier.watcher.is_some(), is_kept);
        }
    }

    #[test]
    fn only_macos_leaves_a_large_folder_to_the_scans() {
        let folder = tempfile::tempdir().unwrap();
        let is_watched_on = |system| can_afford(folder.path(), RecursiveMode::Recursive, system);
        assert!(is_watched_on(System::MacOs));
        for number in 0..MOST_WATCHED_ON_MACOS {
            std::fs::write(folder.path().join(number.to_string()), "").unwrap();
        }
        assert!(!is_watched_on(System::MacOs));
        assert!(is_watched_on(System::Linux));
    }
}
