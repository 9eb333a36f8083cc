//! The exact commands that build and run one source.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::command::Placeholders;
use super::family::{self, EntryPoint, Libraries, LinkRequest, Module};
use super::grader::{self, Caller};
use super::inputs::libraries::is_source;
use super::program::fork_server_for;
use super::record::Record;
use super::source_map::SourceMap;
use super::toolchain::Toolchain;
use super::{BuildSpec, Builder, Linking, Profile, Program, Target, stack};
use crate::cache::{Digest, Tracked};
use crate::files::read_whole;
use crate::message::At;
use crate::settings::Language;
use crate::source::Source;
use crate::sys::{SYSTEM, Stamp};

/// Explaining a failure is optional, so it may not take as long as a real build.
const LONGEST_CHECKED_BUILD: Duration = Duration::from_secs(30);

pub struct Recipe<'a> {
    pub source: &'a Source,
    pub key: Digest,
    pub time_limit: Duration,
    pub spec: &'a BuildSpec,
    pub toolchain: Arc<Toolchain>,
    /// With placeholders, and without the flags that track dependencies.
    pub compile: Vec<String>,
    /// It comes after those, and has no bearing on a precompiled header.
    stack_flag: Option<String>,
    /// The source's files, then its companions.
    pub contents: Vec<Vec<u8>>,
    /// What the family linked it against.
    pub libraries: Option<Libraries>,
    pub modules: Vec<Module>,
    entry_point: Option<EntryPoint>,
    caller: Option<Caller>,
}

impl<'a> Recipe<'a> {
    pub fn new(builder: &Builder, source: &'a Source, spec: &'a BuildSpec) -> Result<Self> {
        let language = &source.language;
        if language.is_confined {
            builder.sandbox.check_source(source)?;
        }
        let toolchain = builder.toolchain(language)?;
        let contents = read(source)?;
        let mut compile = flags(source, spec);
        compile.extend_from_slice(if language.compile.is_empty() { &[] } else { &source.flags });
        if (matches!(spec.target, Target::Helper) || source.is_folder()) && !compile.is_empty() {
            compile.extend(language.search.iter().cloned());
        }
        let family = family::of(language);
        let request = LinkRequest { builder, source, language, spec, sources: &contents };
        let libraries = family.link(&request, &mut compile)?;
        let mut modules = if is_copied(source) { family.modules(&request)? } else { Vec::new() };
        let mut caller = None;
        match &source.grader {
            Some(own) if is_copied(source) => {
                let copies;
                (copies, caller) = grader::copies(&request, own)?;
                modules.splice(..0, copies);
            }
            Some(own) => grader::link(source, own, &mut compile),
            None => {}
        }
        // Libraries are built for ordinary linking.
        if spec.linking == Linking::QuickStart && !compile.is_empty() && libraries.is_none() {
            compile.extend(language.quick_start.iter().cloned());
        }
        let stack_flag = language.linked_stack.and_then(|size| {
            family
                .for_linker(compile.first()?, stack::linker_flag(SYSTEM, &toolchain.version, size)?)
        });
        let key = Digest::of(&(
            (&compile, &stack_flag, spec.is_from_scratch),
            &language.track,
            (language.self_contained, &language.reads, &language.library_extensions),
            language.family,
            toolchain.identity,
            libraries.as_ref().map(|libraries| libraries.files.digest()),
            &language.main_name,
            &contents,
            names(source),
            Vec::from_iter(modules.iter().map(|module| (module.name.as_os_str(), &module.content))),
            &language.run,
            // The record's paths mean nothing to a process that spells the root in another way.
            builder.root.join("").as_os_str(),
        ));

        let main = modules
            .iter()
            .find(|module| caller.as_ref().is_some_and(|caller| caller.name == module.name));
        let entry_point = match main {
            Some(main) => family.entry_point(std::slice::from_ref(&main.content)),
            None => family.entry_point(&contents[..source.files.len()]),
        };
        let longest =
            if spec.profile == Profile::Checked { LONGEST_CHECKED_BUILD } else { Duration::MAX };

        Ok(Self {
            source,
            key,
            spec,
            time_limit: language.compile_time_limit.min(longest),
            toolchain,
            compile,
            stack_flag,
            contents,
            libraries,
            modules,
            entry_point,
            caller,
        })
    }

    /// Whether it is the build that the user waits for after a save, and so worth a cache of its
    /// own. Those caches are out of the sandbox's reach.
    pub fn follows_each_edit(&self) -> bool {
        matches!(self.spec.target, Target::Local)
            && self.spec.profile == Profile::Optimised
            && !self.source.language.is_confined
    }

    pub fn is_copied(&self) -> bool {
        is_copied(self.source)
    }

    /// Of the source's files, its companions and its modules.
    pub fn texts(&self) -> Vec<Vec<u8>> {
        self.contents
            .iter()
            .chain(self.modules.iter().map(|module| &module.content))
            .cloned()
            .collect()
    }

    /// The stamps catch an edit that has been undone again.
    pub fn is_unchanged_since(&self, moment: &Stamp) -> bool {
        let is_older = |file| Stamp::of(file).is_ok_and(|stamp| !stamp.changed_after(moment));
        self.source.files.iter().all(is_older)
            && read(self.source).is_ok_and(|contents| contents == self.contents)
    }

    /// Each original with its copy, if it is built from copies.
    pub fn copies(&self, folder: &Path) -> Vec<(PathBuf, PathBuf)> {
        let Source { files, companions, language, path, .. } = self.source;
        if !is_copied(self.source) {
            return Vec::new();
        }
        let name_of =
            |file: &PathBuf| file.strip_prefix(self.source.folder()).unwrap_or(file).to_owned();
        let stem = self.entry_point.as_ref().map_or(&language.main_name, |entry| &entry.file_stem);
        let stem = self.caller.as_ref().map_or(stem, |caller| &caller.solution_stem);
        let main = Path::new(stem).with_extension(path.extension().unwrap_or_default());
        let may_rename =
            self.entry_point.is_some() || !companions.iter().any(|file| name_of(file) == main);
        let copy = |file| if file == path && may_rename { main.clone() } else { name_of(file) };
        let own = files.iter().chain(companions).map(|file| (file.clone(), copy(file)));
        let modules =
            self.modules.iter().map(|module| (module.original.clone(), module.name.clone()));
        own.chain(modules).map(|(original, name)| (original, folder.join(name))).collect()
    }

    pub fn copy_sources(&self, folder: &Path) -> Result<()> {
        // In reverse, so that the main file wins a name that two want.
        for ((original, copy), content) in self.copies(folder).iter().zip(self.texts()).rev() {
            fs::create_dir_all(copy.parent().unwrap_or(folder)).at(folder)?;
            fs::write(copy, content).at(copy)?;
            fs::set_permissions(copy, original.metadata().at(original)?.permissions()).at(copy)?;
        }
        Ok(())
    }

    pub fn compile_command(&self, root: &Path, folder: &Path) -> Vec<OsString> {
        if self.compile.is_empty() {
            return Vec::new();
        }
        let template =
            [&self.compile[..], self.stack_flag.as_slice(), &self.source.language.track].concat();
        self.placeholders(folder).expand(&template, root, &[])
    }

    pub fn program(&self, builder: &Builder, record: Record) -> Program {
        let (folder, language) =
            (builder.root.absolute().join(&record.folder), &self.source.language);
        let inputs = [record.read, Tracked::take(record.read_at_run)];
        let id = Digest::of(&(
            self.key,
            inputs.each_ref().map(Tracked::digest),
            record.environment,
            (&language.signs, language.crash_code),
            language.memory_overhead,
        ));
        let libraries = self.libraries.as_ref().map(|libraries| libraries.files.clone());
        Program {
            id: if record.is_complete { id } else { Digest::unique() },
            inputs: inputs.into_iter().chain(libraries).collect(),
            text: Digest::of(&self.contents),
            env: language.environment.clone(),
            placeholders: self.placeholders(&folder),
            source: self.source.clone(),
            warnings: record.warnings,
            included: record.included.into_iter().map(Into::into).collect(),
            source_map: SourceMap::new(self.copies(&folder)),
            sandbox: builder.sandbox.clone(),
            is_known_to_idle: Arc::default(),
            fork_server: match self.spec.target {
                Target::Helper => fork_server_for(language),
                _ => None,
            },
            from_scratch: family::of(language)
                .may_be_incremental(self)
                .then(|| BuildSpec { is_from_scratch: true, ..self.spec.clone() }),
            folder,
        }
    }

    fn placeholders(&self, folder: &Path) -> Placeholders {
        let copies = self.copies(folder);
        let sources = self.source.files.iter().enumerate();
        let modules =
            self.modules.iter().filter(|module| is_source(&module.name, &self.source.language));
        let mut sources: Vec<_> = sources
            .map(|(index, file)| copies.get(index).map_or(file, |(_, copy)| copy).clone())
            .chain(modules.map(|module| folder.join(&module.name)))
            .collect();
        if let Some(caller) = &self.caller {
            sources.sort_by_key(|file| *file != folder.join(&caller.name));
        }
        Placeholders {
            toolchain: self.toolchain.clone(),
            sources,
            source_folder: self.source.folder().to_owned(),
            folder: folder.to_owned(),
            class: self.entry_point.as_ref().map(|entry| entry.class.clone()).unwrap_or_default(),
        }
    }
}

fn flags(source: &Source, spec: &BuildSpec) -> Vec<String> {
    let Language { compile, local, checks, debug, .. } = &*source.language;
    let of_profile: &[_] = match spec.profile {
        Profile::Optimised => &[],
        Profile::Checked => checks,
        Profile::Debug => debug,
    };
    match &spec.target {
        _ if compile.is_empty() => Vec::new(),
        Target::Local => [compile, local, of_profile].concat(),
        Target::Helper => [compile, of_profile].concat(),
        Target::Judge(setup) => {
            [&without_local_flags(&source.language), &setup.flags, of_profile].concat()
        }
    }
}

/// A user's own `compile` may hold defines and search paths that no judge has.
fn without_local_flags(language: &Language) -> Vec<String> {
    let local = family::of(language).local_flags();
    let mut words = language.compile.iter();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if local.contains(&word.as_str()) {
            words.next();
        } else if !local.iter().any(|flag| word.starts_with(flag)) {
            kept.push(word.clone());
        }
    }
    kept
}

fn names(source: &Source) -> Vec<&OsStr> {
    source.files.iter().chain(&source.companions).map(|file| file.as_os_str()).collect()
}

/// A compiler that does not report what it reads works on copies, so that it cannot read a file that
/// the key does not cover. So does any whose files have to be changed or renamed.
fn is_copied(source: &Source) -> bool {
    source.language.track.is_empty()
        || !source.constants.0.is_empty()
        || source.grader.is_some() && !grader::is_linked(source)
}

fn read(source: &Source) -> Result<Vec<Vec<u8>>> {
    let read = |file: &PathBuf| Ok(source.constants.fill(read_whole(file)?));
    source
        .files
        .iter()
        .chain(source.companions.iter().filter(|_| is_copied(source)))
        .map(read)
        .collect()
}
