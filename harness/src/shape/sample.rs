//! A generated input, with the tree of choices that made it.
//!
//! The tree follows the shape: each number or character is a leaf, and each block, line and array
//! is a list. The shrinker edits the tree freely. Generating again with the edited tree as hints
//! repairs whatever the edit broke, so no edit needs to know the shape's rules.

use super::columns::Column;
use super::expr::VariableId;

/// A generated input.
#[derive(Clone)]
pub struct Sample {
    /// The input, as a solution reads it.
    pub text: Vec<u8>,
    /// The choices from which `Shape::regenerate` makes the same text again.
    pub choices: Node,
    pub longest: Longest,
}

/// The greatest of an input's lengths and counts.
#[derive(Clone, Copy, Default)]
pub struct Longest {
    /// The variable that holds it, if it has a name.
    pub(super) variable: Option<VariableId>,
    pub value: i64,
}

/// A leaf's index among all the leaves of its tree, in the order in which they were generated.
pub type LeafId = u32;

/// A tree of choices.
#[derive(Clone, Debug)]
pub enum Node {
    Leaf(Leaf),
    List(Box<List>),
}

/// One choice: a number, or the index of a character or of an alternative.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub id: LeafId,
    pub value: i64,
    /// The simplest value that the leaf could have had, which the shrinker moves it towards.
    pub simplest: i64,
    /// The leaf that its upper bound comes from. A value with such a bound is likely an index.
    pub bounded_by: Option<LeafId>,
    pub column: Column,
}

/// A sequence of choices.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub items: Vec<Node>,
    /// The leaves that the number of items comes from. A list of fixed length has none.
    pub counted_by: Vec<LeafId>,
    /// Present if the items are the edges of a graph.
    pub vertices: Option<Vertices>,
}

/// What the shrinker needs to know to remove vertices from a graph.
#[derive(Clone, Debug)]
pub struct Vertices {
    pub first_label: i64,
    /// The leaves that the number of vertices comes from.
    pub counted_by: Vec<LeafId>,
}

impl Node {
    /// Makes a list whose length comes from these leaves.
    pub fn list(items: Vec<Node>, counted_by: Vec<LeafId>) -> Self {
        Self::List(Box::new(List { items, counted_by, vertices: None }))
    }

    /// Makes a list whose length the shape fixes, such as the items of a line.
    pub fn group(items: Vec<Node>) -> Self {
        Self::list(items, Vec::new())
    }

    /// Returns the children of a list. A leaf has none.
    pub fn items(&self) -> &[Node] {
        match self {
            Self::Leaf(_) => &[],
            Self::List(list) => &list.items,
        }
    }

    /// Returns the value of a leaf.
    pub fn value(&self) -> Option<i64> {
        match self {
            Self::Leaf(leaf) => Some(leaf.value),
            Self::List(_) => None,
        }
    }

    /// Calls `visit` on every node, with each parent before its children.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for item in self.items() {
            item.visit(visit);
        }
    }

    /// Calls `edit` on this node, and then on each descendant that the edits have left in place.
    pub fn edit(&mut self, edit: &mut impl FnMut(&mut Node)) {
        edit(self);
        if let Self::List(list) = self {
            for item in &mut list.items {
                item.edit(edit);
            }
        }
    }

    /// Returns every leaf, in order.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.visit(&mut |node| {
            if let Self::Leaf(leaf) = node {
                leaves.push(*leaf);
            }
        });
        leaves
    }
}
