//! Draws a list of numbers as bars, on a linear scale.
//!
//! Short numbers stand above upright bars. Long ones would need wide bars, so their bars lie on
//! their side. A long list gets thin bars, and only its extremes are written.

use super::canvas::{Anchor, Canvas};
use super::geometry::{Rect, point};
use super::number::{Exact, extremes, number_text};
use super::text::Font;
use super::{Figure, TooLarge, named};
use crate::units::count;

const MOST_BARS: usize = 600;
const MOST_LABELLED_BARS: usize = 60;
/// Upright bars with labels may take this width.
const MOST_WIDTH: f64 = 640.0;
/// A label that is wider than this makes the bars lie, unless there are only a few.
const WIDEST_UPRIGHT_LABEL: f64 = 40.0;
const NARROW_WIDTH: f64 = 300.0;
const UPRIGHT_LENGTH: f64 = 96.0;
const LYING_LENGTH: f64 = 200.0;
const ROW_HEIGHT: f64 = 19.0;
/// Only a zero has a shorter bar than this.
const LEAST_LENGTH: f64 = 2.0;

pub struct Bars {
    pub name: Option<String>,
    pub values: Vec<Exact>,
}

impl Bars {
    pub fn draw(&self) -> Result<Figure, TooLarge> {
        let amount = self.values.len();
        TooLarge::check(amount, MOST_BARS, "values")?;
        let labels: Vec<_> = self.values.iter().map(|&value| number_text(value)).collect();
        let widest = Font::LABEL.widest(&labels);
        let step = (widest + 8.0).ceil().max(26.0);
        let width = step * amount as f64;
        let canvas = if amount > MOST_LABELLED_BARS {
            self.thin()
        } else if widest <= WIDEST_UPRIGHT_LABEL || width <= NARROW_WIDTH {
            self.upright(&labels, step)
        } else {
            self.lying(&labels)
        };
        let caption = named(self.name.as_deref(), count(amount, "value"));
        Ok(Figure { caption, remarks: Vec::new(), canvas })
    }

    /// The signed length of each bar, if all of them together span at most `room`.
    fn lengths(&self, room: f64) -> Vec<f64> {
        let (least, greatest) = extremes(self.values.iter().copied().chain([0]));
        let length = |&value: &Exact| {
            let share = value.abs() as f64 / (greatest - least).max(1) as f64;
            (share * room).max(LEAST_LENGTH).round() * value.signum() as f64
        };
        self.values.iter().map(length).collect()
    }

    fn upright(&self, labels: &[String], step: f64) -> Canvas {
        let lengths = self.lengths(UPRIGHT_LENGTH);
        let lowest = lengths.iter().copied().fold(0.0, f64::min);
        let index_y = if lowest < 0.0 { 26.0 - lowest } else { 11.0 };
        let in_a_band = (MOST_WIDTH / step) as usize;
        let bar_width = (step - 6.0).min(34.0);

        let mut bands = Canvas::default();
        for (band, lengths) in lengths.chunks(in_a_band).enumerate() {
            let mut canvas = Canvas::default();
            canvas.line(point(0.0, 0.5), point(step * lengths.len() as f64, 0.5), "axis");
            for (offset, &length) in lengths.iter().enumerate() {
                let index = band * in_a_band + offset;
                let x = (offset as f64 + 0.5) * step;
                let foot = point(x - bar_width / 2.0, 0.0);
                draw_bar(
                    &mut canvas,
                    Rect::spanning(foot, foot + point(bar_width, -length)),
                    length,
                );
                let label_y = if length < 0.0 { 10.0 - length } else { -9.0 - length };
                canvas.text(point(x, label_y), Anchor::Middle, Font::LABEL, &labels[index]);
                canvas.text(
                    point(x, index_y),
                    Anchor::Middle,
                    Font::INDEX,
                    &(index + 1).to_string(),
                );
            }
            bands.append(14.0, canvas);
        }
        bands
    }

    fn lying(&self, labels: &[String]) -> Canvas {
        let lengths = self.lengths(LYING_LENGTH);
        let left = lengths.iter().copied().fold(0.0, f64::min);
        let right = lengths.iter().copied().fold(0.0, f64::max);
        // The labels end in one column, so that their digits can be compared.
        let label_x = right + 10.0 + Font::LABEL.widest(labels);
        let mut canvas = Canvas::default();
        canvas.line(point(-0.5, 0.0), point(-0.5, ROW_HEIGHT * lengths.len() as f64), "axis");
        for (index, (&length, label)) in lengths.iter().zip(labels).enumerate() {
            let y = (index as f64 + 0.5) * ROW_HEIGHT;
            draw_bar(
                &mut canvas,
                Rect::spanning(point(0.0, y - 6.5), point(length, y + 6.5)),
                length,
            );
            canvas.text(point(left - 8.0, y), Anchor::End, Font::INDEX, &(index + 1).to_string());
            canvas.text(point(label_x, y), Anchor::End, Font::LABEL, label);
        }
        canvas
    }

    fn thin(&self) -> Canvas {
        let lengths = self.lengths(UPRIGHT_LENGTH * 1.5);
        let step = (MOST_WIDTH / lengths.len() as f64).floor();
        let bar_width = if step > 2.0 { step - 1.0 } else { step };
        let width = step * lengths.len() as f64;
        let mut canvas = Canvas::default();
        canvas.line(point(0.0, 0.5), point(width, 0.5), "axis");
        for (index, &length) in lengths.iter().enumerate() {
            let foot = point(index as f64 * step, 0.0);
            draw_bar(&mut canvas, Rect::spanning(foot, foot + point(bar_width, -length)), length);
        }
        let (least, greatest) = extremes(self.values.iter().copied().chain([0]));
        let top = -lengths.iter().copied().fold(0.0, f64::max);
        let bottom = -lengths.iter().copied().fold(0.0, f64::min);
        canvas.text(point(-6.0, bottom), Anchor::End, Font::INDEX, &number_text(least));
        if greatest > least {
            canvas.text(point(-6.0, top), Anchor::End, Font::INDEX, &number_text(greatest));
        }
        canvas.text(point(0.0, bottom + 12.0), Anchor::Start, Font::INDEX, "1");
        canvas.text(
            point(width, bottom + 12.0),
            Anchor::End,
            Font::INDEX,
            &lengths.len().to_string(),
        );
        canvas
    }
}

fn draw_bar(canvas: &mut Canvas, bar: Rect, length: f64) {
    if length != 0.0 {
        canvas.rect(bar, 1.5, if length < 0.0 { "negative" } else { "mark" });
    }
}
