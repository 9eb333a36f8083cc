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
    /// It earned part of its score.
    PartlyCorrect,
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
    pub const ALL: [Self; 10] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
        Self::Unchecked,
        Self::PartlyCorrect,
    ];

    /// Its output was taken, whatever it then scored.
    pub fn is_valid(self) -> bool {
        matches!(self, Self::Accepted | Self::PartlyCorrect)
    }

    /// Whether the verdict is short of a real failure. Any other failure is reported before it.
    pub fn is_mild(self) -> bool {
        matches!(self, Self::PartlyCorrect | Self::Unchecked)
    }

    /// Whether a build with checks might explain it.
    pub fn may_have_cause(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::RuntimeError)
    }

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
            Self::PartlyCorrect => "PC",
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
    /// If a checker gave one: a share from 0 to 1 or, where there is no full score, the number itself.
    pub score: Option<f64>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<Diagnostic>) -> Self {
        Self { verdict, message: message.into(), score: None }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// What a language's runtime prints on stderr when a program dies. Each is a glob for a whole line,
/// so that a traceback which only quotes such words from the source does not match.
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
        last_line_with(run, &self.crash_signs).is_some()
    }

    /// An error that was survived, and so came before the report of the crash, does not count.
    fn end_with(&self, run: &Run, signs: &[String]) -> bool {
        last_line_with(run, signs)
            .is_some_and(|line| Some(line) >= last_line_with(run, &self.crash_signs))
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
        None if signs.end_with(run, &signs.memory_signs) => (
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

    run.exit == Exit::Crash(Crash::StackOverflow)
        || out_of_room && run.stack.0 > allowed.memory.0 / 2
        || run.stopped.is_none() && !run.succeeded() && signs.end_with(run, &signs.stack_signs)
}

fn last_line_with(run: &Run, signs: &[String]) -> Option<usize> {
    let patterns: Vec<_> = signs.iter().filter_map(|sign| glob::Pattern::new(sign).ok()).collect();
    let stderr = String::from_utf8_lossy(&run.stderr);
    // Matching can take time quadratic in the line's length.
    let matches =
        |line: &str| line.len() < 2000 && patterns.iter().any(|pattern| pattern.matches(line));
    stderr.lines().enumerate().filter(|(_, line)| matches(line)).map(|(number, _)| number).last()
}
#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};
    use crate::process::Usage;

    const ALLOWED: Allowance =
        Allowance { time: Duration::from_secs(1), memory: Bytes::mib(100), output: Bytes::mib(1) };
    const KILLED: Exit = Exit::Crash(Crash::Other(9));
    const FAULT: Exit = Exit::Crash(Crash::InvalidMemoryAccess);

    #[test]
    fn a_limit_outranks_the_crash_that_it_causes() {
        let signs = Signs {
            memory_signs: vec!["no memory".into()],
            stack_signs: vec!["too deep".into()],
            ..Signs::default()
        };
        #[rustfmt::skip]
        let table = [
            // exit, stopped, CPU ms, memory MiB, stack MiB, output MiB, stderr
            (Exit::Code(0), None,                1000, 100, 99, 1, "",          None),
            (Exit::Code(0), None,                0,    0,   0,  0, "no memory", None),
            (Exit::Code(0), None,                1001, 0,   0,  0, "",          Some(TimeLimit)),
            (Exit::Code(0), None,                1001, 0,   0,  2, "",          Some(OutputLimit)),
            (Exit::Code(0), None,                1001, 101, 0,  2, "",          Some(MemoryLimit)),
            (Exit::Code(3), None,                0,    0,   0,  0, "",          Some(RuntimeError)),
            (Exit::Code(3), None,                1001, 0,   0,  0, "",          Some(TimeLimit)),
            (Exit::Code(1), None,                0,    0,   0,  0, "no memory", Some(MemoryLimit)),
            (Exit::Code(1), None,                1001, 101, 0,  0, "too deep",  Some(RuntimeError)),
            (FAULT,         None,                0,    101, 10, 0, "",          Some(MemoryLimit)),
            (FAULT,         None,                0,    101, 99, 0, "",          Some(RuntimeError)),
            (KILLED,        Some(Stop::Memory),  0,    120, 99, 0, "",          Some(RuntimeError)),
            (KILLED,        Some(Stop::Memory),  0,    120, 1,  0, "",          Some(MemoryLimit)),
            (KILLED,        Some(Stop::Cpu),     1500, 0,   0,  0, "too deep",  Some(TimeLimit)),
            (KILLED,        Some(Stop::Wall),    0,    0,   0,  0, "",          Some(TimeLimit)),
            (KILLED,        Some(Stop::Starved), 10,   0,   0,  0, "",          Some(JudgeError)),
            (Exit::Crash(Crash::FileTooLarge), None, 0, 0,  0,  0, "",          Some(OutputLimit)),
        ];
        for row @ (exit, stopped, cpu, memory, stack, output, stderr, expected) in table {
            let usage = Usage {
                cpu: Duration::from_millis(cpu),
                memory: Bytes::mib(memory),
                ..Usage::default()
            };
            let run = Run {
                usage,
                stack: Bytes::mib(stack),
                stderr: stderr.into(),
                ..Run::ended(exit, stopped)
            };
            let ruling = failure(&run, Bytes::mib(output), &ALLOWED, &signs);
            assert_eq!(ruling.map(|ruling| ruling.verdict), expected, "{row:?}");
        }
    }
}
