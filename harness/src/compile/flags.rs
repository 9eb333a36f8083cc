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
        Target::Local => [&language.compile[..], &language.local].concat(),
        Target::Helper => language.compile.clone(),
        Target::Judge(setup) => [&without_local_flags(language)[..], &setup.flags].concat(),
    };
    match spec.profile {
        Profile::Optimised => {}
        Profile::Checked => command.extend_from_slice(&language.checks),
        Profile::Debug => command.extend_from_slice(&language.debug),
    }
    command.extend_from_slice(&source.flags);
    let may_use_neighbours = matches!(spec.target, Target::Helper) || source.is_folder();
    if may_use_neighbours {
        command.extend_from_slice(&language.search);
    }
    command
}

/// A user's own `compile` may hold defines and search paths that no judge has. This drops them.
fn without_local_flags(language: &Language) -> Vec<String> {
    let local_flags = family::of(language).local_flags;
    let mut words = language.compile.iter();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if local_flags.contains(&word.as_str()) {
            // The flag's value is the next word.
            words.next();
        } else if !local_flags.iter().any(|flag| word.starts_with(flag)) {
            kept.push(word.clone());
        }
    }
    kept
}
