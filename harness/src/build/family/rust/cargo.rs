//! Has Cargo build the crates, and works out from its messages what it read and made.

use std::ffi::OsString;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::crates::MANIFEST;
use crate::build::crates::package_folder;
use crate::build::family::LinkRequest;
use crate::build::inputs::{self, Inputs, mentions};
use crate::build::tool::Tool;
use crate::build::{depfile, find_executable};
use crate::files::text::read_document;
use crate::files::{entries, read_whole};
use crate::message::{Diagnostic, fault, text_of};
use crate::process::anonymous_file;
use crate::workspace::sandbox;

const LONGEST_BUILD: Duration = Duration::from_secs(900);

/// A direct dependency.
#[derive(Serialize, Deserialize)]
pub struct Library {
    pub package: String,
    /// What `use` calls it.
    pub name: String,
    pub file: String,
}

/// Returns the libraries and all files that were made. `inputs` are added to even if it fails.
pub fn build(
    request: &LinkRequest,
    direct_folders: &[PathBuf],
    inputs: &mut Inputs,
) -> Result<(Vec<Library>, Vec<PathBuf>)> {
    inputs.of_build.extend(settings_files(&request.builder.root));
    let metadata = cargo(request, &["metadata", "--format-version=1"])
        .inspect_err(|_| direct_folders.iter().for_each(|folder| add_tree(folder, inputs)))?
        .pop()
        .unwrap_or_default();
    let is_local = |package: &&Value| {
        package["source"].is_null() && package["id"] != metadata["resolve"]["root"]
    };
    let local: Vec<_> = items(&metadata["packages"]).filter(is_local).collect();

    // Cargo goes by modification times, and would miss a file that was backdated or saved in mid-build.
    let package = package_folder(request.language);
    let target = format!("--target-dir={package}/target");
    if !local.is_empty() && Path::new(package).join("target").exists() {
        let names: Vec<_> =
            local.iter().map(|package| format!("--package={}", text(&package["name"]))).collect();
        cargo(
            request,
            &["clean", "--release", &target]
                .into_iter()
                .chain(names.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )?;
    }
    let messages = cargo(
        request,
        &["build", "--release", &target, "--message-format=json-render-diagnostics"],
    );
    for package in local {
        add_package(package, messages.as_deref().ok(), inputs);
    }
    Ok(libraries(&metadata, &messages?))
}

/// `messages` are absent after a failure.
fn add_package(package: &Value, messages: Option<&[Value]>, inputs: &mut Inputs) {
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
                .filter_map(|list| depfile::read(&list))
                .flat_map(|list| list.files)
                .collect();
            inputs.is_incomplete |= listed.is_empty();
            let is_generated = |file: &PathBuf| {
                file.ancestors().any(|above| above.ends_with(crate::cache::FOLDER))
            };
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

fn libraries(metadata: &Value, messages: &[Value]) -> (Vec<Library>, Vec<PathBuf>) {
    let root = &metadata["resolve"]["root"];
    let nodes = items(&metadata["resolve"]["nodes"]).filter(|node| node["id"] == *root);
    let is_library = |message: &&Value| {
        message["reason"] == "compiler-artifact"
            && message["target"]["kind"][0] != "custom-build"
            && message["package_id"] != *root
    };
    let mut artifacts: Vec<_> = messages.iter().filter(is_library).collect();
    // A crate that a macro also uses is built twice; solutions need the optimised one.
    artifacts.sort_by_key(|artifact| {
        (artifact["profile"]["opt_level"] == "0", text(&artifact["filenames"][0]))
    });
    let library = |dependency: &Value| {
        let artifact =
            artifacts.iter().find(|artifact| artifact["package_id"] == dependency["pkg"])?;
        let package =
            items(&metadata["packages"]).find(|package| package["id"] == dependency["pkg"])?;
        Some(Library {
            package: text(&package["name"]).into(),
            name: text(&dependency["name"]).into(),
            file: text(&artifact["filenames"][0]).into(),
        })
    };
    let libraries = nodes.flat_map(|node| items(&node["deps"])).filter_map(library).collect();
    (libraries, artifacts.iter().map(|artifact| text(&artifact["filenames"][0]).into()).collect())
}

fn cargo(request: &LinkRequest, args: &[&str]) -> Result<Vec<Value>> {
    let cargo = find_executable("cargo")
        .ok_or_else(|| fault("`cargo` is not installed", "install Rust from https://rustup.rs"))?;
    let (language, package) = (request.language, package_folder(request.language));
    let manifest = format!("--manifest-path={package}/Cargo.toml");
    let args = args
        .iter()
        .copied()
        .chain(["--quiet", &manifest])
        .chain(language.is_confined.then_some("--offline"))
        .map(OsString::from);
    let (argv, mut output) = ([cargo.into()].into_iter().chain(args).collect(), anonymous_file()?);
    let readable = || {
        let downloads = home().into_iter().flat_map(|home| {
            ["registry", "git", ".package-cache", ".package-cache-mutate"]
                .map(|name| home.join(name))
        });
        let settings = settings_files(&request.builder.root).filter(|file| {
            file.canonicalize().is_ok_and(|real| real == *file)
                || !file.starts_with(&request.builder.root)
        });
        sandbox::for_compiling(request.source, [])
            .into_iter()
            .chain(downloads)
            .chain(settings)
            .collect()
    };
    let tool = Tool {
        time_limit: LONGEST_BUILD,
        stdout: Some(&output),
        readable: &readable,
        writable: Some(package.as_ref()),
        ..Tool::new(language, argv)
    };
    let run = tool.run(request.builder)?;
    if !run.succeeded() {
        let error = Diagnostic::new(format!("the crates in {MANIFEST} do not build"))
            .details(&text_of(&run.stderr))
            .help(if language.is_confined { "fix its [dependencies]; the sandbox has no network, so download them first with `cargo fetch`" } else { "fix its [dependencies]; the first build needs the network" });
        return Err(error.into());
    }
    output.rewind()?;
    let documents = serde_json::Deserializer::from_reader(BufReader::new(output)).into_iter();
    documents.collect::<Result<_, _>>().context("cannot read Cargo's output")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
}

fn settings_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = root.ancestors().map(|folder| folder.join(".cargo")).chain(home());
    folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)))
}
