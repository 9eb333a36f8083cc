//! Java, and other languages that are run by the name of a class.

mod classes;
mod escapes;
pub mod library;
pub mod pieces;

use anyhow::Result;

use super::{
    EntryPoint, Family, InputFinder, Layout, Libraries, Linker, Module, Role, SourceRequest,
    generic,
};
use crate::compile::inputs::libraries::ModuleSearch;
use crate::compile::inputs::{BuildFacts, Inputs};
use crate::compile::paths;
use crate::files::entries;
use crate::message::fault_at;
use classes::Classes;

pub(super) const FAMILY: Family = Family {
    local_flags: &["-cp", "-classpath", "--class-path", "-sourcepath", "--source-path"],
    library_flags: &[
        "-cp",
        "-classpath",
        "--class-path",
        "-sourcepath",
        "--source-path",
        "-encoding",
    ],
    standard_flags: &["--release"],
    // An empty class path would mean the workspace's root.
    judge_environment: &[("CLASSPATH", ".judge/no-libraries")],
    linker: &Jvm,
    layout: &Jvm,
    inputs: &Jvm,
    ..generic::FAMILY
};

/// The empty class that stands for a package which is imported and not used.
const PLACEHOLDER: &str = "UnusedPackage";

struct Jvm;

impl Linker for Jvm {
    /// Links nothing, but refuses a workspace in which a JVM could not find its classes.
    fn link(&self, request: &SourceRequest, _: &mut Vec<String>) -> Result<Option<Libraries>> {
        let root = request.builder.root.absolute();
        if root.to_str().is_none() {
            let cause = "a JVM cannot work in a folder whose path is not valid UTF-8";
            return Err(fault_at(root, cause, "rename it"));
        }
        Ok(None)
    }
}

impl Layout for Jvm {
    fn modules(&self, request: &SourceRequest) -> Result<Vec<Module>> {
        let mut modules = Vec::new();
        let library = library::find(request, &[])?;
        for (class, file) in library.files {
            let name = format!("{}.java", class.replace('.', "/")).into();
            let content = file.content_to_compile();
            modules.push(Module { original: file.path, name, content, role: Role::Source });
        }
        // The compiler refuses to import a package of which it is given no class.
        for (package, original) in library.unused_packages {
            let name = format!("{}{PLACEHOLDER}.java", package.replace('.', "/")).into();
            let package = package.trim_end_matches('.');
            let content = format!("package {package}; class {PLACEHOLDER} {{}}").into();
            modules.push(Module { original, name, content, role: Role::Source });
        }
        Ok(modules)
    }

    /// The file's outermost classes. A public class's file has its name, whoever calls it.
    fn declared_names(&self, content: &[u8]) -> Vec<String> {
        let text = String::from_utf8_lossy(content);
        let mut names = Vec::new();
        let mut open_braces = 0;
        let mut is_public = false;
        for pair in pieces::tokens(&text).windows(2) {
            match *pair {
                ["{", _] => open_braces += 1,
                ["}", _] => open_braces -= 1,
                _ if open_braces > 0 => {}
                ["public", _] => is_public = true,
                ["class" | "interface" | "enum" | "record", name] => {
                    names.insert(if is_public { 0 } else { names.len() }, name.to_owned());
                    is_public = false;
                }
                _ => {}
            }
        }
        names
    }

    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let Classes { public, main, is_public } = Classes::find(sources);
        Some(EntryPoint { file_stem: public, class: main, is_public })
    }
}

impl InputFinder for Jvm {
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        // A compiler that has no class path looks in the folder that it runs in.
        let mut folders = vec![facts.root().join(".")];
        folders.extend(facts.named_folders());
        for entry in paths::in_variable(facts.root(), "CLASSPATH") {
            if entry.ends_with("*")
                && let Some(folder_of_jars) = entry.parent()
            {
                inputs.of_build.extend(entries(folder_of_jars));
                inputs.of_build.insert(folder_of_jars.into());
            } else if entry.is_dir() {
                folders.push(entry);
            } else {
                inputs.of_build.insert(entry);
            }
        }
        let search = ModuleSearch {
            compiled_extension: Some("class"),
            ..ModuleSearch::new(facts.root(), facts.language(), folders)
        };
        search.run(&facts.recipe.texts(), inputs);
    }
}
