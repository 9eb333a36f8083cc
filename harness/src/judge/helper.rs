//! Runs one of a problem's own programs that needs nothing but arguments and streams.

use std::fs::File;
use std::path::Path;

use anyhow::Result;

use super::Data;
use super::runner::{copy_folder, fill_folder};
use crate::case::{CaseOptions, INPUT_FILE};
use crate::compile::{Builder, Program};
use crate::process::{Limits, Run, Streams};
use crate::shortcut::Way;

/// The name of the input's copy, for a program that is told its path.
const INPUT_COPY: &str = "input.txt";

/// One run of a generator, a validator or a custom grader, in a working folder of its own.
pub struct HelperCall<'a> {
    pub program: &'a Program,
    /// An argument that is [`INPUT_FILE`] stands for the path of a copy of the input.
    pub arguments: &'a [String],
    pub limits: Limits,
    /// Its stdin, which is empty if this is absent.
    pub input: Option<Data<'a>>,
    /// The file that takes its stdout. If this is absent, stdout joins stderr.
    pub output: Option<&'a File>,
    /// A folder whose files are copied into its working folder.
    pub files: Option<&'a Path>,
    /// The options of the case that it is run on, whose files are copied there too.
    pub case: Option<&'a CaseOptions>,
    pub way: Way,
}

impl<'a> HelperCall<'a> {
    pub fn new(program: &'a Program, arguments: &'a [String], limits: Limits) -> Self {
        Self {
            program,
            arguments,
            limits,
            input: None,
            output: None,
            files: None,
            case: None,
            way: Way::Plain,
        }
    }

    pub fn run(self, builder: &Builder) -> Result<Run> {
        let scratch = builder.cache.scratch()?;
        let folder = scratch.empty_folder("work")?;
        if let Some(files) = self.files {
            copy_folder(files, &folder)?;
        }
        if let Some(options) = self.case {
            fill_folder(&folder, &self.program.source, options)?;
        }
        let mut arguments = self.arguments.to_vec();
        if let Some(input) = self.input {
            for argument in arguments.iter_mut().filter(|argument| *argument == INPUT_FILE) {
                input.copy_to(&folder.join(INPUT_COPY))?;
                *argument = INPUT_COPY.into();
            }
        }
        let stdin = self.input.map(|input| input.private_copy(&builder.cache)).transpose()?;
        let program = builder.build_for(self.program, self.way)?;
        let job = program.job(&folder, arguments, self.limits);
        let streams = Streams { stdin: stdin.as_ref(), stdout: self.output };
        program.run(job, streams, &builder.executor, self.way)
    }
}
