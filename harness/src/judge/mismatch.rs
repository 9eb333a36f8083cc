//! Finds where an output first departs from its answer, and which settings would let it pass.

use std::io::{BufRead, BufReader};

use anyhow::Result;

use super::Data;
use super::data::compare_data;
use crate::compare::{Difference, Excerpt, Mode, Rules, Tolerance};
use crate::event::Mismatch;

/// Takes each text with the offset at which it differs.
pub fn find(answer: (Data, u64), output: (Data, u64), rules: &Rules) -> Result<Mismatch> {
    let excerpt =
        |(data, offset): (Data, u64)| anyhow::Ok(Excerpt::around(data.read()?.0, offset)?);
    let has_as_many_lines = count_lines(answer.0)? == count_lines(output.0)?;
    let difference = Difference {
        has_as_many_lines,
        expected: excerpt(answer)?,
        got: excerpt(output)?,
        rules: *rules,
    };
    let passes = |rules: &Rules| {
        compare_data(answer.0, output.0, rules).is_ok_and(|result| result.is_equal())
    };
    Ok(Mismatch {
        lenient_settings: lenient_settings(rules, &difference, passes),
        difference,
        offset_in_output: output.1,
    })
}

/// Starts from the most lenient rules, and takes back each leniency that is not needed.
fn lenient_settings(
    actual: &Rules,
    difference: &Difference,
    passes: impl Fn(&Rules) -> bool,
) -> Vec<String> {
    const ERRORS: [f64; 4] = [1e-9, 1e-6, 1e-5, 1e-4];
    // An integer that is nearly right is wrong.
    let is_real = [&difference.expected, &difference.got]
        .iter()
        .any(|excerpt| excerpt.token_text().contains(&b'.'));
    let tolerances = ERRORS.iter().filter(|_| is_real).map(|&error| Some(Tolerance::either(error)));
    let tolerances: Vec<_> = [actual.tolerance].into_iter().chain(tolerances).collect();

    let mut rules = Rules {
        mode: Mode::Tokens,
        ignore_case: true,
        tolerance: tolerances[tolerances.len() - 1],
    };
    if rules == *actual || !passes(&rules) {
        return Vec::new();
    }
    let mut tighten = |options: &dyn Fn(Rules) -> Vec<Rules>| {
        rules = options(rules)
            .into_iter()
            .find(|option| *option == rules || passes(option))
            .unwrap_or(rules);
    };
    tighten(&|rules| [actual.mode, Mode::Lines].map(|mode| Rules { mode, ..rules }).into());
    tighten(&|rules| vec![Rules { ignore_case: actual.ignore_case, ..rules }]);
    tighten(&|rules| tolerances.iter().map(|&tolerance| Rules { tolerance, ..rules }).collect());

    let mode = if rules.mode == Mode::Lines { "lines" } else { "tokens" };
    let lines = [
        (rules.mode != actual.mode).then(|| format!("compare = \"{mode}\"")),
        (rules.ignore_case != actual.ignore_case).then(|| "ignore_case = true".into()),
        rules
            .tolerance
            .filter(|_| rules.tolerance != actual.tolerance)
            .map(|tolerance| format!("tolerance = {:e}", tolerance.absolute)),
    ];
    lines.into_iter().flatten().collect()
}

fn count_lines(data: Data) -> Result<usize> {
    let (mut text, mut count) = (BufReader::with_capacity(64 << 10, data.read()?.0), 0);
    while text.skip_until(b'\n')? > 0 {
        count += 1;
    }
    Ok(count)
}
