//! Runs the programs of one case, and decides nothing.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::protocol::{self, CallFiles, HelperRun};
use super::{CaseData, Data};
use crate::cache::Scratch;
use crate::case::CaseOptions;
use crate::compile::Builder;
use crate::compile::{Program, usable_from};
use crate::files::{Listing, open_written};
use crate::message::At;
use crate::process::{self, Dialogue, Job, Limits, Run, Stop, Streams, Turn};
use crate::settings::{JudgingSettings, Protocol};
use crate::shortcut::Way;
use crate::units::Bytes;

const FEEDBACK: &str = "helper/feedback";
const STDERR: &str = "stderr";
const DIALOGUE: &str = "dialogue";

pub struct Runner<'a> {
    builder: &'a Builder,
    settings: &'a JudgingSettings,
    case: CaseData<'a>,
    scratch: Scratch<'a>,
    /// After the first pass, what takes the place of the case's input.
    later_input: Option<File>,
    /// How the helpers are started. A solution is always started the plain way.
    way: Way,
}

/// What a solution did on a case.
pub enum Execution {
    Batch(BatchRun),
    Dialogue(Box<DialogueRun>),
}

pub struct BatchRun {
    pub run: Run,
    /// Absent if the file that the problem names was not written.
    pub output: Option<File>,
    pub written: Bytes,
    /// How far it got in its stdin, if it had one.
    pub read: Option<Bytes>,
    pub has_printed: bool,
    pub folder: PathBuf,
}

pub struct DialogueRun {
    pub dialogue: Dialogue,
    pub reply: HelperRun,
    /// The interactor's, if the protocol has one.
    pub log: Option<File>,
}

impl Execution {
    pub fn run(&self) -> &Run {
        match self {
            Self::Batch(batch) => &batch.run,
            Self::Dialogue(ran) => &ran.dialogue.solution,
        }
    }

    /// It was stopped for idling before it had written anything or begun to read.
    pub fn may_not_have_started(&self) -> bool {
        let (run, written) = match self {
            Self::Batch(batch) => (&batch.run, batch.written),
            Self::Dialogue(ran) => (&ran.dialogue.solution, ran.dialogue.solution_wrote),
        };
        run.stopped == Some(Stop::Wall) && written.0 == 0 && !run.was_reading
    }
}

impl<'a> Runner<'a> {
    pub fn new(
        builder: &'a Builder,
        settings: &'a JudgingSettings,
        case: CaseData<'a>,
    ) -> Result<Self> {
        Ok(Self {
            builder,
            settings,
            case,
            scratch: builder.cache.scratch()?,
            later_input: None,
            way: Way::Plain,
        })
    }

    pub fn starting_helpers(self, way: Way) -> Self {
        Self { way, ..self }
    }

    /// The solution starts afresh, while what the checker wrote down for itself stays.
    pub fn start_next_pass(&mut self, input: File) {
        self.later_input = Some(input);
    }

    fn input(&self) -> Data<'_> {
        self.later_input.as_ref().map_or(self.case.input, Data::Open)
    }

    /// The solution reads the input, or else talks to the interactor.
    pub fn solution(
        &self,
        solution: &Program,
        interactor: Option<&Program>,
        limits: Limits,
    ) -> Result<Execution> {
        Ok(match interactor {
            None => Execution::Batch(self.batch(solution, limits)?),
            Some(interactor) => {
                Execution::Dialogue(Box::new(self.dialogue(solution, interactor, limits)?))
            }
        })
    }

    pub fn batch(&self, program: &Program, limits: Limits) -> Result<BatchRun> {
        let folder = prepare_folder(&self.scratch, self.case.options)?;
        let stdin = match &self.settings.input_file {
            Some(name) => self.input().copy_to(&folder.join(name)).map(|()| None)?,
            None => Some(self.input().private_copy(&self.builder.cache)?),
        };
        let stdout = process::anonymous_file()?;
        let job = self.solution_job(program, &folder, limits);
        let run = program.run(
            job,
            Streams { stdin: stdin.as_ref(), stdout: Some(&stdout) },
            &self.builder.executor,
            self.way,
        )?;
        let mut written = Bytes(stdout.metadata()?.len());
        let has_printed = written.0 > 0;
        let output = match self.settings.output_file.as_ref().map(|name| folder.join(name)) {
            None => Some(stdout),
            Some(path) => open_written(&path),
        };
        let output = if self.settings.raw {
            output
        } else {
            output.map(process::with_plain_line_ends).transpose()?
        };
        if let Some(file) = &output {
            written = written.max(Bytes(file.metadata()?.len()));
        }
        let read = stdin.map(|mut stdin| stdin.stream_position().map(Bytes)).transpose()?;
        Ok(BatchRun { run, output, written, read, has_printed, folder })
    }

    fn dialogue(
        &self,
        solution: &Program,
        interactor: &Program,
        limits: Limits,
    ) -> Result<DialogueRun> {
        let protocol = self.settings.protocol;
        let files = self.call_files(self.input(), Data::Bytes(&[]))?;
        let own_limits = Limits::for_interactor(self.settings.helper_time_limit, &limits);
        let dialogue = self.builder.executor.converse(
            self.solution_job(solution, &prepare_folder(&self.scratch, self.case.options)?, limits),
            self.call(interactor, &files, own_limits),
            protocol::accepting_code(protocol),
            self.scratch.path(DIALOGUE).into(),
        )?;
        let reply = HelperRun::read(
            protocol,
            interactor,
            dialogue.interactor.clone(),
            None,
            &files.feedback,
        );
        Ok(DialogueRun {
            dialogue,
            reply,
            log: open_written(&files.output).filter(|_| protocol::names_output(protocol)),
        })
    }

    pub fn checker(&self, checker: &Program, output: Data) -> Result<HelperRun> {
        let protocol = self.settings.protocol;
        // A checker that asks for no passes is shown only the last output.
        let input = if protocol == Protocol::Kattis { self.input() } else { self.case.input };
        let (files, stdin) = if protocol::names_output(protocol) {
            (self.call_files(input, output)?, None)
        } else {
            (
                self.call_files(input, Data::Bytes(&[]))?,
                Some(output.private_copy(&self.builder.cache)?),
            )
        };
        let job = self.call(checker, &files, Limits::for_helper(self.settings.helper_time_limit));
        let stdout = protocol::prints_score(protocol).then(process::anonymous_file).transpose()?;
        let run = checker.run(
            job,
            Streams { stdin: stdin.as_ref(), stdout: stdout.as_ref() },
            &self.builder.executor,
            self.way,
        )?;
        Ok(HelperRun::read(protocol, checker, run, stdout, &files.feedback))
    }

    /// Copies, in a folder that holds nothing else.
    fn call_files(&self, input: Data, output: Data) -> Result<CallFiles> {
        let feedback = match self.later_input {
            Some(_) if self.settings.protocol == Protocol::Kattis => self.scratch.path(FEEDBACK),
            _ => self.scratch.empty_folder(FEEDBACK)?,
        };
        let copy = |data: Data, name| {
            let path = feedback.with_file_name(name);
            data.copy_to(&path).map(|()| path)
        };
        Ok(CallFiles {
            input: copy(input, "input")?,
            answer: copy(self.case.answer.unwrap_or(Data::Bytes(&[])), "answer")?,
            output: copy(output, "output")?,
            feedback,
        })
    }

    fn solution_job(&self, program: &Program, folder: &Path, limits: Limits) -> Job {
        let mut job = program.job(folder, &self.case.options.solution_args, limits);
        if let Some(name) = &self.case.options.answer_name {
            job.argv
                .iter_mut()
                .filter(|word| *word == "{case}")
                .for_each(|word| *word = name.into());
        }
        Job { stderr_file: Some(self.scratch.path(STDERR).into()), ..job }
    }

    /// Of the last run, if that was cut in memory.
    pub fn whole_stderr(&self, run: &Run) -> Option<File> {
        run.is_stderr_cut.then(|| open_written(&self.scratch.path(STDERR))).flatten()
    }

    /// Of the last dialogue, if anything was said.
    pub fn whole_dialogue(&self, turns: &[Turn]) -> Option<File> {
        turns.first().and_then(|_| open_written(&self.scratch.path(DIALOGUE)))
    }

    fn call(&self, program: &Program, files: &CallFiles, limits: Limits) -> Job {
        let paths = protocol::arguments(self.settings.protocol, files).into_iter();
        let paths = paths.map(|path| usable_from(&files.feedback, path.as_ref()).into_os_string());
        let flags = self.case.options.checker_args.iter().map(OsString::from);
        let mut job = program.job(&files.feedback, paths.chain(flags), limits);
        if let Some((access, copies)) = job.access.as_mut().zip(files.feedback.parent()) {
            access.writable.push(copies.into());
        }
        job
    }
}

/// A working folder that holds only the files that come with the case.
pub fn prepare_folder(scratch: &Scratch, options: &CaseOptions) -> Result<PathBuf> {
    let folder = scratch.empty_folder("work")?;
    if let Some(files) = &options.files {
        copy_folder(files, &folder)?;
    }
    Ok(folder)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in Listing::of(from, |_| false)?.files {
        if let Some(complaint) = file.complaint() {
            bail!(complaint);
        }
        let copy = to.join(&file.name);
        fs::create_dir_all(copy.parent().unwrap_or(to))
            .and_then(|()| fs::copy(&file.path, &copy))
            .at(&file.path)?;
    }
    Ok(())
}
