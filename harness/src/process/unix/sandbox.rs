//! Confines a program, on Linux.
//!
//! Landlock decides which files a program can open, and keeps it from signalling or tracing any
//! process outside. A seccomp filter closes what Landlock leaves open on some kernels or on all:
//! sockets of every kind, the kernel's keys and shared memory, and a file's mode, owner and times.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::LazyLock;

use anyhow::Result;
use landlock::{
    ABI, Access as _, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::{Access, Confinement};
use crate::message::fault;

/// The first version of Landlock that keeps a program from signalling processes outside.
const REQUIRED_ABI: ABI = ABI::V6;
/// The newest version of Landlock whose limits on files are used, if the kernel has them.
const NEWEST_ABI: ABI = ABI::V10;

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
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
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
/// On x86-64, each call can also be made under its number with this bit set.
const X32_BIT: libc::c_long = 1 << 30;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;

/// Returns an error if this kernel cannot confine a program.
pub fn check_available() -> Result<()> {
    static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        FileRules::new(&Access::default()).is_ok()
            && SyscallFilter::new(Confinement::Program).is_ok()
    });
    if *IS_AVAILABLE {
        return Ok(());
    }
    Err(fault(
        "the sandbox needs Linux 6.12 or later with Landlock turned on, and this is not that; \
         nothing was run",
        "use such a system, or run without the sandbox if you trust the programs",
    ))
}

/// A Landlock ruleset, which says which files one job can reach.
pub struct FileRules(OwnedFd);

impl FileRules {
    /// Makes rules that allow the given access, and nothing else.
    pub fn new(access: &Access) -> io::Result<Self> {
        match create_ruleset(access).map_err(io::Error::other)? {
            Some(ruleset) => Ok(Self(ruleset)),
            None => Err(io::Error::other("this kernel has no Landlock")),
        }
    }

    /// Binds the calling process to the rules, for good. A [`SyscallFilter`] must have been
    /// enforced first. This allocates nothing, so it can be called between `fork` and `execve`.
    pub fn enforce(&self) -> io::Result<()> {
        let ruleset = self.0.as_raw_fd();
        // SAFETY: the call takes only integers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })
    }
}

fn create_ruleset(access: &Access) -> Result<Option<OwnedFd>, RulesetError> {
    let device_rights = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let read_rights = AccessFs::from_read(REQUIRED_ABI);
    let write_rights = AccessFs::from_all(REQUIRED_ABI) & !device_rights;
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED_ABI))?
        .handle_access(AccessNet::from_all(REQUIRED_ABI))?
        .scope(Scope::from_all(REQUIRED_ABI))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST_ABI))?
        .create()?
        .add_rules(path_beneath_rules(&access.readable, read_rights))?
        .add_rules(path_beneath_rules(&access.writable, write_rights))?
        .add_rules(path_beneath_rules(&access.listable, AccessFs::ReadDir))?;
    Ok(ruleset.into())
}

/// The seccomp programs that keep system calls from having any effect.
pub struct SyscallFilter {
    /// The calls that this program matches fail with "Permission denied".
    denying: BpfProgram,
    /// The calls that this program matches do nothing, and seem to succeed.
    ignoring: BpfProgram,
}

/// System calls by number. A call matches if any of its rules holds, or always if it has no rules.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

impl SyscallFilter {
    /// Makes the filter for a launcher of the given kind.
    pub fn new(confinement: Confinement) -> io::Result<Self> {
        Self::compile(confinement).map_err(io::Error::other)
    }

    fn compile(confinement: Confinement) -> Result<Self, BackendError> {
        const NO_ERROR: i32 = 0;
        Ok(Self {
            denying: answering_with(libc::EACCES, denied_calls()?)?,
            ignoring: answering_with(NO_ERROR, ignored_calls(confinement)?)?,
        })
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

        for program in [&self.denying, &self.ignoring] {
            if seccompiler::apply_filter(program).is_err() {
                // Wrapping the library's own error would allocate.
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }
}

fn denied_calls() -> Result<Calls, BackendError> {
    let mut calls = Calls::new();
    for &call in DENIED {
        calls.insert(call, Vec::new());
    }
    for &call in DENIED_ON_OTHERS {
        calls.insert(call, vec![if_aimed_at_another_process()?]);
    }

    // One end of a datagram pair can be pointed at any socket that has a path.
    let if_socket_type = |kind| if_argument(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), kind);
    let datagram_rules =
        vec![if_socket_type(libc::SOCK_DGRAM as u64)?, if_socket_type(libc::SOCK_RAW as u64)?];
    calls.insert(libc::SYS_socketpair, datagram_rules);

    // This request types into the user's terminal.
    let if_typing = if_argument(1, SeccompCmpOp::Eq, libc::TIOCSTI as _)?;
    calls.insert(libc::SYS_ioctl, vec![if_typing]);
    Ok(calls)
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

/// Makes a rule that compares one argument of a call with a value. The first argument has index 0.
fn if_argument(index: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?;
    SeccompRule::new(vec![condition])
}

fn if_aimed_at_another_process() -> Result<SeccompRule, BackendError> {
    if_argument(0, SeccompCmpOp::Ne, 0)
}

/// Compiles a program that answers the given calls with `errno`, and lets all others through.
fn answering_with(errno: i32, mut calls: Calls) -> Result<BpfProgram, BackendError> {
    for (call, rules) in calls.clone() {
        calls.insert(call | X32_BIT, rules);
    }
    let on_other_calls = SeccompAction::Allow;
    let on_these_calls = SeccompAction::Errno(errno as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, on_other_calls, on_these_calls, architecture)?.try_into()
}

/// Turns the result of a call that returns 0 on success into an error. This allocates nothing.
fn check(result: libc::c_long) -> io::Result<()> {
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
