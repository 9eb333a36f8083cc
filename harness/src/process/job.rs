//! Describes a program to run: its command, its limits, and the files that it may use.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::Limits;

/// One run of a program, before it has started.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The program's path, and then its arguments. A relative path starts from `folder`.
    pub argv: Vec<OsString>,
    /// The folder that the program runs in.
    pub folder: OsString,
    /// The variables to set on top of [`super::environment::inherited`].
    pub env: Vec<(OsString, OsString)>,
    pub limits: Limits,
    /// If this is present, the program runs in the sandbox and can reach only these files.
    pub access: Option<Access>,
    /// A file that gets all of stderr, if there is too much of it for [`super::Run::stderr`].
    pub stderr_file: Option<OsString>,
}

impl Job {
    /// Makes a command with the job's program, arguments and folder, and nothing else of the job.
    pub(super) fn command(&self) -> Command {
        let program = Path::new(&self.folder).join(&self.argv[0]);
        let mut command = Command::new(program);
        command.args(&self.argv[1..]);
        command.current_dir(&self.folder);
        command
    }
}

/// One run of two programs, each of which reads what the other writes.
#[derive(Serialize, Deserialize)]
pub struct DialogueJob {
    pub solution: Job,
    pub interactor: Job,
    /// If the interactor ends first with any other exit code, the solution is stopped.
    pub accepting_code: i32,
    /// The file that gets all that the two programs write.
    pub transcript_file: OsString,
}

/// The files that a program in the sandbox can reach. A folder stands for all that is in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// Folders in which the program can see the names of files, but not their content.
    pub listable: Vec<OsString>,
}

/// The files that a program gets as its standard input and output.
#[derive(Clone, Copy, Default)]
pub struct Streams<'a> {
    /// `None` gives the program an empty input.
    pub stdin: Option<&'a File>,
    /// `None` sends the output to the same place as stderr.
    pub stdout: Option<&'a File>,
}
