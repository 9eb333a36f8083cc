//! Wakes the watcher as soon as something is saved. A save may be missed here, and is then found by
//! the next scan, so this only makes a watch quicker.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{PROBLEMS, Root, SOLUTIONS};

/// A save can be several steps, such as a write and two renames. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);
/// A file that is written to without a pause is not waited for any longer than this.
const LONGEST_SAVE: Duration = Duration::from_secs(1);

/// The system's notices of changes in a workspace's problems and solutions.
pub struct ChangeNotifier {
    /// The notices come for as long as this lives. It is absent if the system refused one.
    _watcher: Option<RecommendedWatcher>,
    notices: Receiver<notify::Result<notify::Event>>,
}

impl ChangeNotifier {
    pub fn new(root: &Root) -> Self {
        let (sender, notices) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(sender, config).ok();
        if let Some(watcher) = &mut watcher {
            for folder in [PROBLEMS, SOLUTIONS] {
                let _ = watcher.watch(&root.absolute().join(folder), RecursiveMode::Recursive);
            }
        }
        Self { _watcher: watcher, notices }
    }

    /// Waits at most this long for a save to begin, and then for it to end. Says whether one came.
    pub fn wait(&self, time: Duration) -> bool {
        let started = Instant::now();
        if self.notices.recv_timeout(time).is_err() {
            // Without a watcher, the channel is closed and has not waited at all.
            std::thread::sleep(time.saturating_sub(started.elapsed()));
            return false;
        }
        let saving = Instant::now();
        while saving.elapsed() < LONGEST_SAVE && self.notices.recv_timeout(QUIET).is_ok() {}
        true
    }
}
