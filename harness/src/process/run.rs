//! Describes how a program ran: how it ended, what it used, and what it printed on stderr.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Exit;
use crate::message::{Diagnostic, path_text, text_of};
use crate::units::{self, Bytes};

/// How many of the last lines of stderr an error message quotes.
const QUOTED_LINES: usize = 8;

/// The measurements of one finished run of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    /// Why the program was killed, or `None` if it ended by itself.
    pub stopped: Option<Stop>,
    /// True if the program may have been waiting for input when it was killed.
    pub was_reading: bool,
    pub usage: Usage,
    /// The largest main stack that was seen while sampling.
    pub stack: Bytes,
    /// What the program printed on stderr. A long text is cut to its beginning and its end.
    pub stderr: Vec<u8>,
    /// True if the middle of `stderr` has been left out.
    pub is_stderr_cut: bool,
}

impl Run {
    /// Returns true if the program ended by itself, with the exit code 0.
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(0)
    }

    /// Returns true if the program was killed because of any of the limits on time.
    pub fn ran_out_of_time(&self) -> bool {
        matches!(self.stopped, Some(Stop::Cpu | Stop::Wall | Stop::Starved))
    }

    /// Makes the error for a program that had to succeed and did not. It quotes the end of stderr.
    pub fn failure_of(&self, program: &Path) -> anyhow::Error {
        let cause = format!("{} {}", path_text(program), self.ending());
        Diagnostic::new(cause).quoting(&self.last_lines_of_stderr()).into()
    }

    pub fn last_lines_of_stderr(&self) -> String {
        let stderr = text_of(self.stderr.trim_ascii());
        let lines: Vec<&str> = stderr.split('\n').collect();
        let first_quoted = lines.len().saturating_sub(QUOTED_LINES);
        lines[first_quoted..].join("\n")
    }

    /// Says how the program ended, in words that can follow its name: "ran out of memory".
    pub fn ending(&self) -> String {
        match self.stopped {
            None => self.exit.to_string(),
            Some(Stop::Memory) => "ran out of memory".into(),
            Some(Stop::Output) => "wrote too much".into(),
            Some(_) => format!("did not finish in {}", units::time(self.usage.wall)),
        }
    }

    /// Makes a run that ended in the given way, and used nothing.
    #[cfg(test)]
    pub fn ended(exit: Exit, stopped: Option<Stop>) -> Self {
        Self {
            exit,
            stopped,
            was_reading: false,
            usage: Usage::default(),
            stack: Bytes(0),
            stderr: Vec::new(),
            is_stderr_cut: false,
        }
    }
}

/// What a program used, together with the processes that it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// User time plus system time.
    pub cpu: Duration,
    /// The time on the clock from the program's start to its end.
    pub wall: Duration,
    /// The peak of resident memory.
    pub memory: Bytes,
}

/// The reason why a program was killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// The program passed its limit on CPU time.
    Cpu,
    /// The program's CPU time and idle time together passed its wall limit.
    Wall,
    /// The program passed its limit on memory.
    Memory,
    /// The program's output reached its limit on file size.
    Output,
    /// The program was ready to run for far longer than its wall limit, but hardly got a core.
    Starved,
    /// The program's dialogue was still going on when its time on the clock was up.
    EndlessDialogue,
    /// The other side of a dialogue had already decided the result.
    RejectedByInteractor,
    /// The kernel killed the program, because the whole machine was out of memory.
    MachineMemory,
}

/// A finished run of two programs, each of which read what the other wrote.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// True if the interactor ended by its own decision, and not because the solution had ended.
    pub interactor_first: bool,
    /// The last turns, oldest first.
    pub transcript: Vec<Turn>,
    /// How much the solution wrote in all.
    pub solution_wrote: Bytes,
    /// How much the solution had been sent, and had not read, when it ended.
    pub left_unread: Bytes,
}

/// What one side of a dialogue wrote before the other side wrote anything more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// True if the solution wrote the text, and false if the interactor did.
    pub by_solution: bool,
    /// The text, or its end if it is long.
    pub text: Vec<u8>,
}
