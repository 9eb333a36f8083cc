//! Rust. A solution is compiled by `rustc` alone, and Cargo only builds the crates that it uses.

pub mod cargo;
pub mod crates;
pub mod graph;
mod incremental;
mod manifest;
mod modules;
mod package_inputs;
mod rustup;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::{
    Compile, Editions, Family, GraderImport, InputFinder, Layout, Libraries, Linker, Module,
    ReportReader, ShortCuts, SourceRequest, generic,
};
use crate::cache::Tracked;
use crate::compile::grader;
use crate::compile::inputs::{BuildFacts, Inputs};
use crate::compile::once::{Once, OnceEach};
use crate::compile::{Builder, JudgeSetup, Recipe, Sampler};
use crate::files::Root;
use crate::process::Run;
use crate::settings::Language;
use crate::shortcut::{self, Way};
use crates::Crates;
use incremental::IncrementalCount;
use manifest::Manifest;

pub(super) const FAMILY: Family = Family {
    local_flags: &["--cfg", "--edition"],
    library_flags: &["--edition"],
    usual_judge_flags: &["--cfg", "ONLINE_JUDGE"],
    sampler: Some(Sampler::Tracer),
    line_table_flags: &["-C", "debuginfo=limited", "-C", "strip=none"],
    backtrace_environment: &[("RUST_BACKTRACE", "1")],
    stderr_boilerplate: Some("note: run with `RUST_BACKTRACE"),
    report_readers: &[REPORT_READERS],
    linker: &Rust,
    layout: &Rust,
    inputs: &Rust,
    short_cuts: &Rust,
    editions: &Rust,
    ..generic::FAMILY
};

pub(super) const REPORT_READERS: &[ReportReader] = &[("panicked at ", panic_in_words)];

/// What one request's Rust builds share.
#[derive(Default)]
pub(super) struct State {
    manifest: Once<Manifest>,
    /// The manifest's file as it was before it was read, so that `watch` sees any later edit.
    manifest_file: OnceLock<Arc<[Tracked]>>,
    /// The crates that have been built, by the folder that they were built in.
    crates: OnceEach<PathBuf, Crates>,
    incremental_count: IncrementalCount,
}

struct Rust;

impl Linker for Rust {
    fn link(
        &self,
        request: &SourceRequest,
        compile: &mut Vec<String>,
    ) -> Result<Option<Libraries>> {
        if request.language.name != "rust" && !compile.iter().any(is_rustc) {
            return Ok(None);
        }
        crates::link(request, compile)
    }

    fn pass_to_linker(&self, compiler: &str, flag: String) -> Option<String> {
        is_rustc(compiler).then(|| format!("-Clink-arg={flag}"))
    }
}

impl Layout for Rust {
    fn declared_names(&self, _: &[u8]) -> Vec<String> {
        Vec::new()
    }

    /// Only the modules of the crate's root are looked for in the grader's own folder.
    fn grader_imports(&self, request: &SourceRequest, file: &Module) -> Vec<GraderImport> {
        if !grader::is_main(&file.name, request.language) {
            return Vec::new();
        }
        modules::grader_imports(&String::from_utf8_lossy(&file.content))
    }
}

impl InputFinder for Rust {
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        let sources = &facts.recipe.source.files;
        for file in facts.listed {
            let is_code = file.extension().is_some_and(|extension| extension == "rs");
            if is_code && !sources.contains(file) {
                inputs.of_build.insert(other_place_of_module(file));
            }
        }
        if facts.listed.is_empty() || facts.attempt.has_failed {
            modules::guess(sources, inputs);
        }
    }
}

impl ShortCuts for Rust {
    fn changes_code(&self) -> bool {
        true
    }

    /// Builds incrementally where that may be done, and again from scratch if that goes wrong.
    fn compile(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<(Run, Way)> {
        let build = |way| -> Result<_> {
            let run = match way {
                Way::Quick => incremental::build(builder, recipe, folder, compile)?,
                Way::Plain => {
                    Some(compile(folder, recipe.compile_command(builder.root.absolute(), folder))?)
                }
            };
            Ok(run.map(|run| (run, way)))
        };
        let first = Way::quick_if(may_be_incremental(recipe));
        let built = shortcut::attempt(first, build, |built| !matches!(built, Ok(None)))?;
        Ok(built.expect("the plain way always gives a run"))
    }

    fn files_behind_version(&self, root: &Root, tool: &Path) -> Option<Vec<PathBuf>> {
        if !is_rustc(tool) {
            return None;
        }
        rustup::deciding_files(root, tool)
    }
}

impl Editions for Rust {
    /// An `--edition` in the compile command goes before the manifest's.
    fn edition(&self, root: &Root, language: &Language) -> Result<Option<String>> {
        let manifest = Manifest::read(root)?;
        let words =
            language.compile.iter().chain(&language.extra_flags).flat_map(|word| word.split('='));
        let stated = words.skip_while(|word| *word != "--edition").nth(1);
        Ok(stated.or(manifest.edition()).map(String::from))
    }

    fn describe(&self, setup: &JudgeSetup) -> Option<String> {
        setup.edition.as_ref().map(|year| format!("edition {year}"))
    }
}

fn may_be_incremental(recipe: &Recipe) -> bool {
    recipe.follows_each_edit()
        && !recipe.is_copied()
        && recipe.compile.first().is_some_and(is_rustc)
        && !recipe.compile.iter().any(|word| word.contains("incremental"))
}

/// A table of the user's may hand `.rs` files to another tool, which takes none of rustc's flags.
fn is_rustc(word: impl AsRef<Path>) -> bool {
    word.as_ref().file_stem().is_some_and(|stem| stem == "rustc")
}

/// A module may be `NAME.rs` or `NAME/mod.rs`. Given one, this returns the other, which is an input
/// because both together are an error.
fn other_place_of_module(file: &Path) -> PathBuf {
    match file.parent() {
        Some(folder) if file.ends_with("mod.rs") => folder.with_extension("rs"),
        _ => file.with_extension("").join("mod.rs"),
    }
}

/// A panic's message is on the line after its place. That of an overflow is shortened.
fn panic_in_words(report: &str) -> Option<String> {
    let message = report.lines().nth(1)?;
    let attempted = message.strip_prefix("attempt to ");
    let operation = match attempted.and_then(|rest| rest.strip_suffix(" with overflow")) {
        Some("add") => "addition",
        Some("subtract") => "subtraction",
        Some("multiply") => "multiplication",
        Some("divide") => "division",
        Some("negate") => "negation",
        Some("shift left" | "shift right") => "shift",
        _ => return Some(message.to_owned()),
    };
    Some(format!("{operation} overflows"))
}
