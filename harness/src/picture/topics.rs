//! Notes what a problem is about, where its shape leaves that open.
//!
//! Rows of two numbers may be edges, points, intervals, or weights with prices. The words of the
//! statement mostly tell which, and the user can put such a word into a comment in the shape.

use std::collections::HashSet;

use crate::shape::EdgeList;

/// Something that a problem may speak of.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Graph,
    Directed,
    Undirected,
    Tree,
    Parents,
    Points,
    /// These words may well be about points, but only columns named `x` and `y` confirm that.
    Coordinates,
    Polygon,
    Intervals,
    Grid,
}

/// The words for each topic, in the singular.
const WORDS: [(Topic, &str); 10] = [
    (Topic::Graph, "graph tree edge vertex vertices node road bridge friend flight"),
    (Topic::Directed, "directed one-way unidirectional"),
    (Topic::Undirected, "undirected bidirectional bidirectionally two-way"),
    (Topic::Tree, "tree parent boss superior supervisor"),
    (Topic::Parents, "parent boss superior supervisor"),
    (Topic::Points, "plane xy-plane cartesian two-dimensional 2d polygon -gon euclidean manhattan"),
    (Topic::Coordinates, "point coordinate triangle rectangle"),
    (Topic::Polygon, "polygon quadrilateral n-gon -gon"),
    (Topic::Intervals, "interval segment"),
    (Topic::Grid, "grid board chessboard"),
];

#[derive(Default)]
pub struct Topics {
    mentioned: Vec<Topic>,
    /// The topics that the comments in the shape name.
    requested: Vec<Topic>,
    has_statement: bool,
    is_shape_written: bool,
}

impl Topics {
    /// Reads the prose of a statement, and the comments in the text of a written shape.
    pub fn of(prose: Option<&str>, shape: Option<&str>) -> Self {
        // A `#` in quotes starts no comment, but what follows it is hardly ever one of the words.
        let lines = shape.unwrap_or_default().lines();
        let comments = lines.filter_map(|line| Some(line.rsplit_once('#')?.1));
        let comments = comments.collect::<Vec<_>>().join("\n");
        let mut requested = topics_in(&comments);
        // A statement's "points" are as often a score.
        if words_of(&comments).any(|word| word == "points") {
            requested.push(Topic::Points);
        }
        let mentioned = topics_in(prose.unwrap_or_default());
        Self {
            mentioned,
            requested,
            has_statement: prose.is_some(),
            is_shape_written: shape.is_some(),
        }
    }

    pub fn is_requested(&self, topic: Topic) -> bool {
        self.requested.contains(&topic)
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.mentioned.contains(&topic) || self.is_requested(topic)
    }

    /// Whether some edges have a direction. They are the shape's `graph`, or else plain rows.
    ///
    /// A shape that is read or guessed only has to fit the inputs, so the statement goes before it. One
    /// that speaks of both kinds of edge mostly gives undirected ones, and asks for directions.
    pub fn are_edges_directed(&self, graph: Option<&EdgeList>) -> bool {
        let is_so_shaped = graph.is_some_and(|graph| graph.is_directed);
        if self.is_requested(Topic::Directed) || (is_so_shaped && self.is_shape_written) {
            return true;
        }
        match (self.has(Topic::Directed), self.has(Topic::Undirected)) {
            (true, false) => true,
            (false, true) => false,
            _ => is_so_shaped,
        }
    }

    /// Whether the problem may be about a topic: it mentions that, or has no statement to go by.
    pub fn allows(&self, topic: Topic) -> bool {
        self.has(topic) || !self.has_statement
    }
}

fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').map(str::to_lowercase)
}

fn topics_in(text: &str) -> Vec<Topic> {
    let words: HashSet<String> = words_of(text).collect();
    let is_used = |word: &str| words.contains(word) || words.contains(&format!("{word}s"));
    let used = WORDS.iter().filter(|(_, words)| words.split(' ').any(is_used));
    used.map(|(topic, _)| *topic).collect()
}
