//! Bundles a C or C++ solution, by replacing each `#include` of the user's headers with their text.
//!
//! The `inliner` does only part of a preprocessor's work. Macros are not expanded, and every `#if`
//! stays in the bundle for the judge's compiler to decide. Conditions are followed just far enough
//! to leave out a header that the judge will not read, such as one under `#ifdef LOCAL`.
//!
//! The real preprocessor is then the `witness`: a bundle has to give the same tokens as its sources.
//! This file tries the plainest bundle first, and goes on to others only while the tokens differ.

mod assembly;
mod conditions;
mod expansion;
mod expression;
mod guards;
mod include_level;
mod inliner;
mod search;
mod solution;
mod witness;
mod writer;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, LibraryStyle};
use crate::compile::c_text::{lines, tokens};
use crate::message::{Diagnostic, path_text};
use inliner::{Plan, Scope};
use solution::Solution;
use witness::{Comparison, Witness};
use writer::Places;

/// Bundles the solution. Returns `None` if it needs none of the user's headers.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let solution = Solution::new(request)?;
    let witness = Witness::new(request, solution.search.flags())?;
    if let Some(sources) = witness.expansion() {
        assembly::check(sources)?;
    }
    if solution.seems_to_stand_alone() {
        match witness.compare(request.content())? {
            Comparison::Same | Comparison::Unknown(_) => return Ok(None),
            Comparison::BothRejected(error) => {
                // What is missing here may be a library that the judge has, so this is no refusal.
                let mut unchanged = Draft::from(request.content().to_vec());
                unchanged.is_confirmed = true;
                unchanged.warnings.push(rejection_warning(&error));
                return Ok(Some(unchanged));
            }
            Comparison::Different(_) => {}
        }
    }
    draft_in_widest_scope(&solution, &witness).map(Some)
}

/// Makes a bundle for any compiler. If that fails or is too large, one for this machine's compiler
/// may do, with a warning.
fn draft_in_widest_scope(solution: &Solution, witness: &Witness) -> Result<Draft> {
    let general = confirmed_draft(solution, witness, Scope::AnyCompiler);
    let fits = |draft: &Draft| !solution.request.is_too_large(&draft.content);
    let trouble = match &general {
        Ok(draft) if fits(draft) => return general,
        Ok(_) => "it is too large".to_owned(),
        Err(error) => Diagnostic::from(error).summary(),
    };
    if witness.expansion().is_some()
        && let Ok(mut exact) = confirmed_draft(solution, witness, Scope::ThisCompiler)
        && (general.is_err() || fits(&exact))
    {
        exact.warnings.push(format!(
            "the bundle has only the headers that your compiler reads, and the judge's compiler \
             may want others; a bundle for any compiler failed: {trouble}"
        ));
        return Ok(exact);
    }
    general
}

fn rejection_warning(error: &str) -> String {
    format!("with the judge's flags, the preprocessor rejects your files: {error}")
}

/// Makes a bundle that gives the same tokens as its sources, with as few `#line` directives as that
/// takes. If there is none, the error says where the last attempt differs.
fn confirmed_draft(solution: &Solution, witness: &Witness, scope: Scope) -> Result<Draft> {
    let mut places = if witness.misses_places() { Places::LinesAndFiles } else { Places::Unmarked };
    loop {
        let mut draft = Draft::from(inline_within_limit(solution, witness, scope, places)?);
        match witness.compare(&draft.content)? {
            Comparison::Same => return Ok(draft),
            Comparison::BothRejected(error) => {
                // The draft is expected not to compile. If it does, it is still unconfirmed.
                draft.advice = Some(format!("fix the error in your own files: {error}"));
                draft.warnings.push(rejection_warning(&error));
                return Ok(draft);
            }
            Comparison::Unknown(reason) => {
                let path = path_text(solution.path());
                let warning = format!("{path} was not compared with its bundle, because {reason}");
                draft.warnings.push(warning);
                return Ok(draft);
            }
            Comparison::Different(error) => match places {
                Places::Unmarked => places = Places::Lines,
                Places::Lines => places = Places::LinesAndFiles,
                Places::LinesAndFiles => return Err(error.into()),
            },
        }
    }
}

/// Inlines the headers as they are written, or minified if the bundle would else be too large.
fn inline_within_limit(
    solution: &Solution,
    witness: &Witness,
    scope: Scope,
    places: Places,
) -> Result<Vec<u8>> {
    let plan = Plan { scope, places, style: LibraryStyle::AsWritten };
    let bundle = inliner::inline(solution, witness.expansion(), plan)?;
    if !solution.request.is_too_large(&bundle) {
        return Ok(bundle);
    }
    inliner::inline(solution, witness.expansion(), Plan { style: LibraryStyle::Minified, ..plan })
}
