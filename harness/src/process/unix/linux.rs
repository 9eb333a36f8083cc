//! What only Linux offers. `macos.rs` has the same items.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};

use crate::process::Snapshot;
use crate::units::Bytes;

pub const MAX_RSS_UNIT: u64 = 1024;
pub const LINKER_SETS_STACK: bool = false;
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

/// The usual limit is enough here.
pub fn allow_open_files() {}

pub struct Sampler(Pid);

impl Sampler {
    pub fn of(root: Pid) -> Self {
        Self(root)
    }

    pub(in crate::process) fn sample(&mut self, owns: impl Fn(Pid) -> bool) -> Snapshot {
        sample(self.0, owns)
    }

    /// They become our orphans, which [`kill_orphans`] finds.
    pub fn kill_strays(&self) {}
}

/// Looks at a program, its descendants, and the orphans whose process group `owns` accepts.
fn sample(root: Pid, owns: impl Fn(Pid) -> bool) -> Snapshot {
    let is_own = |&orphan: &Pid| orphan != root && process::getpgid(Some(orphan)).is_ok_and(&owns);
    let orphans = children("/proc/thread-self").into_iter().filter(is_own);
    let mut unvisited: Vec<_> = orphans.chain([root]).map(|pid| (pid, None)).collect();
    let mut snapshot = Snapshot::default();
    // For each address space: a thread that lives in it, and its size.
    let mut spaces = Vec::new();
    while let Some((pid, parent)) = unvisited.pop() {
        let folder = format!("/proc/{}", pid.as_raw_pid());
        // User and system time, its own and that of the children it has reaped.
        let times = stat(&folder);
        let ticks = times.split(' ').skip(11).take(4).filter_map(|field| field.parse::<u32>().ok());
        snapshot.cpu += CLOCK_TICK * ticks.sum();

        let mut space = None;
        for thread in threads(pid) {
            let path = format!("{folder}/task/{}", thread.as_raw_pid());
            // `D` is a wait for the disk, which load can lengthen as it does a wait for a core.
            snapshot.runnable = snapshot.runnable || stat(&path).starts_with(['R', 'D']);
            unvisited.extend(children(&path).into_iter().map(|child| (child, Some(thread))));
            // A main thread that has ended reports no memory, though the others still use it.
            if space.is_none() {
                let status = text(&format!("{path}/status"));
                snapshot.stack = snapshot.stack.max(size(&status, "\nVmStk:").unwrap_or_default());
                space = size(&status, "\nVmRSS:").map(|resident| (path, resident));
            }
        }
        spaces.extend(space.filter(|_| !parent.is_some_and(|parent| borrows_memory(pid, parent))));
    }
    snapshot.resident = total_memory(&spaces);
    snapshot
}

/// Counts a page that several of the processes share only once.
fn total_memory(spaces: &[(String, Bytes)]) -> Bytes {
    let largest = spaces.iter().map(|(_, resident)| *resident).max().unwrap_or_default();
    if spaces.len() < 2 {
        return largest;
    }
    let share = |(thread, resident): &(String, Bytes)| match fs::read_to_string(format!(
        "{thread}/smaps_rollup"
    )) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => resident.0,
        rollup => size(&rollup.unwrap_or_default(), "\nPss:").unwrap_or_default().0,
    };
    // When a process ends in mid-count, its share passes to the others and is counted twice.
    let count = || Bytes(spaces.iter().map(share).sum());
    largest.max(count().min(count()))
}

/// After `vfork`, a child lives in its parent's memory until it executes a program.
fn borrows_memory(child: Pid, parent: Pid) -> bool {
    const KCMP_VM: libc::c_int = 1;
    // SAFETY: the call takes only integers.
    let order = unsafe {
        libc::syscall(libc::SYS_kcmp, child.as_raw_pid(), parent.as_raw_pid(), KCMP_VM, 0, 0)
    };
    // Where the call is refused, the parent's wait for that child gives it away.
    order == 0 || order < 0 && stat(&format!("/proc/{}", parent.as_raw_pid())).starts_with('D')
}

fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid())).into_iter().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
}

/// Empty if the process is gone. A program's name, which is in some of these, may be any bytes.
fn text(file: &str) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// The fields of `stat` from the state on. The name before them may hold anything.
fn stat(folder: &str) -> String {
    let line = text(&format!("{folder}/stat"));
    line.rsplit_once(") ").map(|(_, fields)| fields.to_owned()).unwrap_or_default()
}

fn size(status: &str, key: &str) -> Option<Bytes> {
    status.split_once(key)?.1.split_whitespace().next()?.parse().ok().map(Bytes::kib)
}

fn children(thread: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// False only if it is known that no thread is blocked in a read of stdin.
pub fn may_be_reading_stdin(root: Pid) -> bool {
    let reads = [libc::SYS_read, libc::SYS_readv].map(|call| format!("{call} 0x0 "));
    threads(root).any(|thread| {
        let path = format!("/proc/{}/task/{}", root.as_raw_pid(), thread.as_raw_pid());
        let call = text(&format!("{path}/syscall"));
        call.is_empty()
            || reads.iter().any(|read| call.starts_with(read))
            || children(&path).into_iter().any(may_be_reading_stdin)
    })
}

pub fn kills_for_memory() -> u64 {
    let counts = text("/proc/vmstat");
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
