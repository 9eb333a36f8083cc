//! The course of an edge: straight, bent, or a loop.

use crate::picture::canvas::Canvas;
use crate::picture::geometry::Point;

const ARROW_LENGTH: f64 = 9.0;
const ARROW_HALF_WIDTH: f64 = 4.0;
/// How far a loop's control points are from its vertex's rim.
const LOOP_PULL: f64 = 36.0;

/// A cubic Bézier curve, from the rim of one vertex to that of another.
pub struct Curve {
    controls: [Point; 4],
    /// Points that follow the curve closely.
    pub course: Vec<Point>,
}

impl Curve {
    /// Joins two vertices. The curve's middle is about `bulge` away from the straight line's.
    pub fn between(from: Point, to: Point, bulge: Point, radius: f64) -> Self {
        let apex = from.towards(to, 0.5) + bulge * 2.0;
        let start = from + (apex - from).unit() * radius;
        let end = to + (apex - to).unit() * radius;
        let pull = bulge * 2.0 - (start.towards(end, 0.5) - from.towards(to, 0.5));
        let apex = start.towards(end, 0.5) + pull;
        let pieces = if bulge == Point::default() { 1 } else { 10 };
        Self::new(
            [start, start.towards(apex, 2.0 / 3.0), end.towards(apex, 2.0 / 3.0), end],
            pieces,
        )
    }

    /// Makes a loop that leaves a vertex in a direction.
    pub fn looping(centre: Point, direction: Point, radius: f64) -> Self {
        let out = (direction - direction.normal() * 0.55).unit();
        let back = (direction + direction.normal() * 0.55).unit();
        let far = radius + LOOP_PULL;
        let offsets = [out * radius, out * far, back * far, back * radius];
        Self::new(offsets.map(|offset| centre + offset), 8)
    }

    fn new(controls: [Point; 4], pieces: u32) -> Self {
        let mut curve = Self { controls, course: Vec::new() };
        let shares = (0..=pieces).map(|piece| f64::from(piece) / f64::from(pieces));
        curve.course = shares.map(|share| curve.at(share)).collect();
        curve
    }

    pub fn at(&self, share: f64) -> Point {
        let [a, b, c, d] = self.controls;
        let middle = b.towards(c, share);
        let early = a.towards(b, share).towards(middle, share);
        let late = middle.towards(c.towards(d, share), share);
        early.towards(late, share)
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Point, Point)> {
        self.course.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let [a, b, c, d] = self.controls;
        let commands =
            if self.course.len() == 2 { format!("M{a}L{d}") } else { format!("M{a}C{b} {c} {d}") };
        canvas.path(&commands, &self.course, "edge");
        canvas.keep_clear(&self.course);
    }

    pub fn draw_arrow(&self, canvas: &mut Canvas) {
        let [.., before, tip] = self.controls;
        let backwards = (before - tip).unit();
        let base = tip + backwards * ARROW_LENGTH;
        let side = backwards.normal() * ARROW_HALF_WIDTH;
        canvas.polygon(&[tip, base + side, base - side], "arrow");
    }
}
