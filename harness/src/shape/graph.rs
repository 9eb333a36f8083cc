//! Graphs on the vertices `0..n`, with no loop and no repeated edge.

use std::collections::HashSet;

use fastrand::Rng;

use super::MAX_VALUES;

const LARGE: usize = 10_000;

pub type Edge = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum GraphKind {
    Undirected,
    Connected,
    /// Two edges may be opposite.
    Directed,
    Acyclic,
}

impl GraphKind {
    pub fn is_directed(self) -> bool {
        matches!(self, Self::Directed | Self::Acyclic)
    }
}

/// A graph that is being put together.
pub struct Graph {
    kind: GraphKind,
    edges: EdgeSet,
    leaders: Vec<usize>,
    pub components: usize,
}

enum EdgeSet {
    Sparse(HashSet<Edge>),
    /// A bit for each pair of vertices.
    Dense(Vec<u64>),
}

impl Graph {
    /// `count` is about how many edges it will have.
    pub fn new(kind: GraphKind, vertices: usize, count: usize) -> Self {
        let words = vertices.saturating_mul(vertices).div_ceil(64);
        let edges = if words <= count.min(MAX_VALUES) {
            EdgeSet::Dense(vec![0; words])
        } else {
            EdgeSet::Sparse(HashSet::new())
        };
        Self { kind, edges, leaders: (0..vertices).collect(), components: vertices }
    }

    /// Says whether the edge is new, and no loop.
    pub fn add(&mut self, (a, b): Edge) -> bool {
        let (from, to) =
            if self.kind == GraphKind::Directed { (a, b) } else { (a.min(b), a.max(b)) };
        let is_new = match &mut self.edges {
            EdgeSet::Sparse(edges) => edges.insert((from, to)),
            EdgeSet::Dense(words) => {
                let pair = from * self.leaders.len() + to;
                let (word, bit) = (&mut words[pair / 64], 1 << (pair % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
        };
        if a == b || !is_new {
            return false;
        }
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b)] = a.min(b);
        self.components -= usize::from(a != b);
        true
    }

    fn joins(&mut self, (a, b): Edge) -> bool {
        self.leader(a) != self.leader(b)
    }

    fn leader(&mut self, mut vertex: usize) -> usize {
        while self.leaders[vertex] != vertex {
            self.leaders[vertex] = self.leaders[self.leaders[vertex]];
            vertex = self.leaders[vertex];
        }
        vertex
    }
}

/// Each vertex's place in an order that the edges follow. The edges of a cycle cannot all do so.
pub fn topological_ranks(vertices: usize, edges: impl Iterator<Item = Edge>) -> Vec<usize> {
    let (mut heads, mut waiting) = (vec![Vec::new(); vertices], vec![0usize; vertices]);
    for (from, to) in edges {
        heads[from].push(to);
        waiting[to] += 1;
    }
    let mut ready: Vec<_> = (0..vertices).rev().filter(|&vertex| waiting[vertex] == 0).collect();
    let (mut ranks, mut any) = (vec![None; vertices], 0..vertices);
    let mut next = 0..;
    while let Some(vertex) = ready.pop().or_else(|| any.next()) {
        if ranks[vertex].is_some() {
            continue;
        }
        ranks[vertex] = next.next();
        for &head in &heads[vertex] {
            waiting[head] -= 1;
            ready.extend((waiting[head] == 0).then_some(head));
        }
    }
    ranks.into_iter().flatten().collect()
}

/// The graph that is wanted.
#[derive(Clone, Copy)]
pub struct GraphRequest {
    pub kind: GraphKind,
    pub vertices: usize,
    pub count: usize,
}

impl GraphRequest {
    pub fn is_possible(self) -> bool {
        self.count as u128 <= self.most_edges()
            && (self.kind != GraphKind::Connected || self.count + 1 >= self.vertices)
    }

    fn most_edges(self) -> u128 {
        let ordered_pairs = self.vertices as u128 * self.vertices.saturating_sub(1) as u128;
        if self.kind == GraphKind::Directed { ordered_pairs } else { ordered_pairs / 2 }
    }

    fn all_edges(self) -> impl Iterator<Item = Edge> {
        let first_head = move |tail| if self.kind == GraphKind::Directed { 0 } else { tail + 1 };
        (0..self.vertices).flat_map(move |a| (first_head(a)..self.vertices).map(move |b| (a, b)))
    }

    /// Exactly `count` edges: as many of the wished ones as fit, then the first others that do. Each
    /// comes with the index of its wish.
    pub fn fix(self, wishes: &[Edge]) -> Vec<(Edge, Option<usize>)> {
        let Self { kind, vertices, count } = self;
        let wished = wishes.iter().enumerate().map(|(index, &edge)| (edge, Some(index)));
        let wished = wished.filter(|((a, b), _)| *a.max(b) < vertices);
        let (mut graph, mut edges) = (Graph::new(kind, vertices, count), Vec::new());
        for (edge, wish) in wished.chain(self.all_edges().map(|edge| (edge, None))) {
            if edges.len() == count {
                break;
            }
            let has_spare = kind != GraphKind::Connected || count - edges.len() >= graph.components;
            if (has_spare || graph.joins(edge)) && graph.add(edge) {
                edges.push((edge, wish));
            }
        }
        if kind == GraphKind::Acyclic {
            let wished = edges.iter().filter(|(_, wish)| wish.is_some());
            let ranks = topological_ranks(vertices, wished.map(|&(edge, _)| edge));
            for ((a, b), _) in edges.iter_mut().filter(|((a, b), _)| ranks[*a] > ranks[*b]) {
                std::mem::swap(a, b);
            }
        }
        edges
    }

    /// Wishes for [`Self::fix`]: a path, a star, or a bushy or deep tree, and random edges besides.
    pub fn random(self, rng: &mut Rng) -> Vec<Edge> {
        let Self { kind, vertices, count } = self;
        let is_tidy = rng.u8(..4) == 0;
        let form = rng.u8(..6);
        let spanned = if kind == GraphKind::Connected || rng.bool() { vertices } else { 0 };
        // Directed edges that all lead away from the root make long paths, and one more a long cycle.
        let leads_away = is_tidy || kind.is_directed() && rng.u8(..4) > 0;
        let mut edges = Vec::new();
        for child in 1..spanned {
            let parent = match form {
                0 => child - 1,
                1 => 0,
                2 => (child - 1) / 2,
                3 => rng.usize(child.saturating_sub(3)..child),
                _ => rng.usize(..child),
            };
            edges.push(if leads_away || rng.bool() { (parent, child) } else { (child, parent) });
        }
        if kind == GraphKind::Directed && spanned > 0 && rng.bool() {
            edges.push((spanned - 1, 0));
        }
        if !is_tidy {
            rng.shuffle(&mut edges);
        }
        let tree = edges.len();
        // Chance would take very long to hit the last free pairs of a large, nearly complete graph.
        if count > LARGE && count as u128 * 2 > self.most_edges() {
            edges.extend(self.all_edges());
            rng.shuffle(&mut edges[tree..]);
        } else if count > tree {
            // Some will be loops or repeats.
            edges.extend((0..2 * count).map(|_| (rng.usize(..vertices), rng.usize(..vertices))));
        }
        let mut labels: Vec<_> = (0..vertices).collect();
        if !is_tidy {
            rng.shuffle(&mut labels);
        }
        let directed =
            |(a, b): Edge| if kind == GraphKind::Acyclic { (a.min(b), a.max(b)) } else { (a, b) };
        edges.into_iter().map(directed).map(|(a, b)| (labels[a], labels[b])).collect()
    }
}
