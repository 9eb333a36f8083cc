//! Online judges: what each one accepts, and where a problem is submitted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::Language;
use super::parse::parse_built_in;
use super::values::{Seconds, SizeSetting, Words};
use crate::compare::Mode;
use crate::units::Bytes;

/// What is known about one online judge. `docs/submitting.md` has more on each field.
///
/// The maps are keyed by our name for a language, unless their comment says otherwise.
#[derive(Clone, Default)]
pub struct OnlineJudge {
    pub name: String,
    /// The domains by which a problem's address is recognised as this judge's.
    pub hosts: Vec<String>,
    pub client: ClientKind,
    /// The user's name on the judge. If it is set, their submission's verdict is followed.
    pub handle: Option<String>,
    /// The address of the judge's API, which has to answer as Codeforces's does.
    pub api: Option<String>,
    /// The number that stands for a language in the judge's form, keyed by the judge's name for it.
    pub language_ids: BTreeMap<String, u32>,
    /// The port at which the browser extension asks for a file, if that is not its usual one.
    pub port: Option<u16>,
    /// How long a file waits for the browser extension.
    pub expiry: Option<Duration>,
    /// How the judge compares outputs. An imported problem gets this setting.
    pub compare: Option<Mode>,
    /// Whether the judge ignores letter case in outputs. An imported problem gets this setting.
    pub ignore_case: bool,
    /// The largest source file that the judge accepts.
    pub source_limit: Option<Bytes>,
    /// The most characters that a source may have, on a judge that does not count bytes.
    pub source_characters: Option<usize>,
    /// The Rust edition that is used by default.
    pub edition: Option<String>,
    /// The Rust editions that a submission can choose from.
    pub editions: Vec<String>,
    /// The Rust crates that the judge has.
    pub crates: Vec<String>,
    /// The headers and modules that the judge has, and that a bundle therefore need not inline.
    pub libraries: BTreeMap<String, Vec<String>>,
    /// Whether this entry may be out of date, so that breaking its limits is only a warning.
    pub uncertain: bool,
    /// The flags that the judge gives to the compiler.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Further flags, keyed by the judge's own name for a language.
    pub flags_by_name: BTreeMap<String, Vec<String>>,
    /// A guess at the judge's flags, for a language that has no `flags`.
    pub likely_flags: BTreeMap<String, Vec<String>>,
    /// The judge's own name for each language.
    pub languages: BTreeMap<String, String>,
    /// The language that the judge really runs a source with, such as PyPy for Python.
    pub runs_as: BTreeMap<String, String>,
    /// The class that the judge runs: its name, `public` for the public one, or empty for any.
    pub main_class: BTreeMap<String, String>,
    /// The stack that the judge gives to a runtime which is told the size, as a JVM is.
    pub stack: BTreeMap<String, Bytes>,
    /// What to tell the user about a difference that no check can imitate. `*` is any language.
    pub warnings: BTreeMap<String, String>,
}

/// How a solution reaches a judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClientKind {
    /// The user pastes the source into the judge's form.
    #[default]
    Browser,
    /// The browser extension cph-submit collects the source, and fills in Codeforces's form.
    #[serde(rename = "cph-submit")]
    CphSubmit,
    Kattis,
    Domjudge,
    Dmoj,
    Cses,
    /// The judge gives an input to download, and takes the output.
    Output,
}

impl ClientKind {
    /// Whether the submission is made in the user's browser, so that the harness has no credentials.
    pub fn uses_browser(self) -> bool {
        matches!(self, Self::Browser | Self::CphSubmit | Self::Output)
    }
}

/// The `[judges.NAME]` tables of one settings file, by name.
pub type JudgeTables = BTreeMap<String, JudgeTable>;

/// A `[judges.NAME]` table as it is written. Its keys are the fields of [`OnlineJudge`].
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeTable {
    hosts: Option<Vec<String>>,
    client: Option<ClientKind>,
    handle: Option<String>,
    api: Option<String>,
    language_ids: BTreeMap<String, u32>,
    port: Option<u16>,
    expiry: Option<Seconds>,
    compare: Option<Mode>,
    ignore_case: Option<bool>,
    source_limit: Option<SizeSetting>,
    source_characters: Option<usize>,
    edition: Option<String>,
    editions: Option<Vec<String>>,
    crates: Option<Vec<String>>,
    libraries: BTreeMap<String, Vec<String>>,
    uncertain: Option<bool>,
    flags: BTreeMap<String, Words>,
    flags_by_name: BTreeMap<String, Words>,
    likely_flags: BTreeMap<String, Words>,
    languages: BTreeMap<String, String>,
    runs_as: BTreeMap<String, String>,
    main_class: BTreeMap<String, String>,
    stack: BTreeMap<String, SizeSetting>,
    warnings: BTreeMap<String, String>,
}

/// The `[submit]` table, which says where to submit when the problem's `url` cannot.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    /// The name of a row in the table of judges.
    pub judge: Option<String>,
    /// The address of the server, for a judge that has several.
    pub instance: Option<String>,
    pub contest: Option<String>,
    /// What a Kattis course has in place of a contest.
    pub assignment: Option<String>,
    /// The judge's own code for the problem.
    pub problem: Option<String>,
    /// The judge's own name for the language.
    pub language: Option<String>,
    /// How long to wait for the verdict.
    pub wait: Option<Seconds>,
    /// A glob for the name of the input file that the judge gives.
    pub download: Option<String>,
}

impl Destination {
    /// Overrides this table with the keys that a later layer's table sets.
    pub(super) fn apply(&mut self, layer: &Self) {
        // A submission goes to a contest or to an assignment, so setting one clears the other.
        if layer.contest.is_some() || layer.assignment.is_some() {
            self.contest = layer.contest.clone();
            self.assignment = layer.assignment.clone();
        }
        overlay!(self, layer; judge, instance, problem, language, wait, download);
    }
}

/// Applies each layer's tables, in order, to the built-in judges.
pub(super) fn combine(layers: &[Arc<JudgeTables>]) -> Vec<OnlineJudge> {
    let built_in: JudgeTables = parse_built_in(include_str!("../../assets/judges.toml"));
    let from_layers = layers.iter().flat_map(|layer| layer.iter());
    let mut judges = BTreeMap::new();
    for (name, table) in built_in.iter().chain(from_layers) {
        judges.entry(name).or_insert_with(|| OnlineJudge::new(name)).apply(table);
    }
    judges.into_values().collect()
}

impl OnlineJudge {
    /// The flags that the judge is known to give to a language's compiler. `name` is the judge's own
    /// name for the language.
    pub fn known_flags(&self, language: &str, name: Option<&str>) -> Vec<String> {
        let for_name = name.and_then(|name| self.flags_by_name.get(name));
        [for_name, self.flags.get(language)].into_iter().flatten().flatten().cloned().collect()
    }

    /// The language with the judge's size of stack in its `run` command, where that size is known.
    pub fn with_own_stack(&self, language: &Language) -> Language {
        let mut language = language.clone();
        if let Some(stack) = self.stack.get(&language.name) {
            let mebibytes = stack.as_mib().max(1).to_string();
            for word in &mut language.run {
                *word = word.replace("{stack}", &mebibytes);
            }
        }
        language
    }

    /// The warnings for a submission in this language. A user turns one off by making it empty.
    pub fn warnings_for(&self, language: &str) -> Vec<String> {
        let stated = ["*", language].into_iter().filter_map(|key| self.warnings.get(key));
        stated.filter(|warning| !warning.is_empty()).cloned().collect()
    }

    fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn apply(&mut self, table: &JudgeTable) {
        // A user who states the edition knows how the judge is set up.
        if table.edition.is_some() {
            self.uncertain = false;
            self.editions.clear();
        }
        overlay!(self, table; hosts, client, compare, ignore_case, source_limit, source_characters);
        overlay!(self, table; edition, editions, crates, uncertain, handle, api, port);
        self.expiry = table.expiry.map(Duration::from).or(self.expiry);
        override_flags(&mut self.flags, &table.flags);
        override_flags(&mut self.flags_by_name, &table.flags_by_name);
        override_flags(&mut self.likely_flags, &table.likely_flags);
        self.libraries.extend(table.libraries.clone());
        self.main_class.extend(table.main_class.clone());
        self.runs_as.extend(table.runs_as.clone());
        self.languages.extend(table.languages.clone());
        self.language_ids.extend(table.language_ids.clone());
        self.warnings.extend(table.warnings.clone());
        for (language, &size) in &table.stack {
            self.stack.insert(language.clone(), size.into());
        }
    }
}

/// Replaces the flags of each language that a table states, and keeps those of the others.
fn override_flags(flags: &mut BTreeMap<String, Vec<String>>, stated: &BTreeMap<String, Words>) {
    for (language, words) in stated {
        flags.insert(language.clone(), words.0.clone());
    }
}
