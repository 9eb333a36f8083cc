//! Runs the programs of one case, and decides nothing.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::helper_run::HelperRun;
use super::protocol::{self, CallFiles};
use super::{CaseData, Data};
use crate::cache::Scratch;
use crate::case::CaseOptions;
use crate::compile::{Builder, Program, usable_from};
use crate::files::{Listing, open_written, read_whole};
use crate::message::At;
use crate::process::{self, Dialogue, DialogueJob, Job, Limits, Run, Stop, Streams, Turn};
use crate::settings::{JudgingSettings, Protocol};
use crate::shortcut::Way;
use crate::source::{Source, WorkingFile};
use crate::units::Bytes;
use crate::verdict::{self, Allowance};

/// The helpers' working folder, within the scratch folder. The copies that they read lie beside it.
const FEEDBACK: &str = "helper/feedback";
/// The scratch file that takes the solution's whole stderr.
const STDERR: &str = "stderr";
/// The scratch file that takes the whole dialogue.
const DIALOGUE: &str = "dialogue";

/// Starts the solution, the interactor and the checkers for one case, in one scratch folder.
pub struct Runner<'a> {
    pub(super) builder: &'a Builder,
    pub(super) settings: &'a JudgingSettings,
    pub(super) case: CaseData<'a>,
    pub(super) scratch: Scratch<'a>,
    /// The input that takes the place of the case's own after the first pass.
    later_input: Option<File>,
    /// How the helpers are started. A solution is always started the plain way.
    way: Way,
}

/// What a solution did in one pass.
pub enum Execution {
    Batch(BatchRun),
    Dialogue(Box<DialogueRun>),
}

/// A run of a program that was given its whole input at once.
pub struct BatchRun {
    pub run: Run,
    /// The program's output. It is absent if the problem names an output file, which was not
    /// written.
    pub output: Option<File>,
    /// The size of stdout or of the output file, whichever is larger.
    pub written: Bytes,
    /// How far the program got in its stdin, if it had one.
    pub read: Option<Bytes>,
    /// Whether the program wrote anything to stdout.
    pub has_printed: bool,
    /// The program's working folder.
    pub folder: PathBuf,
}

/// A run of a solution that talked to an interactor.
pub struct DialogueRun {
    pub dialogue: Dialogue,
    pub interactor: HelperRun,
    /// What the interactor wrote down, if its protocol has a log.
    pub log: Option<File>,
}

impl Execution {
    /// The solution's own run.
    pub fn run(&self) -> &Run {
        match self {
            Self::Batch(batch) => &batch.run,
            Self::Dialogue(ran) => &ran.dialogue.solution,
        }
    }

    /// Whether other programs running beside it may be all that made the solution too slow.
    pub fn may_be_due_to_load(&self, allowed: &Allowance) -> bool {
        match self {
            Self::Dialogue(ran) if ran.dialogue.solution.stopped == Some(Stop::EndlessDialogue) => {
                // Two programs that hardly computed at all were asleep, and not kept waiting.
                let Dialogue { solution, interactor, .. } = &ran.dialogue;
                (solution.usage.cpu + interactor.usage.cpu) * 10 > solution.usage.wall
            }
            _ => verdict::may_be_due_to_load(self.run(), allowed),
        }
    }

    /// Whether the solution was stopped for idling before it had written anything or begun to read.
    pub fn may_not_have_started(&self) -> bool {
        let written = match self {
            Self::Batch(batch) => batch.written,
            Self::Dialogue(ran) => ran.dialogue.solution_wrote,
        };
        let run = self.run();
        run.stopped == Some(Stop::Wall) && written == Bytes(0) && !run.was_reading
    }
}

impl<'a> Runner<'a> {
    /// Takes a scratch folder, which lasts as long as the runner.
    pub fn new(
        builder: &'a Builder,
        settings: &'a JudgingSettings,
        case: CaseData<'a>,
    ) -> Result<Self> {
        let scratch = builder.cache.scratch()?;
        Ok(Self { builder, settings, case, scratch, later_input: None, way: Way::Plain })
    }

    /// The same runner, but one that starts checkers and brute forces in that way.
    pub fn starting_helpers(self, way: Way) -> Self {
        Self { way, ..self }
    }

    /// Sets the input of the next pass. The solution starts afresh, while what a Kattis helper
    /// wrote down for itself stays.
    pub fn start_next_pass(&mut self, input: File) {
        self.later_input = Some(input);
    }

    pub fn is_first_pass(&self) -> bool {
        self.later_input.is_none()
    }

    /// The input of the current pass.
    fn input(&self) -> Data<'_> {
        match &self.later_input {
            Some(file) => Data::Open(file),
            None => self.case.input,
        }
    }

    /// Runs the solution once. It talks to the interactor if there is one, and else reads the
    /// input.
    pub fn solution(
        &self,
        solution: &Program,
        interactor: Option<&Program>,
        limits: Limits,
    ) -> Result<Execution> {
        let Some(interactor) = interactor else {
            return self.batch(solution, limits).map(Execution::Batch);
        };
        let ran = match self.settings.communication {
            Some(setup) => self.communicate(solution, interactor, setup, limits)?,
            None => self.dialogue(solution, interactor, limits)?,
        };
        Ok(Execution::Dialogue(Box::new(ran)))
    }

    /// Runs a solution or a brute force on the input, which it gets on stdin or in the problem's
    /// `input_file`.
    pub fn batch(&self, program: &Program, limits: Limits) -> Result<BatchRun> {
        let folder = prepare_folder(&self.scratch, &program.source, self.case.options)?;
        let mut stdin = None;
        match &self.settings.input_file {
            Some(name) => self.input().copy_to(&folder.join(name))?,
            None => stdin = Some(self.input().stdin_for(program, &self.builder.cache)?),
        }
        let stdout = process::anonymous_file()?;
        let job = self.solution_job(program, &folder, limits);
        let streams = Streams { stdin: stdin.as_ref(), stdout: Some(&stdout) };
        let run = program.run(job, streams, &self.builder.executor, self.way)?;

        let printed = Bytes(stdout.metadata()?.len());
        let output = self.output_of_batch(stdout, &folder)?;
        let written = match &output {
            Some(file) => printed.max(Bytes(file.metadata()?.len())),
            None => printed,
        };
        // The program shared this file's position with us.
        let read = match &mut stdin {
            Some(file) => Some(Bytes(file.stream_position()?)),
            None => None,
        };
        Ok(BatchRun { run, output, written, read, has_printed: printed > Bytes(0), folder })
    }

    /// The output of a finished run: its stdout, or the problem's `output_file` if it wrote that.
    fn output_of_batch(&self, stdout: File, folder: &Path) -> Result<Option<File>> {
        let output = match &self.settings.output_file {
            Some(name) => open_written(&folder.join(name)),
            None => Some(stdout),
        };
        if self.settings.raw {
            return Ok(output);
        }
        Ok(output.map(process::with_plain_line_ends).transpose()?)
    }

    fn dialogue(
        &self,
        solution: &Program,
        interactor: &Program,
        limits: Limits,
    ) -> Result<DialogueRun> {
        let protocol = self.settings.protocol;
        let files = self.call_files(self.input(), Data::EMPTY)?;
        let helper_time = self.settings.helper_time_limit;
        let interactor_limits = Limits::for_interactor(helper_time, &limits);
        let folder = prepare_folder(&self.scratch, &solution.source, self.case.options)?;
        let dialogue = self.builder.executor.converse(DialogueJob {
            solution: self.solution_job(solution, &folder, limits),
            interactor: self.helper_job(interactor, &files, interactor_limits),
            approval: protocol::approval(protocol),
            longest: Limits::longest_dialogue(helper_time, &limits),
            transcript_file: self.scratch.path(DIALOGUE).into(),
        })?;

        let run = dialogue.interactor.clone();
        let interactor = HelperRun::read(protocol, interactor, run, None, &files.feedback);
        let log = if protocol::names_output(protocol) { open_written(&files.output) } else { None };
        Ok(DialogueRun { dialogue, interactor, log })
    }

    /// Runs a checker on an output.
    pub fn checker(&self, checker: &Program, output: Data) -> Result<HelperRun> {
        let protocol = self.settings.protocol;
        // Only a Kattis checker takes part in each pass. Any other is shown the case's own input,
        // together with the last output.
        let input = if protocol == Protocol::Kattis { self.input() } else { self.case.input };
        let files;
        let mut stdin = None;
        if protocol::names_output(protocol) {
            files = self.call_files(input, output)?;
        } else {
            files = self.call_files(input, Data::EMPTY)?;
            stdin = Some(output.private_copy(&self.builder.cache)?);
        }
        let limits = Limits::for_helper(self.settings.helper_time_limit);
        let job = self.helper_job(checker, &files, limits);
        let stdout =
            if protocol::prints_score(protocol) { Some(process::anonymous_file()?) } else { None };

        let streams = Streams { stdin: stdin.as_ref(), stdout: stdout.as_ref() };
        let run = checker.run(job, streams, &self.builder.executor, self.way)?;
        Ok(HelperRun::read(protocol, checker, run, stdout, &files.feedback))
    }

    /// Makes the copies that a helper is given, in a folder that holds nothing else.
    fn call_files(&self, input: Data, output: Data) -> Result<CallFiles> {
        // A Kattis helper keeps its notes from one pass to the next.
        let keeps_notes = self.later_input.is_some() && self.settings.protocol == Protocol::Kattis;
        let feedback = if keeps_notes {
            self.scratch.path(FEEDBACK)
        } else {
            self.scratch.empty_folder(FEEDBACK)?
        };
        let files = CallFiles {
            input: feedback.with_file_name("input"),
            answer: feedback.with_file_name("answer"),
            output: feedback.with_file_name("output"),
            feedback,
        };
        input.copy_to(&files.input)?;
        self.case.answer.unwrap_or(Data::EMPTY).copy_to(&files.answer)?;
        output.copy_to(&files.output)?;
        Ok(files)
    }

    pub(super) fn solution_job(&self, program: &Program, folder: &Path, limits: Limits) -> Job {
        let mut job = program.job(folder, &self.case.options.solution_args, limits);
        // Where the answers themselves are submitted, the command finds each by the case's name.
        if let Some(name) = &self.case.options.answer_name {
            for word in &mut job.argv {
                if *word == "{case}" {
                    *word = name.into();
                }
            }
        }
        job.stderr_file = Some(self.scratch.path(STDERR).into());
        job
    }

    /// The job for a checker or an interactor.
    fn helper_job(&self, program: &Program, files: &CallFiles, limits: Limits) -> Job {
        let folder = &files.feedback;
        let options = self.case.options;
        let mut arguments = match &options.helper_arguments {
            Some(words) => protocol::fill_in(words, files),
            None => {
                let paths = protocol::arguments(self.settings.protocol, files).into_iter();
                paths.map(|path| usable_from(folder, &path).into_os_string()).collect()
            }
        };
        arguments.extend(options.checker_args.iter().map(OsString::from));
        let mut job = program.job(folder, arguments, limits);
        if let Some(access) = &mut job.access
            && let Some(folder_of_copies) = folder.parent()
        {
            access.writable.push(folder_of_copies.into());
        }
        job
    }

    /// The whole stderr of the solution's last run, if `run` holds only a part of it.
    pub fn whole_stderr(&self, run: &Run) -> Option<File> {
        if !run.is_stderr_cut {
            return None;
        }
        open_written(&self.scratch.path(STDERR))
    }

    /// The whole of the last dialogue, if its `transcript` shows that anything was said.
    pub fn whole_dialogue(&self, transcript: &[Turn]) -> Option<File> {
        if transcript.is_empty() {
            return None;
        }
        open_written(&self.scratch.path(DIALOGUE))
    }
}

/// Makes a working folder that holds only the files that come with the program and with the case.
pub fn prepare_folder(
    scratch: &Scratch,
    source: &Source,
    options: &CaseOptions,
) -> Result<PathBuf> {
    let folder = scratch.empty_folder("work")?;
    fill_folder(&folder, source, options)?;
    Ok(folder)
}

/// Copies the files that come with a program and with a case into the program's working folder.
pub fn fill_folder(folder: &Path, source: &Source, options: &CaseOptions) -> Result<()> {
    for WorkingFile { original, name } in &source.working_files {
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(folder)).at(original)?;
        fs::write(&copy, source.constants.fill(read_whole(original)?)).at(original)?;
    }
    if let Some(files) = &options.files {
        copy_folder(files, folder)?;
    }
    Ok(())
}

/// Copies all the files under `from` to the same places under `to`.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in Listing::of(from, |_| false)?.files {
        if let Some(complaint) = file.complaint() {
            bail!(complaint);
        }
        let copy = to.join(&file.name);
        fs::create_dir_all(copy.parent().unwrap_or(to)).at(&file.path)?;
        fs::copy(&file.path, &copy).at(&file.path)?;
    }
    Ok(())
}
