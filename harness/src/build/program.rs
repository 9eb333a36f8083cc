//! A source that has been built.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::command::Placeholders;
use super::family;
use crate::cache::{Digest, Tracked};
use crate::process::{Job, Limits, MEMORY_SLACK};
use crate::source::Source;
use crate::units::Bytes;
use crate::verdict::Signs;
use crate::workspace::sandbox;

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
    pub(super) env: BTreeMap<String, String>,
    pub(super) placeholders: Placeholders,
    pub(super) copies: Vec<(PathBuf, PathBuf)>,
}

impl Program {
    /// The most that `{stack}` stands for, in MiB: runtimes refuse a larger one.
    const LARGEST_STACK: u64 = 1024;

    pub fn with_backtraces(mut self) -> Self {
        let extra = family::of(&self.source.language).backtrace_environment();
        self.env.extend(extra.iter().map(|&(name, value)| (name.into(), value.into())));
        self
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
            sandbox::access(vec![self.folder.clone()], vec![folder.to_owned()])
        });
        let argv = command.chain(args.into_iter().map(Into::into)).collect();
        Job { argv, folder: folder.into(), env, access, limits, stderr_file: None }
    }

    /// Its stderr, naming the user's files in place of their copies, and without boilerplate.
    pub fn readable(&self, stderr: &[u8]) -> Vec<u8> {
        family::of(&self.source.language).tidy_stderr(with_source_paths(stderr, &self.copies))
    }
}

pub fn with_source_paths(text: &[u8], copies: &[(PathBuf, PathBuf)]) -> Vec<u8> {
    copies.iter().fold(text.to_vec(), |text, (original, copy)| {
        let (original, copy) =
            (original.as_os_str().as_encoded_bytes(), copy.as_os_str().as_encoded_bytes());
        let (mut replaced, mut done) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(&text, copy) {
            replaced.extend([&text[done..at], original].concat());
            done = at + copy.len();
        }
        [&replaced, &text[done..]].concat()
    })
}
