//! The calls that only Linux has. The `macos` module has the same items.

mod procfs;
mod sampler;
mod tracer;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};

pub use sampler::Sampler;
pub use tracer::stop_one_thread;

/// The number of bytes in the unit that `wait4` reports peak memory in.
pub const MAX_RSS_UNIT: u64 = 1024;
/// True on a system where a program's stack size is set when it is linked, and not by a limit.
pub const LINKER_SETS_STACK: bool = false;

/// Makes a file with no name. It lives in memory, so no full disk can fail it, and it vanishes when
/// it is closed.
pub fn anonymous_file() -> io::Result<File> {
    let descriptor = memfd_create("judge", MemfdFlags::CLOEXEC)?;
    Ok(File::from(descriptor))
}

/// Returns a path to this very binary, which works even after a rebuild has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok(PathBuf::from("/proc/self/exe"))
}

/// Forks without the C library, whose care for locks and threads would have both processes copy
/// several pages. Returns 0 in the child, and -1 on failure.
///
/// # Safety
/// The process must have one thread, and the child may only make system calls.
pub unsafe fn fork() -> libc::pid_t {
    // SAFETY: with no new stack and no flag but the signal, this is `fork`.
    unsafe {
        libc::syscall(libc::SYS_clone, libc::SIGCHLD as usize, 0usize, 0usize, 0usize, 0usize)
            as libc::pid_t
    }
}

/// Has the kernel kill the calling process when its parent ends. This allocates nothing.
pub fn die_with_parent() {
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// Returns a descriptor that becomes readable when the process ends, if the kernel can give one.
pub fn exit_event(pid: Pid) -> Option<OwnedFd> {
    process::pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// Makes any descendant that loses its parent our own child, so that it cannot slip away.
pub fn adopt_orphans() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Kills and reaps all of our children. Call this only when no program is running, so that the
/// children are the orphans that we have adopted.
pub fn kill_orphans() {
    // The wait fails at once if we have no child, which is the usual case. Killing an orphan may
    // make orphans of its children, so it takes a loop.
    while process::wait(WaitOptions::NOHANG).is_ok() {
        let orphans = procfs::children(procfs::OWN_THREAD);
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            let _ = process::kill_process(orphan, Signal::KILL);
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

/// Does nothing, because the usual limit on open files is enough on Linux.
pub fn allow_open_files() {}

/// Returns false only if it is known that no thread of this process, or of its descendants, is
/// blocked in a read of stdin.
pub fn may_be_reading_stdin(pid: Pid) -> bool {
    // The `syscall` file starts with the call's number and its first argument. Stdin is file 0.
    let reads_of_stdin = [libc::SYS_read, libc::SYS_readv].map(|call| format!("{call} 0x0 "));
    let process_folder = procfs::process_folder(pid);
    for thread in procfs::threads(&process_folder) {
        let folder = procfs::thread_folder(&process_folder, thread);
        let call = procfs::read(&format!("{folder}/syscall"));
        let is_unknown = call.is_empty();
        if is_unknown || reads_of_stdin.iter().any(|read| call.starts_with(read)) {
            return true;
        }
        if procfs::children(&folder).into_iter().any(may_be_reading_stdin) {
            return true;
        }
    }
    false
}

/// Counts the processes that the kernel has killed for lack of memory since the machine started.
pub fn kills_for_memory() -> u64 {
    let counters = procfs::read("/proc/vmstat");
    let count = counters.lines().find_map(|line| line.strip_prefix("oom_kill "));
    count.and_then(|count| count.parse().ok()).unwrap_or(0)
}
