//! What is kept of a failure for a report to show. All of it is small, whatever the output's size.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::Result;

use super::Data;
use super::data::compare_data;
use super::subtest::Subtest;
use crate::compare::{Difference, Excerpt, Mode, Rules, Tolerance};
use crate::process::Turn;
use crate::units::Bytes;

const PREVIEW: u64 = 4096;
const STDERR: usize = 4096;

#[derive(Clone, Default)]
pub struct Evidence {
    pub input: Option<Preview>,
    pub output: Option<Preview>,
    pub mismatch: Option<Mismatch>,
    pub stderr: Vec<u8>,
    pub transcript: Vec<Turn>,
    pub kept: Kept,
    /// The failing test within the input.
    pub subtest: Option<Subtest>,
}

/// The files that hold all of it.
#[derive(Clone, Default)]
pub struct Kept {
    pub output: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub dialogue: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Preview {
    pub start: Vec<u8>,
    pub size: Bytes,
}

impl Preview {
    pub fn of(data: Data) -> Result<Self> {
        let (reader, size) = data.read()?;
        let mut start = Vec::new();
        reader.take(PREVIEW).read_to_end(&mut start)?;
        Ok(Self { start, size })
    }

    pub fn is_whole(&self) -> bool {
        (self.start.len() as u64) < PREVIEW
    }
}

/// The first difference between an output and its answer.
#[derive(Clone)]
pub struct Mismatch {
    pub difference: Difference,
    pub offset_in_output: u64,
    /// The lines of settings with which the case would pass.
    pub lenient_settings: Vec<String>,
}

impl Mismatch {
    /// Takes each text with the offset at which it differs.
    pub(super) fn find(answer: (Data, u64), output: (Data, u64), rules: &Rules) -> Result<Self> {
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
        Ok(Self {
            lenient_settings: lenient_settings(rules, &difference, passes),
            difference,
            offset_in_output: output.1,
        })
    }
}

pub(super) fn last_part(stderr: &[u8]) -> Vec<u8> {
    stderr[stderr.len().saturating_sub(STDERR)..].to_vec()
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
