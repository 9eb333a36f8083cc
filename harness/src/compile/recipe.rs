//! The exact commands that build and run one source, and the key that identifies the build.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::command::Placeholders;
use super::family::{self, EntryPoint, Libraries, Module, Role, SourceRequest};
use super::grader::{self, Caller};
use super::inputs::libraries::is_source;
use super::{BuildSpec, Builder, Linking, Profile, Target, Toolchain, flags, stack};
use crate::cache::Digest;
use crate::files::{Root, read_whole};
use crate::message::At;
use crate::settings::Language;
use crate::shortcut::Way;
use crate::source::{Source, WorkingFile};
use crate::sys::{SYSTEM, Stamp};

/// A checked build only explains a failure. That is optional, so it gets less time than others.
const LONGEST_CHECKED_BUILD: Duration = Duration::from_secs(30);

/// All that is known about a build before the compiler runs.
pub struct Recipe<'a> {
    pub source: &'a Source,
    pub spec: &'a BuildSpec,
    /// Two recipes with the same key give the same program, if the build's inputs are the same too.
    pub key: Digest,
    /// How long the compiler may take.
    pub time_limit: Duration,
    pub toolchain: Arc<Toolchain>,
    /// The compile command. It has its placeholders, and lacks the flags that track dependencies.
    pub compile: Vec<String>,
    /// How `compile` links the program, which may be the usual way whatever the spec asks for.
    pub linking: Linking,
    /// The flag that sets the stack's size. It is kept apart from `compile` because it has no
    /// bearing on a precompiled header.
    stack_flag: Option<String>,
    /// The flags with which the compiler finds the source's own files. They are kept apart from
    /// `compile` because a folder that is named there becomes readable in the sandbox.
    flags_for_own_files: Vec<String>,
    /// The contents of the source's files and then, if it is built from copies, of its companions.
    pub contents: Vec<Vec<u8>>,
    /// What the family links the source against.
    pub libraries: Option<Libraries>,
    /// The further files that are copied beside the source: a grader's, and the user's modules.
    pub modules: Vec<Module>,
    /// The files beside a linked grader that the compiler reads in place.
    pub beside_grader: Vec<PathBuf>,
    entry_point: Option<EntryPoint>,
    /// The grader's main file, if it is among `modules`.
    caller: Option<Caller>,
}

impl<'a> Recipe<'a> {
    /// Reads the source, and works out how to build it. The libraries that it needs are built now.
    pub fn new(builder: &Builder, source: &'a Source, spec: &'a BuildSpec) -> Result<Self> {
        let language = &source.language;
        if language.is_confined {
            builder.sandbox.check_source(source)?;
        }
        let toolchain = builder.toolchain(language)?;
        let contents = read_contents(source)?;
        let request = SourceRequest { builder, source, language, spec, sources: &contents };

        let mut compile = flags::compile_command(source, spec);
        let libraries = family::of(language).linker.link(&request, &mut compile)?;
        let Additions { modules, caller, beside_grader } =
            add_modules_and_grader(&request, &mut compile)?;
        // Libraries are built for ordinary linking.
        let mut linking = Linking::Usual;
        let can_start_quickly =
            !language.quick_start.is_empty() && !compile.is_empty() && libraries.is_none();
        if spec.linking == Linking::QuickStart && can_start_quickly {
            compile.extend_from_slice(&language.quick_start);
            linking = Linking::QuickStart;
        }

        let mut recipe = Self {
            source,
            spec,
            key: Digest::unique(),
            time_limit: time_limit(language, spec.profile),
            stack_flag: stack_flag(language, &compile, &toolchain),
            flags_for_own_files: family::of(language).linker.flags_for_own_files(&request),
            entry_point: entry_point(&request, &modules, caller.as_ref()),
            toolchain,
            compile,
            linking,
            contents,
            libraries,
            modules,
            beside_grader,
            caller,
        };
        recipe.key = recipe.digest(&builder.root);
        Ok(recipe)
    }

    /// Hashes all that decides what the build makes, and what its record lists.
    fn digest(&self, root: &Root) -> Digest {
        let source = self.source;
        let language = &source.language;
        let own_files = source.files.iter().chain(&source.companions);
        let names: Vec<_> = own_files.map(|file| file.as_os_str()).collect();
        let modules: Vec<_> = self
            .modules
            .iter()
            .map(|module| (module.name.as_os_str(), &module.content, module.role))
            .collect();
        // A profile finds the user's files by the absolute paths in the program's line tables.
        let built_in = (self.spec.profile == Profile::Sampled).then(|| root.absolute().as_os_str());
        // A program's results are kept under its key, and may depend on the files that it opens.
        let content_of = |file: &WorkingFile| read_whole(&file.original).ok();
        let working_files: Vec<_> = source.working_files.iter().map(content_of).collect();
        Digest::of(&(
            (&self.compile, &self.stack_flag, self.spec.way, built_in),
            &language.track,
            (language.self_contained, &language.reads, &language.library_extensions),
            language.family,
            self.toolchain.identity,
            self.libraries.as_ref().map(|libraries| libraries.files.digest()),
            &language.main_name,
            &self.contents,
            (names, self.caller.as_ref().map(|caller| caller.solution_name.as_os_str())),
            (modules, working_files),
            &language.run,
            // The record's paths mean nothing to a process that spells the root in another way.
            root.join("").as_os_str(),
        ))
    }

    /// Whether this is the build that the user waits for after a save, and so is worth a cache of
    /// its own. A confined build never is, since those caches are out of the sandbox's reach.
    pub fn follows_each_edit(&self) -> bool {
        matches!(self.spec.target, Target::Local)
            && self.spec.profile == Profile::Optimised
            && self.spec.way == Way::Quick
            && !self.source.language.is_confined
    }

    /// Whether the compiler is given copies of the source's files, and not the originals.
    pub fn is_copied(&self) -> bool {
        is_copied(self.source)
    }

    /// The contents of the source's files, its companions and its modules, in that order.
    pub fn texts(&self) -> Vec<Vec<u8>> {
        let modules = self.modules.iter().map(|module| &module.content);
        self.contents.iter().chain(modules).cloned().collect()
    }

    /// Whether the source is as it was when it was read, and nobody has written to it since
    /// `moment`. The stamps catch an edit that has been undone again.
    pub fn is_unchanged_since(&self, moment: &Stamp) -> bool {
        let is_older = |file| Stamp::of(file).is_ok_and(|stamp| !stamp.changed_after(moment));
        self.source.files.iter().all(is_older)
            && read_contents(self.source).is_ok_and(|contents| contents == self.contents)
    }

    /// Pairs each original with its copy in `folder`, in the order of [`Self::texts`]. The list is
    /// empty if the source is not built from copies.
    pub fn copies(&self, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let mut copies = Vec::new();
        if !self.is_copied() {
            return copies;
        }
        for file in self.source.files.iter().chain(&self.source.companions) {
            let copy = if *file == self.source.path {
                folder.join(self.name_of_main_copy())
            } else {
                folder.join(self.name_in_source(file))
            };
            copies.push((file.clone(), copy));
        }
        for module in &self.modules {
            copies.push((module.original.clone(), folder.join(&module.name)));
        }
        copies
    }

    /// What the copy of a single-file source is called. It gets the name that its grader or its
    /// language expects, unless a companion has that name and the language does not insist.
    fn name_of_main_copy(&self) -> PathBuf {
        let source = self.source;
        let extension = source.path.extension().unwrap_or_default();
        let expected = match (&self.caller, &self.entry_point) {
            (Some(caller), _) => caller.solution_name.clone(),
            (None, Some(entry)) => Path::new(&entry.file_stem).with_extension(extension),
            (None, None) => Path::new(&source.language.main_name).with_extension(extension),
        };
        let is_taken = source.companions.iter().any(|file| self.name_in_source(file) == expected);
        if is_taken && self.entry_point.is_none() {
            return self.name_in_source(&source.path).to_owned();
        }
        expected
    }

    fn name_in_source<'p>(&self, file: &'p Path) -> &'p Path {
        file.strip_prefix(self.source.folder()).unwrap_or(file)
    }

    /// Writes the [copies](Self::copies) into `folder`.
    pub fn copy_sources(&self, folder: &Path) -> Result<()> {
        // The main file is written last, so that it wins a name that two files want.
        for ((original, copy), content) in self.copies(folder).iter().zip(self.texts()).rev() {
            fs::create_dir_all(copy.parent().unwrap_or(folder)).at(folder)?;
            fs::write(copy, content).at(copy)?;
            let permissions = original.metadata().at(original)?.permissions();
            fs::set_permissions(copy, permissions).at(copy)?;
        }
        Ok(())
    }

    /// The whole command that runs in `root` and builds into `folder`. It is empty for a language
    /// that is not compiled.
    pub fn compile_command(&self, root: &Path, folder: &Path) -> Vec<OsString> {
        if self.compile.is_empty() {
            return Vec::new();
        }
        let mut template = self.compile.clone();
        template.extend_from_slice(self.stack_flag.as_slice());
        template.extend_from_slice(&self.flags_for_own_files);
        template.extend_from_slice(&self.source.language.track);
        self.placeholders(folder).expand(&template, root, &[])
    }

    /// What the placeholders stand for in a build in `folder`.
    pub fn placeholders(&self, folder: &Path) -> Placeholders {
        let class = self.entry_point.as_ref().map(|entry_point| entry_point.class.clone());
        Placeholders {
            toolchain: self.toolchain.clone(),
            sources: self.files_to_compile(folder),
            imports: self.certain_imports(folder),
            source_folder: self.source.folder().to_owned(),
            folder: folder.to_owned(),
            class: class.unwrap_or_default(),
        }
    }

    /// The copies that every run imports. A solution is one of them if a grader calls it.
    fn certain_imports(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if self.caller.is_some() && !self.source.is_folder() {
            files.push(folder.join(self.name_of_main_copy()));
        }
        let imported = self.modules.iter().filter(|module| module.role == Role::Imported);
        files.extend(imported.map(|module| folder.join(&module.name)));
        files
    }

    /// The files that the compiler is given, the main one first.
    fn files_to_compile(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = self.source.files.clone();
        for (file, (_, copy)) in files.iter_mut().zip(self.copies(folder)) {
            *file = copy;
        }
        for module in &self.modules {
            if module.role != Role::Spare && is_source(&module.name, &self.source.language) {
                files.push(folder.join(&module.name));
            }
        }
        if let Some(caller) = &self.caller {
            let main = folder.join(&caller.name);
            files.sort_by_key(|file| *file != main);
        }
        files
    }
}

/// The files that go into a build besides the source's own. [`Recipe`] describes each field.
#[derive(Default)]
struct Additions {
    modules: Vec<Module>,
    caller: Option<Caller>,
    beside_grader: Vec<PathBuf>,
}

/// Finds the user's modules and the grader's files. A grader that needs no copies is added to
/// `compile`.
fn add_modules_and_grader(request: &SourceRequest, compile: &mut Vec<String>) -> Result<Additions> {
    let source = request.source;
    let mut additions = Additions::default();
    if !has_copied_grader(source) {
        if let Some(grader) = &source.grader {
            additions.beside_grader = grader::link(request, grader, compile)?;
        }
        return Ok(additions);
    }
    if let Some(grader) = &source.grader {
        (additions.modules, additions.caller) = grader::copies(request, grader, compile)?;
    }
    additions.modules.extend(family::of(request.language).layout.modules(request)?);
    Ok(additions)
}

/// Finds the entry point in the grader's main file if there is one, and else in the source.
fn entry_point(
    request: &SourceRequest,
    modules: &[Module],
    caller: Option<&Caller>,
) -> Option<EntryPoint> {
    let family = family::of(request.language);
    if let Some(caller) = caller
        && let Some(main) = modules.iter().find(|module| module.name == caller.name)
    {
        return family.entry_point(std::slice::from_ref(&main.content));
    }
    family.entry_point(&request.sources[..request.source.files.len()])
}

/// The compiler's flag for the size of the stack, on a system where the linker has to set that.
fn stack_flag(language: &Language, compile: &[String], toolchain: &Toolchain) -> Option<String> {
    let size = language.linked_stack?;
    let compiler = compile.first()?;
    let flag = stack::linker_flag(SYSTEM, &toolchain.version, size)?;
    family::of(language).linker.pass_to_linker(compiler, flag)
}

fn time_limit(language: &Language, profile: Profile) -> Duration {
    match profile {
        Profile::Checked | Profile::LightlyChecked => {
            language.compile_time_limit.min(LONGEST_CHECKED_BUILD)
        }
        Profile::Optimised | Profile::Sampled | Profile::Debug => language.compile_time_limit,
    }
}

/// A compiler that does not report what it reads works on copies, so that it cannot read a file
/// that the key does not cover. So does any compiler whose files have to be changed or renamed.
fn is_copied(source: &Source) -> bool {
    has_copied_grader(source) || !source.prelude.is_empty()
}

/// Whether a grader would be built from copies too. A prelude is only for the source's own file.
fn has_copied_grader(source: &Source) -> bool {
    let reports_what_it_reads = !source.language.track.is_empty();
    let has_constants = !source.constants.0.is_empty();
    let grader_needs_copies = source.grader.is_some() && !grader::is_linked(source);
    !reports_what_it_reads || has_constants || grader_needs_copies
}

/// Reads [`Recipe::contents`], with the source's constants and its prelude.
fn read_contents(source: &Source) -> Result<Vec<Vec<u8>>> {
    let companions: &[PathBuf] = if is_copied(source) { &source.companions } else { &[] };
    let mut contents = Vec::new();
    for file in source.files.iter().chain(companions) {
        contents.push(source.constants.fill(read_whole(file)?));
    }
    if !source.prelude.is_empty() {
        // A byte-order mark is allowed only at the very start, and the lines keep their numbers.
        let own_text = contents[0].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&contents[0]);
        contents[0] = [source.prelude.as_bytes(), b"#line 1\n", own_text].concat();
    }
    Ok(contents)
}
