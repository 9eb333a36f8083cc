//! A handle to a running program and to all the processes that it starts.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::process::Child;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{FALSE, WAIT_OBJECT_0};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use super::job_object::{self, JobObject};
use super::own_handle;
use super::threads::{IS_UNDER_WINE, ThreadClocks, threads_of};
use crate::process::stacks::StoppedThread;
use crate::process::tally::{ProcessSample, Tally};
use crate::process::{Exit, Job, Reaped, Role, Snapshot, environment};
use crate::units::Bytes;

/// Under Wine, a program counts as runnable for this long after its CPU time was last seen to rise.
const WINE_ACTIVE_WINDOW: Duration = Duration::from_millis(100);

/// Windows adds to CPU time only every 16 ms. A program whose time has risen within two such steps
/// counts as runnable, which spares most samples from listing every thread on the machine.
const ACTIVE_WINDOW: Duration = Duration::from_millis(32);
/// The error with which Smart App Control, or a company's policy, refuses to start a program.
const BLOCKED_BY_POLICY: i32 = 4551;

/// A program that the harness has started. Dropping the handle kills the program.
pub struct Process {
    child: Child,
    job_object: JobObject,
    /// The source of CPU time under Wine, whose job objects do not report it.
    wine_clocks: Option<ThreadClocks>,
    tally: Tally,
    /// The most CPU time that a sample has found, and when it was found.
    cpu_seen: Duration,
    cpu_rose_at: Instant,
}

impl Process {
    /// Starts the job's program with the given stdin, stdout and stderr.
    pub fn start(job: &Job, streams: [&dyn AsHandle; 3]) -> io::Result<Self> {
        let [stdin, stdout, stderr] = streams.map(|stream| stream.as_handle().try_clone_to_owned());
        let mut command = job.command();
        command.env_clear();
        command.envs(environment::inherited());
        command.envs(job.env.iter().cloned());
        if job.limits.role == Role::Compiler {
            command.env("_MSPDBSRV_ENDPOINT_", new_symbol_server_name());
        }
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);

        let job_object = JobObject::new(Some(&job.limits))?;
        // In a group of its own, the program does not get the Ctrl-C that is meant for us.
        let child = job_object
            .start_suspended(&mut command, CREATE_NEW_PROCESS_GROUP)
            .map_err(cannot_start)?;
        let mut wine_clocks = None;
        if *IS_UNDER_WINE {
            // The main thread has to be found before it runs, since it may end before any sample.
            let mut clocks = ThreadClocks::default();
            clocks.add_threads_of(&[child.id()]);
            wine_clocks = Some(clocks);
        }
        job_object::resume(&child).map_err(cannot_start)?;
        Ok(Self {
            child,
            job_object,
            wine_clocks,
            tally: Tally::default(),
            cpu_seen: Duration::ZERO,
            cpu_rose_at: Instant::now(),
        })
    }

    /// Does nothing. Each side of a dialogue has a job object of its own, which keeps its orphans.
    pub fn share_out_orphans(_solution: &mut Self, _interactor: &mut Self) {}

    /// Returns true, because a waiter here always notices the program's end.
    pub fn has_exit_event(&self) -> bool {
        true
    }

    /// Returns true if the main process has ended.
    pub fn has_ended(&self) -> io::Result<bool> {
        // SAFETY: the handle is open.
        let result = unsafe { WaitForSingleObject(self.child.as_raw_handle(), 0) };
        Ok(result == WAIT_OBJECT_0)
    }

    /// Measures the program and its descendants.
    pub(in crate::process) fn sample(&mut self) -> Snapshot {
        let ids = self.job_object.process_ids();
        if let Some(clocks) = &mut self.wine_clocks {
            clocks.add_threads_of(&ids);
        }
        let cpu = self.cpu();
        if cpu > self.cpu_seen {
            self.cpu_seen = cpu;
            self.cpu_rose_at = Instant::now();
        }
        let is_runnable = if self.wine_clocks.is_some() {
            self.cpu_rose_at.elapsed() < WINE_ACTIVE_WINDOW
        } else {
            self.cpu_rose_at.elapsed() < ACTIVE_WINDOW
                || threads_of(&ids).iter().any(|thread| thread.is_runnable)
        };
        let memory_samples = ids.iter().filter_map(|&id| {
            let process = open_process(id).ok()?;
            Some(sample_memory(id, &process))
        });
        Snapshot { cpu, is_runnable, ..self.tally.add(memory_samples) }
    }

    fn cpu(&self) -> Duration {
        match &self.wine_clocks {
            Some(clocks) => clocks.total(),
            None => self.job_object.cpu(),
        }
    }

    /// Fails, because stacks are not sampled on Windows.
    pub(in crate::process) fn stop_one_thread(&self) -> io::Result<Option<StoppedThread>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Returns true, because Windows cannot tell. The answer serves to recognise a launch that has
    /// stalled, and here a virus scanner holds up [`Self::start`] itself, which is not idle time.
    pub fn may_be_reading_stdin(&self) -> bool {
        true
    }

    /// Kills the program and its descendants, and does not wait for them.
    pub fn kill(&self) {
        self.job_object.kill();
    }

    /// Kills what is left of the program, and returns how it ended and what it used.
    pub(in crate::process) fn reap(&mut self) -> io::Result<Reaped> {
        let peak_memory = sample_memory(self.child.id(), &self.child).peak;
        self.kill();
        let exit = Exit::from(self.child.wait()?);
        self.job_object.wait_until_empty();
        Ok(Reaped { exit, cpu: self.cpu(), peak_memory })
    }

    /// Returns false. When Windows is out of memory it refuses requests, and kills nothing.
    pub fn was_killed_for_machine_memory(_: Exit) -> bool {
        false
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.job_object.wait_until_empty();
    }
}

/// Returns a name that no other build has. Microsoft's linkers share one `mspdbsrv.exe` for each such
/// name. It would die with the job object of the build that started it, and so fail the others.
fn new_symbol_server_name() -> String {
    static BUILDS: AtomicU64 = AtomicU64::new(0);
    format!("judge-{}-{}", std::process::id(), BUILDS.fetch_add(1, Relaxed))
}

/// Words the system's refusal to start a program.
pub fn cannot_start(error: io::Error) -> io::Error {
    let mut message = format!("cannot start the program: {error}");
    if error.raw_os_error() == Some(BLOCKED_BY_POLICY) {
        message += "; Smart App Control or a similar policy refuses programs that are not signed, \
            so turn that off in Windows Security, or use WSL";
    }
    io::Error::other(message)
}

fn open_process(id: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the handle is new.
    unsafe { own_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id)) }
}

/// Makes a sample that has only the memory of a process. CPU time is taken for the whole job.
fn sample_memory(id: u32, process: &impl AsRawHandle) -> ProcessSample {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the size is that of the counters.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    ProcessSample {
        id,
        resident: Bytes(counters.WorkingSetSize as u64),
        peak: Bytes(counters.PeakWorkingSetSize as u64),
        ..ProcessSample::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_by_policy_names_smart_app_control() {
        let message = |code| cannot_start(io::Error::from_raw_os_error(code)).to_string();
        assert!(message(BLOCKED_BY_POLICY).contains("Smart App Control"));
        assert!(!message(2).contains("Smart App Control"));
    }
}
