//! The crates that solutions can use, as Cargo describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{
    Artifact, DependencyKind, Message, Metadata, Node, Package, PackageId, Target,
};
use serde::{Deserialize, Serialize};

/// The index in [`Graph::libraries`] of each dependency, by the name that code uses for it.
pub type Dependencies = BTreeMap<String, usize>;

/// Every crate that the workspace depends on, directly or not.
#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    pub libraries: Vec<Library>,
    /// The crates that the workspace's manifest declares.
    pub direct: Dependencies,
}

/// One package's library, and what building it gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Library {
    /// Cargo's unique name for the package.
    pub id: String,
    /// The package's name.
    pub package: String,
    pub version: String,
    /// What `use` calls the library, unless it is renamed.
    pub name: String,
    /// Whether it comes from a registry, and not from a path or from git.
    pub is_published: bool,
    pub licence: Option<String>,
    pub edition: String,
    /// The folder that has the package's manifest.
    pub folder: PathBuf,
    /// The file that the compiler starts from, such as `src/lib.rs`.
    pub root_file: PathBuf,
    pub is_procedural_macro: bool,
    pub links_native_code: bool,
    /// All that `cfg` finds true because of the library's features and its build script.
    pub conditions: Vec<String>,
    /// The names of the environment variables that its build script sets for the compiler.
    pub script_variables: Vec<String>,
    pub dependencies: Dependencies,
    /// What the compiler made of it. There are no files if it was not built.
    pub files: Vec<PathBuf>,
    /// The compiler's errors in the library's own code.
    pub errors: String,
}

impl Graph {
    /// Puts together what `cargo metadata` and `cargo build` have printed.
    pub fn read(metadata: &Metadata, messages: &[Message]) -> Self {
        let Some(resolve) = &metadata.resolve else { return Self::default() };
        let packages = depended_on(metadata);
        let dependencies_of = |id: &PackageId| {
            let node = resolve.nodes.iter().find(|node| node.id == *id);
            node.map(|node| dependencies(node, &packages)).unwrap_or_default()
        };
        let mut libraries = Vec::new();
        for package in &packages {
            let mut library = Library::declared_by(package, dependencies_of(&package.id));
            library.add_build(&package.id, messages);
            libraries.push(library);
        }
        Self { libraries, direct: resolve.root.as_ref().map(dependencies_of).unwrap_or_default() }
    }

    /// The folders in which the compiler finds the dependencies of dependencies.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let files = self.libraries.iter().flat_map(|library| &library.files);
        files.filter_map(|file| file.parent()).collect()
    }

    /// The errors that kept a library from being built: its own, or a dependency's.
    pub fn errors_of(&self, index: usize) -> Option<&str> {
        let mut unvisited = vec![index];
        let mut seen = BTreeSet::new();
        while let Some(index) = unvisited.pop() {
            let library = &self.libraries[index];
            if !library.errors.is_empty() {
                return Some(&library.errors);
            }
            if library.files.is_empty() && seen.insert(index) {
                unvisited.extend(library.dependencies.values());
            }
        }
        None
    }
}

/// Every package but the one that we wrote in order to depend on the others.
pub fn depended_on(metadata: &Metadata) -> Vec<&Package> {
    let own = metadata.root_package().map(|package| &package.id);
    metadata.packages.iter().filter(|package| Some(&package.id) != own).collect()
}

/// The folder that has a package's manifest.
pub fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}

/// The dependencies that a package's own code can name. Those of its build script are left out.
fn dependencies(node: &Node, packages: &[&Package]) -> Dependencies {
    let mut found = Dependencies::new();
    for edge in &node.deps {
        let is_normal = edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal);
        if is_normal && let Some(index) = packages.iter().position(|other| other.id == edge.pkg) {
            found.insert(edge.name.clone(), index);
        }
    }
    found
}

fn is_library(target: &Target) -> bool {
    target.is_lib()
        || target.is_rlib()
        || target.is_dylib()
        || target.is_cdylib()
        || target.is_staticlib()
        || target.is_proc_macro()
}

/// What the compiler made of a package's library. A crate that a macro also uses is built twice,
/// and solutions need the optimised build.
fn artifact_of<'a>(id: &PackageId, messages: &'a [Message]) -> Option<&'a Artifact> {
    let artifacts = messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    });
    artifacts
        .filter(|artifact| artifact.package_id == *id && is_library(&artifact.target))
        .min_by_key(|artifact| (artifact.profile.opt_level == "0", artifact.filenames.first()))
}

impl Library {
    /// A library as its manifest describes it, before it is built.
    fn declared_by(package: &Package, dependencies: Dependencies) -> Self {
        let source = package.source.as_ref();
        let mut library = Self {
            id: package.id.repr.clone(),
            package: package.name.to_string(),
            version: package.version.to_string(),
            is_published: source.is_some_and(|source| !source.repr.starts_with("git+")),
            licence: package.license.clone(),
            folder: folder_of(package).into(),
            dependencies,
            ..Self::default()
        };
        if let Some(target) = package.targets.iter().find(|target| is_library(target)) {
            library.name = target.name.replace('-', "_");
            library.edition = target.edition.to_string();
            library.root_file = target.src_path.clone().into();
            library.is_procedural_macro = target.is_proc_macro();
        }
        library
    }

    /// Fills in what the messages of `cargo build` say about the package `id`.
    fn add_build(&mut self, id: &PackageId, messages: &[Message]) {
        if let Some(artifact) = artifact_of(id, messages) {
            self.files = artifact.filenames.iter().map(PathBuf::from).collect();
            for feature in &artifact.features {
                self.conditions.push(format!("feature=\"{feature}\""));
            }
        }
        for message in messages {
            match message {
                Message::BuildScriptExecuted(script) if script.package_id == *id => {
                    self.links_native_code |= !script.linked_libs.is_empty();
                    self.conditions.extend_from_slice(&script.cfgs);
                    self.script_variables.extend(script.env.iter().map(|(name, _)| name.clone()));
                }
                Message::CompilerMessage(said)
                    if said.package_id == *id && said.message.level == DiagnosticLevel::Error =>
                {
                    self.errors += said.message.rendered.as_deref().unwrap_or_default();
                }
                _ => {}
            }
        }
    }

    /// The flags that let the compiler find the library under `name`.
    pub fn flags(&self, name: &str) -> impl Iterator<Item = String> {
        let is_for_rust = |file: &&PathBuf| {
            self.is_procedural_macro
                || file.extension().is_some_and(|kind| kind == "rlib" || kind == "rmeta")
        };
        let files = self.files.iter().filter(is_for_rust);
        files.map(move |file| format!("--extern={name}={}", file.display()))
    }
}
