//! What a program's threads are doing.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::sync::LazyLock;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{FILETIME, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenThread, THREAD_QUERY_LIMITED_INFORMATION,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job_object::TICKS_PER_SECOND;
use crate::process::tally::duration_of;

/// Ready, running, about to run, being paged in, and ready but not yet on a core's queue.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// Wine gives no state for a thread, and no CPU time for a job or another process.
pub static IS_UNDER_WINE: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: both names are terminated.
    unsafe {
        GetProcAddress(
            GetModuleHandleA(c"ntdll.dll".as_ptr().cast()),
            c"wine_get_version".as_ptr().cast(),
        )
        .is_some()
    }
});

pub struct Thread {
    id: u32,
    pub is_runnable: bool,
}

/// This lists the whole system, which takes a millisecond or so.
pub fn threads_of(processes: &[u32]) -> Vec<Thread> {
    let (mut list, mut needed) = (vec![0u64; 1 << 16], 0);
    loop {
        let size = size_of_val(&list[..]) as u32;
        // SAFETY: the size is the buffer's.
        match unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                list.as_mut_ptr().cast(),
                size,
                &mut needed,
            )
        } {
            STATUS_INFO_LENGTH_MISMATCH => list.resize(2 * list.len(), 0),
            0.. => break,
            _ => return Vec::new(),
        }
    }
    let (mut threads, mut entry) = (Vec::new(), list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>());
    loop {
        // SAFETY: the system has laid out entries, each with its threads right after it.
        let process = unsafe { entry.read_unaligned() };
        if processes.contains(&(process.UniqueProcessId as u32)) {
            let first = entry.wrapping_add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            threads.extend((0..process.NumberOfThreads as usize).map(|index| {
                // SAFETY: as above.
                let thread = unsafe { first.add(index).read_unaligned() };
                let is_runnable = RUNNABLE_STATES.contains(&thread.ThreadState);
                Thread { id: thread.ClientId.UniqueThread as u32, is_runnable }
            }));
        }
        match process.NextEntryOffset {
            0 => return threads,
            offset => entry = entry.wrapping_byte_add(offset as usize),
        }
    }
}

/// Adds up CPU time by thread. An open handle keeps a thread's time after it has ended.
#[derive(Default)]
pub struct Clocks(HashMap<u32, OwnedHandle>);

impl Clocks {
    pub fn add(&mut self, processes: &[u32]) {
        for Thread { id, .. } in threads_of(processes) {
            // SAFETY: the handle is new.
            let open = || unsafe {
                HandleOrNull::from_raw_handle(OpenThread(THREAD_QUERY_LIMITED_INFORMATION, 0, id))
            };
            if !self.0.contains_key(&id) {
                self.0.extend(OwnedHandle::try_from(open()).map(|handle| (id, handle)));
            }
        }
    }

    pub fn total(&self) -> Duration {
        let ticks = |thread: &OwnedHandle| {
            let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
            // SAFETY: the handle is open, and the pointers are to live locals.
            unsafe {
                GetThreadTimes(
                    thread.as_raw_handle(),
                    &mut created,
                    &mut ended,
                    &mut kernel,
                    &mut user,
                )
            };
            [kernel, user]
                .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime))
        };
        duration_of(self.0.values().flat_map(ticks).sum(), TICKS_PER_SECOND)
    }
}
