//! The crates that solutions can use, as Cargo describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// By the name that code uses, each with its place in [`Graph::libraries`].
pub type Dependencies = BTreeMap<String, usize>;

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    pub libraries: Vec<Library>,
    /// What the workspace declares.
    pub direct: Dependencies,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    /// Cargo's name for it.
    pub id: String,
    pub package: String,
    pub version: String,
    /// What `use` calls it, unless it is renamed.
    pub name: String,
    /// It comes from a registry, not from a path or from git.
    pub is_published: bool,
    pub licence: Option<String>,
    pub edition: String,
    pub folder: PathBuf,
    pub root_file: PathBuf,
    pub is_procedural_macro: bool,
    pub links_native_code: bool,
    /// All that `cfg` finds true because of its features and its build script.
    pub conditions: Vec<String>,
    pub dependencies: Dependencies,
    /// None if it was not built.
    pub files: Vec<PathBuf>,
    pub errors: String,
}

impl Graph {
    /// From what `cargo metadata` and `cargo build` print.
    pub fn read(metadata: &Value, messages: &[Value]) -> Self {
        let (root, nodes) = (&metadata["resolve"]["root"], &metadata["resolve"]["nodes"]);
        let packages: Vec<_> =
            items(&metadata["packages"]).filter(|package| package["id"] != *root).collect();
        let dependencies = |id: &Value| {
            let all = items(nodes).filter(|node| node["id"] == *id);
            all.flat_map(|node| items(&node["deps"]))
                .filter(|edge| items(&edge["dep_kinds"]).any(|kind| kind["kind"].is_null()))
                .filter_map(|edge| {
                    let index = packages.iter().position(|package| package["id"] == edge["pkg"])?;
                    Some((text(&edge["name"]).to_owned(), index))
                })
                .collect()
        };
        let library = |package: &&Value| {
            let own = messages.iter().filter(|message| message["package_id"] == package["id"]);
            Library::read(package, &own.collect::<Vec<_>>(), dependencies(&package["id"]))
        };
        Self { libraries: packages.iter().map(library).collect(), direct: dependencies(root) }
    }

    /// Where the compiler finds the dependencies of dependencies.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let files = self.libraries.iter().flat_map(|library| &library.files);
        files.filter_map(|file| file.parent()).collect()
    }

    /// The errors that kept a library from being built: its own, or a dependency's.
    pub fn errors_of(&self, index: usize) -> Option<&str> {
        let (mut unvisited, mut seen) = (vec![index], BTreeSet::new());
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

impl Library {
    fn read(package: &Value, messages: &[&Value], dependencies: Dependencies) -> Self {
        let is_library = |target: &Value| {
            items(&target["kind"]).any(|kind| text(kind).ends_with("lib") || kind == "proc-macro")
        };
        let target = items(&package["targets"]).find(|target| is_library(target));
        let target = target.unwrap_or(&Value::Null);
        let with_reason =
            |reason| messages.iter().filter(move |message| message["reason"] == reason);
        // A crate that a macro also uses is built twice; solutions need the optimised one.
        let artifact = with_reason("compiler-artifact")
            .filter(|artifact| is_library(&artifact["target"]))
            .min_by_key(|artifact| {
                (artifact["profile"]["opt_level"] == "0", text(&artifact["filenames"][0]))
            });
        let of_artifact =
            |key| artifact.into_iter().flat_map(move |made| items(&made[key])).map(text);
        let of_script = |key| {
            with_reason("build-script-executed").flat_map(move |run| items(&run[key])).map(text)
        };
        let features = of_artifact("features").map(|name| format!("feature=\"{name}\""));
        let errors = with_reason("compiler-message")
            .filter(|message| message["message"]["level"] == "error")
            .map(|message| text(&message["message"]["rendered"]));
        let manifest = Path::new(text(&package["manifest_path"]));
        Self {
            id: text(&package["id"]).into(),
            package: text(&package["name"]).into(),
            version: text(&package["version"]).into(),
            name: text(&target["name"]).replace('-', "_"),
            is_published: package["source"].as_str().is_some_and(|url| !url.starts_with("git+")),
            licence: package["license"].as_str().map(String::from),
            edition: text(&target["edition"]).into(),
            folder: manifest.parent().unwrap_or(manifest).into(),
            root_file: text(&target["src_path"]).into(),
            is_procedural_macro: target["kind"][0] == "proc-macro",
            links_native_code: of_script("linked_libs").next().is_some(),
            conditions: features.chain(of_script("cfgs").map(String::from)).collect(),
            dependencies,
            files: of_artifact("filenames").map(PathBuf::from).collect(),
            errors: errors.collect(),
        }
    }

    /// The flags that let the compiler find it under `name`.
    pub fn flags(&self, name: &str) -> impl Iterator<Item = String> {
        let is_for_rust = |file: &&PathBuf| {
            self.is_procedural_macro
                || file.extension().is_some_and(|kind| kind == "rlib" || kind == "rmeta")
        };
        let files = self.files.iter().filter(is_for_rust);
        files.map(move |file| format!("--extern={name}={}", file.display()))
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
