//! A program's processes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::{machine, os, spawn};
use crate::process::{Crash, Exit, Job, Snapshot};
use crate::units::Bytes;

pub struct Process {
    pid: Pid,
    orphans: Orphans,
    is_reaped: bool,
    sampler: os::Sampler,
    /// Becomes readable when it ends. Old kernels have none.
    pub(super) exit_event: Option<OwnedFd>,
}

/// Which of the processes that have lost their parent count as this program's.
#[derive(Clone, Copy)]
enum Orphans {
    All,
    InOwnGroup,
    OutsideGroup(Pid),
}

impl Process {
    pub fn start(job: &Job, streams: [&dyn AsFd; 3]) -> io::Result<Self> {
        let pid = spawn::start(job, streams.map(AsFd::as_fd))?;
        let (sampler, exit_event) = (os::Sampler::of(pid), os::exit_event(pid));
        Ok(Self { pid, orphans: Orphans::All, is_reaped: false, sampler, exit_event })
    }

    /// For the two sides of a dialogue.
    pub fn tell_apart(solution: &mut Self, interactor: &mut Self) {
        interactor.orphans = Orphans::InOwnGroup;
        solution.orphans = Orphans::OutsideGroup(interactor.pid);
    }

    pub fn has_exit_event(&self) -> bool {
        self.exit_event.is_some()
    }

    pub fn has_ended(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    pub(in crate::process) fn sample(&mut self) -> Snapshot {
        self.sampler.sample(|group| match self.orphans {
            Orphans::All => true,
            Orphans::InOwnGroup => group == self.pid,
            Orphans::OutsideGroup(other) => group != other,
        })
    }

    pub fn may_be_reading_stdin(&self) -> bool {
        os::may_be_reading_stdin(self.pid)
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.pid, Signal::KILL);
        // It may have moved itself to another group.
        let _ = kill_process(self.pid, Signal::KILL);
    }

    /// Kills what is left of it, and returns its end, CPU time and peak memory.
    pub fn reap(&mut self) -> io::Result<(Exit, Duration, Bytes)> {
        self.kill();
        self.sampler.kill_strays();
        self.is_reaped = true;
        spawn::reap(self.pid)
    }

    pub fn fell_to_machine_memory(exit: Exit) -> bool {
        exit == Exit::Crash(Crash::Other(libc::SIGKILL)) && machine::has_killed_for_memory()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.reap();
        }
    }
}
