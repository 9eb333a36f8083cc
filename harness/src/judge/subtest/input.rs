//! An input that may hold several tests, and smaller inputs made from it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::layout;
use crate::shape::Shape;

/// More than a buffered reader takes at once.
const PADDING: usize = 256 << 10;

pub struct MultiInput {
    text: Vec<u8>,
    /// Of each line after the first, and then of the end.
    offsets: Vec<usize>,
    pub total: usize,
    /// For each simple layout that fits the whole input: after how many lines each test ends.
    layouts: OnceCell<Vec<Vec<usize>>>,
}

#[derive(PartialEq)]
pub enum Reading {
    Plain,
    /// With so many spaces after it that only a reader that wants more gets to their end.
    Padded,
}

impl MultiInput {
    /// `None` unless the first line is a number of at least 2, and as many lines follow.
    pub fn parse(mut text: Vec<u8>) -> Option<Self> {
        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
        let offsets: Vec<_> =
            memchr::memchr_iter(b'\n', &text).map(|newline| newline + 1).collect();
        let total = str::from_utf8(&text[..offsets[0]]).ok()?.trim().parse().ok()?;
        (2..offsets.len()).contains(&total).then(|| Self {
            text,
            offsets,
            total,
            layouts: OnceCell::new(),
        })
    }

    /// After how many lines each test ends, after a 0, if the shape reads the input as these tests.
    pub fn follow(&mut self, shape: &Shape) -> Option<&[usize]> {
        let lines = shape.ends_of_tests(&self.text[..]).filter(|ends| ends.len() == self.total)?;
        let ends = [1].into_iter().chain(lines).map(|line| line - 1).collect();
        Some(&self.layouts.get_or_init(|| vec![ends])[0])
    }

    pub fn line_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn lines(&self, lines: Range<usize>) -> &[u8] {
        &self.text[self.offsets[lines.start]..self.offsets[lines.end.max(lines.start)]]
    }

    /// An input that claims to hold `count` tests.
    pub fn with(&self, count: usize, lines: Range<usize>, reading: Reading) -> Vec<u8> {
        let mut text = [format!("{count}\n").as_bytes(), self.lines(lines)].concat();
        if reading == Reading::Padded {
            text.resize(text.len() + PADDING, b' ');
        }
        text
    }

    /// Where test `number` ends under each layout, least first.
    pub fn possible_ends(&self, number: usize) -> BTreeSet<usize> {
        self.layouts().iter().map(|ends| ends[number]).collect()
    }

    /// Where a test that starts there ends, if every layout that fits agrees.
    pub fn likely_end(&self, number: usize, start: usize) -> Option<usize> {
        if number == self.total {
            return Some(self.line_count());
        }
        let fitting = self.layouts().iter().filter(|ends| ends[number - 1] == start);
        let ends: BTreeSet<_> = fitting.map(|ends| ends[number]).collect();
        ends.first().copied().filter(|_| ends.len() == 1)
    }

    fn layouts(&self) -> &[Vec<usize>] {
        self.layouts.get_or_init(|| {
            let line =
                |index: usize| (index < self.line_count()).then(|| self.lines(index..index + 1));
            layout::fitting(&line, self.line_count(), self.total)
        })
    }
}
