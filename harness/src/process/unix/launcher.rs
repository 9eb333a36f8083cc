//! The launcher's side: serves one thread's jobs until its socket closes.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::wire::{self, Request};
use super::{Confinement, os, spawn};
use crate::process::{Event, Streams, batch, dialogue};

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
                let mut files = files.into_iter().map(File::from);
                let stdin = has_stdin.then(|| files.next()).flatten();
                let stdout = has_stdout.then(|| files.next()).flatten();
                let streams = Streams { stdin: stdin.as_ref(), stdout: stdout.as_ref() };
                reply(&control, batch::run(&Waiter(&control), &job, streams))?;
            }
            Request::Dialogue { solution, interactor, accepting_code, transcript } => {
                reply(
                    &control,
                    dialogue::run(
                        &Waiter(&control),
                        &solution,
                        &interactor,
                        accepting_code,
                        &transcript,
                    ),
                )?;
            }
        }
    }
}

fn reply(control: &UnixStream, result: io::Result<impl serde::Serialize>) -> io::Result<()> {
    os::kill_orphans();
    wire::send(control, &result.map_err(|error| error.to_string()), &[])
}

/// Its waits fail once the harness has hung up.
pub struct Waiter<'a>(&'a UnixStream);

impl Waiter<'_> {
    /// Sleeps until an event or the timeout, and says which is the first in the list to have come.
    pub(in crate::process) fn wait(
        &self,
        events: &[Event],
        timeout: Duration,
    ) -> io::Result<Option<usize>> {
        let control = PollFd::new(self.0, PollFlags::IN);
        let each = events.iter().map(|event| match *event {
            Event::Exit(process) => process
                .exit_event
                .as_ref()
                .map_or(control.clone(), |exit| PollFd::new(exit, PollFlags::IN)),
            Event::Readable(pipe) => PollFd::new(pipe, PollFlags::IN),
            Event::Writable(pipe) => PollFd::new(pipe, PollFlags::OUT),
        });
        let mut files: Vec<_> = [control.clone()].into_iter().chain(each).collect();
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&timeout)))?;
        match files.iter().position(|file| !file.revents().is_empty()) {
            Some(0) => Err(io::ErrorKind::ConnectionAborted.into()),
            first => Ok(first.map(|index| index - 1)),
        }
    }
}
