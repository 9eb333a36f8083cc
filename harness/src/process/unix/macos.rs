//! What only macOS offers. `linux.rs` has the same items.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::mem::{MaybeUninit, size_of, size_of_val};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use crate::process::Snapshot;
use crate::process::tally::{Reading, Tally, duration_of};
use crate::units::Bytes;

pub const MAX_RSS_UNIT: u64 = 1;
/// The hard limit on the stack is under 64 MiB.
pub const LINKER_SETS_STACK: bool = true;
/// Before the loader has run, a process holds less. A first launch waits there for the system's scan.
const LEAST_WHEN_STARTED: Bytes = Bytes::kib(256);

/// Under Rosetta, `mach_timebase_info` would give another rate than the one that is counted in.
static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| {
    let (mut rate, mut size) = (0u64, size_of::<u64>());
    // SAFETY: the name is terminated, and `size` is that of `rate`.
    unsafe {
        libc::sysctlbyname(
            c"hw.tbfrequency".as_ptr(),
            (&raw mut rate).cast(),
            &mut size,
            null_mut(),
            0,
        )
    };
    if rate == 0 { 1_000_000_000 } else { rate }
});

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// There is no such call. A launcher still kills its program when the harness is gone.
pub fn die_with_parent() {}

/// Becomes readable when the process ends. `None` if it already has.
pub fn exit_event(pid: Pid) -> Option<OwnedFd> {
    let change = libc::kevent {
        ident: pid.as_raw_pid() as usize,
        filter: libc::EVFILT_PROC,
        flags: libc::EV_ADD,
        fflags: libc::NOTE_EXIT,
        data: 0,
        udata: null_mut(),
    };
    // SAFETY: the descriptor is new, and the list of changes has one element.
    unsafe {
        let queue = OwnedFd::from_raw_fd(Some(libc::kqueue()).filter(|&queue| queue >= 0)?);
        (libc::kevent(queue.as_raw_fd(), &change, 1, null_mut(), 0, null()) == 0).then_some(queue)
    }
}

/// Orphans cannot be adopted, so a [`Sampler`] remembers the processes that it has seen.
pub fn adopt_orphans() {}

pub fn kill_orphans() {}

/// The usual limit is 256, and watching a file takes one.
pub fn allow_open_files() {
    const MOST_ALLOWED: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.map(|current| current.max(maximum.unwrap_or(u64::MAX).min(MOST_ALLOWED)));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

pub struct Sampler {
    root: c_int,
    /// The descendants at the last sample, each with its start, which tells it from a later one with its id.
    known: Vec<(c_int, u64)>,
    tally: Tally,
}

impl Sampler {
    pub fn of(root: Pid) -> Self {
        Self { root: root.as_raw_pid(), known: Vec::new(), tally: Tally::default() }
    }

    pub(in crate::process) fn sample(&mut self, _owns: impl Fn(Pid) -> bool) -> Snapshot {
        let mut unvisited: Vec<_> =
            self.living().chain(list(libc::proc_listpgrppids, self.root)).collect();
        unvisited.push(self.root);
        self.known.clear();
        let mut readings = Vec::new();
        while let Some(pid) = unvisited.pop() {
            if self.known.iter().all(|&(known, _)| known != pid)
                && let Some(usage) = usage(pid)
            {
                self.known.push((pid, usage.ri_proc_start_abstime));
                unvisited.extend(list(libc::proc_listchildpids, pid));
                readings.push(reading(pid, &usage));
            }
        }
        self.tally.add(readings)
    }

    /// Those that have left the program's group.
    pub fn kill_strays(&self) {
        self.living().filter_map(Pid::from_raw).for_each(|pid| _ = kill_process(pid, Signal::KILL));
    }

    fn living(&self) -> impl Iterator<Item = c_int> {
        let is_same =
            |&&(pid, start): &&_| usage(pid).is_some_and(|now| now.ri_proc_start_abstime == start);
        self.known.iter().filter(is_same).map(|&(pid, _)| pid)
    }
}

fn reading(pid: c_int, usage: &libc::rusage_info_v4) -> Reading {
    let has_started = Bytes(usage.ri_resident_size) >= LEAST_WHEN_STARTED
        && path(pid) != path(std::process::id() as c_int);
    Reading {
        id: pid as u32,
        cpu: duration_of(usage.ri_user_time + usage.ri_system_time, *TICKS_PER_SECOND),
        resident: Bytes(usage.ri_phys_footprint),
        peak: Bytes(usage.ri_lifetime_max_phys_footprint),
        // A zombie has no task.
        is_runnable: task(pid).is_some_and(|task| task.pti_numrunning > 0 || !has_started),
    }
}

fn usage(pid: c_int) -> Option<libc::rusage_info_v4> {
    let mut usage = MaybeUninit::<libc::rusage_info_v4>::zeroed();
    // SAFETY: the buffer is of the version that is asked for, and is plain integers.
    unsafe {
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, usage.as_mut_ptr().cast());
        (status == 0).then(|| usage.assume_init())
    }
}

fn task(pid: c_int) -> Option<libc::proc_taskinfo> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::zeroed();
    let size = size_of_val(&task) as c_int;
    // SAFETY: the size is the buffer's, which is plain integers.
    unsafe {
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, task.as_mut_ptr().cast(), size);
        (filled == size).then(|| task.assume_init())
    }
}

fn path(pid: c_int) -> Vec<u8> {
    let mut path = vec![0; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the size is the buffer's.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    path.truncate(length.max(0) as usize);
    path
}

fn list(
    call: unsafe extern "C" fn(c_int, *mut libc::c_void, c_int) -> c_int,
    of: c_int,
) -> Vec<c_int> {
    let mut pids = [0; 512];
    // SAFETY: the size is the buffer's, in bytes.
    unsafe { call(of, pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().take_while(|&pid| pid != 0).collect()
}

/// It cannot be told, and a stalled launch is not idle time here.
pub fn may_be_reading_stdin(_: Pid) -> bool {
    true
}

pub fn kills_for_memory() -> u64 {
    0
}
