//! Waits for stdin in a way that can be given up.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Waits at most this long, and says whether a read of stdin would now return at once. Returns
/// `None` on a system where there is no telling.
pub fn wait_for_stdin(timeout: Duration) -> Option<bool> {
    let stdin = io::stdin();
    let timeout = Timespec::try_from(timeout).ok()?;
    match poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout)) {
        Ok(ready) => Some(ready > 0),
        Err(rustix::io::Errno::INTR) => Some(false),
        Err(_) => None,
    }
}
