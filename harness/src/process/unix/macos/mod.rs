//! The calls that only macOS has. The `linux` module has the same items.

mod sampler;

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use crate::process::stacks::StoppedThread;
pub use sampler::Sampler;

/// The number of bytes in the unit that `wait4` reports peak memory in.
pub const MAX_RSS_UNIT: u64 = 1;
/// The hard limit on the stack is under 64 MiB, so a program's stack size is set when it is linked.
pub const LINKER_SETS_STACK: bool = true;
/// The highest soft limit on open files that macOS accepts.
const MOST_OPEN_FILES: u64 = 10_240;

/// Makes a file with no name, which vanishes when it is closed.
pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Returns the path of this binary.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Forks. Returns 0 in the child, and -1 on failure.
///
/// # Safety
/// The process must have one thread, and the child may only make system calls.
pub unsafe fn fork() -> libc::pid_t {
    // SAFETY: the caller has promised all that a forked child needs.
    unsafe { libc::fork() }
}

/// Does nothing, because macOS has no such call. A launcher still kills its program when the
/// harness is gone.
pub fn die_with_parent() {}

/// Returns a descriptor that becomes readable when the process ends, or `None` if it already has.
pub fn exit_event(pid: Pid) -> Option<OwnedFd> {
    // SAFETY: the call takes no arguments.
    let descriptor = unsafe { libc::kqueue() };
    if descriptor < 0 {
        return None;
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let queue = unsafe { OwnedFd::from_raw_fd(descriptor) };
    let change = libc::kevent {
        ident: pid.as_raw_pid() as usize,
        filter: libc::EVFILT_PROC,
        flags: libc::EV_ADD,
        fflags: libc::NOTE_EXIT,
        data: 0,
        udata: null_mut(),
    };
    // SAFETY: the list of changes has one element, and no events are asked for.
    let status = unsafe { libc::kevent(queue.as_raw_fd(), &change, 1, null_mut(), 0, null()) };
    if status == 0 { Some(queue) } else { None }
}

/// Does nothing, because macOS cannot adopt orphans. A [`Sampler`] remembers the processes that it
/// has seen instead.
pub fn adopt_orphans() {}

/// Does nothing. [`Sampler::kill_known_descendants`] does this job on macOS.
pub fn kill_orphans() {}

/// Raises the soft limit on open files. The usual limit is 256, and each watched file takes one.
pub fn allow_open_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(MOST_OPEN_FILES);
    let current = current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

/// Fails, because macOS lets only an entitled debugger read another process's registers.
pub fn stop_one_thread(_: Pid) -> io::Result<Option<StoppedThread>> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Returns true, because macOS cannot tell. The answer serves to recognise a launch that has
/// stalled, and here such a launch is not counted as idle time anyway.
pub fn may_be_reading_stdin(_: Pid) -> bool {
    true
}

/// Returns 0, because macOS gives no count of the processes that it has killed for memory.
pub fn kills_for_memory() -> u64 {
    0
}
