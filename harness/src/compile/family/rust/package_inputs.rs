//! Works out which files Cargo has read in order to build one of the user's packages.

use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, BuildScript, Message, Package, Target};

use super::graph::folder_of;
use crate::compile::depfile;
use crate::compile::inputs::{Inputs, mentions};
use crate::files::text::read_document;
use crate::files::{CACHE, Root, entries, read_whole};

/// Adds a package's inputs after a build that succeeded, and printed `messages`.
pub fn add_built(root: &Root, package: &Package, messages: &[Message], inputs: &mut Inputs) {
    add_declared(package, inputs);
    if package.targets.iter().any(runs_during_build) {
        inputs.add_tree(folder_of(package));
    }
    for message in messages {
        match message {
            Message::BuildScriptExecuted(script) if script.package_id == package.id => {
                add_watched_by_script(script, folder_of(package), inputs);
            }
            Message::CompilerArtifact(artifact) if artifact.package_id == package.id => {
                add_listed_by_compiler(root, artifact, inputs);
            }
            _ => {}
        }
    }
}

/// Adds a package's inputs after a build that failed. Any of its files may be the cause.
pub fn add_unbuilt(package: &Package, inputs: &mut Inputs) {
    add_declared(package, inputs);
    inputs.add_tree(folder_of(package));
}

/// Whether a target is a build script or a procedural macro. Such code can read any file.
fn runs_during_build(target: &Target) -> bool {
    target.is_custom_build() || target.is_proc_macro()
}

/// Adds the manifests, the build script's place, and the files that code which runs during the
/// build names in quotes.
fn add_declared(package: &Package, inputs: &mut Inputs) {
    let folder = folder_of(package);
    // The package may inherit from a workspace above it.
    inputs.of_build.extend(folder.ancestors().map(|above| above.join("Cargo.toml")));
    inputs.of_build.insert(folder.join("build.rs"));
    for target in package.targets.iter().filter(|target| runs_during_build(target)) {
        let Ok(source) = read_whole(target.src_path.as_std_path()) else { continue };
        let named = mentions::literals(&source).map(|name| folder.join(name));
        inputs.of_build.extend(named.filter(|file| file.is_file()));
    }
}

/// Adds the paths that a build script has told Cargo to watch. `folder` is its package's.
fn add_watched_by_script(script: &BuildScript, folder: &Path, inputs: &mut Inputs) {
    // Cargo keeps what the script printed beside the script's own output folder.
    let file = script.out_dir.as_std_path().with_file_name("output");
    let Ok(printed) = read_document(&file) else { return };
    for line in printed.lines() {
        if let Some((_, path)) = line.split_once("rerun-if-changed=") {
            inputs.add_tree(&folder.join(path));
        }
    }
}

/// Adds the files in the list that rustc has written beside an artifact.
fn add_listed_by_compiler(root: &Root, artifact: &Artifact, inputs: &mut Inputs) {
    let Some(made) = artifact.filenames.first() else { return };
    let made = made.as_std_path();
    let mut listed: Vec<PathBuf> = Vec::new();
    for file in entries(made.parent().unwrap_or(made)) {
        if is_list_for(&file, made, &artifact.target)
            && let Some(list) = depfile::read(root, &file)
        {
            listed.extend(list.files);
        }
    }
    inputs.is_incomplete |= listed.is_empty();
    let is_generated = |file: &Path| file.ancestors().any(|above| above.ends_with(CACHE));
    inputs.of_build.extend(listed.into_iter().filter(|file| !is_generated(file)));
}

/// The list for `libNAME.rlib` is `NAME.d`. A build script has its folder to itself, so there any
/// list is its own.
fn is_list_for(file: &Path, made: &Path, target: &Target) -> bool {
    let stem_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    file.extension().is_some_and(|extension| extension == "d")
        && (target.is_custom_build() || stem_of(made).ends_with(&stem_of(file)))
}
