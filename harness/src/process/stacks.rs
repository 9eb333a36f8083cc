//! Records a running program's stacks, for a profile.
//!
//! A launcher has to stay small, so it only copies registers and memory to a file. The harness reads
//! that file after the run, and unwinds the stacks.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::system::Process;

/// The time between two samples at the start of a run.
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);
/// Later, the period is the time so far divided by this. So a long run makes no large file.
const PERIODS_SO_FAR: u32 = 200;

/// One entry of the file.
#[derive(Serialize, Deserialize)]
pub enum StackRecord {
    /// The text of the process's `maps` file, which holds for the samples that follow.
    MemoryMap(String),
    Sample {
        /// The CPU time that the program has used since the sample before.
        weight: Duration,
        stack: Stack,
    },
    /// The system would not let the program be traced, and gave this reason.
    Refused(String),
}

/// What is needed to unwind one thread's innermost calls.
#[derive(Serialize, Deserialize)]
pub struct Stack {
    pub instruction: u64,
    pub stack_pointer: u64,
    pub frame_pointer: u64,
    /// The return address, on a processor that has a register for it.
    pub link: u64,
    /// The memory from the stack pointer up.
    pub memory: Vec<u8>,
}

/// What a system finds when it stops one of a program's running threads.
pub struct StoppedThread {
    pub stack: Stack,
    pub memory_map: String,
    /// The CPU time that the whole program has used.
    pub cpu: Duration,
}

/// Reads the records of a file, up to its end or to an entry that was cut short.
pub fn read_stack_records(mut bytes: &[u8]) -> impl Iterator<Item = StackRecord> {
    std::iter::from_fn(move || {
        let (record, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(record)
    })
}

/// Takes the samples of one run.
pub struct StackRecorder {
    file: File,
    started_at: Instant,
    due_at: Instant,
    cpu: Duration,
    memory_map: String,
}

impl StackRecorder {
    pub fn create(path: &OsStr) -> io::Result<Self> {
        let now = Instant::now();
        Ok(Self {
            file: File::create(path)?,
            started_at: now,
            due_at: now + SHORTEST_PERIOD,
            cpu: Duration::ZERO,
            memory_map: String::new(),
        })
    }

    pub fn time_until_due(&self) -> Duration {
        self.due_at.saturating_duration_since(Instant::now())
    }

    pub fn record_if_due(&mut self, process: &Process) -> io::Result<()> {
        if Instant::now() < self.due_at {
            return Ok(());
        }
        match process.stop_one_thread() {
            Ok(Some(thread)) => self.record(thread)?,
            Ok(None) => {}
            Err(error) => self.write(&StackRecord::Refused(error.to_string()))?,
        }
        let period = SHORTEST_PERIOD.max(self.started_at.elapsed() / PERIODS_SO_FAR);
        self.due_at = Instant::now() + period;
        Ok(())
    }

    fn record(&mut self, thread: StoppedThread) -> io::Result<()> {
        let weight = thread.cpu.saturating_sub(self.cpu);
        self.cpu = thread.cpu;
        // On a busy machine, the program may not have had a core since the last sample.
        if weight.is_zero() {
            return Ok(());
        }
        if thread.memory_map != self.memory_map {
            self.write(&StackRecord::MemoryMap(thread.memory_map.clone()))?;
            self.memory_map = thread.memory_map;
        }
        self.write(&StackRecord::Sample { weight, stack: thread.stack })
    }

    fn write(&self, record: &StackRecord) -> io::Result<()> {
        let bytes = postcard::to_stdvec(record).map_err(io::Error::other)?;
        io::Write::write_all(&mut &self.file, &bytes)
    }
}
