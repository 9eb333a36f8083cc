//! Finds a language's compiler and runtime, and tells one version of them from another.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::Builder;
use crate::cache::Digest;
use crate::message::{Diagnostic, fault, text_of};
use crate::process::Limits;
use crate::settings::Language;
use crate::sys::Stamp;

pub struct Toolchain {
    pub identity: Digest,
    paths: BTreeMap<String, PathBuf>,
}

impl Toolchain {
    /// The version is asked for on every run: behind a shim, it changes while no file here does.
    pub fn find(builder: &Builder, language: &Language) -> Result<Self> {
        let help = language
            .install
            .clone()
            .unwrap_or_else(|| format!("install it, or fix [languages.{}]", language.name));
        let mut paths = BTreeMap::new();
        for command in [&language.compile, &language.run, &language.version] {
            if let Some(name) = command.first().filter(|name| !name.contains('{')) {
                let missing = || fault(format!("`{}` is not installed", name), &help);
                paths.insert(name.clone(), find_executable(name).ok_or_else(missing)?);
            }
        }
        let mut version = Vec::new();
        if let Some((name, args)) = language.version.split_first()
            && let Some(path) = paths.get_mut(name)
        {
            let argv =
                [path.clone().into()].into_iter().chain(args.iter().map(OsString::from)).collect();
            let run = builder.run_tool(
                language,
                argv,
                Limits::for_compiler(language.compile_time_limit),
                None,
            )?;
            if !run.succeeded() {
                let cause = format!("`{name}` {} when asked for its version", run.ending());
                return Err(Diagnostic::new(cause)
                    .details(&text_of(&run.stderr))
                    .help(help)
                    .into());
            }
            version = run.stderr;
            let text = String::from_utf8_lossy(&version);
            if let Some(real) =
                text.lines().next().filter(|line| line.starts_with('/')).and_then(find_executable)
            {
                *path = real;
            }
        }
        let variables: Vec<_> = language.variables.iter().map(std::env::var_os).collect();
        let stamps: Vec<_> = paths.values().map(|path| Stamp::of(path).ok()).collect();
        Ok(Self { identity: Digest::of(&(version, stamps, variables)), paths })
    }

    pub fn path_of(&self, name: &str) -> Option<OsString> {
        self.paths.get(name).map(OsString::from)
    }
}

pub fn find_executable(name: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
}

/// Whether the language's tools can be found at all.
pub fn is_installed(language: &Language) -> bool {
    let tools =
        [&language.compile, &language.run].into_iter().filter_map(|command| command.first());
    tools.filter(|name| !name.contains('{')).all(|name| find_executable(name).is_some())
}
