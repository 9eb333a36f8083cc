//! Decides whether samples really support a layout that fits them.
//!
//! Samples are few and tiny, so many layouts fit by coincidence. Any line, for example, is "n rows"
//! if some earlier n is always 1. These rules reject a layout that claims more than the samples
//! show.

use std::collections::{HashMap, HashSet};

use super::layout::{
    Cursor, Layout, LineForm, Readings, SampleLine, Section, TestCount, Tests, parse_integer,
};
use crate::shape::decimal::Decimal;

/// A layout with no count, and more lines than this, only spells the samples out.
const MAX_UNCOUNTED_LINES: usize = 4;
/// A line with more words than this that are not numbers is free text.
const MAX_WORDS: usize = 3;
const MAX_QUERY_KINDS: usize = 5;

/// Returns whether to believe a layout that has read all the samples.
pub fn is_convincing(layout: &Layout, samples: &[Vec<SampleLine>], readings: &[Readings]) -> bool {
    if layout.sections.is_empty() {
        return false;
    }
    if layout.tests.is_some_and(|tests| !supports_tests(layout, tests, samples, readings)) {
        return false;
    }
    if layout.sections.len() > MAX_UNCOUNTED_LINES && layout.counts().next().is_none() {
        return false;
    }
    let mut sections = layout.sections.iter().zip(readings);
    sections.all(|(&section, readings)| supports_section(layout, section, readings))
}

/// Returns whether the samples need tests to explain them.
fn supports_tests(
    layout: &Layout,
    tests: Tests,
    samples: &[Vec<SampleLine>],
    readings: &[Readings],
) -> bool {
    if let TestCount::Given(_) = tests.count {
        // Tests of a single line are more simply a section with rows.
        let test = &layout.sections[tests.first_section..];
        return !matches!(test, [] | [Section { rows: None, .. }]);
    }
    // Samples that all have as many lines more likely have a fixed number of them.
    let are_equally_long =
        samples.len() > 1 && samples.iter().all(|sample| sample.len() == samples[0].len());
    if tests.count == TestCount::UntilEnd && are_equally_long {
        return false;
    }
    let total_tests = readings.first().map_or(0, Vec::len);
    total_tests > samples.len()
}

/// Returns whether the readings of a section show it to be what it claims.
pub fn supports_section(layout: &Layout, section: Section, readings: &[Cursor]) -> bool {
    let has_several_rows = readings.iter().any(|reading| reading.latest_lines().len() > 1);
    if section.rows.is_some() && !has_several_rows {
        return false;
    }
    let lines: Vec<&SampleLine> = readings.iter().flat_map(Cursor::latest_lines).collect();
    let widths: HashSet<usize> = lines.iter().map(|line| line.len()).collect();
    let widths_vary = widths.len() > 1;
    let max_width = widths.iter().copied().max().unwrap_or(0);

    // Short lines of one width are more likely separate fields than arrays.
    match section.form {
        LineForm::Fields(width) => {
            !lines.is_empty()
                && !lines.iter().any(|line| is_free_text(line))
                && !(0..width).any(|column| mixes_counts_and_words(&lines, column))
        }
        LineForm::Array(_) if section.rows.is_none() => widths_vary || max_width > 1,
        LineForm::Array(length) => {
            // A field that has no other job than to give the width is evidence of a matrix.
            let uses = layout.counts().filter(|count| count.field == length.field).count();
            let usual_fields = if uses == 1 { 2 } else { 3 };
            widths_vary || (length.is_plain() && max_width > usual_fields)
        }
        LineForm::PrefixedArray(0) => widths_vary || max_width > 4,
        LineForm::PrefixedArray(_) | LineForm::Triangle => widths.len() > 2,
        LineForm::Query => widths_vary && are_queries(&lines),
    }
}

/// Returns whether a column has both numbers and words. The numbers then probably count something,
/// and the lines are not all of one kind. A number of only 0s and 1s may be a word itself.
fn mixes_counts_and_words(lines: &[&SampleLine], column: usize) -> bool {
    let mut has_count = false;
    let mut words = 0;
    for line in lines {
        let word = line[column];
        let has_high_digit = word.contains(|letter| matches!(letter, '2'..='9'));
        if Decimal::parse(word).is_some() {
            has_count |= has_high_digit;
        } else if has_high_digit {
            // The words have digits in them, so the numbers may well be such words too.
            return false;
        } else {
            words += 1;
        }
    }
    has_count && words > 1
}

fn is_free_text(line: &SampleLine) -> bool {
    let words = line.iter().filter(|word| word.parse::<f64>().is_err());
    words.count() > MAX_WORDS
}

/// Returns whether each line starts with one of a few words or small numbers, and that decides its
/// width.
fn are_queries(lines: &[&SampleLine]) -> bool {
    let mut width_of_kind = HashMap::new();
    for line in lines {
        let width = *width_of_kind.entry(line[0]).or_insert(line.len());
        if line.len() != width || is_free_text(line) {
            return false;
        }
    }
    let kinds = width_of_kind.len();
    let mut numbered_kinds = width_of_kind.keys().filter_map(|kind| parse_integer(kind));
    kinds <= MAX_QUERY_KINDS && numbered_kinds.all(|number| (0..=kinds as i64).contains(&number))
}
