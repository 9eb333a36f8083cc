//! Points and rectangles. As in SVG, y grows downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

/// A position, a direction or a size.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    /// The direction that is `step` of `steps` equal steps clockwise from straight up.
    pub fn around(step: usize, steps: usize) -> Self {
        let angle = std::f64::consts::TAU * step as f64 / steps as f64;
        let (sine, cosine) = angle.sin_cos();
        // Systems differ in a sine's last bit, and a picture has to be the same on all of them.
        let rounded = |value: f64| (value * 1e9).round() / 1e9;
        point(rounded(sine), rounded(-cosine))
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1. A zero gives the direction to the right.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length == 0.0 { point(1.0, 0.0) } else { self * (1.0 / length) }
    }

    /// The direction after a quarter turn.
    pub fn normal(self) -> Self {
        point(-self.y, self.x)
    }

    /// The point that lies this share of the way to another.
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let along = to - from;
        let share = (self - from).dot(along) / along.dot(along).max(f64::EPSILON);
        (self - from.towards(to, share.clamp(0.0, 1.0))).length()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// Writes the point as a path does.
impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", rounded(self.x), rounded(self.y))
    }
}

/// Rounds a coordinate to the tenth of a pixel.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

/// Whether two segments cross at a point that is an end of neither.
pub fn segments_cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
        && (d - c).cross(a - c) * (d - c).cross(b - c) < 0.0
}

#[derive(Clone, Copy, Default)]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Rect {
    pub fn at(top_left: Point, size: Point) -> Self {
        Self { min: top_left, max: top_left + size }
    }

    pub fn around(centre: Point, size: Point) -> Self {
        Self::at(centre - size * 0.5, size)
    }

    /// The rectangle that has these opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { min: point(a.x.min(b.x), a.y.min(b.y)), max: point(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - point(margin, margin), max: self.max + point(margin, margin) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::spanning(self.min, other.min).min,
            max: Self::spanning(self.max, other.max).max,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }

    pub fn meets_segment(self, from: Point, to: Point) -> bool {
        if !self.overlaps(Self::spanning(from, to)) {
            return false;
        }
        let normal = (to - from).normal();
        (self.centre() - from).dot(normal).abs() < reach(self.size(), normal)
    }

    /// The rectangle's point that is nearest to another.
    pub fn nearest_to(self, other: Point) -> Point {
        point(other.x.clamp(self.min.x, self.max.x), other.y.clamp(self.min.y, self.max.y))
    }
}

/// How far a rectangle of this size reaches from its centre in a direction.
pub fn reach(size: Point, direction: Point) -> f64 {
    (size.x * direction.x.abs() + size.y * direction.y.abs()) / 2.0
}
