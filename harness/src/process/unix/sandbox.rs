//! Confines a program, on Linux.
//!
//! Landlock decides which files a program can open, and keeps it from signalling or tracing any
//! process outside. What Landlock leaves open on some kernels or on all, a seccomp filter closes:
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
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::{Access, Confinement};
use crate::message::fault;

/// The first that keeps signals in.
const REQUIRED: ABI = ABI::V6;
const NEWEST: ABI = ABI::V10;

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
/// Their first argument is a process, or 0 for the caller.
const DENIED_ON_OTHERS: &[libc::c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];
/// A compiler needs these for its output. For any other program they seem to succeed and do nothing,
/// since copying a file in its own folder calls them.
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
// Recent calls, which have these numbers on every architecture.
const FCHMODAT2: libc::c_long = 452;
const SETXATTRAT: libc::c_long = 463;
const REMOVEXATTRAT: libc::c_long = 466;
const FILE_SETATTR: libc::c_long = 469;
/// On x86-64, each call can also be made under its number with this bit set.
const X32: libc::c_long = 1 << 30;

pub fn check_available() -> Result<()> {
    static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        Rules::new(&Access::default()).is_ok() && Filter::new(Confinement::Program).is_ok()
    });
    if *IS_AVAILABLE {
        return Ok(());
    }
    Err(fault(
        "the sandbox needs Linux 6.12 or later with Landlock turned on, and this is not that; nothing was run",
        "use such a system, or run without the sandbox if you trust the programs",
    ))
}

/// Which files one job can reach.
pub struct Rules(OwnedFd);

impl Rules {
    pub fn new(access: &Access) -> io::Result<Self> {
        let ruleset: Option<OwnedFd> = Self::ruleset(access).map_err(io::Error::other)?;
        ruleset.map(Self).ok_or_else(|| io::Error::other("this kernel has no Landlock"))
    }

    fn ruleset(access: &Access) -> Result<Option<OwnedFd>, RulesetError> {
        let never = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
        let ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(REQUIRED))?
            .handle_access(AccessNet::from_all(REQUIRED))?
            .scope(Scope::from_all(REQUIRED))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(&access.readable, AccessFs::from_read(REQUIRED)))?
            .add_rules(path_beneath_rules(&access.writable, AccessFs::from_all(REQUIRED) & !never))?
            .add_rules(path_beneath_rules(&access.listable, AccessFs::ReadDir))?;
        Ok(ruleset.into())
    }

    /// On the calling process, for good. It allocates nothing, and needs a [`Filter`] before it.
    pub fn enforce(&self) -> io::Result<()> {
        // SAFETY: the call takes only integers.
        let result =
            unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) };
        if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

/// Which system calls are refused.
pub struct Filter(Vec<BpfProgram>);

impl Filter {
    pub fn new(confinement: Confinement) -> io::Result<Self> {
        Self::programs(confinement).map(Self).map_err(io::Error::other)
    }

    fn programs(confinement: Confinement) -> Result<Vec<BpfProgram>, seccompiler::BackendError> {
        let only_if = |argument, test, value| {
            SeccompRule::new(vec![SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                test,
                value,
            )?])
        };

        let mut denied: BTreeMap<_, _> = DENIED.iter().map(|&call| (call, Vec::new())).collect();
        for &call in DENIED_ON_OTHERS {
            denied.insert(call, vec![only_if(0, SeccompCmpOp::Ne, 0)?]);
        }
        // One end of a datagram pair can be pointed at any socket that has a path.
        let kinds = [libc::SOCK_DGRAM, libc::SOCK_RAW]
            .map(|kind| only_if(1, SeccompCmpOp::MaskedEq(0xf), kind as u64));
        denied.insert(libc::SYS_socketpair, kinds.into_iter().collect::<Result<_, _>>()?);
        // This one types into the user's terminal.
        denied.insert(libc::SYS_ioctl, vec![only_if(1, SeccompCmpOp::Eq, libc::TIOCSTI as _)?]);
        let mut programs = vec![Self::failing_with(libc::EACCES, denied)?];
        // Mono calls this with its own threads' ids, and aborts if it fails. So it seems to succeed.
        let on_others = vec![only_if(0, SeccompCmpOp::Ne, 0)?];
        let mut ignored = BTreeMap::from([(libc::SYS_sched_setscheduler, on_others)]);
        if confinement == Confinement::Program {
            ignored.extend(IGNORED.iter().chain(OLDER_IGNORED).map(|&call| (call, Vec::new())));
        }
        programs.push(Self::failing_with(0, ignored)?);
        Ok(programs)
    }

    fn failing_with(
        error: i32,
        mut calls: BTreeMap<i64, Vec<SeccompRule>>,
    ) -> Result<BpfProgram, seccompiler::BackendError> {
        calls.extend(calls.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
        SeccompFilter::new(
            calls,
            SeccompAction::Allow,
            SeccompAction::Errno(error as u32),
            std::env::consts::ARCH.try_into()?,
        )?
        .try_into()
    }

    /// On the calling process and all that it starts, for good. It allocates nothing.
    pub fn enforce(&self) -> io::Result<()> {
        // Root could otherwise read other processes' memory, or load a module.
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        // SAFETY: the call takes only integers. It keeps files that our own caller left open from being passed on.
        if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) }
            != 0
        {
            return Err(io::Error::last_os_error());
        }
        self.0
            .iter()
            .try_for_each(|program| seccompiler::apply_filter(program))
            .map_err(|_| io::Error::last_os_error())
    }
}
