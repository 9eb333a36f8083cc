//! The starting point for systems other than Linux. Untested.
//!
//! Without samples, all wall time counts as idle, and memory is only judged after the run.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use rustix::process::Pid;

use super::Snapshot;

pub const MAX_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn die_with_parent() {}

pub fn exit_event(_: Pid) -> Option<OwnedFd> {
    None
}

pub fn adopt_orphans() {}

pub fn kill_orphans() {}

pub fn sample(_: Pid, _: impl Fn(Pid) -> bool) -> Snapshot {
    Snapshot::default()
}

pub fn may_be_reading_stdin(_: Pid) -> bool {
    true
}

pub fn kills_for_memory() -> u64 {
    0
}
