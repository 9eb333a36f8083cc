//! Runs a program on the harness's own streams, for the user to watch.

use std::fs::File;
use std::time::Duration;

use anyhow::Result;

use super::{Cancel, Exit, Job, system};

/// How often to look whether the program has ended, or has to be killed.
const POLLING_PERIOD: Duration = Duration::from_millis(5);

/// Runs a program with a judge's stack size, but with no other limit. It is killed if `cancel` is
/// set, since a signal may have been sent to the harness alone.
pub fn run_on_terminal(job: &Job, stdin: Option<File>, cancel: &Cancel) -> Result<Exit> {
    let mut command = job.command();
    if let Some(stdin) = stdin {
        command.stdin(stdin);
    }
    // On Windows, the program is killed when the second result is dropped.
    let (mut child, _keeps_it_alive) = system::start_on_terminal(job, command)?;
    loop {
        if cancel.is_set() {
            let _ = child.kill();
        }
        match child.try_wait()? {
            Some(status) => return Ok(Exit::from(status)),
            None => std::thread::sleep(POLLING_PERIOD),
        }
    }
}
