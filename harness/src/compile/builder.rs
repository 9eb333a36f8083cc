//! Serves one request's builds, from the cache where it can.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::compiler::{self, Compiled};
use super::family::precompile::Precompiler;
use super::once::{Merged, OnceEach};
use super::record::{Attempt, Record};
use super::{BuildSpec, Linking, Program, Recipe, Toolchain, family, paths, source_map};
use crate::cache::{self, Cache, Digest, Slot, Tracked};
use crate::files::{Root, read_whole};
use crate::message::{At, Diagnostic, Place, fault, fault_at, path_text};
use crate::process::{Cancel, Engine, Executor};
use crate::settings::Language;
use crate::shortcut::{self, Way};
use crate::source::Source;
use crate::sys::Stamp;
use crate::workspace::Workspace;
use crate::workspace::sandbox::Sandbox;
use crate::workspace::write::scaffold::NewFile;

/// The result of building a source.
pub enum Built {
    Ready(Box<Program>),
    /// The source does not compile. The text is the compiler's complaint.
    Rejected(String),
}

/// Builds the sources of one request. Several threads may use it at once.
///
/// It asks each compiler for its version only once, so it should not outlive its request.
pub struct Builder {
    /// What the families remember between builds. It comes first so that it is dropped first, and
    /// starts its background work while the cache is still open.
    pub(super) families: family::State,
    pub cache: Cache,
    pub executor: Executor,
    pub sandbox: Arc<Sandbox>,
    pub root: Root,
    toolchains: OnceEach<Digest, Toolchain>,
    /// The builds that are under way, by their source and their key.
    builds: Merged<(PathBuf, Digest), Outcome>,
    /// The plain builds that have been needed so far, by the id of the quick build.
    plain_builds: OnceEach<Digest, Program>,
    /// The lightly checked builds that have been needed so far, by the id of the fully checked one.
    light_builds: OnceEach<Digest, Program>,
    /// The inputs of each source that was asked for, whether or not it could be built.
    inputs: Mutex<HashMap<PathBuf, Vec<Arc<[Tracked]>>>>,
    /// Every file that has been read in order to be inlined, as it was then.
    pub inlined: Arc<Mutex<Vec<Tracked>>>,
    /// The sources that may have more inputs than were found.
    untraceable: Mutex<BTreeSet<PathBuf>>,
}

/// What became of a recipe.
#[derive(Clone)]
enum Outcome {
    Recorded(Record),
    /// The text is the compiler's complaint.
    Rejected(String),
}

impl Builder {
    /// Opens the workspace's cache for a request whose programs `executor` starts.
    pub fn new(root: &Root, executor: Executor) -> Result<Self> {
        Ok(Self {
            families: family::State::new(executor.cancel()),
            cache: Cache::open(root)?,
            executor,
            sandbox: Arc::new(Sandbox::new(root)),
            root: root.clone(),
            toolchains: OnceEach::default(),
            builds: Merged::default(),
            plain_builds: OnceEach::default(),
            light_builds: OnceEach::default(),
            inputs: Mutex::default(),
            inlined: Arc::default(),
            untraceable: Mutex::default(),
        })
    }

    /// The token that stops this builder's request.
    pub fn cancel(&self) -> &Cancel {
        self.executor.cancel()
    }

    /// Builds a source, or reuses an earlier build of it. Threads that ask for the same build at
    /// the same time share one run of the compiler.
    ///
    /// `Err` means that the fault is not the source's: the compiler is missing, say.
    pub fn build(&self, source: &Source, spec: &BuildSpec) -> Result<Built> {
        source.ensure_sound()?;
        let has_quick_start =
            spec.linking == Linking::QuickStart && !source.language.quick_start.is_empty();
        let build = |way| {
            if has_quick_start && way == Way::Plain {
                let usual = BuildSpec { linking: Linking::Usual, ..spec.clone() };
                return self.build_exactly(source, &usual);
            }
            self.build_exactly(source, spec)
        };
        // Not every system has the libraries for a quick start, so a rejection may be due to that.
        let is_trusted = |built: &Result<Built>| !matches!(built, Ok(Built::Rejected(_)));
        shortcut::attempt(Way::quick_if(has_quick_start), build, is_trusted)
    }

    /// Builds one of a problem's own programs, such as its checker. A compile error there is never
    /// a solution's fault, so it is an `Err`.
    pub fn build_helper(&self, source: &Source) -> Result<Program> {
        self.build_or_fail(source, &BuildSpec::helper())
    }

    /// Builds a source that has to compile.
    pub fn build_or_fail(&self, source: &Source, spec: &BuildSpec) -> Result<Program> {
        match self.build(source, spec)? {
            Built::Ready(program) => Ok(*program),
            Built::Rejected(complaint) => {
                let place = self.place_of_error(source, &complaint);
                Err(does_not_compile(source, &complaint).pointing_to(place).into())
            }
        }
    }

    /// The build of a program to run for this way: the program itself, or else a build of the same
    /// source with no short cut. That is an error if the source has been saved since.
    pub fn build_for<'a>(&self, program: &'a Program, way: Way) -> Result<Cow<'a, Program>> {
        let (Way::Plain, Some(spec)) = (way, &program.plain_spec) else {
            return Ok(Cow::Borrowed(program));
        };
        let plain = self.plain_builds.get(program.id, || self.build_again(program, spec))?;
        Ok(Cow::Owned(Program::clone(&plain)))
    }

    /// The build of a checked program that has only the cheap checks, or else the program itself.
    pub fn light_build_of<'a>(&self, program: &'a Program) -> Result<Cow<'a, Program>> {
        let Some(spec) = &program.light_spec else { return Ok(Cow::Borrowed(program)) };
        let light = self.light_builds.get(program.id, || self.build_again(program, spec))?;
        Ok(Cow::Owned(Program::clone(&light)))
    }

    /// Builds a program's source in another way. That is an error if the source has been saved since.
    fn build_again(&self, program: &Program, spec: &BuildSpec) -> Result<Program> {
        let other = self.build_or_fail(&program.source, spec)?;
        if !program.has_same_source_as(&other) {
            let cause = "it was saved while it was being run";
            return Err(fault_at(&program.source.path, cause, "run the command again"));
        }
        Ok(other)
    }

    /// Whether [`Self::build_for`] has already made the plain build of a program.
    pub fn has_plain_build_of(&self, program: &Program) -> bool {
        self.plain_builds.has(&program.id)
    }

    /// Builds a source with just the linking that `spec` asks for.
    fn build_exactly(&self, source: &Source, spec: &BuildSpec) -> Result<Built> {
        let recipe = Recipe::new(self, source, spec)?;
        let key = (source.path.clone(), recipe.key);
        let outcome = self.builds.run(key, || self.reuse_or_compile(&recipe))?;
        let record = match outcome {
            Outcome::Recorded(record) => record,
            Outcome::Rejected(complaint) => return Ok(Built::Rejected(complaint)),
        };
        if !record.is_complete {
            self.untraceable.lock().expect("no thread panics").insert(source.path.clone());
        }
        let program = Program::new(self, &recipe, record);
        self.note_inputs(source, program.inputs.clone());
        Ok(Built::Ready(Box::new(program)))
    }

    fn reuse_or_compile(&self, recipe: &Recipe) -> Result<Outcome> {
        let slot = Slot::of(&self.root, &recipe.source.path);
        let name = format!("record-{}", recipe.key);
        if let Some(stored) = cache::load::<Record>(&slot.path(&name))
            && let Some(record) = stored.recheck()
        {
            // Newer stamps spare the next check from reading the files again.
            if record != stored {
                let _ = slot.save(&name, &record);
            }
            return Ok(Outcome::Recorded(record));
        }

        let folder = slot.new_build(recipe.key).at(slot.path(""))?;
        let outcome = self.compile(recipe, folder)?;
        if let Outcome::Recorded(record) = &outcome
            && record.is_complete
        {
            let _ = slot.save(&name, record);
        }
        Ok(outcome)
    }

    /// Compiles into an empty folder, which is removed again if that fails.
    fn compile(&self, recipe: &Recipe, folder: PathBuf) -> Result<Outcome> {
        let started = Stamp::of(&folder).at(&folder)?;
        let compiled = compiler::run(self, recipe, &self.root.absolute().join(&folder));
        let has_failed = !matches!(compiled, Ok(Compiled::Accepted { .. }));
        let attempt = Attempt { folder, started, has_failed };
        let mut record = Record::take(self, recipe, &attempt);
        if has_failed {
            let _ = fs::remove_dir_all(&attempt.folder);
            self.note_inputs(recipe.source, [record.read.clone()].into());
        }
        match compiled? {
            Compiled::Accepted { warnings, way } => {
                record.warnings = warnings;
                record.way = way;
                Ok(Outcome::Recorded(record))
            }
            Compiled::Rejected { complaint } => rejection(recipe, complaint),
        }
    }

    /// The place of a complaint's first error, if that is in the source or in a file of the user's
    /// that the source includes.
    pub fn place_of_error(&self, source: &Source, complaint: &str) -> Option<Place> {
        let mut files: Vec<_> = source.all_files().cloned().collect();
        for input in self.inputs_of(source).paths() {
            if !paths::is_system_or_cache(&self.root, input) {
                files.push(input.to_owned());
            }
        }
        source_map::place_of_error(complaint, &self.root.join(""), &files)
    }

    /// The sources built so far that may have more inputs than [`Self::inputs_of`] gives.
    pub fn sources_with_unknown_inputs(&self) -> BTreeSet<PathBuf> {
        self.untraceable.lock().expect("no thread panics").clone()
    }

    /// What the builds of a source have depended on so far, including the builds that failed.
    pub fn inputs_of(&self, source: &Source) -> Tracked {
        let inputs = self.inputs.lock().expect("no thread panics");
        let mut all = Tracked::default();
        for noted in inputs.get(&source.path).into_iter().flatten() {
            for part in noted.iter() {
                all = all.joined(part);
            }
        }
        all
    }

    /// Adds files to a source's inputs. It is for files that a build's key covers, and that its
    /// record therefore leaves out, so that `watch` looks at them too.
    pub(super) fn note_files(&self, source: &Source, files: impl IntoIterator<Item = PathBuf>) {
        let tracked = Tracked::take(BTreeSet::from_iter(files));
        self.note_inputs(source, [tracked].into());
    }

    /// Adds to what [`Self::inputs_of`] gives for a source.
    pub(super) fn note_inputs(&self, source: &Source, inputs: Arc<[Tracked]>) {
        let mut by_source = self.inputs.lock().expect("no thread panics");
        by_source.entry(source.path.clone()).or_default().push(inputs);
    }

    /// A language's tools. Languages that agree on all that bears on the tools share one answer.
    pub(super) fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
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

    /// Whether a language's tools are installed, and answer when asked for their version.
    pub fn can_build(&self, language: &Language) -> bool {
        self.toolchain(language).is_ok()
    }

    /// Asks the compiler for its version now, so that a later build need not wait for the answer.
    pub fn warm_up(&self, language: &Language) {
        let _ = self.toolchain(language);
    }
}

/// Turns a compiler's complaint into an outcome. A library may be to blame, and not the source.
fn rejection(recipe: &Recipe, complaint: String) -> Result<Outcome> {
    let Some(libraries) = &recipe.libraries else {
        return Ok(Outcome::Rejected(complaint));
    };
    if !libraries.files.is_untouched() {
        let cause = "its libraries changed while it was being built";
        return Err(fault(cause, "run the command again"));
    }
    Ok(Outcome::Rejected(libraries.explain(&complaint).unwrap_or(complaint)))
}

/// Starts in the background what the first build of a new solution would otherwise go without.
/// `source` is that solution, or `None` if it is still to be made from the user's template.
pub fn prepare(engine: &Engine, workspace: &Workspace, language: &Language, source: Option<&Path>) {
    if language.precompile.is_none() || language.is_confined {
        return;
    }
    let to_be_built = match source {
        Some(source) => read_whole(source).map(|text| (source.to_owned(), text)),
        None => NewFile::sample(workspace, language).map(|new| (new.path, new.content)),
    };
    if let Ok((file, text)) = to_be_built
        && let Ok(builder) = Builder::new(workspace.root(), engine.executor(Cancel::default()))
    {
        Precompiler::prepare(&builder, language, &file, &text);
    }
}

/// The error for a source that had to compile and does not, with any advice from its family.
pub fn does_not_compile(source: &Source, complaint: &str) -> Diagnostic {
    let cause = format!("{} does not compile", path_text(&source.path));
    let error = Diagnostic::new(cause).details(complaint);
    match (family::of(&source.language).advice)(source, complaint) {
        Some(advice) => error.help(advice),
        None => error,
    }
}
