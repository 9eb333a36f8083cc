//! Looks for a local variable that is read before it has a value, which no sanitizer of GCC's sees.
//!
//! There are two kinds of evidence. The optimiser warns of the variables that it can follow, and
//! names them. And if the case passes once every local variable starts as zero, one of them was to
//! blame, even in an array. Each needs its own build, since the zeros silence some of the warnings.

use super::report::users_line;
use super::trial::{Ending, Trials};
use crate::case::Case;
use crate::compile::{BuildSpec, Profile, Program, family};
use crate::files::Root;
use crate::message::{Diagnostic, Place};
use crate::source::Source;

/// GCC takes the first to include `-Wmaybe-uninitialized`, and Clang `-Wsometimes-uninitialized`.
const WARNING_FLAGS: [&str; 3] = ["-Wuninitialized", "-Wno-error", "-fdiagnostics-color=never"];
/// GCC has this flag from version 12 on, and Clang from 16.
const ZEROING_FLAG: &str = "-ftrivial-auto-var-init=zero";
/// With these, glibc's `malloc` fills what it hands out with zeros, the complement of 255.
const ZEROING_TUNABLES: &str = "glibc.malloc.perturb=255:glibc.malloc.tcache_count=0";
/// The end of the tag of each such warning, which is the same in every locale.
const WARNING_TAG: &str = "uninitialized]";

/// The evidence for an uninitialised variable.
pub enum Suspicion {
    /// The compiler has warned of it.
    Warned(Variable),
    /// The case passes when local variables start as zero.
    CuredByZeros,
    Both(Variable),
}

/// A variable that the compiler has warned of.
pub struct Variable {
    /// The name is absent if the compiler knows it only as an expression of its own.
    name: Option<String>,
    place: Place,
}

/// Looks for the evidence in a solution that fails `case`.
pub fn find(trials: &Trials, solution: &Source, case: &Case) -> Option<Suspicion> {
    if !family::of(&solution.language).has_uninitialised_variables {
        return None;
    }
    let build_with = |flags: &[&str]| {
        let mut source = solution.clone();
        source.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        // A precompiled header for these flags would be used too seldom to earn its room.
        trials.build(&source, &BuildSpec::default().plain())
    };
    let find_warning = || first_warning(&build_with(&WARNING_FLAGS)?, trials.session.root());
    let run_with_zeros = || {
        let program =
            build_with(&[ZEROING_FLAG])?.with_variable("GLIBC_TUNABLES", ZEROING_TUNABLES);
        trials.run(&program, Profile::Optimised, case)
    };
    let (warning, trial) = trials.session.pool.join(find_warning, run_with_zeros);

    let is_cured = trial.is_some_and(|trial| trial.ending == Ending::Passed);
    match warning {
        Some(variable) if is_cured => Some(Suspicion::Both(variable)),
        Some(variable) => Some(Suspicion::Warned(variable)),
        None => is_cured.then_some(Suspicion::CuredByZeros),
    }
}

impl Suspicion {
    pub fn is_certain(&self) -> bool {
        matches!(self, Self::Both(_))
    }

    pub fn describe(&self) -> Diagnostic {
        let (Variable { name, place }, verb) = match self {
            Self::Warned(variable) => (variable, "may be"),
            Self::Both(variable) => (variable, "is"),
            Self::CuredByZeros => {
                return "an uninitialised variable, array or allocation: the case passes when they \
                        all start as zero, so give yours a first value"
                    .into();
            }
        };
        let name = name.as_ref().map_or("a variable".into(), |name| format!("`{name}`"));
        let cause = format!("{name} at {place} {verb} used uninitialised; give it a first value");
        Diagnostic::new(cause).pointing_to(Some(place.clone()))
    }
}

fn first_warning(program: &Program, root: &Root) -> Option<Variable> {
    let lines: Vec<_> = program.warnings.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        if !line.ends_with(WARNING_TAG) {
            continue;
        }
        // The use may be far from the cure, or in a library's header. A warning's last note is about
        // the declaration.
        let following = lines[index + 1..].iter().take_while(|later| !later.contains("[-W"));
        let notes: Vec<_> = following.filter(|later| later.contains(" note: ")).collect();
        let mut candidates = notes.into_iter().rev().chain([line]);
        if let Some(place) = candidates.find_map(|line| users_line(line, program, root)) {
            return Some(Variable { name: quoted_name(line), place });
        }
    }
    None
}

/// The last quoted text of a warning, if it reads as a variable, a field or an element.
fn quoted_name(warning: &str) -> Option<String> {
    let name = warning.rsplit(['\'', '‘', '’']).nth(1)?;
    let is_readable = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c));
    is_readable.then(|| name.to_owned())
}
