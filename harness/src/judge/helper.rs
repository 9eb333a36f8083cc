//! Runs one of a problem's own programs that needs nothing but arguments and streams.

use std::fs::File;
use std::path::Path;

use anyhow::Result;

use super::Data;
use super::runner::copy_folder;
use crate::compile::{Builder, Program};
use crate::process::{Limits, Run, Streams};
use crate::shortcut::Way;

/// One run of a generator, a validator or a custom grader, in a working folder of its own.
pub struct HelperCall<'a> {
    pub program: &'a Program,
    pub arguments: &'a [String],
    pub limits: Limits,
    /// Its stdin, which is empty if this is absent.
    pub input: Option<Data<'a>>,
    /// The file that takes its stdout. If this is absent, stdout joins stderr.
    pub output: Option<&'a File>,
    /// A folder whose files are copied into its working folder.
    pub files: Option<&'a Path>,
    pub way: Way,
}

impl<'a> HelperCall<'a> {
    pub fn new(program: &'a Program, arguments: &'a [String], limits: Limits) -> Self {
        Self { program, arguments, limits, input: None, output: None, files: None, way: Way::Plain }
    }

    pub fn run(self, builder: &Builder) -> Result<Run> {
        let scratch = builder.cache.scratch()?;
        let folder = scratch.empty_folder("work")?;
        if let Some(files) = self.files {
            copy_folder(files, &folder)?;
        }
        let stdin = self.input.map(|input| input.private_copy(&builder.cache)).transpose()?;
        let program = builder.build_for(self.program, self.way)?;
        let job = program.job(&folder, self.arguments, self.limits);
        let streams = Streams { stdin: stdin.as_ref(), stdout: self.output };
        program.run(job, streams, &builder.executor, self.way)
    }
}
