//! The signals that the harness gets, and those that its programs die of.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::process::interrupt::INTERRUPTED_CODE;
use crate::process::{Crash, Exit, Interrupt};
use crate::sys::{SYSTEM, System};

/// Passes Ctrl-C and requests to terminate to `interrupt`, and exits when that says to.
pub fn catch_interrupts(interrupt: Interrupt) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        let interrupt = interrupt.clone();
        let handler = move || {
            if interrupt.receive() {
                low_level::exit(INTERRUPTED_CODE);
            }
        };
        // SAFETY: the handler only uses atomics and `_exit`, which are safe during a signal.
        unsafe { low_level::register(signal, handler) }?;
    }
    Ok(())
}

/// Translates the status that `wait` gave.
pub fn exit_of(status: ExitStatus) -> Exit {
    let Some(signal) = status.signal() else {
        return Exit::Code(status.code().unwrap_or_default());
    };
    Exit::Crash(crash_of(signal, SYSTEM))
}

fn crash_of(signal: i32, system: System) -> Crash {
    match signal {
        libc::SIGSEGV => Crash::InvalidMemoryAccess,
        // macOS sends this for a page that exists but is protected, such as the one below a stack.
        libc::SIGBUS if system == System::MacOs => Crash::InvalidMemoryAccess,
        libc::SIGABRT => Crash::Abort,
        libc::SIGFPE => Crash::DivisionByZero,
        libc::SIGXFSZ => Crash::FileTooLarge,
        _ => Crash::Other(signal),
    }
}

/// Names a crash, in words that can follow "was killed by".
pub fn crash_name(crash: Crash) -> String {
    match crash {
        Crash::InvalidMemoryAccess if SYSTEM == System::MacOs => {
            "SIGSEGV or SIGBUS (segmentation fault)".into()
        }
        Crash::InvalidMemoryAccess | Crash::StackOverflow => "SIGSEGV (segmentation fault)".into(),
        Crash::Abort => "SIGABRT (aborted)".into(),
        Crash::DivisionByZero => "SIGFPE (division by zero)".into(),
        Crash::FileTooLarge => "SIGXFSZ".into(),
        Crash::Other(signal) => match low_level::signal_name(signal) {
            Some(name) => name.into(),
            None => format!("signal {signal}"),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bus_error_is_an_invalid_access_only_on_macos() {
        assert_eq!(crash_of(libc::SIGBUS, System::MacOs), Crash::InvalidMemoryAccess);
        assert_eq!(crash_of(libc::SIGBUS, System::Linux), Crash::Other(libc::SIGBUS));
    }
}
