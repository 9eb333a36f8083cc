//! Reads `solutions/Cargo.toml`, which declares the edition and the crates of Rust solutions.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use crate::cache::Tracked;
use crate::compile::Profile;
use crate::compile::family::SourceRequest;
use crate::files::Root;
use crate::settings::parse_toml;

/// The manifest's path from the workspace's root.
pub const MANIFEST: &str = "solutions/Cargo.toml";

/// The path in a `use` starts with one of these if it leads to no other crate.
const OWN_PATH_STARTS: [&str; 5] = ["std:", "core:", "self:", "super:", "crate:"];
/// A source with one of these may have code that this module does not see.
const SIGNS_OF_MORE_CODE: [&str; 3] = ["mod ", "include!", "extern crate"];

/// The parts of the manifest that bear on solutions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    package: toml::Table,
    dependencies: toml::Table,
}

impl Manifest {
    /// The manifest as this request first read it. It becomes an input of the request's source.
    pub fn for_request(request: &SourceRequest) -> Result<Arc<Self>> {
        let builder = request.builder;
        let state = &builder.families.rust;
        let take_file = || [Tracked::take([builder.root.join(MANIFEST)])].into();
        builder.note_inputs(request.source, state.manifest_file.get_or_init(take_file).clone());
        state.manifest.get(|| Self::read(&builder.root))
    }

    /// Reads the manifest. A workspace without one has an empty one.
    pub fn read(root: &Root) -> Result<Self> {
        let file = root.join(MANIFEST);
        if !file.exists() {
            return Ok(Self::default());
        }
        parse_toml(&root.read_document(&file)?, &file)
    }

    pub fn edition(&self) -> Option<&str> {
        self.package.get("edition")?.as_str()
    }

    /// Whether a source may use one of the crates. A solution that uses only `std` is spared the
    /// wait for them, and their errors.
    pub fn may_be_needed_by(&self, source: &str) -> bool {
        if self.dependencies.is_empty() {
            return false;
        }
        // A library's name can differ from its package's in any way, so any foreign `use` counts.
        self.dependencies.keys().any(|package| mentions(source, package))
            || SIGNS_OF_MORE_CODE.iter().any(|sign| source.contains(sign))
            || source.lines().any(is_foreign_use)
    }

    /// Whether a source may use a library of the user's own, which comes from a path or from git.
    pub fn is_own_library_in(&self, source: &str) -> bool {
        self.dependencies.iter().any(|(package, dependency)| {
            let is_own = dependency.get("path").is_some() || dependency.get("git").is_some();
            is_own && (mentions(source, package) || source.contains("mod "))
        })
    }

    /// The folders of the dependencies that are given by a path.
    pub fn folders(&self, root: &Root) -> Vec<PathBuf> {
        let paths =
            self.dependencies.values().filter_map(|dependency| dependency.get("path")?.as_str());
        paths.map(|path| root.solutions().join(path)).collect()
    }

    /// Writes the manifest of an empty package that has the same dependencies, and can be anywhere.
    pub fn for_own_package(&self, root: &Root, profile: Profile) -> Result<String> {
        let mut dependencies = self.dependencies.clone();
        for (_, dependency) in dependencies.iter_mut() {
            if let Some(path) = dependency.get_mut("path") {
                let folder = root.solutions().join(path.as_str().unwrap_or_default());
                *path = std::path::absolute(folder)?.to_string_lossy().as_ref().into();
            }
        }
        let dependencies = toml::Table::from_iter([("dependencies".into(), dependencies.into())]);
        let settings = match profile {
            Profile::Optimised | Profile::Sampled => "",
            Profile::Checked | Profile::LightlyChecked => {
                "opt-level = 1\ndebug = 1\ndebug-assertions = true\noverflow-checks = true"
            }
            Profile::Debug => "opt-level = 0\ndebug = true",
        };
        Ok(format!(
            "[package]\nname = \"judge-crates\"\nedition = \"2024\"\n\
             [lib]\npath = \"lib.rs\"\n\
             [workspace]\n\
             [profile.release]\n{settings}\n\
             {dependencies}"
        ))
    }
}

/// Whether a source has a package's likely name in it, such as `ac_library` for `ac-library-rs`.
fn mentions(source: &str, package: &str) -> bool {
    let library = package.trim_end_matches("-rs").replace('-', "_");
    source.contains(&library)
}

fn is_foreign_use(line: &str) -> bool {
    let Some(path) = line.trim_start().strip_prefix("use ") else { return false };
    !OWN_PATH_STARTS.iter().any(|start| path.starts_with(start))
}
