//! Draws intervals on a common axis, each in a row of its own, with its ends written beside it.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas};
use super::geometry::{Rect, point};
use super::number::{Exact, number_text};
use super::text::Font;
use super::{Figure, TooLarge, named};
use crate::units::count;

const MOST_INTERVALS: usize = 80;
const WIDTH: f64 = 340.0;
const ROW_HEIGHT: f64 = 22.0;
const THICKNESS: f64 = 8.0;
/// If two different ends would be nearer than this, only their order is shown.
const LEAST_STEP: f64 = 5.0;
const LARGEST_STEP: f64 = 44.0;

pub struct Intervals {
    pub name: Option<String>,
    pub intervals: Vec<Interval>,
    pub remarks: Vec<String>,
}

pub struct Interval {
    pub start: Exact,
    pub end: Exact,
    /// The other values of its row. It is empty if there are none.
    pub label: String,
}

impl Intervals {
    pub fn draw(&self) -> Result<Figure, TooLarge> {
        TooLarge::check(self.intervals.len(), MOST_INTERVALS, "intervals")?;
        let ends = self.intervals.iter().flat_map(|interval| [interval.start, interval.end]);
        let ends: Vec<Exact> = ends.collect::<BTreeSet<_>>().into_iter().collect();
        let mut remarks = self.remarks.clone();
        let positions = to_scale(&ends).unwrap_or_else(|| {
            remarks.push("the ends are in order, but not to scale".into());
            let step = (WIDTH / ends.len() as f64).clamp(LEAST_STEP, LARGEST_STEP).round();
            (0..ends.len()).map(|rank| rank as f64 * step).collect()
        });
        let x_of = |end: Exact| positions[ends.partition_point(|&other| other < end)];

        let mut canvas = Canvas::default();
        let height = ROW_HEIGHT * self.intervals.len() as f64;
        for &x in &positions {
            canvas.line(point(x + 0.5, 0.0), point(x + 0.5, height), "rule");
        }
        let mut left = 0.0_f64;
        let mut right = 0.0_f64;
        for (index, interval) in self.intervals.iter().enumerate() {
            let y = (index as f64 + 0.5) * ROW_HEIGHT;
            let start = point(x_of(interval.start) + 0.5, y);
            let end = point(x_of(interval.end) + 0.5, y);
            canvas.rect(Rect::spanning(start, end).grown(THICKNESS / 2.0), THICKNESS / 2.0, "mark");
            let start_text = number_text(interval.start);
            let end_text = number_text(interval.end);
            let gap = point(THICKNESS, 0.0);
            canvas.text(start - gap, Anchor::End, Font::LABEL, &start_text);
            canvas.text(end + gap, Anchor::Start, Font::LABEL, &end_text);
            left = left.min(start.x - gap.x - Font::LABEL.measure(&start_text).x);
            right = right.max(end.x + gap.x + Font::LABEL.measure(&end_text).x);
        }
        for (index, interval) in self.intervals.iter().enumerate() {
            let y = (index as f64 + 0.5) * ROW_HEIGHT;
            canvas.text(
                point(left - 16.0, y),
                Anchor::End,
                Font::INDEX,
                &format!("#{}", index + 1),
            );
            if !interval.label.is_empty() {
                canvas.text(point(right + 16.0, y), Anchor::Start, Font::WEIGHT, &interval.label);
            }
        }
        let caption = named(self.name.as_deref(), count(self.intervals.len(), "interval"));
        Ok(Figure { caption, remarks, canvas })
    }
}

/// Places rising numbers on a linear axis, unless that would hide a difference between two.
fn to_scale(ends: &[Exact]) -> Option<Vec<f64>> {
    let Some(least_gap) = ends.windows(2).map(|pair| pair[1] - pair[0]).min() else {
        return Some(vec![0.0]);
    };
    let span = (ends[ends.len() - 1] - ends[0]) as f64;
    let step = (WIDTH * least_gap as f64 / span).min(LARGEST_STEP * 2.0);
    let position = |end: &Exact| ((end - ends[0]) as f64 / least_gap as f64 * step).round();
    (step >= LEAST_STEP).then(|| ends.iter().map(position).collect())
}
