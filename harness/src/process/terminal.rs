//! Runs a program on the harness's own streams, for the user to watch.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::{Exit, Job, forget_interrupt, interrupted, own_executable, system};

const POLLING_PERIOD: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub enum OnInterrupt {
    Kill,
    /// For a debugger, to which Ctrl-C means "pause".
    LeaveToProgram,
}

/// With a judge's stack, but no other limit.
pub fn run_on_terminal(job: &Job, stdin: Option<File>, on_interrupt: OnInterrupt) -> Result<Exit> {
    let mut command = job.command();
    if let Some(stdin) = stdin {
        command.stdin(stdin);
    }
    let (mut child, _keeps_it_alive) = system::start_on_terminal(job, command)?;
    // A signal to the harness alone has to end the program too.
    loop {
        match on_interrupt {
            OnInterrupt::Kill if interrupted() => _ = child.kill(),
            OnInterrupt::Kill => {}
            OnInterrupt::LeaveToProgram => forget_interrupt(),
        }
        match child.try_wait()? {
            Some(status) => return Ok(Exit::from(status)),
            None => std::thread::sleep(POLLING_PERIOD),
        }
    }
}

/// One of the harness's own commands. A Ctrl-C ends only that.
pub fn run_own_command(arguments: &[&OsStr]) -> io::Result<()> {
    let mut child = Command::new(own_executable()?).args(arguments).spawn()?;
    while child.try_wait()?.is_none() {
        std::thread::sleep(POLLING_PERIOD);
        forget_interrupt();
    }
    forget_interrupt();
    Ok(())
}
