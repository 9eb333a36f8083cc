//! Draws a connected graph, with any loops and parallel edges.
//!
//! The layout is drawn at ever larger scales, until each label has a clear place on its edge and no
//! edge runs through a vertex. A dense graph may never get there, so the best try is kept.

mod curve;
mod layout;

use super::canvas::{Anchor, Canvas, plate_size};
use super::geometry::{Point, Rect, reach};
use super::network::{Component, Edge};
use super::text::Font;
use curve::Curve;

/// The length of an edge that has no label, between the centres of its vertices.
const PLAIN_LENGTH: f64 = 78.0;
/// The factors by which the scale is tried.
const GROWTH: [f64; 5] = [1.0, 1.2, 1.45, 1.75, 2.1];
/// The places along an edge that its label may have, from the best on.
const LABEL_SHARES: [f64; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.8];
/// The least space between two parallel edges.
const PARALLEL_GAP: f64 = 18.0;
const LOOP_DIRECTIONS: usize = 16;

/// A graph at one scale.
struct Drawing<'a> {
    component: &'a Component,
    centres: Vec<Point>,
    /// The curve of each edge.
    curves: Vec<Curve>,
    canvas: Canvas,
    /// How much there is that a reader could mistake.
    flaws: usize,
}

pub fn draw(component: &Component) -> Canvas {
    let layout = layout::positions(component);
    let scale = least_scale(component, &layout);
    let mut best = Drawing::new(component, &layout, scale);
    for growth in &GROWTH[1..] {
        if best.flaws == 0 {
            break;
        }
        let larger = Drawing::new(component, &layout, scale * growth);
        // A larger picture is harder to take in, so it has to be clearly better.
        if larger.flaws * 4 < best.flaws * 3 {
            best = larger;
        }
    }
    best.canvas
}

/// The scale at which an edge has room for a label, and no two vertices touch.
fn least_scale(component: &Component, layout: &[Point]) -> f64 {
    let diameter = 2.0 * component.radius;
    let widest = Font::WEIGHT.widest(component.edges.iter().map(|edge| &edge.label));
    let mut scale = PLAIN_LENGTH.max(diameter + widest + 48.0);
    for (index, &a) in layout.iter().enumerate() {
        for &b in &layout[..index] {
            scale = scale.max(1.5 * diameter / (a - b).length().max(f64::EPSILON));
        }
    }
    scale
}

impl<'a> Drawing<'a> {
    fn new(component: &'a Component, layout: &[Point], scale: f64) -> Self {
        let mut drawing = Self {
            component,
            centres: layout.iter().map(|&position| position * scale).collect(),
            curves: Vec::new(),
            canvas: Canvas::default(),
            flaws: 0,
        };
        drawing.draw_edges();
        for (vertex, &centre) in component.vertices.iter().zip(&drawing.centres) {
            drawing.canvas.circle(centre, component.radius, "vertex");
            drawing.canvas.text(centre, Anchor::Middle, Font::CONTENT, &vertex.name);
        }
        for (index, edge) in component.edges.iter().enumerate() {
            if !edge.label.is_empty() {
                drawing.label_edge(index, edge);
            }
        }
        for (vertex, &centre) in component.vertices.iter().zip(&drawing.centres) {
            if !vertex.label.is_empty() {
                drawing.canvas.label_beside(centre, component.radius, Font::VALUE, &vertex.label);
            }
        }
        drawing
    }

    fn draw_edges(&mut self) {
        let radius = self.component.radius;
        let mut directions = self.directions_of_edges();
        for (index, edge) in self.component.edges.iter().enumerate() {
            let from = self.centres[edge.from];
            let curve = if edge.from == edge.to {
                let direction = emptiest_direction(&directions[edge.from]);
                directions[edge.from].push(direction);
                Curve::looping(from, direction, radius)
            } else {
                Curve::between(from, self.centres[edge.to], self.bulge(index), radius)
            };
            for (vertex, centre) in self.centres.iter().enumerate() {
                let is_near = |(a, b)| centre.distance_to_segment(a, b) < radius + 3.0;
                if vertex != edge.from && vertex != edge.to && curve.pieces().any(is_near) {
                    self.flaws += 4;
                }
            }
            curve.draw(&mut self.canvas);
            if self.component.is_directed {
                curve.draw_arrow(&mut self.canvas);
            }
            self.curves.push(curve);
        }
    }

    /// Lists the directions in which edges leave each vertex, apart from loops.
    fn directions_of_edges(&self) -> Vec<Vec<Point>> {
        let mut directions = vec![Vec::new(); self.centres.len()];
        for edge in self.component.edges.iter().filter(|edge| edge.from != edge.to) {
            let direction = (self.centres[edge.to] - self.centres[edge.from]).unit();
            directions[edge.from].push(direction);
            directions[edge.to].push(direction * -1.0);
        }
        directions
    }

    /// How far an edge bends aside. Parallel edges fan out far enough for their labels.
    fn bulge(&self, index: usize) -> Point {
        let edges = &self.component.edges;
        let ends = |edge: &Edge<usize>| (edge.from.min(edge.to), edge.from.max(edge.to));
        let (low, high) = ends(&edges[index]);
        let is_parallel = |edge: &&Edge<usize>| ends(edge) == (low, high);
        let normal = (self.centres[high] - self.centres[low]).unit().normal();
        let mut gap = PARALLEL_GAP;
        for edge in edges.iter().filter(is_parallel).filter(|edge| !edge.label.is_empty()) {
            gap = gap.max(2.0 * reach(plate_size(Font::WEIGHT, &edge.label), normal) + 6.0);
        }
        let earlier = edges[..index].iter().filter(is_parallel).count();
        let all = edges.iter().filter(is_parallel).count();
        normal * (gap * (earlier as f64 - (all - 1) as f64 / 2.0))
    }

    fn label_edge(&mut self, index: usize, edge: &Edge<usize>) {
        let curve = &self.curves[index];
        let size = plate_size(Font::WEIGHT, &edge.label);
        let middle = curve.at(0.5);
        let places: Vec<_> = if edge.from == edge.to {
            // A label on a loop would hide most of it.
            let outwards = (middle - self.centres[edge.from]).unit();
            vec![middle + outwards * (reach(size, outwards) + 2.0)]
        } else {
            LABEL_SHARES.iter().map(|&share| curve.at(share)).collect()
        };
        let others_below = |place: Rect| {
            let others = self.curves.iter().enumerate().filter(|(other, _)| *other != index);
            others
                .filter(|(_, other)| other.pieces().any(|(a, b)| place.meets_segment(a, b)))
                .count()
        };
        let ends = [curve.at(0.0), curve.at(1.0)];
        let leaves_ends_visible = |place: &Rect| {
            edge.from == edge.to
                || ends.iter().all(|&end| (place.nearest_to(end) - end).length() > 11.0)
        };
        let best = places
            .into_iter()
            .map(|centre| Rect::around(centre, size))
            .filter(|place| leaves_ends_visible(place) && self.canvas.is_free(*place))
            .map(|place| (others_below(place), place))
            .min_by_key(|(hidden, _)| *hidden);
        match best {
            Some((hidden, place)) => {
                self.flaws += hidden;
                self.canvas.plate(place.centre(), Font::WEIGHT, &edge.label);
            }
            None => {
                self.flaws += 4;
                self.canvas.label_beside(middle, 0.0, Font::WEIGHT, &edge.label);
            }
        }
    }
}

/// The direction that is furthest from the nearest of some others.
fn emptiest_direction(taken: &[Point]) -> Point {
    let nearness = |direction: &Point| {
        taken.iter().map(|other| other.dot(*direction)).fold(f64::MIN, f64::max)
    };
    let directions = (0..LOOP_DIRECTIONS).map(|step| Point::around(step, LOOP_DIRECTIONS));
    directions.min_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or_default()
}
