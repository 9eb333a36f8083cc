//! Works out which lines and words of an output stand for which of the answer's.

use std::ops::Range;

use serde::Serialize;
use similar::{DiffTag, TextDiff};

use crate::compare::{Difference, Excerpt, Rules, compare};
use crate::message::clip;
use crate::report::escape;

/// An expected line and the line that was printed in its place. One of them may be missing.
pub struct Pair<'a> {
    pub expected: Option<Line<'a>>,
    pub got: Option<Line<'a>>,
    pub is_equal: bool,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

/// A part of a line, which is highlighted if it is wrong.
#[derive(Serialize)]
pub struct Piece {
    pub text: String,
    pub is_wrong: bool,
}

/// Pairs the lines that [`lines_from_difference`] gives for the two texts.
pub fn align<'a>(
    difference: &Difference,
    expected_lines: &'a [String],
    got_lines: &'a [String],
) -> Vec<Pair<'a>> {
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

    let line_of = |excerpt: &Excerpt, lines: &'a [String], index: usize| Line {
        number: excerpt.line + index as u64,
        text: &lines[index],
    };
    let mut pairs = Vec::new();
    for mut hunk in hunks {
        while !hunk.expected.is_empty() || !hunk.got.is_empty() {
            let expected = hunk.expected.next();
            let got = hunk.got.next();
            pairs.push(Pair {
                expected: expected
                    .map(|index| line_of(&difference.expected, expected_lines, index)),
                got: got.map(|index| line_of(&difference.got, got_lines, index)),
                is_equal: hunk.is_equal,
            });
        }
    }
    pairs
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

/// The whole lines before the one with the difference, from the nearest back.
pub fn lines_before(excerpt: &Excerpt) -> Vec<&[u8]> {
    // The piece that is skipped starts the line with the difference.
    let mut earlier: Vec<&[u8]> = excerpt.before.rsplit(|&byte| byte == b'\n').skip(1).collect();
    if !excerpt.starts_text {
        // The excerpt may begin in the middle of its first line.
        earlier.pop();
    }
    earlier
}

/// Returns the line that has the difference and the lines after it, escaped and cut to `width`.
/// There are none if the text ended before that line.
pub fn lines_from_difference(excerpt: &Excerpt, most: usize, width: usize) -> Vec<String> {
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
    for line in lines_after.take(most - 1) {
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

/// Cuts `line` into the parts that `counterpart` has too, and those that it does not. If the
/// difference is in white space, spaces are drawn as `·`.
pub fn pieces(line: &str, counterpart: &str, difference: &Difference) -> Vec<Piece> {
    let shows_spaces =
        differs_at_white_space(&difference.expected) || differs_at_white_space(&difference.got);
    // Two parts may differ only as the rules allow, or only because one was cut.
    let is_harmless = |part: &str, other_part: &str| {
        !shows_spaces && (are_equal(part, other_part, &difference.rules) || part.ends_with('…'))
    };
    let own_words = words(line);
    let other_words = words(counterpart);
    let mut pieces = Vec::new();
    for operation in TextDiff::from_slices(&own_words, &other_words).ops() {
        let (tag, own_range, other_range) = operation.as_tag_tuple();
        let part = own_words[own_range].concat();
        if part.is_empty() {
            continue;
        }
        let other_part = other_words[other_range].concat();
        let is_wrong = tag != DiffTag::Equal && !is_harmless(&part, &other_part);
        let text = if shows_spaces { part.replace(' ', "·") } else { part };
        pieces.push(Piece { text, is_wrong });
    }
    pieces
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
