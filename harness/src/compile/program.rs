//! A source that has been built.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};

use super::command::{PROGRAM, Placeholders};
use super::source_map::SourceMap;
use super::{BuildSpec, family};
use crate::cache::{Digest, Tracked};
use crate::message::fault;
use crate::process::{Executor, ForkServer, Job, Limits, MEMORY_SLACK, Run, Streams};
use crate::settings::Language;
use crate::shortcut::Way;
use crate::source::Source;
use crate::sys::find_tool;
use crate::units::Bytes;
use crate::verdict::Signs;
use crate::workspace::sandbox::Sandbox;

#[derive(Clone)]
pub struct Program {
    /// Equal for programs that are sure to behave alike.
    pub id: Digest,
    pub source: Source,
    pub warnings: String,
    /// All that it was made from or may read, besides its source.
    pub inputs: Arc<[Tracked]>,
    /// Holds what was built.
    pub folder: PathBuf,
    /// The other files that went into it.
    pub included: Vec<PathBuf>,
    /// It has sat idle twice in a row, so its idling is no accident of one launch.
    pub is_known_to_idle: Arc<AtomicBool>,
    /// How to build it as a judge would, if it may have been built incrementally.
    pub from_scratch: Option<BuildSpec>,
    /// Only a helper can have one, since a forked run is not measured.
    pub(super) fork_server: Option<Arc<ForkServer>>,
    /// Of its source.
    pub(super) text: Digest,
    pub(super) env: BTreeMap<String, String>,
    pub(super) placeholders: Placeholders,
    pub(super) source_map: SourceMap,
    pub(super) sandbox: Arc<Sandbox>,
}

impl Program {
    /// The most that `{stack}` stands for, in MiB: runtimes refuse a larger one.
    const LARGEST_STACK: u64 = 1024;

    pub fn with_backtraces(mut self) -> Self {
        let extra = family::of(&self.source.language).backtrace_environment();
        self.env.extend(extra.iter().map(|&(name, value)| (name.into(), value.into())));
        self
    }

    /// Whether [`Way::Quick`] starts it any faster.
    pub fn can_fork(&self) -> bool {
        self.fork_server.as_ref().is_some_and(|server| server.is_usable())
    }

    /// Runs one of its jobs. The quick way forks it from a warm interpreter, if it has one. Such a
    /// run is not measured, and is an error unless the program exits by itself and in time.
    pub fn run(&self, job: Job, streams: Streams, executor: &Executor, way: Way) -> Result<Run> {
        match &self.fork_server {
            Some(server) if way == Way::Quick && server.is_usable() => {
                let _slot = executor.take_slot()?;
                server
                    .run(&job, streams, executor.cancel())
                    .context("the forked run did not end well")
            }
            _ => executor.run(job, streams),
        }
    }

    /// False if something was saved between the two builds.
    pub fn has_same_source_as(&self, other: &Self) -> bool {
        self.text == other.text && self.inputs.iter().all(Tracked::is_untouched)
    }

    pub fn signs(&self) -> &Signs {
        &self.source.language.signs
    }

    pub fn job(
        &self,
        folder: &Path,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        limits: Limits,
    ) -> Job {
        let own_share = |total: Bytes| {
            total.as_mib().saturating_sub(self.source.language.memory_overhead.as_mib())
        };
        let memory = own_share(limits.memory).saturating_sub(MEMORY_SLACK.as_mib()).to_string();
        // A runtime can be so slow to unwind a stack that a larger one would overflow too late.
        let stack = (own_share(limits.stack) / 2).clamp(1, Self::LARGEST_STACK).to_string();
        let values = [("{memory}", memory.as_ref()), ("{stack}", stack.as_ref())];
        let command =
            self.placeholders.expand(&self.source.language.run, folder, &values).into_iter();

        let mut env: Vec<_> =
            self.env.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let access = self.source.language.is_confined.then(|| {
            env.push(("TMPDIR".into(), folder.into()));
            self.sandbox.access(vec![self.folder.clone()], vec![folder.to_owned()])
        });
        let argv = command.chain(args.into_iter().map(Into::into)).collect();
        Job { argv, folder: folder.into(), env, access, limits, stderr_file: None }
    }

    /// What a debugger opens: the compiler's output, or else the source.
    pub fn path(&self) -> PathBuf {
        let built = self.folder.join(PROGRAM);
        if built.exists() {
            built
        } else {
            std::path::absolute(&self.source.path).unwrap_or_default()
        }
    }

    /// The first of the language's debuggers that is installed. `input` is a file in `folder`.
    pub fn debugger_job(&self, folder: &Path, input: &str, limits: Limits) -> Result<Job> {
        let language = &self.source.language;
        // A wrapper such as `rust-gdb` is there even when the debugger that it starts is not.
        let find = |name: &str| {
            let wrapped = name.split_once('-').map(|(_, rest)| rest).filter(|rest| {
                language
                    .debuggers
                    .iter()
                    .any(|other| other.first().is_some_and(|first| first == rest))
            });
            find_tool(wrapped.unwrap_or(name)).and(find_tool(name))
        };
        let found =
            language.debuggers.iter().find_map(|command| Some((find(command.first()?)?, command)));
        let Some((debugger, command)) = found else {
            let names: Vec<_> = language
                .debuggers
                .iter()
                .filter_map(|command| command.first())
                .map(String::as_str)
                .collect();
            let help = match names.is_empty() {
                true => format!("set `debuggers` in [languages.{}], or use --print", language.name),
                false => format!("install one of: {}", names.join(", ")),
            };
            return Err(fault(format!("there is no debugger for {}", language.name), help));
        };
        let original = std::path::absolute(&self.source.path)?;
        let mut argv = self.placeholders.expand(
            command,
            folder,
            &[("{input}", input.as_ref()), ("{original}", original.as_ref())],
        );
        argv[0] = debugger.into();
        let mut job = Job { argv, ..self.job(folder, Vec::<String>::new(), limits) };
        job.access.iter_mut().for_each(|access| access.readable.push(original.clone().into()));
        Ok(job)
    }

    /// Its stderr, naming the user's files in place of their copies, and without boilerplate.
    pub fn clean_stderr(&self, stderr: &[u8]) -> Vec<u8> {
        family::of(&self.source.language).tidy_stderr(self.source_map.restore_names(stderr))
    }
}

/// A server that starts this language's programs quickly, if it can have one.
pub(super) fn fork_server_for(language: &Language) -> Option<Arc<ForkServer>> {
    let source_at = language.run.len().checked_sub(1)?;
    if language.run[source_at] != "{source}" || language.is_confined {
        return None;
    }
    let words = family::of(language).fork_server(language)?.map(OsString::from);
    ForkServer::new(words.into(), source_at).map(Arc::new)
}
