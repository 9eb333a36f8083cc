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

/// The path of each tool, by the name that the language's commands give it.
type ToolPaths = BTreeMap<String, PathBuf>;

/// The tools that one language's commands start.
pub struct Toolchain {
    /// A hash that changes whenever the tools might give another result.
    pub identity: Digest,
    /// What the language's `version` command printed.
    pub version: String,
    paths: ToolPaths,
    /// What an interpreter says about where its modules are, once it has been asked.
    pub about_modules: OnceLock<String>,
}

impl Toolchain {
    /// Looks for the tools, and asks for their version. It is an error if one is missing.
    pub fn find(builder: &Builder, language: &Language) -> Result<Self> {
        let mut paths = find_tools(&builder.root, language)?;
        let mut version = Vec::new();
        if let Some(name) = language.version.first()
            && let Some(path) = paths.get_mut(name)
        {
            version = version_of(builder, language, path)?;
            if let Some(real) = tool_named_by(&version) {
                *path = real;
            }
        }
        Ok(Self {
            identity: identity(language, &version, &paths),
            version: text_of(version),
            paths,
            about_modules: OnceLock::new(),
        })
    }

    /// The path of the tool that one of the language's commands starts under this name.
    pub fn path_of(&self, name: &str) -> Option<OsString> {
        self.paths.get(name).map(OsString::from)
    }
}

/// Whether the language's tools can be found at all.
pub fn is_installed(language: &Language) -> bool {
    language.missing_tool().is_none()
}

/// Whether a file starts with `#!`.
pub fn is_script(path: &Path) -> bool {
    starts_with(path, b"#!")
}

/// Whether a file starts with these bytes. It does not if it cannot be read.
pub fn starts_with<const N: usize>(path: &Path, expected: &[u8; N]) -> bool {
    let Ok((mut file, _)) = open_plain(path) else { return false };
    let mut start = [0; N];
    file.read_exact(&mut start).is_ok() && start == *expected
}

fn find_tools(root: &Root, language: &Language) -> Result<ToolPaths> {
    let mut paths = ToolPaths::new();
    for command in [&language.compile, &language.run, &language.version] {
        let Some(name) = command.first() else { continue };
        // A placeholder such as `{program}` is no tool.
        if name.contains('{') {
            continue;
        }
        let Some(path) = find_tool(root, name) else {
            return Err(fault(format!("`{name}` is not installed"), how_to_install(language)));
        };
        paths.insert(name.clone(), path);
    }
    Ok(paths)
}

/// Finds a tool on `PATH` or, if its name is a path such as `./build.sh`, from the root.
fn find_tool(root: &Root, name: &str) -> Option<PathBuf> {
    if name.contains(std::path::is_separator) {
        return sys::find_tool(root.join(name).to_str()?);
    }
    sys::find_tool(name)
}

fn how_to_install(language: &Language) -> String {
    match &language.install {
        Some(help) => help.clone(),
        None => format!("install it, or fix [languages.{}]", language.name),
    }
}

/// The program whose path is the first line of a version. It is run in place of the one on `PATH`,
/// which may be a slow shim.
fn tool_named_by(version: &[u8]) -> Option<PathBuf> {
    let text = String::from_utf8_lossy(version);
    let first_line = text.lines().next()?;
    if !Path::new(first_line).is_absolute() {
        return None;
    }
    sys::find_tool(first_line)
}

/// Hashes the version, the tools' files and the variables that the tools read.
fn identity(language: &Language, version: &[u8], paths: &ToolPaths) -> Digest {
    // A wrapper script or an unknown tool may read any variable.
    let reads_any = language.variables.is_empty() || paths.values().any(|tool| is_script(tool));
    let is_read = |name| {
        reads_any || environment::matches_any(language.variables.iter().map(String::as_str), name)
    };
    let variables: Vec<_> =
        environment::inherited().iter().filter(|(name, _)| is_read(name)).collect();

    let mut stamps: Vec<_> = paths.values().map(|tool| Stamp::of(tool).ok()).collect();
    // The system's headers and libraries change when a package is installed.
    stamps.extend(sys::PACKAGE_DATABASES.map(|database| Stamp::of(database).ok()));
    Digest::of(&(version, stamps, variables, &language.environment, language.is_confined))
}

/// What the `version` command prints, where `tool` is the path of its first word.
///
/// Most tools are asked on every run, since behind a shim a version changes while no known file
/// does. The answer is remembered only if the family knows every file that decides it.
fn version_of(builder: &Builder, language: &Language, tool: &Path) -> Result<Vec<u8>> {
    let short_cuts = family::of(language).short_cuts;
    let mut files = match short_cuts.files_behind_version(&builder.root, tool) {
        Some(files) if !is_script(tool) => files,
        _ => return ask_for_version(builder, language, tool),
    };
    files.push(tool.to_owned());
    let stamps: Vec<_> = files.iter().map(|file| Stamp::of(file).ok()).collect();
    let question = Digest::of(&(&language.version, &language.environment, language.is_confined));
    let conditions = Digest::of(&(&stamps, environment::inherited()));

    let record = builder.root.cache().join(format!("version-{question}"));
    if let Some((stored_conditions, version)) = cache::load::<(Digest, Vec<u8>)>(&record)
        && stored_conditions == conditions
    {
        return Ok(version);
    }
    let version = ask_for_version(builder, language, tool)?;
    if stamps.iter().flatten().all(Stamp::is_settled) {
        let _ = cache::save(&record, &(conditions, &version));
    }
    Ok(version)
}

fn ask_for_version(builder: &Builder, language: &Language, tool: &Path) -> Result<Vec<u8>> {
    let mut argv: Vec<_> = language.version.iter().map(OsString::from).collect();
    argv[0] = tool.into();
    let run = Tool::new(language, argv).run(builder)?;
    if run.succeeded() {
        return Ok(run.stderr);
    }
    let cause = format!("`{}` {} when asked for its version", language.version[0], run.ending());
    let error = Diagnostic::new(cause).details(&text_of(&run.stderr));
    Err(error.help(how_to_install(language)).into())
}
