//! Precompiles `bits/stdc++.h`, which is most of the cost of building a C++ solution.
//!
//! A detached process makes the header at low priority, when a contest starts or after a build that
//! went without. Later builds with the same compiler and flags find it. That process is this
//! binary, started as:
//!
//! ```text
//! judge __precompile ROOT FOLDER HEADER COMPILER FLAGS...
//! ```

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::headers;
use crate::cache::{self, Digest, Tracked};
use crate::compile::command::{DEPFILE, fill};
use crate::compile::inputs::Inputs;
use crate::compile::inputs::mentions::Mentions;
use crate::compile::{Builder, Recipe, Toolchain, depfile, usable_from};
use crate::files::{Root, SandboxPolicy, entries};
use crate::process::{self, Cancel, Engine, Job, Limits, Run, Streams};
use crate::settings::Language;
use crate::sys::Stamp;

/// The first argument of the detached process.
const COMMAND: &str = "__precompile";
/// This folder of the workspace has one folder for each precompiled header.
const FOLDER: &str = ".judge/headers";
/// The name of the [`Record`] in a header's folder.
const RECORD: &str = "record";
/// How many precompiled headers are kept. Each takes over 100 MB.
const KEPT: usize = 3;
const LONGEST_BUILD: Duration = Duration::from_secs(120);
/// How long it takes for a new file's stamp to be trusted.
const SETTLING_TIME: Duration = Duration::from_millis(100);

/// The headers that a request's builds went without.
///
/// Dropping this starts a detached process for each, unless the request was cancelled. They wait
/// until then so that they disturb none of the request's times.
pub struct PendingHeaders {
    /// The arguments of each process.
    commands: Mutex<HashSet<Vec<OsString>>>,
    cancel: Cancel,
}

impl PendingHeaders {
    pub fn new(cancel: &Cancel) -> Self {
        Self { commands: Mutex::default(), cancel: cancel.clone() }
    }

    fn add(&self, command: Vec<OsString>) {
        self.commands.lock().expect("no thread panics").insert(command);
    }
}

impl Drop for PendingHeaders {
    fn drop(&mut self) {
        if self.cancel.is_set() {
            return;
        }
        for command in self.commands.lock().expect("no thread panics").drain() {
            let _ = process::detach(&command);
        }
    }
}

/// What a precompiled header was made from, and its own files. The paths are absolute, so that they
/// mean the same to a process in any folder.
#[derive(Serialize, Deserialize)]
struct Record {
    read: Tracked,
    made: Tracked,
}

/// The flag that makes a build use the precompiled header. A header that would help but is not
/// ready is ordered for next time.
pub fn search_flag(builder: &Builder, recipe: &Recipe) -> Option<OsString> {
    let language = &recipe.source.language;
    let header = language.precompile.as_deref()?;
    let source = String::from_utf8_lossy(&recipe.contents[0]);
    if !recipe.follows_each_edit() || !starts_by_including(&source, header) {
        return None;
    }
    let folder = find_or_order(builder, header, &recipe.compile, &recipe.toolchain)?;
    Some(format!("-I{}", folder.display()).into())
}

/// Orders the header that a language's ordinary local builds will want, unless it is ready.
pub fn order_for_local_builds(builder: &Builder, language: &Language) {
    if let Some(header) = &language.precompile
        && let Ok(toolchain) = builder.toolchain(language)
    {
        let compile = language.local_command();
        find_or_order(builder, header, &compile, &toolchain);
    }
}

/// Returns the header's folder, as a path from the root, if the header is ready. If it is not, it
/// joins the [`PendingHeaders`].
fn find_or_order(
    builder: &Builder,
    header: &str,
    compile: &[String],
    toolchain: &Toolchain,
) -> Option<PathBuf> {
    // Clang looks for a precompiled header only where it is told to include one.
    if super::is_clang(toolchain) {
        return None;
    }
    let root = &builder.root;
    let folder = folder_for(root, compile, toolchain);
    if let Some(record) = load_record(root, &folder)
        && record.read.recheck().is_some()
        && record.made.recheck().is_some()
    {
        return Some(folder);
    }

    let (compiler, flags) = compile.split_first()?;
    let output = root.absolute().join(&folder).join(format!("{header}.gch"));
    let output = usable_from(root.absolute(), &output);
    let mut command = vec![
        COMMAND.into(),
        root.absolute().into(),
        folder.clone().into(),
        header.into(),
        toolchain.path_of(compiler)?,
    ];
    for word in flags {
        if word == "{source}" || word == "{sources}" {
            command.extend(["-c", "-x", "c++-header"].map(OsString::from));
            command.push(folder.join(header).into());
        } else {
            command.push(fill(word, &[("{program}", output.as_ref())]));
        }
    }
    builder.families.headers.add(command);
    None
}

/// What went into the precompiled header that a recipe may have used. A compiler lists none of it.
pub fn inputs_of_header(root: &Root, recipe: &Recipe) -> Vec<PathBuf> {
    if recipe.source.language.precompile.is_none() {
        return Vec::new();
    }
    let folder = folder_for(root, &recipe.compile, &recipe.toolchain);
    let Some(record) = load_record(root, &folder) else { return Vec::new() };
    let respell = |path: &Path| root.join(path.strip_prefix(root.absolute()).unwrap_or(path));
    record.read.paths().map(respell).collect()
}

/// The folder of the header for this command and compiler, as a path from the root.
fn folder_for(root: &Root, compile: &[String], toolchain: &Toolchain) -> PathBuf {
    let key = Digest::of(&(compile, toolchain.identity, root.absolute().as_os_str()));
    Path::new(FOLDER).join(key.to_string())
}

fn load_record(root: &Root, folder: &Path) -> Option<Record> {
    cache::load(&root.join(folder).join(RECORD))
}

/// Whether a build that used the header should be tried again without it.
pub fn is_to_blame(run: &Run) -> bool {
    const SIGNS: [&str; 4] = ["PCH", ".gch", "precompiled", "internal compiler error"];
    let text = String::from_utf8_lossy(&run.stderr);
    !run.succeeded() && SIGNS.iter().any(|sign| text.contains(sign))
}

/// Whether a source includes the header before it has anything but comments. A `#pragma` or a
/// `#define` there could change what the header means.
fn starts_by_including(source: &str, header: &str) -> bool {
    let Some(code) = after_comments(source.trim_start_matches('\u{feff}')) else { return false };
    let first_line = code.lines().next().unwrap_or_default().replace([' ', '\t'], "");
    [format!("#include<{header}>"), format!("#include\"{header}\"")]
        .iter()
        .any(|directive| first_line.starts_with(directive))
}

/// The rest of a source after the comments and blanks at its start. Returns `None` if it is hard to
/// tell where those end, because a line is continued.
fn after_comments(source: &str) -> Option<&str> {
    let mut rest = source.trim_start();
    loop {
        let (comment, after) = if let Some(inside) = rest.strip_prefix("//") {
            inside.split_once(['\n', '\r'])?
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.split_once("*/")?
        } else {
            return Some(rest);
        };
        // Only a line that ends in `*\` could close a block comment early.
        let continuation = if rest.starts_with("//") { "\\" } else { "*\\" };
        if comment.lines().any(|line| line.trim_end().ends_with(continuation)) {
            return None;
        }
        rest = after.trim_start();
    }
}

/// The detached process's `main`. In any other process it returns `None` at once.
pub fn serve_if_asked() -> Option<ExitCode> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, command, root, folder, header, argv @ ..] = &args[..] else { return None };
    let folder = Path::new(folder);
    if command != COMMAND || folder.parent() != Some(Path::new(FOLDER)) || argv.is_empty() {
        return None;
    }
    match build(Path::new(root), folder, header.to_str()?, argv.to_vec()) {
        Ok(()) => Some(ExitCode::SUCCESS),
        Err(_) => Some(ExitCode::FAILURE),
    }
}

/// Precompiles `header` into `folder` by running `argv`, and then writes its record.
fn build(root: &Path, folder: &Path, header: &str, mut argv: Vec<OsString>) -> Result<()> {
    let root = Root::at(root, SandboxPolicy::default())?.enter()?;
    let flags = argv.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let command = Mentions::in_words(&root, flags);
    ensure!(!command.is_incomplete, "nothing would show when the header is stale");

    // If the cache has been cleaned meanwhile, it stays so: this makes no missing parent.
    let _ = fs::create_dir(FOLDER);
    let lock = File::create(Path::new(FOLDER).join("lock"))?;
    lock.try_lock()?;
    remove_oldest()?;

    // Where the compiler cannot use the precompiled form, this leads it on to the real header.
    let forwarder = folder.join(header);
    fs::create_dir_all(forwarder.parent().unwrap_or(folder))?;
    fs::write(&forwarder, format!("#include_next <{header}>\n"))?;
    let started = Stamp::of(&forwarder)?;
    let list = folder.join(DEPFILE);
    argv.extend(["-MD".into(), "-MF".into(), list.clone().into()]);
    run_compiler(&root, argv)?;
    // Until its stamp has settled, every check of the header would have to read all of it.
    std::thread::sleep(SETTLING_TIME);

    let listed = depfile::read(&root, &list).context("the compiler listed nothing")?.files;
    let mut inputs = Inputs::default();
    inputs.of_build.extend(command.files.iter().cloned());
    headers::find(&root, &[], &command, &listed, &mut inputs);
    inputs.of_build.retain(|path| !path.starts_with(FOLDER));

    let absolute = |path: PathBuf| root.absolute().join(path);
    let record = Record {
        read: Tracked::take_as_of(inputs.of_build.into_iter().map(absolute), &started),
        made: Tracked::take([folder.join(format!("{header}.gch")), forwarder].map(absolute)),
    };
    Ok(cache::save(&folder.join(RECORD), &record)?)
}

/// Makes room for one more header.
fn remove_oldest() -> Result<()> {
    let mut folders = entries(FOLDER);
    folders.retain(|path| path.is_dir());
    folders.sort_by_key(|folder| folder.metadata().and_then(|metadata| metadata.modified()).ok());
    for old in folders.iter().rev().skip(KEPT - 1) {
        fs::remove_dir_all(old)?;
    }
    Ok(())
}

fn run_compiler(root: &Root, argv: Vec<OsString>) -> Result<()> {
    let job = Job {
        argv,
        folder: root.absolute().into(),
        env: Vec::new(),
        access: None,
        stderr_file: None,
        limits: Limits::for_compiler(LONGEST_BUILD),
    };
    let executor = Engine::new(None).executor(Cancel::default());
    let run = executor.run(job, Streams::default())?;
    ensure!(run.succeeded(), "the compiler failed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_may_come_before_the_header() {
        let table = [
            ("", true),
            ("\u{feff}// A\r\n/* B\n# C \\\n*/ ", true),
            ("\u{feff}#define N 1\n", false),
            ("/* A */ #pragma pack(1)\n", false),
            ("/*\n#include <all.h>\n*/\n#define N 1\n", false),
            ("/* A *\\\n/ int n; /**/", false),
            ("// A \\\n", false),
            ("_Pragma(\"pack(1)\")\n", false),
        ];
        for (top, expected) in table {
            let source = format!("{top}# include <all.h> // All.\n");
            assert_eq!(starts_by_including(&source, "all.h"), expected, "{top}");
        }
    }
}
