//! What a new language table gets for the keys that it leaves out. Commands and flags are never
//! inherited, but facts are, so that a table for Cython need not say what a traceback is.

use std::sync::Arc;

use super::{Language, LanguageTable};
use crate::settings::FamilyName;

/// The facts of the language that the table takes after or, if there is none, those of them all.
pub fn base(name: &str, table: &LanguageTable, known: &[Arc<Language>]) -> Language {
    let mut base = Language::named(name);
    // A table inherits from the base languages, and from a family that it names and none of them has.
    let is_asked_for = |other: &Language| {
        table.family.is_some()
            && other.family == table.family
            && known.iter().all(|any| !any.base_language || any.family != table.family)
    };
    let known: &[_] = &Vec::from_iter(
        known.iter().filter(|other| other.base_language || is_asked_for(other)).cloned(),
    );
    let model = model_for(table, known);
    if let Some(model) = model {
        (base.family, base.main_name) = (model.family, model.main_name.clone());
        base.variables.clone_from(&model.variables);
        base.crash_code = model.crash_code;
    }
    for other in model.map_or(known, std::slice::from_ref) {
        // One runtime's locale is not forced on an unknown one.
        base.environment.extend(
            other
                .environment
                .clone()
                .into_iter()
                .filter(|(name, _)| model.is_some() || !name.starts_with("LC_")),
        );
        base.signs.extend(&other.signs);
    }
    // Some users' tables spell out this name for the copy of the source, and set no `main_name`.
    if commands(table).any(|word| word.contains("__main__")) {
        base.main_name = "__main__".into();
    }
    base
}

fn model_for<'a>(table: &LanguageTable, known: &'a [Arc<Language>]) -> Option<&'a Arc<Language>> {
    let candidates = || {
        known
            .iter()
            .rev()
            .filter(|other| table.family.is_none_or(|family| other.family == Some(family)))
    };
    let shares_extension = |other: &&Arc<Language>| {
        let mut own = table.extensions.iter().flatten().map(|own| own.trim_start_matches('.'));
        own.any(|own| other.extensions.iter().any(|extension| extension == own))
    };
    let shares_compiler = |other: &&Arc<Language>| {
        let compiler = table.compile.as_ref().and_then(|command| command.0.first());
        other.family.is_some() && compiler.is_some() && compiler == other.compile.first()
    };
    // Some users' tables run a class with this placeholder, and set no `family`.
    let runs_class = table.run.iter().flat_map(|run| &run.0).any(|word| word.contains("{class}"));
    let is_of_family = |other: &&Arc<Language>| {
        table.family.is_some() || runs_class && other.family == Some(FamilyName::Jvm)
    };
    candidates()
        .find(is_of_family)
        .filter(|_| runs_class)
        .or_else(|| candidates().find(shares_extension))
        .or_else(|| candidates().find(shares_compiler))
        .or_else(|| candidates().find(is_of_family))
}

fn commands(table: &LanguageTable) -> impl Iterator<Item = &String> {
    table.compile.iter().chain(&table.run).flat_map(|command| &command.0)
}
