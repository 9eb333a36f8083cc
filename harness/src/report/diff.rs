//! Draws the few lines round the first difference between the answer and a solution's output.
//!
//! An expected line is marked `-`, and the line that the solution printed in its place `+`. Within
//! those, the words that differ are highlighted.

use std::ops::Range;

use colored::{Color, Colorize};
use similar::{DiffTag, TextDiff};

use super::escape;
use crate::compare::{Difference, Excerpt, Rules, compare};
use crate::message::clip;

/// The most lines that are shown before the one with the difference.
const LINES_BEFORE: usize = 2;
/// The most rows that are shown from the difference on.
const ROWS_AFTER: usize = 6;
/// More lines are compared than shown, so that the excerpt's end is not taken for a difference.
const LINES_COMPARED: usize = 10;
/// The least width of the margin that holds the line numbers.
const NARROWEST_MARGIN: usize = 9;

/// Draws the diff as rows for a terminal. Each line's text is cut to `width` columns.
pub fn render(difference: &Difference, width: usize) -> Vec<String> {
    let style = RowStyle::new(difference);
    let mut rows = rows_before(&difference.got, &style, width);
    let later_rows = rows_from_difference(difference, &style, width);
    rows.extend(later_rows.into_iter().take(ROWS_AFTER));
    rows
}

/// Draws the last lines of the output that come before the line with the difference.
fn rows_before(got: &Excerpt, style: &RowStyle, width: usize) -> Vec<String> {
    // These are in reverse order. The piece that is skipped starts the line with the difference.
    let mut earlier: Vec<&[u8]> = got.before.rsplit(|&byte| byte == b'\n').skip(1).collect();
    if !got.starts_text {
        // The excerpt may begin in the middle of its first line.
        earlier.pop();
    }
    let mut rows = Vec::new();
    for (index, line) in earlier.iter().take(LINES_BEFORE).enumerate() {
        let number = got.line - 1 - index as u64;
        rows.push(style.unchanged(number, &clip(&escape(line), width)));
    }
    rows.reverse();
    rows
}

/// Draws the line with the difference, and the lines after it.
fn rows_from_difference(difference: &Difference, style: &RowStyle, width: usize) -> Vec<String> {
    let expected_lines = lines_from_difference(&difference.expected, width);
    let got_lines = lines_from_difference(&difference.got, width);
    let expected: Vec<&str> = expected_lines.iter().map(String::as_str).collect();
    let mut got: Vec<&str> = got_lines.iter().map(String::as_str).collect();
    // Later lines that differ only in a way that the rules allow are no part of the failure.
    for (expected_line, got_line) in expected.iter().zip(&mut got).skip(1) {
        if are_equal(expected_line, got_line, &difference.rules) {
            *got_line = *expected_line;
        }
    }

    // Among answers that repeat, such as YES and NO, a diff would see a shift where there is none.
    let hunks = if difference.has_as_many_lines || has_repeated_line(&expected) {
        pair_by_position(&expected, &got)
    } else {
        pair_by_content(&expected, &got)
    };

    let mut rows = Vec::new();
    for hunk in hunks {
        let removed = &expected[hunk.expected.clone()];
        let added = &got[hunk.got.clone()];
        // Each expected line is followed by the one that took its place.
        for step in 0..removed.len().max(added.len()) {
            let expected_line = removed.get(step).copied();
            let got_line = added.get(step).copied();
            let expected_number = difference.expected.line + (hunk.expected.start + step) as u64;
            let got_number = difference.got.line + (hunk.got.start + step) as u64;
            if let Some(line) = expected_line
                && !hunk.is_equal
            {
                rows.push(style.changed(Side::Expected, expected_number, line, got_line));
            }
            match got_line {
                Some(line) if hunk.is_equal => rows.push(style.unchanged(got_number, line)),
                Some(line) => rows.push(style.changed(Side::Got, got_number, line, expected_line)),
                None => {}
            }
        }
    }
    rows
}

/// A run of expected lines, and the run that the output has in its place. Either may be empty.
struct Hunk {
    is_equal: bool,
    expected: Range<usize>,
    got: Range<usize>,
}

/// Pairs the lines as `diff` does, so that a missing or an extra line shows as just that.
fn pair_by_content(expected: &[&str], got: &[&str]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for operation in TextDiff::from_slices(expected, got).ops() {
        let (tag, expected, got) = operation.as_tag_tuple();
        hunks.push(Hunk { is_equal: tag == DiffTag::Equal, expected, got });
    }
    hunks
}

/// Pairs the first line with the first, the second with the second, and so on.
fn pair_by_position(expected: &[&str], got: &[&str]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for index in 0..expected.len().max(got.len()) {
        // The range is empty once a text has run out of lines.
        let line_of = |lines: &[&str]| index.min(lines.len())..(index + 1).min(lines.len());
        hunks.push(Hunk {
            is_equal: expected.get(index) == got.get(index),
            expected: line_of(expected),
            got: line_of(got),
        });
    }
    hunks
}

fn has_repeated_line(lines: &[&str]) -> bool {
    (1..lines.len()).any(|index| lines[..index].contains(&lines[index]))
}

/// Returns the line that has the difference and the lines after it, escaped and cut to `width`.
/// There are none if the text ended before that line.
fn lines_from_difference(excerpt: &Excerpt, width: usize) -> Vec<String> {
    let line_start = excerpt.before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if line_start.is_empty() && excerpt.after.is_empty() {
        return Vec::new();
    }
    let mut lines_after = excerpt
        .after
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| escape(line.strip_suffix(b"\n").unwrap_or(line)));

    // Only the text nearest the difference is kept, so that the difference itself is in view.
    let mut first_line = keep_end(escape(line_start), width / 2);
    first_line += &lines_after.next().unwrap_or_default();

    let mut lines = vec![clip(&first_line, width)];
    for line in lines_after.take(LINES_COMPARED - 1) {
        lines.push(clip(&line, width));
    }
    lines
}

/// Shortens `text` to `…` and about its last `length` characters. The cut is at a space if possible.
fn keep_end(text: String, length: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth_back(length) else { return text };
    let end = &text[cut..];
    let first_space = end.find(' ').unwrap_or(0);
    format!("…{}", &end[first_space..])
}

fn are_equal(expected: &str, got: &str, rules: &Rules) -> bool {
    let comparison = compare(expected.as_bytes(), got.as_bytes(), rules, 0);
    comparison.is_ok_and(|comparison| comparison.is_equal())
}

/// The text that a changed line belongs to.
#[derive(Clone, Copy)]
enum Side {
    Expected,
    Got,
}

/// How the rows of one diff are drawn.
struct RowStyle<'a> {
    rules: &'a Rules,
    margin_width: usize,
    /// Whether spaces are drawn as `·`, which they are if the difference is in white space.
    shows_spaces: bool,
}

impl<'a> RowStyle<'a> {
    fn new(difference: &'a Difference) -> Self {
        let Difference { expected, got, rules, .. } = difference;
        let largest_number = expected.line.max(got.line) + LINES_COMPARED as u64;
        Self {
            rules,
            margin_width: largest_number.to_string().len().max(NARROWEST_MARGIN),
            shows_spaces: differs_at_white_space(expected) || differs_at_white_space(got),
        }
    }

    fn margin(&self, number: u64) -> String {
        format!("{number:>width$}", width = self.margin_width).dimmed().to_string()
    }

    /// Draws a line that both texts have.
    fn unchanged(&self, number: u64, line: &str) -> String {
        format!("{}   {}", self.margin(number), line.dimmed())
    }

    /// Draws a line that only one text has. `counterpart` is the other text's line in its place.
    fn changed(&self, side: Side, number: u64, line: &str, counterpart: Option<&str>) -> String {
        let (sign, color) = match side {
            Side::Expected => ("-", Color::Green),
            Side::Got => ("+", Color::Red),
        };
        let text = if line.is_empty() {
            "(empty line)".dimmed().to_string()
        } else {
            self.highlighted(line, counterpart.unwrap_or(line), color)
        };
        format!("{} {} {text}", self.margin(number), sign.color(color))
    }

    /// Colours `line`, and highlights those of its words that `counterpart` does not have.
    fn highlighted(&self, line: &str, counterpart: &str, color: Color) -> String {
        let own_words = words(line);
        let other_words = words(counterpart);
        let mut text = String::new();
        for operation in TextDiff::from_slices(&own_words, &other_words).ops() {
            let (tag, own_range, other_range) = operation.as_tag_tuple();
            let mut part = own_words[own_range].concat();
            if part.is_empty() {
                continue;
            }
            let other_part = other_words[other_range].concat();
            let is_wrong = tag != DiffTag::Equal && !self.is_harmless(&part, &other_part);
            if self.shows_spaces {
                part = part.replace(' ', "·");
            }
            let mut colored = part.color(color);
            if is_wrong {
                colored = colored.reversed();
            }
            text += &colored.to_string();
        }
        text
    }

    /// Whether two parts of a line differ only as the rules allow, or only because one was cut.
    fn is_harmless(&self, part: &str, other_part: &str) -> bool {
        !self.shows_spaces && (are_equal(part, other_part, self.rules) || part.ends_with('…'))
    }
}

fn differs_at_white_space(excerpt: &Excerpt) -> bool {
    excerpt.token_text().is_empty() && !excerpt.after.is_empty()
}

/// Splits a line into its words and its single spaces.
fn words(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for (index, word) in line.split(' ').enumerate() {
        if index > 0 {
            pieces.push(" ");
        }
        if !word.is_empty() {
            pieces.push(word);
        }
    }
    pieces
}
