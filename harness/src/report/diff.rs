//! Draws the few lines round the first difference.

use std::ops::Range;

use colored::{Color, Colorize};
use similar::{DiffTag, TextDiff};

use super::escape;
use crate::compare::{Difference, Excerpt, Rules, compare};
use crate::message::clip;

const LINES_BEFORE: usize = 2;
/// More lines are compared than shown, so that the window's edge is not taken for a difference.
const LINES_COMPARED: usize = 10;
const ROWS_AFTER: usize = 6;

pub fn render(difference: &Difference, width: usize) -> Vec<String> {
    let Difference { expected, got, rules, has_as_many_lines } = difference;
    let old = lines_from_difference(expected, width);
    let mut new = lines_from_difference(got, width);
    // Later lines that differ only in a way that is allowed are no part of the failure.
    for (old, new) in
        old.iter().zip(&mut new).skip(1).filter(|(old, new)| are_equal(old, new, rules))
    {
        new.clone_from(old);
    }
    let is_at_blank =
        |excerpt: &Excerpt| excerpt.token_text().is_empty() && !excerpt.after.is_empty();
    let pen = Pen {
        rules,
        digits: (expected.line.max(got.line) + LINES_COMPARED as u64).to_string().len(),
        shows_spaces: is_at_blank(expected) || is_at_blank(got),
    };

    let mut rows = Vec::new();
    let (old, new): (Vec<_>, Vec<_>) =
        (old.iter().map(String::as_str).collect(), new.iter().map(String::as_str).collect());
    // Among answers such as YES and NO, a diff would see a shift where there is none.
    let repeats = (1..old.len()).any(|index| old[..index].contains(&old[index]));
    for (tag, removed, added) in
        if *has_as_many_lines || repeats { line_by_line(&old, &new) } else { aligned(&old, &new) }
    {
        // Each expected line is followed by the one that took its place.
        for step in 0..removed.len().max(added.len()) {
            let (i, j) = (removed.clone().nth(step), added.clone().nth(step));
            if tag == DiffTag::Equal {
                rows.extend(j.map(|j| pen.context(got.line + j as u64, new[j])));
                continue;
            }
            rows.extend(i.map(|i| {
                pen.change(expected.line + i as u64, '-', Color::Green, old[i], j.map(|j| new[j]))
            }));
            rows.extend(j.map(|j| {
                pen.change(got.line + j as u64, '+', Color::Red, new[j], i.map(|i| old[i]))
            }));
        }
    }
    rows.truncate(ROWS_AFTER);

    let earlier = got.before.rsplit(|&byte| byte == b'\n').skip(1).collect::<Vec<_>>();
    let whole = earlier.len().saturating_sub(usize::from(!got.starts_text));
    for (back, line) in (1..).zip(&earlier[..whole.min(LINES_BEFORE)]) {
        rows.insert(0, pen.context(got.line - back, &clip(&escape(line), width)));
    }
    rows
}

/// Whether a run of lines is equal, and where it is in each text.
type Step = (DiffTag, Range<usize>, Range<usize>);

fn aligned(old: &[&str], new: &[&str]) -> Vec<Step> {
    TextDiff::from_slices(old, new).ops().iter().map(|op| op.as_tag_tuple()).collect()
}

fn line_by_line(old: &[&str], new: &[&str]) -> Vec<Step> {
    let step = |index: usize| {
        let tag = if old.get(index) == new.get(index) { DiffTag::Equal } else { DiffTag::Replace };
        (tag, index..old.len().min(index + 1), index..new.len().min(index + 1))
    };
    (0..old.len().max(new.len())).map(step).collect()
}

/// The line that holds the difference, cut to show it, and the lines after.
fn lines_from_difference(excerpt: &Excerpt, width: usize) -> Vec<String> {
    let mut after = excerpt
        .after
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| escape(line.strip_suffix(b"\n").unwrap_or(line)));
    let lead = escape(excerpt.before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
    let rest = after.next();
    if lead.is_empty() && rest.is_none() {
        return Vec::new();
    }
    let lead = match lead.char_indices().nth_back(width / 2) {
        Some((cut, _)) => format!("…{}", &lead[cut + lead[cut..].find(' ').unwrap_or(0)..]),
        None => lead,
    };
    [lead + &rest.unwrap_or_default()]
        .into_iter()
        .chain(after)
        .take(LINES_COMPARED)
        .map(|line| clip(&line, width))
        .collect()
}

fn are_equal(expected: &str, got: &str, rules: &Rules) -> bool {
    compare(expected.as_bytes(), got.as_bytes(), rules, 0)
        .is_ok_and(|comparison| comparison.is_equal())
}

struct Pen<'a> {
    rules: &'a Rules,
    digits: usize,
    shows_spaces: bool,
}

impl Pen<'_> {
    fn margin(&self, number: u64) -> String {
        format!("{number:>width$}", width = self.digits.max(9)).dimmed().to_string()
    }

    fn context(&self, number: u64, line: &str) -> String {
        format!("{}   {}", self.margin(number), line.dimmed())
    }

    /// Highlights the words of `line` that `other` does not have.
    fn change(
        &self,
        number: u64,
        sign: char,
        color: Color,
        line: &str,
        other: Option<&str>,
    ) -> String {
        let (own, others) = (words(line), words(other.unwrap_or(line)));
        let mut text = String::new();
        for (tag, own_range, other_range) in
            TextDiff::from_slices(&own, &others).ops().iter().map(|op| op.as_tag_tuple())
        {
            let (part, counterpart) = (own[own_range].concat(), others[other_range].concat());
            let is_allowed = !self.shows_spaces
                && (are_equal(&part, &counterpart, self.rules) || part.ends_with('…'));
            let part = if self.shows_spaces { part.replace(' ', "·") } else { part }.color(color);
            if !part.is_empty() {
                text += &if tag == DiffTag::Equal || is_allowed { part } else { part.reversed() }
                    .to_string();
            }
        }
        let text = if line.is_empty() { "(empty line)".dimmed().to_string() } else { text };
        format!("{} {} {text}", self.margin(number), sign.to_string().color(color))
    }
}

/// Words, and each space on its own.
fn words(line: &str) -> Vec<&str> {
    let pieces = line
        .split_inclusive(' ')
        .flat_map(|word| word.strip_suffix(' ').map_or([word, ""], |word| [word, " "]));
    pieces.filter(|piece| !piece.is_empty()).collect()
}
