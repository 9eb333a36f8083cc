//! Lays the answer and the output side by side, round their first difference.

use serde::Serialize;

use super::alignment::{Line, Piece, align, lines_before, lines_from_difference, pieces};
use crate::compare::{Difference, Excerpt};
use crate::message::clip;
use crate::report::escape;

/// The most lines that are shown before the one with the difference.
const LINES_BEFORE: usize = 8;
/// The most lines that are shown from the difference on.
const LINES_AFTER: usize = 40;
/// Each line is cut to this many columns.
const WIDTH: usize = 400;

/// Two columns of lines.
#[derive(Serialize)]
pub struct Columns {
    rows: Vec<Row>,
    /// Whether the texts go on after the last row.
    has_more: bool,
}

#[derive(Serialize)]
struct Row {
    expected: Option<Cell>,
    got: Option<Cell>,
    is_equal: bool,
}

#[derive(Serialize)]
struct Cell {
    number: u64,
    pieces: Vec<Piece>,
}

impl Columns {
    pub fn of(difference: &Difference) -> Self {
        let mut rows = rows_before(difference);
        let (expected, has_more_expected) = whole_lines_from(&difference.expected);
        let (got, has_more_got) = whole_lines_from(&difference.got);
        let mut pairs = align(difference, &expected, &got);
        // A line is not missing from a text just because the excerpt ends before it.
        while let [_, .., last] = &pairs[..]
            && (has_more_expected && last.expected.is_none() || has_more_got && last.got.is_none())
        {
            pairs.pop();
        }

        for pair in pairs {
            let cell = |line: Line, other: Option<Line>| {
                if pair.is_equal {
                    return Cell::plain(line.number, line.text.to_owned());
                }
                let counterpart = other.map_or("", |other| other.text);
                Cell { number: line.number, pieces: pieces(line.text, counterpart, difference) }
            };
            rows.push(Row {
                expected: pair.expected.map(|line| cell(line, pair.got)),
                got: pair.got.map(|line| cell(line, pair.expected)),
                is_equal: pair.is_equal,
            });
        }
        Self { rows, has_more: has_more_expected || has_more_got }
    }
}

impl Cell {
    fn plain(number: u64, text: String) -> Self {
        Self { number, pieces: vec![Piece { text, is_wrong: false }] }
    }
}

fn rows_before(difference: &Difference) -> Vec<Row> {
    let cells_of = |excerpt: &Excerpt| -> Vec<Cell> {
        let numbers = (1..excerpt.line).rev();
        let lines = numbers.zip(lines_before(excerpt)).take(LINES_BEFORE);
        lines.map(|(number, line)| Cell::plain(number, clip(&escape(line), WIDTH))).collect()
    };
    let pairs = cells_of(&difference.expected).into_iter().zip(cells_of(&difference.got));
    let row = |(expected, got)| Row { expected: Some(expected), got: Some(got), is_equal: true };
    pairs.rev().map(row).collect()
}

/// The lines from the difference on, and whether the text has more.
fn whole_lines_from(excerpt: &Excerpt) -> (Vec<String>, bool) {
    let mut lines = lines_from_difference(excerpt, LINES_AFTER + 1, WIDTH);
    let has_more = lines.len() > LINES_AFTER || !excerpt.ends_text();
    // The last line is either one too many, or may have been cut in the middle of a word.
    if has_more && lines.len() > 1 {
        lines.pop();
    }
    (lines, has_more)
}
