//! Keeps a program from signalling processes outside, where Landlock is too old for that.
//!
//! A filter sees only numbers, and cannot tell a program's child from a stranger. So it lets a
//! signal go only to the program's first process, or to the process group of the same id. That id is
//! known only after the fork, when nothing may be allocated. The filter is therefore compiled
//! beforehand with a stand-in, which the new process overwrites.

use std::io;

use seccompiler::{BackendError, BpfProgram, SeccompCmpOp, SeccompRule};

use super::bpf::{self, Calls, argument, if_argument};
use super::version;

/// The stand-in for the program's id. No process has this id, and no other constant in the filter
/// equals it or its negative.
const STAND_IN: i32 = 0x7654_3210;

/// The calls, besides `kill`, that send a signal to the process in their first argument.
const SENDERS: [libc::c_long; 4] =
    [libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
/// The calls that leave a process group. While a group has a member, its id goes to no new process.
/// So a descendant that has to stay in the program's group cannot reach a later owner of that id.
const LEAVING_GROUP: [libc::c_long; 2] = [libc::SYS_setsid, libc::SYS_setpgid];
/// The `fcntl` commands that choose who is signalled about a file, and with which signal. These are
/// `F_SETOWN`, `F_SETSIG` and `F_SETOWN_EX`, of which `libc` does not have all.
const CHOOSING_RECEIVER: [u32; 3] = [8, 10, 15];

/// The seccomp program for one process that is about to start.
pub struct SignalFilter(BpfProgram);

impl SignalFilter {
    /// Makes the filter, or returns `None` if Landlock does its job on this kernel.
    pub fn if_needed() -> io::Result<Option<Self>> {
        if version::in_use()? >= version::STOPS_SIGNALS {
            return Ok(None);
        }
        let program = denied_calls().and_then(|calls| bpf::answering_with(libc::EPERM, calls));
        Ok(Some(Self(program.map_err(io::Error::other)?)))
    }

    /// Binds the calling process, and all that it starts, to the filter for good. This allocates
    /// nothing, so it can be called between `fork` and `execve`.
    pub fn enforce(&mut self) -> io::Result<()> {
        let own_id = rustix::process::getpid().as_raw_pid();
        for instruction in &mut self.0 {
            if instruction.k == STAND_IN as u32 {
                instruction.k = own_id as u32;
            } else if instruction.k == -STAND_IN as u32 {
                instruction.k = -own_id as u32;
            }
        }
        bpf::install(&self.0)
    }
}

fn denied_calls() -> Result<Calls, BackendError> {
    let mut calls = Calls::new();
    let not_own_process = argument(0, SeccompCmpOp::Ne, STAND_IN as u32)?;
    let not_own_group = argument(0, SeccompCmpOp::Ne, -STAND_IN as u32)?;
    // This denies 0 too, which means the caller's group. On a terminal, that is the harness's.
    calls.insert(libc::SYS_kill, vec![SeccompRule::new(vec![not_own_process, not_own_group])?]);
    for call in SENDERS {
        calls.insert(call, vec![if_argument(0, SeccompCmpOp::Ne, STAND_IN as u32)?]);
    }
    calls.insert(libc::SYS_pidfd_send_signal, Vec::new());
    for call in LEAVING_GROUP {
        calls.insert(call, Vec::new());
    }

    // The kernel can be asked to send a signal whenever a file is ready. For a terminal it does not
    // even need a receiver, and takes the foreground group.
    let async_flag = libc::O_ASYNC as u32;
    let sets_flags = argument(1, SeccompCmpOp::Eq, libc::F_SETFL as u32)?;
    let has_async_flag = argument(2, SeccompCmpOp::MaskedEq(async_flag.into()), async_flag)?;
    let mut fcntl_rules = vec![SeccompRule::new(vec![sets_flags, has_async_flag])?];
    for command in CHOOSING_RECEIVER {
        fcntl_rules.push(if_argument(1, SeccompCmpOp::Eq, command)?);
    }
    calls.insert(libc::SYS_fcntl, fcntl_rules);
    calls.insert(libc::SYS_ioctl, vec![if_argument(1, SeccompCmpOp::Eq, libc::FIOASYNC as u32)?]);
    Ok(calls)
}
