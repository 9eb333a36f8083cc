//! Runs a compiler, or another of a language's tools.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::Builder;
use crate::process::environment::{self, Variables};
use crate::process::{Access, Job, Limits, Run, Streams};
use crate::settings::Language;
use crate::sys::{self, SYSTEM, System};

pub struct Tool<'a> {
    pub language: &'a Language,
    pub argv: Vec<OsString>,
    pub time_limit: Duration,
    /// Joins stderr if absent.
    pub stdout: Option<&'a File>,
    /// What it may read and write in the sandbox, besides the system and its temporary folder.
    /// Without a list of its own, it may read the workspace's shared code.
    pub readable: Option<&'a dyn Fn() -> Vec<PathBuf>>,
    pub writable: Option<&'a Path>,
}

impl<'a> Tool<'a> {
    pub fn new(language: &'a Language, argv: Vec<OsString>) -> Self {
        Self {
            language,
            argv,
            time_limit: language.compile_time_limit,
            stdout: None,
            readable: None,
            writable: None,
        }
    }

    /// In the workspace's root, so that the paths in its messages are the user's.
    pub fn run(self, builder: &Builder) -> Result<Run> {
        let scratch = builder.cache.scratch()?;
        let temporary = scratch.empty_folder("tmp")?;
        let access = self.language.is_confined.then(|| {
            let writable = self.writable.map(Path::to_owned).into_iter().chain([temporary.clone()]);
            let readable =
                self.readable.map_or_else(|| builder.sandbox.shared_code(), |list| list());
            Access {
                listable: vec![builder.root.absolute().into()],
                ..builder.sandbox.access(readable, writable.collect())
            }
        });
        let mut env =
            if access.is_some() { Variables::new() } else { environment::session().clone() };
        env.extend(
            self.language.environment.iter().map(|(name, value)| (name.into(), value.into())),
        );
        if access.is_some() {
            // Go will not build without a cache, and the usual one is out of reach.
            env.insert("XDG_CACHE_HOME".into(), temporary.clone().into());
        }
        // MinGW sees only the letters of the system's code page.
        if SYSTEM != System::Windows || temporary.as_os_str().is_ascii() {
            env.extend(
                sys::TEMPORARY_VARIABLES.map(|name| (name.into(), temporary.clone().into())),
            );
        }
        let job = Job {
            argv: self.argv,
            folder: builder.root.absolute().into(),
            env: env.into_iter().collect(),
            limits: Limits::for_compiler(self.time_limit),
            access,
            stderr_file: None,
        };
        builder.executor.run(job, Streams { stdin: None, stdout: self.stdout })
    }
}
