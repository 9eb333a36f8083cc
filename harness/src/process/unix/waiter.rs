//! Waits for a launcher's programs and pipes, with `poll`.

use std::io;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::process::WaitFor;

/// Waits for programs and pipes. Its waits fail once the harness has closed the launcher's socket.
pub struct Waiter<'a> {
    socket: &'a UnixStream,
}

impl<'a> Waiter<'a> {
    pub fn new(socket: &'a UnixStream) -> Self {
        Self { socket }
    }

    /// Sleeps until something in the list is ready, and returns the index of the first that is.
    /// Returns `None` if the timeout passes before that.
    pub(in crate::process) fn wait(
        &self,
        wait_list: &[WaitFor],
        timeout: Duration,
    ) -> io::Result<Option<usize>> {
        // The harness sends nothing during a run, so the socket is readable only if it is closed.
        let socket = PollFd::new(self.socket, PollFlags::IN);
        let mut files = Vec::with_capacity(1 + wait_list.len());
        files.push(socket.clone());
        for &target in wait_list {
            let file = match target {
                WaitFor::Exit(process) => match &process.exit_event {
                    Some(exit_event) => PollFd::new(exit_event, PollFlags::IN),
                    // The socket fills this place, so that the later indices stay right.
                    None => socket.clone(),
                },
                WaitFor::Readable(pipe) => PollFd::new(pipe, PollFlags::IN),
                WaitFor::Writable(pipe) => PollFd::new(pipe, PollFlags::OUT),
            };
            files.push(file);
        }

        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut files, Some(&timeout)))?;
        match files.iter().position(|file| !file.revents().is_empty()) {
            None => Ok(None),
            Some(0) => Err(io::ErrorKind::ConnectionAborted.into()),
            Some(index) => Ok(Some(index - 1)),
        }
    }
}
