//! Runs only the preprocessor on a source, with the command that would build it.

use std::io::{Read, Seek};

use anyhow::Result;

use crate::compile::compiler::readable_in_sandbox;
use crate::compile::tool::Tool;
use crate::compile::{BuildSpec, Builder, Recipe};
use crate::message::{At, fault_at, text_of};
use crate::source::Source;
use crate::units::Bytes;

/// These flags stop the compiler after preprocessing, have it print each `#include` that it obeys,
/// and silence its warnings.
const FLAGS: [&str; 4] = ["-E", "-dI", "-w", "-Wno-builtin-macro-redefined"];
/// The macros that tell the time. They get a fixed value, so that two runs give the same output.
const CLOCK_MACROS: [&str; 3] = ["__DATE__", "__TIME__", "__TIMESTAMP__"];
/// The most output that is read. The whole of C++'s standard library gives about 5 MiB.
const LARGEST_OUTPUT: Bytes = Bytes::mib(128);

/// What the preprocessor made of a source.
pub enum Preprocessed {
    /// The output, which has line markers and the `#include` lines that were obeyed.
    Output(Vec<u8>),
    /// The text is the compiler's complaint.
    Rejected(String),
}

/// Preprocesses `source` as a build for `spec` would. Nothing is cached.
pub fn run(builder: &Builder, source: &Source, spec: &BuildSpec) -> Result<Preprocessed> {
    let mut recipe = Recipe::new(builder, source, spec)?;
    // A command with several sources may not name a file for `-E`, so the output goes to stdout.
    if let Some(at) = recipe.compile.windows(2).position(|words| words[0] == "-o") {
        recipe.compile.drain(at..at + 2);
    }
    recipe.compile.extend(FLAGS.map(String::from));
    recipe.compile.extend(CLOCK_MACROS.map(|name| format!("-D{name}=\"\"")));

    let scratch = builder.cache.scratch()?;
    let folder = scratch.empty_folder("preprocessed")?;
    recipe.copy_sources(&folder)?;
    let mut stdout = tempfile::tempfile_in(&folder).at(&folder)?;
    let readable = || readable_in_sandbox(builder, &recipe);
    let tool = Tool {
        stdout: Some(&stdout),
        readable: Some(&readable),
        writable: Some(&folder),
        ..Tool::new(&source.language, recipe.compile_command(builder.root.absolute(), &folder))
    };
    let run = tool.run(builder)?;
    if run.stopped.is_some() {
        return Ok(Preprocessed::Rejected(format!("the compiler {}", run.ending())));
    }
    if !run.succeeded() {
        builder.cache.check_storage(&run.stderr, &folder)?;
        return Ok(Preprocessed::Rejected(text_of(&run.stderr)));
    }

    let mut output = Vec::new();
    stdout.rewind().at(&folder)?;
    stdout.take(LARGEST_OUTPUT.0 + 1).read_to_end(&mut output).at(&folder)?;
    if output.len() as u64 > LARGEST_OUTPUT.0 {
        let cause = format!("the preprocessor makes more than {LARGEST_OUTPUT} of it");
        return Err(fault_at(&source.path, cause, "include less, or expand fewer macros"));
    }
    Ok(Preprocessed::Output(output))
}
