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

/// The first argument of a launcher process.
const COMMAND: &str = "__launcher";
/// The second argument, for each kind of confinement.
const KINDS: [(Confinement, &str); 3] = [
    (Confinement::None, "__unconfined"),
    (Confinement::Compiler, "__compilers"),
    (Confinement::Program, "__programs"),
];

/// The arguments that make this binary a launcher.
pub fn arguments(confinement: Confinement) -> [&'static str; 2] {
    [COMMAND, KINDS[confinement as usize].1]
}

/// To be called first in `main`. Returns `None` at once in any process but a launcher.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != COMMAND {
        return None;
    }
    let kind = arguments.next()?;
    let &(confinement, _) = KINDS.iter().find(|(_, known)| kind == *known)?;
    // Serving ends only with an error: the socket's closing.
    let _ = serve(confinement);
    Some(ExitCode::SUCCESS)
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

#[cfg(test)]
mod tests {
    /// A unit test that runs a program starts the test binary as its launcher. The test runner takes
    /// [`super::COMMAND`] for a filter, which selects only this test, and here the serving begins.
    #[test]
    #[allow(non_snake_case)]
    fn only_the_argument__launcher_starts_one() {
        let is_asked = std::env::args().any(|argument| argument == super::COMMAND);
        assert_eq!(super::serve_if_launcher().is_some(), is_asked);
    }
}
