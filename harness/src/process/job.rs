//! Describes a program to run: its command, its limits, and the files that it may use.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Exit, Limits, Run};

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
    /// If this is present, samples of the program's stack are recorded in this file.
    pub stacks_file: Option<OsString>,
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
    /// If the interactor ends first in any other way, the solution is stopped.
    pub approval: Approval,
    /// The solution is stopped after this much time on the clock, however lively the dialogue is.
    pub longest: Duration,
    /// The file that gets all that the two programs write.
    pub transcript_file: OsString,
}

/// One run of a manager, and of the processes of a solution that talk to it through named pipes.
#[derive(Serialize, Deserialize)]
pub struct CommunicationJob {
    pub manager: Job,
    /// The files that are the manager's stdin and stdout.
    pub manager_input: OsString,
    pub manager_output: OsString,
    /// There is at least one.
    pub processes: Vec<SolutionProcess>,
    /// Whether each process gets its pipes as its stdin and stdout. If not, it opens them itself.
    pub has_pipes_as_streams: bool,
    /// The processes are stopped once all the programs together have slept for this long.
    pub longest: Duration,
}

/// One process of a solution, with the paths at which its two pipes are to be made.
#[derive(Serialize, Deserialize)]
pub struct SolutionProcess {
    pub job: Job,
    pub from_manager: OsString,
    pub to_manager: OsString,
}

/// The ways in which an interactor ends if it may have no objection to the solution.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approval {
    pub code: i32,
    /// Words on stderr that may give a partial score, which can come with any exit code.
    pub signs_of_score: Vec<String>,
}

impl Approval {
    pub(super) fn may_be_given_by(&self, interactor: &Run) -> bool {
        let has =
            |sign: &String| memchr::memmem::find(&interactor.stderr, sign.as_bytes()).is_some();
        interactor.exit == Exit::Code(self.code) || self.signs_of_score.iter().any(has)
    }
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
