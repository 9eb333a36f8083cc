//! Confines a program, on Linux.
//!
//! Landlock decides which files a program can open, and keeps it from tracing any process outside.
//! Seccomp filters close what Landlock leaves open on some kernels or on all:
//!
//! | What a program must not do | What stops it |
//! |---|---|
//! | Use a socket, the kernel's keys or shared memory | The launcher's filter |
//! | Watch a folder, or change a file's mode, owner, times or flags | The launcher's filter |
//! | Truncate a file | Landlock from version 3, and before that the launcher's filter |
//! | Signal a process outside | Landlock from version 6, and before that a filter for each program |

mod bpf;
mod file_rules;
mod filter;
mod signal_filter;
mod version;

use std::io;
use std::sync::LazyLock;

use anyhow::Result;

use super::{Access, Confinement};
use crate::message::fault;
pub use file_rules::FileRules;
pub use filter::SyscallFilter;
pub use signal_filter::SignalFilter;

/// Returns an error if this kernel cannot confine a program.
pub fn check_available() -> Result<()> {
    static OBSTACLE: LazyLock<Option<String>> =
        LazyLock::new(|| prepare_everything().err().map(|error| error.to_string()));
    let Some(obstacle) = &*OBSTACLE else {
        return Ok(());
    };
    Err(fault(
        format!(
            "the sandbox needs Linux 5.19 or later with Landlock turned on, but {obstacle}; \
             nothing was run"
        ),
        "use such a system, or run without the sandbox if you trust the programs",
    ))
}

/// Returns an error if a debugger such as GDB cannot work in the sandbox. It has its child stop
/// itself with a signal, which a [`SignalFilter`] does not allow.
pub fn check_debugging_in_sandbox() -> Result<()> {
    check_available()?;
    if version::in_use()? >= version::STOPS_SIGNALS {
        return Ok(());
    }
    Err(fault(
        "to debug a compiled program in the sandbox takes Linux 6.12 or later",
        "use such a system, or debug without the sandbox if you trust the program",
    ))
}

/// Makes each part of the sandbox, to see that it can be made. This enforces none of them.
fn prepare_everything() -> io::Result<()> {
    FileRules::new(&Access::default())?;
    SyscallFilter::new(Confinement::Program)?;
    SignalFilter::if_needed()?;
    Ok(())
}

/// Turns the result of a call that returns 0 on success into an error. This allocates nothing.
fn check(result: libc::c_long) -> io::Result<()> {
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
