//! One program, with files for its input and its output.

use std::fs::File;
use std::io;

use super::child::{Child, SAMPLE_PERIOD};
use super::system::{AsStream, Waiter};
use super::{Job, Run, Stop, Streams};

pub fn run(waiter: &Waiter, job: &Job, Streams { stdin, stdout }: Streams) -> io::Result<Run> {
    let empty;
    let stdin = match stdin {
        Some(file) => file,
        None => {
            empty = File::open(crate::sys::EMPTY_FILE)?;
            &empty
        }
    };
    let mut child = Child::start(job, stdin, stdout.map(|file| file as &dyn AsStream))?;
    loop {
        waiter.wait(&child.events(), SAMPLE_PERIOD)?;
        if let Some(run) = child.poll()? {
            return Ok(run);
        }
        if child.sample() {
            child.enforce_limits(false);
        }
        // A program that ignores its failing writes would otherwise go on until its time is up.
        if let Some(stdout) = stdout
            && stdout.metadata()?.len() >= job.limits.file_size.0
        {
            child.stop(Stop::Output);
        }
    }
}
