//! Builds the crates that Rust solutions depend on, and remembers the result.
//!
//! Cargo builds the crates once, in a package of our own making, so that the user's files are not
//! touched. Each solution is still compiled by `rustc` alone, and linked against the results.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::cargo::Cargo;
use super::graph::{Dependencies, Graph, Library};
pub use super::manifest::MANIFEST;
use super::manifest::Manifest;
use crate::cache::{self, Digest, Tracked};
use crate::compile::family::{self, Libraries, SourceRequest};
use crate::compile::inputs::Inputs;
use crate::compile::{Profile, Target};
use crate::files::{Root, read_whole};
use crate::message::{At, Diagnostic};
use crate::process::environment;
use crate::settings::Language;
use crate::sys::Stamp;

/// The first of these that exists fixes the versions of the crates.
const LOCK_FILES: [&str; 2] = ["solutions/Cargo.lock", "Cargo.lock"];
const DEFAULT_EDITION: &str = "2021";

/// The workspace's crates, built with one profile. The cache stores this as their record.
#[derive(Serialize, Deserialize)]
pub struct Crates {
    /// The hash of the dependencies, the compiler and the environment.
    key: Digest,
    /// The folder of the package in which they were built.
    pub folder: PathBuf,
    pub graph: Graph,
    /// All that went into the crates. The paths are absolute, so that they mean the same to a
    /// process in any folder.
    read: Tracked,
    /// The files that Cargo made of them.
    made: Tracked,
    /// Why Cargo failed, unless that was only because a library does not compile.
    failure: Option<Diagnostic>,
}

/// What the cache still has of the crates.
enum Stored {
    Fresh(Box<Crates>),
    /// They have to be built again, except for the libraries that have these ids.
    Stale {
        unchanged: Vec<String>,
    },
}

/// Adds the edition and the crates to `compile`.
pub fn link(request: &SourceRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
    if !compile.iter().any(|word| word.starts_with("--edition")) {
        compile.push(format!("--edition={}", edition(request)?));
    }
    let Some(crates) = Crates::needed_by(request)? else { return Ok(None) };
    let graph = &crates.graph;
    let visible = visible_crates(graph, &request.spec.target);
    if visible.is_empty() {
        return Ok(None);
    }
    for folder in graph.folders() {
        compile.push(format!("-Ldependency={}", folder.display()));
    }
    let mut broken = Vec::new();
    for (name, index) in visible {
        compile.extend(graph.libraries[index].flags(&name));
        if let Some(errors) = graph.errors_of(index) {
            broken.push((name, errors.to_owned()));
        }
    }
    Ok(Some(Libraries { files: crates.files(), folder: crates.folder.clone(), broken }))
}

/// The crates that a source can name. A judge has its crates under their own names, whoever depends
/// on them here.
fn visible_crates(graph: &Graph, target: &Target) -> Dependencies {
    let Target::Judge(setup) = target else { return graph.direct.clone() };
    let built = (0..graph.libraries.len()).filter(|&at| !graph.libraries[at].files.is_empty());
    let mut visible = Dependencies::new();
    // If a crate has two versions, the one that the workspace declares comes last, and wins.
    for index in built.chain(graph.direct.values().copied()) {
        let library = &graph.libraries[index];
        if setup.has(&library.package, library.is_published) {
            visible.insert(library.name.clone(), index);
        }
    }
    visible
}

/// The edition to build with: the judge's, or else the manifest's, or else the default.
pub fn edition(request: &SourceRequest) -> Result<String> {
    let manifest = Manifest::for_request(request)?;
    let of_judge = match &request.spec.target {
        Target::Judge(setup) => setup.edition.as_deref(),
        Target::Local | Target::Helper => None,
    };
    Ok(of_judge.or(manifest.edition()).unwrap_or(DEFAULT_EDITION).to_owned())
}

/// The edition that the user's own builds have.
pub fn own_edition(request: &SourceRequest) -> Result<String> {
    let family = family::of(request.language);
    let stated = family.edition(&request.builder.root, request.language)?;
    Ok(stated.unwrap_or_else(|| DEFAULT_EDITION.into()))
}

impl Crates {
    /// Builds the crates, or reuses them. Returns `None` if the sources are sure to use none.
    pub fn needed_by(request: &SourceRequest) -> Result<Option<Arc<Self>>> {
        let builder = request.builder;
        let manifest = Manifest::for_request(request)?;
        let sources = || request.sources.iter().map(|source| String::from_utf8_lossy(source));
        if !sources().any(|source| manifest.may_be_needed_by(&source)) {
            return Ok(None);
        }
        // Building every crate again is worth the wait only for code that the user can fix.
        let uses_own_library = sources().any(|source| manifest.is_own_library_in(&source));
        let profile = if uses_own_library { request.spec.profile } else { Profile::Optimised };
        let folder = package_folder(&builder.root, request.language, profile);
        let build = || Self::reuse_or_build(request, &manifest, &folder, profile);
        let crates = builder.families.rust.crates.get(folder.clone(), build)?;

        builder.note_inputs(request.source, [crates.read.clone()].into());
        match &crates.failure {
            Some(failure) => Err(failure.clone().into()),
            None => Ok(Some(crates)),
        }
    }

    /// All that went into the crates, and what came out.
    pub fn files(&self) -> Tracked {
        self.read.joined(&self.made)
    }

    fn reuse_or_build(
        request: &SourceRequest,
        manifest: &Manifest,
        folder: &Path,
        profile: Profile,
    ) -> Result<Self> {
        let root = &request.builder.root;
        let toolchain = request.builder.toolchain(request.language)?;
        let own_manifest = manifest.for_own_package(root, profile)?;
        let key = Digest::of(&(
            &own_manifest,
            toolchain.identity,
            root.absolute().as_os_str(),
            environment::inherited(),
        ));
        let _lock = request.builder.cache.lock_named("crates")?;

        let unchanged = match Self::load(folder, key) {
            Stored::Fresh(crates) => return Ok(*crates),
            Stored::Stale { unchanged } => unchanged,
        };
        if unchanged.is_empty() {
            let _ = fs::remove_file(record_of(folder));
        }
        let started = write_package(request, folder, &own_manifest)?;

        let mut inputs = Inputs::default();
        inputs.of_build.extend(LOCK_FILES.map(|file| root.join(file)));
        let cargo = Cargo { request, folder };
        let built = cargo.build(&manifest.folders(root), &unchanged, &mut inputs);
        let failure = built.as_ref().err().map(Diagnostic::from);
        let graph = built.unwrap_or_default();
        let made = Tracked::take(graph.libraries.iter().flat_map(|library| &library.files));
        let read = inputs.of_build.iter().map(|path| root.absolute().join(path));
        let read = Tracked::take_as_of(read, &started);
        let crates = Self { key, folder: folder.into(), graph, read, made, failure };

        // A failure may be the machine's, so it is not kept.
        let all_compile = crates.graph.libraries.iter().all(|library| library.errors.is_empty());
        if all_compile && crates.failure.is_none() && !inputs.is_incomplete {
            let _ = cache::save(&record_of(folder), &crates);
        }
        Ok(crates)
    }

    /// Looks at the record of the last build in `folder`.
    fn load(folder: &Path, key: Digest) -> Stored {
        let record = record_of(folder);
        let Some(stored) = cache::load::<Self>(&record) else {
            return Stored::Stale { unchanged: Vec::new() };
        };
        let Some(made) = stored.made.recheck() else {
            // Cargo would not notice the damage.
            let _ = fs::remove_dir_all(folder.join("target"));
            return Stored::Stale { unchanged: Vec::new() };
        };
        let read = match stored.read.recheck() {
            Some(read) if stored.key == key => read,
            _ => return Stored::Stale { unchanged: stored.keep_unchanged(&record) },
        };
        let has_newer_stamps = read != stored.read || made != stored.made;
        // The process that stored the record may have spelled the folder in another way.
        let crates = Self { read, made, folder: folder.into(), ..stored };
        if has_newer_stamps {
            let _ = cache::save(&record, &crates);
        }
        Stored::Fresh(Box::new(crates))
    }

    /// Returns the ids of the libraries whose files are as they were. Only they stay in the record,
    /// which serves the next build should this one be cut short.
    fn keep_unchanged(mut self, record: &Path) -> Vec<String> {
        let changed = self.read.clone().update();
        let libraries = &mut self.graph.libraries;
        let is_in = |path: &Path, library: &Library| path.starts_with(&library.folder);
        let is_in_any = |path: &PathBuf| libraries.iter().any(|library| is_in(path, library));
        if changed.iter().all(is_in_any) {
            libraries.retain(|library| !changed.iter().any(|path| is_in(path, library)));
        } else {
            // A file outside them all may be part of any.
            libraries.clear();
        }
        let ids = libraries.iter().map(|library| library.id.clone()).collect();
        let interim = Self { key: Digest::unique(), made: Tracked::default(), ..self };
        match cache::save(record, &interim) {
            Ok(()) => ids,
            Err(_) => Vec::new(),
        }
    }
}

/// Writes the package that depends on the crates. Returns the file system's time from before the
/// user's lock file was read.
fn write_package(request: &SourceRequest, folder: &Path, manifest: &str) -> Result<Stamp> {
    // A build script may have left links under these names.
    for name in ["Cargo.toml", "Cargo.lock", "lib.rs"] {
        let _ = fs::remove_file(folder.join(name));
    }
    fs::create_dir_all(folder).at(folder)?;
    fs::write(folder.join("Cargo.toml"), manifest).at(folder)?;
    let started = Stamp::of(folder.join("Cargo.toml")).at(folder)?;
    fs::write(folder.join("Cargo.lock"), read_lock_file(request)).at(folder)?;
    fs::write(folder.join("lib.rs"), "").at(folder)?;
    Ok(started)
}

/// The content of the user's lock file, or else of an empty one.
fn read_lock_file(request: &SourceRequest) -> Vec<u8> {
    for name in LOCK_FILES {
        let file = request.builder.root.join(name);
        // A link could hand a secret to a confined build script.
        if request.language.is_confined && file.is_symlink() {
            continue;
        }
        if let Ok(content) = read_whole(&file) {
            return content;
        }
    }
    "version = 4\n".into()
}

fn record_of(package_folder: &Path) -> PathBuf {
    package_folder.with_extension("record")
}

/// The folder in which the crates are built. A confined build has one of its own: a build script
/// can write there, so what it leaves must never be used outside the sandbox.
fn package_folder(root: &Root, language: &Language, profile: Profile) -> PathBuf {
    let confinement = if language.is_confined { "confined" } else { "plain" };
    let profile = match profile {
        Profile::Optimised | Profile::Sampled => "",
        Profile::Checked | Profile::LightlyChecked => "-checked",
        Profile::Debug => "-debug",
    };
    root.cache().join("crates").join(format!("{confinement}{profile}"))
}
