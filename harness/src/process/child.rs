//! One running program, and the limits that it is held to.

use std::io::{self, PipeReader, PipeWriter};
use std::time::{Duration, Instant};

use super::capture::{Capture, Log};
use super::system::{self, AsStream, Process};
use super::{Event, Job, Limits, Role, Run, Snapshot, Stop, Usage};
use crate::units::Bytes;

pub const SAMPLE_PERIOD: Duration = Duration::from_millis(10);
/// After this many times its wall limit, a program is stopped even if it was waiting for a core,
/// or keeps a dialogue barely alive.
const PATIENCE: u32 = 10;

pub struct Child {
    pub process: Process,
    limits: Limits,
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

impl Child {
    pub fn start(
        job: &Job,
        stdin: &dyn AsStream,
        stdout: Option<&dyn AsStream>,
    ) -> io::Result<Self> {
        let (stderr, writer) = system::pipe_from_program()?;
        let started = Instant::now();
        Ok(Self {
            process: Process::start(job, [stdin, stdout.unwrap_or(&writer), &writer])?,
            limits: job.limits,
            stderr,
            _stderr_writer: writer,
            stderr_text: Capture::new(Log::at(job.stderr_file.as_ref())),
            started,
            sampled: Instant::now(),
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
    pub fn events(&self) -> [Event<'_>; 2] {
        [Event::Exit(&self.process), Event::Readable(&self.stderr)]
    }

    /// Returns the run once it is over.
    pub fn poll(&mut self) -> io::Result<Option<Run>> {
        if self.process.has_ended()? {
            return self.finish().map(Some);
        }
        self.stderr_text.drain(system::ready_part(&self.stderr));
        Ok(None)
    }

    /// Takes a sample if one is due, and says whether it did. [`Self::enforce_limits`] must follow.
    pub fn sample(&mut self) -> bool {
        // Adding up the memory of a compiler's processes this often would take half a core.
        let rarity = if matches!(self.limits.role, Role::Compiler | Role::Server) { 25 } else { 1 };
        if self.sampled.elapsed() < SAMPLE_PERIOD * rarity {
            return false;
        }
        let (sample, now) = (self.process.sample(), Instant::now());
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

    pub fn is_runnable(&mut self) -> bool {
        self.process.sample().runnable
    }

    pub fn stop(&mut self, reason: Stop) {
        if self.stopped.is_none() {
            (self.stopped, self.was_reading) = (Some(reason), self.process.may_be_reading_stdin());
        }
        self.process.kill();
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
        let (exit, cpu, memory) = self.process.reap()?;
        if self.stopped.is_none() && Process::fell_to_machine_memory(exit) {
            self.stopped = Some(Stop::MachineMemory);
        }
        self.stderr_text.drain(system::ready_part(&self.stderr));
        // The samples include descendants that were killed before anyone waited for them.
        let usage =
            Usage { cpu: cpu.max(self.sample.cpu), wall, memory: memory.max(self.peak_resident) };
        let stderr = system::plain_lines(&self.stderr_text.ends()).into_owned();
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
}
