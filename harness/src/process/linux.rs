//! What only Linux offers. `posix.rs` has the same items for other systems.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};

use super::Snapshot;
use crate::units::Bytes;

pub const MAX_RSS_UNIT: u64 = 1024;
/// `/proc` counts CPU time in this unit on every architecture that Rust supports.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// A file in memory: no full disk can fail it, and it vanishes when closed.
pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create("judge", MemfdFlags::CLOEXEC)?.into())
}

/// Still this very binary after a rebuild has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn die_with_parent() {
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// Becomes readable when the process ends.
pub fn exit_event(pid: Pid) -> Option<OwnedFd> {
    process::pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// Makes a descendant that loses its parent our child, so that it cannot slip away.
pub fn adopt_orphans() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

pub fn kill_orphans() {
    // This fails at once when there is no child, which is the usual case.
    while process::wait(WaitOptions::NOHANG).is_ok() {
        let orphans = children("/proc/thread-self");
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            let _ = process::kill_process(orphan, Signal::KILL);
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

/// Sums CPU time over a process and its descendants, and takes the largest of their sizes.
pub fn sample(root: Pid) -> Snapshot {
    let mut sample = Snapshot::default();
    let mut unvisited = vec![root];
    while let Some(pid) = unvisited.pop() {
        let folder = format!("/proc/{}", pid.as_raw_pid());
        // User and system time, its own and that of the children it has reaped.
        let times = stat(&folder);
        let ticks = times.split(' ').skip(11).take(4).filter_map(|field| field.parse::<u32>().ok());
        sample.cpu += CLOCK_TICK * ticks.sum();

        let status = fs::read_to_string(format!("{folder}/status")).unwrap_or_default();
        sample.resident = sample.resident.max(size(&status, "VmRSS:"));
        sample.stack = sample.stack.max(size(&status, "VmStk:"));

        for thread in fs::read_dir(format!("{folder}/task")).into_iter().flatten().flatten() {
            let thread = thread.path().to_string_lossy().into_owned();
            // `D` is a wait for the disk, which load can lengthen as it does a wait for a core.
            sample.runnable = sample.runnable || stat(&thread).starts_with(['R', 'D']);
            unvisited.extend(children(&thread));
        }
    }
    sample
}

/// The fields of `stat` from the state on. The name before them may hold anything.
fn stat(folder: &str) -> String {
    let line = fs::read(format!("{folder}/stat")).unwrap_or_default();
    let line = String::from_utf8_lossy(&line);
    line.rsplit_once(") ").map(|(_, fields)| fields.to_owned()).unwrap_or_default()
}

fn size(status: &str, key: &str) -> Bytes {
    let amount =
        status.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    Bytes::kib(amount.unwrap_or(0))
}

fn children(thread: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}
