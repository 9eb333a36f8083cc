//! Runs a program under limits and measures it. This module knows nothing of problems.
//!
//! The compiler denies `unsafe` everywhere but here and in `sys/windows/`.
//!
//! # Theory of operation
//!
//! A program is started, and then sampled until it ends or passes a limit. Then it is killed with all
//! that it has started. The code here does that on every system; `unix` and `windows` have the calls,
//! and say how they keep a program from outliving the harness.
//!
//! Waiting for a core counts against no limit. Time in which the program has no runnable thread is
//! *idle*, and CPU time plus idle time is what the wall limit bounds. In a dialogue, every byte that
//! moves starts that limit afresh.
//!
//! This module measures; `verdict` judges.

mod batch;
mod cancel;
mod capture;
mod child;
mod dialogue;
mod engine;
pub mod environment;
mod exit;
mod interrupt;
mod limits;
mod relay;
#[cfg(any(test, not(target_os = "linux")))]
mod tally;
mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::fs::File;
use std::io::{PipeReader, PipeWriter};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::message::{Diagnostic, path_text, text_of};
use crate::units::Bytes;
pub use cancel::{CANCEL_LATENCY, Cancel, Cancelled};
pub use engine::{Engine, Executor};
pub use exit::{Crash, Exit};
pub use interrupt::{Interrupt, OnInterrupt};
pub use limits::{Limits, MEMORY_SLACK, Role};
pub use system::{
    ForkServer, anonymous_file, detach, own_executable, prepare_harness, serve_if_launcher,
    with_plain_line_ends,
};
pub use terminal::run_on_terminal;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// Starts with the program's path, which is absolute or else from `folder`.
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

impl Job {
    /// With its program, arguments and folder.
    fn command(&self) -> Command {
        let mut command = Command::new(Path::new(&self.folder).join(&self.argv[0]));
        command.args(&self.argv[1..]).current_dir(&self.folder);
        command
    }
}

/// Files, and folders with all that is in them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// Only the names in these can be read.
    pub listable: Vec<OsString>,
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
    /// Why it was killed, if it was.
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

/// Something to wait for.
#[derive(Clone, Copy)]
enum Event<'a> {
    Exit(&'a system::Process),
    Readable(&'a PipeReader),
    Writable(&'a PipeWriter),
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
