//! Stops one thread of a program for a moment with `ptrace`, and copies the top of its stack.
//!
//! The launcher attaches for each sample, and detaches at once. So between samples the program is an
//! ordinary child, whose signals and new threads need no care. A thread in a system call stops as the
//! call returns, which charges the kernel's time to the line that made the call.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{self, Stat};
use crate::process::stacks::{Stack, StoppedThread};

/// How much of a stack is copied. It has to hold only the calls below the user's innermost line, so
/// the depth of the user's own recursion does not matter.
const STACK_BYTES: usize = 24 << 10;
/// How long to sleep between two looks at a thread that has been asked to stop.
const PAUSE: Duration = Duration::from_micros(20);

#[derive(Clone, Copy)]
struct Thread {
    id: Pid,
    process: Pid,
}

/// Samples one running thread of the program or of its descendants, chosen at random. Returns `None`
/// if none is running, and an error if the system refuses.
pub fn stop_one_thread(root: Pid) -> io::Result<Option<StoppedThread>> {
    let mut running = Vec::new();
    let mut processes = vec![root];
    let mut visited = 0;
    while let Some(&process) = processes.get(visited) {
        visited += 1;
        let process_folder = procfs::process_folder(process);
        for id in procfs::threads(&process_folder) {
            let folder = procfs::thread_folder(&process_folder, id);
            if Stat::read(&folder).is_running() {
                running.push(Thread { id, process });
            }
            processes.extend(procfs::children(&folder));
        }
    }
    let Some(thread) = fastrand::choice(running) else { return Ok(None) };

    match thread.request(libc::PTRACE_SEIZE as _, 0, 0) {
        Err(error) if error.raw_os_error() == Some(libc::ESRCH) => return Ok(None),
        seized => seized?,
    }
    // If this fails, the thread has ended, and the wait below sees that.
    let _ = thread.request(libc::PTRACE_INTERRUPT as _, 0, 0);
    while let Some(signal) = thread.wait_for_stop(root) {
        let stopped = thread.read_stack().map(|stack| StoppedThread {
            stack,
            memory_map: procfs::read(&format!("{}/maps", thread.folder())),
            cpu: processes.iter().map(|&process| cpu_time(process)).sum(),
        });
        // This fails if the thread has been killed meanwhile. Its end then has to be waited for.
        if thread.request(libc::PTRACE_DETACH as _, 0, signal).is_ok() {
            return stopped.map(Some);
        }
    }
    Ok(None)
}

impl Thread {
    fn folder(self) -> String {
        procfs::thread_folder(&procfs::process_folder(self.process), self.id)
    }

    /// Makes a request of `ptrace` that writes none of our memory.
    fn request(self, request: libc::c_long, address: usize, data: usize) -> io::Result<()> {
        // SAFETY: the callers pass only requests whose arguments are integers.
        check(unsafe {
            libc::syscall(libc::SYS_ptrace, request, self.id.as_raw_pid(), address, data)
        })
    }

    /// Waits until the thread has stopped, and returns the signal that it was about to get, or 0.
    /// Returns `None` if it has ended.
    fn wait_for_stop(self, root: Pid) -> Option<usize> {
        loop {
            let Some(change) = self.wait(libc::WNOWAIT).ok()? else {
                // The end of a main thread is not reported while other threads live.
                if self.id == self.process && Stat::read(&self.folder()).has_ended() {
                    self.release(root);
                    return None;
                }
                std::thread::sleep(PAUSE);
                continue;
            };
            if change.si_code != libc::CLD_TRAPPED {
                self.release(root);
                return None;
            }
            // SAFETY: `waitid` has filled in the fields for a child.
            let status = unsafe { change.si_status() };
            // A stop that is no signal's has its kind above the lowest byte.
            return Some(if status > 0xff { 0 } else { status as usize });
        }
    }

    /// Lets go of a thread that has ended while it was traced. The program's main process is left
    /// for its handle to reap.
    fn release(self, root: Pid) {
        if self.id != root {
            let _ = self.wait(0);
        }
    }

    /// Returns the thread's stop or end, if there has been one. This does not block.
    fn wait(self, more_options: libc::c_int) -> io::Result<Option<libc::siginfo_t>> {
        let options = libc::WEXITED | libc::WSTOPPED | libc::WNOHANG | libc::__WALL | more_options;
        let id = self.id.as_raw_pid() as libc::id_t;
        // SAFETY: `siginfo_t` is plain integers, for which zero is valid.
        let mut change: libc::siginfo_t = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a live local.
        check(unsafe { libc::waitid(libc::P_PID, id, &mut change, options) }.into())?;
        Ok((change.si_signo != 0).then_some(change))
    }

    fn read_stack(self) -> io::Result<Stack> {
        // This has room for the general registers of either processor.
        let mut registers = [0u64; 34];
        let mut buffer = libc::iovec {
            iov_base: registers.as_mut_ptr().cast(),
            iov_len: size_of_val(&registers),
        };
        let request = libc::PTRACE_GETREGSET as libc::c_long;
        let set = libc::NT_PRSTATUS as usize;
        // SAFETY: the kernel writes at most `iov_len` bytes, to a live local.
        check(unsafe {
            libc::syscall(libc::SYS_ptrace, request, self.id.as_raw_pid(), set, &raw mut buffer)
        })?;
        // The indices are those of the kernel's `user_regs_struct`.
        let [instruction, stack_pointer, frame_pointer, link] = if cfg!(target_arch = "aarch64") {
            [registers[32], registers[31], registers[29], registers[30]]
        } else {
            [registers[16], registers[19], registers[4], 0]
        };

        let mut memory = vec![0; STACK_BYTES];
        let file = File::open(format!("{}/mem", self.folder()))?;
        // The read ends early at the end of the stack, and fails just after the stack has overflowed.
        let length = file.read_at(&mut memory, stack_pointer).unwrap_or(0);
        memory.truncate(length);
        Ok(Stack { instruction, stack_pointer, frame_pointer, link, memory })
    }
}

/// The CPU time of all of a process's threads. It is finer than the figure in `/proc`.
fn cpu_time(process: Pid) -> Duration {
    let mut clock = 0;
    // SAFETY: `timespec` is plain integers, and both pointers are to live locals.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        if libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
