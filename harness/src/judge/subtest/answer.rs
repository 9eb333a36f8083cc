//! Finds one test's share of an answer.

use crate::compare::{Comparison, Mode, Rules, compare, is_space};

/// In lines.
const FARTHEST_SHIFT: usize = 3;

/// What follows the part that an output matches.
pub fn after<'a>(answer: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let matched = if is_blank(output) { 0 } else { start_like(answer, output, rules)?.len() };
    let rest = &answer[matched..];
    let own_blank_lines = lines(output).rev().take_while(|line| is_blank(line)).count();
    let skipped = lines(rest).take(own_blank_lines).take_while(|line| is_blank(line));
    Some(&rest[skipped.map(<[u8]>::len).sum::<usize>()..])
}

/// With each `Case #7:` as `Case #1:`, so that a test prints the same wherever it stands.
pub fn unnumbered(text: &[u8]) -> Vec<u8> {
    let pieces = lines(text).flat_map(|line| {
        let label = [&b"Case #"[..], b"Case "].into_iter().find(|label| line.starts_with(label));
        let (label, rest) = line.split_at(label.map_or(0, <[u8]>::len));
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if label.is_empty() || digits == 0 {
            [line, b"", b""]
        } else {
            [label, b"1", &rest[digits..]]
        }
    });
    pieces.collect::<Vec<_>>().concat()
}

/// Blank lines do not count.
pub fn line_count(text: &[u8]) -> usize {
    lines(text).filter(|line| !is_blank(line)).count()
}

/// Whether `output` matches exactly the first `count` lines.
pub fn is_first_lines(answer: &[u8], count: usize, output: &[u8], rules: &Rules) -> bool {
    start_like(answer, output, rules).is_some_and(|start| line_count(start) == count)
}

/// Whether `output` would be right, had it begun a few lines before or after the start of `rest`.
pub fn fits_if_shifted(answer: &[u8], rest: &[u8], output: &[u8], rules: &Rules) -> bool {
    let at = answer.len() - rest.len();
    let back = (1..=FARTHEST_SHIFT)
        .map(|shift| at - lines(&answer[..at]).rev().take(shift).map(<[u8]>::len).sum::<usize>());
    let on = (1..=FARTHEST_SHIFT)
        .map(|shift| at + lines(rest).take(shift).map(<[u8]>::len).sum::<usize>());
    back.chain(on).any(|start| start_like(&answer[start..], output, rules).is_some())
}

/// The lines at the start of `text` that `output` matches.
pub fn start_like<'a>(text: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let start = &text[..line_end_after(text, tokens(output).count().checked_sub(1)?)?];
    are_equal(start, output, rules).then_some(start)
}

/// The lines before those at the end of `text` that `output` matches.
pub fn before_end_like<'a>(text: &'a [u8], output: &[u8], rules: &Rules) -> Option<&'a [u8]> {
    let own = tokens(text).count().checked_sub(tokens(output).count() + 1)?;
    let (start, end) = text.split_at(line_end_after(text, own)?);
    are_equal(end, output, rules).then_some(start)
}

/// The first lines of `rest`, if each test seems to have as many. `rest` holds the last `left` tests.
pub fn even_share<'a>(
    answer: &[u8],
    tests: usize,
    rest: &'a [u8],
    left: usize,
    got: &[u8],
) -> Option<&'a [u8]> {
    let count = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
    let each = count(answer) / tests;
    let is_even = count(answer) == each * tests
        && count(rest) == each * left
        && (each == 1 || count(got) == each);
    Some(&rest[..=memchr::memchr_iter(b'\n', rest).nth(each.checked_sub(1)?).filter(|_| is_even)?])
}

/// Spacing is left out, since a test's share has none of its own at either end.
fn are_equal(expected: &[u8], got: &[u8], rules: &Rules) -> bool {
    let rules = Rules { mode: Mode::Tokens, ..*rules };
    compare(expected, got, &rules, expected.len() as u64).is_ok_and(Comparison::is_equal)
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_blank(text: &[u8]) -> bool {
    tokens(text).next().is_none()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// Just past the line that has the token with this index.
fn line_end_after(text: &[u8], index: usize) -> Option<usize> {
    let offset = tokens(text).nth(index)?.as_ptr().addr() - text.as_ptr().addr();
    Some(memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline + 1))
}
