//! Makes a program's job record its stacks, for a profile.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::process::Job;
use crate::settings::Language;

const PYTHON_SCRIPT: &str = include_str!("../../assets/run_sampled.py");
/// The kernel's timer is seldom finer than this.
const SHORTEST_PYTHON_PERIOD: Duration = Duration::from_millis(4);
/// A Python program that runs until it is stopped gives at most this many samples.
const MOST_PYTHON_SAMPLES: u32 = 2000;

/// A way of finding out where a running program is.
#[derive(Clone, Copy, PartialEq)]
pub enum Sampler {
    /// The launcher stops a native program, and copies its stack.
    Tracer,
    /// The interpreter prints its stack in a signal's handler. Windows has no such signal, so there
    /// this is [`Self::PythonThread`].
    PythonSignal,
    /// A thread of the interpreter prints the other threads' stacks.
    PythonThread,
}

/// How a run is sampled, and where the samples go.
#[derive(Clone)]
pub struct Sampling {
    pub sampler: Sampler,
    /// The file for the samples. A program in the sandbox may get to write in its folder.
    pub file: PathBuf,
}

impl Sampling {
    /// The index of the word in a language's `run` before which Python's sampler goes.
    pub fn place_of_script(language: &Language) -> Option<usize> {
        language.run.iter().position(|word| word == "{source}")
    }

    /// Changes a job that runs a program of this language.
    pub(super) fn apply_to(&self, job: &mut Job, language: &Language) {
        let way = match self.sampler {
            Sampler::Tracer => {
                job.stacks_file = Some(self.file.clone().into());
                return;
            }
            Sampler::PythonSignal => "signal",
            Sampler::PythonThread => "thread",
        };
        let Some(at) = Self::place_of_script(language) else { return };
        let period = SHORTEST_PYTHON_PERIOD.max(job.limits.cpu / MOST_PYTHON_SAMPLES);
        let seconds = period.as_secs_f64().to_string();
        let words = ["-c", PYTHON_SCRIPT, way, &seconds].map(OsString::from);
        job.argv.splice(at..at, words.into_iter().chain([self.file.clone().into()]));
        if let Some(access) = &mut job.access {
            access.writable.extend(self.file.parent().map(OsString::from));
        }
    }
}
