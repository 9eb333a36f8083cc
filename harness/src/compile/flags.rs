//! Puts a compile command together from the columns of the language table.

use super::{BuildSpec, Profile, Target, family};
use crate::settings::Language;
use crate::source::Source;

/// The command that compiles a source as `spec` says, before any library or grader is added. It
/// still has its placeholders, and is empty for a language that is not compiled.
pub fn compile_command(source: &Source, spec: &BuildSpec) -> Vec<String> {
    let language = &source.language;
    if language.compile.is_empty() {
        return Vec::new();
    }
    let mut command = match &spec.target {
        Target::Local => language.local_command(),
        Target::Helper => [&language.compile[..], &language.extra_flags].concat(),
        Target::Judge(setup) => [&without_local_flags(language)[..], &setup.flags].concat(),
    };
    match spec.profile {
        Profile::Optimised => {}
        Profile::Sampled => {
            command
                .extend(family::of(language).line_table_flags.iter().map(|flag| flag.to_string()));
        }
        Profile::Checked => command.extend_from_slice(&language.checks),
        Profile::LightlyChecked => {
            command.extend_from_slice(&language.checks);
            command.extend_from_slice(&language.light_checks);
        }
        Profile::Debug => command.extend_from_slice(&language.debug),
    }
    command.extend_from_slice(&source.flags);
    let may_use_neighbours = matches!(spec.target, Target::Helper) || source.is_folder();
    if may_use_neighbours {
        command.extend_from_slice(&language.search);
    }
    command
}

/// The language with a judge's `flags` in place of the user's own, for a solution that is built
/// where it is. A submission has the user's libraries inlined, so the flags that find those stay.
pub fn like_judge(language: &Language, flags: &[String]) -> Language {
    let (mut local, _) = pick(&language.local_command(), family::of(language).library_flags);
    local.extend(own_standard(language));
    local.extend_from_slice(flags);
    Language {
        compile: without_local_flags(language),
        local,
        extra_flags: Vec::new(),
        replaced_local: None,
        has_judges_flags: true,
        ..language.clone()
    }
}

/// The flags among `extra_flags` that choose a version of the language. A solution may need that
/// version, so it is also used for a judge whose own version is not known.
pub fn own_standard(language: &Language) -> Vec<String> {
    let (standard, _) = split_standard(language, &language.extra_flags);
    standard
}

/// Splits flags into those that choose a version of the language, and all the others.
pub fn split_standard(language: &Language, flags: &[String]) -> (Vec<String>, Vec<String>) {
    pick(flags, family::of(language).standard_flags)
}

/// A user's own `compile` may hold defines and search paths that no judge has. This drops them.
fn without_local_flags(language: &Language) -> Vec<String> {
    let (_, others) = pick(&language.compile, family::of(language).local_flags);
    others
}

/// Splits words into the uses of `flags`, each with its value, and all the others.
fn pick(words: &[String], flags: &[&str]) -> (Vec<String>, Vec<String>) {
    let mut picked = Vec::new();
    let mut others = Vec::new();
    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        if flags.contains(&word.as_str()) {
            picked.push(word);
            // The flag's value is the next word.
            picked.extend(words.next());
        } else if flags.iter().any(|flag| word.starts_with(flag)) {
            picked.push(word);
        } else {
            others.push(word);
        }
    }
    (picked, others)
}
