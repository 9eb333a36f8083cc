//! The signals that the harness gets, and those that its programs die of.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::process::interrupt::INTERRUPTED_CODE;
use crate::process::{Crash, Exit, Interrupt};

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

pub fn exit_of(status: ExitStatus) -> Exit {
    Exit::Crash(match status.signal() {
        None => return Exit::Code(status.code().unwrap_or_default()),
        Some(libc::SIGSEGV) => Crash::InvalidMemoryAccess,
        Some(libc::SIGABRT) => Crash::Abort,
        Some(libc::SIGFPE) => Crash::DivisionByZero,
        Some(libc::SIGXFSZ) => Crash::FileTooLarge,
        Some(signal) => Crash::Other(signal),
    })
}

pub fn crash_name(crash: Crash) -> String {
    match crash {
        Crash::InvalidMemoryAccess | Crash::StackOverflow => "SIGSEGV (segmentation fault)".into(),
        Crash::Abort => "SIGABRT (aborted)".into(),
        Crash::DivisionByZero => "SIGFPE (division by zero)".into(),
        Crash::FileTooLarge => "SIGXFSZ".into(),
        Crash::Other(signal) => signal_hook::low_level::signal_name(signal)
            .map_or_else(|| format!("signal {signal}"), String::from),
    }
}
