//! Settings, built up from layers: the built-in ones, `defaults.toml` files from the outermost in,
//! a package's own, and `problem.toml`.

/// Copies each listed field that a layer sets.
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
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::compare::Rules;
use crate::files::SandboxPolicy;
use crate::scoring::Objective;
use crate::units::Bytes;
use crate::verdict::Allowance;
pub use judges::{ClientKind, Destination, OnlineJudge};
pub use languages::{FamilyName, Language, Languages};
pub use layer::{Layer, parse_for_editing, parse_toml};
pub use values::{FileName, MemoryLimit, Seconds, SizeSetting, ToleranceSetting};

#[derive(Clone)]
pub struct Settings {
    pub name: Option<String>,
    pub url: Option<String>,
    pub judging: JudgingSettings,
    pub allow_unchecked: bool,
    pub diagnose: bool,
    pub sandbox: bool,
    pub shape: Option<Snippet>,
    /// The language of new solutions.
    language: Option<String>,
    pub languages: Languages,
    pub submit: Destination,
    /// Solutions are built with the problem's `grader.*`.
    pub grader: bool,
    pub subtasks: BTreeMap<String, Subtask>,
    judges: Vec<Arc<BTreeMap<String, judges::JudgeTable>>>,
}

/// All the settings that a verdict can depend on. The referee sees no others, and the result cache
/// hashes these whole, so no setting can change a verdict without changing its key.
#[derive(Clone, Serialize)]
pub struct JudgingSettings {
    pub time_limit: Duration,
    pub memory_limit: Bytes,
    pub output_limit: Bytes,
    /// For checkers, interactors, validators, generators and brute forces.
    pub helper_time_limit: Duration,
    pub rules: Rules,
    pub protocol: Protocol,
    /// A settings file or a package chose the protocol, so a checker is known to follow it.
    pub is_protocol_stated: bool,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub raw: bool,
    /// With one, a checker's number is a score that has no maximum.
    pub objective: Option<Objective>,
    pub passes: Passes,
}

/// How often a solution runs on a case.
#[derive(Clone, Debug, Serialize)]
pub enum Passes {
    /// Up to this often, for as long as the checker or the interactor leaves another input.
    AsAsked(usize),
    /// For each run, whether it talks to the interactor. What one leaves is the next one's input.
    Fixed(Vec<bool>),
}

/// A `[subtasks.NAME]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub points: Option<f64>,
    pub cases: Option<Vec<String>>,
    #[serde(default)]
    pub needs: Vec<String>,
}

/// How a checker, interactor or validator is called.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Score,
}

/// Text from a settings file, and where in that file it starts.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    pub text: String,
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl Settings {
    pub fn built_in(policy: SandboxPolicy) -> Self {
        let mut settings = Self {
            sandbox: false,
            name: None,
            url: None,
            judging: JudgingSettings {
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
            },
            allow_unchecked: false,
            diagnose: true,
            shape: None,
            language: None,
            languages: Languages::built_in(),
            submit: Destination::default(),
            grader: false,
            subtasks: BTreeMap::new(),
            judges: Vec::new(),
        };
        settings.confine_if(policy == SandboxPolicy::Always);
        settings.languages.link_with_stack(settings.judging.memory_limit);
        settings
    }

    pub fn apply(&mut self, layer: &Layer) -> Result<()> {
        overlay!(self, layer; name, url, allow_unchecked, diagnose, shape, language, grader, subtasks);
        overlay!(self.judging, layer; time_limit, memory_limit, output_limit, helper_time_limit);
        overlay!(self.judging, layer; protocol, input_file, output_file, raw, objective, passes);
        if self.judging.protocol == Protocol::Score {
            self.judging.objective.get_or_insert(Objective::Max);
        }
        self.judging.rules = layer.rules_over(self.judging.rules);
        self.judging.is_protocol_stated |= layer.protocol.is_some();
        self.submit.apply(&layer.submit);
        if !layer.judges.is_empty() {
            self.judges.push(Arc::new(layer.judges.clone()));
        }
        self.languages.apply(&layer.languages, &layer.file)?;
        self.languages.link_with_stack(self.judging.memory_limit);
        self.confine_if(layer.sandbox == Some(true));
        Ok(())
    }

    /// Nothing turns the sandbox off again, or a stranger's settings could.
    fn confine_if(&mut self, is_asked: bool) {
        self.sandbox |= is_asked;
        if self.sandbox {
            self.languages.confine();
        }
    }

    /// The one that is asked for, or set, or else the first of the usual ones that is installed.
    pub fn language_for_new(&self, asked_for: Option<&str>) -> Result<&Arc<Language>> {
        const USUAL: [&str; 5] = ["rust", "cpp", "python", "java", "c"];
        let is_installed = |name: &&str| {
            self.languages.named(name).is_ok_and(|language| language.missing_tool().is_none())
        };
        let name =
            asked_for.or(self.language.as_deref()).or_else(|| USUAL.into_iter().find(is_installed));
        self.languages.named(name.unwrap_or(USUAL[0]))
    }

    pub fn allowance(&self, language: &Language) -> Allowance {
        Allowance {
            time: self.judging.time_limit.mul_f64(language.time_factor),
            memory: self.judging.memory_limit + language.memory_overhead,
            output: self.judging.output_limit,
        }
    }

    pub fn judges(&self) -> Vec<OnlineJudge> {
        judges::resolve(&self.judges)
    }
}

/// Parses a table that ships inside the binary.
fn built_in<T: serde::de::DeserializeOwned>(text: &str) -> T {
    parse_toml(text, Path::new("built-in")).expect("the built-in tables are valid")
}
