//! Waits for events by looking again and again, since an anonymous pipe cannot be waited for.

use std::io;
use std::time::{Duration, Instant};

use super::streams::peek;
use crate::process::{Cancel, Event};

/// Most replies in a dialogue come within this time, and a sleep would take longer.
const SPIN: Duration = Duration::from_millis(1);
const NAP: Duration = Duration::from_millis(1);

pub struct Waiter<'a> {
    cancel: &'a Cancel,
    is_for_dialogue: bool,
}

impl<'a> Waiter<'a> {
    pub fn for_batch(cancel: &'a Cancel) -> Self {
        Self { cancel, is_for_dialogue: false }
    }

    pub fn for_dialogue(cancel: &'a Cancel) -> Self {
        Self { cancel, is_for_dialogue: true }
    }

    /// Sleeps until an event or the timeout, and says which is the first in the list to have come.
    pub(in crate::process) fn wait(
        &self,
        events: &[Event],
        timeout: Duration,
    ) -> io::Result<Option<usize>> {
        let started = Instant::now();
        loop {
            if self.cancel.is_set() {
                return Err(io::Error::other("cancelled"));
            }
            let first = events.iter().position(|event| match *event {
                Event::Exit(process) => process.has_ended().unwrap_or(true),
                Event::Readable(pipe) => !matches!(peek(pipe), Ok(0)),
                // Only a write can tell.
                Event::Writable(_pipe) => started.elapsed() > NAP,
            });
            if first.is_some() || started.elapsed() > timeout {
                return Ok(first);
            }
            // Waiting on the process instead would take 16 ms, while it may be blocked on its stderr.
            match self.is_for_dialogue && started.elapsed() < SPIN {
                true => std::thread::yield_now(),
                false => std::thread::sleep(NAP),
            }
        }
    }
}
