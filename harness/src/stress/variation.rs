//! Makes the inputs that random choices would hardly ever hit.
//!
//! Each is a variation of a random input or of a sample, and is valid under the shape.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use crate::process::Cancel;
use crate::shape::{Sample, Shape};

/// Random values hit smaller constants by themselves.
const LEAST_CONSTANT: i64 = 100;
/// A change to a sample is often not valid, so this many are tried.
const TRIES: usize = 20;

/// Puts whole columns of an input at their bounds: all at the greatest, or each at either or neither.
pub fn at_bounds(shape: &Shape, input: &Sample, rng: &mut Rng, cancel: &Cancel) -> Option<Sample> {
    // The shape moves a hint to the nearest value that it allows.
    const HINTS: [Option<i64>; 3] = [Some(i64::MAX), Some(i64::MIN), None];
    let choices = if rng.u8(..3) == 0 { &HINTS[..1] } else { &HINTS[..] };
    let mut hint_by_column = HashMap::new();
    let mut hints = input.choices.clone();
    hints.edit_columns(&mut |column, value| {
        if !hint_by_column.contains_key(column) {
            hint_by_column.insert(column.to_vec(), choices[rng.usize(..choices.len())]);
        }
        *value = hint_by_column[column].unwrap_or(*value);
    });
    shape.regenerate(&hints, cancel)
}

/// Puts some of an input's values at or next to a small multiple of one of these constants.
pub fn near_constant(
    shape: &Shape,
    input: &Sample,
    constants: &[i64],
    rng: &mut Rng,
    cancel: &Cancel,
) -> Option<Sample> {
    let constant = *rng.choice(constants)?;
    let mut hints = input.choices.clone();
    hints.edit_columns(&mut |_, value| {
        if rng.bool() {
            let multiple = constant.saturating_mul([1, 1, 2, 3][rng.usize(..4)]);
            *value = multiple.saturating_add(rng.i64(-1..=1));
        }
    });
    shape.regenerate(&hints, cancel)
}

/// The large whole numbers that a source spells out, such as a modulus or an "infinity".
pub fn constants_in(source: &str) -> Vec<i64> {
    let source = source.replace(['_', '\''], "").replace("10**", "1e").replace("10 ** ", "1e");
    let mut constants = BTreeSet::new();
    for word in source.split(|c: char| !c.is_ascii_alphanumeric() && c != '.') {
        let word = word.trim_end_matches(['l', 'L', 'u', 'U']).trim_end_matches("i64");
        let rounded =
            || word.parse::<f64>().ok().filter(|number| *number < 9e18).map(|number| number as i64);
        constants.extend(word.parse().ok().or_else(rounded));
    }
    // This modulus is mostly written as a sum.
    if constants.contains(&1_000_000_000) && constants.contains(&7) {
        constants.insert(1_000_000_007);
    }
    constants.into_iter().filter(|&constant| constant >= LEAST_CONSTANT).collect()
}

/// Changes one word of a sample. An input that is nearly a "Yes" is seldom found in any other way.
pub fn changed_sample(shape: &Shape, samples: &[String], rng: &mut Rng) -> Option<Vec<u8>> {
    let sample = rng.choice(samples)?;
    let lines: Vec<Vec<_>> = sample.lines().map(|line| line.split_whitespace().collect()).collect();
    let words = lines.concat();
    for _ in 0..TRIES {
        let (index, word) = rng.choice(words.iter().enumerate())?;
        let changed = changed_word(word, &words, rng)?;
        let mut positions = 0..;
        let mut text = String::new();
        for line in &lines {
            let new_words = line
                .iter()
                .zip(&mut positions)
                .map(|(&old, at)| if at == index { &*changed } else { old });
            text += &new_words.collect::<Vec<_>>().join(" ");
            text.push('\n');
        }
        if changed != *word && matches!(shape.validate(text.as_bytes()), Ok(None)) {
            return Some(text.into());
        }
    }
    None
}

/// A number's neighbour, another of the sample's words, or the word with one letter of such another.
fn changed_word(word: &str, words: &[&str], rng: &mut Rng) -> Option<String> {
    let other = *rng.choice(words)?;
    match word.parse::<i64>() {
        Ok(number) if number.to_string() == word && rng.bool() => {
            Some(number.saturating_add(if rng.bool() { 1 } else { -1 }).to_string())
        }
        Ok(number) if number.to_string() == word => Some(other.into()),
        _ => {
            let mut letters: Vec<_> = word.chars().collect();
            let index = rng.usize(..letters.len());
            letters[index] = rng.choice(other.chars().collect::<Vec<_>>())?;
            Some(String::from_iter(letters))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_read_as_each_language_writes_them() {
        let source =
            "M = 998'244'353LL; x2000 = 10**9 + 7; inf = 1.5e13; n = 5_000i64; nan(1e30, 42)";
        let expected = [5000, 998_244_353, 1_000_000_000, 1_000_000_007, 15_000_000_000_000];
        assert_eq!(constants_in(source), expected);
    }
}
