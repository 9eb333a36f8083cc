//! Runs a compiler, or another of a language's tools.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::Builder;
use crate::files::read_whole;
use crate::process::environment::{self, Variables};
use crate::process::{Access, Job, Limits, Run, Streams};
use crate::settings::{FamilyName, Language};
use crate::sys::{self, SYSTEM, System};

/// One run of a language's tool. It is confined if the language is.
pub struct Tool<'a> {
    pub language: &'a Language,
    pub argv: Vec<OsString>,
    pub time_limit: Duration,
    /// Where its stdout goes. By default that joins its stderr.
    pub stdout: Option<&'a File>,
    /// Lists what it may read in the sandbox, besides the system. By default that is the
    /// workspace's shared code. The list is slow to make, so it is made only for a confined tool.
    pub readable: Option<&'a dyn Fn() -> Vec<PathBuf>>,
    /// The folder that it may write to in the sandbox, besides its temporary one.
    pub writable: Option<&'a Path>,
    /// Whether all of its stderr is needed. By default, a long text loses its middle.
    pub needs_whole_stderr: bool,
}

impl<'a> Tool<'a> {
    /// A tool that has the language's time limit for compiling, and the default of all else.
    pub fn new(language: &'a Language, argv: Vec<OsString>) -> Self {
        Self {
            language,
            argv,
            time_limit: language.compile_time_limit,
            stdout: None,
            readable: None,
            writable: None,
            needs_whole_stderr: false,
        }
    }

    /// Runs the tool in the workspace's root, so that the paths in its messages are the user's.
    pub fn run(self, builder: &Builder) -> Result<Run> {
        let scratch = builder.cache.scratch()?;
        let temporary = scratch.empty_folder("tmp")?;
        let log = scratch.path("stderr");
        let job = Job {
            access: self.access(builder, &temporary),
            env: self.environment(&temporary).into_iter().collect(),
            argv: self.argv,
            folder: builder.root.absolute().into(),
            limits: Limits::for_compiler(self.time_limit),
            stacks_file: None,
            stderr_file: self.needs_whole_stderr.then(|| log.clone().into()),
        };
        let mut run = builder.executor.run(job, Streams { stdin: None, stdout: self.stdout })?;
        if self.needs_whole_stderr && run.is_stderr_cut {
            run.stderr = read_whole(&log)?;
            run.is_stderr_cut = false;
        }
        Ok(run)
    }

    /// What the tool may reach, or `None` if it is not confined.
    fn access(&self, builder: &Builder, temporary: &Path) -> Option<Access> {
        if !self.language.is_confined {
            return None;
        }
        let readable = match self.readable {
            Some(list) => list(),
            None => builder.sandbox.shared_code(),
        };
        let mut writable = Vec::from_iter(self.writable.map(Path::to_owned));
        writable.push(temporary.to_owned());
        let listable = vec![builder.root.absolute().into()];
        Some(Access { listable, ..builder.sandbox.access(readable, writable) })
    }

    /// The variables that the tool gets, on top of those that every job has.
    fn environment(&self, temporary: &Path) -> Variables {
        let is_confined = self.language.is_confined;
        let mut variables =
            if is_confined { Variables::new() } else { environment::session().clone() };
        for (name, value) in &self.language.environment {
            variables.insert(name.into(), value.into());
        }
        if is_confined {
            // Go will not build without a cache, and the usual one is out of reach.
            variables.insert("XDG_CACHE_HOME".into(), temporary.into());
        }
        if SYSTEM == System::Windows
            && self.language.family == Some(FamilyName::C)
            && let Some(path) = self.path_with_own_folder_first()
        {
            variables.insert("PATH".into(), path);
        }
        // MinGW sees only the letters of the system's code page.
        if SYSTEM != System::Windows || temporary.as_os_str().is_ascii() {
            for name in sys::TEMPORARY_VARIABLES {
                variables.insert(name.into(), temporary.into());
            }
        }
        variables
    }

    /// `PATH`, with the tool's own folder before the others. MinGW's inner programs look for their
    /// DLLs there, and fail without a word if they find another compiler's.
    fn path_with_own_folder_first(&self) -> Option<OsString> {
        let mut folders = vec![Path::new(self.argv.first()?).parent()?.to_owned()];
        folders.extend(environment::paths_in("PATH"));
        std::env::join_paths(folders).ok()
    }
}
