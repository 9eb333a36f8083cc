//! The language table: how each kind of source file is built and run.

mod inherit;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::FileName;
use super::values::{Seconds, SizeSetting, Words};
use crate::message::{fault, fault_at};
use crate::sys::{self, SYSTEM, System};
use crate::units::Bytes;
use crate::verdict::Signs;

/// `docs/languages.md` explains each field.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Language {
    pub name: String,
    pub family: Option<FamilyName>,
    pub extensions: Vec<String>,
    pub library_extensions: Vec<String>,
    pub submit_extension: Option<String>,
    pub folder_markers: Vec<String>,
    pub main_name: String,
    pub version: Vec<String>,
    pub install: Option<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub track: Vec<String>,
    pub search: Vec<String>,
    pub local: Vec<String>,
    pub checks: Vec<String>,
    pub debug: Vec<String>,
    pub debuggers: Vec<Vec<String>>,
    pub quick_start: Vec<String>,
    pub precompile: Option<String>,
    pub compile_time_limit: Duration,
    pub time_factor: f64,
    pub memory_overhead: Bytes,
    pub self_contained: bool,
    pub reads: Vec<String>,
    pub variables: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub signs: Signs,
    pub crash_code: u8,
    /// The stack to link its programs with, on a system where it cannot be set when they start.
    pub linked_stack: Option<Bytes>,
    /// Its commands and its programs run in the sandbox.
    pub is_confined: bool,
    /// A file with one of the language's extensions need not be a program.
    pub ambiguous_extension: bool,
    /// New languages inherit from this one, and no table replaces it.
    pub base_language: bool,
    /// The language is a row of the built-in table, though settings may have changed it.
    pub is_built_in: bool,
}

/// Each has a folder in `build/family`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FamilyName {
    Rust,
    C,
    Jvm,
    Python,
    Go,
    Kotlin,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    family: Option<FamilyName>,
    extensions: Option<Vec<String>>,
    ambiguous_extension: Option<bool>,
    base_language: Option<bool>,
    library_extensions: Option<Vec<String>>,
    submit_extension: Option<String>,
    folder_markers: Option<Vec<String>>,
    main_name: Option<FileName>,
    version: Option<Words>,
    install: Option<String>,
    compile: Option<Words>,
    run: Option<Words>,
    track: Option<Words>,
    search: Option<Words>,
    local: Option<Words>,
    checks: Option<Words>,
    debug: Option<Words>,
    debuggers: Option<Vec<Words>>,
    quick_start: Option<Words>,
    precompile: Option<String>,
    compile_time_limit: Option<Seconds>,
    time_factor: Option<f64>,
    memory_overhead: Option<SizeSetting>,
    self_contained: Option<bool>,
    reads: Option<Vec<String>>,
    variables: Option<Vec<String>>,
    #[serde(default)]
    environment: BTreeMap<String, String>,
    crash_code: Option<u8>,
    crash_signs: Option<Vec<String>>,
    memory_signs: Option<Vec<String>>,
    stack_signs: Option<Vec<String>>,
}

/// A later language wins an extension that two claim.
#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub(super) fn built_in() -> Self {
        let mut languages = Self(Vec::new());
        for (name, row) in &crate::settings::built_in::<BTreeMap<String, LanguageTable>>(
            include_str!("../../../assets/languages/all.toml"),
        ) {
            // A script may start a program in any other language.
            let base = match row.folder_markers {
                Some(_) => inherit::base(name, row, &languages.0),
                None => Language::named(name),
            };
            let base = Language { is_built_in: true, base_language: false, ..base };
            languages.0.push(Arc::new(base.with(row)));
        }
        let changes = [
            (SYSTEM != System::Linux, include_str!("../../../assets/languages/not-linux.toml")),
            (SYSTEM == System::Windows, include_str!("../../../assets/languages/windows.toml")),
            (!sys::has_sanitizers(), include_str!("../../../assets/languages/no-sanitizers.toml")),
        ];
        for (_, text) in changes.into_iter().filter(|(applies, _)| *applies) {
            for (name, row) in &crate::settings::built_in::<BTreeMap<String, LanguageTable>>(text) {
                languages.add(name, row);
            }
        }
        languages.0.sort_by_key(|language| !language.ambiguous_extension);
        languages
    }

    pub(super) fn apply(
        &mut self,
        rows: &BTreeMap<String, LanguageTable>,
        file: &Path,
    ) -> Result<()> {
        for (name, row) in rows {
            // A table that is complete in itself is a new language, however it is spelled.
            let is_complete = row.extensions.is_some() && row.run.is_some();
            if is_complete {
                self.0
                    .retain(|other| other.base_language || !other.name.eq_ignore_ascii_case(name));
            }
            let known = self
                .0
                .iter()
                .find(|language| language.name == *name)
                .or(self.in_any_case(name).filter(|_| !is_complete));
            let name = &known.map_or(name, |language| &language.name).clone();
            let is_new = self.0.iter().all(|language| language.name != *name);
            let language = self.add(name, row);
            let table = format!("[languages.{name}]");
            if language.run.is_empty() || is_new && language.extensions.is_empty() {
                let help =
                    format!("a language needs both; the others are {}", self.names_besides(name));
                return Err(fault_at(file, format!("{table} lacks `extensions` or `run`"), help));
            }
            if !(0.1..=100.0).contains(&language.time_factor) {
                return Err(fault_at(
                    file,
                    format!("{table}: `time_factor` is out of range"),
                    "use 0.1 to 100",
                ));
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, row: &LanguageTable) -> Arc<Language> {
        match self.0.iter().position(|language| language.name == name) {
            Some(index) => {
                let language = Arc::new((*self.0[index]).clone().with(row));
                self.0[index] = language.clone();
                // It no longer gives way, as these extensions were asked for.
                if language.ambiguous_extension && row.extensions.is_some() {
                    self.0[index..].rotate_left(1);
                }
                language
            }
            None => {
                let language = Arc::new(inherit::base(name, row, &self.0).with(row));
                self.0.push(language.clone());
                language
            }
        }
    }

    pub(super) fn confine(&mut self) {
        for language in self.0.iter_mut().filter(|language| !language.is_confined) {
            Arc::make_mut(language).is_confined = true;
        }
    }

    pub(super) fn link_with_stack(&mut self, stack: Bytes) {
        let stack = Some(stack).filter(|_| SYSTEM != System::Linux);
        for language in self.0.iter_mut().filter(|language| language.linked_stack != stack) {
            Arc::make_mut(language).linked_stack = stack;
        }
    }

    fn names_besides(&self, name: &str) -> String {
        let usable =
            self.0.iter().filter(|other| !other.extensions.is_empty() && other.name != name);
        let mut names: Vec<_> = usable.map(|language| language.name.as_str()).collect();
        names.sort_unstable();
        names.join(", ")
    }

    /// The language that a folder is in because it holds a certain file.
    pub fn of_marked_folder(&self, folder: &Path) -> Option<&Arc<Language>> {
        self.0.iter().rfind(|language| {
            language.folder_markers.iter().any(|marker| folder.join(marker).is_file())
        })
    }

    pub fn of(&self, file: &Path) -> Option<&Arc<Language>> {
        self.by_extension(file.extension()?.to_str()?)
    }

    /// Whether every language that has the file's extension calls it ambiguous. Such a file may
    /// never have been meant as a program.
    pub fn is_ambiguous(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        let has_it = |language: &&Arc<Language>| {
            language.extensions.iter().any(|known| extension == known.as_str())
        };
        self.of(file).is_some()
            && self.0.iter().filter(has_it).all(|language| language.ambiguous_extension)
    }

    fn in_any_case(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name.eq_ignore_ascii_case(name))
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.0.iter().rfind(|language| language.extensions.iter().any(|known| known == extension))
    }

    /// By name or by extension.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        self.0
            .iter()
            .find(|language| language.name == name && !language.ambiguous_extension)
            .or_else(|| self.by_extension(name))
            .or_else(|| self.in_any_case(name))
            .or_else(|| self.by_extension(&name.to_lowercase()))
            .ok_or_else(|| {
                fault(
                    format!("unknown language `{name}`"),
                    format!("use one of: {}", self.names_besides(name)),
                )
            })
    }
}

impl Language {
    fn named(name: &str) -> Self {
        let compile_time_limit = Duration::from_secs(60);
        Self {
            name: name.into(),
            compile_time_limit,
            time_factor: 1.0,
            crash_code: 1,
            base_language: true,
            main_name: "main".into(),
            ..Self::default()
        }
    }

    /// The first of its tools that cannot be found.
    pub fn missing_tool(&self) -> Option<&str> {
        let tools =
            [&self.version, &self.compile, &self.run].into_iter().flat_map(|words| words.first());
        tools.map(String::as_str).find(|name| !name.contains('{') && sys::find_tool(name).is_none())
    }

    fn with(mut self, row: &LanguageTable) -> Self {
        overlay!(self, row; family, extensions, folder_markers, main_name, version, install);
        overlay!(self, row; compile, run, track, search, local, checks, quick_start, precompile, debug);
        overlay!(self, row; library_extensions, submit_extension, reads, crash_code);
        overlay!(self, row; ambiguous_extension, base_language);
        if let Some(commands) = &row.debuggers {
            self.debuggers = commands.iter().map(|command| command.0.clone()).collect();
        }
        overlay!(self, row; compile_time_limit, time_factor, memory_overhead, variables, self_contained);
        overlay!(self.signs, row; crash_signs, memory_signs, stack_signs);
        self.environment.extend(row.environment.clone());
        let extensions = self.extensions.iter_mut().chain(&mut self.library_extensions);
        for extension in extensions.chain(&mut self.submit_extension) {
            *extension = extension.trim_start_matches('.').to_owned();
        }
        // The inherited question would be put to a tool that is no longer used.
        let is_used = |tool| self.compile.contains(tool) || self.run.contains(tool);
        if row.version.is_none() && !self.version.first().is_some_and(is_used) {
            (self.version, self.install) = (Vec::new(), row.install.clone());
        }
        self
    }
}
