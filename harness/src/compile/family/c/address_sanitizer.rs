//! Does without the address sanitizer where it keeps every program from starting.
//!
//! On macOS 26.4 and later, the sanitizer of an older Clang spins for ever before `main`. Which pairs
//! of versions do that is not documented, so an empty program is tried, once for each pair.

use std::ffi::OsString;
use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::cache::{self, Digest};
use crate::compile::Toolchain;
use crate::compile::family::SourceRequest;
use crate::compile::tool::Tool;
use crate::message::At;
use crate::process::Stop;
use crate::sys::Stamp;

/// A file that every update of macOS rewrites.
const SYSTEM_VERSION_FILE: &str = "/System/Library/CoreServices/SystemVersion.plist";
/// An empty program that has not ended after this long never will.
const LONGEST_START: Duration = Duration::from_secs(1);

/// Adds the flag that turns the sanitizer off, if `compile` turns it on and it does not work.
pub fn turn_off_if_broken(
    request: &SourceRequest,
    toolchain: &Toolchain,
    compile: &mut Vec<String>,
) -> Result<()> {
    let turns_it_on = |word: &String| word.starts_with("-fsanitize=") && word.contains("address");
    if !toolchain.version.contains("apple-darwin") || !compile.iter().any(turns_it_on) {
        return Ok(());
    }
    let Some(compiler) = toolchain.path_of(&compile[0]) else { return Ok(()) };

    let builder = request.builder;
    let versions = Digest::of(&(toolchain.identity, Stamp::of(SYSTEM_VERSION_FILE).ok()));
    let record = builder.root.cache().join(format!("sanitizer-{versions}"));
    let is_broken = match cache::load::<bool>(&record) {
        Some(is_broken) => is_broken,
        None => {
            let is_broken = empty_program_hangs(request, compiler)?;
            let _ = cache::save(&record, &is_broken);
            is_broken
        }
    };
    if is_broken {
        compile.push("-fno-sanitize=address".into());
    }
    Ok(())
}

fn empty_program_hangs(request: &SourceRequest, compiler: OsString) -> Result<bool> {
    let scratch = request.builder.cache.scratch()?;
    let folder = scratch.empty_folder("probe")?;
    let source = folder.join("empty.c");
    let program = folder.join("empty");
    fs::write(&source, "int main(void) { return 0; }\n").at(&source)?;

    let tool = |argv| Tool { writable: Some(&folder), ..Tool::new(request.language, argv) };
    let flag = "-fsanitize=address".into();
    let command = vec![compiler, flag, source.into(), "-o".into(), program.clone().into()];
    // If this fails, so does the real build, which then says why.
    if !tool(command).run(request.builder)?.succeeded() {
        return Ok(false);
    }
    let run =
        Tool { time_limit: LONGEST_START, ..tool(vec![program.into()]) }.run(request.builder)?;
    // On a busy machine, a program that keeps yielding its core is stopped as a starved one.
    Ok(matches!(run.stopped, Some(Stop::Cpu | Stop::Wall | Stop::Starved)))
}
