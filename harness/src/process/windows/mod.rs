//! Windows.
//!
//! The calling thread starts a program itself, suspended, and puts it in a job object before it runs.
//! All that it starts is then in that job too, and dies when the job's handle is closed: at the end of
//! the run, or with the harness however that ends.

mod console;
mod job_object;
mod program;
mod streams;
mod threads;
mod waiter;

use std::ffi::OsString;
use std::fs::File;
use std::io;
pub use std::os::windows::io::AsHandle as AsStream;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, IDLE_PRIORITY_CLASS,
};

use super::{Cancel, Dialogue, Job, Run, Streams, batch, dialogue};
use crate::message::{fault, path_text};
pub use console::{catch_interrupts, crash_name, exit_of, prepare_harness};
use job_object::JobObject;
pub use program::Process;
pub use streams::{
    LARGEST_WRITE, pipe_from_program, pipe_to_program, plain_lines, ready_part, waiting_in,
    with_plain_line_ends,
};
pub use waiter::Waiter;

/// Runs a program to its end. `Err` means that it could not be run, or that `cancel` was set.
pub fn run(job: Job, streams: Streams, cancel: &Cancel) -> Result<Run> {
    cancel.check()?;
    refuse_sandbox(&job)?;
    batch::run(&Waiter::for_batch(cancel), &job, streams).with_context(|| path_text(&job.argv[0]))
}

pub fn converse(
    solution: Job,
    interactor: Job,
    accepting_code: i32,
    transcript: OsString,
    cancel: &Cancel,
) -> Result<Dialogue> {
    refuse_sandbox(&solution)?;
    let waiter = Waiter::for_dialogue(cancel);
    Ok(dialogue::run(&waiter, &solution, &interactor, accepting_code, &transcript)?)
}

/// The program dies when the second part is dropped.
pub fn start_on_terminal(job: &Job, mut command: Command) -> Result<(Child, JobObject)> {
    refuse_sandbox(job)?;
    let object = JobObject::new(None)?;
    Ok((object.start(command.envs(job.env.iter().cloned()), 0)?, object))
}

fn refuse_sandbox(job: &Job) -> Result<()> {
    match job.access {
        Some(_) => {
            Err(fault("there is no sandbox on this system", "use Linux, or do without the sandbox"))
        }
        None => Ok(()),
    }
}

/// Starts this binary again at the lowest priority, and does not wait for it.
pub fn detach(arguments: &[OsString]) -> io::Result<()> {
    let mut command = Command::new(own_executable()?);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.creation_flags(IDLE_PRIORITY_CLASS | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command.spawn().map(drop)
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// There are no launchers here: a process is not charged for its parent's memory.
pub fn serve_if_launcher() -> Option<ExitCode> {
    None
}

/// There is no `fork`, so every run starts afresh.
pub enum ForkServer {}

impl ForkServer {
    pub fn new(_: Vec<OsString>, _: usize) -> Option<Self> {
        None
    }

    pub fn is_usable(&self) -> bool {
        match *self {}
    }

    pub fn run(&self, _: &Job, _: Streams, _: &Cancel) -> Option<Run> {
        match *self {}
    }
}

/// For the calls that return 0 when they fail.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
