//! Runs the compiler on a recipe, and tells a compile error from a fault of the machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::inputs::mentions::Mentions;
use super::source_map::SourceMap;
use super::tool::Tool;
use super::{Builder, Recipe, family};
use crate::message::{Diagnostic, fault, path_text, text_of};
use crate::process::{Exit, Run};
use crate::settings::Language;
use crate::shortcut::Way;

/// What the compiler made of a source. Its words name the user's files, not their copies.
pub enum Compiled {
    Accepted { warnings: String, way: Way },
    Rejected { complaint: String },
}

/// Compiles into `folder`, which is absolute. `Err` means that the compiler could not do its job.
pub fn run(builder: &Builder, recipe: &Recipe, folder: &Path) -> Result<Compiled> {
    recipe.copy_sources(folder)?;
    let language = &recipe.source.language;
    let root = builder.root.absolute();
    let command = recipe.compile_command(root, folder);
    let Some(compiler) = command.first() else {
        return Ok(Compiled::Accepted { warnings: String::new(), way: Way::Plain });
    };

    let compile = |output: &Path, argv| run_once(builder, recipe, output, argv);
    let (run, way) = family::of(language).short_cuts.compile(builder, recipe, folder, &compile)?;
    let text = with_original_names(&run.stderr, recipe, root, folder);
    if run.succeeded() {
        return Ok(Compiled::Accepted { warnings: text, way });
    }

    builder.cache.check_storage(&run.stderr, folder)?;
    let has_exited_by_itself = run.stopped.is_none() && matches!(run.exit, Exit::Code(_));
    if !has_exited_by_itself {
        let cause = format!("the compiler {} {}", path_text(compiler), run.ending());
        let name = &language.name;
        let help = format!("if it needs longer, set `compile_time_limit` in [languages.{name}]");
        return Err(fault(cause, help));
    }
    if let Some(flag) = unknown_standard(language, &text) {
        let cause = format!("the compiler {} does not know `{flag}`", path_text(compiler));
        let name = &language.name;
        let help = format!(
            "install a newer one, or choose an older standard with `compile` in [languages.{name}]"
        );
        return Err(Diagnostic::new(cause).details(&text).help(help).into());
    }
    if let Some(flaw) = flaw_in_name(&recipe.source.path, &text) {
        let cause = format!("it does not compile, which may be because its name {flaw}");
        let error = Diagnostic::new(cause).at(&recipe.source.path).details(&text);
        return Err(error.help("rename it").into());
    }
    Ok(Compiled::Rejected { complaint: text })
}

/// Runs a command for the recipe, whose output goes into the folder `output`.
fn run_once(builder: &Builder, recipe: &Recipe, output: &Path, argv: Vec<OsString>) -> Result<Run> {
    let readable = || readable_in_sandbox(builder, recipe);
    let tool = Tool {
        time_limit: recipe.time_limit,
        readable: Some(&readable),
        writable: Some(output),
        // A report in JSON is for the Rust bundler, which must not miss a warning.
        needs_whole_stderr: recipe.compile.iter().any(|word| word == "--error-format=json"),
        ..Tool::new(&recipe.source.language, argv)
    };
    tool.run(builder)
}

/// What a confined compiler may read: the source, what its command names, and its libraries.
pub(super) fn readable_in_sandbox(builder: &Builder, recipe: &Recipe) -> Vec<PathBuf> {
    let source = recipe.source;
    let mentions =
        Mentions::in_command(&builder.root, &recipe.compile, &recipe.toolchain, source.folder());
    let named = mentions.files.iter().chain(&mentions.folders);
    let mut readable = builder.sandbox.for_compiling(source, named);
    readable.extend(recipe.beside_grader.iter().filter_map(|file| file.canonicalize().ok()));
    if let Some(libraries) = &recipe.libraries {
        readable.push(libraries.folder.clone());
    }
    readable
}

/// A compiler's words, with the names of the user's files in place of the copies in `folder`.
fn with_original_names(stderr: &[u8], recipe: &Recipe, root: &Path, folder: &Path) -> String {
    let mut copies = recipe.copies(folder);
    // Some compilers shorten a path to one from the folder that they run in.
    copies.extend(recipe.copies(folder.strip_prefix(root).unwrap_or(folder)));
    text_of(SourceMap::new(copies).restore_names(stderr))
}

/// Returns the flag that chooses a version of C or C++, if GCC or Clang complains of that flag. An
/// online judge's flags do not count, since a submission is then checked without them.
fn unknown_standard<'a>(language: &'a Language, complaint: &str) -> Option<&'a String> {
    const SIGNS: [&str; 2] = ["error: unrecognized command", "error: invalid value"];
    // Such a complaint comes before any source is read, so no quoted source can look like one.
    let first_line = complaint.lines().next()?;
    if !SIGNS.iter().any(|sign| first_line.contains(sign)) {
        return None;
    }
    let mut flags = language.compile.iter().chain(&language.extra_flags);
    flags.find(|word| word.starts_with("-std=") && first_line.contains(word.as_str()))
}

/// Says what is wrong with a source's name, if that may be what the compiler complains of.
fn flaw_in_name(source: &Path, complaint: &str) -> Option<&'static str> {
    let Some(name) = source.to_str() else {
        return Some("is not valid UTF-8");
    };
    let was_garbled = complaint.contains('?') && complaint.contains(": Invalid argument");
    if !name.is_ascii() && was_garbled {
        return Some("has letters that the compiler cannot read");
    }
    None
}
