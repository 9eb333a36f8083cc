//! Wakes the watcher as soon as something is saved. It may miss a save, so it only makes `watch` quicker.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{PROBLEMS, SOLUTIONS};

/// A save can be several steps, such as a write and two renames. It is over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);
const LONGEST_SAVE: Duration = Duration::from_secs(1);

pub struct Alarm {
    _watcher: Option<RecommendedWatcher>,
    events: Receiver<notify::Result<notify::Event>>,
}

impl Alarm {
    pub fn set(root: &Path) -> Self {
        let (sender, events) = channel();
        let mut watcher = RecommendedWatcher::new(
            sender,
            Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .ok();
        for folder in [PROBLEMS, SOLUTIONS] {
            let _ = watcher
                .as_mut()
                .map(|watcher| watcher.watch(&root.join(folder), RecursiveMode::Recursive));
        }
        Self { _watcher: watcher, events }
    }

    /// Says whether there was a save within that time.
    pub fn wait(&self, time: Duration) -> bool {
        let started = Instant::now();
        if self.events.recv_timeout(time).is_err() {
            std::thread::sleep(time.saturating_sub(started.elapsed()));
            return false;
        }
        let saving = Instant::now();
        while saving.elapsed() < LONGEST_SAVE && self.events.recv_timeout(QUIET).is_ok() {}
        true
    }
}
