//! Runs programs on Linux and macOS.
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
//! - A job with an [`Access`] goes to a launcher of another kind, which has given up the network
//!   and most of its environment for good. `sandbox` has the details.
//!
//! [`Run`]: super::Run

mod client;
mod communication;
mod direct;
mod fork_server;
mod launcher;
mod machine;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod os;
mod program;
mod rules_cache;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod signals;
mod spawn;
mod streams;
mod waiter;
mod wire;

pub use std::os::fd::AsFd as AsStream;

use super::{Access, Job, Role};
pub use client::{communicate, converse, run};
pub use direct::{detach, start_on_terminal};
pub use fork_server::ForkServer;
pub use launcher::serve_if_launcher;
pub use os::{anonymous_file, own_executable};
pub use program::Process;
pub use sandbox::check_debugging_in_sandbox;
pub use signals::{catch_interrupts, crash_name, exit_of};
pub use streams::{
    LARGEST_WRITE, bytes_waiting, nonblocking_reader, normalize_line_ends, pipe_from_program,
    pipe_to_program, with_plain_line_ends,
};
pub use waiter::Waiter;

/// The kind of a launcher. A launcher gives up some system calls when it starts, and all the
/// programs that it runs inherit that.
#[derive(Clone, Copy, PartialEq)]
enum Confinement {
    /// The launcher for jobs outside the sandbox, which gives up nothing.
    None,
    /// The launcher for compilers in the sandbox. They may set the mode and the times of a file.
    Compiler,
    /// The launcher for all other programs in the sandbox.
    Program,
}

impl Job {
    /// Returns the kind of launcher that has to run this job.
    fn confinement(&self) -> Confinement {
        if self.access.is_none() {
            Confinement::None
        } else if self.limits.role == Role::Compiler {
            Confinement::Compiler
        } else {
            Confinement::Program
        }
    }
}

/// Sets up the harness's own process. Call this once, before any program is run.
pub fn prepare_harness() {
    machine::lift_soft_limits();
}
