//! Runs Cargo on the package that depends on the workspace's crates.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use cargo_metadata::{Message, Metadata, Package};
use serde::Deserialize;
use serde_json::Value;

use super::graph::{self, Graph};
use super::manifest::MANIFEST;
use super::package_inputs;
use crate::compile::family::SourceRequest;
use crate::compile::inputs::Inputs;
use crate::compile::paths;
use crate::compile::tool::Tool;
use crate::files::Root;
use crate::message::{Diagnostic, fault, text_of};
use crate::process::{Run, anonymous_file};
use crate::sys::find_tool;

const LONGEST_BUILD: Duration = Duration::from_secs(900);
/// The package's folder for the libraries that solutions are linked against.
const TARGET_FOLDER: &str = "target";
/// What Cargo needs of its home folder in order to use the crates that it has downloaded.
const DOWNLOADS: [&str; 4] = ["registry", "git", ".package-cache", ".package-cache-mutate"];

/// Cargo, at work on the package that we have written into `folder`.
pub struct Cargo<'a> {
    pub request: &'a SourceRequest<'a>,
    pub folder: &'a Path,
}

/// What one run of Cargo gave.
pub struct CargoOutput {
    /// The lines of JSON that it printed to stdout.
    lines: Vec<Value>,
    /// Its complaint, if it failed.
    failure: Option<Diagnostic>,
}

impl CargoOutput {
    /// The lines of JSON that Cargo printed, or its complaint if it failed.
    pub fn messages(self) -> Result<Vec<Value>> {
        match self.failure {
            Some(failure) => Err(failure.into()),
            None => Ok(self.lines),
        }
    }
}

impl Cargo<'_> {
    /// Builds the crates. A library that does not compile is no error here: the graph says so.
    ///
    /// `direct_folders` are those of the manifest's path dependencies. `unchanged` are the ids of
    /// the libraries that are known to be as they were last built. What the build reads is added to
    /// `inputs` even if it fails, so that `watch` sees the fix.
    pub fn build(
        &self,
        direct_folders: &[PathBuf],
        unchanged: &[String],
        inputs: &mut Inputs,
    ) -> Result<Graph> {
        inputs.of_build.extend(settings_files(self.root()));
        let metadata = match self.metadata() {
            Ok(metadata) => metadata,
            Err(error) => {
                for folder in direct_folders {
                    inputs.add_tree(folder);
                }
                return Err(error);
            }
        };
        let mut local = graph::depended_on(&metadata);
        local.retain(|package| package.source.is_none());
        self.clean_changed(&local, unchanged)?;

        let args = ["build", "--release", "--keep-going", "--message-format=json"];
        let CargoOutput { lines, failure } = self.run_in(TARGET_FOLDER, &args)?;
        // A newer Cargo may have kinds of message that are of no use here.
        let messages: Vec<_> =
            lines.iter().filter_map(|line| Message::deserialize(line).ok()).collect();
        for package in local {
            match failure {
                None => package_inputs::add_built(self.root(), package, &messages, inputs),
                Some(_) => package_inputs::add_unbuilt(package, inputs),
            }
        }

        let graph = Graph::read(&metadata, &messages);
        let is_built_or_broken = |&index: &usize| {
            !graph.libraries[index].files.is_empty() || graph.errors_of(index).is_some()
        };
        match failure {
            Some(failure) if !graph.direct.values().all(is_built_or_broken) => Err(failure.into()),
            _ => Ok(graph),
        }
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut lines = self.run("metadata", &["--format-version=1"])?.messages()?;
        serde_json::from_value(lines.pop().unwrap_or_default()).map_err(|error| {
            let cause = format!("cannot read what `cargo metadata` printed: {error}");
            fault(cause, "update Rust and `judge`")
        })
    }

    /// Removes what was built from each package that may have changed. Cargo itself goes by
    /// modification times, and would miss a file that was backdated or saved in mid-build.
    fn clean_changed(&self, packages: &[&Package], unchanged: &[String]) -> Result<()> {
        let mut selection = Vec::new();
        for package in packages {
            if !unchanged.contains(&package.id.repr) {
                selection.extend(["--package", package.name.as_str()]);
            }
        }
        if !selection.is_empty() && self.folder.join(TARGET_FOLDER).exists() {
            let args = [&["clean", "--release"], &selection[..]].concat();
            self.run_in(TARGET_FOLDER, &args)?.messages()?;
        }
        Ok(())
    }

    /// Runs the subcommand that `args` start with. It builds for this machine and in the package's
    /// folder `output`, whatever the user's own settings for Cargo say.
    pub fn run_in(&self, output: &str, args: &[&str]) -> Result<CargoOutput> {
        let output = self.folder_from_root().join(output);
        let output = output.display();
        let mut own_flags =
            vec![format!("--target-dir={output}"), format!("--config=build.build-dir='{output}'")];
        let toolchain = self.request.builder.toolchain(self.request.language)?;
        if let Some(host) = toolchain.version.lines().find_map(|line| line.strip_prefix("host: ")) {
            own_flags.push(format!("--target={host}"));
        }
        let mut flags: Vec<_> = own_flags.iter().map(String::as_str).collect();
        flags.extend_from_slice(&args[1..]);
        self.run(args[0], &flags)
    }

    fn run(&self, subcommand: &str, flags: &[&str]) -> Result<CargoOutput> {
        let SourceRequest { builder, language, .. } = self.request;
        let Some(cargo) = find_tool("cargo") else {
            return Err(fault("`cargo` is not installed", "install Rust from https://rustup.rs"));
        };
        let manifest = format!("--manifest-path={}/Cargo.toml", self.folder_from_root().display());
        let mut argv = vec![cargo.into(), subcommand.into(), "--quiet".into(), manifest.into()];
        if language.is_confined {
            argv.push("--offline".into());
        }
        argv.extend(flags.iter().map(OsString::from));

        let mut stdout = anonymous_file()?;
        let readable = || self.readable_in_sandbox();
        let tool = Tool {
            time_limit: LONGEST_BUILD,
            stdout: Some(&stdout),
            readable: Some(&readable),
            writable: Some(self.folder),
            ..Tool::new(language, argv)
        };
        let run = tool.run(builder)?;
        stdout.rewind()?;
        // A procedural macro may print lines of its own, which are not JSON.
        let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        let lines = lines.filter_map(|line| serde_json::from_slice(&line).ok()).collect();
        Ok(CargoOutput { lines, failure: self.failure_of(&run) })
    }

    fn failure_of(&self, run: &Run) -> Option<Diagnostic> {
        if run.succeeded() {
            return None;
        }
        let network = if self.request.language.is_confined {
            "the sandbox has no network, so download them first with `cargo fetch`"
        } else {
            "the first build needs the network"
        };
        let failure = Diagnostic::new(format!("the crates in {MANIFEST} do not build"))
            .details(&text_of(&run.stderr))
            .help(format!("fix its [dependencies]; {network}"));
        Some(failure)
    }

    /// What a confined Cargo may read: what the compiler may, its downloads and its settings.
    fn readable_in_sandbox(&self) -> Vec<PathBuf> {
        let root = self.root();
        let mut readable = self.request.builder.sandbox.for_compiling(self.request.source, []);
        if let Some(home) = cargo_home(root) {
            readable.extend(DOWNLOADS.map(|name| home.join(name)));
        }
        for file in settings_files(root) {
            // A link in a stranger's workspace could lead to a secret.
            let has_no_links = file.canonicalize().is_ok_and(|real| real == file);
            if has_no_links || !file.starts_with(root.absolute()) {
                readable.push(file);
            }
        }
        readable
    }

    fn root(&self) -> &Root {
        &self.request.builder.root
    }

    /// The root's own path may hold a quote, or not be UTF-8, so Cargo's arguments leave it out.
    fn folder_from_root(&self) -> &Path {
        paths::from_root(self.root(), self.folder)
    }
}

fn cargo_home(root: &Root) -> Option<PathBuf> {
    match std::env::var_os("CARGO_HOME") {
        Some(home) => Some(root.join(home)),
        None => Some(std::env::home_dir()?.join(".cargo")),
    }
}

/// Every place in which Cargo looks for its settings.
fn settings_files(root: &Root) -> impl Iterator<Item = PathBuf> {
    let mut folders: Vec<_> =
        root.absolute().ancestors().map(|folder| folder.join(".cargo")).collect();
    folders.extend(cargo_home(root));
    folders.into_iter().flat_map(|folder| [folder.join("config"), folder.join("config.toml")])
}
