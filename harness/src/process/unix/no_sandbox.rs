//! Only Linux has a sandbox.

use std::io;

use anyhow::Result;

use super::{Access, Confinement};
use crate::message::fault;

pub enum Rules {}

pub enum Filter {}

pub fn check_available() -> Result<()> {
    Err(fault("there is no sandbox on this system", "use Linux, or do without the sandbox"))
}

impl Rules {
    pub fn new(_: &Access) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}

impl Filter {
    pub fn new(_: Confinement) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}
