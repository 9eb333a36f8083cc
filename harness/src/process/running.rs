//! Samples one running program, and stops it when it passes a limit.

use std::io::{self, PipeReader, PipeWriter};
use std::time::{Duration, Instant};

use super::capture::{LogFile, StderrCapture};
use super::stacks::StackRecorder;
use super::system::{self, AsStream, Process};
use super::{Job, Limits, Role, Run, Snapshot, Stop, Usage, WaitFor};
use crate::units::Bytes;

/// The usual time between two samples.
pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// The time between two samples of a compiler or a fork server. Adding up the memory of their many
/// processes at the usual rate would take half a core.
const SLOW_SAMPLE_PERIOD: Duration = Duration::from_millis(250);

/// A program that has been started, and all that has been measured of it so far.
pub struct RunningProgram {
    pub process: Process,
    limits: Limits,
    stderr_pipe: PipeReader,
    /// This end is kept open, so that the pipe's closing does not wake us just before the exit
    /// does.
    _stderr_writer: PipeWriter,
    stderr: StderrCapture,
    started_at: Instant,

    latest_sample: Snapshot,
    sampled_at: Instant,
    /// The time between the last two samples that the program did not spend on a core.
    time_off_core: Duration,
    peak_resident: Bytes,
    peak_stack: Bytes,

    progress: Progress,
    stacks: Option<StackRecorder>,

    stopped: Option<Stop>,
    was_reading: bool,
}

/// The moment from which the wall limit counts: the start, or the last time that a byte of a
/// dialogue moved.
struct Progress {
    at: Instant,
    /// The CPU time that the program had used by that moment.
    cpu_before: Duration,
    /// How long the program has been idle since that moment.
    idle_after: Duration,
}

/// Says what it means if a sample finds a program asleep.
#[derive(Clone, Copy, PartialEq)]
pub enum Sleep {
    /// The time counts against the program's wall limit.
    CountsAsIdle,
    /// The program may be waiting for work that is going on elsewhere, so the time does not count.
    Excused,
}

impl RunningProgram {
    /// Starts the job's program. If `stdout` is `None`, the output is captured with stderr.
    pub fn start(
        job: &Job,
        stdin: &dyn AsStream,
        stdout: Option<&dyn AsStream>,
    ) -> io::Result<Self> {
        let (stderr_pipe, stderr_writer) = system::pipe_from_program()?;
        let stdout = stdout.unwrap_or(&stderr_writer);
        let stacks = job.stacks_file.as_deref().map(StackRecorder::create).transpose()?;
        let started_at = Instant::now();
        let process = Process::start(job, [stdin, stdout, &stderr_writer])?;
        Ok(Self {
            process,
            limits: job.limits,
            stderr_pipe,
            _stderr_writer: stderr_writer,
            stderr: StderrCapture::new(LogFile::at(job.stderr_file.as_deref())),
            started_at,
            latest_sample: Snapshot::default(),
            sampled_at: Instant::now(),
            time_off_core: Duration::ZERO,
            peak_resident: Bytes(0),
            peak_stack: Bytes(0),
            progress: Progress::new(started_at, Duration::ZERO),
            stacks,
            stopped: None,
            was_reading: false,
        })
    }

    /// Lists what to wait for before the next call of [`Self::poll`].
    pub fn wait_list(&self) -> [WaitFor<'_>; 2] {
        [WaitFor::Exit(&self.process), WaitFor::Readable(&self.stderr_pipe)]
    }

    /// How long to wait at most before the next call of [`Self::poll`].
    pub fn longest_wait(&self) -> Duration {
        match &self.stacks {
            Some(stacks) => stacks.time_until_due().min(SAMPLE_PERIOD),
            None => SAMPLE_PERIOD,
        }
    }

    /// Collects the program's stderr and stacks, and returns the finished run if the program has ended.
    pub fn poll(&mut self) -> io::Result<Option<Run>> {
        if self.process.has_ended()? {
            return Ok(Some(self.finish()?));
        }
        self.collect_stderr();
        if let Some(stacks) = &mut self.stacks {
            stacks.record_if_due(&self.process)?;
        }
        Ok(None)
    }

    /// Takes a sample if one is due. If this returns true, call [`Self::enforce_limits`] next.
    pub fn sample_if_due(&mut self) -> bool {
        let period = match self.limits.role {
            Role::Solution | Role::Helper => SAMPLE_PERIOD,
            Role::Compiler | Role::Server => SLOW_SAMPLE_PERIOD,
        };
        if self.sampled_at.elapsed() < period {
            return false;
        }
        let sample = self.process.sample();
        let now = Instant::now();
        let time_passed = now - self.sampled_at;
        let cpu_used = sample.cpu.saturating_sub(self.latest_sample.cpu);
        self.time_off_core = time_passed.saturating_sub(cpu_used);
        self.peak_resident = self.peak_resident.max(sample.resident);
        self.peak_stack = self.peak_stack.max(sample.stack);
        self.latest_sample = sample;
        self.sampled_at = now;
        true
    }

    /// Counts the idle time of the latest sample, and stops the program if it has passed a limit.
    pub fn enforce_limits(&mut self, sleep: Sleep) {
        if !self.latest_sample.is_runnable && sleep == Sleep::CountsAsIdle {
            self.progress.idle_after += self.time_off_core;
        }
        if let Some(reason) = self.reason_to_stop() {
            self.stop(reason);
        }
    }

    /// Starts the wall limit afresh, because the program has been seen to make progress.
    pub fn note_progress(&mut self) {
        self.progress = Progress::new(Instant::now(), self.latest_sample.cpu);
    }

    /// Returns true if the latest sample found a runnable thread.
    pub fn was_runnable(&self) -> bool {
        self.latest_sample.is_runnable
    }

    /// Asks the system whether the program has a runnable thread at this moment.
    pub fn is_runnable_now(&mut self) -> bool {
        self.process.sample().is_runnable
    }

    /// Kills the program. If it is stopped more than once, the first reason is the one reported.
    pub fn stop(&mut self, reason: Stop) {
        if self.stopped.is_none() {
            self.stopped = Some(reason);
            self.was_reading = self.process.may_be_reading_stdin();
        }
        self.process.kill();
    }

    fn reason_to_stop(&self) -> Option<Stop> {
        let limits = &self.limits;
        let sample = &self.latest_sample;
        let cpu_since_progress = sample.cpu.saturating_sub(self.progress.cpu_before);
        let counted_wall = cpu_since_progress + self.progress.idle_after;
        let longest_wait = limits.longest_wait();

        if sample.resident > limits.memory {
            Some(Stop::Memory)
        } else if sample.cpu > limits.cpu {
            Some(Stop::Cpu)
        } else if counted_wall > limits.wall {
            Some(Stop::Wall)
        } else if self.progress.at.elapsed() > longest_wait {
            Some(Stop::Starved)
        } else {
            None
        }
    }

    fn collect_stderr(&mut self) {
        self.stderr.read_some(system::nonblocking_reader(&self.stderr_pipe));
    }

    /// Reaps the program, which has ended, and puts its measurements together.
    fn finish(&mut self) -> io::Result<Run> {
        let wall = self.started_at.elapsed();
        let reaped = self.process.reap()?;
        if self.stopped.is_none() && Process::was_killed_for_machine_memory(reaped.exit) {
            self.stopped = Some(Stop::MachineMemory);
        }
        self.collect_stderr();
        // The samples include descendants that were killed before anyone waited for them.
        let usage = Usage {
            cpu: reaped.cpu.max(self.latest_sample.cpu),
            wall,
            memory: reaped.peak_memory.max(self.peak_resident),
        };
        Ok(Run {
            exit: reaped.exit,
            stopped: self.stopped,
            was_reading: self.was_reading,
            usage,
            stack: self.peak_stack,
            stderr: system::normalize_line_ends(&self.stderr.text()).into_owned(),
            is_stderr_cut: self.stderr.is_cut(),
        })
    }
}

impl Progress {
    fn new(at: Instant, cpu_before: Duration) -> Self {
        Self { at, cpu_before, idle_after: Duration::ZERO }
    }
}
