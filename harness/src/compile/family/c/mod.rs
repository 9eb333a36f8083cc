//! C and C++, as GCC and Clang compile them.

mod address_sanitizer;
mod debug_mode;
mod headers;
pub mod precompile;
pub mod preprocess;
mod reports;
mod stand_in;

use std::path::Path;

use anyhow::Result;

use super::{Compile, Family, InputFinder, Libraries, Linker, ShortCuts, SourceRequest, generic};
use crate::compile::inputs::{BuildFacts, Inputs};
use crate::compile::{Builder, Recipe, Sampler, Target, Toolchain};
use crate::message::path_text;
use crate::process::Run;
use crate::shortcut::{self, Way};
use crate::source::Source;
use crate::sys::{SYSTEM, System};
use precompile::Precompiler;
pub use reports::REPORT_READERS;

pub const FAMILY: Family = Family {
    local_flags: &["-D", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"],
    library_flags: &headers::SEARCH_FLAGS,
    standard_flags: &["-std=", "--std"],
    usual_judge_flags: &["-DONLINE_JUDGE"],
    has_uninitialised_variables: true,
    sampler: Some(Sampler::Tracer),
    line_table_flags: &["-g1"],
    judge_environment: &[("CPATH", ""), ("C_INCLUDE_PATH", ""), ("CPLUS_INCLUDE_PATH", "")],
    report_readers: &[REPORT_READERS],
    advice: advice_on_testlib,
    linker: &C,
    inputs: &C,
    short_cuts: &C,
    ..generic::FAMILY
};

struct C;

impl Linker for C {
    fn link(
        &self,
        request: &SourceRequest,
        compile: &mut Vec<String>,
    ) -> Result<Option<Libraries>> {
        if compile.is_empty() {
            return Ok(None);
        }
        let toolchain = request.builder.toolchain(request.language)?;
        if is_clang(&toolchain) {
            compile.push(stand_in::search_flag(&request.builder.root)?);
        }
        // On Windows, a testlib validator would demand CRLF, and every input is handed over with LF.
        if SYSTEM == System::Windows && matches!(request.spec.target, Target::Helper) {
            compile.push("-DFOR_LINUX".into());
        }
        address_sanitizer::turn_off_if_broken(request, &toolchain, compile)?;
        Ok(None)
    }

    /// `__FILE__` is the source's path from the root, where the compiler runs. An `#include` looks
    /// for that path beside the source, so it has to be told to look in the root too.
    fn flags_for_own_files(&self, request: &SourceRequest) -> Vec<String> {
        // A source with a prelude is built from a copy, which still needs the headers beside it.
        if !request.source.prelude.is_empty() {
            return vec![format!("-iquote{}", request.source.folder().display())];
        }
        let mut files = request.source.files.iter().zip(request.sources);
        if files.any(|(file, text)| headers::may_include_itself(file, text)) {
            return vec!["-iquote.".into()];
        }
        Vec::new()
    }

    fn pass_to_linker(&self, compiler: &str, flag: String) -> Option<String> {
        let is_known = ["gcc", "g++", "clang"].iter().any(|name| compiler.contains(name));
        is_known.then_some(flag)
    }
}

impl InputFinder for C {
    fn find_inputs(&self, facts: &BuildFacts, inputs: &mut Inputs) {
        let sources = &facts.recipe.source.files;
        headers::find(facts.root(), sources, &facts.compile, facts.listed, inputs);
    }
}

impl ShortCuts for C {
    /// Uses the source's precompiled top, if one is ready.
    fn compile(
        &self,
        builder: &Builder,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<(Run, Way)> {
        if debug_mode::is_used_by(recipe) {
            return Ok((debug_mode::compile(builder, recipe, folder, compile)?, Way::Plain));
        }
        let build_plainly =
            || compile(folder, recipe.compile_command(builder.root.absolute(), folder));
        let Some(precompiler) = Precompiler::for_recipe(builder, recipe) else {
            return Ok((build_plainly()?, Way::Plain));
        };
        let ready = precompiler.longest_ready();
        let build = |way| match (way, &ready) {
            (Way::Quick, Some(ready)) => {
                Ok((precompiler.build(ready, recipe, folder, compile)?, way))
            }
            _ => Ok((build_plainly()?, Way::Plain)),
        };
        let is_trusted = |built: &Result<(Run, Way)>| {
            !built.as_ref().is_ok_and(|(run, _)| precompile::is_to_blame(run))
        };
        let built = shortcut::attempt(Way::quick_if(ready.is_some()), build, is_trusted);
        precompiler.order_next(ready.as_ref(), folder);
        built
    }
}

fn is_clang(toolchain: &Toolchain) -> bool {
    toolchain.version.contains("clang version")
}

/// Says where to get `testlib.h`, if that is what the compiler misses.
fn advice_on_testlib(source: &Source, complaint: &str) -> Option<String> {
    const SIGNS: [&str; 2] = ["testlib.h: No such file", "'testlib.h' file not found"];
    if !SIGNS.iter().any(|sign| complaint.contains(sign)) {
        return None;
    }
    let path = path_text(source.folder().join("testlib.h"));
    Some(format!(
        "download it from https://github.com/MikeMirzayanov/testlib, and save it as {path}"
    ))
}
