//! What a new language gets for the keys that its table leaves out.
//!
//! Commands and flags are never inherited. Facts about the runtime are, so that a table for Cython
//! need not say what a traceback looks like.

use std::sync::Arc;

use super::language::{FamilyName, Language, LanguageTable};
use crate::settings::values::Words;

/// A new language before its own table is applied. It has the facts of the known language that the
/// table is a variant of or, if there is none, the signs and the environment of them all.
pub fn new_language(name: &str, table: &LanguageTable, known: &[Arc<Language>]) -> Language {
    let mut language = Language::new(name);
    let candidates = possible_parents(table, known);
    match parent_of(table, &candidates) {
        Some(parent) => inherit_from_one(&mut language, parent),
        None => inherit_from_all(&mut language, &candidates),
    }
    // Some users' tables spell out this name for the copy of the source, and set no `main_name`.
    if mentions(&table.compile, "__main__") || mentions(&table.run, "__main__") {
        language.main_name = "__main__".into();
    }
    language
}

/// The base languages and, if the table names a family that none of those is in, that family's
/// languages.
fn possible_parents<'a>(table: &LanguageTable, known: &'a [Arc<Language>]) -> Vec<&'a Language> {
    let is_in_named_family =
        |language: &Language| table.family.is_some() && language.family == table.family;
    let family_has_base =
        known.iter().any(|language| language.base_language && is_in_named_family(language));
    let is_possible = |language: &&Language| {
        language.base_language || (!family_has_base && is_in_named_family(language))
    };
    known.iter().map(Arc::as_ref).filter(is_possible).collect()
}

/// The language that a table is a variant of: one with the same extension, or else with the same
/// compiler, or else of the family that the table names. Of several, the last is chosen.
fn parent_of<'a>(table: &LanguageTable, candidates: &[&'a Language]) -> Option<&'a Language> {
    let mut candidates = candidates.to_vec();
    let mut in_named_family = None;
    if table.family.is_some() {
        candidates.retain(|language| language.family == table.family);
        in_named_family = candidates.last().copied();
    }
    // Some users' tables run a class with this placeholder, and set no `family`.
    if mentions(&table.run, "{class}") {
        let family = table.family.unwrap_or(FamilyName::Jvm);
        if let Some(parent) = candidates.iter().rfind(|language| language.family == Some(family)) {
            return Some(parent);
        }
    }
    let by_extension = candidates.iter().rfind(|language| shares_extension(table, language));
    let by_compiler = candidates.iter().rfind(|language| shares_compiler(table, language));
    by_extension.or(by_compiler).copied().or(in_named_family)
}

fn shares_extension(table: &LanguageTable, language: &Language) -> bool {
    let Some(extensions) = &table.extensions else { return false };
    extensions.iter().any(|extension| language.has_extension(extension.trim_start_matches('.')))
}

/// A language with no family does not count, since its "compiler" may be a mere `sh`.
fn shares_compiler(table: &LanguageTable, language: &Language) -> bool {
    let compiler = table.compile.as_ref().and_then(|command| command.0.first());
    language.family.is_some() && compiler.is_some() && compiler == language.compile.first()
}

fn inherit_from_one(language: &mut Language, parent: &Language) {
    language.family = parent.family;
    language.main_name = parent.main_name.clone();
    language.variables = parent.variables.clone();
    language.crash_code = parent.crash_code;
    language.environment = parent.environment.clone();
    language.signs.extend(&parent.signs);
}

fn inherit_from_all(language: &mut Language, others: &[&Language]) {
    for other in others {
        for (name, value) in &other.environment {
            // One runtime's locale is not forced on an unknown runtime.
            if !name.starts_with("LC_") {
                language.environment.insert(name.clone(), value.clone());
            }
        }
        language.signs.extend(&other.signs);
    }
}

/// Whether the table has this command, and one of its words contains `text`.
fn mentions(command: &Option<Words>, text: &str) -> bool {
    command.as_ref().is_some_and(|words| words.0.iter().any(|word| word.contains(text)))
}
