//! Takes the place of `sandbox/` on systems other than Linux, and refuses every job that asks for
//! the sandbox.

use std::io;

use anyhow::Result;

use super::{Access, Confinement};
use crate::message::fault;

/// Returns the error that says that there is no sandbox.
pub fn check_available() -> Result<()> {
    Err(fault("there is no sandbox on this system", "use Linux, or do without the sandbox"))
}

/// Returns the same error as [`check_available`].
pub fn check_debugging_in_sandbox() -> Result<()> {
    check_available()
}

/// No rules can be made on this system, so this type has no values.
pub enum FileRules {}

impl FileRules {
    pub fn new(_: &Access) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}

/// No filter can be made on this system, so this type has no values.
pub enum SyscallFilter {}

impl SyscallFilter {
    pub fn new(_: Confinement) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}

/// No filter can be made on this system, so this type has no values.
pub enum SignalFilter {}

impl SignalFilter {
    pub fn if_needed() -> io::Result<Option<Self>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&mut self) -> io::Result<()> {
        match *self {}
    }
}
