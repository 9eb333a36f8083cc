//! Languages that are run by the name of a class.

mod classes;
pub mod library;
pub mod pieces;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::libraries::ModuleSearch;
use super::{EntryPoint, Family, Libraries, LinkRequest, Module};
use crate::compile::inputs::{Clues, Inputs, libraries};
use crate::compile::paths;
use crate::files::entries;
use crate::message::fault_at;
use classes::Classes;

pub struct Jvm;

impl Family for Jvm {
    fn local_flags(&self) -> &'static [&'static str] {
        &["-cp", "-classpath", "--class-path", "-sourcepath", "--source-path"]
    }

    fn modules(&self, request: &LinkRequest) -> Result<Vec<Module>> {
        let copy = |(class, file): (String, library::JavaFile)| Module {
            original: file.path,
            name: format!("{}.java", class.replace('.', "/")).into(),
            content: file.text.into(),
        };
        Ok(library::find(request, &[])?.into_iter().map(copy).collect())
    }

    /// A public class's file has its name, whoever calls it.
    fn names_for_solution(&self, request: &LinkRequest, _: &[u8]) -> Vec<String> {
        let text = String::from_utf8_lossy(&request.sources[0]);
        let tokens = pieces::tokens(&text);
        let public = tokens
            .iter()
            .skip_while(|token| **token != "public")
            .skip_while(|token| **token != "class");
        public.skip(1).take(1).map(|name| name.to_string()).collect()
    }

    /// An empty one would mean the workspace's root.
    fn judge_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("CLASSPATH", ".judge/no-libraries")]
    }

    fn link(&self, request: &LinkRequest, _: &mut Vec<String>) -> Result<Option<Libraries>> {
        let root = request.builder.root.absolute();
        root.to_str().map(|_| None).ok_or_else(|| {
            fault_at(
                root,
                "a JVM cannot work in a folder whose path is not valid UTF-8",
                "rename it",
            )
        })
    }

    fn find_inputs(&self, clues: &Clues, run_folders: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        let language = &clues.recipe.source.language;
        // With no class path, a compiler looks in the folder that it runs in.
        let mut folders = vec![clues.builder.root.join(".")];
        folders.extend(clues.command.folders.iter().chain(run_folders).cloned());
        for entry in paths::in_variable(&clues.builder.root, "CLASSPATH") {
            match entry.parent().filter(|_| entry.ends_with("*")) {
                Some(jars) => {
                    inputs.of_build.extend(entries(jars).into_iter().chain([jars.into()]))
                }
                None if entry.is_dir() => folders.push(entry),
                None => _ = inputs.of_build.insert(entry),
            }
        }
        let search = ModuleSearch {
            root: &clues.builder.root,
            language,
            folders,
            compiled: Some("class"),
            names: libraries::words,
            hides_imports: |_| false,
            is_managed: |_| false,
        };
        search.run(&clues.recipe.texts(), inputs);
    }

    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let Classes { public, main, is_public } = Classes::find(sources);
        Some(EntryPoint { file_stem: public, class: main, is_public })
    }
}
