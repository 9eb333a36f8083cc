//! Finds one test's share of an answer, by matching outputs against the answer's start or end.

use crate::compare::{Comparison, Mode, Rules, compare, is_space};

/// What comes before a test's number, in an output that labels its tests.
const LABELS: [&[u8]; 2] = [b"Case #", b"Case "];

/// The rest of `answer` after the part that `output` matches, or `None` if it matches no start of
/// it. If the output ends in blank lines, as many of the answer's count as matched.
pub fn after<'a>(answer: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let matched = if is_blank(output) { 0 } else { matching_start(answer, output, rules)?.len() };
    let rest = &answer[matched..];
    let final_blank_lines = lines(output).rev().take_while(|line| is_blank(line)).count();
    let skipped = lines(rest).take(final_blank_lines).take_while(|line| is_blank(line));
    Some(&rest[total_length(skipped)..])
}

/// Turns each label such as `Case #7:` into `Case #1:`, so that a test prints the same at any
/// position.
pub fn unnumbered(text: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    for line in lines(text) {
        match split_at_test_number(line) {
            Some((label, rest)) => {
                result.extend_from_slice(label);
                result.push(b'1');
                result.extend_from_slice(rest);
            }
            None => result.extend_from_slice(line),
        }
    }
    result
}

/// The text before and after the test's number, if the line starts with a label.
fn split_at_test_number(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let label = LABELS.into_iter().find(|label| line.starts_with(label))?;
    let rest = &line[label.len()..];
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 {
        return None;
    }
    Some((label, &rest[digits..]))
}

/// The number of lines that are not blank.
pub fn line_count(text: &[u8]) -> usize {
    lines(text).filter(|line| !is_blank(line)).count()
}

/// Whether `output` matches exactly the first `count` lines of `answer`.
pub fn is_first_lines(answer: &[u8], count: usize, output: &[u8], rules: &Rules) -> bool {
    matching_start(answer, output, rules).is_some_and(|start| line_count(start) == count)
}

/// The text of `count` lines that are not blank, from the one with index `first` on.
pub fn line_range(text: &[u8], first: usize, count: usize) -> Option<&[u8]> {
    let mut filled = lines(text).filter(|line| !is_blank(line)).skip(first).peekable();
    let start = offset_in(text, filled.peek()?);
    let last = filled.nth(count.checked_sub(1)?)?;
    Some(&text[start..offset_in(text, last) + last.len()])
}

/// The lines at the start of `text` that `output` matches. A blank output matches nothing.
pub fn matching_start<'a>(text: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let last_token = tokens(output).count().checked_sub(1)?;
    let start = &text[..end_of_line_with_token(text, last_token)?];
    are_equal(start, output, rules).then_some(start)
}

/// The lines of `text` before those at its end that `output` matches. They hold at least one token.
pub fn before_matching_end<'a>(text: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let last_token_before = tokens(text).count().checked_sub(tokens(output).count() + 1)?;
    let (start, end) = text.split_at(end_of_line_with_token(text, last_token_before)?);
    are_equal(end, output, rules).then_some(start)
}

/// The part of an answer that belongs to some consecutive tests.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub text: &'a [u8],
    pub tests: usize,
}

/// The first test's lines in `rest`, if every test of the `whole` answer seems to have as many.
/// `got` is what the solution printed for that test.
pub fn even_share<'a>(whole: Share, rest: Share<'a>, got: &[u8]) -> Option<&'a [u8]> {
    let newlines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    let lines_each = newlines(whole.text) / whole.tests;
    let is_even = newlines(whole.text) == lines_each * whole.tests
        && newlines(rest.text) == lines_each * rest.tests
        && (lines_each == 1 || newlines(got) == lines_each);
    if !is_even || lines_each == 0 {
        return None;
    }
    let last_newline = memchr::memchr_iter(b'\n', rest.text).nth(lines_each - 1)?;
    Some(&rest.text[..=last_newline])
}

/// Compares two texts as tokens, since a test's share has no spacing of its own at either end.
pub fn are_equal(expected: &[u8], got: &[u8], rules: &Rules) -> bool {
    let rules = Rules { mode: Mode::Tokens, ..*rules };
    compare(expected, got, &rules, expected.len() as u64).is_ok_and(Comparison::is_equal)
}

/// The lines of a text, each with its newline.
fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn total_length<'a>(lines: impl Iterator<Item = &'a [u8]>) -> usize {
    lines.map(<[u8]>::len).sum()
}

fn is_blank(text: &[u8]) -> bool {
    tokens(text).next().is_none()
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// The offset just past the line that holds the token with this index.
fn end_of_line_with_token(text: &[u8], index: usize) -> Option<usize> {
    let token = tokens(text).nth(index)?;
    let offset = offset_in(text, token);
    match memchr::memchr(b'\n', &text[offset..]) {
        Some(newline) => Some(offset + newline + 1),
        None => Some(text.len()),
    }
}

/// Where `part`, which is a slice of `text`, starts in it.
fn offset_in(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
