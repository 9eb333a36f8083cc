//! The language table: how each kind of source file is built and run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::values::{Seconds, SizeSetting, Words};
use crate::message::{fault, fault_at};
use crate::units::Bytes;

/// `docs/languages.md` explains each field.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub version: Vec<String>,
    pub install: Option<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub track: Vec<String>,
    pub search: Vec<String>,
    pub local: Vec<String>,
    pub checks: Vec<String>,
    pub quick_start: Vec<String>,
    pub precompile: Option<String>,
    pub compile_time_limit: Duration,
    pub time_factor: f64,
    pub memory_overhead: Bytes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageTable {
    extensions: Option<Vec<String>>,
    version: Option<Words>,
    install: Option<String>,
    compile: Option<Words>,
    run: Option<Words>,
    track: Option<Words>,
    search: Option<Words>,
    local: Option<Words>,
    checks: Option<Words>,
    quick_start: Option<Words>,
    precompile: Option<String>,
    compile_time_limit: Option<Seconds>,
    time_factor: Option<f64>,
    memory_overhead: Option<SizeSetting>,
}

/// A later language wins an extension that two claim.
#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub(super) fn built_in() -> Self {
        let mut languages = Self(Vec::new());
        for (name, row) in &super::built_in::<BTreeMap<String, LanguageTable>>(include_str!(
            "../../assets/languages.toml"
        )) {
            languages.add(name, row);
        }
        languages
    }

    pub(super) fn apply(
        &mut self,
        rows: &BTreeMap<String, LanguageTable>,
        file: &Path,
    ) -> Result<()> {
        for (name, row) in rows {
            let is_new = self.0.iter().all(|language| language.name != *name);
            let language = self.add(name, row);
            let table = format!("[languages.{name}]");
            if language.run.is_empty() || is_new && language.extensions.is_empty() {
                let help = "a new language needs both; the built-in ones are rust, cpp, c, python and java";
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
        let index = self.0.iter().position(|language| language.name == name);
        let mut language =
            index.map_or_else(|| Language::named(name), |index| (*self.0[index]).clone());
        overlay!(language, row; extensions, version, install, compile, run, track, search, local, checks);
        overlay!(language, row; quick_start, precompile, compile_time_limit, time_factor, memory_overhead);
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches('.').to_owned();
        }
        // The inherited question would be put to a tool that is no longer used.
        let tools = [language.compile.first(), language.run.first()];
        if row.version.is_none() && !tools.contains(&language.version.first()) {
            (language.version, language.install) = (Vec::new(), row.install.clone());
        }
        let language = Arc::new(language);
        match index {
            Some(index) => self.0[index] = language.clone(),
            None => self.0.push(language.clone()),
        }
        language
    }

    pub fn of(&self, file: &Path) -> Option<&Arc<Language>> {
        self.by_extension(file.extension()?.to_str()?)
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.0.iter().rfind(|language| language.extensions.iter().any(|known| known == extension))
    }

    /// By name or by extension.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        self.0
            .iter()
            .find(|language| language.name == name)
            .or_else(|| self.by_extension(name))
            .ok_or_else(|| {
                let usable = self.0.iter().filter(|language| !language.extensions.is_empty());
                let names: Vec<_> = usable.map(|language| language.name.as_str()).collect();
                fault(
                    format!("unknown language `{}`", name),
                    format!("use one of: {}", names.join(", ")),
                )
            })
    }
}

impl Language {
    fn named(name: &str) -> Self {
        let compile_time_limit = Duration::from_secs(60);
        Self { name: name.into(), compile_time_limit, time_factor: 1.0, ..Self::default() }
    }

    /// Whether `rustc` compiles it, and so takes an edition and crates.
    pub fn is_rust(&self) -> bool {
        self.name == "rust"
    }
}
