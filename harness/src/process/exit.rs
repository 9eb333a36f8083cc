//! How a program ended, in terms that hold on every system.

use std::fmt;
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use super::system;

/// The way in which a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// The process exited with this code.
    Code(i32),
    /// The process died of a signal on Unix, or of an exception on Windows.
    Crash(Crash),
}

/// The signal or the exception that a process died of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crash {
    InvalidMemoryAccess,
    /// Only Windows tells a stack overflow from any other invalid access.
    StackOverflow,
    Abort,
    DivisionByZero,
    /// The process wrote past its limit on file size.
    FileTooLarge,
    /// Any other crash, with the system's number for it.
    Other(i32),
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        system::exit_of(status)
    }
}

/// An exit is shown as words that can follow the program's name: "exited with code 3".
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Crash(crash) => write!(f, "was killed by {}", system::crash_name(*crash)),
        }
    }
}
