//! Runs one program, with files for its input and its output.

use std::fs::File;
use std::io;

use super::running::{RunningProgram, Sleep};
use super::system::{AsStream, Waiter};
use super::{Job, Run, Stop, Streams};
use crate::sys;

/// Starts the program, and holds it to its limits until it has ended.
pub fn run(waiter: &Waiter, job: &Job, streams: Streams) -> io::Result<Run> {
    let stdin = match streams.stdin {
        Some(file) => file,
        None => &File::open(sys::EMPTY_FILE)?,
    };
    let stdout = streams.stdout.map(|file| file as &dyn AsStream);
    let mut program = RunningProgram::start(job, stdin, stdout)?;
    loop {
        waiter.wait(&program.wait_list(), program.longest_wait())?;
        if let Some(run) = program.poll()? {
            return Ok(run);
        }
        if program.sample_if_due() {
            program.enforce_limits(Sleep::CountsAsIdle);
        }
        // A program that ignores its failing writes would otherwise go on until its time is up.
        if let Some(output) = streams.stdout
            && output.metadata()?.len() >= job.limits.file_size.0
        {
            program.stop(Stop::Output);
        }
    }
}
