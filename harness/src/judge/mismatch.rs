//! Describes where an output first departs from its answer, and which settings would let it pass.

use std::io::{BufRead, BufReader};

use anyhow::Result;

use super::Data;
use super::data::compare_data;
use crate::compare::{Difference, Excerpt, Mode, Rules, Tolerance};
use crate::event::Mismatch;

/// The tolerances that may be suggested, strictest first.
const USUAL_TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-5, 1e-4];

/// One of two texts that differ.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub text: Data<'a>,
    /// The offset in this text of the first difference.
    pub differs_at: u64,
}

/// Describes the difference that a comparison under `rules` has found.
pub fn describe(answer: Side, output: Side, rules: &Rules) -> Result<Mismatch> {
    let difference = Difference {
        has_as_many_lines: count_lines(answer.text)? == count_lines(output.text)?,
        expected: Excerpt::around(answer.text.reader()?, answer.differs_at)?,
        got: Excerpt::around(output.text.reader()?, output.differs_at)?,
        rules: *rules,
    };
    let passes = |rules: &Rules| {
        compare_data(answer.text, output.text, rules).is_ok_and(|result| result.is_equal())
    };
    let lenient_settings = match strictest_passing_rules(rules, &difference, passes) {
        Some(lenient) => settings_to_change(rules, &lenient),
        None => Vec::new(),
    };
    Ok(Mismatch { lenient_settings, difference, offset_in_output: output.differs_at })
}

/// Finds rules near to the `actual` ones under which the output passes. It starts from the most
/// lenient rules, and takes back each leniency that is not needed.
fn strictest_passing_rules(
    actual: &Rules,
    difference: &Difference,
    passes: impl Fn(&Rules) -> bool,
) -> Option<Rules> {
    let tolerances = tolerances_to_try(actual, difference);
    let loosest_tolerance = tolerances[tolerances.len() - 1];
    let mut rules = Rules { mode: Mode::Tokens, ignore_case: true, tolerance: loosest_tolerance };
    if rules == *actual || !passes(&rules) {
        return None;
    }

    // The current rules are known to pass, so they need no new comparison.
    let first_passing = |current: Rules, candidates: &[Rules]| {
        let found = candidates.iter().find(|&rules| *rules == current || passes(rules));
        found.copied().unwrap_or(current)
    };
    let by_mode = [actual.mode, Mode::Lines].map(|mode| Rules { mode, ..rules });
    rules = first_passing(rules, &by_mode);
    let by_case = [Rules { ignore_case: actual.ignore_case, ..rules }];
    rules = first_passing(rules, &by_case);
    let by_tolerance: Vec<_> =
        tolerances.iter().map(|&tolerance| Rules { tolerance, ..rules }).collect();
    Some(first_passing(rules, &by_tolerance))
}

/// The actual tolerance, followed by the usual ones if the difference is in a real number. An
/// integer that is nearly right is wrong.
fn tolerances_to_try(actual: &Rules, difference: &Difference) -> Vec<Option<Tolerance>> {
    let is_real = |excerpt: &Excerpt| excerpt.token_text().contains(&b'.');
    let mut tolerances = vec![actual.tolerance];
    if is_real(&difference.expected) || is_real(&difference.got) {
        tolerances.extend(USUAL_TOLERANCES.map(|error| Some(Tolerance::either(error))));
    }
    tolerances
}

/// The lines of `problem.toml` that turn the `actual` rules into the `wanted` ones.
fn settings_to_change(actual: &Rules, wanted: &Rules) -> Vec<String> {
    let mut lines = Vec::new();
    if wanted.mode != actual.mode {
        let mode = if wanted.mode == Mode::Lines { "lines" } else { "tokens" };
        lines.push(format!("compare = \"{mode}\""));
    }
    if wanted.ignore_case != actual.ignore_case {
        lines.push("ignore_case = true".to_owned());
    }
    if wanted.tolerance != actual.tolerance
        && let Some(tolerance) = wanted.tolerance
    {
        lines.push(format!("tolerance = {:e}", tolerance.absolute));
    }
    lines
}

fn count_lines(text: Data) -> Result<usize> {
    let mut reader = BufReader::with_capacity(64 << 10, text.reader()?);
    let mut count = 0;
    while reader.skip_until(b'\n')? > 0 {
        count += 1;
    }
    Ok(count)
}
