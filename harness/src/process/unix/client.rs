//! The harness's side: hands jobs to the calling thread's launcher.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;

use super::wire::{self, Request};
use super::{Confinement, launcher, machine, own_executable, sandbox};
use crate::message::path_text;
use crate::process::{Cancel, Cancelled, Dialogue, Job, Run, Streams, environment};
use crate::units::Bytes;

const CANCEL_LATENCY: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

thread_local! {
    /// One for each kind of confinement.
    static LAUNCHERS: [Cell<Option<Launcher>>; 3] = Default::default();
}

/// Runs a program to its end. `Err` means that it could not be run, or that `cancel` was set.
pub fn run(job: Job, streams: Streams, cancel: &Cancel) -> Result<Run> {
    let Streams { stdin, stdout } = streams;
    let files: Vec<_> = stdin.into_iter().chain(stdout).map(AsFd::as_fd).collect();
    let (program, limits) = (job.argv[0].clone(), job.limits);
    let request = Request::Batch { job, has_stdin: stdin.is_some(), has_stdout: stdout.is_some() };
    let run = ask(&request, &files, cancel).with_context(|| path_text(&program))?;
    let written = stdout.map(File::metadata).transpose()?.map_or(0, |file| file.len());
    machine::check(&run, &limits, Bytes(written))
        .with_context(|| path_text(Path::new(&program).file_name().unwrap_or_default()))?;
    Ok(run)
}

/// Runs two programs against each other. If the interactor ends first with anything but
/// `accepting_code`, the solution is dismissed. All that they say is written to `transcript`.
pub fn converse(
    solution: Job,
    interactor: Job,
    accepting_code: i32,
    transcript: OsString,
    cancel: &Cancel,
) -> Result<Dialogue> {
    let limits = (solution.limits, interactor.limits);
    let interactor = Box::new(interactor);
    let dialogue: Dialogue =
        ask(&Request::Dialogue { solution, interactor, accepting_code, transcript }, &[], cancel)?;
    machine::check(&dialogue.solution, &limits.0, Bytes(0)).context("the solution")?;
    machine::check(&dialogue.interactor, &limits.1, Bytes(0)).context("the interactor")?;
    Ok(dialogue)
}

fn ask<T: DeserializeOwned>(request: &Request, files: &[BorrowedFd], cancel: &Cancel) -> Result<T> {
    cancel.check()?;
    // Each early return drops the launcher, which ends its program.
    let (Request::Batch { job, .. } | Request::Dialogue { solution: job, .. }) = request;
    let kind = job.confinement();
    let launcher = LAUNCHERS.with(|launchers| launchers[kind as usize].take());
    let launcher = launcher.map_or_else(|| Launcher::start(kind), Ok)?;
    wire::send(&launcher.socket, request, files).context("the launcher process is gone")?;
    if !wait_for_reply(&launcher.socket, || cancel.is_set()) {
        return Err(Cancelled.into());
    }
    let (reply, _) = wire::receive::<Result<T, String>>(&launcher.socket)
        .context("the launcher process was killed")?;
    LAUNCHERS.with(|launchers| launchers[kind as usize].set(Some(launcher)));
    reply.map_err(|message| anyhow!(message))
}

/// Says whether one came.
pub fn wait_for_reply(socket: &UnixStream, gives_up: impl Fn() -> bool) -> bool {
    while !matches!(poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&CANCEL_LATENCY)), Ok(1)) {
        if gives_up() {
            return false;
        }
    }
    true
}

struct Launcher {
    process: Child,
    socket: UnixStream,
}

impl Launcher {
    fn start(confinement: Confinement) -> Result<Self> {
        let env = match confinement {
            Confinement::None => environment::inherited().clone(),
            _ => sandbox::check_available().map(|()| environment::confined())?,
        };
        let (socket, theirs) = UnixStream::pair()?;
        // In a group of its own, it outlives a signal to ours for long enough to clean up.
        let process = Command::new(own_executable()?)
            .args(launcher::arguments(confinement))
            .env_clear()
            .envs(env)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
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
