//! C and C++.

mod headers;
pub mod precompile;
mod stand_in;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Compile, Family, Libraries, LinkRequest, ReportReader};
use crate::compile::inputs::{Clues, Inputs};
use crate::compile::{Builder, Recipe, Toolchain};
use crate::message::path_text;
use crate::process::Run;
use crate::shortcut::{self, Way};
use crate::source::Source;

pub struct C;

impl Family for C {
    fn local_flags(&self) -> &'static [&'static str] {
        &["-D", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"]
    }

    fn link(&self, request: &LinkRequest, compile: &mut Vec<String>) -> Result<Option<Libraries>> {
        if !compile.is_empty() && is_clang(&*request.builder.toolchain(request.language)?) {
            compile.push(stand_in::search_flag(&request.builder.root)?);
        }
        Ok(None)
    }

    fn for_linker(&self, compiler: &str, flag: String) -> Option<String> {
        ["gcc", "g++", "clang"].iter().any(|name| compiler.contains(name)).then_some(flag)
    }

    fn compile(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<Run> {
        let header = builder.headers.search_flag(builder, recipe);
        let build = |way| match way {
            Way::Quick => compile(folder, header.as_slice()),
            Way::Plain => compile(folder, &[]),
        };
        let is_trusted = |run: &Result<Run>| !run.as_ref().is_ok_and(precompile::is_to_blame);
        shortcut::attempt(Way::quick_if(header.is_some()), build, is_trusted)
    }

    fn find_inputs(&self, clues: &Clues, _: &BTreeSet<PathBuf>, inputs: &mut Inputs) {
        headers::find(
            &clues.builder.root,
            &clues.recipe.source.files,
            &clues.command,
            clues.listed,
            inputs,
        );
        inputs.of_build.extend(precompile::inputs_of_header(&clues.builder.root, clues.recipe));
    }

    fn judge_environment(&self) -> &'static [(&'static str, &'static str)] {
        &[("CPATH", ""), ("C_INCLUDE_PATH", ""), ("CPLUS_INCLUDE_PATH", "")]
    }

    fn advice(&self, source: &Source, complaint: &str) -> Option<String> {
        let is_missing = ["testlib.h: No such file", "'testlib.h' file not found"]
            .iter()
            .any(|sign| complaint.contains(sign));
        is_missing.then(|| {
            format!(
                "download it from https://github.com/MikeMirzayanov/testlib, and save it as {}",
                path_text(source.folder().join("testlib.h"))
            )
        })
    }

    /// An abort is also reported by the address sanitizer, so that comes last.
    fn report_readers(&self) -> Vec<ReportReader> {
        vec![
            ("runtime error: ", |rest| rest.lines().next().map(String::from)),
            ("\nError: ", |rest| {
                rest.split("\n\n").next().map(|text| text.trim_end_matches('.').to_owned())
            }),
            (": Assertion ", |rest| {
                rest.lines().next().map(|text| format!("assertion {}", text.trim_end_matches('.')))
            }),
            ("terminate called after throwing an instance of ", |rest| {
                rest.lines().next().map(|kind| format!("uncaught {kind}"))
            }),
            ("ERROR: AddressSanitizer: ", |rest| {
                rest.split([' ', ':', '\n']).next().map(memory_error)
            }),
        ]
    }
}

fn is_clang(toolchain: &Toolchain) -> bool {
    toolchain.version.contains("clang version")
}

fn memory_error(kind: &str) -> String {
    match kind {
        "SEGV" => "invalid memory access".into(),
        "FPE" => "division by zero".into(),
        "ABRT" => "abort".into(),
        _ => kind.replace('-', " "),
    }
}
