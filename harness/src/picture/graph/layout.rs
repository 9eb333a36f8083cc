//! Places the vertices of a connected graph, so that an edge is about 1 long.
//!
//! Stress majorisation brings the distances in the plane close to those in the graph. It knows
//! nothing of crossings, nor of a vertex that lies on an edge, so a local search then moves single
//! vertices. That is done from several seeded starts, and the layout with the least cost is kept.

use std::collections::BTreeSet;

use crate::picture::geometry::{Point, point, segments_cross};
use crate::picture::network::Component;

/// A path turns back after this many vertices.
const PATH_ROW: f64 = 6.0;
const MAJORISATION_ROUNDS: usize = 80;
/// How far a vertex is moved in each round of the local search.
const STEPS: [f64; 6] = [0.8, 0.4, 0.4, 0.2, 0.1, 0.05];
const DIRECTIONS: usize = 8;
const CROSSING_COST: f64 = 0.25;
/// A vertex should be this far from each edge that is not its own.
const EDGE_CLEARANCE: f64 = 0.33;
/// A vertex should be this far from each other one.
const VERTEX_CLEARANCE: f64 = 0.65;
/// The cost of having no clearance at all.
const TOUCHING_COST: f64 = 6.0;
/// A smaller gain is not worth a layout's symmetry.
const LEAST_GAIN: f64 = 1e-3;

struct Graph {
    /// The edges, with no loop and no repeat.
    edges: Vec<(usize, usize)>,
    /// The number of edges on a shortest path between each two vertices.
    distances: Vec<Vec<f64>>,
}

pub fn positions(component: &Component) -> Vec<Point> {
    let size = component.vertices.len();
    let graph = Graph::of(component);
    if let Some(layout) = graph.as_path() {
        return layout;
    }
    let radius = (size as f64 * VERTEX_CLEARANCE / 6.0).max(0.7);
    let circle: Vec<_> = (0..size).map(|step| Point::around(step, size) * radius).collect();
    let cost =
        |layout: &[Point]| (0..size).map(|vertex| graph.cost_at(layout, vertex)).sum::<f64>();

    let mut best_cost = cost(&circle);
    let mut best = circle;
    let starts = (120 / (size + graph.edges.len())).clamp(1, 6);
    for seed in 0..starts {
        let mut layout = graph.start(seed);
        graph.majorise(&mut layout);
        graph.untangle(&mut layout);
        let cost = cost(&layout);
        if cost < best_cost - LEAST_GAIN {
            best_cost = cost;
            best = layout;
        }
    }
    turned(&best)
}

impl Graph {
    fn of(component: &Component) -> Self {
        let size = component.vertices.len();
        let pairs =
            component.edges.iter().map(|edge| (edge.from.min(edge.to), edge.from.max(edge.to)));
        let edges: BTreeSet<_> = pairs.filter(|(a, b)| a != b).collect();
        let mut distances = vec![vec![f64::INFINITY; size]; size];
        for &(a, b) in &edges {
            distances[a][b] = 1.0;
            distances[b][a] = 1.0;
        }
        for via in 0..size {
            distances[via][via] = 0.0;
            let onwards = distances[via].clone();
            for row in &mut distances {
                let to_via = row[via];
                for (distance, onward) in row.iter_mut().zip(&onwards) {
                    *distance = distance.min(to_via + onward);
                }
            }
        }
        Self { edges: edges.into_iter().collect(), distances }
    }

    /// Lays the graph out in straight rows, if it is a path. Majorisation would leave it bent, and wide.
    fn as_path(&self) -> Option<Vec<Point>> {
        let longest = (self.distances.len() - 1) as f64;
        let from_end = self.distances.iter().find(|distances| distances.contains(&longest))?;
        let position = |&distance: &f64| {
            let row = (distance / PATH_ROW).floor();
            let column = distance % PATH_ROW;
            point(if row % 2.0 == 0.0 { column } else { PATH_ROW - 1.0 - column }, row)
        };
        Some(from_end.iter().map(position).collect())
    }

    /// Makes a layout to start from. The first takes its coordinates from the distances to vertices
    /// that are far apart, which unfolds a large graph. The others are random.
    fn start(&self, seed: usize) -> Vec<Point> {
        let size = self.distances.len();
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut layout: Vec<_> = (0..size).map(|_| point(random.f64(), random.f64())).collect();
        if seed == 0 {
            let furthest_from = |others: &[usize]| {
                let distance = |vertex: &usize| {
                    others.iter().map(|&other| self.distances[other][*vertex] as usize).min()
                };
                (0..size).max_by_key(distance).unwrap_or(0)
            };
            let west = furthest_from(&[0]);
            let east = furthest_from(&[west]);
            let north = furthest_from(&[west, east]);
            for (position, to) in layout.iter_mut().zip(&self.distances) {
                *position = *position + point((to[west] - to[east]) / 2.0, to[north]);
            }
        }
        layout
    }

    fn majorise(&self, layout: &mut [Point]) {
        for _ in 0..MAJORISATION_ROUNDS {
            for vertex in 0..layout.len() {
                let mut sum = Point::default();
                let mut total_weight = 0.0;
                for other in (0..layout.len()).filter(|&other| other != vertex) {
                    let distance = self.distances[vertex][other];
                    let wanted = layout[other] + (layout[vertex] - layout[other]).unit() * distance;
                    let weight = 1.0 / (distance * distance);
                    sum = sum + wanted * weight;
                    total_weight += weight;
                }
                layout[vertex] = sum * (1.0 / total_weight);
            }
        }
    }

    fn untangle(&self, layout: &mut [Point]) {
        for step in STEPS {
            for vertex in 0..layout.len() {
                let start = layout[vertex];
                let mut best = start;
                let mut best_cost = self.cost_at(layout, vertex);
                for direction in 0..DIRECTIONS {
                    layout[vertex] = start + Point::around(direction, DIRECTIONS) * step;
                    let cost = self.cost_at(layout, vertex);
                    if cost < best_cost - LEAST_GAIN {
                        best_cost = cost;
                        best = layout[vertex];
                    }
                }
                layout[vertex] = best;
            }
        }
    }

    /// The part of a layout's cost that depends on one vertex.
    fn cost_at(&self, layout: &[Point], vertex: usize) -> f64 {
        let crowding = |distance: f64, clearance: f64| {
            let lack = (1.0 - distance / clearance).max(0.0);
            TOUCHING_COST * lack * lack
        };
        let here = layout[vertex];
        let mut cost = 0.0;
        for other in (0..layout.len()).filter(|&other| other != vertex) {
            let distance = (here - layout[other]).length();
            let error = distance / self.distances[vertex][other] - 1.0;
            cost += error * error + 4.0 * crowding(distance, VERTEX_CLEARANCE);
        }
        for &(a, b) in &self.edges {
            let segment = (layout[a], layout[b]);
            if a != vertex && b != vertex {
                cost += crowding(here.distance_to_segment(segment.0, segment.1), EDGE_CLEARANCE);
                continue;
            }
            for other in (0..layout.len()).filter(|&other| other != a && other != b) {
                let distance = layout[other].distance_to_segment(segment.0, segment.1);
                cost += crowding(distance, EDGE_CLEARANCE);
            }
            let crossed = self
                .edges
                .iter()
                .filter(|&&(c, d)| segments_cross(segment, (layout[c], layout[d])));
            cost += CROSSING_COST * crossed.count() as f64;
        }
        cost
    }
}

/// Turns a layout so that it is wide rather than tall, with the first vertex to the top left.
fn turned(layout: &[Point]) -> Vec<Point> {
    let sum = layout.iter().fold(Point::default(), |sum, &position| sum + position);
    let centre = sum * (1.0 / layout.len() as f64);
    // Squaring the offsets as complex numbers doubles their angles, so opposite ones add up.
    let mut doubled = Point::default();
    let mut spread = 0.0;
    for &position in layout {
        let offset = position - centre;
        doubled =
            doubled + point(offset.x * offset.x - offset.y * offset.y, 2.0 * offset.x * offset.y);
        spread += offset.dot(offset);
    }
    let first = layout[0] - centre;
    let is_round = doubled.length() < 0.05 * spread;
    let mut across =
        if is_round { first.unit().normal() } else { (doubled.unit() + point(1.0, 1e-9)).unit() };
    if first.dot(across) > 0.0 {
        across = across * -1.0;
    }
    let mut down = across.normal();
    if first.dot(down) > 0.0 {
        down = down * -1.0;
    }
    let turn = |offset: Point| point(offset.dot(across), offset.dot(down));
    layout.iter().map(|&position| turn(position - centre)).collect()
}
