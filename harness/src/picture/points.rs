//! Draws points in the plane, and the polygon that they are the corners of.

use indexmap::IndexMap;

use super::canvas::{Anchor, Canvas};
use super::geometry::{Point, Rect, point, segments_cross};
use super::number::{Exact, ONE, extremes, number_text};
use super::text::Font;
use super::{Figure, TooLarge};
use crate::message::clip;
use crate::units::count;

const MOST_POINTS: usize = 500;
const MOST_LABELLED: usize = 40;
/// Up to this many points have their coordinates in their labels, if those are short.
const MOST_WITH_COORDINATES: usize = 12;
const LONGEST_COORDINATES: usize = 14;
/// What a label says of the points at one place is cut to this many characters.
const LONGEST_LIST: usize = 48;
/// The length of the longer axis.
const SIDE: f64 = 320.0;
/// The axes have the same scale, unless one would then be this many times as long as the other.
const MOST_OBLONG: f64 = 8.0;
/// An axis has about this many steps between its rules.
const STEPS: Exact = 10;
const RADIUS: f64 = 4.0;

pub struct Points {
    points: Vec<Located>,
    /// How many of the points are from the first list. Only those are ever joined.
    in_first_list: usize,
    joining: Joining,
    remarks: Vec<String>,
}

pub struct Located {
    pub x: Exact,
    pub y: Exact,
    /// The other values of its row. It is empty if there are none.
    pub label: String,
}

/// Whether the points are joined in the order of the input.
#[derive(Clone, Copy, PartialEq)]
pub enum Joining {
    Never,
    Polygon,
    /// Nothing says what the points are, so they get a dashed outline if that does not cross itself.
    IfSimple,
}

/// A range of coordinates, with rules at round numbers.
struct Axis {
    first: Exact,
    step: Exact,
    steps: Exact,
    /// The pixels from one rule to the next.
    spacing: f64,
}

impl Points {
    pub fn new(points: Vec<Located>, joining: Joining, remarks: Vec<String>) -> Self {
        Self { in_first_list: points.len(), points, joining, remarks }
    }

    /// Puts the points of a later list into the same plane.
    pub fn add(&mut self, later: Self) {
        self.points.extend(later.points);
    }

    pub fn draw(&self) -> Result<Figure, TooLarge> {
        TooLarge::check(self.points.len(), MOST_POINTS, "points")?;
        let mut remarks = self.remarks.clone();
        let (across, up) = self.axes();
        if across.step != up.step {
            remarks.push("the axes have different scales".into());
        }
        let mut canvas = Canvas::default();
        draw_axes(&mut canvas, &across, &up);

        let position = |at: &Located| point(across.pixels(at.x), -up.pixels(at.y));
        let positions: Vec<_> = self.points.iter().map(position).collect();
        let (first, later) = positions.split_at(self.in_first_list);
        let is_polygon = self.joining == Joining::Polygon && first.len() >= 3;
        let is_outlined = self.joining == Joining::IfSimple && is_simple_polygon(first);
        if is_polygon || is_outlined {
            canvas.polygon(first, if is_polygon { "region" } else { "outline" });
            canvas.keep_clear(&[first, &first[..1]].concat());
        }
        if is_outlined {
            remarks.push("dashes join them in order".into());
        }
        for &position in later {
            canvas.circle(position, RADIUS + 1.0, "ring");
        }
        for &position in first {
            canvas.circle(position, RADIUS, "mark");
        }
        if self.points.len() <= MOST_LABELLED {
            for (at, label) in self.labels() {
                canvas.label_beside(position(at), RADIUS + 1.0, Font::LABEL, &label);
            }
        }

        let points = count(first.len(), "point");
        let mut caption = if is_polygon { format!("polygon of {points}") } else { points };
        if !later.is_empty() {
            caption += &format!(", and {} more", later.len());
            remarks.push("rings come after the first list".into());
        }
        Ok(Figure { caption, remarks, canvas })
    }

    fn axes(&self) -> (Axis, Axis) {
        let xs = extremes(self.points.iter().map(|at| at.x));
        let ys = extremes(self.points.iter().map(|at| at.y));
        let is_whole = self.points.iter().all(|at| at.x % ONE == 0 && at.y % ONE == 0);
        let width = xs.1 - xs.0;
        let height = ys.1 - ys.0;
        let least_step = if is_whole || width + height == 0 { ONE } else { 1 };
        let shorter = width.min(height);
        let longer = width.max(height);
        let common_step = round_step(longer, least_step);
        let is_oblong = longer as f64 > shorter as f64 * MOST_OBLONG;
        let step_for = |span| match span {
            _ if !is_oblong => common_step,
            0 => common_step.min(ONE),
            _ => round_step(span, least_step),
        };

        let mut across = Axis::covering(xs, step_for(width));
        let mut up = Axis::covering(ys, step_for(height));
        let spacing = (SIDE / across.steps.max(up.steps) as f64).min(56.0).floor();
        across.spacing = spacing;
        up.spacing = spacing;
        (across, up)
    }

    /// Makes one label for each place, with the numbers of all the points that are there.
    fn labels(&self) -> Vec<(&Located, String)> {
        let coordinates = |at: &Located| format!("({}, {})", number_text(at.x), number_text(at.y));
        let has_coordinates = self.points.len() <= MOST_WITH_COORDINATES
            && self.points.iter().all(|at| coordinates(at).len() <= LONGEST_COORDINATES);
        let mut places: IndexMap<(Exact, Exact), Vec<usize>> = IndexMap::new();
        for (index, at) in self.points.iter().enumerate() {
            places.entry((at.x, at.y)).or_default().push(index);
        }
        let mut labels = Vec::new();
        for indices in places.into_values() {
            let at = &self.points[indices[0]];
            let numbers: Vec<_> = indices.iter().map(|index| format!("#{}", index + 1)).collect();
            let mut label = clip(&numbers.join(" "), LONGEST_LIST);
            if has_coordinates {
                label += &format!(" {}", coordinates(at));
            }
            let values: Vec<_> =
                indices.iter().map(|&index| self.points[index].label.as_str()).collect();
            if values.iter().any(|values| !values.is_empty()) {
                label += &format!(": {}", clip(&values.join("; "), LONGEST_LIST));
            }
            labels.push((at, label));
        }
        labels
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, times `least`, that covers a span in a few steps.
fn round_step(span: Exact, least: Exact) -> Exact {
    let mut power = least;
    loop {
        if let Some(factor) = [1, 2, 5].into_iter().find(|factor| factor * power * STEPS >= span) {
            return factor * power;
        }
        power *= 10;
    }
}

impl Axis {
    /// Makes an axis on whose first and last rule no point lies.
    fn covering((least, greatest): (Exact, Exact), step: Exact) -> Self {
        let first = (least - 1).div_euclid(step);
        let last = greatest.div_euclid(step) + 1;
        Self { first: first * step, step, steps: last - first, spacing: 0.0 }
    }

    fn pixels(&self, coordinate: Exact) -> f64 {
        (coordinate - self.first) as f64 / self.step as f64 * self.spacing
    }

    fn rules(&self) -> impl Iterator<Item = Exact> {
        (0..=self.steps).map(|step| self.first + step * self.step)
    }

    fn length(&self) -> f64 {
        self.steps as f64 * self.spacing
    }
}

fn draw_axes(canvas: &mut Canvas, across: &Axis, up: &Axis) {
    let class = |rule: Exact| if rule == 0 { "axis" } else { "rule" };
    let widest = Font::INDEX.widest(across.rules().map(number_text));
    let stride = ((widest + 10.0) / across.spacing).ceil() as Exact;
    for rule in up.rules() {
        let y = -up.pixels(rule);
        canvas.line(point(0.0, y), point(across.length(), y), class(rule));
        canvas.text(point(-8.0, y), Anchor::End, Font::INDEX, &number_text(rule));
    }
    for rule in across.rules() {
        let x = across.pixels(rule);
        canvas.line(point(x, 0.0), point(x, -up.length()), class(rule));
        let text = number_text(rule);
        let place = Rect::around(point(x, 15.0), Font::INDEX.measure(&text));
        if (rule / across.step) % stride == 0 && canvas.is_free(place) {
            canvas.text(place.centre(), Anchor::Middle, Font::INDEX, &text);
        }
    }
    // A point's label among the numbers of an axis would pass for one of them.
    canvas.reserve(Rect::at(point(0.0, 8.0), point(across.length(), 14.0)));
    canvas.reserve(Rect::spanning(point(-8.0, 0.0), point(-20.0, -up.length())));
}

/// Whether more than three points, in their order, go round an area without a crossing.
fn is_simple_polygon(corners: &[Point]) -> bool {
    let sides: Vec<_> =
        corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)).collect();
    let area: f64 = sides.iter().map(|(from, to)| from.cross(*to)).sum();
    let is_crossed =
        |&side: &(Point, Point)| sides.iter().any(|&other| segments_cross(side, other));
    corners.len() > 3 && area.abs() > 1.0 && !sides.iter().any(is_crossed)
}
