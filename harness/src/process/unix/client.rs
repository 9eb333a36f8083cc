//! The harness's side of the socket: hands each job to a launcher of the calling thread.

use std::cell::Cell;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;

use super::wire::{self, Reply, Request};
use super::{Confinement, communication, launcher, machine, own_executable, sandbox};
use crate::message::path_text;
use crate::process::cancel::CANCEL_LATENCY;
use crate::process::{
    Cancel, Cancelled, CommunicationJob, Dialogue, DialogueJob, Job, Run, Streams, environment,
};
use crate::units::Bytes;

thread_local! {
    /// This thread's idle launchers, indexed by [`Confinement`]. Each is started when first needed.
    static LAUNCHERS: [Cell<Option<Launcher>>; 3] = Default::default();
}

/// Runs a program to its end. `Err` means that it could not be run, or that `cancel` was set.
pub fn run(job: Job, streams: Streams, cancel: &Cancel) -> Result<Run> {
    let Streams { stdin, stdout } = streams;
    let program = job.argv[0].clone();
    let limits = job.limits;
    let files: Vec<_> = [stdin, stdout].into_iter().flatten().map(AsFd::as_fd).collect();
    let request = Request::Batch { job, has_stdin: stdin.is_some(), has_stdout: stdout.is_some() };
    let run = ask_launcher(&request, &files, cancel).with_context(|| path_text(&program))?;

    let written = match stdout {
        Some(file) => Bytes(file.metadata()?.len()),
        None => Bytes(0),
    };
    let program_name = Path::new(&program).file_name().unwrap_or_default();
    machine::check(&run, &limits, written).with_context(|| path_text(program_name))?;
    Ok(run)
}

/// Runs two programs against each other, until both have ended.
pub fn converse(job: DialogueJob, cancel: &Cancel) -> Result<Dialogue> {
    let solution_limits = job.solution.limits;
    let interactor_limits = job.interactor.limits;
    let dialogue: Dialogue = ask_launcher(&Request::Dialogue(job), &[], cancel)?;
    // Both programs write to pipes, so neither has an output file that a limit could have cut.
    let written = Bytes(0);
    machine::check(&dialogue.solution, &solution_limits, written).context("the solution")?;
    machine::check(&dialogue.interactor, &interactor_limits, written).context("the interactor")?;
    Ok(dialogue)
}

/// Runs a manager and the processes of a solution, until all have ended.
pub fn communicate(job: CommunicationJob, cancel: &Cancel) -> Result<Dialogue> {
    communication::make_pipes(&job).context("cannot make the named pipes to the manager")?;
    let solution_limits = job.processes[0].job.limits;
    let manager_limits = job.manager.limits;
    let dialogue: Dialogue = ask_launcher(&Request::Communication(job), &[], cancel)?;
    machine::check(&dialogue.solution, &solution_limits, Bytes(0)).context("the solution")?;
    machine::check(&dialogue.interactor, &manager_limits, Bytes(0)).context("the manager")?;
    Ok(dialogue)
}

/// Sends a request to this thread's launcher of the right kind, and waits for its reply.
fn ask_launcher<T: DeserializeOwned>(
    request: &Request,
    files: &[BorrowedFd],
    cancel: &Cancel,
) -> Result<T> {
    cancel.check()?;
    let confinement = match request {
        Request::Batch { job, .. } => job.confinement(),
        Request::Dialogue(dialogue) => dialogue.solution.confinement(),
        Request::Communication(job) => job.processes[0].job.confinement(),
    };
    // The launcher is put back only once it has replied. So each early return drops it, which ends
    // its program.
    let idle_launcher = LAUNCHERS.with(|launchers| launchers[confinement as usize].take());
    let launcher = match idle_launcher {
        Some(launcher) => launcher,
        None => Launcher::start(confinement)?,
    };
    wire::send(&launcher.socket, request, files).context("the launcher process is gone")?;
    if !wait_for_reply(&launcher.socket, || cancel.is_set()) {
        return Err(Cancelled.into());
    }
    let (reply, _no_files) =
        wire::receive::<Reply<T>>(&launcher.socket).context("the launcher process was killed")?;
    LAUNCHERS.with(|launchers| launchers[confinement as usize].set(Some(launcher)));
    reply.map_err(|message| anyhow!(message))
}

/// Waits until the socket can be read, and returns true. Returns false if `should_give_up`, which
/// is asked now and then, says so first.
pub fn wait_for_reply(socket: &UnixStream, should_give_up: impl Fn() -> bool) -> bool {
    let timeout = Timespec::try_from(CANCEL_LATENCY).expect("the latency is short");
    loop {
        let ready_count = poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&timeout));
        if ready_count == Ok(1) {
            return true;
        }
        if should_give_up() {
            return false;
        }
    }
}

/// A running launcher. Dropping it ends the launcher, and any program that that is running.
struct Launcher {
    process: Child,
    socket: UnixStream,
}

impl Launcher {
    fn start(confinement: Confinement) -> Result<Self> {
        let env = if confinement == Confinement::None {
            environment::inherited().clone()
        } else {
            sandbox::check_available()?;
            environment::confined()
        };
        let (socket, launcher_end) = UnixStream::pair()?;
        let process = Command::new(own_executable()?)
            .args(launcher::arguments(confinement))
            .env_clear()
            .envs(env)
            .stdin(OwnedFd::from(launcher_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // In a group of its own, it outlives a signal to ours for long enough to clean up.
            .process_group(0)
            .spawn()
            .context("cannot start a launcher process")?;
        Ok(Self { process, socket })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
