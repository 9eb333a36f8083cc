//! One running program, as its launcher sees it.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::capture::{Capture, Log};
use super::{Crash, Exit, Job, Limits, Role, Run, Snapshot, Stop, Usage, machine, os, spawn};
use crate::units::Bytes;

pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// After this many times its wall limit, a program is stopped even if it was waiting for a core,
/// or keeps a dialogue barely alive.
const PATIENCE: u32 = 10;

pub struct Child {
    pid: Pid,
    pub orphans: Orphans,
    reaped: bool,
    limits: Limits,
    exit_event: Option<OwnedFd>,
    stderr: PipeReader,
    /// Kept open so that the pipe's closing does not wake us just before the exit does.
    _stderr_writer: PipeWriter,
    stderr_text: Capture,
    started: Instant,
    sampled: Instant,
    sample: Snapshot,
    /// The time between the last two samples in which it did not compute.
    unworked: Duration,
    /// When it last made progress that could be seen, and the CPU time that it had used by then.
    progress: (Instant, Duration),
    /// Since then, and in all.
    idle: Duration,
    total_idle: Duration,
    peak_resident: Bytes,
    peak_stack: Bytes,
    was_reading: bool,
    stopped: Option<Stop>,
}

/// Which of the processes that have lost their parent count as this program's.
#[derive(Clone, Copy)]
pub enum Orphans {
    All,
    InOwnGroup,
    OutsideGroup(Pid),
}

impl Child {
    pub fn start(job: &Job, stdin: BorrowedFd, stdout: Option<BorrowedFd>) -> io::Result<Self> {
        let (stderr, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stderr, true)?;
        let started = Instant::now();
        let pid = spawn::start(job, [stdin, stdout.unwrap_or(writer.as_fd()), writer.as_fd()])?;
        Ok(Self {
            pid,
            orphans: Orphans::All,
            reaped: false,
            limits: job.limits,
            exit_event: os::exit_event(pid),
            stderr,
            _stderr_writer: writer,
            stderr_text: Capture::new(Log::at(job.stderr_file.as_ref())),
            started,
            sampled: started,
            sample: Snapshot::default(),
            unworked: Duration::ZERO,
            progress: (started, Duration::ZERO),
            idle: Duration::ZERO,
            total_idle: Duration::ZERO,
            peak_resident: Bytes(0),
            peak_stack: Bytes(0),
            was_reading: false,
            stopped: None,
        })
    }

    /// What to wait for before the next call of [`Self::poll`].
    pub fn events(&self) -> impl Iterator<Item = PollFd<'_>> {
        let exit = self.exit_event.iter().map(|event| PollFd::new(event, PollFlags::IN));
        exit.chain([PollFd::new(&self.stderr, PollFlags::IN)])
    }

    pub fn has_exit_event(&self) -> bool {
        self.exit_event.is_some()
    }

    /// Returns the run once it is over.
    pub fn poll(&mut self) -> io::Result<Option<Run>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(self.pid), options)?.is_some() {
            return self.finish().map(Some);
        }
        self.stderr_text.drain(&self.stderr);
        Ok(None)
    }

    /// Takes a sample if one is due, and says whether it did. [`Self::enforce_limits`] must follow.
    pub fn sample(&mut self) -> bool {
        // Adding up the memory of a compiler's processes this often would take half a core.
        let rarity = if matches!(self.limits.role, Role::Compiler | Role::Server) { 25 } else { 1 };
        if self.sampled.elapsed() < SAMPLE_PERIOD * rarity {
            return false;
        }
        let (sample, now) = (self.look(), Instant::now());
        self.unworked =
            (now - self.sampled).saturating_sub(sample.cpu.saturating_sub(self.sample.cpu));
        self.peak_resident = self.peak_resident.max(sample.resident);
        self.peak_stack = self.peak_stack.max(sample.stack);
        (self.sample, self.sampled) = (sample, now);
        true
    }

    /// A program that is waiting for someone else's work is not idle.
    pub fn enforce_limits(&mut self, is_waiting_for_others: bool) {
        if !self.sample.runnable && !is_waiting_for_others {
            self.idle += self.unworked;
            self.total_idle += self.unworked;
        }
        if let Some(reason) = self.reason_to_stop() {
            self.stop(reason);
        }
    }

    /// Starts its wall limit afresh.
    pub fn note_progress(&mut self) {
        (self.progress, self.idle) = ((Instant::now(), self.sample.cpu), Duration::ZERO);
    }

    pub fn was_runnable(&self) -> bool {
        self.sample.runnable
    }

    pub fn is_runnable(&self) -> bool {
        self.look().runnable
    }

    pub fn stop(&mut self, reason: Stop) {
        if self.stopped.is_none() {
            (self.stopped, self.was_reading) = (Some(reason), os::may_be_reading_stdin(self.pid));
        }
        self.kill();
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    fn look(&self) -> Snapshot {
        os::sample(self.pid, |group| match self.orphans {
            Orphans::All => true,
            Orphans::InOwnGroup => group == self.pid,
            Orphans::OutsideGroup(other) => group != other,
        })
    }

    fn reason_to_stop(&self) -> Option<Stop> {
        let limits = &self.limits;
        match self.sample {
            Snapshot { resident, .. } if resident > limits.memory => Some(Stop::Memory),
            Snapshot { cpu, .. } if cpu > limits.cpu => Some(Stop::Cpu),
            Snapshot { cpu, .. }
                if cpu.saturating_sub(self.progress.1) + self.idle > limits.wall =>
            {
                Some(Stop::Wall)
            }
            _ if self.total_idle > limits.wall * PATIENCE => Some(Stop::Wall),
            _ if self.progress.0.elapsed() > limits.wall * PATIENCE => Some(Stop::Starved),
            _ => None,
        }
    }

    fn finish(&mut self) -> io::Result<Run> {
        let wall = self.started.elapsed();
        self.kill();
        self.reaped = true;
        let (exit, cpu, memory) = spawn::reap(self.pid)?;
        if self.stopped.is_none()
            && exit == Exit::Crash(Crash::Other(libc::SIGKILL))
            && machine::has_killed_for_memory()
        {
            self.stopped = Some(Stop::MachineMemory);
        }
        self.stderr_text.drain(&self.stderr);
        // The samples include descendants that were killed before anyone waited for them.
        let usage =
            Usage { cpu: cpu.max(self.sample.cpu), wall, memory: memory.max(self.peak_resident) };
        let stderr = self.stderr_text.ends();
        Ok(Run {
            exit,
            stopped: self.stopped,
            was_reading: self.was_reading,
            is_stderr_cut: self.stderr_text.is_cut,
            usage,
            stack: self.peak_stack,
            stderr,
        })
    }

    fn kill(&self) {
        let _ = kill_process_group(self.pid, Signal::KILL);
        // It may have moved itself to another group.
        let _ = kill_process(self.pid, Signal::KILL);
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !self.reaped {
            self.kill();
            let _ = spawn::reap(self.pid);
        }
    }
}
