//! An input that may hold several tests, and the smaller inputs that are made from it.
//!
//! Lines are indexed from 0 here, and the first line of the file, which holds the number of tests,
//! is left out. So test 1 starts at line 0, and a test's end is the index of the line after it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{self, TestEnds};
use crate::shape::Shape;

/// How many spaces a padded input ends in. This is more than a buffered reader takes at once.
const PADDING: usize = 256 << 10;

/// An input whose first line could be the number of its tests.
pub struct MultiInput {
    text: Vec<u8>,
    /// The offset of each line in `text`, and then that of the end.
    line_starts: Vec<usize>,
    /// The number on the first line.
    pub total: usize,
    /// Where the tests end under each layout that fits the whole input.
    layouts: OnceCell<Vec<TestEnds>>,
}

impl MultiInput {
    /// Returns `None` unless the first line is a number of at least 2, and as many lines follow.
    pub fn parse(mut text: Vec<u8>) -> Option<Self> {
        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
        let line_starts: Vec<_> =
            memchr::memchr_iter(b'\n', &text).map(|newline| newline + 1).collect();
        let first_line = str::from_utf8(&text[..line_starts[0]]).ok()?;
        let total = first_line.trim().parse().ok()?;
        if !(2..line_starts.len()).contains(&total) {
            return None;
        }
        Some(Self { text, line_starts, total, layouts: OnceCell::new() })
    }

    /// Takes a shape's reading of the input as the only layout, and returns where the tests end
    /// under it. Returns `None`, and changes nothing, if the shape does not read the input as these
    /// tests.
    pub fn adopt_layout_of(&mut self, shape: &Shape) -> Option<TestEnds> {
        let last_lines = shape.ends_of_tests(&self.text[..])?;
        if last_lines.len() != self.total {
            return None;
        }
        // The shape counts the first line too.
        let mut ends = vec![0];
        ends.extend(last_lines.into_iter().map(|line| line - 1));
        self.layouts = OnceCell::from(vec![ends.clone()]);
        Some(ends)
    }

    /// The number of lines after the first.
    pub fn line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// The line with this index, if there is one.
    pub fn line(&self, index: usize) -> Option<&[u8]> {
        (index < self.line_count()).then(|| self.lines(index..index + 1))
    }

    /// The text of these lines, which is empty if the range runs backwards.
    pub fn lines(&self, lines: Range<usize>) -> &[u8] {
        let start = self.line_starts[lines.start];
        let end = self.line_starts[lines.end.max(lines.start)];
        &self.text[start..end]
    }

    /// Makes an input of these lines, which claims to hold `count` tests.
    pub fn excerpt(&self, count: usize, lines: Range<usize>) -> Vec<u8> {
        [format!("{count}\n").as_bytes(), self.lines(lines)].concat()
    }

    /// Makes an excerpt with so many spaces after it that only a reader that wants more gets to
    /// their end.
    pub fn padded_excerpt(&self, count: usize, lines: Range<usize>) -> Vec<u8> {
        let mut text = self.excerpt(count, lines);
        text.resize(text.len() + PADDING, b' ');
        text
    }

    /// Where test `number` ends under each layout, least first.
    pub fn possible_ends(&self, number: usize) -> BTreeSet<usize> {
        self.layouts().iter().map(|ends| ends[number]).collect()
    }

    /// Where test `number` ends, if all the layouts in which it begins at `start` agree on that.
    pub fn likely_end(&self, number: usize, start: usize) -> Option<usize> {
        if number == self.total {
            return Some(self.line_count());
        }
        let fitting = self.layouts().iter().filter(|ends| ends[number - 1] == start);
        let ends: BTreeSet<_> = fitting.map(|ends| ends[number]).collect();
        if ends.len() == 1 { ends.first().copied() } else { None }
    }

    fn layouts(&self) -> &[TestEnds] {
        self.layouts.get_or_init(|| layout::fitting(self))
    }
}
