//! Aims at the large numbers in a solution's source, such as its modulus and its "infinity".

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::process::Cancel;
use crate::shape::{Sample, Shape};

/// Random values hit the multiples of smaller constants by themselves.
const LEAST_MODULUS: i64 = 100;
/// Every source has smaller constants, which say nothing of its problem.
const LEAST_CONSTANT: i64 = 5;

/// Puts some of an input's values at or next to a small multiple of one of these constants, which are
/// in rising order.
pub fn near_constant(
    shape: &Shape,
    input: &Sample,
    constants: &[i64],
    rng: &mut Rng,
    cancel: &Cancel,
) -> Option<Sample> {
    let large = &constants[constants.partition_point(|&constant| constant < LEAST_MODULUS)..];
    let constant = *rng.choice(large)?;
    shape.with_values(input, cancel, |value| {
        if rng.bool() {
            return value;
        }
        let multiple = constant.saturating_mul([1, 1, 2, 3][rng.usize(..4)]);
        multiple.saturating_add(rng.i64(-1..=1))
    })
}

/// Lists the whole numbers that a source spells out, in rising order.
pub fn constants_in(source: &str) -> Vec<i64> {
    let source = source.replace(['_', '\''], "").replace(" ** ", "**").replace(" << ", "<<");
    let is_within_number = |c: char| c.is_ascii_alphanumeric() || ".*<".contains(c);
    let mut constants = BTreeSet::new();
    for formula in source.split(|c| !is_within_number(c)) {
        constants.extend(power(formula));
        constants.extend(formula.split(['*', '<']).filter_map(literal));
    }
    // This modulus is mostly written as a sum.
    if constants.contains(&1_000_000_000) && constants.contains(&7) {
        constants.insert(1_000_000_007);
    }
    constants.split_off(&LEAST_CONSTANT).into_iter().collect()
}

/// Works out `10**9` or `1<<30`.
fn power(formula: &str) -> Option<i64> {
    let exponent_of = |text| u32::try_from(literal(text)?).ok();
    if let Some((base, exponent)) = formula.split_once("**") {
        return literal(base)?.checked_pow(exponent_of(exponent)?);
    }
    let (factor, shift) = formula.split_once("<<")?;
    literal(factor)?.checked_mul(2_i64.checked_pow(exponent_of(shift)?)?)
}

fn literal(word: &str) -> Option<i64> {
    let word = word.trim_end_matches(['l', 'L', 'u', 'U']).trim_end_matches("i64");
    if let Some(digits) = word.strip_prefix("0x") {
        return i64::from_str_radix(digits, 16).ok();
    }
    if let Ok(whole) = word.parse() {
        return Some(whole);
    }
    let real: f64 = word.parse().ok()?;
    (real < i64::MAX as f64).then_some(real as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_read_as_each_language_writes_them() {
        let source = "M = 998'244'353LL; x2000 = 10**9 + 7; inf = 1.5e13; n = 5_000i64; \
                      nan(1e30, 42); 1LL << 20; memset(0x3f3f)";
        let expected = [
            7,
            9,
            10,
            20,
            42,
            5000,
            0x3f3f,
            1 << 20,
            998_244_353,
            1_000_000_000,
            1_000_000_007,
            15_000_000_000_000,
        ];
        assert_eq!(constants_in(source), expected);
    }
}
