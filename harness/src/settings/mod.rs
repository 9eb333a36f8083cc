//! A problem's settings, built up from layers.
//!
//! Each layer overrides the ones before it. The order is: the built-in settings, the
//! `defaults.toml` files from the outermost folder inwards, a package's own settings, and
//! `problem.toml`.

/// Copies each listed field from a layer to the target, if the layer sets that field.
macro_rules! overlay {
    ($target:expr, $layer:expr; $($field:ident),+) => {
        $(if let Some(value) = &$layer.$field {
            $target.$field = value.clone().into();
        })+
    };
}

mod judges;
mod languages;
mod layer;
mod parse;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::compare::Rules;
use crate::files::SandboxPolicy;
use crate::scoring::Objective;
use crate::units::Bytes;
use crate::verdict::Allowance;
use judges::JudgeTables;
pub use judges::{ClientKind, Destination, OnlineJudge};
pub use languages::{FamilyName, Language, Languages};
pub use layer::Layer;
pub use parse::parse_toml;
pub use values::{FileName, MemoryLimit, Seconds, SizeSetting, ToleranceSetting};

/// If no language is chosen for a new solution, it gets the first of these that is installed.
const PREFERRED_LANGUAGES: [&str; 5] = ["rust", "cpp", "python", "java", "c"];

/// What all the layers of one problem add up to. `docs/settings.md` explains each key.
#[derive(Clone)]
pub struct Settings {
    /// The problem's title.
    pub name: Option<String>,
    /// The address of the problem's page on an online judge.
    pub url: Option<String>,
    pub judging: JudgingSettings,
    /// Whether a solution passes although some of its outputs could not be checked.
    pub allow_unchecked: bool,
    /// Whether to look for the likely cause of a failure.
    pub diagnose: bool,
    /// Whether the problem's programs and their compilers run in the sandbox.
    pub sandbox: bool,
    /// The description of the input, from the key `input`.
    pub shape: Option<Snippet>,
    /// The language of new solutions.
    pub language: Option<String>,
    pub languages: Languages,
    pub submit: Destination,
    /// Whether solutions are built together with the problem's `grader.*`.
    pub grader: bool,
    /// Further files of the problem's that are built with its `grader.*`.
    pub grader_files: Vec<String>,
    /// The name under which a grader imports the solution.
    pub solution_module: Option<FileName>,
    pub subtasks: BTreeMap<String, Subtask>,
    /// Each layer's `[judges.NAME]` tables. Few commands need them, so they are combined only on
    /// request.
    judge_layers: Vec<Arc<JudgeTables>>,
}

/// All the settings that a verdict can depend on. The referee sees no others, and the result cache
/// hashes this struct whole, so no setting can change a verdict without changing its cache key.
#[derive(Clone, Serialize)]
pub struct JudgingSettings {
    pub time_limit: Duration,
    pub memory_limit: Bytes,
    pub output_limit: Bytes,
    /// The time limit of checkers, interactors, validators, generators and brute forces.
    pub helper_time_limit: Duration,
    /// How an output is compared with the answer where there is no checker.
    pub rules: Rules,
    pub protocol: Protocol,
    /// Whether a settings file or a package chose the protocol. If so, the checker is known to
    /// follow it.
    pub is_protocol_stated: bool,
    /// The file that the solution reads in place of stdin.
    pub input_file: Option<FileName>,
    /// The file that the solution writes in place of stdout.
    pub output_file: Option<FileName>,
    /// Whether cases are used byte for byte, without cleaning their encoding and line ends.
    pub raw: bool,
    /// If this is set, the number that a checker gives is a score that has no maximum.
    pub objective: Option<Objective>,
    pub passes: Passes,
    /// If this is set, the interactor is the manager of a communication task.
    pub communication: Option<Communication>,
}

/// How often a solution runs on one case.
#[derive(Clone, Debug, Serialize)]
pub enum Passes {
    /// The solution runs again for as long as the checker or the interactor leaves another input,
    /// and at most this many times in all.
    AsAsked(usize),
    /// The solution runs once for each element. What one run leaves is the next run's input.
    Fixed(Vec<PassKind>),
}

/// How a solution talks to the manager of a communication task.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Communication {
    /// How many processes of the solution run side by side.
    pub processes: usize,
    pub pipes: Pipes,
}

/// How each process of a solution gets its two pipes to the manager.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Pipes {
    /// Their paths are its first arguments.
    AsArguments,
    /// They are its stdin and its stdout.
    AsStreams,
}

/// Where one run of a solution gets its input from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum PassKind {
    /// The solution reads a file.
    Batch,
    /// The solution talks to the interactor, if the problem has one.
    Interactive,
}

/// A `[subtasks.NAME]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub points: Option<f64>,
    /// Globs for the names of the subtask's cases. By default, it has the cases named after it.
    pub cases: Option<Vec<String>>,
    /// The names of the subtasks that have to pass too.
    #[serde(default)]
    pub needs: Vec<String>,
}

/// How a checker, interactor or validator is called, and how it gives its result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Score,
}

/// Text from a settings file, and where in that file it starts. Lines and columns count from 1.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    pub text: String,
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl Settings {
    /// The settings before any file is applied.
    pub fn built_in(policy: SandboxPolicy) -> Self {
        let mut settings = Self {
            name: None,
            url: None,
            judging: JudgingSettings::built_in(),
            allow_unchecked: false,
            diagnose: true,
            sandbox: policy == SandboxPolicy::Always,
            shape: None,
            language: None,
            languages: Languages::built_in(),
            submit: Destination::default(),
            grader: false,
            grader_files: Vec::new(),
            solution_module: None,
            subtasks: BTreeMap::new(),
            judge_layers: Vec::new(),
        };
        settings.update_languages();
        settings
    }

    /// Overrides these settings with whatever the layer sets.
    pub fn apply(&mut self, layer: &Layer) -> Result<()> {
        overlay!(self, layer; name, url, allow_unchecked, diagnose);
        overlay!(self, layer; shape, language, grader, subtasks);
        overlay!(self, layer; grader_files, solution_module);
        self.judging.apply(layer);
        self.submit.apply(&layer.submit);
        if !layer.judges.is_empty() {
            self.judge_layers.push(Arc::new(layer.judges.clone()));
        }
        self.languages.apply(&layer.languages, &layer.file)?;
        // No layer can turn the sandbox off again, since a stranger may have written that layer.
        if layer.sandbox == Some(true) {
            self.sandbox = true;
        }
        self.update_languages();
        Ok(())
    }

    /// Passes on to every language the general settings that affect how it builds.
    fn update_languages(&mut self) {
        self.languages.link_with_stack(self.judging.memory_limit);
        if self.sandbox {
            self.languages.confine();
        }
    }

    /// The language of a new program: the one that is asked for, or else the one that the settings
    /// name, or else the first of the preferred ones that is installed.
    pub fn language_for_new(&self, asked_for: Option<&str>) -> Result<&Arc<Language>> {
        if let Some(name) = asked_for.or(self.language.as_deref()) {
            return self.languages.named(name);
        }
        for name in PREFERRED_LANGUAGES {
            if let Ok(language) = self.languages.named(name)
                && language.missing_tool().is_none()
            {
                return Ok(language);
            }
        }
        self.languages.named(PREFERRED_LANGUAGES[0])
    }

    /// The problem's limits, with the extra time and memory that the language gets.
    pub fn allowance(&self, language: &Language) -> Allowance {
        Allowance {
            time: self.judging.time_limit.mul_f64(language.time_factor),
            memory: self.judging.memory_limit + language.memory_overhead,
            output: self.judging.output_limit,
        }
    }

    /// Every online judge that is built in or that a settings file defines, in order of name.
    pub fn judges(&self) -> Vec<OnlineJudge> {
        judges::combine(&self.judge_layers)
    }
}

impl JudgingSettings {
    fn built_in() -> Self {
        Self {
            time_limit: Duration::from_secs(2),
            memory_limit: Bytes::mib(256),
            output_limit: Bytes::mib(64),
            helper_time_limit: Duration::from_secs(10),
            rules: Rules::default(),
            protocol: Protocol::Testlib,
            is_protocol_stated: false,
            input_file: None,
            output_file: None,
            raw: false,
            objective: None,
            passes: Passes::AsAsked(100),
            communication: None,
        }
    }

    fn apply(&mut self, layer: &Layer) {
        overlay!(self, layer; time_limit, memory_limit, output_limit, helper_time_limit);
        overlay!(self, layer; protocol, input_file, output_file, raw, objective, passes);
        overlay!(self, layer; communication);
        if self.protocol == Protocol::Score && self.objective.is_none() {
            self.objective = Some(Objective::Max);
        }
        self.rules = layer.rules_over(self.rules);
        self.is_protocol_stated |= layer.protocol.is_some();
    }
}
