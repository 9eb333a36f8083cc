//! Measures a running program and its descendants, through macOS's `libproc`.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process};

use crate::process::Snapshot;
use crate::process::tally::{ProcessSample, Tally, ticks_to_duration};
use crate::units::Bytes;

/// A process holds less memory than this until the loader has run. The first launch of a program
/// waits at that point while the system scans it.
const LEAST_MEMORY_WHEN_STARTED: Bytes = Bytes::kib(256);
/// The most children of one process, or members of one group, that a sample finds.
const MOST_LISTED: usize = 512;

static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(read_tick_rate);

/// Takes the samples of one program.
pub struct Sampler {
    /// The program's main process.
    root: c_int,
    /// The processes that the last sample found.
    known: Vec<KnownProcess>,
    tally: Tally,
}

struct KnownProcess {
    pid: c_int,
    /// The time of the process's start, which tells it from a later process with the same id.
    started_at: u64,
}

impl Sampler {
    pub fn new(root: Pid) -> Self {
        Self { root: root.as_raw_pid(), known: Vec::new(), tally: Tally::default() }
    }

    /// Measures the program, its process group, the processes that the last sample found, and the
    /// descendants of all those. There are no adopted orphans here for `_owns_group` to choose
    /// from.
    pub(in crate::process) fn sample(&mut self, _owns_group: impl Fn(Pid) -> bool) -> Snapshot {
        let group = list_processes(libc::proc_listpgrppids, self.root);
        let mut unvisited: Vec<c_int> = self.known_and_alive().collect();
        unvisited.extend(group);
        unvisited.push(self.root);

        self.known.clear();
        let mut samples = Vec::new();
        while let Some(pid) = unvisited.pop() {
            if self.known.iter().any(|known| known.pid == pid) {
                continue;
            }
            let Some(usage) = resource_usage(pid) else {
                continue;
            };
            self.known.push(KnownProcess { pid, started_at: usage.ri_proc_start_abstime });
            unvisited.extend(list_processes(libc::proc_listchildpids, pid));
            samples.push(sample_process(pid, &usage));
        }
        self.tally.add(samples)
    }

    /// Kills the processes that the last sample found, including any that have left the program's
    /// process group.
    pub fn kill_known_descendants(&self) {
        for pid in self.known_and_alive().filter_map(Pid::from_raw) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }

    fn known_and_alive(&self) -> impl Iterator<Item = c_int> {
        self.known.iter().filter(|known| known.is_alive()).map(|known| known.pid)
    }
}

impl KnownProcess {
    fn is_alive(&self) -> bool {
        resource_usage(self.pid).is_some_and(|now| now.ri_proc_start_abstime == self.started_at)
    }
}

fn sample_process(pid: c_int, usage: &libc::rusage_info_v4) -> ProcessSample {
    // Until it executes the program, the process is still a copy of this launcher.
    let has_started = Bytes(usage.ri_resident_size) >= LEAST_MEMORY_WHEN_STARTED
        && executable_path(pid) != executable_path(std::process::id() as c_int);
    let cpu = ticks_to_duration(usage.ri_user_time + usage.ri_system_time, *TICKS_PER_SECOND);
    let is_runnable = match task_info(pid) {
        Some(task) => task.pti_numrunning > 0 || !has_started,
        // A zombie has no task.
        None => false,
    };
    ProcessSample {
        id: pid as u32,
        cpu,
        resident: Bytes(usage.ri_phys_footprint),
        peak: Bytes(usage.ri_lifetime_max_phys_footprint),
        is_runnable,
    }
}

/// Reads the rate of the clock that CPU time is counted in. `mach_timebase_info` would give the
/// wrong rate under Rosetta.
fn read_tick_rate() -> u64 {
    let name = c"hw.tbfrequency";
    let mut rate = 0u64;
    let mut size = size_of_val(&rate);
    // SAFETY: the name is terminated, and `size` is that of `rate`.
    unsafe { libc::sysctlbyname(name.as_ptr(), (&raw mut rate).cast(), &mut size, null_mut(), 0) };
    if rate == 0 { 1_000_000_000 } else { rate }
}

fn resource_usage(pid: c_int) -> Option<libc::rusage_info_v4> {
    let mut usage = MaybeUninit::<libc::rusage_info_v4>::zeroed();
    let buffer = usage.as_mut_ptr().cast();
    // SAFETY: the buffer is of the version that is asked for.
    let status = unsafe { libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V4, buffer) };
    if status != 0 {
        return None;
    }
    // SAFETY: the structure is plain integers, and started as zeros.
    Some(unsafe { usage.assume_init() })
}

fn task_info(pid: c_int) -> Option<libc::proc_taskinfo> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::zeroed();
    let size = size_of_val(&task) as c_int;
    let buffer = task.as_mut_ptr().cast();
    // SAFETY: the size is the buffer's.
    let filled = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, buffer, size) };
    if filled != size {
        return None;
    }
    // SAFETY: the structure is plain integers, and started as zeros.
    Some(unsafe { task.assume_init() })
}

/// Returns the path of the file that a process is running, or nothing if the process is gone.
fn executable_path(pid: c_int) -> Vec<u8> {
    let mut path = vec![0; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the size is the buffer's.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    path.truncate(length.max(0) as usize);
    path
}

/// A function of `libproc` that takes an id, and fills a buffer with the ids of related processes.
type ListCall = unsafe extern "C" fn(c_int, *mut c_void, c_int) -> c_int;

fn list_processes(call: ListCall, id: c_int) -> Vec<c_int> {
    let mut pids = [0; MOST_LISTED];
    // SAFETY: the size is the buffer's, in bytes.
    unsafe { call(id, pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().take_while(|&pid| pid != 0).collect()
}
