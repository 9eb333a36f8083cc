//! How a program ended, in terms that hold on every system.

use std::fmt;
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use super::system;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Crash(Crash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crash {
    InvalidMemoryAccess,
    /// Only Windows tells this from an invalid access.
    StackOverflow,
    Abort,
    DivisionByZero,
    FileTooLarge,
    /// With the system's number for it.
    Other(i32),
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        system::exit_of(status)
    }
}

/// As the rest of a sentence about the program.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Crash(crash) => write!(f, "was killed by {}", system::crash_name(*crash)),
        }
    }
}
