//! A source that has been built, and the jobs that run or debug it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Error, Result};

use super::command::{PROGRAM, Placeholders};
use super::record::Record;
use super::source_map::SourceMap;
use super::{BuildSpec, Builder, Linking, Profile, Recipe, Sampling, Target, family};
use crate::cache::{Digest, Tracked};
use crate::message::{Diagnostic, fault, path_text};
use crate::process::{self, Executor, ForkServer, Job, Limits, MEMORY_SLACK, Run, Streams};
use crate::settings::Language;
use crate::shortcut::Way;
use crate::source::Source;
use crate::sys::find_tool;
use crate::verdict::{DEAD_THREAD, Signs};
use crate::workspace::sandbox::Sandbox;

/// The most that `{stack}` stands for. Runtimes refuse a larger stack.
const LARGEST_STACK_MIB: u64 = 1024;
/// What `{pdb_script}` stands for in the command of a debugger.
const PDB_SCRIPT: &str = include_str!("../../assets/run_in_pdb.py");
/// The placeholder for the program's own arguments in the command of a debugger.
const ARGUMENTS: &str = "{arguments}";

/// A solution or a helper that is ready to run.
#[derive(Clone)]
pub struct Program {
    /// Two programs with the same id are sure to behave alike.
    pub id: Digest,
    pub source: Source,
    /// What the compiler printed.
    pub warnings: String,
    /// All that the program was made from or may read, besides its source. The last part is what it
    /// may read as it runs.
    pub inputs: Arc<[Tracked]>,
    /// The absolute path of the folder that holds what was built.
    pub folder: PathBuf,
    /// The user's other files that went into the program, such as headers.
    pub included: Vec<PathBuf>,
    /// Set once the program has sat idle twice in a row, so that it is no accident of one launch.
    pub is_known_to_idle: Arc<AtomicBool>,
    pub linking: Linking,
    /// How to build the program with no short cut, if its build took one.
    pub(super) plain_spec: Option<BuildSpec>,
    /// How to build the program with fewer checks, if it has some that can be very slow.
    pub(super) light_spec: Option<BuildSpec>,
    /// Only a helper can have a fork server, since a forked run is not measured.
    fork_server: Option<Arc<ForkServer>>,
    /// The hash of the source's contents.
    source_digest: Digest,
    /// The variables that its jobs get, on top of those that every job has.
    environment: BTreeMap<String, String>,
    /// How its runs are sampled, if they are for a profile.
    sampling: Option<Sampling>,
    placeholders: Placeholders,
    source_map: SourceMap,
    sandbox: Arc<Sandbox>,
}

impl Program {
    /// The program that a recipe has given, as `record` describes it.
    pub(super) fn new(builder: &Builder, recipe: &Recipe, record: Record) -> Self {
        let language = &recipe.source.language;
        let folder = builder.root.absolute().join(&record.folder);

        let mut inputs = vec![record.read, Tracked::take(record.read_at_run)];
        let id = if record.is_complete {
            Digest::of(&(
                recipe.key,
                inputs.iter().map(Tracked::digest).collect::<Vec<_>>(),
                record.environment,
                (&language.signs, language.crash_code),
                language.memory_overhead,
                &language.light_checks,
            ))
        } else {
            Digest::unique()
        };
        // The key covers the libraries already.
        if let Some(libraries) = &recipe.libraries {
            inputs.insert(0, libraries.files.clone());
        }
        let fork_server = match recipe.spec.target {
            Target::Helper => fork_server_for(language),
            Target::Local | Target::Judge(_) => None,
        };
        let took_short_cut = record.way == Way::Quick || recipe.linking == Linking::QuickStart;
        let plain_spec = took_short_cut.then(|| recipe.spec.clone().plain());
        let has_light_build =
            recipe.spec.profile == Profile::Checked && !language.light_checks.is_empty();
        let light_spec = has_light_build
            .then(|| BuildSpec { profile: Profile::LightlyChecked, ..recipe.spec.clone().plain() });
        Self {
            id,
            source: recipe.source.clone(),
            warnings: record.warnings,
            inputs: inputs.into(),
            included: record.included.into_iter().map(Into::into).collect(),
            is_known_to_idle: Arc::default(),
            linking: recipe.linking,
            plain_spec,
            light_spec,
            fork_server,
            source_digest: Digest::of(&recipe.contents),
            environment: language.environment.clone(),
            sampling: None,
            placeholders: recipe.placeholders(&folder),
            source_map: SourceMap::new(recipe.copies(&folder)),
            sandbox: builder.sandbox.clone(),
            folder,
        }
    }

    /// Makes the program print a backtrace when it crashes, if its language has a switch for that.
    pub fn with_backtraces(mut self) -> Self {
        for &(name, value) in family::of(&self.source.language).backtrace_environment {
            self.environment.insert(name.into(), value.into());
        }
        self
    }

    /// Gives the program's runs one more environment variable.
    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.environment.insert(name.into(), value.into());
        self
    }

    /// Makes the program's runs record their stacks.
    pub fn sampled(self, sampling: Sampling) -> Self {
        Self { sampling: Some(sampling), ..self }
    }

    /// Each of the user's files that went into the program, with the path at which the compiler or
    /// the interpreter reads it.
    pub fn own_files(&self) -> Vec<(PathBuf, PathBuf)> {
        let mut files = self.source_map.copies().to_vec();
        for file in self.source.files.iter().chain(&self.included) {
            files.push((file.clone(), file.clone()));
        }
        files
    }

    /// Whether the program is built or started in another way under [`Way::Quick`].
    pub fn has_short_cut(&self) -> bool {
        let can_fork = self.fork_server.as_ref().is_some_and(|server| server.is_usable());
        can_fork || self.plain_spec.is_some()
    }

    /// Whether [`Builder::light_build_of`] has another build of the program to give.
    pub fn has_light_build(&self) -> bool {
        self.light_spec.is_some()
    }

    /// Runs one of its jobs. The quick way forks it from a warm interpreter, if it has one. Such a
    /// run is not measured, and is an error unless the program exits by itself and in time.
    pub fn run(&self, job: Job, streams: Streams, executor: &Executor, way: Way) -> Result<Run> {
        match &self.fork_server {
            Some(server) if way == Way::Quick && server.is_usable() => {
                let _slot = executor.take_slot()?;
                let run = server.run(&job, streams, executor.cancel());
                run.context("the forked run did not end well")
            }
            _ => executor.run(job, streams),
        }
    }

    /// Whether two builds were made from the same files. They were not if one was saved in between.
    pub(super) fn has_same_source_as(&self, other: &Self) -> bool {
        let of_build = &self.inputs[..self.inputs.len() - 1];
        self.source_digest == other.source_digest && of_build.iter().all(Tracked::is_untouched)
    }

    /// Whether two builds gave the same executable, byte for byte.
    pub fn is_same_executable_as(&self, other: &Self) -> bool {
        let executable = |program: &Self| std::fs::read(program.folder.join(PROGRAM)).ok();
        executable(self).is_some_and(|own| Some(own) == executable(other))
    }

    /// What the language's runtime prints when a program crashes or runs out of memory.
    pub fn signs(&self) -> &Signs {
        &self.source.language.signs
    }

    /// Fails if the run exited with 0 although one of its threads had died. What a brute force or a
    /// generator printed in such a run may be incomplete.
    pub fn check_threads(&self, run: &Run) -> Result<()> {
        if !self.signs().reports_dead_thread(run) {
            return Ok(());
        }
        let cleaned = Run { stderr: self.clean_stderr(&run.stderr), ..run.clone() };
        let cause = format!("{} {DEAD_THREAD}", path_text(&self.source.path));
        Err(Diagnostic::new(cause).quoting(&cleaned.last_lines_of_stderr()).into())
    }

    /// The job that runs the program in `folder`, with these further arguments.
    pub fn job(
        &self,
        folder: &Path,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        limits: Limits,
    ) -> Job {
        let language = &self.source.language;
        let overhead = language.memory_overhead.as_mib();
        let memory = limits.memory.as_mib().saturating_sub(overhead);
        let memory = memory.saturating_sub(MEMORY_SLACK.as_mib()).to_string();
        // A runtime can be so slow to unwind a stack that a larger one would overflow too late.
        let stack = limits.stack.as_mib().saturating_sub(overhead) / 2;
        let stack = stack.clamp(1, LARGEST_STACK_MIB).to_string();
        let sizes = [("{memory}", memory.as_ref()), ("{stack}", stack.as_ref())];
        let mut argv = self.placeholders.expand(&language.run, folder, &sizes);
        argv.extend(args.into_iter().map(Into::into));

        let mut env: Vec<_> =
            self.environment.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let mut access = None;
        if language.is_confined {
            env.push(("TMPDIR".into(), folder.into()));
            access = Some(self.sandbox.access(vec![self.folder.clone()], vec![folder.to_owned()]));
        }
        let mut job = Job {
            argv,
            folder: folder.into(),
            env,
            access,
            limits,
            stderr_file: None,
            stacks_file: None,
        };
        if let Some(sampling) = &self.sampling {
            sampling.apply_to(&mut job, language);
        }
        job
    }

    /// The file that a debugger opens: the compiler's output, or else the source.
    pub fn path(&self) -> PathBuf {
        let built = self.folder.join(PROGRAM);
        if built.exists() {
            return built;
        }
        std::path::absolute(&self.source.path).unwrap_or_default()
    }

    /// The copies that it was built from, each with the user's file that it stands for.
    pub fn copies(&self) -> &[(PathBuf, PathBuf)] {
        self.source_map.copies()
    }

    /// The job that runs the program under the first of its language's debuggers that is installed.
    /// `input` is the name of a file in `folder`, and `arguments` are for the program.
    pub fn debugger_job(
        &self,
        folder: &Path,
        input: &str,
        arguments: &[String],
        limits: Limits,
    ) -> Result<Job> {
        let language = &self.source.language;
        let (debugger, command) = find_debugger(language).ok_or_else(|| no_debugger(language))?;
        if language.is_confined && command.iter().any(|word| word.contains("{program}")) {
            process::check_debugging_in_sandbox()?;
        }
        let original = std::path::absolute(&self.source.path)?;
        if !arguments.is_empty() && !command.iter().any(|word| word.contains(ARGUMENTS)) {
            let cause = format!("the case has arguments, and `{}` is not given them", command[0]);
            let help = format!("put {ARGUMENTS} in `debuggers` in [languages.{}]", language.name);
            return Err(fault(cause, help));
        }
        let quoted_arguments = shlex::try_join(arguments.iter().map(String::as_str))?;
        let values = [
            (ARGUMENTS, quoted_arguments.as_ref()),
            ("{input}", input.as_ref()),
            ("{original}", original.as_ref()),
            ("{pdb_script}", PDB_SCRIPT.as_ref()),
        ];
        let mut argv = self.placeholders.expand(command, folder, &values);
        argv[0] = debugger.into();
        // As the last word, the placeholder stands for any number of words.
        if command.last().is_some_and(|word| word == ARGUMENTS) {
            argv.pop();
            argv.extend(arguments.iter().map(OsString::from));
        }

        let mut job = Job { argv, ..self.job(folder, Vec::<String>::new(), limits) };
        if let Some(access) = &mut job.access {
            access.readable.push(original.into());
        }
        Ok(job)
    }

    /// Returns what the program printed to stderr, naming the user's files in place of their
    /// copies, and without the runtime's boilerplate.
    pub fn clean_stderr(&self, stderr: &[u8]) -> Vec<u8> {
        let stderr = self.source_map.restore_names(stderr);
        let Some(boilerplate) = family::of(&self.source.language).stderr_boilerplate else {
            return stderr;
        };
        let mut kept = Vec::new();
        for line in stderr.split_inclusive(|&byte| byte == b'\n') {
            if !line.starts_with(boilerplate.as_bytes()) {
                kept.extend_from_slice(line);
            }
        }
        kept
    }
}

fn debugger_names(language: &Language) -> Vec<&str> {
    language.debuggers.iter().filter_map(|command| command.first()).map(String::as_str).collect()
}

/// The path of the language's first debugger that is installed, and its command.
fn find_debugger(language: &Language) -> Option<(PathBuf, &[String])> {
    let names = debugger_names(language);
    for command in &language.debuggers {
        let Some(name) = command.first() else { continue };
        // A wrapper such as `rust-gdb` is there even when the debugger that it starts is not.
        if let Some((_, wrapped)) = name.split_once('-')
            && names.contains(&wrapped)
            && find_tool(wrapped).is_none()
        {
            continue;
        }
        if let Some(path) = find_tool(name) {
            return Some((path, command));
        }
    }
    None
}

fn no_debugger(language: &Language) -> Error {
    let names = debugger_names(language);
    let help = if names.is_empty() {
        format!("set `debuggers` in [languages.{}], or use --print", language.name)
    } else {
        format!("install one of: {}", names.join(", "))
    };
    fault(format!("there is no debugger for {}", language.name), help)
}

/// A server that starts this language's programs quickly, if it can have one.
fn fork_server_for(language: &Language) -> Option<Arc<ForkServer>> {
    let source_at = language.run.len().checked_sub(1)?;
    if language.run[source_at] != "{source}" || language.is_confined {
        return None;
    }
    let words = family::of(language).short_cuts.fork_server(language)?;
    ForkServer::new(words.map(OsString::from).into(), source_at).map(Arc::new)
}
