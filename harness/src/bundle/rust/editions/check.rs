//! Refuses a bundle in which some code would mean something else than in its own edition.

use std::collections::HashMap;

use anyhow::{Error, Result};

use super::changes::{self, Change, TAIL_TEMPORARIES};
use super::changes::{ARRAY_INTO_ITER, BOXED_SLICE_INTO_ITER, IF_LET_TEMPORARIES, PANIC_MESSAGE};
use super::destructors::{Destructor, Drops};
use super::diagnostics::{self, CompilerDiagnostic, Span};
use super::{SourceEditions, blocks};
use crate::bundle::BundleRequest;
use crate::bundle::rust::print::{Layout, Printed, print};
use crate::bundle::rust::probe::{self, Probe};
use crate::bundle::rust::program::Program;
use crate::bundle::rust::tokens::{self, Token, starts_with};

/// Each edition that has changed a meaning, after the edition before it.
const STEPS: [(&str, &str); 2] = [("2018", "2021"), ("2021", "2024")];

/// Returns the flags for compiling a bundle so that [`check`] learns about its newer code.
pub fn probe_flags(editions: &SourceEditions) -> Vec<String> {
    changes::lint_flags(|change| editions.goes_back_from(change.edition))
}

/// Checks a bundle that compiles. `printed` is the text of `whole`, and `probe` is what came of
/// compiling it with [`probe_flags`].
pub fn check(
    request: &BundleRequest,
    program: &Program,
    whole: &Token,
    printed: &Printed,
    probe: &Probe,
) -> Result<()> {
    let editions = &SourceEditions::of(program);
    if editions.are_all_the_same() {
        return Ok(());
    }
    let drops = Drops::in_bundle(whole);
    let checker = Checker { request, editions, whole, printed, drops };
    checker.check_warnings(probe)?;
    checker.check_upgraded_code(program)?;
    checker.check_older_macros()?;
    checker.check_blocks()
}

struct Checker<'a> {
    request: &'a BundleRequest<'a>,
    editions: &'a SourceEditions<'a>,
    whole: &'a Token,
    printed: &'a Printed,
    drops: Drops,
}

/// A warning about code of the bundle whose own edition is on the other side of the change.
struct Finding<'a> {
    change: &'static Change,
    diagnostic: CompilerDiagnostic,
    place: &'a Token,
    written_in: &'a str,
}

impl<'a> Checker<'a> {
    /// Checks what the compiler said of the bundle.
    fn check_warnings(&self, probe: &Probe) -> Result<()> {
        self.refuse_any(probe, self.printed, |finding| {
            let destructors = finding.diagnostic.destructors("");
            self.drops.make_noticeable(finding.change, &destructors)
        })
    }

    /// Checks that the bundle has none of the lines that an upgrade could not fix.
    fn check_upgraded_code(&self, program: &Program) -> Result<()> {
        let mut real_paths = HashMap::new();
        for warning in &program.unfixed {
            let Some(change) = Change::with_lint(&warning.lint) else { continue };
            if !self.drops.make_noticeable(change, &warning.destructors) {
                continue;
            }
            for token in self.printed.tokens().filter(|token| token.line == warning.line) {
                let path = &token.file.path;
                let real_path = real_paths.entry(path).or_insert_with(|| path.canonicalize().ok());
                if real_path.as_ref() == Some(&warning.file) {
                    return Err(self.refusal(change, token));
                }
            }
        }
        Ok(())
    }

    /// Checks the macros of older libraries. An upgrade sees only the library's own calls of them,
    /// so the whole bundle is linted in the older edition too.
    fn check_older_macros(&self) -> Result<()> {
        for (older, newer) in STEPS {
            let mut macros = Vec::new();
            for code in tokens::all_suffixes(self.whole.inner()) {
                if starts_with(code, &["macro_rules", "!"])
                    && let Some(rules) = code.get(3)
                    && !rules.is_in_solution()
                    && self.editions.of_token(rules) < newer
                    && newer <= self.editions.bundle
                {
                    macros.push(rules);
                }
            }
            if macros.is_empty() {
                continue;
            }
            let mut flags = changes::lint_flags(|change| change.edition == newer);
            flags.push(format!("--edition={older}"));
            match probe::run(self.request, self.printed, &flags)? {
                Some(probe) => self.check_warnings(&probe)?,
                None => self.check_macros_by_sight(&macros, newer)?,
            }
        }
        Ok(())
    }

    /// Refuses whatever in the macros looks as if `edition` may change it. This is for a bundle
    /// that does not compile in the edition before, so that the compiler cannot tell.
    fn check_macros_by_sight(&self, macros: &[&Token], edition: &str) -> Result<()> {
        for code in macros.iter().flat_map(|rules| tokens::all_suffixes(rules.inner())) {
            if let Some(change) = suspected_change(code, edition) {
                return Err(self.refusal(change, &code[0]));
            }
        }
        Ok(())
    }

    /// Checks the temporaries that outlive a block before edition 2024.
    fn check_blocks(&self) -> Result<()> {
        let goes_back = self.editions.goes_back_from(TAIL_TEMPORARIES.edition);
        // A guard that is held for longer can make a program panic or hang. One that is released
        // sooner does no harm.
        let noticeable: &[Destructor] = match (goes_back, self.drops.has_custom()) {
            (true, _) => &[Destructor::Custom, Destructor::Guard, Destructor::Writer],
            (false, true) => &[Destructor::Custom],
            (false, false) => return Ok(()),
        };
        let Some(trial) = blocks::with_variables(self.whole, self.editions) else { return Ok(()) };
        let printed = print(&trial, Layout::Readable);
        let mut flags = changes::lint_flags(|change| *change == TAIL_TEMPORARIES);
        if !goes_back {
            flags.push("--edition=2021".into());
        }
        let Some(probe) = probe::run(self.request, &printed, &flags)? else { return Ok(()) };
        self.refuse_any(&probe, &printed, |finding| {
            let is_about_trial = !finding.diagnostic.destructors(blocks::VARIABLE_NAME).is_empty();
            let mut of_temporaries = finding.diagnostic.destructors("#").into_iter();
            is_about_trial
                && of_temporaries.any(|each| noticeable.contains(&self.drops.settle(each)))
        })
    }

    /// Fails at the first finding that matters, among the compiler's warnings about `printed`.
    fn refuse_any(
        &self,
        probe: &Probe,
        printed: &Printed,
        matters: impl Fn(&Finding) -> bool,
    ) -> Result<()> {
        for diagnostic in diagnostics::parse(&probe.warnings) {
            if let Some(finding) = self.finding(diagnostic, printed)
                && matters(&finding)
            {
                return Err(finding.change.refusal(
                    finding.place,
                    finding.written_in,
                    self.editions,
                ));
            }
        }
        Ok(())
    }

    fn finding<'p>(
        &'p self,
        diagnostic: CompilerDiagnostic,
        printed: &'p Printed,
    ) -> Option<Finding<'p>> {
        let change = diagnostic.change()?;
        let in_bundle = |span| token_at(span, printed);
        let deciding = diagnostic.deciding_spans().into_iter().find_map(in_bundle)?;
        if !self.editions.crosses(deciding, change.edition) {
            return None;
        }
        let place = diagnostic.primary_spans().find_map(in_bundle).unwrap_or(deciding);
        Some(Finding { change, diagnostic, place, written_in: self.editions.of_token(deciding) })
    }

    fn refusal(&self, change: &Change, place: &Token) -> Error {
        change.refusal(place, self.editions.of_token(place), self.editions)
    }
}

/// Returns the token that a span starts at. Returns `None` if the span is in another file, such as
/// a grader or one of the judge's crates, which keep their editions.
fn token_at<'p>(span: &Span, printed: &'p Printed) -> Option<&'p Token> {
    let line = printed.text.lines().nth(span.line_start.checked_sub(1)?)?;
    if span.text.first()?.text != line {
        return None;
    }
    printed.token_at(span.byte_start)
}

/// Returns the change of `edition` that may apply to the start of `code`, going by its look alone.
fn suspected_change(code: &[Token], edition: &str) -> Option<&'static Change> {
    let is_into_iter = starts_with(code, &[".", "into_iter"]);
    if edition == "2024" {
        if is_into_iter {
            return Some(&BOXED_SLICE_INTO_ITER);
        }
        let mut statement = code.iter().take_while(|token| !token.is(";"));
        let is_if_let_else =
            starts_with(code, &["if", "let"]) && statement.any(|token| token.is("else"));
        return is_if_let_else.then_some(&IF_LET_TEMPORARIES);
    }
    if is_into_iter {
        return Some(&ARRAY_INTO_ITER);
    }
    let [name, _bang, arguments, ..] = code else { return None };
    let is_panic = name.is_any(&["panic", "unreachable", "assert", "debug_assert"]);
    let last_argument = tokens::split_at_commas(arguments.inner()).last();
    let has_braces =
        matches!(last_argument, Some([text]) if !text.is_group() && text.text.contains('{'));
    (is_panic && has_braces).then_some(&PANIC_MESSAGE)
}
