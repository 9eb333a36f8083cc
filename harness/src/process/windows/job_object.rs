//! A job object: a set of processes that Windows limits, measures and kills together.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::{check, own_handle};
use crate::process::Limits;
use crate::process::tally::ticks_to_duration;
use crate::units::Bytes;

/// The rate of the clock that Windows counts CPU time in.
pub const TICKS_PER_SECOND: u64 = 10_000_000;
/// How far past a program's limit on memory the job's own limit is set. The job's limits are only a
/// backstop to the sampling, and this one also counts memory that has not been touched.
const MEMORY_BACKSTOP: Bytes = Bytes::gib(4);
/// How far past a program's limit on CPU time the job's own limit is set.
const CPU_BACKSTOP: Duration = Duration::from_secs(2);
/// The most processes of one job that are listed.
const MOST_LISTED: usize = 256;
/// How long to wait for killed processes to go, and how often to look meanwhile.
const LONGEST_WAIT_FOR_EMPTY: Duration = Duration::from_secs(2);
const POLLING_PERIOD: Duration = Duration::from_micros(200);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// Resumes a suspended process. The documented way needs the handle of its main thread, which
    /// `Command` does not give out.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// The handle of a job object. Dropping it kills every process in the job.
pub struct JobObject(OwnedHandle);

/// The system's `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one id.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl JobObject {
    /// Makes an empty job object, with backstops to `limits` if those are given.
    pub fn new(limits: Option<&Limits>) -> io::Result<Self> {
        let settings = settings_for(limits);
        // SAFETY: the handle is new.
        let handle = unsafe { own_handle(CreateJobObjectW(null(), null())) }?;
        let class = JobObjectExtendedLimitInformation;
        let buffer = (&raw const settings).cast();
        let size = size_of_val(&settings) as u32;
        // SAFETY: the handle is open, and the size is that of the settings.
        check(unsafe { SetInformationJobObject(handle.as_raw_handle(), class, buffer, size) })?;
        Ok(Self(handle))
    }

    /// Starts a program in this job. It does not run until it is passed to [`resume`].
    pub fn start_suspended(&self, command: &mut Command, creation_flags: u32) -> io::Result<Child> {
        command.creation_flags(creation_flags | CREATE_SUSPENDED);
        let mut child = command.spawn()?;
        let job = self.0.as_raw_handle();
        // SAFETY: both handles are open.
        let assigned = check(unsafe { AssignProcessToJobObject(job, child.as_raw_handle()) });
        if let Err(error) = assigned {
            let _ = child.kill();
            return Err(error);
        }
        Ok(child)
    }

    /// Returns the CPU time of all the job's processes, including those that have ended.
    pub fn cpu(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut used);
        let ticks = used.TotalUserTime + used.TotalKernelTime;
        ticks_to_duration(ticks as u64, TICKS_PER_SECOND)
    }

    /// Lists the job's living processes.
    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        self.query(JobObjectBasicProcessIdList, &mut list);
        let ids = list.ids.iter().take(list.listed as usize);
        ids.map(|&id| id as u32).collect()
    }

    /// Kills all the job's processes, and does not wait for them.
    pub fn kill(&self) {
        const EXIT_CODE: u32 = 1;
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), EXIT_CODE) };
    }

    /// Waits for killed processes to go. Until they have, their files and folders cannot be
    /// removed.
    pub fn wait_until_empty(&self) {
        let started = Instant::now();
        while !self.process_ids().is_empty() && started.elapsed() < LONGEST_WAIT_FOR_EMPTY {
            std::thread::sleep(POLLING_PERIOD);
        }
    }

    /// Fills in `answer`, which must be of the type that goes with `class`, and be plain integers.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let job = self.0.as_raw_handle();
        let buffer = (&raw mut *answer).cast();
        let size = size_of::<T>() as u32;
        // SAFETY: the call writes no more than `size` bytes.
        unsafe { QueryInformationJobObject(job, class, buffer, size, null_mut()) };
    }
}

/// Lets a program from [`JobObject::start_suspended`] run.
pub fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open.
    let status = unsafe { NtResumeProcess(child.as_raw_handle()) };
    if status < 0 {
        return Err(io::Error::other(format!("it cannot be resumed: {status:#010X}")));
    }
    Ok(())
}

fn settings_for(limits: Option<&Limits>) -> JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
    let mut settings = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let basic = &mut settings.BasicLimitInformation;
    basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    if let Some(limits) = limits {
        basic.LimitFlags |= JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_TIME
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        let cpu = limits.cpu + CPU_BACKSTOP;
        basic.PerJobUserTimeLimit = (cpu.as_secs() * TICKS_PER_SECOND) as i64;
        let memory = limits.memory + MEMORY_BACKSTOP;
        settings.JobMemoryLimit = usize::try_from(memory.0).unwrap_or(usize::MAX);
    }
    settings
}
