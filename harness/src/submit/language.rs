//! Works out what an online judge calls a solution's language, and how the judge builds it.

use std::sync::Arc;

use anyhow::Result;

use super::standard::Standard;
use crate::compile::flags::{own_standard, split_standard};
use crate::compile::{JudgeSetup, family, is_installed};
use crate::files::Root;
use crate::message::fault;
use crate::settings::{FamilyName, Language, OnlineJudge, Settings};

/// The placeholder for the chosen edition in a judge's name for a language.
const EDITION: &str = "{edition}";

/// A solution's language, as one online judge has it.
#[derive(Clone)]
pub struct JudgeLanguage {
    /// The judge's name for the language, if that is known.
    pub name: Option<String>,
    /// Whether the user has set `name` under `[submit]`.
    is_name_stated: bool,
    /// The row of the language table with which the solution is checked before it is sent.
    pub row: Arc<Language>,
    /// A warning that the judge runs the file with a program that is not available here.
    pub warning: Option<String>,
    /// How the judge builds the file, as far as that is known or guessed.
    pub setup: JudgeSetup,
    /// The set-up without its guesses. It is absent if nothing in `setup` is a guess.
    pub certain_setup: Option<JudgeSetup>,
}

impl JudgeLanguage {
    /// Works out how `judge` treats a solution that is written in the language `own`.
    pub fn of(
        root: &Root,
        own: &Arc<Language>,
        judge: &OnlineJudge,
        settings: &Settings,
    ) -> Result<Self> {
        let stated_name = settings.submit.language.as_deref();
        let edition = choose_edition(root, own, judge, stated_name)?;
        let name = match stated_name {
            Some(name) => Some(name.to_owned()),
            None => name_on_judge(own, judge, edition.as_deref().unwrap_or_default()),
        };

        let flags_for_name = name.as_ref().and_then(|name| judge.flags_by_name.get(name));
        let guessed_flags = match judge.flags.get(&own.name) {
            Some(_) => None,
            None => judge.likely_flags.get(&own.name),
        };
        // Of two flags for one thing the later counts, so what is known of the judge goes last.
        let mut flags = own_standard(own);
        flags.extend(guessed_flags.into_iter().flatten().cloned());
        flags.extend(judge.known_flags(&own.name, name.as_deref()));
        let setup = JudgeSetup {
            flags,
            edition,
            libraries: libraries_on_judge(own, judge),
            is_lenient: false,
            source_limit: judge.source_limit,
            source_characters: judge.source_characters,
        };

        let mut certain_setup = None;
        if judge.uncertain || guessed_flags.is_some() {
            // What the language's name implies is no guess, since the judge is asked for that name.
            certain_setup = Some(JudgeSetup {
                flags: [own_standard(own), flags_for_name.cloned().unwrap_or_default()].concat(),
                edition: edition_if_named(&setup, name.as_deref()),
                is_lenient: true,
                ..setup.clone()
            });
        }
        let (row, warning) = row_for(own, judge, settings);
        let row = Arc::new(judge.with_own_stack(&row));
        Ok(Self { name, is_name_stated: stated_name.is_some(), row, warning, setup, certain_setup })
    }

    /// Takes the judge's name for the standard that the file was `checked` in, if that is not the
    /// usual one. That happens when the user has set the judge's flags, or has an old compiler.
    pub fn rename_for_standard(&mut self, judge: &OnlineJudge, checked: &JudgeSetup) {
        let Some(standard) = self.unexpected_standard(judge, checked) else { return };
        let mut names = judge.language_ids.keys();
        if !self.is_name_stated
            && let Some(name) = names.find(|name| standard_of(judge, name) == Some(standard))
        {
            self.name = Some(name.clone());
        }
    }

    /// The language's number in the judge's form. It is an error if there is none for the standard
    /// that the file was `checked` in.
    pub fn id(&self, judge: &OnlineJudge, checked: &JudgeSetup) -> Result<u32> {
        let judges_name = &judge.name;
        let name = self.name.as_ref().unwrap_or(&self.row.name);
        if let Some(standard) = self.unexpected_standard(judge, checked) {
            return Err(fault(
                format!(
                    "nothing was sent: it was checked as {standard}, but would be sent as {name}"
                ),
                format!(
                    "make `flags` under [judges.{judges_name}] agree with that name, or choose another"
                ),
            ));
        }
        if let Some(&id) = judge.language_ids.get(name) {
            return Ok(id);
        }
        let known: Vec<_> = judge.language_ids.keys().map(String::as_str).collect();
        Err(fault(
            format!("nothing was sent: the id of {name} on {judges_name} is unknown"),
            format!(
                "add `\"{name}\" = NUMBER` under [judges.{judges_name}.language_ids], \
                 or set `{}` under [judges.{judges_name}.languages] to one of: {}",
                self.row.name,
                known.join(", ")
            ),
        ))
    }

    /// The standard that the file was `checked` in, if the language's name stands for another.
    fn unexpected_standard(&self, judge: &OnlineJudge, checked: &JudgeSetup) -> Option<Standard> {
        let named = standard_of(judge, self.name.as_ref()?)?;
        let used =
            Standard::chosen_by(&checked.flags).or(Standard::chosen_by(&self.row.compile))?;
        (used != named).then_some(used)
    }

    /// The flags with which the judge chooses a version of the language.
    pub fn judges_standard(&self) -> Vec<String> {
        let (mut standard, _) = split_standard(&self.row, &self.setup.flags);
        let own = own_standard(&self.row);
        if standard.starts_with(&own) {
            standard.drain(..own.len());
        }
        standard
    }

    /// The same language, but checked in the user's own version of it.
    pub fn in_own_standard(&self) -> Self {
        let mut language = self.clone();
        for setup in [&mut language.setup].into_iter().chain(&mut language.certain_setup) {
            let (_, others) = split_standard(&self.row, &setup.flags);
            setup.flags = [own_standard(&self.row), others].concat();
        }
        language
    }
}

/// The standard that one of the judge's names for a language stands for.
fn standard_of(judge: &OnlineJudge, name: &str) -> Option<Standard> {
    Standard::chosen_by(judge.flags_by_name.get(name)?)
}

/// Chooses the edition: the one in the stated name of the language, or else the workspace's own if
/// the judge offers that, or else the judge's default.
fn choose_edition(
    root: &Root,
    own: &Arc<Language>,
    judge: &OnlineJudge,
    stated_name: Option<&str>,
) -> Result<Option<String>> {
    let own_edition = family::of(own).edition(root, own)?;
    if stated_name.is_some() {
        for edition in &judge.editions {
            if name_on_judge(own, judge, edition).as_deref() == stated_name {
                return Ok(Some(edition.clone()));
            }
        }
    }
    match own_edition {
        Some(edition) if judge.editions.contains(&edition) => Ok(Some(edition)),
        _ => Ok(judge.edition.clone()),
    }
}

/// The judge's name for this edition of the language, if the judges' table has one.
fn name_on_judge(own: &Language, judge: &OnlineJudge, edition: &str) -> Option<String> {
    let pattern = judge.languages.get(&own.name)?;
    Some(pattern.replace(EDITION, edition))
}

/// The set-up's edition, if the judge's `name` for the language spells it out.
fn edition_if_named(setup: &JudgeSetup, name: Option<&str>) -> Option<String> {
    let edition = setup.edition.as_deref()?;
    name?.contains(edition).then(|| edition.to_owned())
}

/// The libraries that the judge offers for the language, besides its standard one.
fn libraries_on_judge(own: &Language, judge: &OnlineJudge) -> Vec<String> {
    let mut libraries = Vec::new();
    if own.family == Some(FamilyName::Rust) {
        libraries.extend_from_slice(&judge.crates);
    }
    if let Some(listed) = judge.libraries.get(&own.name) {
        libraries.extend_from_slice(listed);
    }
    libraries
}

/// Finds the language that the judge runs the file as, such as PyPy for Python. If that is not
/// available here, returns the solution's own language and a warning.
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
        "{} runs {} with {other}, so its times and libraries may differ; \
         {way_out} to check with that",
        judge.name, own.name
    );
    (own.clone(), Some(warning))
}
