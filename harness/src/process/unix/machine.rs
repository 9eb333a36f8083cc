//! Tells a failure that the machine caused from one that the program did.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::os;
use crate::message::{Diagnostic, fault};
use crate::process::{Crash, Exit, Limits, Role, Run, Stop};
use crate::units::Bytes;

/// What a program may need beyond its resident memory, since it also reserves some.
const ADDRESS_SPACE_SLACK: Bytes = Bytes::mib(64);
const RESOURCES: [Resource; 6] = [
    Resource::Cpu,
    Resource::Fsize,
    Resource::As,
    Resource::Data,
    Resource::Nproc,
    Resource::Stack,
];

/// In lower case: what runtimes and compilers say when they are refused each thing.
const MEMORY_WORDS: &[&str] =
    &["memory", "alloc", "reserve", "heap", "mmap", "failed to map", "signal", "ulimit"];
const TASK_WORDS: &[&str] = &[
    "resource temporarily unavailable",
    "cannot fork",
    "native thread",
    "start new thread",
    "spawn",
];
const FILE_SIZE_WORDS: &[&str] = &["file too large", "file size limit", "sigxfsz", "signal 25"];
const CPU_WORDS: &[&str] = &["killed", "cpu time limit"];

/// Lifts the soft limits that the harness was started with, so that only the hard ones remain.
pub fn lift_soft_limits() {
    // A stack without a limit would make the C library give threads a tiny one.
    for resource in RESOURCES.into_iter().filter(|&resource| resource != Resource::Stack) {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    os::allow_open_files();
    // SAFETY: this installs no handler. A write past the limit now fails, and does not kill us.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// An error if the machine, and not the program, may be why this run failed.
pub fn check(run: &Run, limits: &Limits, written: Bytes) -> Result<()> {
    static HARD: LazyLock<HardLimits> = LazyLock::new(HardLimits::read);
    if run.stopped == Some(Stop::MachineMemory) {
        return Err(fault(
            "the machine ran out of memory, and the kernel killed the program",
            "close other programs, or run fewer at once with -j",
        ));
    }
    match HARD.cause_of(run, limits, written) {
        None => Ok(()),
        Some((flag, what)) => Err(Diagnostic::new(format!("{}, and this machine's hard limit on {what} may be the cause", run.ending()))
            .quoting(&run.last_words())
            .help(format!("start a shell without `ulimit -{flag}`, or set only the soft limit, with `ulimit -S{flag}`")).into()),
    }
}

/// Whether the kernel has killed anything for memory since this was last asked.
pub fn has_killed_for_memory() -> bool {
    static KILLS: AtomicU64 = AtomicU64::new(0);
    let kills = os::kills_for_memory();
    KILLS.swap(kills, Relaxed) != kills
}

/// `u64::MAX` where there is none.
#[derive(Clone, Copy)]
struct HardLimits {
    cpu: Duration,
    file_size: Bytes,
    address_space: Bytes,
    data: Bytes,
    tasks: u64,
    stack: Bytes,
    open_files: u64,
}

impl HardLimits {
    fn read() -> Self {
        let hard = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let [cpu, file_size, address_space, data, tasks, stack] = RESOURCES.map(hard);
        Self {
            cpu: Duration::from_secs(cpu),
            file_size: Bytes(file_size),
            address_space: Bytes(address_space),
            data: Bytes(data),
            tasks,
            stack: Bytes(if os::LINKER_SETS_STACK { u64::MAX } else { stack }),
            open_files: hard(Resource::Nofile),
        }
    }

    /// The flag of `ulimit`, and the limit in words.
    fn cause_of(&self, run: &Run, limits: &Limits, written: Bytes) -> Option<(char, String)> {
        let is_cut_short = self.file_size < limits.file_size && written >= self.file_size;
        if !is_cut_short && (run.succeeded() || run.stopped.is_some()) {
            return None;
        }
        let stderr = String::from_utf8_lossy(&run.stderr).to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| stderr.contains(word));
        let crash = if let Exit::Crash(crash) = run.exit { Some(crash) } else { None };
        // A solution can fail in any way for lack of memory, but a tool says so or crashes.
        let lacks_memory = |hard: Bytes| match limits.role {
            _ if hard.0 == u64::MAX => false,
            Role::Solution => {
                says(MEMORY_WORDS) || hard < limits.memory + limits.stack + ADDRESS_SPACE_SLACK
            }
            _ => says(MEMORY_WORDS) || crash.is_some(),
        };
        // The kernel enforces the limit by clock ticks, which under load can overcount by much.
        let margin = if crash == Some(Crash::Other(libc::SIGKILL)) { 2.0 } else { 1.1 };
        let has_used_cpu =
            run.usage.cpu.mul_f64(margin) >= self.cpu && (crash.is_some() || says(CPU_WORDS));
        let may_have_overflowed =
            crash == Some(Crash::InvalidMemoryAccess) || says(&["overflowed its stack"]);

        let causes = [
            (
                self.file_size < limits.file_size
                    && (is_cut_short
                        || crash == Some(Crash::FileTooLarge)
                        || says(FILE_SIZE_WORDS)),
                'f',
                format!("file size, {},", self.file_size),
            ),
            (
                self.cpu < limits.cpu && has_used_cpu,
                't',
                format!("CPU time, {} s,", self.cpu.as_secs()),
            ),
            (
                self.stack < limits.stack && may_have_overflowed,
                's',
                format!("the stack, {},", self.stack),
            ),
            (
                lacks_memory(self.address_space),
                'v',
                format!("address space, {},", self.address_space),
            ),
            (lacks_memory(self.data), 'd', format!("data, {},", self.data)),
            (
                self.open_files < 1024 && says(&["too many open files"]),
                'n',
                format!("open files, {},", self.open_files),
            ),
            (self.tasks < 4096 && says(TASK_WORDS), 'u', format!("processes, {},", self.tasks)),
        ];
        causes.into_iter().find(|(applies, ..)| *applies).map(|(_, flag, what)| (flag, what))
    }
}
