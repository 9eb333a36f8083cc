//! The launcher's side: serves one thread's jobs until its socket closes.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::child::{Child, SAMPLE_PERIOD};
use super::wire::{self, Request};
use super::{Confinement, Job, Run, Stop, dialogue, os, spawn};

const KINDS: [(Confinement, &str); 3] = [
    (Confinement::None, "__launcher"),
    (Confinement::Compiler, "__launcher_for_compilers"),
    (Confinement::Program, "__launcher_for_programs"),
];

pub fn argument(confinement: Confinement) -> &'static str {
    KINDS[confinement as usize].1
}

/// To be called first in `main`. Returns `None` at once in any process but a launcher.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let argument = std::env::args_os().nth(1)?;
    KINDS.iter().find(|(_, known)| argument == *known).map(|&(confinement, _)| {
        // Serving ends only with an error: the socket's closing.
        let _ = serve(confinement);
        ExitCode::SUCCESS
    })
}

fn serve(confinement: Confinement) -> io::Result<()> {
    let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    spawn::prepare_launcher(confinement)?;
    loop {
        let (request, files) = wire::receive(&control)?;
        match request {
            Request::Batch { job, has_stdin, has_stdout } => {
                let mut files = files.into_iter();
                let stdin = has_stdin.then(|| files.next()).flatten();
                let stdout = has_stdout.then(|| files.next()).flatten();
                reply(&control, batch(&control, &job, stdin, stdout))?;
            }
            Request::Dialogue { solution, interactor, accepting_code, transcript } => {
                reply(
                    &control,
                    dialogue::run(&control, &solution, &interactor, accepting_code, &transcript),
                )?;
            }
        }
    }
}

fn reply(control: &UnixStream, result: io::Result<impl serde::Serialize>) -> io::Result<()> {
    os::kill_orphans();
    wire::send(control, &result.map_err(|error| error.to_string()), &[])
}

fn batch(
    control: &UnixStream,
    job: &Job,
    stdin: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
) -> io::Result<Run> {
    let stdin = stdin.map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok)?;
    let stdout = stdout.map(File::from);
    let mut child = Child::start(job, stdin.as_fd(), stdout.as_ref().map(AsFd::as_fd))?;
    loop {
        wait(control, child.events().collect(), SAMPLE_PERIOD)?;
        if let Some(run) = child.poll()? {
            return Ok(run);
        }
        if child.sample() {
            child.enforce_limits(false);
        }
        // A program that ignores its failing writes would otherwise go on until its time is up.
        if let Some(stdout) = &stdout
            && stdout.metadata()?.len() >= job.limits.file_size.0
        {
            child.stop(Stop::Output);
        }
    }
}

/// Sleeps until an event or the timeout, and says which of the events has come first in the list.
/// Fails if the harness has hung up.
pub fn wait<'a>(
    control: &'a UnixStream,
    mut events: Vec<PollFd<'a>>,
    timeout: Duration,
) -> io::Result<Option<usize>> {
    events.insert(0, PollFd::new(control, PollFlags::IN));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut events, Some(&timeout)))?;
    if events[0].revents().is_empty() {
        Ok(events[1..].iter().position(|event| !event.revents().is_empty()))
    } else {
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}
