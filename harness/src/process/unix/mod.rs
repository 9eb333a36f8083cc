//! Linux and macOS.
//!
//! The kernel counts a parent's memory into the peak of each child that it starts, so the harness
//! starts no program itself. Each thread owns a *launcher*: this binary, re-executed, which stays
//! small. The thread sends it a [`Job`] and open files over a socket, and gets back a [`Run`].
//!
//! - The launcher starts the program in a process group of its own. At the end it kills the group
//!   and any process that left it, and only then reaps the program, so that the id cannot have been
//!   reused.
//! - When the socket closes, the launcher does the same and exits. That is how a run is cancelled,
//!   and why a harness that is killed outright leaves nothing running.
//! - A job with an [`Access`] goes to a launcher of another kind, which has given up the network and
//!   most of its environment for good. `sandbox` has the details.

mod client;
mod fork_server;
mod launcher;
mod machine;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod os;
mod program;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod signals;
mod spawn;
mod streams;
mod wire;

pub use std::os::fd::AsFd as AsStream;

use super::{Access, Job, Role};
pub use client::{converse, run};
pub use fork_server::ForkServer;
pub use launcher::{Waiter, serve_if_launcher};
pub use os::{anonymous_file, own_executable};
pub use program::Process;
pub use signals::{catch_interrupts, crash_name, exit_of};
pub use spawn::{detach, start_on_terminal};
pub use streams::{
    LARGEST_WRITE, pipe_from_program, pipe_to_program, plain_lines, ready_part, waiting_in,
    with_plain_line_ends,
};

/// What all of one launcher's programs are kept from doing, which it sets up once.
#[derive(Clone, Copy, PartialEq)]
enum Confinement {
    None,
    Compiler,
    Program,
}

impl Job {
    fn confinement(&self) -> Confinement {
        match (&self.access, self.limits.role) {
            (None, _) => Confinement::None,
            (Some(_), Role::Compiler) => Confinement::Compiler,
            (Some(_), _) => Confinement::Program,
        }
    }
}

pub fn prepare_harness() {
    machine::lift_soft_limits();
}
