//! Has Cargo build the crates, and works out from its messages what it read and made.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::crates::MANIFEST;
use super::graph::{Graph, items, text};
use crate::compile::family::LinkRequest;
use crate::compile::inputs::{self, Inputs, mentions};
use crate::compile::tool::Tool;
use crate::compile::{depfile, paths};
use crate::files::text::read_document;
use crate::files::{Root, entries, read_whole};
use crate::message::{Diagnostic, fault, text_of};
use crate::process::anonymous_file;
use crate::sys::find_tool;

const LONGEST_BUILD: Duration = Duration::from_secs(900);

/// Cargo, at work on the package that we have written into `folder`.
pub struct Cargo<'a> {
    pub request: &'a LinkRequest<'a>,
    pub folder: &'a Path,
}

/// What Cargo printed for programs, and its complaint if it failed.
pub struct Reply {
    pub messages: Vec<Value>,
    pub failure: Option<Diagnostic>,
}

impl Reply {
    pub fn messages(self) -> Result<Vec<Value>> {
        self.failure.map_or(Ok(self.messages), |failure| Err(failure.into()))
    }
}

impl Cargo<'_> {
    /// A library that does not compile is no error here. `inputs` are added to even if it fails.
    /// `unchanged` are the ids of those that are known to be as they were last built.
    pub fn build(
        &self,
        direct_folders: &[PathBuf],
        unchanged: &[String],
        inputs: &mut Inputs,
    ) -> Result<Graph> {
        inputs.of_build.extend(settings_files(&self.request.builder.root));
        let metadata = self
            .run(&["metadata", "--format-version=1"])?
            .messages()
            .inspect_err(|_| direct_folders.iter().for_each(|folder| add_tree(folder, inputs)))?
            .pop()
            .unwrap_or_default();
        let is_local = |package: &&Value| {
            package["source"].is_null() && package["id"] != metadata["resolve"]["root"]
        };
        let local: Vec<_> = items(&metadata["packages"]).filter(is_local).collect();

        // Cargo goes by modification times, and would miss a file that was backdated or saved in mid-build.
        let doubtful =
            local.iter().filter(|package| !unchanged.iter().any(|id| package["id"] == *id));
        let names: Vec<_> =
            doubtful.flat_map(|package| ["--package", text(&package["name"])]).collect();
        if !names.is_empty() && self.folder.join("target").exists() {
            self.run_in("target", &[&["clean", "--release"], &names[..]].concat())?.messages()?;
        }
        let reply = self
            .run_in("target", &["build", "--release", "--keep-going", "--message-format=json"])?;
        for package in local {
            add_package(
                &self.request.builder.root,
                package,
                reply.failure.is_none().then_some(&reply.messages),
                inputs,
            );
        }
        let graph = Graph::read(&metadata, &reply.messages);
        let is_explained = |&index: &usize| {
            !graph.libraries[index].files.is_empty() || graph.errors_of(index).is_some()
        };
        match reply.failure {
            Some(failure) if !graph.direct.values().all(is_explained) => Err(failure.into()),
            _ => Ok(graph),
        }
    }

    /// Builds for this machine and in `output`, whatever the user's own settings for Cargo say.
    pub fn run_in(&self, output: &str, args: &[&str]) -> Result<Reply> {
        let output = self.folder_from_root().join(output).to_string_lossy().into_owned();
        let toolchain = self.request.builder.toolchain(self.request.language)?;
        let host = toolchain.version.lines().find_map(|line| line.strip_prefix("host: "));
        let mut own =
            vec![format!("--target-dir={output}"), format!("--config=build.build-dir='{output}'")];
        own.extend(host.map(|host| format!("--target={host}")));
        let own: Vec<_> = own.iter().map(String::as_str).collect();
        self.run(&[&args[..1], &own, &args[1..]].concat())
    }

    /// The root's own path may hold a quote, or not be UTF-8, so Cargo's arguments leave it out.
    fn folder_from_root(&self) -> &Path {
        paths::from_root(&self.request.builder.root, self.folder)
    }

    fn run(&self, args: &[&str]) -> Result<Reply> {
        let LinkRequest { builder, language, source, .. } = self.request;
        let cargo = find_tool("cargo").ok_or_else(|| {
            fault("`cargo` is not installed", "install Rust from https://rustup.rs")
        })?;
        let manifest = format!("--manifest-path={}/Cargo.toml", self.folder_from_root().display());
        let offline: &[_] = if language.is_confined { &["--offline"] } else { &[] };
        let args = [&args[..1], &["--quiet", &manifest], offline, &args[1..]].concat();
        let argv = [cargo.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
        let readable = || {
            let downloads = home(&builder.root).into_iter().flat_map(|home| {
                ["registry", "git", ".package-cache", ".package-cache-mutate"]
                    .map(|name| home.join(name))
            });
            let settings = settings_files(&builder.root).filter(|file| {
                file.canonicalize().is_ok_and(|real| real == *file)
                    || !file.starts_with(builder.root.absolute())
            });
            builder
                .sandbox
                .for_compiling(source, [])
                .into_iter()
                .chain(downloads)
                .chain(settings)
                .collect()
        };
        let mut output = anonymous_file()?;
        let tool = Tool {
            time_limit: LONGEST_BUILD,
            stdout: Some(&output),
            readable: Some(&readable),
            writable: Some(self.folder),
            ..Tool::new(language, argv)
        };
        let run = tool.run(builder)?;
        let network = match language.is_confined {
            true => "the sandbox has no network, so download them first with `cargo fetch`",
            false => "the first build needs the network",
        };
        let failure = (!run.succeeded()).then(|| {
            Diagnostic::new(format!("the crates in {MANIFEST} do not build"))
                .details(&text_of(&run.stderr))
                .help(format!("fix its [dependencies]; {network}"))
        });
        output.rewind()?;
        // A procedural macro may print lines of its own.
        let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        let messages = lines.filter_map(|line| serde_json::from_slice(&line).ok()).collect();
        Ok(Reply { messages, failure })
    }
}

/// `messages` are absent after a failure.
fn add_package(root: &Root, package: &Value, messages: Option<&[Value]>, inputs: &mut Inputs) {
    let manifest = Path::new(text(&package["manifest_path"]));
    let folder = manifest.parent().unwrap_or(manifest);
    // It may inherit from a workspace above it.
    inputs.of_build.extend(
        folder.ancestors().map(|above| above.join("Cargo.toml")).chain([folder.join("build.rs")]),
    );
    let runs_code =
        |target: &&Value| matches!(text(&target["kind"][0]), "custom-build" | "proc-macro");
    let code: Vec<_> = items(&package["targets"]).filter(runs_code).collect();
    if messages.is_none() || !code.is_empty() {
        add_tree(folder, inputs);
    }
    for source in
        code.iter().filter_map(|target| read_whole(text(&target["src_path"]).as_ref()).ok())
    {
        let named = mentions::literals(&source).map(|name| folder.join(name));
        inputs.of_build.extend(named.filter(|file| file.is_file()));
    }
    for message in
        messages.into_iter().flatten().filter(|message| message["package_id"] == package["id"])
    {
        if message["reason"] == "build-script-executed" {
            let printed =
                read_document(&Path::new(text(&message["out_dir"])).with_file_name("output"));
            for line in printed.iter().flat_map(|printed| printed.lines()) {
                line.split_once("rerun-if-changed=")
                    .into_iter()
                    .for_each(|(_, path)| add_tree(&folder.join(path), inputs));
            }
        } else if let Some(made) = message["filenames"][0].as_str().map(Path::new) {
            let stem = made.file_stem().unwrap_or_default().to_string_lossy();
            let beside = entries(made.parent().unwrap_or(made)).into_iter();
            let is_its_list = |file: &PathBuf| {
                file.extension().is_some_and(|extension| extension == "d")
                    && (message["target"]["kind"][0] == "custom-build"
                        || file
                            .file_stem()
                            .is_some_and(|own| stem.ends_with(&*own.to_string_lossy())))
            };
            let listed: Vec<_> = beside
                .filter(is_its_list)
                .filter_map(|list| depfile::read(root, &list))
                .flat_map(|list| list.files)
                .collect();
            inputs.is_incomplete |= listed.is_empty();
            let is_generated =
                |file: &PathBuf| file.ancestors().any(|above| above.ends_with(crate::files::CACHE));
            inputs.of_build.extend(listed.into_iter().filter(|file| !is_generated(file)));
        }
    }
}

fn add_tree(top: &Path, inputs: &mut Inputs) {
    match inputs::tree(top, |_| true) {
        Some(paths) => inputs.of_build.extend(paths),
        None => inputs.is_incomplete = true,
    }
}

fn home(root: &Root) -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME")
        .map(|home| root.join(home))
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
}

fn settings_files(root: &Root) -> impl Iterator<Item = PathBuf> {
    let folders = root.absolute().ancestors().map(|folder| folder.join(".cargo")).chain(home(root));
    folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)))
}
