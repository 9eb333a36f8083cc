//! Runs a program under limits and measures it. This module knows nothing of problems.
//!
//! The compiler denies `unsafe` everywhere but here and in `sys/windows/`.
//!
//! # Theory of operation
//!
//! A [`Job`] says what to run, and a [`Run`] says how that went. The program is started, and then
//! sampled until it ends or passes a limit. Then it is killed, with all the processes that it has
//! started. The code in this folder does that on every system. The folders `unix` and `windows`
//! make the system calls, and explain how they keep a program from outliving the harness.
//!
//! Waiting for a core counts against no limit. Time in which the program has no runnable thread is
//! *idle*, and CPU time plus idle time is what the wall limit bounds. In a dialogue, every byte
//! that moves starts that limit afresh.
//!
//! This module only measures. The `verdict` module judges the measurements.

mod batch;
mod cancel;
mod capture;
mod dialogue;
mod engine;
pub mod environment;
mod exit;
mod interrupt;
mod job;
mod limits;
mod relay;
mod run;
mod running;
mod stacks;
#[cfg(any(test, not(target_os = "linux")))]
mod tally;
mod terminal;
mod transcript;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{PipeReader, PipeWriter};
use std::time::Duration;

use crate::units::Bytes;
pub use cancel::{CANCEL_LATENCY, Cancel, Cancelled};
pub use engine::{Engine, Executor};
pub use exit::{Crash, Exit};
pub use interrupt::{Interrupt, OnInterrupt};
pub use job::{Access, Approval, CommunicationJob, DialogueJob, Job, SolutionProcess, Streams};
pub use limits::{Limits, MEMORY_SLACK, Role};
pub use run::{Dialogue, Run, Stop, Turn, Usage};
pub use stacks::{Stack, StackRecord, read_stack_records};
pub use system::{
    ForkServer, anonymous_file, check_debugging_in_sandbox, detach, own_executable,
    prepare_harness, serve_if_launcher, with_plain_line_ends,
};
pub use terminal::run_on_terminal;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// One thing that a system's `Waiter` can wait for.
#[derive(Clone, Copy)]
enum WaitFor<'a> {
    /// The process has ended.
    Exit(&'a system::Process),
    /// The pipe has bytes to read, or its other end is closed.
    Readable(&'a PipeReader),
    /// The pipe has room for more bytes.
    Writable(&'a PipeWriter),
}

/// What a program and its descendants are doing at one moment.
#[derive(Default)]
struct Snapshot {
    /// The CPU time that they have used so far.
    cpu: Duration,
    /// The memory that they hold together.
    resident: Bytes,
    /// The size of the largest main stack, on a system that reports it.
    stack: Bytes,
    /// True if some thread is running, or is only waiting for a core.
    is_runnable: bool,
}

/// What the system reports about a process that has ended.
struct Reaped {
    exit: Exit,
    cpu: Duration,
    peak_memory: Bytes,
}
