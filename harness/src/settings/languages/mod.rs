//! The set of languages: the built-in table, changed by the users' `[languages.NAME]` tables.
//!
//! A user's table wins over the built-in rows in these ways:
//!
//! - A table with a known name changes the keys that it sets.
//! - A complete table, which has both `extensions` and `run`, replaces the language of its name,
//!   unless that is a base language.
//! - A table with a new name defines a language, which gets the extensions that it lists. See
//!   [`inherit`] for the keys that it leaves out.

mod inherit;
mod language;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::parse::parse_built_in;
use crate::message::{fault, fault_at};
use crate::sys::{self, SYSTEM, System};
use crate::units::Bytes;
pub use language::{FamilyName, Language};
use language::{LanguageTable, ReplacedLocal};

const ALL_SYSTEMS: &str = include_str!("../../../assets/languages/all.toml");
const NOT_LINUX: &str = include_str!("../../../assets/languages/not-linux.toml");
const MACOS: &str = include_str!("../../../assets/languages/macos.toml");
const WINDOWS: &str = include_str!("../../../assets/languages/windows.toml");
const NO_SANITIZERS: &str = include_str!("../../../assets/languages/no-sanitizers.toml");

/// The `[languages.NAME]` tables of one settings file, by name.
pub type LanguageTables = BTreeMap<String, LanguageTable>;

/// All the languages that a problem can use. If two list the same extension, the later one gets it.
#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, as they are on this system.
    pub fn built_in() -> Self {
        let mut languages = Self::built_in_on(SYSTEM);
        if !sys::has_sanitizers() {
            languages.apply_built_in(NO_SANITIZERS);
        }
        languages
    }

    fn built_in_on(system: System) -> Self {
        let mut languages = Self(Vec::new());
        for (name, table) in &parse_built_in::<LanguageTables>(ALL_SYSTEMS) {
            // A folder's scripts may start a program in any other language, so their row inherits
            // the signs of a crash and the environment. Every other row is written out in full.
            let mut language = match table.folder_markers {
                Some(_) => inherit::new_language(name, table, &languages.0),
                None => Language::new(name),
            };
            language.is_built_in = true;
            language.base_language = false;
            language.apply(table);
            languages.0.push(Arc::new(language));
        }
        let changes: &[&str] = match system {
            System::Linux => &[],
            System::MacOs => &[NOT_LINUX, MACOS],
            System::Windows => &[NOT_LINUX, WINDOWS],
        };
        for text in changes {
            languages.apply_built_in(text);
        }
        // Languages with ambiguous extensions go first, so that any other can take those
        // extensions.
        languages.0.sort_by_key(|language| !language.ambiguous_extension);
        languages
    }

    fn apply_built_in(&mut self, text: &str) {
        for (name, table) in &parse_built_in::<LanguageTables>(text) {
            self.change_or_add(name, table);
        }
    }

    /// Applies the tables of one settings file. `file` is named in error messages.
    pub(super) fn apply(&mut self, tables: &LanguageTables, file: &Path) -> Result<()> {
        for (written_name, table) in tables {
            if table.is_complete() {
                self.remove_unless_base(written_name);
            }
            let known = self.changed_by(written_name, table);
            let is_new = known.is_none();
            let name = known.map_or(written_name, |language| &language.name).clone();
            if table.local.is_some() {
                self.note_replacement_of_local(&name, file);
            }
            let language = self.change_or_add(&name, table);

            if language.run.is_empty() || (is_new && language.extensions.is_empty()) {
                let cause = format!("[languages.{name}] lacks `extensions` or `run`");
                let others = self.names_besides(&name);
                let help = format!("a language needs both; the others are {others}");
                return Err(fault_at(file, cause, help));
            }
            if table.extra_flags.is_some() && language.is_interpreted() {
                let cause = format!("[languages.{name}]: there is no compiler for `extra_flags`");
                let help = "give the interpreter its flags in `run`, or set `environment`";
                return Err(fault_at(file, cause, help));
            }
            if !(0.1..=100.0).contains(&language.time_factor) {
                let cause = format!("[languages.{name}]: `time_factor` is out of range");
                return Err(fault_at(file, cause, "use 0.1 to 100"));
            }
        }
        Ok(())
    }

    /// Remembers the flags that define `LOCAL`, which `file` is about to replace.
    fn note_replacement_of_local(&mut self, name: &str, file: &Path) {
        let Some(language) = self.0.iter_mut().find(|language| language.name == name) else {
            return;
        };
        let flags = match &language.replaced_local {
            Some(earlier) => earlier.flags.clone(),
            None if language.is_built_in && !language.local.is_empty() => language.local.clone(),
            None => return,
        };
        Arc::make_mut(language).replaced_local = Some(ReplacedLocal { flags, file: file.into() });
    }

    /// Removes the language that has this name in any letter case, unless it is a base language.
    fn remove_unless_base(&mut self, name: &str) {
        self.0.retain(|other| other.base_language || !other.name.eq_ignore_ascii_case(name));
    }

    /// The known language that a table changes, or `None` if the table defines a new one.
    fn changed_by(&self, name: &str, table: &LanguageTable) -> Option<&Arc<Language>> {
        let exact = self.0.iter().find(|language| language.name == name);
        // A complete table called `CPP` is a new language, but a partial one can only mean `cpp`.
        if exact.is_some() || table.is_complete() { exact } else { self.by_name_in_any_case(name) }
    }

    /// Applies a table to the language with exactly this name, or to a new one. Returns the result.
    fn change_or_add(&mut self, name: &str, table: &LanguageTable) -> Arc<Language> {
        let Some(index) = self.0.iter().position(|language| language.name == name) else {
            let mut language = inherit::new_language(name, table, &self.0);
            language.apply(table);
            let language = Arc::new(language);
            self.0.push(language.clone());
            return language;
        };
        Arc::make_mut(&mut self.0[index]).apply(table);
        let language = self.0[index].clone();
        // The table asks for these extensions, so the language moves to the end, where it wins
        // them.
        if language.ambiguous_extension && table.extensions.is_some() {
            self.0[index..].rotate_left(1);
        }
        language
    }

    /// Makes every language's commands and programs run in the sandbox.
    pub(super) fn confine(&mut self) {
        for language in &mut self.0 {
            if !language.is_confined {
                Arc::make_mut(language).is_confined = true;
            }
        }
    }

    /// Sets the stack size that programs are linked with. Linux sets it when a program starts, and
    /// needs none.
    pub(super) fn link_with_stack(&mut self, stack: Bytes) {
        if SYSTEM == System::Linux {
            return;
        }
        for language in &mut self.0 {
            if language.linked_stack != Some(stack) {
                Arc::make_mut(language).linked_stack = Some(stack);
            }
        }
    }

    /// The language of a file, going by its extension.
    pub fn of(&self, file: &Path) -> Option<&Arc<Language>> {
        self.by_extension(file.extension()?.to_str()?)
    }

    /// The language of a folder that holds one of that language's `folder_markers`.
    pub fn of_marked_folder(&self, folder: &Path) -> Option<&Arc<Language>> {
        self.0.iter().rfind(|language| {
            language.folder_markers.iter().any(|marker| folder.join(marker).is_file())
        })
    }

    /// Whether some language has the file's extension, and every such language calls it ambiguous.
    /// Such a file may never have been meant as a program.
    pub fn is_ambiguous(&self, file: &Path) -> bool {
        let Some(extension) = file.extension().and_then(|extension| extension.to_str()) else {
            return false;
        };
        let mut claimants =
            self.0.iter().filter(|language| language.has_extension(extension)).peekable();
        claimants.peek().is_some() && claimants.all(|language| language.ambiguous_extension)
    }

    /// The language that the user means by a word, which may be its name or one of its extensions.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        // A name such as `go` is also an extension. If that is ambiguous, the word means whichever
        // language has the extension.
        let exact =
            self.0.iter().find(|language| language.name == name && !language.ambiguous_extension);
        let found = exact
            .or_else(|| self.by_extension(name))
            .or_else(|| self.by_name_in_any_case(name))
            .or_else(|| self.by_extension(&name.to_lowercase()));
        found.ok_or_else(|| {
            let help = format!("use one of: {}", self.names_besides(name));
            fault(format!("unknown language `{name}`"), help)
        })
    }

    fn by_name_in_any_case(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name.eq_ignore_ascii_case(name))
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.0.iter().rfind(|language| language.has_extension(extension))
    }

    /// Lists, for a message, the other languages that a source file can be in.
    fn names_besides(&self, name: &str) -> String {
        let usable =
            self.0.iter().filter(|other| !other.extensions.is_empty() && other.name != name);
        let mut names: Vec<_> = usable.map(|language| language.name.as_str()).collect();
        names.sort_unstable();
        names.join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_systems_have_the_same_languages_and_never_advise_apt() {
        let names = |languages: &Languages| languages.names_besides("");
        let on_linux = Languages::built_in_on(System::Linux);
        for system in [System::MacOs, System::Windows] {
            let languages = Languages::built_in_on(system);
            assert_eq!(names(&languages), names(&on_linux));
            for language in &languages.0 {
                let advice = language.install.as_deref().unwrap_or_default();
                assert!(!advice.contains("apt "), "{} on {system:?}", language.name);
            }
        }
    }

    #[test]
    fn no_source_file_needs_a_unix_tool_on_windows() {
        let languages = Languages::built_in_on(System::Windows);
        for language in languages.0.iter().filter(|language| !language.extensions.is_empty()) {
            let commands =
                [&language.compile, &language.run].into_iter().chain(&language.debuggers);
            for tool in commands.filter_map(|command| command.first()) {
                assert!(!["sh", "env", "rust-gdb"].contains(&tool.as_str()), "{}", language.name);
            }
        }
    }
}
