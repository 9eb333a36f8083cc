//! The seccomp filter that every confined program has. A launcher installs it once.

use std::io;

use landlock::ABI;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{BackendError, BpfProgram, SeccompCmpOp, SeccompRule};

use super::bpf::{self, Calls, answering_with, if_argument};
use super::{Confinement, check, version};

/// The calls that always fail.
const DENIED: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_open_by_handle_at,
    // Landlock lets a program watch any folder, and so learn the names of the files in it.
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_mark,
];
/// The calls that open a file, each with the index of the argument that holds its flags.
const OPENING: &[(libc::c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];
/// The calls that fail if they are aimed at another process. Their first argument is a process, or
/// 0 for the caller.
const DENIED_ON_OTHERS: &[libc::c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];
/// The calls that set a file's mode, owner, times or attributes. A compiler needs them for its
/// output. In any other program they do nothing, but they seem to succeed, because copying a file
/// within the program's own folder makes such calls.
const IGNORED: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
];
/// The older forms of [`IGNORED`], which newer architectures do not have.
#[cfg(target_arch = "x86_64")]
const OLDER_IGNORED: &[libc::c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_IGNORED: &[libc::c_long] = &[];
// These calls are recent, and have these numbers on every architecture.
const FCHMODAT2: libc::c_long = 452;
const SETXATTRAT: libc::c_long = 463;
const REMOVEXATTRAT: libc::c_long = 466;
const FILE_SETATTR: libc::c_long = 469;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;
/// The bits of an `open` call's flags that say whether it reads or writes.
const MODE_MASK: u32 = 3;
/// The mode that opens a file neither to read nor to write. Landlock allows that for any file.
const NEITHER_READ_NOR_WRITE: u32 = 3;
/// The second byte of an `ioctl` request says whose it is. This one is that of terminals, and of
/// the few requests that any file takes, such as `FIONREAD`.
const TERMINAL_REQUESTS: u32 = (b'T' as u32) << 8;

/// The seccomp programs that keep system calls from having any effect. Each has its own answer.
pub struct SyscallFilter([BpfProgram; 5]);

impl SyscallFilter {
    /// Makes the filter for a launcher of the given kind.
    pub fn new(confinement: Confinement) -> io::Result<Self> {
        Self::compile(confinement, version::in_use()?).map_err(io::Error::other)
    }

    fn compile(confinement: Confinement, version: ABI) -> Result<Self, BackendError> {
        const NO_ERROR: i32 = 0;
        // This call keeps its flags in memory, where a filter cannot see them. A program that is told
        // that the kernel lacks it uses `openat` instead.
        let missing_calls = Calls::from([(libc::SYS_openat2, Vec::new())]);
        Ok(Self([
            bpf::denying_x32(),
            answering_with(libc::EACCES, denied_calls(version)?)?,
            answering_with(libc::ENOSYS, missing_calls)?,
            answering_with(libc::ENOTTY, unsupported_requests()?)?,
            answering_with(NO_ERROR, ignored_calls(confinement)?)?,
        ]))
    }

    /// Binds the calling process, and all that it starts, to the filter for good. This allocates
    /// nothing, so it can be called between `fork` and `execve`.
    pub fn enforce(&self) -> io::Result<()> {
        // Root could otherwise read other processes' memory, or load a module.
        let none = CapabilitySet::empty();
        let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
        set_capabilities(None, capabilities)?;

        // Files that our own caller left open must not be passed on to the program.
        let first_file = libc::STDERR_FILENO + 1;
        // SAFETY: the call takes only integers.
        check(unsafe {
            libc::syscall(libc::SYS_close_range, first_file, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
        })?;

        for program in &self.0 {
            bpf::install(program)?;
        }
        Ok(())
    }
}

fn denied_calls(version: ABI) -> Result<Calls, BackendError> {
    let mut calls = Calls::new();
    for &call in DENIED {
        calls.insert(call, Vec::new());
    }
    for &call in DENIED_ON_OTHERS {
        calls.insert(call, vec![if_aimed_at_another_process()?]);
    }

    // One end of a datagram pair can be pointed at any socket that has a path.
    let if_socket_type = |kind| if_argument(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), kind);
    let pair_rules = vec![
        if_argument(0, SeccompCmpOp::Ne, libc::AF_UNIX as u32)?,
        if_socket_type(libc::SOCK_DGRAM as u32)?,
        if_socket_type(libc::SOCK_RAW as u32)?,
    ];
    calls.insert(libc::SYS_socketpair, pair_rules);

    // These requests type and paste into the user's terminal.
    let if_request = |request| if_argument(1, SeccompCmpOp::Eq, request);
    let typing_rules = vec![if_request(libc::TIOCSTI as u32)?, if_request(libc::TIOCLINUX as u32)?];
    calls.insert(libc::SYS_ioctl, typing_rules);

    for &(call, flags_index) in OPENING {
        calls.insert(call, rules_for_opening(flags_index, version)?);
    }
    if version < version::STOPS_TRUNCATION {
        calls.insert(libc::SYS_truncate, Vec::new());
    }
    Ok(calls)
}

/// Makes the rules that match the ways of opening a file which Landlock would wrongly allow.
fn rules_for_opening(flags_index: u8, version: ABI) -> Result<Vec<SeccompRule>, BackendError> {
    let if_flags =
        |mask: u32, flags| if_argument(flags_index, SeccompCmpOp::MaskedEq(mask.into()), flags);
    let mut rules = vec![if_flags(MODE_MASK, NEITHER_READ_NOR_WRITE)?];
    if version < version::STOPS_TRUNCATION {
        // Linux truncates even a file that is opened only to be read.
        let truncate = libc::O_TRUNC as u32;
        rules.push(if_flags(MODE_MASK | truncate, libc::O_RDONLY as u32 | truncate)?);
    }
    Ok(rules)
}

/// Matches every `ioctl` request but a terminal's. Each file system has requests of its own that
/// change a file which is open only for reading, and each device has more. No list could be whole.
fn unsupported_requests() -> Result<Calls, BackendError> {
    // A rule cannot say that a byte differs, so there is one for each bit in which it may.
    let mut rules = Vec::new();
    for position in 8..16 {
        let bit: u32 = 1 << position;
        rules.push(if_argument(1, SeccompCmpOp::MaskedEq(bit.into()), !TERMINAL_REQUESTS & bit)?);
    }
    Ok(Calls::from([(libc::SYS_ioctl, rules)]))
}

fn ignored_calls(confinement: Confinement) -> Result<Calls, BackendError> {
    let mut calls = Calls::new();
    // Mono makes this call with the ids of its own threads, and aborts if it fails.
    calls.insert(libc::SYS_sched_setscheduler, vec![if_aimed_at_another_process()?]);
    if confinement == Confinement::Program {
        for &call in IGNORED.iter().chain(OLDER_IGNORED) {
            calls.insert(call, Vec::new());
        }
    }
    Ok(calls)
}

fn if_aimed_at_another_process() -> Result<SeccompRule, BackendError> {
    if_argument(0, SeccompCmpOp::Ne, 0)
}
