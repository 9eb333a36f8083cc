//! Precompiles the top of a C++ solution, which is most of the cost of building it.
//!
//! The *top* is all that stands before the end of an `#include`: pragmas, defines and other headers.
//! It is the user's template, so it is the same from edit to edit and from problem to problem.
//!
//! 1. [`split`] finds the places where a source could be cut into a top and a rest.
//! 2. A build looks in the [`store`] for the longest top that is ready. If there is one, the compiler
//!    is given a copy of the rest, and [`messages`] makes its words read as if it had not been.
//! 3. A top that would have helped becomes an [`order`], which a detached process makes at low
//!    priority once the request is over. That process refuses a top whose meaning would change.
//! 4. GCC forgets the effect of some pragmas when it saves a header, so [`state`] repeats them.

mod making;
mod messages;
mod order;
mod split;
mod state;
mod store;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::headers;
use crate::cache::Digest;
use crate::compile::command::{DEPFILE, fill};
use crate::compile::family::Compile;
use crate::compile::inputs::mentions::Mentions;
use crate::compile::{Builder, Recipe, Toolchain, depfile, paths, usable_from};
use crate::message::At;
use crate::process::Run;
use crate::settings::Language;
use crate::sys;
pub use making::serve_if_asked;
use order::Order;
pub use order::PendingOrder;
use split::{Cut, Split};
use store::{Header, Status, Store};

/// A source, with the command that builds it.
pub struct Precompiler<'a> {
    builder: &'a Builder,
    store: Store,
    split: Split,
    /// The header whose cost makes a top worth precompiling.
    large_header: &'a str,
    /// The compile command, with only `{source}` and `{program}` still to be filled in.
    command: Vec<OsString>,
    /// A digest of all that decides what a top means, besides its own text.
    setting: Digest,
}

/// A top that has been precompiled.
pub struct Ready {
    cut: Cut,
    key: Digest,
    header: Header,
}

impl<'a> Precompiler<'a> {
    /// Returns `None` if this build can have no precompiled top.
    pub fn for_recipe(builder: &'a Builder, recipe: &'a Recipe) -> Option<Self> {
        let source = recipe.source;
        let is_one_file = source.files.len() == 1 && source.grader.is_none() && !recipe.is_copied();
        if !recipe.follows_each_edit() || !is_one_file {
            return None;
        }
        let text = &recipe.contents[0];
        Self::new(
            builder,
            &source.language,
            &recipe.compile,
            &recipe.toolchain,
            &source.files[0],
            text,
        )
    }

    /// Orders the top that the local builds of a source with this text will want, unless it is ready.
    pub fn prepare(builder: &'a Builder, language: &'a Language, file: &Path, text: &[u8]) {
        if let Ok(toolchain) = builder.toolchain(language)
            && let Some(precompiler) =
                Self::new(builder, language, &language.local_command(), &toolchain, file, text)
            && precompiler.longest_ready().is_none()
            && let Some(cut) = precompiler.split.first_choice(precompiler.large_header, &[])
        {
            precompiler.order(cut);
        }
    }

    fn new(
        builder: &'a Builder,
        language: &'a Language,
        compile: &[String],
        toolchain: &Toolchain,
        file: &Path,
        text: &[u8],
    ) -> Option<Self> {
        let large_header = language.precompile.as_deref()?;
        // Clang looks for a precompiled header only where a flag tells it to.
        if super::is_clang(toolchain) || headers::may_include_itself(file, text) {
            return None;
        }
        let root = &builder.root;
        let folder = file.parent()?;
        let mentions = Mentions::in_command(root, compile, toolchain, folder);
        // A header that the command includes would come before the precompiled one, and disable it.
        if headers::has_forced_header(&mentions) {
            return None;
        }

        let (compiler, flags) = compile.split_first()?;
        let mut command = vec![toolchain.path_of(compiler)?];
        let source_folder = [("{source_folder}", crate::files::or_here(folder).as_os_str())];
        command.extend(flags.iter().map(|word| fill(word, &source_folder)));
        // Loose files in any folder share their tops, so a relative path counts as where it leads.
        let named = headers::search_folders(root, &mentions).into_iter().chain(mentions.files);
        let named: Vec<_> = named.map(|path| root.absolute().join(path).into_os_string()).collect();
        Some(Self {
            builder,
            store: Store::of(root),
            split: Split::of(root, file, text)?,
            large_header,
            setting: Digest::of(&(&command, toolchain.identity, named)),
            command,
        })
    }

    fn key_of(&self, cut: Cut) -> Digest {
        Digest::of(&(self.setting, self.split.top(cut), self.split.flag_for_top(cut)))
    }

    /// The longest of the source's tops that has been precompiled and is still good.
    pub fn longest_ready(&self) -> Option<Ready> {
        for &cut in self.split.cuts().iter().rev() {
            let key = self.key_of(cut);
            if let Status::Ready(header) = self.store.status(key) {
                return Some(Ready { cut, key, header });
            }
        }
        None
    }

    /// Builds into `folder` from a precompiled top and a copy of the rest. What the compiler prints,
    /// and its list of what it read, are made to be those of the whole source.
    pub fn build(
        &self,
        ready: &Ready,
        recipe: &Recipe,
        folder: &Path,
        compile: Compile,
    ) -> Result<Run> {
        self.store.note_use(ready.key);
        let root = self.builder.root.absolute();
        // The executable records the name of the file that was compiled, so the copy keeps it.
        let copy = folder.join(recipe.source.files[0].file_name().unwrap_or_default());
        let text = [store::INCLUDES.as_bytes(), &self.split.rest(ready.cut)].concat();
        fs::write(&copy, text).at(&copy)?;

        let copy_name = usable_from(root, &copy);
        let mut command = recipe.compile_command(root, folder);
        for word in command.iter_mut().filter(|word| *word == self.split.name()) {
            *word = copy_name.clone().into();
        }
        command.extend(["-iquote".into(), usable_from(root, &self.store.folder(ready.key)).into()]);
        command.extend(self.split.flags_for_rest(&copy_name));
        let run = compile(folder, command);
        let _ = fs::remove_file(&copy);

        let mut run = run?;
        let said = [ready.header.warnings.as_slice(), &run.stderr].concat();
        run.stderr = messages::restore(&said, &self.split, &ready.header.top_name, &copy_name);
        self.complete_list(&folder.join(DEPFILE), &ready.header)?;
        Ok(run)
    }

    /// Rewrites the compiler's list of what it read, which has nothing of the precompiled part.
    fn complete_list(&self, list: &Path, header: &Header) -> Result<()> {
        let root = &self.builder.root;
        let Some(of_rest) = depfile::read(root, list) else { return Ok(()) };
        let mut files = vec![root.join(self.split.name())];
        for file in header.listed.iter().map(PathBuf::from).chain(of_rest.files) {
            let restored = self.split.restore_neighbours(&sys::path_bytes(&file));
            let file = root.join(sys::path_from_bytes(restored));
            if !root.is_in_cache(&file) {
                files.push(file);
            }
        }
        depfile::write(list, &files).at(list)
    }

    /// Orders a top for the builds to come, after a build into `folder` that had `ready` or nothing.
    ///
    /// The first choice is one that other problems are likely to share. The longest top may hold
    /// code that is being edited, so it is ordered only once two builds have had it.
    pub fn order_next(&self, ready: Option<&Ready>, folder: &Path) {
        let listed = depfile::read(&self.builder.root, &folder.join(DEPFILE)).unwrap_or_default();
        let listed: Vec<_> =
            listed.files.iter().map(|file| paths::from_root(&self.builder.root, file)).collect();
        if ready.is_none()
            && let Some(cut) = self.split.first_choice(self.large_header, &listed)
            && self.order(cut)
        {
            return;
        }
        if let Some(&longest) = self.split.cuts().last()
            && ready.is_none_or(|ready| ready.cut != longest)
            && self.split.is_costly(longest, self.large_header, &listed)
            && self.store.is_wanted_again(self.key_of(longest))
        {
            self.order(longest);
        }
    }

    /// Returns false if the top has been refused before.
    fn order(&self, cut: Cut) -> bool {
        let key = self.key_of(cut);
        if !matches!(self.store.status(key), Status::Missing) {
            return false;
        }
        let mut command = self.command.clone();
        command.extend(self.split.flag_for_top(cut));
        let order = Order::new(&self.builder.root, key, self.split.top(cut), command);
        self.builder.families.header_order.offer(order);
        true
    }
}

/// Whether a build that had a precompiled top should be tried again without it.
pub fn is_to_blame(run: &Run) -> bool {
    const SIGNS: [&str; 6] =
        ["PCH", ".gch", "precompiled", "internal compiler error", "No such file", "prefix-map"];
    let text = String::from_utf8_lossy(&run.stderr);
    // The pragmas that silence a warning do not reach into the precompiled part.
    let is_from_warning = text.contains("[-Werror");
    !run.succeeded() && (is_from_warning || SIGNS.iter().any(|sign| text.contains(sign)))
}
