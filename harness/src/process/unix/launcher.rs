//! The launcher's side of the socket: runs one thread's jobs until the socket closes.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use serde::Serialize;

use super::wire::{self, Reply, Request};
use super::{Confinement, Waiter, communication, os, spawn};
use crate::process::{Streams, batch, dialogue};

/// The first argument of a launcher process.
const COMMAND: &str = "__launcher";
/// The second argument, for each kind of confinement in the order of their variants.
const KINDS: [(Confinement, &str); 3] = [
    (Confinement::None, "__unconfined"),
    (Confinement::Compiler, "__compilers"),
    (Confinement::Program, "__programs"),
];

/// Returns the arguments that make this binary a launcher.
pub fn arguments(confinement: Confinement) -> [&'static str; 2] {
    [COMMAND, KINDS[confinement as usize].1]
}

/// Does the whole work of a launcher, if this process was started as one. Call this first in
/// `main`. In any other process it returns `None` at once.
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
    // The harness has given us the socket as our stdin.
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    spawn::prepare_launcher(confinement)?;
    let waiter = Waiter::new(&socket);
    loop {
        let (request, files) = wire::receive(&socket)?;
        match request {
            Request::Batch { job, has_stdin, has_stdout } => {
                let mut files = files.into_iter().map(File::from);
                let stdin = if has_stdin { files.next() } else { None };
                let stdout = if has_stdout { files.next() } else { None };
                let streams = Streams { stdin: stdin.as_ref(), stdout: stdout.as_ref() };
                let result = batch::run(&waiter, &job, streams);
                finish_request(&socket, result)?;
            }
            Request::Communication(job) => {
                let result = communication::run(&waiter, &job);
                finish_request(&socket, result)?;
            }
            Request::Dialogue(job) => {
                let result = dialogue::run(&waiter, &job);
                finish_request(&socket, result)?;
            }
        }
    }
}

/// Kills any process that the job has left behind, and then sends the job's result.
fn finish_request<T: Serialize>(socket: &UnixStream, result: io::Result<T>) -> io::Result<()> {
    os::kill_orphans();
    let reply: Reply<T> = result.map_err(|error| error.to_string());
    wire::send(socket, &reply, &[])
}

#[cfg(test)]
mod tests {
    /// A unit test that runs a program starts the test binary as its launcher. The test runner
    /// takes [`super::COMMAND`] for a filter, which selects only this test, and here the serving
    /// begins.
    #[test]
    #[allow(non_snake_case)]
    fn only_the_argument__launcher_starts_one() {
        let is_asked = std::env::args().any(|argument| argument == super::COMMAND);
        assert_eq!(super::serve_if_launcher().is_some(), is_asked);
    }
}
