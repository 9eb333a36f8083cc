//! What is kept of a run for a report to show. All of it is small, whatever the output's size.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::compare::Difference;
use crate::process::Turn;
use crate::units::Bytes;

/// How much of a text a [`Preview`] holds.
const PREVIEW: Bytes = Bytes::kib(4);

/// The parts of a run that help the user to see what went wrong.
#[derive(Clone, Default)]
pub struct Evidence {
    pub input: Option<Preview>,
    pub output: Option<Preview>,
    pub mismatch: Option<Mismatch>,
    /// The end of the solution's stderr.
    pub stderr: Vec<u8>,
    /// How much the solution wrote to stderr in all.
    pub stderr_size: Bytes,
    /// The last things that the solution and the interactor said.
    pub transcript: Vec<Turn>,
    pub kept: KeptFiles,
}

/// The files in the cache that hold a run's texts whole.
#[derive(Clone, Default)]
pub struct KeptFiles {
    pub output: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub dialogue: Option<PathBuf>,
}

/// The start of a text.
#[derive(Clone)]
pub struct Preview {
    pub start: Vec<u8>,
    /// The size of the whole text.
    pub size: Bytes,
}

/// The first difference between an output and its answer.
#[derive(Clone)]
pub struct Mismatch {
    pub difference: Difference,
    pub offset_in_output: u64,
    /// The lines that would have to be added to `problem.toml` for the case to pass, if any would do.
    pub lenient_settings: Vec<String>,
}

impl Evidence {
    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        !self.has_messages() && self.input.is_none() && self.kept.output.is_none()
    }

    /// Whether the solution wrote to stderr, or had a dialogue.
    pub fn has_messages(&self) -> bool {
        !self.stderr.is_empty() || !self.transcript.is_empty()
    }
}

impl Preview {
    pub fn read(text: impl Read, size: Bytes) -> io::Result<Self> {
        let mut start = Vec::new();
        text.take(PREVIEW.0).read_to_end(&mut start)?;
        Ok(Self { start, size })
    }

    /// Whether the text ends within the preview.
    pub fn is_whole(&self) -> bool {
        (self.start.len() as u64) < PREVIEW.0
    }
}
