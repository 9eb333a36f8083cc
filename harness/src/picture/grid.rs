//! Draws rows of characters or of numbers as cells. A single string is a grid of one row.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas};
use super::geometry::{Rect, point};
use super::number::{Exact, extremes};
use super::text::Font;
use super::{Figure, TooLarge};

const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 60;
/// A few long strings are broken into bands, so they can have more columns.
const MOST_COLUMNS_IN_BANDS: usize = 300;
const MOST_ROWS_IN_BANDS: usize = 3;
const BAND_COLUMNS: usize = 25;
const CELL_SIZE: f64 = 24.0;
const CELL_GAP: f64 = 2.0;
/// `style.css` has this many colours for kinds of cell.
const KINDS: usize = 8;
/// `style.css` has this many shades for numbers of each sign.
const SHADES: f64 = 4.0;

pub struct Grid {
    pub caption: String,
    pub remarks: Vec<String>,
    /// The rows need not be equally long.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// What stands before the row: its number, or the name of its string.
    pub name: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub number: Option<Exact>,
}

/// Chooses the colour of each cell. Numbers are shaded by size, and a few other texts get a colour each.
struct Palette<'a> {
    kinds: Vec<&'a str>,
    least: Exact,
    greatest: Exact,
}

impl Grid {
    pub fn draw(&self) -> Result<Figure, TooLarge> {
        let columns = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let has_bands = self.rows.len() <= MOST_ROWS_IN_BANDS;
        TooLarge::check(self.rows.len(), MOST_ROWS, "rows")?;
        let most_columns = if has_bands { MOST_COLUMNS_IN_BANDS } else { MOST_COLUMNS };
        TooLarge::check(columns, most_columns, "cells in a row")?;

        let cells: Vec<_> = self.rows.iter().flat_map(|row| &row.cells).collect();
        let palette = Palette::of(&cells);
        let widest = Font::CONTENT.widest(cells.iter().map(|cell| &cell.text));
        let step = point((widest + 10.0).ceil().max(CELL_SIZE), CELL_SIZE);
        let band_columns = if has_bands { BAND_COLUMNS } else { MOST_COLUMNS };

        let mut canvas = Canvas::default();
        for first in (0..columns).step_by(band_columns) {
            let band_height = (self.rows.len() + 1) as f64 * CELL_SIZE + 6.0;
            let top = (first / band_columns) as f64 * band_height;
            for offset in 0..band_columns.min(columns - first) {
                let above = point((offset as f64 + 0.5) * step.x, top - 8.0);
                canvas.text(above, Anchor::Middle, Font::INDEX, &(first + offset + 1).to_string());
            }
            for (index, row) in self.rows.iter().enumerate() {
                let y = top + (index as f64 + 0.5) * step.y;
                if !row.name.is_empty() {
                    canvas.text(point(-6.0, y), Anchor::End, Font::INDEX, &row.name);
                }
                for (offset, cell) in row.cells.iter().skip(first).take(band_columns).enumerate() {
                    let centre = point((offset as f64 + 0.5) * step.x, y);
                    let (class, font) = palette.looks(cell);
                    canvas.rect(Rect::around(centre, step).grown(-CELL_GAP / 2.0), 3.0, &class);
                    if !cell.text.is_empty() {
                        canvas.text(centre, Anchor::Middle, font, &cell.text);
                    }
                }
            }
        }
        Ok(Figure { caption: self.caption.clone(), remarks: self.remarks.clone(), canvas })
    }
}

impl<'a> Palette<'a> {
    fn of(cells: &[&'a Cell]) -> Self {
        let words =
            cells.iter().filter(|cell| cell.number.is_none()).map(|cell| cell.text.as_str());
        let kinds: BTreeSet<_> = words.filter(|text| !["", ".", "#", "0"].contains(text)).collect();
        let kinds = if kinds.len() <= KINDS { kinds.into_iter().collect() } else { Vec::new() };
        let (least, greatest) = extremes(cells.iter().filter_map(|cell| cell.number));
        Self { kinds, least, greatest }
    }

    /// The class of a cell, and the font of its text.
    fn looks(&self, cell: &Cell) -> (String, Font) {
        if let Some(number) = cell.number {
            return (self.shade(number), Font::CONTENT);
        }
        match (cell.text.as_str(), self.kinds.iter().position(|kind| *kind == cell.text)) {
            (_, Some(kind)) => (format!("kind{kind}"), Font::CONTENT),
            ("#", _) => ("wall".into(), Font { class: "inverse", ..Font::CONTENT }),
            (".", _) => ("blank".into(), Font { class: "muted", ..Font::CONTENT }),
            _ => ("blank".into(), Font::CONTENT),
        }
    }

    fn shade(&self, number: Exact) -> String {
        let largest = self.greatest.max(-self.least);
        let shade = (number.abs() as f64 / largest as f64 * SHADES).ceil();
        match number {
            0 => "blank".into(),
            1.. => format!("heat{shade}"),
            _ => format!("cold{shade}"),
        }
    }
}
