//! Compares two texts whose lines may come in any order.
//!
//! The lines of both are sorted and then compared in pairs. So unlike the other modes, this one
//! holds both texts whole.

use std::cmp::Ordering;

use super::number::parse_number;
use super::{Comparison, Mode, Rules, compare, is_space};

/// A line that one text has more often than the other.
#[derive(Debug, PartialEq)]
pub enum Surplus<'a> {
    /// The line is in the answer, and the output lacks it.
    Expected(&'a [u8]),
    /// The line is in the output, and should not be.
    Got(&'a [u8]),
}

/// Finds the first line, in sorted order, that one text has more often than the other. Returns
/// `None` if the texts have the same lines.
pub fn surplus<'a>(expected: &'a [u8], got: &'a [u8], rules: &Rules) -> Option<Surplus<'a>> {
    let expected = sorted_lines(expected, rules);
    let got = sorted_lines(got, rules);

    let mode = if rules.mode == Mode::UnorderedRows { Mode::Tokens } else { Mode::Lines };
    let line_rules = Rules { mode, ..*rules };
    let are_equal = |a: &[u8], b: &[u8]| {
        a == b || compare(a, b, &line_rules, 0).is_ok_and(Comparison::is_equal)
    };
    let equal_count = expected.iter().zip(&got).take_while(|(a, b)| are_equal(a, b)).count();

    // The lesser line of the first pair that differs cannot come later in the other text.
    match (expected.get(equal_count), got.get(equal_count)) {
        (None, None) => None,
        (Some(expected), None) => Some(Surplus::Expected(expected)),
        (None, Some(got)) => Some(Surplus::Got(got)),
        (Some(expected), Some(got)) => match line_order(expected, got, rules) {
            Ordering::Greater => Some(Surplus::Got(got)),
            Ordering::Less | Ordering::Equal => Some(Surplus::Expected(expected)),
        },
    }
}

/// Splits a text into its lines, without their trailing whitespace, and sorts them.
fn sorted_lines<'a>(text: &'a [u8], rules: &Rules) -> Vec<&'a [u8]> {
    let untrimmed_lines = trim_end(text).split_inclusive(|&byte| byte == b'\n');
    let mut lines: Vec<_> = untrimmed_lines.map(trim_end).collect();
    if rules.mode == Mode::UnorderedRows {
        lines.retain(|line| !line.is_empty());
    }
    lines.sort_unstable_by(|a, b| line_order(a, b, rules));
    lines
}

fn trim_end(text: &[u8]) -> &[u8] {
    match text.iter().rposition(|&byte| !is_space(byte)) {
        Some(last) => &text[..=last],
        None => &[],
    }
}

/// An order in which the lines that the rules take for equal come next to each other.
fn line_order(a: &[u8], b: &[u8], rules: &Rules) -> Ordering {
    if rules.tolerance.is_none() && rules.mode != Mode::UnorderedRows {
        return text_order(a, b, rules);
    }
    for (token_of_a, token_of_b) in tokens(a, rules).zip(tokens(b, rules)) {
        let order = token_order(token_of_a, token_of_b, rules);
        if order.is_ne() {
            return order;
        }
    }
    tokens(a, rules).count().cmp(&tokens(b, rules).count())
}

/// Splits a line at each byte of whitespace. Where spacing counts, the empty tokens between
/// consecutive spaces are kept, so that they affect the order.
fn tokens<'a>(line: &'a [u8], rules: &Rules) -> impl Iterator<Item = &'a [u8]> {
    let spacing_counts = rules.mode != Mode::UnorderedRows;
    line.split(|&byte| is_space(byte)).filter(move |token| spacing_counts || !token.is_empty())
}

/// Orders two tokens. If there is a tolerance, numbers go by their values and follow all the words.
fn token_order(a: &[u8], b: &[u8], rules: &Rules) -> Ordering {
    if rules.tolerance.is_none() {
        return text_order(a, b, rules);
    }
    match (parse_number(a), parse_number(b)) {
        // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
        (Some(a), Some(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
        (Some(_), None) => Ordering::Greater,
        (None, Some(_)) => Ordering::Less,
        (None, None) => text_order(a, b, rules),
    }
}

#[inline]
fn text_order(a: &[u8], b: &[u8], rules: &Rules) -> Ordering {
    if rules.ignore_case {
        a.iter().map(u8::to_ascii_lowercase).cmp(b.iter().map(u8::to_ascii_lowercase))
    } else {
        a.cmp(b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Tolerance;
    use proptest::prelude::*;

    fn lines() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("[ab]( b)?", 0..5)
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn texts_are_equal_when_their_sorted_lines_are(mut a in lines(), mut b in lines()) {
            let expected = a.join("\n");
            let got = b.join(" \n") + "\n\n";
            let found = surplus(expected.as_bytes(), got.as_bytes(), &Rules::default());
            a.sort();
            b.sort();
            prop_assert_eq!(found.is_none(), a == b);
        }
    }

    #[test]
    fn letter_case_and_tolerance_apply() {
        let rules = Rules {
            ignore_case: true,
            tolerance: Some(Tolerance::either(0.01)),
            ..Rules::default()
        };
        assert_eq!(surplus(b"10 a\n9.5 B\n9.5 a", b"9.5 b\n9.999 A\n9.50 A", &rules), None);
        assert_eq!(surplus(b"2\n3", b"3\n1", &rules), Some(Surplus::Got(b"1")));
    }
}
