//! Turns a source into a program, and remembers the result.
//!
//! A build's key covers the source, the commands, the compiler and its environment. Its record lists
//! the other [`inputs`] and the files that it made; if any has changed, the source is built again.

mod command;
pub mod depfile;
pub mod family;
mod grader;
mod include_stack;
pub mod inputs;
mod once;
mod paths;
mod program;
mod recipe;
mod record;
pub mod source_map;
mod spec;
mod stack;
mod tool;
mod toolchain;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use crate::cache::{self, Cache, Digest, Slot, Tracked};
use crate::files::Root;
use crate::message::{At, Diagnostic, Place, fault, path_text, text_of};
use crate::process::{Cancel, Engine, Executor, Exit, Run};
use crate::settings::Language;
use crate::shortcut::{self, Way};
use crate::source::Source;
use crate::sys::Stamp;
use crate::workspace::sandbox::Sandbox;
pub use command::usable_from;
use family::{crates, incremental, precompile};
pub use include_stack::IncludeStack;
use inputs::mentions::Mentions;
use once::{Once, OnceEach};
pub use program::Program;
use recipe::Recipe;
use record::Record;
use source_map::SourceMap;
pub use spec::{BuildSpec, JudgeSetup, Linking, Profile, Target};
use tool::Tool;
use toolchain::Toolchain;
pub use toolchain::is_installed;

pub enum Built {
    Ready(Box<Program>),
    /// With the compiler's own words.
    Rejected(String),
}

pub struct Builder {
    pub cache: Cache,
    pub executor: Executor,
    pub sandbox: Arc<Sandbox>,
    pub root: Root,
    toolchains: OnceEach<Digest, Toolchain>,
    manifest: Once<crates::Manifest>,
    /// By the folder that they are built in.
    crates: OnceEach<PathBuf, crates::Crates>,
    manifest_file: OnceLock<Arc<[Tracked]>>,
    headers: precompile::Wanted,
    incremental: incremental::Started,
    /// For each source that was asked for, whether or not it could be built.
    inputs: Mutex<HashMap<PathBuf, Vec<Arc<[Tracked]>>>>,
    /// The sources that may have further inputs.
    untraceable: Mutex<BTreeSet<PathBuf>>,
}

impl Builder {
    pub fn new(root: &Root, executor: Executor) -> Result<Self> {
        Ok(Self {
            cache: Cache::open(root)?,
            executor,
            sandbox: Arc::new(Sandbox::new(root)),
            root: root.clone(),
            toolchains: OnceEach::default(),
            manifest: Once::default(),
            crates: OnceEach::default(),
            manifest_file: OnceLock::new(),
            headers: precompile::Wanted::default(),
            incremental: incremental::Started::default(),
            inputs: Mutex::default(),
            untraceable: Mutex::default(),
        })
    }

    /// `Err` means that the fault is not the source's: a missing compiler, say.
    pub fn build(&self, source: &Source, spec: &BuildSpec) -> Result<Built> {
        let has_quick_start =
            spec.linking == Linking::QuickStart && !source.language.quick_start.is_empty();
        let build = |way| match way {
            Way::Plain if has_quick_start => {
                self.build_exactly(source, &BuildSpec { linking: Linking::Usual, ..spec.clone() })
            }
            _ => self.build_exactly(source, spec),
        };
        // Not every system has the libraries for a quick start, so a rejection may be due to that.
        let is_trusted = |built: &Result<Built>| !matches!(built, Ok(Built::Rejected(_)));
        shortcut::attempt(Way::quick_if(has_quick_start), build, is_trusted)
    }

    fn build_exactly(&self, source: &Source, spec: &BuildSpec) -> Result<Built> {
        let recipe = Recipe::new(self, source, spec)?;
        let slot = Slot::of(&self.root, &source.path);
        let name = format!("record-{}", recipe.key);
        let before = cache::load::<Record>(&slot.path(&name));
        if let Some(record) = before.as_ref().and_then(Record::recheck) {
            if before.as_ref() != Some(&record) {
                let _ = slot.save(&name, &record);
            }
            return Ok(self.ready(&recipe, record));
        }

        let folder = slot.new_build(recipe.key).at(slot.path(""))?;
        let started = Stamp::of(&folder).at(&folder)?;
        let compiled = self.compile(&recipe, &self.root.absolute().join(&folder));
        let has_failed = !matches!(compiled, Ok(Ok(_)));
        let mut record = Record::take(self, &recipe, &folder, &started, has_failed);
        if has_failed {
            let _ = fs::remove_dir_all(&folder);
            self.note_inputs(source, [record.read.clone()].into());
        }
        record.warnings = match (compiled?, &recipe.libraries) {
            (Ok(warnings), _) => warnings,
            (Err(_), Some(libraries)) if !libraries.files.is_untouched() => {
                return Err(fault(
                    "its libraries changed while it was being built",
                    "run the command again",
                ));
            }
            (Err(complaint), libraries) => {
                let cause = libraries.as_ref().and_then(|libraries| libraries.explain(&complaint));
                return Ok(Built::Rejected(cause.unwrap_or(complaint)));
            }
        };
        if record.is_complete {
            let _ = slot.save(&name, &record);
        }
        Ok(self.ready(&recipe, record))
    }

    fn ready(&self, recipe: &Recipe, record: Record) -> Built {
        if !record.is_complete {
            self.untraceable.lock().expect("no thread panics").insert(recipe.source.path.clone());
        }
        let program = recipe.program(self, record);
        self.note_inputs(recipe.source, program.inputs.clone());
        Built::Ready(Box::new(program))
    }

    /// The token that stops this builder's request.
    pub fn cancel(&self) -> &Cancel {
        self.executor.cancel()
    }

    /// The place, in the source or in a file of the user's that it includes, of a complaint's first error.
    pub fn place_of_error(&self, source: &Source, complaint: &str) -> Option<Place> {
        let mut files: Vec<_> = source.all_files().cloned().collect();
        let inputs = self.inputs_of(source);
        let included = inputs.paths().filter(|file| !paths::is_system_or_cache(&self.root, file));
        files.extend(included.map(Path::to_owned));
        source_map::place_of_error(complaint, &self.root.join(""), &files)
    }

    pub fn untraceable(&self) -> BTreeSet<PathBuf> {
        self.untraceable.lock().expect("no thread panics").clone()
    }

    /// What the builds of a source have depended on so far, also those that failed.
    pub fn inputs_of(&self, source: &Source) -> Tracked {
        let inputs = self.inputs.lock().expect("no thread panics");
        let parts = inputs.get(&source.path).into_iter().flatten().flat_map(|parts| &**parts);
        parts.fold(Tracked::default(), |all, part| all.joined(part))
    }

    /// For a problem's own programs, whose failure to build is never a solution's fault.
    pub fn build_helper(&self, source: &Source) -> Result<Program> {
        match self.build(source, &BuildSpec::helper())? {
            Built::Ready(program) => Ok(*program),
            Built::Rejected(complaint) => Err(does_not_compile(source, &complaint).into()),
        }
    }

    /// Returns the compiler's words: its warnings if it succeeded, or else its complaint.
    fn compile(&self, recipe: &Recipe, folder: &Path) -> Result<Result<String, String>> {
        recipe.copy_sources(folder)?;
        let language = &recipe.source.language;
        let argv = recipe.compile_command(self.root.absolute(), folder);
        if argv.is_empty() {
            return Ok(Ok(String::new()));
        }
        let readable = || {
            let named = Mentions::in_command(
                &self.root,
                &recipe.compile,
                &recipe.toolchain,
                recipe.source.folder(),
            );
            let libraries = recipe.libraries.iter().map(|libraries| libraries.folder.clone());
            self.sandbox
                .for_compiling(recipe.source, named.files.iter().chain(&named.folders))
                .into_iter()
                .chain(libraries)
                .collect()
        };
        let compile = |folder: &Path, flags: &[OsString]| {
            let argv = recipe.compile_command(self.root.absolute(), folder);
            let tool = Tool::new(language, [&argv, flags].concat());
            Tool {
                time_limit: recipe.time_limit,
                readable: Some(&readable),
                writable: Some(folder),
                ..tool
            }
            .run(self)
        };
        let run = family::of(language).compile(self, recipe, folder, &compile)?;
        // Some compilers shorten a path to one from the folder that they run in.
        let from_root = folder.strip_prefix(self.root.absolute()).unwrap_or(folder);
        let copies = [recipe.copies(folder), recipe.copies(from_root)].concat();
        let text = text_of(SourceMap::new(copies).restore_names(&run.stderr));
        if run.succeeded() {
            return Ok(Ok(text));
        }
        self.cache.check_storage(&run.stderr, folder)?;
        let flaw_in_name = match recipe.source.path.to_str() {
            None => Some("is not valid UTF-8"),
            Some(name) => {
                (!name.is_ascii() && text.contains('?') && text.contains(": Invalid argument"))
                    .then_some("has letters that the compiler cannot read")
            }
        };
        match run {
            Run { stopped: None, exit: Exit::Code(_), .. } if let Some(flaw) = flaw_in_name => {
                let cause = format!("it does not compile, which may be because its name {flaw}");
                Err(Diagnostic::new(cause)
                    .at(&recipe.source.path)
                    .details(&text)
                    .help("rename it")
                    .into())
            }
            Run { stopped: None, exit: Exit::Code(_), .. } => Ok(Err(text)),
            _ => {
                let help = format!(
                    "if it needs longer, set `compile_time_limit` in [languages.{}]",
                    language.name
                );
                Err(fault(format!("the compiler {} {}", path_text(&argv[0]), run.ending()), help))
            }
        }
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let key = Digest::of(&(
            &language.version,
            &language.variables,
            &language.environment,
            language.is_confined,
            language.compile.first(),
            language.run.first(),
        ));
        self.toolchains.get(key, || Toolchain::find(self, language))
    }

    /// For files that a build's key covers, so that `watch` looks at them too.
    fn note_files(&self, source: &Source, files: impl IntoIterator<Item = PathBuf>) {
        self.note_inputs(source, [Tracked::take(BTreeSet::from_iter(files))].into());
    }

    fn note_inputs(&self, source: &Source, inputs: Arc<[Tracked]>) {
        self.inputs
            .lock()
            .expect("no thread panics")
            .entry(source.path.clone())
            .or_default()
            .push(inputs);
    }

    /// Whether its tools are there, and answer.
    pub fn can_build(&self, language: &Language) -> bool {
        self.toolchain(language).is_ok()
    }

    /// Asks the compiler for its version now, so that a later build need not wait for the answer.
    pub fn warm_up(&self, language: &Language) {
        let _ = self.toolchain(language);
    }
}

/// Starts in the background what the first build in this language would otherwise go without.
pub fn prepare(engine: &Engine, root: &Root, language: &Language) {
    if language.precompile.is_some()
        && !language.is_confined
        && let Ok(builder) = Builder::new(root, engine.executor(Cancel::default()))
        && let Ok(toolchain) = builder.toolchain(language)
    {
        let compile = [&language.compile[..], &language.local].concat();
        builder.headers.order(&builder, language, &compile, &toolchain);
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        if !self.cancel().is_set() {
            self.headers.start_building();
        }
    }
}

pub fn does_not_compile(source: &Source, complaint: &str) -> Diagnostic {
    let error =
        Diagnostic::new(format!("{} does not compile", path_text(&source.path))).details(complaint);
    family::of(&source.language).advice(source, complaint).into_iter().fold(error, Diagnostic::help)
}
