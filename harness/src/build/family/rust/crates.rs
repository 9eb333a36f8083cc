//! The edition and the crates that `solutions/Cargo.toml` declares for Rust solutions.
//!
//! Cargo builds the crates once, in a package of our own making, so that the user's files are not
//! touched. Each solution is still compiled by `rustc` alone, and linked against the results.

use std::ffi::OsString;
use std::fs;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::build::family::LinkRequest;
use crate::build::toolchain::find_executable;
use crate::build::{JudgeSetup, Target, depfile};
use crate::cache::{self, Digest, Tracked};
use crate::files::text::read_document;
use crate::message::{At, Diagnostic, fault, text_of};
use crate::process::{Limits, anonymous_file};
use crate::settings::parse_toml;
use crate::workspace::SOLUTIONS;

const MANIFEST: &str = "solutions/Cargo.toml";
const PACKAGE: &str = ".judge/crates";
const LONGEST_BUILD: Duration = Duration::from_secs(900);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    package: toml::Table,
    dependencies: toml::Table,
}

#[derive(Serialize, Deserialize)]
pub struct Crates {
    key: Digest,
    libraries: Vec<Library>,
    files: Tracked,
}

#[derive(Serialize, Deserialize)]
struct Library {
    package: String,
    /// What `use` calls it.
    name: String,
    file: String,
}

/// Adds the edition and the crates to `compile`. Returns what identifies those crates.
pub fn link(request: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Tracked>> {
    let LinkRequest { builder, spec, sources, .. } = request;
    let manifest = builder.manifest.get(Manifest::read)?;
    let JudgeSetup { edition, crates: offered, .. } =
        if let Target::Judge(setup) = &spec.target { setup } else { &JudgeSetup::default() };
    if !compile.iter().any(|word| word.starts_with("--edition")) {
        let own = manifest.package.get("edition").and_then(toml::Value::as_str);
        compile.push(format!("--edition={}", edition.as_deref().or(own).unwrap_or("2021")));
    }
    if !sources.iter().any(|source| manifest.may_be_needed_by(&String::from_utf8_lossy(source))) {
        return Ok(None);
    }
    let crates = builder.crates.get(|| Crates::build(request, &manifest))?;
    compile.push(format!("-Ldependency={PACKAGE}/target/release/deps"));
    for Library { package, name, file } in &crates.libraries {
        if offered.as_ref().is_none_or(|offered| offered.contains(package)) {
            compile.push(format!("--extern={name}={file}"));
        }
    }
    Ok(Some(crates.files.clone()))
}

impl Manifest {
    fn read() -> Result<Self> {
        let file = Path::new(MANIFEST);
        if file.exists() { parse_toml(&read_document(file)?, file) } else { Ok(Self::default()) }
    }

    /// Spares a std-only solution the wait for the crates, and their errors. A library's name can
    /// differ from its package's (`ac_library`, `ac-library-rs`), so any foreign `use` counts.
    fn may_be_needed_by(&self, source: &str) -> bool {
        let is_foreign = |rest: &str| {
            !["std:", "core:", "self:", "super:", "crate:"]
                .iter()
                .any(|root| rest.starts_with(root))
        };
        let mentions = |package: &String| {
            source.contains(package.trim_end_matches("-rs").replace('-', "_").as_str())
        };
        !self.dependencies.is_empty()
            && (self.dependencies.keys().any(mentions)
                || ["mod ", "include!", "extern crate"].iter().any(|word| source.contains(word))
                || source
                    .lines()
                    .filter_map(|line| line.trim_start().strip_prefix("use "))
                    .any(is_foreign))
    }

    fn for_own_package(&self) -> Result<String> {
        let mut dependencies = self.dependencies.clone();
        for path in dependencies.iter_mut().filter_map(|(_, dependency)| dependency.get_mut("path"))
        {
            let absolute =
                std::path::absolute(Path::new(SOLUTIONS).join(path.as_str().unwrap_or_default()))?;
            *path = absolute.to_string_lossy().as_ref().into();
        }
        let table = toml::Table::from_iter([("dependencies".into(), dependencies.into())]);
        Ok(format!(
            "[package]\nname = \"judge-crates\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n{table}"
        ))
    }
}

impl Crates {
    fn build(request: &LinkRequest, manifest: &Manifest) -> Result<Self> {
        let LinkRequest { builder, toolchain, .. } = request;
        let folder = Path::new(PACKAGE);
        let manifest = manifest.for_own_package()?;
        let lock =
            ["solutions/Cargo.lock", "Cargo.lock"].iter().find_map(|file| fs::read(file).ok());
        let key = Digest::of(&(&manifest, &lock, toolchain.identity, builder.root.as_os_str()));
        fs::create_dir_all(folder).at(folder)?;
        let turn = fs::File::create(folder.join("lock")).at(folder)?;
        turn.lock().at(folder)?;

        let record = folder.join("record");
        if let Some(crates) = cache::load::<Self>(&record).filter(|crates| crates.key == key) {
            if let Some(files) = crates.files.recheck() {
                let is_refreshed = files != crates.files;
                let crates = Self { files, ..crates };
                if is_refreshed {
                    let _ = cache::save(&record, &crates);
                }
                return Ok(crates);
            }
            // Cargo goes by modification times, and would miss a damaged or backdated file.
            let _ = fs::remove_dir_all(folder.join("target"));
        }
        fs::write(folder.join("Cargo.toml"), manifest)
            .and_then(|()| fs::write(folder.join("lib.rs"), ""))
            .at(folder)?;
        fs::write(folder.join("Cargo.lock"), lock.unwrap_or_else(|| "version = 4\n".into()))
            .at(folder)?;

        let target = format!("--target-dir={PACKAGE}/target");
        let messages = cargo(
            request,
            &["build", "--release", &target, "--message-format=json-render-diagnostics"],
        )?;
        let metadata =
            cargo(request, &["metadata", "--format-version=1"])?.pop().unwrap_or_default();
        let (libraries, files) = libraries(&metadata, &messages);
        let crates = Self { key, libraries, files: Tracked::take(files) };
        let _ = cache::save(&record, &crates);
        Ok(crates)
    }
}

fn cargo(request: &LinkRequest, args: &[&str]) -> Result<Vec<Value>> {
    let cargo = find_executable("cargo")
        .ok_or_else(|| fault("`cargo` is not installed", "install Rust from https://rustup.rs"))?;
    let manifest = format!("--manifest-path={PACKAGE}/Cargo.toml");
    let argv = [cargo.into()]
        .into_iter()
        .chain(args.iter().copied().chain(["--quiet", &manifest]).map(OsString::from));
    let mut output = anonymous_file()?;
    let run = request.builder.run_tool(
        request.language,
        argv.collect(),
        Limits::for_compiler(LONGEST_BUILD),
        Some(&output),
    )?;
    if !run.succeeded() {
        let error = Diagnostic::new(format!("the crates in {MANIFEST} do not build"))
            .details(&text_of(&run.stderr))
            .help("fix its [dependencies]; the first build needs the network");
        return Err(error.into());
    }
    output.rewind()?;
    let documents = serde_json::Deserializer::from_reader(BufReader::new(output)).into_iter();
    documents.collect::<Result<_, _>>().context("cannot read Cargo's output")
}

/// The direct dependencies, and the files whose change calls for a rebuild.
fn libraries(metadata: &Value, messages: &[Value]) -> (Vec<Library>, Vec<PathBuf>) {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let root = &metadata["resolve"]["root"];
    let nodes = items(&metadata["resolve"]["nodes"]).filter(|node| node["id"] == *root);
    let direct: Vec<_> = nodes.flat_map(|node| items(&node["deps"])).collect();

    let (mut libraries, mut files) = (Vec::<Library>::new(), Vec::new());
    let is_library = |message: &&Value| {
        message["reason"] == "compiler-artifact" && message["target"]["kind"][0] != "custom-build"
    };
    let mut artifacts: Vec<_> = messages
        .iter()
        .filter(is_library)
        .filter(|message| message["package_id"] != *root)
        .collect();
    // A crate that a macro also uses is built twice; solutions need the optimised one.
    artifacts.sort_by_key(|artifact| artifact["profile"]["opt_level"] == "0");
    for artifact in artifacts {
        let (id, file) = (&artifact["package_id"], text(&artifact["filenames"][0]));
        files.push(PathBuf::from(&file));
        if text(id).starts_with("path+") {
            let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
            let listing = Path::new(&file)
                .with_file_name(format!("{}.d", stem.strip_prefix("lib").unwrap_or(&stem)));
            files.extend(
                depfile::read(&listing)
                    .unwrap_or_default()
                    .files
                    .into_iter()
                    .filter(|source| source.exists()),
            );
            files.push(text(&artifact["manifest_path"]).into());
        }
        if let Some(name) = direct
            .iter()
            .find(|dependency| dependency["pkg"] == *id)
            .map(|dependency| text(&dependency["name"]))
            && libraries.iter().all(|library| library.name != name)
        {
            let package = items(&metadata["packages"])
                .find(|package| package["id"] == *id)
                .map(|package| text(&package["name"]));
            libraries.push(Library { package: package.unwrap_or_default(), name, file });
        }
    }
    (libraries, files)
}
