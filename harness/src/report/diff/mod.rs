//! Draws the few lines round the first difference between the answer and a solution's output.
//!
//! An expected line is marked `-`, and the line that the solution printed in its place `+`. Within
//! those, the words that differ are highlighted.

mod alignment;
pub mod columns;

use colored::{Color, Colorize};

use super::escape;
use crate::compare::{Difference, Excerpt};
use crate::message::clip;
use alignment::{align, lines_before, lines_from_difference, pieces};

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
    let mut rows = Vec::new();
    for (index, line) in lines_before(got).iter().take(LINES_BEFORE).enumerate() {
        let number = got.line - 1 - index as u64;
        rows.push(style.unchanged(number, &clip(&escape(line), width)));
    }
    rows.reverse();
    rows
}

/// Draws the line with the difference, and the lines after it.
fn rows_from_difference(difference: &Difference, style: &RowStyle, width: usize) -> Vec<String> {
    let expected = lines_from_difference(&difference.expected, LINES_COMPARED, width);
    let got = lines_from_difference(&difference.got, LINES_COMPARED, width);
    let mut rows = Vec::new();
    // Each expected line is followed by the one that took its place.
    for pair in align(difference, &expected, &got) {
        let expected_line = pair.expected.map(|line| line.text);
        let got_line = pair.got.map(|line| line.text);
        if let Some(line) = pair.expected
            && !pair.is_equal
        {
            rows.push(style.changed(Side::Expected, line.number, line.text, got_line));
        }
        match pair.got {
            Some(line) if pair.is_equal => {
                rows.push(style.unchanged(line.number, expected_line.unwrap_or(line.text)));
            }
            Some(line) => {
                rows.push(style.changed(Side::Got, line.number, line.text, expected_line))
            }
            None => {}
        }
    }
    rows
}

/// The text that a changed line belongs to.
#[derive(Clone, Copy)]
enum Side {
    Expected,
    Got,
}

/// How the rows of one diff are drawn.
struct RowStyle<'a> {
    difference: &'a Difference,
    margin_width: usize,
}

impl<'a> RowStyle<'a> {
    fn new(difference: &'a Difference) -> Self {
        let Difference { expected, got, .. } = difference;
        let largest_number = expected.line.max(got.line) + LINES_COMPARED as u64;
        Self { difference, margin_width: largest_number.to_string().len().max(NARROWEST_MARGIN) }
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
        let mut text = String::new();
        for piece in pieces(line, counterpart, self.difference) {
            let mut colored = piece.text.color(color);
            if piece.is_wrong {
                colored = colored.reversed();
            }
            text += &colored.to_string();
        }
        text
    }
}
