//! Graphs of particular forms, as patterns for the two ends and the weight of each edge.

use std::sync::{Arc, Mutex};

use fastrand::Rng;

use crate::shape::{Column, Pair, Pattern, Slot};

/// Two vertices, numbered from 1, and a weight if the form depends on that.
pub type Edge = (i64, i64, Option<i64>);

/// Lists the edges of one form for about so many vertices, and at most so many edges.
pub type Form = fn(vertices: i64, edges: i64) -> Vec<Edge>;

/// Pins the columns of a pair to a form. Any rows beyond its edges are random.
pub fn pins(pair: Pair, form: Form) -> Vec<(Column, Pattern)> {
    let planned: Arc<Mutex<Vec<Edge>>> = Arc::default();
    let part = |starts_edge: bool, value_of: fn(Edge) -> Option<i64>| {
        let planned = Arc::clone(&planned);
        Pattern::new(move |slot: &mut Slot| {
            let mut edges = planned.lock().expect("no thread panics");
            if starts_edge && (slot.index == 0 || edges.is_empty()) {
                *edges = form(slot.high, slot.count);
            }
            let value = edges.get(slot.index as usize).copied().and_then(value_of);
            value.unwrap_or_else(|| slot.rng.i64(slot.low..=slot.high))
        })
    };
    let mut pins = vec![
        (pair.from, part(true, |(from, _, _)| Some(from))),
        (pair.to, part(false, |(_, to, _)| Some(to))),
    ];
    pins.extend(pair.weight.map(|column| (column, part(false, |(_, _, weight)| weight))));
    pins
}

/// A tree in which each vertex but the first has the parent that this gives.
fn tree(vertices: i64, edges: i64, parent_of: impl Fn(i64) -> i64) -> Vec<Edge> {
    (2..=vertices.min(edges + 1)).map(|child| (parent_of(child), child, None)).collect()
}

pub fn path(vertices: i64, edges: i64) -> Vec<Edge> {
    tree(vertices, edges, |child| child - 1)
}

pub fn star(vertices: i64, edges: i64) -> Vec<Edge> {
    tree(vertices, edges, |_| 1)
}

/// A path of the odd vertices, each with a leaf.
pub fn caterpillar(vertices: i64, edges: i64) -> Vec<Edge> {
    tree(vertices, edges, |child| child - 1 - child % 2)
}

/// A path of half of the vertices, with all the others at its end.
pub fn broom(vertices: i64, edges: i64) -> Vec<Edge> {
    tree(vertices, edges, |child| (child - 1).min(vertices / 2).max(1))
}

pub fn binary_tree(vertices: i64, edges: i64) -> Vec<Edge> {
    tree(vertices, edges, |child| child / 2)
}

/// Layers of two vertices, each joined to both of the next layer, so that the shortest paths are
/// countless.
pub fn ladder(vertices: i64, edges: i64) -> Vec<Edge> {
    let mut list = vec![(1, 2, Some(1)), (1, 3, Some(1))];
    for vertex in 2..=vertices.min(edges / 2) - 3 {
        let next_layer = vertex + 2 - vertex % 2;
        list.extend([(vertex, next_layer, Some(1)), (vertex, next_layer + 1, Some(1))]);
    }
    list
}

/// Many ever shorter ways lead to one hub, which has many edges of its own. A Dijkstra that does not skip
/// its old entries goes through all of those for each way.
pub fn hub(vertices: i64, edges: i64) -> Vec<Edge> {
    let ways = ((vertices - 2) / 2).min(edges / 3);
    let hub = ways + 2;
    let mut list = Vec::new();
    for way in 1..=ways {
        list.push((1, way + 1, Some(way)));
        list.push((way + 1, hub, Some(2 * (ways - way) + 1)));
    }
    list.extend((hub + 1..=vertices).map(|leaf| (hub, leaf, Some(i64::MAX))));
    // Any further edges are too heavy to shorten a way.
    with_heavy_edges(list, vertices, edges)
}

/// A long, narrow grid that is cheap to cross and dear to go along. SPFA improves its distances again and
/// again, since the paths with the fewest edges are seldom the shortest.
pub fn narrow_grid(vertices: i64, edges: i64) -> Vec<Edge> {
    const WIDTH: i64 = 10;
    const HEAVIEST: i64 = 100_000;
    let mut rng = Rng::with_seed(0);
    let used = vertices.min(edges / 2);
    let mut list = Vec::new();
    for vertex in 1..used {
        if vertex % WIDTH != 0 {
            list.push((vertex, vertex + 1, Some(1)));
        }
        if vertex + WIDTH <= used {
            list.push((vertex, vertex + WIDTH, Some(rng.i64(1..=HEAVIEST))));
        }
    }
    // A shuffle keeps the order of the edges from favouring one direction.
    rng.shuffle(&mut list);
    list.extend((used + 1..=vertices).map(|leaf| (used.max(1), leaf, Some(i64::MAX))));
    with_heavy_edges(list, vertices, edges)
}

/// Makes up the number of edges with heavy ones between near vertices, which change no distance much.
fn with_heavy_edges(mut list: Vec<Edge>, vertices: i64, edges: i64) -> Vec<Edge> {
    const GAPS: std::ops::Range<i64> = 2..10;
    for gap in GAPS {
        let missing = (edges as usize).saturating_sub(list.len());
        list.extend(
            (2..=vertices - gap).map(|from| (from, from + gap, Some(i64::MAX))).take(missing),
        );
    }
    list
}
