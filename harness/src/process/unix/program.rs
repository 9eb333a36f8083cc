//! A handle to a running program and to all the processes that it starts.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::{machine, os, spawn};
use crate::process::stacks::StoppedThread;
use crate::process::{Crash, Exit, Job, Reaped, Snapshot};

/// A program that this launcher has started. Dropping the handle kills the program.
pub struct Process {
    /// The id of the main process, which is also that of its process group.
    pid: Pid,
    orphans: Orphans,
    is_reaped: bool,
    sampler: os::Sampler,
    /// A descriptor that becomes readable when the program ends. Old kernels cannot give one.
    pub(super) exit_event: Option<OwnedFd>,
}

/// Says which of the processes that have lost their parent count as this program's.
enum Orphans {
    All,
    /// Only those in the program's own process group.
    InOwnGroup,
    /// All but those in these process groups.
    OutsideGroups(Vec<Pid>),
}

impl Process {
    /// Starts the job's program with the given stdin, stdout and stderr.
    pub fn start(job: &Job, streams: [&dyn AsFd; 3]) -> io::Result<Self> {
        let pid = spawn::start(job, streams.map(AsFd::as_fd))?;
        Ok(Self {
            pid,
            orphans: Orphans::All,
            is_reaped: false,
            sampler: os::Sampler::new(pid),
            exit_event: os::exit_event(pid),
        })
    }

    /// Decides which side of a dialogue is charged for each orphan. The interactor gets those in
    /// its process group, and the solution gets the rest.
    pub fn share_out_orphans(solution: &mut Self, interactor: &mut Self) {
        Self::share_out_orphans_among(&mut [solution, interactor]);
    }

    /// Charges each of several programs for the orphans in its process group, and the first of them
    /// for the rest too.
    pub fn share_out_orphans_among(programs: &mut [&mut Self]) {
        let Some((first, others)) = programs.split_first_mut() else { return };
        first.orphans = Orphans::OutsideGroups(others.iter().map(|other| other.pid).collect());
        for other in others {
            other.orphans = Orphans::InOwnGroup;
        }
    }

    /// Returns true if the program's end wakes a waiter, so that nobody has to poll for it.
    pub fn has_exit_event(&self) -> bool {
        self.exit_event.is_some()
    }

    /// Returns true if the main process has ended. This does not reap it, so its id stays taken.
    pub fn has_ended(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.pid), options)?;
        Ok(status.is_some())
    }

    /// Measures the program and its descendants.
    pub(in crate::process) fn sample(&mut self) -> Snapshot {
        let owns_group = |group| match &self.orphans {
            Orphans::All => true,
            Orphans::InOwnGroup => group == self.pid,
            Orphans::OutsideGroups(others) => !others.contains(&group),
        };
        self.sampler.sample(owns_group)
    }

    /// Stops one of the program's running threads for a moment, if it has any, to copy its stack.
    pub(in crate::process) fn stop_one_thread(&self) -> io::Result<Option<StoppedThread>> {
        os::stop_one_thread(self.pid)
    }

    /// Returns false only if the program is known not to be waiting for input.
    pub fn may_be_reading_stdin(&self) -> bool {
        os::may_be_reading_stdin(self.pid)
    }

    /// Kills the program and its process group, and does not wait for them.
    pub fn kill(&self) {
        let _ = kill_process_group(self.pid, Signal::KILL);
        // The program may have moved itself to another group.
        let _ = kill_process(self.pid, Signal::KILL);
    }

    /// Kills what is left of the program, and returns how it ended and what it used.
    pub(in crate::process) fn reap(&mut self) -> io::Result<Reaped> {
        self.kill();
        self.sampler.kill_known_descendants();
        self.is_reaped = true;
        spawn::reap(self.pid)
    }

    /// Returns true if this exit came from the kernel, because the machine was out of memory.
    pub fn was_killed_for_machine_memory(exit: Exit) -> bool {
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
