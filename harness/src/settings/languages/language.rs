//! One language: how its source files are built and run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::settings::values::{FileName, Seconds, SizeSetting, Words};
use crate::sys;
use crate::units::Bytes;
use crate::verdict::Signs;

/// A language, with every table that names it applied. `docs/languages.md` has more on each field,
/// and lists the placeholders that commands can hold.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Language {
    pub name: String,
    pub family: Option<FamilyName>,
    /// The extensions of the language's sources, without the dot. A new file gets the first.
    pub extensions: Vec<String>,
    /// Further extensions of the files that a source can import.
    pub library_extensions: Vec<String>,
    /// The extension that a source has when it is submitted, such as `py` for PyPy.
    pub submit_extension: Option<String>,
    /// A program that is a folder is in this language if it holds a file with one of these names.
    pub folder_markers: Vec<String>,
    /// The name, without its extension, of the copy of the source that is compiled or run.
    pub main_name: String,
    /// The command that prints the compiler's version.
    pub version: Vec<String>,
    /// The hint that is shown when the compiler is missing.
    pub install: Option<String>,
    /// The command that compiles a source. It is empty if nothing has to be compiled.
    pub compile: Vec<String>,
    /// The command that runs a program.
    pub run: Vec<String>,
    /// The flags that make the compiler list the files that it reads.
    pub track: Vec<String>,
    /// The flags that let a checker or another helper find the files beside it.
    pub search: Vec<String>,
    /// The flags for builds on the user's machine, which a submission is built without.
    pub local: Vec<String>,
    /// The user's own flags for every build on their machine. Each table adds to these.
    pub extra_flags: Vec<String>,
    /// The built-in `local` flags, if a settings file has replaced them.
    pub replaced_local: Option<ReplacedLocal>,
    /// Whether an online judge's flags have taken the place of the user's own in `local`.
    pub has_judges_flags: bool,
    /// The flags for the build with run-time checks.
    pub checks: Vec<String>,
    /// The flags that follow `checks` in a second build, for the cases on which the first is slow.
    pub light_checks: Vec<String>,
    /// The flags for the build that a debugger runs.
    pub debug: Vec<String>,
    /// The commands that start a debugger. The first one that is installed is used.
    pub debuggers: Vec<Vec<String>>,
    /// The flags that make a program start faster, such as those for static linking.
    pub quick_start: Vec<String>,
    /// The header to precompile.
    pub precompile: Option<String>,
    pub compile_time_limit: Duration,
    /// The number by which a problem's time limit is multiplied.
    pub time_factor: f64,
    /// The amount that is added to a problem's memory limit.
    pub memory_overhead: Bytes,
    /// Whether the compiler reads only the source, the files that its command names, and `reads`.
    pub self_contained: bool,
    /// The files and folders that the language's tools read without being told to.
    pub reads: Vec<String>,
    /// Globs for the environment variables that the compiler reads.
    pub variables: Vec<String>,
    /// The variables that are set for the compiler and the program.
    pub environment: BTreeMap<String, String>,
    /// The lines on stderr by which a crash and its kind are recognised.
    pub signs: Signs,
    /// The exit code after an uncaught exception.
    pub crash_code: u8,
    /// The stack size to link programs with, on a system where it cannot be set when they start.
    pub linked_stack: Option<Bytes>,
    /// Whether the language's commands and programs run in the sandbox.
    pub is_confined: bool,
    /// Whether a file with one of the extensions may be something else than a program, as a `.d`
    /// file often is. Any other language that lists such an extension gets it.
    pub ambiguous_extension: bool,
    /// Whether other tables build on this language. New languages inherit from a base language, and
    /// a table of its name changes it but never replaces it. A user's language is one by default.
    pub base_language: bool,
    /// Whether the language is a row of the built-in table, though settings may have changed it.
    pub is_built_in: bool,
}

/// The flags that define `LOCAL`, and the settings file whose `local` key has replaced them.
#[derive(Clone, Debug, Serialize)]
pub struct ReplacedLocal {
    pub flags: Vec<String>,
    pub file: PathBuf,
}

/// A group of languages that has support in code, in `compile/family/`, for what a table cannot
/// say.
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

/// A `[languages.NAME]` table as it is written. [`Language`] says what its keys mean.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    pub(super) family: Option<FamilyName>,
    pub(super) extensions: Option<Vec<String>>,
    ambiguous_extension: Option<bool>,
    base_language: Option<bool>,
    library_extensions: Option<Vec<String>>,
    submit_extension: Option<String>,
    pub(super) folder_markers: Option<Vec<String>>,
    main_name: Option<FileName>,
    version: Option<Words>,
    install: Option<String>,
    pub(super) compile: Option<Words>,
    pub(super) run: Option<Words>,
    track: Option<Words>,
    search: Option<Words>,
    pub(super) local: Option<Words>,
    pub(super) extra_flags: Option<Words>,
    checks: Option<Words>,
    light_checks: Option<Words>,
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
    thread_signs: Option<Vec<String>>,
}

impl LanguageTable {
    /// Whether the table has the keys that are needed to define a language by itself.
    pub(super) fn is_complete(&self) -> bool {
        self.extensions.is_some() && self.run.is_some()
    }
}

impl Language {
    /// The extension that a new source gets.
    pub fn usual_extension(&self) -> &str {
        self.extensions.first().unwrap_or(&self.name)
    }

    /// A language that has only a name, and the default for every other key.
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            main_name: "main".into(),
            compile_time_limit: Duration::from_secs(60),
            time_factor: 1.0,
            crash_code: 1,
            base_language: true,
            ..Self::default()
        }
    }

    /// The first tool that the language's commands start and that is not installed.
    pub fn missing_tool(&self) -> Option<&str> {
        for command in [&self.version, &self.compile, &self.run] {
            let Some(tool) = command.first() else { continue };
            let is_placeholder = tool.contains('{');
            if !is_placeholder && sys::find_tool(tool).is_none() {
                return Some(tool);
            }
        }
        None
    }

    /// The command that compiles a solution on the user's machine, with its placeholders.
    pub fn local_command(&self) -> Vec<String> {
        [&self.compile[..], &self.local, &self.extra_flags].concat()
    }

    /// Whether the source itself is run. `compile` then at most checks its syntax.
    pub(super) fn is_interpreted(&self) -> bool {
        self.compile.is_empty() || self.run.iter().any(|word| word.contains("{source}"))
    }

    /// Whether a word of the local command is about the macro `LOCAL`, as `-DLOCAL=1` and `-ULOCAL` are.
    pub fn has_flag_for_local(&self) -> bool {
        let is_about_local = |word: &String| word.ends_with("LOCAL") || word.contains("LOCAL=");
        let is_other_macro = |word: &String| word.contains("_LOCAL");
        self.local_command().iter().any(|word| is_about_local(word) && !is_other_macro(word))
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|own| own == extension)
    }

    /// Overrides the language's keys with those that the table sets.
    pub(super) fn apply(&mut self, table: &LanguageTable) {
        overlay!(self, table; family, extensions, ambiguous_extension, base_language);
        overlay!(self, table; library_extensions, submit_extension, folder_markers, main_name);
        overlay!(self, table; version, install, compile, run);
        overlay!(self, table; track, search, local, checks, light_checks);
        overlay!(self, table; debug, quick_start, precompile);
        overlay!(self, table; compile_time_limit, time_factor, memory_overhead);
        overlay!(self, table; self_contained, reads, variables, crash_code);
        overlay!(self.signs, table; crash_signs, memory_signs, stack_signs, thread_signs);
        if let Some(commands) = &table.debuggers {
            self.debuggers = commands.iter().map(|command| command.0.clone()).collect();
        }
        if let Some(flags) = &table.extra_flags {
            self.extra_flags.extend(flags.0.iter().map(|flag| with_home_folder(flag)));
        }
        self.environment.extend(table.environment.clone());
        self.remove_dots_from_extensions();

        // Drop the inherited `version` command and `install` hint if they are about a compiler that
        // this table no longer uses.
        if table.version.is_none() && !self.uses_tool_of_version_command() {
            self.version = Vec::new();
            self.install = table.install.clone();
        }
    }

    /// A table may write `".py"` for `"py"`.
    fn remove_dots_from_extensions(&mut self) {
        let remove_dot = |extension: &mut String| {
            *extension = extension.trim_start_matches('.').to_owned();
        };
        self.extensions.iter_mut().for_each(remove_dot);
        self.library_extensions.iter_mut().for_each(remove_dot);
        if let Some(extension) = &mut self.submit_extension {
            remove_dot(extension);
        }
    }

    fn uses_tool_of_version_command(&self) -> bool {
        let Some(tool) = self.version.first() else { return false };
        self.compile.contains(tool) || self.run.contains(tool)
    }
}

/// Spells out the home folder at the start of a path, or of a flag's value as in `-I~/lib`. People
/// copy their flags from a shell, which does that for them.
fn with_home_folder(flag: &str) -> String {
    let is_name_of_flag = |start: &str| start.starts_with('-') && !start.starts_with("-D");
    for mark in ["~/", "$HOME/", "${HOME}/"] {
        if let Some((start, rest)) = flag.split_once(mark)
            && (start.is_empty() || is_name_of_flag(start) && !start.contains('/'))
            && let Some(home) = std::env::home_dir()
        {
            return format!("{start}{}", home.join(rest).display());
        }
    }
    flag.to_owned()
}
