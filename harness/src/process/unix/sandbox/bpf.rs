//! Makes seccomp programs from lists of system calls, and installs them.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

/// On x86-64, a call whose number has this bit set is made under the x32 convention.
const X32_BIT: u32 = 1 << 30;

/// System calls by number. A call matches if any of its rules holds, or always if it has no rules.
pub type Calls = BTreeMap<i64, Vec<SeccompRule>>;

/// Compares the low 32 bits of one of a call's arguments with a value. The first has index 0.
pub fn argument(
    index: u8,
    test: SeccompCmpOp,
    value: u32,
) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.into())
}

/// Makes a rule whose only condition is one [`argument`].
pub fn if_argument(index: u8, test: SeccompCmpOp, value: u32) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![argument(index, test, value)?])
}

/// Compiles a program that answers the given calls with `errno`, and lets all others through. The
/// program kills a process that makes a call of another architecture, such as 32-bit x86.
pub fn answering_with(errno: i32, calls: Calls) -> Result<BpfProgram, BackendError> {
    let on_other_calls = SeccompAction::Allow;
    let on_these_calls = SeccompAction::Errno(errno as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, on_other_calls, on_these_calls, architecture)?.try_into()
}

/// Makes a program that denies every x32 call. Those count as calls of x86-64, but have numbers of
/// their own, so no list of [`Calls`] would match them.
pub fn denying_x32() -> BpfProgram {
    const OFFSET_OF_NUMBER: u32 = 0;
    let statement = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let test_bit = statement(libc::BPF_JMP | libc::BPF_JSET | libc::BPF_K, X32_BIT);
    vec![
        statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, OFFSET_OF_NUMBER),
        // If the bit is clear, one instruction is skipped.
        sock_filter { jf: 1, ..test_bit },
        statement(libc::BPF_RET, SeccompAction::Errno(libc::EACCES as u32).into()),
        statement(libc::BPF_RET, SeccompAction::Allow.into()),
    ]
}

/// Binds the calling process, and all that it starts, to a program. This allocates nothing.
pub fn install(program: &[sock_filter]) -> io::Result<()> {
    // Wrapping the library's own error would allocate.
    seccompiler::apply_filter(program).map_err(|_| io::Error::last_os_error())
}
