//! Rust.

pub mod cargo;
pub mod crates;
pub mod graph;
pub mod incremental;
mod modules;
mod rustup;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Compile, Family, Libraries, LinkRequest, ReportReader};
use crate::compile::inputs::{Clues, Inputs};
use crate::compile::{Builder, JudgeSetup, Recipe};
use crate::files::Root;
use crate::process::Run;
use crate::settings::Language;
use crate::shortcut::{self, Way};

pub struct Rust;

impl Family for Rust {
    fn local_flags(&self) -> &'static [&'static str] {
        &["--cfg", "--edition"]
    }

    fn link(&self, request: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
        if request.language.name != "rust" && !compile.iter().any(is_rustc) {
            return Ok(None);
        }
        crates::link(request, compile)
    }

    fn for_linker(&self, compiler: &str, flag: String) -> Option<String> {
        is_rustc(compiler).then(|| format!("-Clink-arg={flag}"))
    }

    fn files_behind_version(&self, root: &Root, tool: &Path) -> Option<Vec<PathBuf>> {
        is_rustc(tool).then(|| rustup::deciding_files(root, tool))?
    }

    fn may_be_incremental(&self, recipe: &Recipe) -> bool {
        recipe.follows_each_edit()
            && !recipe.spec.is_from_scratch
            && !recipe.is_copied()
            && recipe.compile.first().is_some_and(is_rustc)
            && !recipe.compile.iter().any(|word| word.contains("incremental"))
    }

    fn compile(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<Run> {
        let build = |way| -> Result<Option<Run>> {
            if way == Way::Plain {
                return compile(folder, &[]).map(Some);
            }
            let Some(state) = incremental::State::take(builder, recipe) else { return Ok(None) };
            let run = compile(&builder.root.absolute().join(state.output()), &[state.flag()])?;
            Ok(state.finish(&run, folder).is_ok().then_some(run))
        };
        let first = Way::quick_if(self.may_be_incremental(recipe));
        let run = shortcut::attempt(first, build, |run| !matches!(run, Ok(None)))?;
        Ok(run.expect("the plain way always gives a run"))
    }

    fn find_inputs(&self, clues: &Clues, _: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        // A module may be `NAME.rs` or `NAME/mod.rs`, and both together are an error.
        for file in clues.listed.iter().filter(|file| {
            file.extension().is_some_and(|own| own == "rs")
                && !clues.recipe.source.files.contains(file)
        }) {
            inputs.of_build.insert(match file.parent().filter(|_| file.ends_with("mod.rs")) {
                Some(folder) => folder.with_extension("rs"),
                None => file.with_extension("").join("mod.rs"),
            });
        }
        if clues.listed.is_empty() || clues.has_failed {
            modules::guess(&clues.recipe.source.files, inputs);
        }
    }

    fn names_for_solution(&self, _: &LinkRequest, grader: &[u8]) -> Vec<String> {
        String::from_utf8_lossy(grader)
            .lines()
            .flat_map(modules::declared_in)
            .map(String::from)
            .collect()
    }

    fn edition(&self, root: &Root, language: &Language) -> Result<Option<String>> {
        let mut words = language.compile.iter().flat_map(|word| word.split('='));
        let stated = words.find(|word| *word == "--edition").and_then(|_| words.next());
        Ok(stated.map(String::from).or(crates::declared_edition(root)?))
    }

    fn describe(&self, setup: &JudgeSetup) -> Option<String> {
        setup.edition.as_ref().map(|year| format!("edition {year}"))
    }

    fn report_readers(&self) -> Vec<ReportReader> {
        vec![("panicked at ", |rest| rest.lines().nth(1).map(panic_in_words))]
    }

    fn backtrace_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("RUST_BACKTRACE", "1")]
    }

    fn tidy_stderr(&self, stderr: Vec<u8>) -> Vec<u8> {
        let lines = stderr.split_inclusive(|&byte| byte == b'\n');
        lines
            .filter(|line| !line.starts_with(b"note: run with `RUST_BACKTRACE"))
            .flatten()
            .copied()
            .collect()
    }
}

/// A table of the user's may hand `.rs` files to a tool that takes none of rustc's flags.
fn is_rustc(word: impl AsRef<Path>) -> bool {
    word.as_ref().file_stem().is_some_and(|stem| stem == "rustc")
}

fn panic_in_words(message: &str) -> String {
    let operation = match message
        .strip_prefix("attempt to ")
        .and_then(|rest| rest.strip_suffix(" with overflow"))
    {
        Some("add") => "addition",
        Some("subtract") => "subtraction",
        Some("multiply") => "multiplication",
        Some("divide") => "division",
        Some("negate") => "negation",
        Some("shift left" | "shift right") => "shift",
        _ => return message.to_owned(),
    };
    format!("{operation} overflows")
}
