//! Has a solution built with its online judge's flags, in place of the user's own.
//!
//! `submit` builds a bundle of the solution. This builds the user's own file, so that messages name
//! its lines, and `watch` follows its libraries.

use std::sync::Arc;

use crate::address::Address;
use crate::compile::{family, flags, is_installed};
use crate::settings::{Language, OnlineJudge, Settings};
use crate::source::Source;
use crate::workspace::Problem;

/// Whose flags a solution is built with.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum FlagsOf {
    /// The user's own, which define `LOCAL`.
    #[default]
    User,
    /// Those of the problem's online judge, as far as they are known.
    Judge,
}

impl FlagsOf {
    /// Makes all of a problem's solutions be built with these flags.
    pub fn apply_to(self, problem: &mut Problem) {
        if self == Self::Judge {
            for solution in &mut problem.solutions {
                *solution = as_judge(&problem.settings, solution);
            }
        }
    }
}

/// The solution, with a language that builds and runs it as the judge does.
pub fn as_judge(settings: &Settings, solution: &Source) -> Source {
    let mut language = Language::clone(&solution.language);
    let usual_flags = family::of(&language).usual_judge_flags.iter();
    let mut judges_flags: Vec<String> = usual_flags.map(|flag| flag.to_string()).collect();
    if let Some(judge) = stated_judge(settings) {
        let name = settings.submit.language.as_ref().or(judge.languages.get(&language.name));
        judges_flags = judge.known_flags(&language.name, name.map(String::as_str));
        if let Some(other) = judge.runs_as.get(&language.name)
            && let Ok(other) = settings.languages.named(other)
            && is_installed(other)
        {
            language = Language::clone(other);
        }
        language = judge.with_own_stack(&language);
    }
    Source { language: Arc::new(flags::like_judge(&language, &judges_flags)), ..solution.clone() }
}

/// The judge that the settings name, or else the one that owns the problem's address.
fn stated_judge(settings: &Settings) -> Option<OnlineJudge> {
    let judges = settings.judges();
    if let Some(name) = &settings.submit.judge {
        return judges.into_iter().find(|judge| judge.name.eq_ignore_ascii_case(name));
    }
    let mut addresses = [&settings.submit.instance, &settings.url].into_iter().flatten();
    addresses.find_map(|address| Address::parse(address).ok()?.judge(&judges).cloned())
}
