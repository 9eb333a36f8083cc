//! The detached process, which precompiles one top or refuses it.
//!
//! A top is refused if it does not compile by itself, if it would mean something else in another file
//! or at another time, or if a probe program comes out differently with it than with its text.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::order::{COMMAND, Order};
use super::state::{MacroChanges, Pragmas};
use super::store::{self, Header, Record, Status, Store};
use crate::cache::Tracked;
use crate::compile::command::{DEPFILE, fill};
use crate::compile::family::c::headers;
use crate::compile::inputs::Inputs;
use crate::compile::inputs::mentions::Mentions;
use crate::compile::{depfile, paths, usable_from};
use crate::files::{Root, read_whole};
use crate::message::lossy_path;
use crate::process::{Cancel, Engine, Job, Limits, Streams};
use crate::sys::Stamp;

/// This program shows the state that the compiler is in after a top.
const PROBE: &str = include_str!("../../../../../assets/probe.cpp");
const STUB_TEXT: &str = "#error the precompiled header cannot be used\n";
/// The process has the lowest priority, so on a busy machine it gets very little of the clock's time.
const LONGEST_STEP: Duration = Duration::from_secs(600);
/// How long it takes for a new file's stamp to be trusted.
const SETTLING_TIME: Duration = Duration::from_millis(100);

/// The detached process's `main`. In any other process it returns `None` at once.
pub fn serve_if_asked() -> Option<ExitCode> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, command, file] = &args[..] else { return None };
    if command != COMMAND {
        return None;
    }
    match Order::take(file.as_ref()).map(|order| serve(&order)) {
        Some(Ok(())) => Some(ExitCode::SUCCESS),
        _ => Some(ExitCode::FAILURE),
    }
}

fn serve(order: &Order) -> Result<()> {
    let root = order.root()?.enter()?;
    let flags = order.command.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mentions = Mentions::in_words(&root, flags);
    ensure!(!mentions.is_incomplete, "nothing would show when the top is stale");

    let store = Store::of(&root);
    let _lock = store.try_lock().context("another top is being made")?;
    ensure!(matches!(store.status(order.key), Status::Missing), "it has just been made");
    let maker = Maker { root: &root, order, folder: store.make_room(order.key)? };
    let top = maker.write(store::TOP, &order.top)?;
    let started = Stamp::of(&top)?;
    let warnings = maker.precompile();
    if warnings.is_err() {
        let _ = fs::remove_file(maker.folder.join(store::PRECOMPILED));
    }
    // Until its stamp has settled, every check of the precompiled form would have to read all of it.
    std::thread::sleep(SETTLING_TIME);

    let listed = depfile::read(&root, &maker.folder.join(DEPFILE)).unwrap_or_default().files;
    let mut inputs = Inputs::default();
    inputs.of_build.extend(mentions.files.iter().cloned());
    headers::find(&root, std::slice::from_ref(&top), &mentions, &listed, &mut inputs);
    inputs.of_build.retain(|path| !root.is_in_cache(path));
    let is_usable = !inputs.is_incomplete && !names_main_file(&root, &listed);

    let made = [store::TOP, store::PRECOMPILED, store::STUB, store::STATE];
    let read = inputs.of_build.into_iter().map(|path| root.absolute().join(path));
    let mut record = Record {
        read: Tracked::take_as_of(read, &started),
        made: Tracked::take(made.map(|name| maker.folder.join(name))),
        header: None,
    };
    if is_usable && let Ok(warnings) = warnings {
        let listed = listed.into_iter().map(OsString::from).collect();
        record.header = Some(Header { listed, top_name: maker.name_of(store::TOP), warnings });
    }
    Ok(store.save(order.key, &record)?)
}

/// Whether one of the user's headers asks for the file that is being compiled, as to include it.
fn names_main_file(root: &Root, listed: &[PathBuf]) -> bool {
    let own_headers = listed.iter().filter(|file| !paths::is_system_or_cache(root, file));
    let mut texts = own_headers.filter_map(|file| read_whole(file).ok());
    texts.any(|text| memchr::memmem::find(&text, b"__BASE_FILE__").is_some())
}

/// Runs the compiler on the files in one top's folder.
struct Maker<'a> {
    root: &'a Root,
    order: &'a Order,
    folder: PathBuf,
}

impl Maker<'_> {
    /// Makes the precompiled form and the files that go with it. Returns the compiler's warnings.
    fn precompile(&self) -> Result<Vec<u8>> {
        let list = self.name_of(DEPFILE);
        let expansion = self.output_for(store::TOP, &["-E", "-P", "-MD", "-MF", &list])?;
        self.check_movable(&expansion)?;
        let pragmas = Pragmas::in_expansion(&String::from_utf8_lossy(&expansion));
        let pragmas = pragmas.context("the effect of a pragma would be lost")?;

        let flags = ["-c", "-MD", "-MF", &list, "-x", "c++-header"];
        let warnings = self.compile(store::TOP, store::PRECOMPILED, &flags)?;
        self.write(store::STUB, STUB_TEXT)?;
        self.write(store::STATE, pragmas.repeated())?;
        if pragmas.changes_code() {
            self.confirm_state(&pragmas.repeated())?;
        }
        Ok(warnings)
    }

    /// Fails if the top's code depends on the name of its file, on its line or on the time.
    fn check_movable(&self, expansion: &[u8]) -> Result<()> {
        // The compiler answers this one itself, so the preprocessor's output does not show it.
        let asks_for_place = memchr::memmem::find(&self.order.top, b"source_location").is_some();
        self.write("moved.cpp", [b"\n", self.order.top.as_slice()].concat())?;
        let moved = self.output_for("moved.cpp", &["-E", "-P", "-Werror=date-time"])?;
        ensure!(moved == expansion && !asks_for_place, "it depends on its place");
        Ok(())
    }

    /// How the macros after the precompiled top differ from those that the preprocessor alone gives.
    fn macro_changes(&self) -> Result<MacroChanges> {
        self.write("macros.cpp", format!("#include \"{}\"\n", store::STUB))?;
        let loaded = self.output_for("macros.cpp", &["-E", "-dM", "-fpch-preprocess"])?;
        let expanded = self.output_for(store::TOP, &["-E", "-dM"])?;
        Ok(MacroChanges::between(
            &String::from_utf8_lossy(&loaded),
            &String::from_utf8_lossy(&expanded),
        ))
    }

    /// Writes a state with which the probe gives the same object file as it does after the top's text.
    ///
    /// Whether a whole source has the preprocessor's macros or those of the precompiled top depends on
    /// the compiler's version, so both are tried.
    fn confirm_state(&self, pragmas: &str) -> Result<()> {
        let changes = self.macro_changes()?;
        let mut probe = format!("#line 1 \"probe\"\n{PROBE}");
        for (number, name) in changes.names.iter().enumerate() {
            probe += &format!("char __judge_macro_{number}[] = __JUDGE_VALUE({name});\n");
        }
        let object_after = |start: &[u8]| {
            self.write("probe.cpp", [start, probe.as_bytes()].concat())?;
            self.output_for("probe.cpp", &["-c", "-w", "-g0", "-frandom-seed=0"])
        };
        let as_top = format!("#line 1 \"{}\"\n", self.name_of(store::TOP));
        let plain = object_after(&[as_top.as_bytes(), &self.order.top].concat())?;
        for directives in [changes.directives.as_str(), ""] {
            self.write(store::STATE, format!("{pragmas}{directives}"))?;
            if object_after(store::INCLUDES.as_bytes())? == plain {
                return Ok(());
            }
        }
        bail!("the compiler does not restore its state")
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let file = self.folder.join(name);
        fs::write(&file, content)?;
        Ok(file)
    }

    /// The path by which the compiler is given one of the folder's files.
    fn name_of(&self, name: &str) -> String {
        lossy_path(&usable_from(self.root.absolute(), &self.folder.join(name)))
    }

    /// What the compiler makes of one of the folder's files.
    fn output_for(&self, source: &str, flags: &[&str]) -> Result<Vec<u8>> {
        self.compile(source, "output", flags)?;
        let output = self.folder.join("output");
        let content = fs::read(&output)?;
        fs::remove_file(output)?;
        Ok(content)
    }

    /// Runs the user's command with `flags` just before the source. Returns the compiler's warnings.
    fn compile(&self, source: &str, output: &str, flags: &[&str]) -> Result<Vec<u8>> {
        let output = self.name_of(output);
        let mut argv = Vec::<OsString>::new();
        for word in &self.order.command {
            match word.to_str() {
                Some("{source}" | "{sources}") => {
                    argv.extend(flags.iter().map(OsString::from));
                    argv.push(self.name_of(source).into());
                }
                Some(word) => argv.push(fill(word, &[("{program}", Path::new(&output).as_ref())])),
                None => argv.push(word.clone()),
            }
        }
        let job = Job {
            argv,
            folder: self.root.absolute().into(),
            env: Vec::new(),
            access: None,
            stderr_file: None,
            stacks_file: None,
            limits: Limits::for_compiler(LONGEST_STEP),
        };
        let run = Engine::new(None).executor(Cancel::default()).run(job, Streams::default())?;
        ensure!(run.succeeded(), "the compiler failed");
        Ok(run.stderr)
    }
}
