//! How a program ended, in terms that hold on every system.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Crash(Crash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crash {
    InvalidMemoryAccess,
    Abort,
    DivisionByZero,
    FileTooLarge,
    /// With the system's number for it.
    Other(i32),
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        let crash = match status.signal() {
            None => return Self::Code(status.code().unwrap_or_default()),
            Some(libc::SIGSEGV) => Crash::InvalidMemoryAccess,
            Some(libc::SIGABRT) => Crash::Abort,
            Some(libc::SIGFPE) => Crash::DivisionByZero,
            Some(libc::SIGXFSZ) => Crash::FileTooLarge,
            Some(signal) => Crash::Other(signal),
        };
        Self::Crash(crash)
    }
}

/// As the rest of a sentence about the program.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Crash(crash) => write!(f, "was killed by {crash}"),
        }
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::InvalidMemoryAccess => f.write_str("SIGSEGV (segmentation fault)"),
            Self::Abort => f.write_str("SIGABRT (aborted)"),
            Self::DivisionByZero => f.write_str("SIGFPE (division by zero)"),
            Self::FileTooLarge => f.write_str("SIGXFSZ"),
            Self::Other(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => f.write_str(name),
                None => write!(f, "signal {signal}"),
            },
        }
    }
}
