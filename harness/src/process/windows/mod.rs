//! Runs programs on Windows.
//!
//! The calling thread starts a program itself, suspended, and puts it in a job object before it
//! runs. All that the program starts is then in that job too, and dies when the job's handle is
//! closed. That happens at the end of the run, or when the harness ends, however it does.

mod console;
mod crashes;
mod job_object;
mod program;
mod streams;
mod threads;
mod waiter;

use std::ffi::OsString;
use std::fs::File;
use std::io;
pub use std::os::windows::io::AsHandle as AsStream;
use std::os::windows::io::{HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, IDLE_PRIORITY_CLASS,
};

use super::{Cancel, CommunicationJob, Dialogue, DialogueJob, Job, Run, Streams, batch, dialogue};
use crate::message::{fault, path_text};
pub use console::{catch_interrupts, prepare_harness};
pub use crashes::{crash_name, exit_of};
use job_object::JobObject;
pub use program::Process;
pub use streams::{
    LARGEST_WRITE, bytes_waiting, nonblocking_reader, normalize_line_ends, pipe_from_program,
    pipe_to_program, with_plain_line_ends,
};
pub use waiter::Waiter;

/// Runs a program to its end. `Err` means that it could not be run, or that `cancel` was set.
pub fn run(job: Job, streams: Streams, cancel: &Cancel) -> Result<Run> {
    cancel.check()?;
    refuse_sandbox(&job)?;
    let waiter = Waiter::for_batch(cancel);
    batch::run(&waiter, &job, streams).with_context(|| path_text(&job.argv[0]))
}

/// Runs two programs against each other, until both have ended.
pub fn converse(job: DialogueJob, cancel: &Cancel) -> Result<Dialogue> {
    refuse_sandbox(&job.solution)?;
    let waiter = Waiter::for_dialogue(cancel);
    Ok(dialogue::run(&waiter, &job)?)
}

/// Fails, since a manager and its stubs are written for the named pipes of Unix.
pub fn communicate(_: CommunicationJob, _: &Cancel) -> Result<Dialogue> {
    Err(fault("a communication task cannot be run on Windows", "run it under WSL"))
}

/// Starts `command` with the job's environment. The program dies when the job object is dropped.
pub fn start_on_terminal(job: &Job, mut command: Command) -> Result<(Child, JobObject)> {
    const NO_FLAGS: u32 = 0;
    refuse_sandbox(job)?;
    let job_object = JobObject::new(None)?;
    command.envs(job.env.iter().cloned());
    let child =
        job_object.start_suspended(&mut command, NO_FLAGS).map_err(program::cannot_start)?;
    job_object::resume(&child)?;
    Ok((child, job_object))
}

fn refuse_sandbox(job: &Job) -> Result<()> {
    if job.access.is_none() {
        return Ok(());
    }
    Err(no_sandbox())
}

/// Returns the error that says that there is no sandbox.
pub fn check_debugging_in_sandbox() -> Result<()> {
    Err(no_sandbox())
}

fn no_sandbox() -> anyhow::Error {
    fault("there is no sandbox on this system", "use Linux, or do without the sandbox")
}

/// Starts this binary again at the lowest priority, and does not wait for it.
pub fn detach(arguments: &[OsString]) -> io::Result<()> {
    let mut command = Command::new(own_executable()?);
    command.args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.creation_flags(IDLE_PRIORITY_CLASS | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command.spawn()?;
    Ok(())
}

/// Makes a file with no name, which vanishes when it is closed.
pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Returns the path of this binary.
pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Returns `None`. Windows needs no launchers, because it does not charge a process for its
/// parent's memory.
pub fn serve_if_launcher() -> Option<ExitCode> {
    None
}

/// Windows has no `fork`, so this type has no values, and every run starts afresh.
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

/// Turns the result of a call that returns 0 on failure into an error.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes ownership of the result of a call that returns a new handle, or null on failure.
///
/// # Safety
/// The handle must be null, or else be open and have no other owner.
unsafe fn own_handle(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller promises what this needs.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())
}
