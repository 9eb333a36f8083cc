//! Tells a failure that the machine may have caused from one that the program caused.
//!
//! The harness lifts the soft limits of `ulimit`, but cannot lift the hard ones. So there is one
//! rule: if a hard limit is below what a program is allowed, and the run failed, the result is an
//! error that names the limit, and not a verdict. A limit is passed over only where the run's own
//! measurements rule it out.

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

/// The address space that a program may need beyond its memory and its stack.
const ADDRESS_SPACE_SLACK: Bytes = Bytes::mib(64);

/// How many open files, and how many processes, a program is taken to be allowed.
///
/// No problem states these, and every machine has a hard limit on both. The number is enough for
/// a runtime to start, and is far below any usual limit, so that those never hide a real verdict.
const ALLOWED_COUNT: u64 = 64;

/// What a compiler prints, in lower case, if it or a program that it ran was refused something.
///
/// This is the only use of stderr here. A compiler exits with the same code for a mistake in the
/// source as for a linker that the kernel has killed, so nothing else tells the two apart.
const COMPILER_REFUSAL_SIGNS: [&str; 8] = [
    "signal",
    "file too large",
    "memory",
    "could not reserve",
    "could not allocate",
    "failed to map",
    "too many open files",
    "resource temporarily unavailable",
];

/// Lifts the soft limits that the harness was started with, so that only the hard ones remain.
pub fn lift_soft_limits() {
    // The stack is left alone. With no limit on it, the C library gives threads a tiny stack.
    let resources = [Resource::Cpu, Resource::Fsize, Resource::As, Resource::Data, Resource::Nproc];
    for resource in resources {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    os::allow_open_files();
    // SAFETY: this installs no handler. A write past the limit now fails, and does not kill us.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Returns an error if the machine, and not the program, may be why this run failed. `written` is
/// the size of the file that got the program's stdout.
pub fn check(run: &Run, limits: &Limits, written: Bytes) -> Result<()> {
    static HARD_LIMITS: LazyLock<HardLimits> = LazyLock::new(HardLimits::read);
    if run.stopped == Some(Stop::MachineMemory) {
        return Err(fault(
            "the machine ran out of memory, and the kernel killed the program",
            "close other programs, or run fewer at once with -j",
        ));
    }
    let Some(Suspect { flag, name, amount }) = HARD_LIMITS.suspect(run, limits, written) else {
        return Ok(());
    };
    let ending = run.ending();
    let cause =
        format!("{ending}, and this machine's hard limit on {name}, {amount}, may be the cause");
    let help = format!(
        "start a shell without `ulimit -{flag}`, or set only the soft limit, with `ulimit -S{flag}`"
    );
    Err(Diagnostic::new(cause).quoting(&run.last_lines_of_stderr()).help(help).into())
}

/// Returns true if the kernel has killed any process for lack of memory since the last call.
pub fn has_killed_for_memory() -> bool {
    static KILLS_SEEN: AtomicU64 = AtomicU64::new(0);
    let kills = os::kills_for_memory();
    KILLS_SEEN.swap(kills, Relaxed) != kills
}

/// The hard limits that the harness was started with. `u64::MAX` stands for no limit.
struct HardLimits {
    cpu: Duration,
    file_size: Bytes,
    address_space: Bytes,
    data: Bytes,
    stack: Bytes,
    open_files: u64,
    processes: u64,
}

/// A hard limit that may have made a run fail, as a message names it.
struct Suspect {
    /// The flag of `ulimit` that sets the limit.
    flag: char,
    name: &'static str,
    amount: String,
}

impl Suspect {
    fn new(flag: char, name: &'static str, amount: impl ToString) -> Self {
        Self { flag, name, amount: amount.to_string() }
    }
}

impl HardLimits {
    fn read() -> Self {
        let hard = |resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let stack = if os::LINKER_SETS_STACK { u64::MAX } else { hard(Resource::Stack) };
        Self {
            cpu: Duration::from_secs(hard(Resource::Cpu)),
            file_size: Bytes(hard(Resource::Fsize)),
            address_space: Bytes(hard(Resource::As)),
            data: Bytes(hard(Resource::Data)),
            stack: Bytes(stack),
            open_files: hard(Resource::Nofile),
            processes: hard(Resource::Nproc),
        }
    }

    /// Returns the first hard limit that is below `allowed` and may have made the run fail.
    fn suspect(&self, run: &Run, allowed: &Limits, written: Bytes) -> Option<Suspect> {
        if self.file_size < allowed.file_size {
            // A program that ignores failing writes loses its output, and may yet exit with 0.
            let is_output_cut = written >= self.file_size;
            if is_output_cut || (has_failed(run, allowed.role) && may_be_file_too_large(run)) {
                return Some(Suspect::new('f', "file size", self.file_size));
            }
        }

        let allowed_space = allowed.memory + allowed.stack + ADDRESS_SPACE_SLACK;
        // The kernel enforces its limit by clock ticks, which under load can overcount by much.
        let came_near_cpu_limit = run.usage.cpu >= self.cpu / 2;
        let suspect = if self.cpu < allowed.cpu && came_near_cpu_limit {
            Suspect::new('t', "CPU time", format!("{} s", self.cpu.as_secs()))
        } else if self.stack < allowed.stack && may_be_stack_overflow(run, self.stack) {
            Suspect::new('s', "the stack", self.stack)
        } else if self.address_space < allowed_space {
            Suspect::new('v', "address space", self.address_space)
        } else if self.data < allowed_space {
            Suspect::new('d', "data", self.data)
        } else if self.open_files < ALLOWED_COUNT {
            Suspect::new('n', "open files", self.open_files)
        } else if self.processes < ALLOWED_COUNT {
            Suspect::new('u', "processes", self.processes)
        } else {
            return None;
        };
        has_failed(run, allowed.role).then_some(suspect)
    }
}

/// Returns true if a program ended by itself, and without doing its job. A program that the
/// harness stopped had passed one of the problem's own limits, so its verdict stands.
fn has_failed(run: &Run, role: Role) -> bool {
    if run.stopped.is_some() {
        return false;
    }
    match (run.exit, role) {
        (Exit::Code(0), _) => false,
        (Exit::Crash(_), _) => true,
        (Exit::Code(_), Role::Solution) => true,
        // The exit code of a checker or a validator is its answer.
        (Exit::Code(_), Role::Helper | Role::Server) => false,
        (Exit::Code(_), Role::Compiler) => {
            let stderr = String::from_utf8_lossy(&run.stderr).to_lowercase();
            COMPILER_REFUSAL_SIGNS.iter().any(|sign| stderr.contains(sign))
        }
    }
}

/// A write past the limit raises `SIGXFSZ`. A runtime that ignores the signal exits with an error.
fn may_be_file_too_large(run: &Run) -> bool {
    matches!(run.exit, Exit::Code(_) | Exit::Crash(Crash::FileTooLarge))
}

/// A stack overflow raises `SIGSEGV`. Rust turns that into an abort, but has by then touched all
/// of its stack, so an abort with little memory in use has another cause.
fn may_be_stack_overflow(run: &Run, stack: Bytes) -> bool {
    match run.exit {
        Exit::Crash(Crash::InvalidMemoryAccess) => true,
        Exit::Crash(Crash::Abort) => run.usage.memory.0 >= stack.0 / 2,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lowest limits that are usual anywhere.
    const USUAL: HardLimits = HardLimits {
        cpu: Duration::from_secs(u64::MAX),
        file_size: Bytes(u64::MAX),
        address_space: Bytes(u64::MAX),
        data: Bytes(u64::MAX),
        stack: Bytes(u64::MAX),
        open_files: 256,
        processes: 256,
    };
    const SEGFAULT: Exit = Exit::Crash(Crash::InvalidMemoryAccess);
    const ABORT: Exit = Exit::Crash(Crash::Abort);
    const KILLED: Exit = Exit::Crash(Crash::Other(libc::SIGKILL));

    fn solution_limits() -> Limits {
        Limits::for_solution(Duration::from_secs(9), Bytes::mib(256), Bytes::mib(64))
    }

    fn blamed_flag(hard: &HardLimits, run: &Run, allowed: &Limits) -> Option<char> {
        hard.suspect(run, allowed, Bytes(0)).map(|suspect| suspect.flag)
    }

    #[test]
    fn the_usual_limits_are_never_blamed_whatever_a_solution_prints() {
        for exit in [Exit::Code(1), SEGFAULT, ABORT, KILLED] {
            let mut run = Run::ended(exit, None);
            run.stderr = COMPILER_REFUSAL_SIGNS.join("\n").into_bytes();
            assert_eq!(blamed_flag(&USUAL, &run, &solution_limits()), None);
        }
    }

    #[test]
    fn a_low_limit_is_blamed_for_a_failure_unless_the_run_rules_it_out() {
        let low_stack = HardLimits { stack: Bytes::mib(8), ..USUAL };
        let low_file_size = HardLimits { file_size: Bytes::mib(1), ..USUAL };
        let allowed = solution_limits();
        for (hard, exit, expected) in [
            (&HardLimits { address_space: Bytes::mib(200), ..USUAL }, ABORT, Some('v')),
            (&HardLimits { address_space: Bytes::gib(4), ..USUAL }, ABORT, None),
            (&HardLimits { data: Bytes::mib(200), ..USUAL }, Exit::Code(1), Some('d')),
            (&HardLimits { open_files: 20, ..USUAL }, Exit::Code(1), Some('n')),
            (&HardLimits { processes: 20, ..USUAL }, Exit::Code(1), Some('u')),
            (&HardLimits { cpu: Duration::from_secs(1), ..USUAL }, SEGFAULT, None),
            (&low_file_size, Exit::Code(1), Some('f')),
            (&low_file_size, SEGFAULT, None),
            (&low_stack, SEGFAULT, Some('s')),
            (&low_stack, ABORT, None),
            (&low_stack, Exit::Code(101), None),
        ] {
            assert_eq!(blamed_flag(hard, &Run::ended(exit, None), &allowed), expected, "{exit}");
            assert_eq!(blamed_flag(hard, &Run::ended(Exit::Code(0), None), &allowed), None);
            for stop in [Stop::Cpu, Stop::Wall, Stop::Memory] {
                assert_eq!(blamed_flag(hard, &Run::ended(KILLED, Some(stop)), &allowed), None);
            }
        }
    }

    #[test]
    fn a_rejection_by_a_checker_or_a_compiler_is_no_failure() {
        let hard = HardLimits { address_space: Bytes::gib(4), ..USUAL };
        let time = Duration::from_secs(9);
        for allowed in [Limits::for_helper(time), Limits::for_compiler(time)] {
            assert_eq!(blamed_flag(&hard, &Run::ended(Exit::Code(1), None), &allowed), None);
            assert_eq!(blamed_flag(&hard, &Run::ended(ABORT, None), &allowed), Some('v'));
        }
    }
}
