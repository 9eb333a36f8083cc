//! A program's processes.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::Child;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use super::job_object::JobObject;
use super::threads::{Clocks, IS_UNDER_WINE, threads_of};
use crate::process::tally::{Reading, Tally};
use crate::process::{Exit, Job, Snapshot, environment};
use crate::units::Bytes;

/// Under Wine, a program counts as runnable for this long after it was last seen to work.
const AFTERGLOW: Duration = Duration::from_millis(100);

pub struct Process {
    child: Child,
    object: JobObject,
    /// Only under Wine.
    clocks: Option<Clocks>,
    tally: Tally,
    /// When its CPU time was last seen to rise, and to what.
    worked: (Instant, Duration),
}

impl Process {
    pub fn start(job: &Job, streams: [&dyn AsHandle; 3]) -> io::Result<Self> {
        let [stdin, stdout, stderr] = streams.map(|stream| stream.as_handle().try_clone_to_owned());
        let mut command = job.command();
        command.env_clear().envs(environment::inherited()).envs(job.env.iter().cloned());
        command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
        let object = JobObject::new(Some(&job.limits))?;
        let clocks = |child: &Child| {
            let mut clocks = IS_UNDER_WINE.then(Clocks::default)?;
            clocks.add(&[child.id()]);
            Some(clocks)
        };
        // In a group of its own, it does not get the Ctrl-C that is meant for us.
        let (child, clocks) = object
            .start_with(&mut command, CREATE_NEW_PROCESS_GROUP, clocks)
            .map_err(|error| io::Error::other(format!("cannot start the program: {error}")))?;
        let worked = (Instant::now(), Duration::ZERO);
        Ok(Self { child, object, clocks, tally: Tally::default(), worked })
    }

    /// Each has a job object of its own.
    pub fn tell_apart(_solution: &mut Self, _interactor: &mut Self) {}

    pub fn has_exit_event(&self) -> bool {
        true
    }

    pub fn has_ended(&self) -> io::Result<bool> {
        // SAFETY: the handle is open.
        Ok(unsafe { WaitForSingleObject(self.child.as_raw_handle(), 0) } == WAIT_OBJECT_0)
    }

    pub(in crate::process) fn sample(&mut self) -> Snapshot {
        let ids = self.object.process_ids();
        self.clocks.iter_mut().for_each(|clocks| clocks.add(&ids));
        let cpu = self.cpu();
        let has_worked = cpu > self.worked.1;
        if has_worked {
            self.worked = (Instant::now(), cpu);
        }
        let runnable = match self.clocks {
            Some(_) => self.worked.0.elapsed() < AFTERGLOW,
            None => has_worked || threads_of(&ids).iter().any(|thread| thread.is_runnable),
        };
        let readings = ids.iter().filter_map(|&id| Some(memory_of(id, &open(id)?)));
        Snapshot { cpu, runnable, ..self.tally.add(readings) }
    }

    fn cpu(&self) -> Duration {
        self.clocks.as_ref().map_or_else(|| self.object.cpu(), Clocks::total)
    }

    /// It cannot be told. A virus scanner holds up [`Self::start`], which is no idle time.
    pub fn may_be_reading_stdin(&self) -> bool {
        true
    }

    pub fn kill(&self) {
        self.object.kill();
    }

    /// Kills what is left of it, and returns its end, CPU time and peak memory.
    pub fn reap(&mut self) -> io::Result<(Exit, Duration, Bytes)> {
        let memory = memory_of(self.child.id(), &self.child).peak;
        self.kill();
        let exit = self.child.wait()?.into();
        self.object.wait_until_empty();
        Ok((exit, self.cpu(), memory))
    }

    /// The system refuses memory, and kills nothing for it.
    pub fn fell_to_machine_memory(_: Exit) -> bool {
        false
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.object.wait_until_empty();
    }
}

fn open(id: u32) -> Option<OwnedHandle> {
    // SAFETY: the handle is new.
    let handle = unsafe {
        HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id))
    };
    handle.try_into().ok()
}

fn memory_of(id: u32, process: &impl AsRawHandle) -> Reading {
    let mut used = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the size is that of the counters.
    unsafe {
        K32GetProcessMemoryInfo(process.as_raw_handle(), &mut used, size_of_val(&used) as u32)
    };
    let [resident, peak] =
        [used.WorkingSetSize, used.PeakWorkingSetSize].map(|size| Bytes(size as u64));
    Reading { id, resident, peak, ..Reading::default() }
}
