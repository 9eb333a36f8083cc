//! Waits by polling, since Windows cannot wait for an anonymous pipe.

use std::io;
use std::time::{Duration, Instant};

use super::streams::peek;
use crate::process::{Cancel, WaitFor};

/// How long a wait in a dialogue polls without sleeping. Most replies come within this time, and a
/// sleep would take longer.
const DIALOGUE_SPIN_TIME: Duration = Duration::from_millis(1);
const POLLING_PERIOD: Duration = Duration::from_millis(1);

/// Waits for programs and pipes. Its waits fail once its token is set.
pub struct Waiter<'a> {
    cancel: &'a Cancel,
    /// How long each wait polls without sleeping.
    spin_time: Duration,
}

impl<'a> Waiter<'a> {
    pub fn for_batch(cancel: &'a Cancel) -> Self {
        Self { cancel, spin_time: Duration::ZERO }
    }

    pub fn for_dialogue(cancel: &'a Cancel) -> Self {
        Self { cancel, spin_time: DIALOGUE_SPIN_TIME }
    }

    /// Sleeps until something in the list is ready, and returns the index of the first that is.
    /// Returns `None` if the timeout passes before that.
    pub(in crate::process) fn wait(
        &self,
        wait_list: &[WaitFor],
        timeout: Duration,
    ) -> io::Result<Option<usize>> {
        let started = Instant::now();
        loop {
            if self.cancel.is_set() {
                return Err(io::Error::other(crate::process::Cancelled));
            }
            let first_ready = wait_list.iter().position(|&target| is_ready(target, started));
            if first_ready.is_some() || started.elapsed() > timeout {
                return Ok(first_ready);
            }
            if started.elapsed() < self.spin_time {
                std::thread::yield_now();
            } else {
                // A timed wait on the process would take 16 ms, during which the program may be
                // blocked on its stderr.
                std::thread::sleep(POLLING_PERIOD);
            }
        }
    }
}

fn is_ready(target: WaitFor, waiting_since: Instant) -> bool {
    match target {
        WaitFor::Exit(process) => process.has_ended().unwrap_or(true),
        WaitFor::Readable(pipe) => !matches!(peek(pipe), Ok(0)),
        // Only a write can tell whether a pipe has room, so the caller tries one now and then.
        WaitFor::Writable(_pipe) => waiting_since.elapsed() > POLLING_PERIOD,
    }
}
