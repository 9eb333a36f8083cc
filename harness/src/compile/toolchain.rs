//! Finds a language's compiler and runtime, and tells one version of them from another.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::tool::Tool;
use super::{Builder, family};
use crate::cache::{self, Digest};
use crate::files::{Root, open_plain};
use crate::message::{Diagnostic, fault, text_of};
use crate::process::environment;
use crate::settings::Language;
use crate::sys::{self, Stamp};

pub struct Toolchain {
    pub identity: Digest,
    /// What its `version` command printed.
    pub version: String,
    paths: BTreeMap<String, PathBuf>,
    /// What it says about where its modules are, once it has been asked.
    pub about_modules: OnceLock<String>,
}

impl Toolchain {
    pub fn find(builder: &Builder, language: &Language) -> Result<Self> {
        let help = language
            .install
            .clone()
            .unwrap_or_else(|| format!("install it, or fix [languages.{}]", language.name));
        let mut paths = BTreeMap::new();
        for command in [&language.compile, &language.run, &language.version] {
            if let Some(name) = command.first().filter(|name| !name.contains('{')) {
                let missing = || fault(format!("`{}` is not installed", name), &help);
                paths.insert(name.clone(), find_tool(&builder.root, name).ok_or_else(missing)?);
            }
        }
        let mut version = Vec::new();
        if let Some((name, args)) = language.version.split_first()
            && let Some(path) = paths.get_mut(name)
        {
            version = remembered(&builder.root, language, path, || {
                let args = args.iter().map(OsString::from);
                let argv = [path.clone().into()].into_iter().chain(args).collect();
                let run = Tool::new(language, argv).run(builder)?;
                if run.succeeded() {
                    return Ok(run.stderr);
                }
                let cause = format!("`{name}` {} when asked for its version", run.ending());
                Err(Diagnostic::new(cause).details(&text_of(&run.stderr)).help(help).into())
            })?;
            let text = String::from_utf8_lossy(&version);
            if let Some(real) = text
                .lines()
                .next()
                .filter(|line| Path::new(line).is_absolute())
                .and_then(sys::find_tool)
            {
                *path = real;
            }
        }
        // What a wrapper script or an unknown tool reads is unknown.
        let reads_any = language.variables.is_empty() || paths.values().any(|tool| is_script(tool));
        let is_read = |name| {
            reads_any || environment::is_among(language.variables.iter().map(String::as_str), name)
        };
        let variables: Vec<_> =
            environment::inherited().iter().filter(|(name, _)| is_read(name)).collect();
        // The system's headers and libraries change when a package is installed.
        let installed =
            paths.values().map(PathBuf::as_path).chain(sys::PACKAGE_DATABASES.map(Path::new));
        let stamps: Vec<_> = installed.map(|path| Stamp::of(path).ok()).collect();
        Ok(Self {
            identity: Digest::of(&(
                &version,
                stamps,
                variables,
                &language.environment,
                language.is_confined,
            )),
            version: text_of(version),
            about_modules: OnceLock::new(),
            paths,
        })
    }

    pub fn path_of(&self, name: &str) -> Option<OsString> {
        self.paths.get(name).map(OsString::from)
    }
}

/// Finds a tool on `PATH` or, if its name is a path such as `./build.sh`, from the root.
fn find_tool(root: &Root, name: &str) -> Option<PathBuf> {
    if name.contains(std::path::is_separator) {
        return sys::find_tool(root.join(name).to_str()?);
    }
    sys::find_tool(name)
}

/// Most tools are asked on every run: behind a shim, a version changes while no known file does.
fn remembered(
    root: &Root,
    language: &Language,
    tool: &Path,
    ask: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let files = family::of(language).files_behind_version(root, tool).filter(|_| !is_script(tool));
    let Some(files) = files else { return ask() };
    let stamps: Vec<_> =
        files.iter().map(PathBuf::as_path).chain([tool]).map(|file| Stamp::of(file).ok()).collect();
    let question = Digest::of(&(&language.version, &language.environment, language.is_confined));
    let conditions = Digest::of(&(&stamps, environment::inherited()));
    let record = root.cache().join(format!("version-{question}"));
    if let Some((_, version)) =
        cache::load::<(Digest, _)>(&record).filter(|known| known.0 == conditions)
    {
        return Ok(version);
    }
    let version = ask()?;
    if stamps.iter().flatten().all(Stamp::is_settled) {
        let _ = cache::save(&record, &(conditions, &version));
    }
    Ok(version)
}

/// Whether the language's tools can be found at all.
pub fn is_installed(language: &Language) -> bool {
    language.missing_tool().is_none()
}

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    open_plain(path)
        .is_ok_and(|(mut file, _)| file.read_exact(&mut start).is_ok() && start == *b"#!")
}
