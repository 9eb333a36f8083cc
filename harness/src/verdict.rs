//! The verdicts, and the rules that turn a measured run into one. Nothing here has side effects.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::message::Diagnostic;
use crate::process::{Crash, Exit, Limits, Run, Stop};
use crate::units::{Bytes, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The problem's own files or the harness failed.
    JudgeError,
    /// There was nothing to compare against.
    Unchecked,
}

impl Verdict {
    pub const ALL: [Self; 9] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
        Self::Unchecked,
    ];

    pub fn status(self, allow_unchecked: bool) -> Status {
        match self {
            Self::Accepted => Status::Passed,
            Self::Unchecked if allow_unchecked => Status::Passed,
            Self::JudgeError => Status::Broken,
            _ => Status::Failed,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Unchecked => "UNCHECKED",
        })
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How a command ended, as its exit code. The greatest of several stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    /// Not the solution's fault.
    Broken = 2,
    Interrupted = 130,
}

/// A verdict and its reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Diagnostic,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<Diagnostic>) -> Self {
        Self { verdict, message: message.into() }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// What a language's runtime prints on stderr when a program dies.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Signs {
    /// Of an uncaught exception, whose exit code may be that of an ordinary rejection.
    pub crash_signs: Vec<String>,
    pub memory_signs: Vec<String>,
    pub stack_signs: Vec<String>,
}

impl Signs {
    pub fn extend(&mut self, other: &Self) {
        self.crash_signs.extend_from_slice(&other.crash_signs);
        self.memory_signs.extend_from_slice(&other.memory_signs);
        self.stack_signs.extend_from_slice(&other.stack_signs);
    }

    pub fn show_crash(&self, run: &Run) -> bool {
        last_words(run, &self.crash_signs)
    }
}

/// What a solution may use on one case.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Allowance {
    pub time: Duration,
    pub memory: Bytes,
    pub output: Bytes,
}

impl Allowance {
    pub fn limits(&self) -> Limits {
        Limits::for_solution(self.time, self.memory, self.output)
    }
}

/// Why a run fails whatever it printed. A limit outranks the crash that it causes: a program
/// killed for memory also dies of a signal.
pub fn failure(run: &Run, output: Bytes, allowed: &Allowance, signs: &Signs) -> Option<Ruling> {
    use Verdict::*;
    let (cpu, wall, memory) = (run.usage.cpu, run.usage.wall, run.usage.memory);
    let stopped = if run.stopped.is_some() { "stopped at" } else { "used" };
    let (verdict, cause): (_, String) = match run.stopped {
        _ if overflowed_stack(run, allowed, signs) => {
            (RuntimeError, "stack overflow: the recursion is endless or too deep".into())
        }
        _ if memory > allowed.memory => {
            (MemoryLimit, format!("{stopped} {memory} of memory; the limit is {}", allowed.memory))
        }
        _ if output > allowed.output || run.exit == Exit::Crash(Crash::FileTooLarge) => {
            (OutputLimit, format!("wrote more than the output_limit of {}", allowed.output))
        }
        _ if cpu > allowed.time => (
            TimeLimit,
            format!("{stopped} {} of CPU time; the limit is {}", time(cpu), time(allowed.time)),
        ),
        Some(Stop::Starved) => (
            JudgeError,
            format!(
                "got only {} of CPU time in {}: the machine is too busy",
                time(cpu),
                time(wall)
            ),
        ),
        Some(_) => (
            TimeLimit,
            format!("idle: stopped after {}, having used {} of CPU time", time(wall), time(cpu)),
        ),
        None if run.succeeded() => return None,
        None if last_words(run, &signs.memory_signs) => (
            MemoryLimit,
            format!("asked for more memory than it could get; the limit is {}", allowed.memory),
        ),
        None => (RuntimeError, run.exit.to_string()),
    };
    Some(Ruling::new(verdict, cause))
}

/// Whether other programs running beside it may be all that made this run too slow.
pub fn may_be_due_to_load(run: &Run, allowed: &Allowance) -> bool {
    match run.stopped {
        None => run.usage.cpu > allowed.time,
        Some(stop) => stop == Stop::Starved,
    }
}

fn overflowed_stack(run: &Run, allowed: &Allowance, signs: &Signs) -> bool {
    let out_of_room =
        run.exit == Exit::Crash(Crash::InvalidMemoryAccess) || run.stopped == Some(Stop::Memory);

    out_of_room && run.stack.0 > allowed.memory.0 / 2
        || run.stopped.is_none() && !run.succeeded() && last_words(run, &signs.stack_signs)
}

fn last_words(run: &Run, phrases: &[String]) -> bool {
    phrases.iter().any(|phrase| memchr::memmem::find(&run.stderr, phrase.as_bytes()).is_some())
}
