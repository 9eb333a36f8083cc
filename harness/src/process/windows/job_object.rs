//! A job object: a set of processes that are limited, measured and killed together.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::check;
use crate::process::Limits;
use crate::process::tally::duration_of;
use crate::units::Bytes;

pub const TICKS_PER_SECOND: u64 = 10_000_000;
/// The job counts memory that is only reserved for use, which we do not. Its limits are a backstop.
const MEMORY_MARGIN: Bytes = Bytes::gib(4);
const CPU_MARGIN: Duration = Duration::from_secs(2);
const MOST_LISTED: usize = 256;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The documented way needs the main thread's handle, which `Command` does not give out.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct JobObject(OwnedHandle);

#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl JobObject {
    pub fn new(limits: Option<&Limits>) -> io::Result<Self> {
        let mut settings = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut settings.BasicLimitInformation;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        if let Some(limits) = limits {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                | JOB_OBJECT_LIMIT_JOB_TIME
                | JOB_OBJECT_LIMIT_JOB_MEMORY;
            basic.PerJobUserTimeLimit =
                ((limits.cpu + CPU_MARGIN).as_secs() * TICKS_PER_SECOND) as i64;
            settings.JobMemoryLimit =
                (limits.memory + MEMORY_MARGIN).0.try_into().unwrap_or(usize::MAX);
        }
        // SAFETY: the handle is new, and the size is that of the settings.
        unsafe {
            let handle = HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()));
            let job = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&settings) as u32);
            check(SetInformationJobObject(
                job.as_raw_handle(),
                class,
                (&raw const settings).cast(),
                size,
            ))?;
            Ok(Self(job))
        }
    }

    pub fn start(&self, command: &mut Command, flags: u32) -> io::Result<Child> {
        self.start_with(command, flags, |_| ()).map(|(child, ())| child)
    }

    /// `prepare` is called while the program is in the job, and has not run yet.
    pub fn start_with<T>(
        &self,
        command: &mut Command,
        flags: u32,
        prepare: impl FnOnce(&Child) -> T,
    ) -> io::Result<(Child, T)> {
        let mut child = command.creation_flags(flags | CREATE_SUSPENDED).spawn()?;
        // SAFETY: both handles are open.
        let assigned = check(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle())
        });
        assigned.inspect_err(|_| _ = child.kill())?;
        let prepared = prepare(&child);
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok((child, prepared)),
            status => Err(io::Error::other(format!("it cannot be resumed: {status:#010X}"))),
        }
    }

    /// With that of the processes that have ended.
    pub fn cpu(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut used);
        duration_of((used.TotalUserTime + used.TotalKernelTime) as u64, TICKS_PER_SECOND)
    }

    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        self.query(JobObjectBasicProcessIdList, &mut list);
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// Until its processes are gone, their files and folders cannot be removed.
    pub fn wait_until_empty(&self) {
        let started = Instant::now();
        while !self.process_ids().is_empty() && started.elapsed() < Duration::from_secs(2) {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// `answer` is of the type that goes with `class`, and is plain integers.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the call writes no more than `size` bytes.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut *answer).cast(), size, null_mut())
        };
    }
}
