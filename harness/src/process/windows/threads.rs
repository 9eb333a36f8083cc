//! Finds out what a program's threads are doing.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::LazyLock;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{FALSE, FILETIME, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenThread, THREAD_QUERY_LIMITED_INFORMATION,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job_object::TICKS_PER_SECOND;
use super::own_handle;
use crate::process::tally::ticks_to_duration;

/// The states of a thread that count as runnable: ready, running, about to run, being paged in, and
/// ready but not yet on a core's queue.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// True if this is Wine, which gives no state for a thread, and no CPU time for a job or for
/// another process.
pub static IS_UNDER_WINE: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: both names are terminated.
    unsafe {
        let ntdll = GetModuleHandleA(c"ntdll.dll".as_ptr().cast());
        GetProcAddress(ntdll, c"wine_get_version".as_ptr().cast()).is_some()
    }
});

/// One thread, at one moment.
pub struct Thread {
    id: u32,
    pub is_runnable: bool,
}

/// Lists the threads of the given processes. This has to list the whole system, which takes a
/// millisecond or so.
pub fn threads_of(process_ids: &[u32]) -> Vec<Thread> {
    let Some(list) = list_all_processes() else {
        return Vec::new();
    };
    let mut threads = Vec::new();
    let mut entry = list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    loop {
        // SAFETY: the system has filled the list with entries, each of which leads to the next.
        let process = unsafe { entry.read_unaligned() };
        if process_ids.contains(&(process.UniqueProcessId as u32)) {
            let first_thread = entry.wrapping_add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            for index in 0..process.NumberOfThreads as usize {
                // SAFETY: the threads of a process come right after its entry.
                let thread = unsafe { first_thread.add(index).read_unaligned() };
                threads.push(Thread {
                    id: thread.ClientId.UniqueThread as u32,
                    is_runnable: RUNNABLE_STATES.contains(&thread.ThreadState),
                });
            }
        }
        if process.NextEntryOffset == 0 {
            return threads;
        }
        entry = entry.wrapping_byte_add(process.NextEntryOffset as usize);
    }
}

/// Returns the system's raw list of processes and threads. The buffer is of `u64` for alignment.
fn list_all_processes() -> Option<Vec<u64>> {
    let mut list = vec![0u64; 1 << 16];
    loop {
        let size = size_of_val(list.as_slice()) as u32;
        let buffer = list.as_mut_ptr().cast();
        let mut needed = 0;
        // SAFETY: the size is the buffer's.
        let status = unsafe {
            NtQuerySystemInformation(SystemProcessInformation, buffer, size, &mut needed)
        };
        if status >= 0 {
            return Some(list);
        }
        if status != STATUS_INFO_LENGTH_MISMATCH {
            return None;
        }
        list.resize(2 * list.len(), 0);
    }
}

/// Adds up a program's CPU time thread by thread, which is the only way under Wine.
#[derive(Default)]
pub struct ThreadClocks {
    /// A handle for each thread's id. An open handle keeps a thread's time after it has ended.
    handles: HashMap<u32, OwnedHandle>,
}

impl ThreadClocks {
    /// Starts to count any thread of these processes that has not been seen before.
    pub fn add_threads_of(&mut self, process_ids: &[u32]) {
        for thread in threads_of(process_ids) {
            let Entry::Vacant(entry) = self.handles.entry(thread.id) else {
                continue;
            };
            let rights = THREAD_QUERY_LIMITED_INFORMATION;
            // SAFETY: the handle is new.
            let opened = unsafe { own_handle(OpenThread(rights, FALSE, thread.id)) };
            if let Ok(handle) = opened {
                entry.insert(handle);
            }
        }
    }

    /// Returns the CPU time of all the threads that have been seen.
    pub fn total(&self) -> Duration {
        let ticks = self.handles.values().map(cpu_ticks).sum();
        ticks_to_duration(ticks, TICKS_PER_SECOND)
    }
}

/// Returns a thread's kernel time plus its user time.
fn cpu_ticks(thread: &OwnedHandle) -> u64 {
    let handle = thread.as_raw_handle();
    let mut created = FILETIME::default();
    let mut ended = FILETIME::default();
    let mut kernel = FILETIME::default();
    let mut user = FILETIME::default();
    // SAFETY: the handle is open, and the pointers are to live locals.
    unsafe { GetThreadTimes(handle, &mut created, &mut ended, &mut kernel, &mut user) };
    ticks_in(kernel) + ticks_in(user)
}

fn ticks_in(time: FILETIME) -> u64 {
    (u64::from(time.dwHighDateTime) << 32) | u64::from(time.dwLowDateTime)
}
