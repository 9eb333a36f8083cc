//! A solution's language as one judge has it: what it is called, and how it is built.

use std::sync::Arc;

use anyhow::Result;

use crate::compile::{JudgeSetup, family, is_installed};
use crate::files::Root;
use crate::settings::{FamilyName, Language, OnlineJudge, Settings};

/// In a name, it stands for the edition that was chosen.
const EDITION: &str = "{edition}";

pub struct JudgeLanguage {
    /// As the judge calls it, if that is known.
    pub name: Option<String>,
    /// The row of the language table that the check uses.
    pub row: Arc<Language>,
    pub warning: Option<String>,
    pub setup: JudgeSetup,
    /// Where some of the set-up is a guess: the rest of it.
    pub certain_setup: Option<JudgeSetup>,
}

impl JudgeLanguage {
    pub fn of(
        root: &Root,
        own: &Arc<Language>,
        judge: &OnlineJudge,
        settings: &Settings,
    ) -> Result<Self> {
        let (stated, pattern) = (settings.submit.language.as_ref(), judge.languages.get(&own.name));
        let name_in = |edition: &str| pattern.map(|name| name.replace(EDITION, edition));
        let named_edition = judge
            .editions
            .iter()
            .find(|edition| stated.is_some() && name_in(edition).as_ref() == stated);
        let own_edition =
            family::of(own).edition(root, own)?.filter(|own| judge.editions.contains(own));
        let edition = named_edition.cloned().or(own_edition).or(judge.edition.clone());
        let name = stated.cloned().or_else(|| name_in(edition.as_deref().unwrap_or_default()));

        let by_name = name.as_ref().and_then(|name| judge.flags_by_name.get(name));
        let by_language = judge.flags.get(&own.name);
        let likely = judge.likely_flags.get(&own.name).filter(|_| by_language.is_none());
        let flags =
            [likely, by_name, by_language].into_iter().flatten().flatten().cloned().collect();
        // What the name says is no guess, since the judge is asked for it.
        let names_edition =
            |edition: &String| name.as_ref().is_some_and(|name| name.contains(edition));
        let crates = judge.crates.iter().filter(|_| own.family == Some(FamilyName::Rust));
        let libraries = crates.chain(judge.libraries.get(&own.name).into_iter().flatten());
        let setup = JudgeSetup {
            flags,
            edition: edition.clone(),
            libraries: libraries.cloned().collect(),
            is_lenient: false,
            source_limit: judge.source_limit,
            source_characters: judge.source_characters,
        };
        let certain_setup = (judge.uncertain || likely.is_some()).then(|| JudgeSetup {
            flags: by_name.cloned().unwrap_or_default(),
            edition: edition.filter(names_edition),
            is_lenient: true,
            ..setup.clone()
        });
        let (row, warning) = row_for(own, judge, settings);
        Ok(Self { name, row, warning, setup, certain_setup })
    }
}

/// The language that the judge runs the file as or, with a warning, the solution's own.
fn row_for(
    own: &Arc<Language>,
    judge: &OnlineJudge,
    settings: &Settings,
) -> (Arc<Language>, Option<String>) {
    let Some(other) = judge.runs_as.get(&own.name) else { return (own.clone(), None) };
    let way_out = match settings.languages.named(other) {
        Ok(row) if is_installed(row) => return (row.clone(), None),
        Ok(_) => format!("install {other}"),
        Err(_) => format!("add a [languages.{other}] table"),
    };
    let warning = format!(
        "{} runs {} with {other}, so its times and libraries may differ; {way_out} to check with that",
        judge.name, own.name
    );
    (own.clone(), Some(warning))
}
