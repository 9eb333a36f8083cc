//! Precompiles `bits/stdc++.h`, which is most of the cost of building a C++ solution.
//!
//! A detached process makes the header at low priority, when a contest starts or after a build that
//! went without. Later builds with the same compiler and flags find it.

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
use crate::compile::recipe::Recipe;
use crate::compile::{Builder, Toolchain, depfile, paths, usable_from};
use crate::files::{Root, SandboxPolicy, entries};
use crate::process::{self, Cancel, Engine, Job, Limits, Run, Streams};
use crate::settings::Language;
use crate::sys::Stamp;

const COMMAND: &str = "__precompile";
const FOLDER: &str = ".judge/headers";
/// Each is over 100 MB.
const KEPT: usize = 3;
const LONGEST_BUILD: Duration = Duration::from_secs(120);

/// The arguments for each [`COMMAND`] that is to be started.
#[derive(Default)]
pub struct Wanted(Mutex<HashSet<Vec<OsString>>>);

/// Its paths are absolute, so that it means the same to a process in any folder.
#[derive(Serialize, Deserialize)]
struct Record {
    read: Tracked,
    made: Tracked,
}

impl Wanted {
    /// The flag that makes the compiler use the header, if it is ready. Otherwise it is ordered.
    pub fn search_flag(&self, builder: &Builder, recipe: &Recipe) -> Option<OsString> {
        let header = recipe.source.language.precompile.as_deref()?;
        let source = String::from_utf8_lossy(&recipe.contents[0]);
        (recipe.follows_each_edit() && starts_by_including(&source, header)).then_some(())?;
        let folder =
            self.order(builder, &recipe.source.language, &recipe.compile, &recipe.toolchain)?;
        Some(format!("-I{}", paths::from_root(&builder.root, &folder).display()).into())
    }

    /// Returns the header's folder instead, if it is ready.
    pub fn order(
        &self,
        builder: &Builder,
        language: &Language,
        compile: &[String],
        toolchain: &Toolchain,
    ) -> Option<PathBuf> {
        let (header, folder) =
            (language.precompile.as_deref()?, folder_for(&builder.root, compile, toolchain));
        // Clang looks for a precompiled header only where it is told to include one.
        if super::is_clang(toolchain) {
            return None;
        }
        if cache::load::<Record>(&folder.join("record"))
            .is_some_and(|record| record.read.recheck().and(record.made.recheck()).is_some())
        {
            return Some(folder);
        }
        let folder = paths::from_root(&builder.root, &folder);
        let (wrapper, output) = (folder.join(header), folder.join(format!("{header}.gch")));
        let mut command = vec![
            COMMAND.into(),
            builder.root.absolute().into(),
            folder.into(),
            header.into(),
            toolchain.path_of(compile.first()?)?,
        ];
        for word in &compile[1..] {
            match word.as_str() {
                "{source}" | "{sources}" => command.extend(
                    ["-c", "-x", "c++-header"]
                        .map(OsString::from)
                        .into_iter()
                        .chain([wrapper.clone().into()]),
                ),
                word => command.push(fill(
                    word,
                    &[(
                        "{program}",
                        usable_from(
                            builder.root.absolute(),
                            &builder.root.absolute().join(&output),
                        )
                        .as_ref(),
                    )],
                )),
            }
        }
        self.0.lock().expect("no thread panics").insert(command);
        None
    }

    pub fn start_building(&self) {
        for command in self.0.lock().expect("no thread panics").drain() {
            let _ = process::detach(&command);
        }
    }
}

/// A compiler lists nothing of what went into a precompiled header.
pub fn inputs_of_header(root: &Root, recipe: &Recipe) -> Vec<PathBuf> {
    let record = recipe.source.language.precompile.as_ref().and_then(|_| {
        cache::load::<Record>(&folder_for(root, &recipe.compile, &recipe.toolchain).join("record"))
    });
    let respell = |path: &Path| root.join(path.strip_prefix(root.absolute()).unwrap_or(path));
    record.iter().flat_map(|record| record.read.paths().map(respell)).collect()
}

fn folder_for(root: &Root, compile: &[String], toolchain: &Toolchain) -> PathBuf {
    root.join(FOLDER)
        .join(Digest::of(&(compile, toolchain.identity, root.absolute().as_os_str())).to_string())
}

/// Whether a build that used the header should be tried again without it.
pub fn is_to_blame(run: &Run) -> bool {
    let text = String::from_utf8_lossy(&run.stderr);
    !run.succeeded()
        && ["PCH", ".gch", "precompiled", "internal compiler error"]
            .iter()
            .any(|word| text.contains(word))
}

/// A `#pragma` or `#define` before the include could change what the header means.
fn starts_by_including(source: &str, header: &str) -> bool {
    let first = source
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with('#'))
        .unwrap_or_default()
        .replace(' ', "");
    first
        .strip_prefix("#include")
        .and_then(|rest| rest.get(1..))
        .is_some_and(|rest| rest.starts_with(header))
}

/// The detached process's `main`. Returns `None` at once in any other.
pub fn serve_if_asked() -> Option<ExitCode> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, command, root, folder, header, argv @ ..] = &args[..] else { return None };
    let (folder, header) = (Path::new(folder), header.to_str()?);
    let is_asked =
        command == COMMAND && folder.parent() == Some(Path::new(FOLDER)) && !argv.is_empty();
    is_asked.then(|| {
        build(root.as_ref(), folder, header, argv.to_vec())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    })
}

fn build(root: &Path, folder: &Path, header: &str, mut argv: Vec<OsString>) -> Result<()> {
    let root = &Root::at(root, SandboxPolicy::default())?.enter()?;
    // If the cache has been cleaned meanwhile, it stays so.
    let _ = fs::create_dir(FOLDER);
    let turn = File::create(Path::new(FOLDER).join("lock"))?;
    turn.try_lock()?;
    let mut others: Vec<PathBuf> =
        entries(FOLDER).into_iter().filter(|path| path.is_dir()).collect();
    others.sort_by_key(|other| other.metadata().and_then(|metadata| metadata.modified()).ok());
    for old in others.iter().rev().skip(KEPT - 1) {
        fs::remove_dir_all(old)?;
    }

    // Where the compiler cannot use the precompiled form, this leads it on to the real header.
    let wrapper = folder.join(header);
    fs::create_dir_all(wrapper.parent().unwrap_or(folder))?;
    fs::write(&wrapper, format!("#include_next <{header}>\n"))?;
    let (started, list) = (Stamp::of(&wrapper)?, folder.join(DEPFILE));
    let command = Mentions::in_words_at(
        root,
        argv.iter().skip(1).map(|word| word.to_string_lossy().into_owned()),
    );
    argv.extend(["-MD".into(), "-MF".into(), list.clone().into()]);
    let job = Job {
        argv,
        folder: root.absolute().into(),
        env: Vec::new(),
        access: None,
        stderr_file: None,
        limits: Limits::for_compiler(LONGEST_BUILD),
    };
    ensure!(
        Engine::new(None).executor(Cancel::default()).run(job, Streams::default())?.succeeded(),
        "the compiler failed"
    );
    // Until its stamp has settled, every check of the header would have to read all of it.
    std::thread::sleep(Duration::from_millis(100));
    let mut inputs = Inputs::default();
    let listed = depfile::read(root, &list).context("the compiler listed nothing")?.files;
    inputs.of_build.extend(command.files.iter().cloned());
    headers::find(root, &[], &command, &listed, &mut inputs);
    inputs.of_build.retain(|path| !path.starts_with(FOLDER) && *path != wrapper);
    let absolute = |path: PathBuf| root.absolute().join(path);
    let read = Tracked::take_as_of(inputs.of_build.into_iter().map(absolute), &started);
    let made = Tracked::take([folder.join(format!("{header}.gch")), wrapper].map(absolute));
    Ok(cache::save(&folder.join("record"), &Record { read, made })?)
}
