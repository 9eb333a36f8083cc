//! The edition and the crates that `solutions/Cargo.toml` declares for Rust solutions.
//!
//! Cargo builds the crates once, in a package of our own making, so that the user's files are not
//! touched. Each solution is still compiled by `rustc` alone, and linked against the results.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cargo::Cargo;
use super::graph::{Dependencies, Graph};
use crate::cache::{self, Digest, Tracked};
use crate::compile::family::{Libraries, LinkRequest};
use crate::compile::inputs::Inputs;
use crate::compile::{Profile, Target};
use crate::files::{Root, read_whole};
use crate::message::{At, Diagnostic};
use crate::process::environment;
use crate::settings::{Language, parse_toml};
use crate::sys::Stamp;

pub const MANIFEST: &str = "solutions/Cargo.toml";
const LOCK_FILES: [&str; 2] = ["solutions/Cargo.lock", "Cargo.lock"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    package: toml::Table,
    dependencies: toml::Table,
}

#[derive(Serialize, Deserialize)]
pub struct Crates {
    key: Digest,
    pub folder: PathBuf,
    pub graph: Graph,
    /// All that went into them, and what came out.
    read: Tracked,
    made: Tracked,
    failure: Option<Diagnostic>,
}

/// Adds the edition and the crates to `compile`.
pub fn link(request: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
    if !compile.iter().any(|word| word.starts_with("--edition")) {
        compile.push(format!("--edition={}", edition(request)?));
    }
    let Some(crates) = Crates::needed_by(request)? else { return Ok(None) };
    let (graph, mut broken) = (&crates.graph, Vec::new());
    let visible = visible(graph, &request.spec.target);
    if visible.is_empty() {
        return Ok(None);
    }
    compile
        .extend(graph.folders().iter().map(|folder| format!("-Ldependency={}", folder.display())));
    for (name, index) in visible {
        compile.extend(graph.libraries[index].flags(&name));
        broken.extend(graph.errors_of(index).map(|errors| (name, errors.to_owned())));
    }
    Ok(Some(Libraries { files: crates.files(), folder: crates.folder.clone(), broken }))
}

/// A judge has its crates under their own names, whoever depends on them here.
fn visible(graph: &Graph, target: &Target) -> Dependencies {
    let Target::Judge(setup) = target else { return graph.direct.clone() };
    let built =
        (0..graph.libraries.len()).filter(|&index| !graph.libraries[index].files.is_empty());
    // Of two versions, the one that the workspace declares comes last, and wins.
    let all = built.chain(graph.direct.values().copied());
    all.filter(|&index| {
        setup.has(&graph.libraries[index].package, graph.libraries[index].is_published)
    })
    .map(|index| (graph.libraries[index].name.clone(), index))
    .collect()
}

pub fn edition(request: &LinkRequest) -> Result<String> {
    let manifest = Manifest::get(request)?;
    let of_judge = match &request.spec.target {
        Target::Judge(setup) => setup.edition.as_deref(),
        _ => None,
    };
    let own = manifest.package.get("edition").and_then(toml::Value::as_str);
    Ok(of_judge.or(own).unwrap_or("2021").to_owned())
}

pub fn declared_edition(root: &Root) -> Result<Option<String>> {
    Ok(Manifest::read(root)?.package.get("edition").and_then(toml::Value::as_str).map(String::from))
}

impl Manifest {
    fn get(request: &LinkRequest) -> Result<Arc<Self>> {
        let builder = request.builder;
        let file = builder
            .manifest_file
            .get_or_init(|| [Tracked::take([builder.root.join(MANIFEST)])].into());
        builder.note_inputs(request.source, file.clone());
        builder.manifest.get(|| Self::read(&builder.root))
    }

    fn read(root: &Root) -> Result<Self> {
        let file = &root.join(MANIFEST);
        if file.exists() {
            parse_toml(&root.read_document(file)?, file)
        } else {
            Ok(Self::default())
        }
    }

    /// Spares a std-only solution the wait for the crates, and their errors. A library's name can
    /// differ from its package's (`ac_library`, `ac-library-rs`), so any foreign `use` counts.
    fn may_be_needed_by(&self, source: &str) -> bool {
        let is_foreign = |rest: &str| {
            !["std:", "core:", "self:", "super:", "crate:"]
                .iter()
                .any(|root| rest.starts_with(root))
        };
        !self.dependencies.is_empty()
            && (self.dependencies.keys().any(|package| mentions(source, package))
                || ["mod ", "include!", "extern crate"].iter().any(|word| source.contains(word))
                || source
                    .lines()
                    .filter_map(|line| line.trim_start().strip_prefix("use "))
                    .any(is_foreign))
    }

    /// Whether a source may use a library of the user's own.
    fn is_own_library_in(&self, source: &str) -> bool {
        let mut own = self.dependencies.iter().filter(|(_, dependency)| {
            dependency.get("path").is_some() || dependency.get("git").is_some()
        });
        own.any(|(package, _)| mentions(source, package) || source.contains("mod "))
    }

    /// Of the dependencies that are given by a path.
    fn folders(&self, root: &Root) -> Vec<PathBuf> {
        let paths =
            self.dependencies.values().filter_map(|dependency| dependency.get("path")?.as_str());
        paths.map(|path| root.solutions().join(path)).collect()
    }

    fn for_own_package(&self, root: &Root, profile: Profile) -> Result<String> {
        let mut dependencies = self.dependencies.clone();
        for path in dependencies.iter_mut().filter_map(|(_, dependency)| dependency.get_mut("path"))
        {
            let absolute =
                std::path::absolute(root.solutions().join(path.as_str().unwrap_or_default()))?;
            *path = absolute.to_string_lossy().as_ref().into();
        }
        let table = toml::Table::from_iter([("dependencies".into(), dependencies.into())]);
        let settings = match profile {
            Profile::Optimised => "",
            Profile::Checked => {
                "opt-level = 1\ndebug = 1\ndebug-assertions = true\noverflow-checks = true"
            }
            Profile::Debug => "opt-level = 0\ndebug = true",
        };
        Ok(format!(
            "[package]\nname = \"judge-crates\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n\
             [profile.release]\n{settings}\n{table}"
        ))
    }
}

fn mentions(source: &str, package: &str) -> bool {
    source.contains(package.trim_end_matches("-rs").replace('-', "_").as_str())
}

impl Crates {
    /// `None` if the sources are sure to use none.
    pub fn needed_by(request: &LinkRequest) -> Result<Option<Arc<Self>>> {
        let manifest = Manifest::get(request)?;
        let sources = || request.sources.iter().map(|source| String::from_utf8_lossy(source));
        if !sources().any(|source| manifest.may_be_needed_by(&source)) {
            return Ok(None);
        }
        // Building every crate again is worth the wait only for code that the user can fix.
        let is_own = sources().any(|source| manifest.is_own_library_in(&source));
        let profile = if is_own { request.spec.profile } else { Profile::Optimised };
        let folder = package_folder(&request.builder.root, request.language, profile);
        let build = || Self::build(request, &manifest, &folder, profile);
        let crates = request.builder.crates.get(folder.clone(), build)?;
        request.builder.note_inputs(request.source, [crates.read.clone()].into());
        match &crates.failure {
            Some(failure) => Err(failure.clone().into()),
            None => Ok(Some(crates)),
        }
    }

    pub fn files(&self) -> Tracked {
        self.read.joined(&self.made)
    }

    /// Returns the ids of the libraries whose files are as they were. Only they stay in the record,
    /// which serves the next build should this one be cut short.
    fn keep_unchanged(mut self, record: &Path) -> Vec<String> {
        let (changed, libraries) = (self.read.clone().update(), &mut self.graph.libraries);
        // A file outside them all may be part of any.
        let is_placed =
            changed.iter().all(|path| libraries.iter().any(|own| path.starts_with(&own.folder)));
        libraries
            .retain(|own| is_placed && !changed.iter().any(|path| path.starts_with(&own.folder)));
        let ids = libraries.iter().map(|library| library.id.clone()).collect();
        let interim = Self { key: Digest::unique(), made: Tracked::default(), ..self };
        cache::save(record, &interim).map_or(Vec::new(), |()| ids)
    }

    fn build(
        request: &LinkRequest,
        manifest: &Manifest,
        folder: &Path,
        profile: Profile,
    ) -> Result<Self> {
        let builder = request.builder;
        let toolchain = builder.toolchain(request.language)?;
        let record = folder.with_extension("record");
        let own_manifest = manifest.for_own_package(&builder.root, profile)?;
        let key = Digest::of(&(
            &own_manifest,
            toolchain.identity,
            builder.root.absolute().as_os_str(),
            environment::inherited(),
        ));
        let _turn = builder.cache.lock_named("crates")?;

        let mut unchanged = Vec::new();
        if let Some(before) = cache::load::<Self>(&record) {
            match (before.read.recheck().filter(|_| before.key == key), before.made.recheck()) {
                (Some(read), Some(made)) => {
                    let is_refreshed = read != before.read || made != before.made;
                    let crates = Self { read, made, folder: folder.into(), ..before };
                    if is_refreshed {
                        let _ = cache::save(&record, &crates);
                    }
                    return Ok(crates);
                }
                // Cargo would not notice the damage.
                (_, None) => _ = fs::remove_dir_all(folder.join("target")),
                (None, Some(_)) => unchanged = before.keep_unchanged(&record),
            }
        }
        if unchanged.is_empty() {
            let _ = fs::remove_file(&record);
        }
        // A build script may have left links under these names.
        for name in ["Cargo.toml", "Cargo.lock", "lib.rs"] {
            let _ = fs::remove_file(folder.join(name));
        }
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(folder.join("Cargo.toml"), own_manifest))
            .at(folder)?;
        let started = Stamp::of(folder.join("Cargo.toml")).at(folder)?;
        let lock_files = LOCK_FILES.map(|file| builder.root.join(file));
        let is_allowed = |file: &&PathBuf| !request.language.is_confined || !file.is_symlink();
        let lock =
            lock_files.iter().filter(is_allowed).find_map(|file| read_whole(file.as_ref()).ok());
        fs::write(folder.join("Cargo.lock"), lock.unwrap_or_else(|| "version = 4\n".into()))
            .and_then(|()| fs::write(folder.join("lib.rs"), ""))
            .at(folder)?;

        let mut inputs = Inputs::default();
        inputs.of_build.extend(lock_files);
        let built = Cargo { request, folder }.build(
            &manifest.folders(&builder.root),
            &unchanged,
            &mut inputs,
        );
        let failure = built.as_ref().err().map(Diagnostic::from);
        let graph = built.unwrap_or_default();
        let made = Tracked::take(graph.libraries.iter().flat_map(|library| &library.files));
        // The record has to mean the same to a process in any folder.
        let read = inputs.of_build.iter().map(|path| builder.root.absolute().join(path));
        let read = Tracked::take_as_of(read, &started);
        let crates = Self { key, folder: folder.into(), graph, read, made, failure };
        // A failure may be the machine's, so it is not kept.
        let is_whole = crates.graph.libraries.iter().all(|library| library.errors.is_empty());
        if is_whole && crates.failure.is_none() && !inputs.is_incomplete {
            let _ = cache::save(&record, &crates);
        }
        Ok(crates)
    }
}

/// A build script in the sandbox can write there, so what it leaves is never used outside.
fn package_folder(root: &Root, language: &Language, profile: Profile) -> PathBuf {
    let confinement = if language.is_confined { "confined" } else { "plain" };
    let profile = match profile {
        Profile::Optimised => "",
        Profile::Checked => "-checked",
        Profile::Debug => "-debug",
    };
    root.cache().join("crates").join(format!("{confinement}{profile}"))
}
