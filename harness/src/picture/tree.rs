//! Draws a tree in layers, with its root at the top.
//!
//! Each vertex claims a stretch of its layer, wide enough for its own labels and for that of the
//! edge above it. Subtrees are pushed together until their stretches touch.

use super::canvas::{Anchor, Canvas, plate_size};
use super::geometry::{Point, point};
use super::network::Component;
use super::text::Font;

const SIBLING_GAP: f64 = 12.0;
/// The height of the curved part of an edge.
const CURVE_HEIGHT: f64 = 30.0;
/// The height of the straight part of an edge, which holds its label.
const LABEL_HEIGHT: f64 = 26.0;
/// The space between a vertex and the values beside it.
const VALUE_GAP: f64 = 4.0;

/// The left and the right end of a subtree in each of its layers, from its root's centre.
type Outline = Vec<(f64, f64)>;

struct Tree<'a> {
    component: &'a Component,
    children: Vec<Vec<usize>>,
    /// The label of the edge above each vertex.
    edge_labels: Vec<&'a str>,
    /// How far each vertex stands to the right of its parent.
    offsets: Vec<f64>,
    /// The height of the straight part of each edge.
    stem: f64,
    canvas: Canvas,
}

pub fn draw(component: &Component) -> Canvas {
    let size = component.vertices.len();
    let has_labels = component.edges.iter().any(|edge| !edge.label.is_empty());
    let mut tree = Tree {
        component,
        children: vec![Vec::new(); size],
        edge_labels: vec![""; size],
        offsets: vec![0.0; size],
        stem: if has_labels { LABEL_HEIGHT } else { 0.0 },
        canvas: Canvas::default(),
    };
    tree.hang(0, 0);
    tree.arrange(0);
    tree.draw(0, Point::default());
    tree.canvas
}

impl Tree<'_> {
    /// Finds the children of each vertex of a subtree.
    fn hang(&mut self, vertex: usize, parent: usize) {
        for edge in &self.component.edges {
            let other = if edge.from == vertex { edge.to } else { edge.from };
            if (edge.from == vertex || edge.to == vertex) && other != parent {
                self.children[vertex].push(other);
                self.edge_labels[other] = &edge.label;
                self.hang(other, vertex);
            }
        }
        self.children[vertex].sort_unstable();
    }

    /// Sets the offsets within a subtree.
    fn arrange(&mut self, vertex: usize) -> Outline {
        let children = self.children[vertex].clone();
        let mut below = Outline::new();
        for &child in &children {
            let outline = self.arrange(child);
            let overlaps = below.iter().zip(&outline).map(|(placed, new)| placed.1 - new.0);
            let offset = overlaps.reduce(f64::max).map_or(0.0, |overlap| overlap + SIBLING_GAP);
            self.offsets[child] = offset;
            for (layer, (left, right)) in outline.into_iter().enumerate() {
                match below.get_mut(layer) {
                    Some(placed) => placed.1 = right + offset,
                    None => below.push((left + offset, right + offset)),
                }
            }
        }
        let middle = children.last().map_or(0.0, |&last| self.offsets[last] / 2.0);
        for &child in &children {
            self.offsets[child] -= middle;
        }
        let mut outline = vec![self.stretch_of(vertex)];
        outline.extend(below.into_iter().map(|(left, right)| (left - middle, right - middle)));
        outline
    }

    fn stretch_of(&self, vertex: usize) -> (f64, f64) {
        let radius = self.component.radius;
        let half = radius.max(plate_size(Font::WEIGHT, self.edge_labels[vertex]).x / 2.0);
        let values = &self.component.vertices[vertex].label;
        if values.is_empty() {
            return (-half, half);
        }
        (-half, half.max(radius + VALUE_GAP + Font::VALUE.measure(values).x))
    }

    fn draw(&mut self, vertex: usize, centre: Point) {
        let radius = self.component.radius;
        for child in self.children[vertex].clone() {
            let start = centre + point(0.0, radius);
            let knee = start + point(self.offsets[child], CURVE_HEIGHT);
            let end = knee + point(0.0, self.stem);
            let pull = point(0.0, CURVE_HEIGHT * 0.6);
            let commands = format!("M{start}C{} {} {knee}L{end}", start + pull, knee - pull);
            self.canvas.path(&commands, &[start, end], "edge");
            let label = self.edge_labels[child];
            if !label.is_empty() {
                self.canvas.plate(knee.towards(end, 0.4), Font::WEIGHT, label);
            }
            self.draw(child, end + point(0.0, radius));
        }

        let (class, font) = match vertex {
            0 => ("vertex root", Font { class: "inverse strong", ..Font::CONTENT }),
            _ => ("vertex", Font::CONTENT),
        };
        let own = &self.component.vertices[vertex];
        self.canvas.circle(centre, radius, class);
        self.canvas.text(centre, Anchor::Middle, font, &own.name);
        if !own.label.is_empty() {
            let beside = centre + point(radius + VALUE_GAP, 0.0);
            self.canvas.text(beside, Anchor::Start, Font::VALUE, &own.label);
        }
    }
}
