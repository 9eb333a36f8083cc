//! Runs a program under limits and measures it. Knows no problem, and holds all `unsafe`.
//!
//! # Theory of operation
//!
//! The kernel counts a parent's memory into the peak of each child that it starts, so the harness
//! starts no program itself. Each thread owns a *launcher*: this binary, re-executed, which stays
//! small. The thread sends it a [`Job`] and open files over a socket, and gets back a [`Run`].
//!
//! - The launcher starts the program in a process group of its own, and samples it until it ends
//!   or passes a limit. Then it kills the group and any process that left it, and only then reaps
//!   the program, so that the id cannot have been reused.
//! - When the socket closes, the launcher does the same and exits. That is how a run is cancelled,
//!   and why a harness that is killed outright leaves nothing running.
//! - Waiting for a core counts against no limit. Time in which the program has no runnable thread
//!   is *idle*, and CPU time plus idle time is what the wall limit bounds. In a dialogue, every byte
//!   that moves starts that limit afresh.
//! - A job with an [`Access`] goes to a launcher of another kind, which has given up the network and
//!   most of its environment for good. `sandbox` has the details.
//!
//! This module measures; `verdict` judges.

mod cancel;
mod capture;
mod child;
mod client;
mod dialogue;
pub mod environment;
mod exit;
mod fork_server;
mod launcher;
mod limits;
mod machine;
#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod os;
#[cfg(not(target_os = "linux"))]
#[path = "posix.rs"]
mod os;
mod relay;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(not(target_os = "linux"))]
#[path = "no_sandbox.rs"]
mod sandbox;
mod spawn;
mod wire;

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::message::{Diagnostic, path_text, text_of};
use crate::units::Bytes;
pub use cancel::{Cancel, Interruptible, catch_signals, forget_interrupt, interrupted};
pub use client::{converse, run};
pub use exit::{Crash, Exit};
pub use fork_server::ForkServer;
pub use launcher::serve_if_launcher;
pub use limits::{Limits, MEMORY_SLACK, Role};
pub use machine::lift_soft_limits;
pub use os::{anonymous_file, own_executable};
pub use spawn::{OnInterrupt, detach, run_on_terminal, run_own_command};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// Starts with the program's absolute path.
    pub argv: Vec<OsString>,
    pub folder: OsString,
    /// Set on top of [`environment::inherited`].
    pub env: Vec<(OsString, OsString)>,
    pub limits: Limits,
    /// If present, the program runs in a sandbox, and can reach nothing else.
    pub access: Option<Access>,
    /// Gets all of stderr, if that is too long for [`Run::stderr`].
    pub stderr_file: Option<OsString>,
}

/// Files, and folders with all that is in them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// Only the names in these can be read.
    pub listable: Vec<OsString>,
}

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

#[derive(Clone, Copy, Default)]
pub struct Streams<'a> {
    /// Empty if absent.
    pub stdin: Option<&'a File>,
    /// Joins stderr if absent.
    pub stdout: Option<&'a File>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    /// Why the launcher killed it, if it did.
    pub stopped: Option<Stop>,
    /// When it was stopped, it may have been waiting for input.
    pub was_reading: bool,
    pub usage: Usage,
    /// The largest main stack seen while sampling.
    pub stack: Bytes,
    /// The beginning and the end, if there was much.
    pub stderr: Vec<u8>,
    pub is_stderr_cut: bool,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(0)
    }

    pub fn ran_out_of_time(&self) -> bool {
        matches!(self.stopped, Some(Stop::Cpu | Stop::Wall | Stop::Starved))
    }

    /// The error for a program that had to succeed, with the end of its stderr.
    pub fn failure_of(&self, program: &Path) -> anyhow::Error {
        let cause = format!("{} {}", path_text(program), self.ending());
        Diagnostic::new(cause).quoting(&self.last_words()).into()
    }

    fn last_words(&self) -> String {
        let stderr = text_of(self.stderr.trim_ascii());
        let lines: Vec<_> = stderr.split('\n').collect();
        lines[lines.len().saturating_sub(8)..].join("\n")
    }

    /// How it ended, as the rest of a sentence about the program.
    pub fn ending(&self) -> String {
        match self.stopped {
            None => self.exit.to_string(),
            Some(Stop::Memory) => "ran out of memory".into(),
            Some(Stop::Output) => "wrote too much".into(),
            Some(_) => format!("did not finish in {}", crate::units::time(self.usage.wall)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// It was ready to run for far longer than its wall limit, but got too little of a core.
    Starved,
    /// The other side of a dialogue had already decided the result.
    Dismissed,
    /// The kernel killed it, because the whole machine was out of memory.
    MachineMemory,
}

/// Two programs, each reading what the other writes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// The interactor ended without being led to it by the solution's end.
    pub interactor_first: bool,
    /// The last things said, oldest first.
    pub transcript: Vec<Turn>,
    pub solution_wrote: Bytes,
    /// What the solution had been sent and had not read when it ended.
    pub left_unread: Bytes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub by_solution: bool,
    pub text: Vec<u8>,
}

/// What a program and its descendants are doing at one moment.
#[derive(Default)]
struct Snapshot {
    cpu: Duration,
    resident: Bytes,
    stack: Bytes,
    runnable: bool,
}

#[cfg(test)]
impl Run {
    /// A run that used next to nothing.
    pub fn ended(exit: Exit, stopped: Option<Stop>) -> Self {
        Self {
            exit,
            stopped,
            was_reading: false,
            is_stderr_cut: false,
            usage: Usage::default(),
            stack: Bytes(0),
            stderr: Vec::new(),
        }
    }
}
